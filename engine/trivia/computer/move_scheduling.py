"""Scheduling of computer moves, and simulation of their answers."""

from functools import partial
from math import ceil
from random import Random

from engine.game import Event
from engine.rng import create_rng
from engine.strength import Strength
from engine.trivia.computer.strategy import choose_move, choose_suggestion
from engine.trivia.mechanics.cooldown import find_cooldown_end
from engine.trivia.mechanics.move_dispatch import apply_player_command
from engine.trivia.model.question import MAX_OPTIONS, Difficulty
from engine.trivia.model.state import Control, Duel, DuelPhase, PresentedQuestion, Seat, TriviaState
from engine.trivia.model.tuning import Accuracy
from engine.trivia.views.view import create_view

ACCURACY: dict[Strength, Accuracy] = {
    Strength.EASY: (0.65, 0.45, 0.32),
    Strength.MEDIUM: (0.79, 0.61, 0.45),
    Strength.HARD: (0.92, 0.80, 0.65),
}
_DIFFICULTIES = tuple(Difficulty)

# Moves are rounded up to the next interval, so that several share one tick and one save. With that,
# an answer takes 8 seconds on average, and a duel question 12 including its reveal.
_MOVE_INTERVAL_SECONDS = 2
_ANSWER_DELAY_SECONDS = (4, 10)
_READY_DELAY_SECONDS = (1, 3)
_COMMIT_DELAY_SECONDS = (4, 10)
_SUGGEST_DELAY_SECONDS = 2


def schedule_computer_moves(state: TriviaState, now: float) -> None:
    """Assign a time to each possible computer move that does not have one."""
    for seat in state.seats:
        if seat.moves_at is None and seat.control is not Control.PERSON:
            seat.moves_at = _compute_next_move_time(state, seat, now)
    for duel in state.duels:
        if duel.swarm_at is None and _list_pending_suggesters(state, duel):
            duel.swarm_at = _clamp_to_deadline(
                duel, _round_up_to_interval(now + _SUGGEST_DELAY_SECONDS)
            )


def play_due_moves(state: TriviaState, now: float) -> list[Event]:
    """Apply the computer suggestions and moves due by `now`, and return the events."""
    events = []
    for duel in state.duels:
        if duel.swarm_at is not None and duel.swarm_at <= now:
            duel.swarm_at = None
            for seat in _list_pending_suggesters(state, duel):
                events += _play_computer_suggestion(state, seat, duel, now)
    for seat in state.seats:
        if seat.moves_at is not None and seat.moves_at <= now and not state.is_over:
            seat.moves_at = None
            events += _play_computer_move(state, seat, now)
    return events


def simulate_answer(
    state: TriviaState, presented: PresentedQuestion, seat: Seat, rng: Random
) -> int:
    """Return the index of the displayed option that the computer picks for `seat`.

    It either knows the answer or guesses, so fewer options help it as they help a person.
    """
    index, order = presented
    overrides = state.tuning.seat_accuracies
    accuracies = overrides[seat.number] if overrides else ACCURACY[seat.strength]
    accuracy = accuracies[_DIFFICULTIES.index(state.pool.get_question(index).difficulty)]
    knowledge_probability = (accuracy * MAX_OPTIONS - 1) / (MAX_OPTIONS - 1)
    return order.index("0") if rng.random() < knowledge_probability else rng.randrange(len(order))


def _play_computer_move(state: TriviaState, seat: Seat, now: float) -> list[Event]:
    """Choose the computer's move for `seat` and apply it; return its events, if it moves."""
    rng = create_rng(state.seed, "move", seat.number, now)
    duel = state.find_seat_duel(seat.number)
    get_answer = partial(simulate_answer, state, (duel or seat).presented, seat, rng)
    command = choose_move(create_view(state, seat.number), seat.strength, get_answer, rng)
    return apply_player_command(state, seat, command, now, by_computer=True) if command else []


def _play_computer_suggestion(
    state: TriviaState, seat: Seat, duel: Duel, now: float
) -> list[Event]:
    """Choose and apply the computer's answer suggestion for `duel`, if it has one."""
    rng = create_rng(state.seed, "suggest", seat.number, now)
    get_answer = partial(simulate_answer, state, duel.presented, seat, rng)
    arena = create_view(state, seat.number).find_arena(duel.id)
    command = choose_suggestion(arena, seat.number, get_answer) if arena else None
    return apply_player_command(state, seat, command, now, by_computer=True) if command else []


def _compute_next_move_time(state: TriviaState, seat: Seat, now: float) -> float | None:
    """Return a randomly delayed time for the seat's next move, or None if it waits in a duel.

    It is no earlier than a computer's cooldown ends, and no later than a duel's deadline.
    """

    def sample_move_time(delay_range: tuple[int, int]) -> float:
        """Return `now` plus a seeded delay in `delay_range`, rounded up to the interval."""
        return _round_up_to_interval(
            now + create_rng(state.seed, "pace", seat.number, now).uniform(*delay_range)
        )

    duel = state.find_seat_duel(seat.number)
    side = duel.find_side(seat.number) if duel else None
    if duel is None or side is None:
        # A person's cooldown does not apply to the computer that plays in their absence.
        cooldown_end = find_cooldown_end(state, seat) if seat.control is Control.COMPUTER else None
        return max(
            sample_move_time(_ANSWER_DELAY_SECONDS), _round_up_to_interval(cooldown_end or 0)
        )
    if duel.phase is DuelPhase.READY and not side.ready:
        return _clamp_to_deadline(duel, sample_move_time(_READY_DELAY_SECONDS))
    if duel.phase is DuelPhase.QUESTION and side.pick is None:
        return _clamp_to_deadline(duel, sample_move_time(_COMMIT_DELAY_SECONDS))
    return None


def _list_pending_suggesters(state: TriviaState, duel: Duel) -> list[Seat]:
    """Return the computer seats that can suggest in `duel` and have not done so."""
    if duel.phase is not DuelPhase.QUESTION:
        return []
    uncommitted_seats = [side.seat for side in duel.sides if side.pick is None]
    return [
        seat
        for seat in state.seats
        if seat.leader in uncommitted_seats
        and seat.leader != seat.number
        and seat.by_computer
        and seat.number not in duel.suggestions
    ]


def _round_up_to_interval(timestamp: float) -> float:
    """Round `timestamp` up to a multiple of `_MOVE_INTERVAL_SECONDS`."""
    return float(ceil(timestamp / _MOVE_INTERVAL_SECONDS) * _MOVE_INTERVAL_SECONDS)


def _clamp_to_deadline(duel: Duel, timestamp: float) -> float:
    """Cap `timestamp` at the duel's deadline, so that a computer never times out."""
    return min(timestamp, duel.deadline)
