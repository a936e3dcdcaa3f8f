"""One member's attempt at one day's quiz. It is a game of its own, so a move stays cheap."""

from statistics import fmean
from typing import NamedTuple

from pydantic import Field

from engine.daily.calendar import CalendarState
from engine.daily.quiz import QUESTION_COUNT, QuizState, ViolationCode
from engine.game import (
    Command,
    ErasePlayer,
    Event,
    Recover,
    Rules,
    RuleViolationError,
    Stop,
    Tick,
)
from engine.rng import create_rng
from engine.trivia.model.compact_question import CompactQuestions
from engine.trivia.model.question_pool import QuestionPool

TIME_LIMIT_SECONDS = 30
LATENCY_ALLOWANCE_SECONDS = 2
"""An answer that arrives this long after the time limit is still graded."""
OVERTIME_SECONDS = 600
"""How long an attempt stays open after the end of its day."""
RECOVERY_SECONDS = 3600
"""The minimum time for which an attempt stays open after an outage."""
_MAX_REMAINING_SECONDS = 3 * 86_400
"""A later expiry was set while the system clock was ahead."""


class RecordedAnswer(NamedTuple):
    """The outcome of one question."""

    pick: int | None
    """The option's index in the question, where 0 is correct, or None if there was no answer."""
    seconds: float | None = None
    """None if there was no answer, or an outage interrupted the timer."""

    @property
    def is_correct(self) -> bool:
        """Whether the correct option was chosen."""
        return self.pick == 0


class Score(NamedTuple):
    """An attempt's result. More correct answers rank higher, then a shorter duration."""

    correct_count: int
    duration_ms: int
    """The time spent on the correct answers, in the tenths of a second that screens show."""


class AttemptState(QuizState):
    """The state of an attempt. The question at index `len(answers)` is open or next."""

    expires_at: float
    answers: list[RecordedAnswer] = Field(default_factory=list)
    shown_at: float | None = None
    """When the open question was first shown, or None between questions."""
    is_interrupted: bool = False
    """Whether an outage removed the open question's time limit."""

    @property
    def answer_deadline(self) -> float | None:
        """The end of the open question's time limit, or None if no timer is running."""
        if self.shown_at is None or self.is_interrupted:
            return None
        return self.shown_at + TIME_LIMIT_SECONDS

    @property
    def deadline(self) -> float | None:
        """The timeout of the open question, or else the expiry of the attempt."""
        if self.answer_deadline is not None:
            return self.answer_deadline + LATENCY_ALLOWANCE_SECONDS
        return None if self.is_over else self.expires_at

    @property
    def is_over(self) -> bool:
        """Whether every question has an outcome."""
        return len(self.answers) == QUESTION_COUNT

    def compute_option_order(self, index: int) -> tuple[int, ...]:
        """Return the displayed order of the options of question `index`.

        It differs between attempts, so that the position of an answer cannot be passed on.
        """
        question = self.quiz.get_question(index)
        option_count, rng = question.option_count, create_rng(self.seed, index)
        return question.order or tuple(rng.sample(range(option_count), option_count))

    def compute_score(self) -> Score:
        """Return the score so far. An interrupted answer takes the mean time of the others."""
        durations = [answer.seconds for answer in self.answers if answer.seconds is not None]
        mean_seconds = fmean(durations) if durations else TIME_LIMIT_SECONDS / 2
        correct_durations = [
            mean_seconds if answer.seconds is None else answer.seconds
            for answer in self.answers
            if answer.is_correct
        ]
        return Score(len(correct_durations), 100 * round(10 * sum(correct_durations)))


class Begin(Command):
    """Take the day's `questions` and open the first. It is an attempt's first command."""

    questions: CompactQuestions


class ShowQuestion(Command):
    """Open question `index` and start its timer."""

    index: int


class DelayTimer(Command):
    """Exclude from the timer of question `index` the `seconds` that its delivery took."""

    index: int
    seconds: float = Field(ge=0)


class WithdrawQuestion(Command):
    """Close question `index`, which nobody saw, so that `ShowQuestion` restarts its timer."""

    index: int


class SubmitAnswer(Command):
    """Answer question `index` with the displayed `option`."""

    index: int
    option: int


def create_attempt(seed: int, calendar: CalendarState) -> AttemptState:
    """Return an attempt at the latest quiz of `calendar`, ready for `Begin`."""
    return AttemptState(
        seed=seed, day=calendar.dealt_day, expires_at=calendar.closes_at + OVERTIME_SECONDS
    )


def apply_command(state: AttemptState, command: Command, now: float) -> list[Event]:
    """Apply `command` to `state`. The state records every answer, so there are no events."""
    match command:
        case Begin(questions=questions):
            state.set_static_data(QuestionPool(questions=questions))
            state.shown_at = now
        case ShowQuestion(index=index):
            if index != len(state.answers) or state.is_over or state.shown_at is not None:
                raise RuleViolationError(ViolationCode.STALE_QUESTION)
            state.shown_at = now
        case DelayTimer(index=index) if index == len(state.answers) and state.shown_at is not None:
            state.shown_at = min(state.shown_at + command.seconds, now)
        case WithdrawQuestion(index=index) if index == len(state.answers):
            state.shown_at, state.is_interrupted = None, False
        case SubmitAnswer():
            _grade_answer(state, command, now)
        case Tick():
            if state.answer_deadline is not None and _is_due(state, now):
                _record_answer(state, RecordedAnswer(None))
            if _is_due(state, now):
                _forfeit_remaining_questions(state)
        case Recover(since=since) if not state.is_over:
            _recover_attempt(state, since, now)
        case ErasePlayer() | Stop():
            _forfeit_remaining_questions(state)
    return []


def _grade_answer(state: AttemptState, command: SubmitAnswer, now: float) -> None:
    """Validate and record the answer: untimed if interrupted, unanswered if past the deadline."""
    if command.index != len(state.answers) or state.shown_at is None:
        raise RuleViolationError(ViolationCode.STALE_QUESTION)
    order = state.compute_option_order(command.index)
    if not 0 <= command.option < len(order):
        raise RuleViolationError(ViolationCode.NO_SUCH_OPTION)
    if state.is_interrupted:
        answer = RecordedAnswer(order[command.option])
    elif _is_due(state, now):
        answer = RecordedAnswer(None)
    else:
        seconds = min(max(now - state.shown_at, 0), TIME_LIMIT_SECONDS)
        answer = RecordedAnswer(order[command.option], round(seconds, 3))
    _record_answer(state, answer)


def _recover_attempt(state: AttemptState, since: float | None, now: float) -> None:
    """Remove the time limit of a question that the outage interrupted, and bound the expiry."""
    was_due_before = since is not None and since <= now and _is_due(state, since)
    state.is_interrupted |= state.shown_at is not None and not was_due_before
    state.expires_at = min(
        max(state.expires_at, now + RECOVERY_SECONDS), now + _MAX_REMAINING_SECONDS
    )


def _is_due(state: AttemptState, now: float) -> bool:
    """Return whether a deadline is set and `now` has reached it."""
    return state.deadline is not None and state.deadline <= now


def _record_answer(state: AttemptState, answer: RecordedAnswer) -> None:
    """Append `answer` and reset the current question's display time and interruption flag."""
    state.answers.append(answer)
    state.shown_at, state.is_interrupted = None, False


def _forfeit_remaining_questions(state: AttemptState) -> None:
    """Record every remaining question as unanswered, which ends the attempt."""
    while not state.is_over:
        _record_answer(state, RecordedAnswer(None))


ATTEMPT_RULES = Rules("daily", AttemptState, apply_command, QuestionPool)
