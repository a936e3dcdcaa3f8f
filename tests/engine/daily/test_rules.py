"""The daily quiz's rules alone, with property tests."""

from datetime import UTC, datetime
from random import Random

import pytest

from engine.daily import attempt, calendar
from engine.daily.attempt import Begin, DelayTimer, Score, ShowQuestion, SubmitAnswer
from engine.daily.calendar import Deal, SetPostHour, SetTimeZone, compute_streak
from engine.daily.quiz import build_quiz
from engine.daily.views import find_open_question, get_answer_view
from engine.game import Recover, RuleViolationError, Tick
from engine.trivia.model.compact_question import CompactQuestion, QuestionBatch
from engine.trivia.model.question import Question, QuestionText, Source

NOON = datetime(2031, 3, 25, 12, tzinfo=UTC).timestamp()
DAY_SECONDS = 86_400
ZONES = ("UTC", "Europe/Madrid", "America/Santiago", "Pacific/Kiritimati", "Pacific/Pago_Pago")


def build_questions(*difficulties):
    return tuple(
        CompactQuestion.from_question(
            Question(
                id=str(number),
                category="Art",
                difficulty=difficulty,
                source=Source.BUNDLED,
                wordings={"en": QuestionText(text="?", options=tuple("wxyz"), explanation="Why")},
            )
        )
        for number, difficulty in enumerate(difficulties)
    )


DEAL = Deal(batch=QuestionBatch(selected=build_questions("hard", *["easy", "medium"] * 3)))


def create_dealt_calendar():
    state = calendar.create_calendar(1, "UTC", NOON)
    calendar.apply_command(state, DEAL, NOON)
    return state


def begin_attempt(seed=1):
    calendar_state = create_dealt_calendar()
    state = attempt.create_attempt(seed, calendar_state)
    attempt.apply_command(state, Begin(questions=calendar_state.quiz.questions), NOON)
    return state


def submit_correct_answer(state, now):
    index = len(state.answers)
    option = state.compute_option_order(index).index(0)
    attempt.apply_command(state, SubmitAnswer(index=index, option=option), now)


def test_build_quiz_with_missing_difficulty_fills_from_others():
    quiz = build_quiz(build_questions("hard", "hard", "hard", "easy", "hard", "hard"))
    assert [question.id for question in quiz.questions] == ["3", "0", "1", "2", "4"]
    with pytest.raises(RuleViolationError, match="too_few_questions"):
        build_quiz(build_questions(*["easy"] * 4))


def test_views_reveal_explanation_only_after_answer():
    state = begin_attempt()
    assert "Why" not in repr(find_open_question(state, "tr"))
    with pytest.raises(IndexError):
        get_answer_view(state, 0, "tr")
    submit_correct_answer(state, NOON)
    assert get_answer_view(state, 0, "tr").explanation == "Why"


def test_option_order_differs_between_attempts():
    assert {begin_attempt(seed).compute_option_order(0).index(0) for seed in range(30)} == {
        0,
        1,
        2,
        3,
    }


@pytest.mark.parametrize(
    ("seconds", "expected"), [(7.26, Score(1, 7300)), (31.9, Score(1, 30_000)), (32, Score(0, 0))]
)
def test_answer_is_graded_until_latency_allowance_ends(seconds, expected):
    state = begin_attempt()
    submit_correct_answer(state, NOON + seconds)
    assert state.compute_score() == expected


def test_slow_delivery_is_excluded_from_time():
    state = begin_attempt()
    attempt.apply_command(state, DelayTimer(index=0, seconds=8), NOON + 8)
    submit_correct_answer(state, NOON + 35)
    assert state.compute_score() == Score(1, 27_000)


def test_outage_after_timeout_does_not_reopen_question():
    state = begin_attempt()
    attempt.apply_command(state, Recover(since=NOON + 33), NOON + 100)
    submit_correct_answer(state, NOON + 100)
    assert state.compute_score().correct_count == 0


@pytest.mark.parametrize("seed", range(30))
def test_attempt_random_commands_never_change_recorded_answers(seed):
    rng, state, now = Random(seed), begin_attempt(seed), NOON
    while not state.is_over:
        now += rng.choice([0, 1, 20, 40, 9000])
        index = len(state.answers) + rng.choice([-1, 0, 0, 1])
        answer = SubmitAnswer(index=index, option=rng.randint(-1, 4))
        command = rng.choice([answer, ShowQuestion(index=index), Tick(), Recover(since=now - 5)])
        before = state.model_copy(update={"answers": list(state.answers)})
        try:
            attempt.apply_command(state, command, now)
        except RuleViolationError:
            assert state == before
        assert state.answers[: len(before.answers)] == before.answers
        if isinstance(command, Tick):
            assert state.deadline is None or state.deadline > now
        if isinstance(command, Recover):
            assert state.answers == before.answers
    assert state.compute_score().duration_ms <= 30_000 * state.compute_score().correct_count


def test_short_outage_before_midnight_excuses_day():
    state = create_dealt_calendar()
    last_day = state.day
    calendar.apply_command(state, Tick(), state.closes_at)
    calendar.apply_command(state, Recover(since=state.closes_at - 60), state.closes_at - 20)
    calendar.apply_command(state, Tick(), state.closes_at)
    assert compute_streak(4, last_day, state) == 4
    calendar.apply_command(state, Tick(), state.closes_at)
    assert compute_streak(4, last_day, state) == 0


def test_calendar_follows_clock_that_was_years_ahead():
    state = create_dealt_calendar()
    today = state.day
    calendar.apply_command(state, Recover(since=NOON), NOON + 900 * DAY_SECONDS)
    calendar.apply_command(state, Recover(since=NOON + 900 * DAY_SECONDS), NOON)
    assert state.day == today
    assert compute_streak(4, today, state) == 4


@pytest.mark.parametrize("seed", range(30))
def test_calendar_random_commands_never_repeat_day_or_post(seed):
    rng, state, now, posted_days = Random(seed), create_dealt_calendar(), NOON, []
    for _step in range(80):
        previous_day, since = state.day, now
        now += rng.choice([1, 3600, 40_000, 200_000])
        zone, hour = SetTimeZone(time_zone=rng.choice(ZONES)), rng.choice([None, 0, 2, 23])
        command = rng.choice([Tick(), DEAL, Recover(since=since), zone, SetPostHour(hour=hour)])
        posted_days += [event.day for event in calendar.apply_command(state, command, now)]
        assert state.required_day < state.day >= previous_day
        assert state.deadline is None or state.deadline > now
    assert posted_days == sorted(set(posted_days)) != []
