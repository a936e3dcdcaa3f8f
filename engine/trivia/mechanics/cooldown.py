"""The cooldown that stops one member from draining a shared bar."""

from engine.trivia.model.state import Seat, TriviaState

RECENT_ANSWER_COUNT = 8
_MIN_ANSWER_COUNT = 4
_MAX_LEVEL = 6
# Divisible by every option count, so that the comparison with chance is exact.
_PROBABILITY_SCALE = 12


def find_cooldown_end(state: TriviaState, seat: Seat) -> float | None:
    """Return when `seat` may answer again, which can be in the past, or None without a cooldown."""
    return seat.cooldown_until if seat.cooldown_until and _shares_bar(state, seat) else None


def update_cooldown(state: TriviaState, seat: Seat, is_correct: bool, now: float) -> None:
    """Record the answer to `seat.presented`, and start a cooldown after a miss that drains the bar.

    At chance level the cooldown doubles. The level falls by one per correct answer above chance, so
    a lucky guess does not reset it. Above chance, it is constant while most answers are wrong.
    """
    option_count = len(seat.presented[1])
    seat.recent_answers = (*seat.recent_answers, option_count if is_correct else -option_count)[
        -RECENT_ANSWER_COUNT:
    ]
    seat.cooldown_until = 0
    if is_correct:
        if seat.cooldown_level and is_above_chance(seat.recent_answers):
            seat.cooldown_level -= 1
    elif not is_above_chance(seat.recent_answers) and _shares_bar(state, seat):
        tuning = state.tuning
        seat.cooldown_until = now + min(
            tuning.cooldown * 2**seat.cooldown_level, tuning.max_cooldown
        )
        seat.cooldown_level = min(seat.cooldown_level + 1, _MAX_LEVEL)
    elif _is_mostly_wrong(seat.recent_answers) and _shares_bar(state, seat):
        seat.cooldown_until = now + state.tuning.cooldown


def is_above_chance(recent_answers: tuple[int, ...]) -> bool:
    """Return True if more are correct than guessing would give, or if there are too few to tell."""
    correct_count = sum([answer > 0 for answer in recent_answers])
    expected_count = sum([_PROBABILITY_SCALE // abs(answer) for answer in recent_answers])
    return (
        len(recent_answers) < _MIN_ANSWER_COUNT
        or correct_count * _PROBABILITY_SCALE > expected_count
    )


def _is_mostly_wrong(recent_answers: tuple[int, ...]) -> bool:
    """Return True if there are enough answers to tell, and more are wrong than correct."""
    wrong_count = sum([answer < 0 for answer in recent_answers])
    return len(recent_answers) >= _MIN_ANSWER_COUNT and 2 * wrong_count > len(recent_answers)


def _shares_bar(state: TriviaState, seat: Seat) -> bool:
    """Return whether the seat's collective has more than one member."""
    return len(state.list_members(seat.leader)) > 1
