"""A guild's calendar: the current day, its questions, the daily post and the days of outage."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from pydantic import Field

from engine.daily.quiz import QUESTION_COUNT, QuizState, build_quiz
from engine.game import Command, Event, Recover, Rules, Stop
from engine.trivia.model.compact_question import QuestionBatch
from engine.trivia.model.question_pool import QuestionPool

NO_REPEAT_QUIZ_COUNT = 90
MIN_EXCUSED_OUTAGE_SECONDS = 300
"""A shorter outage excuses a day only if it falls within this time of the day's end."""
_MAX_ZONE_DIFFERENCE_DAYS = 2


class CalendarState(QuizState):
    """The state of a guild's one calendar. Its static data is the quiz of `dealt_day`."""

    time_zone: str
    required_day: int
    """The latest past day without an outage. A streak needs an attempt on or after it."""
    is_excused: bool = False
    """Whether `day` had an outage, so that missing it ends no streak."""
    dealt_day: int = 0
    recent_question_ids: list[str] = Field(default_factory=list)
    """Oldest first."""
    post_hour: int | None = None
    """The local hour of the daily post, or None if it is disabled."""
    first_post_day: int = 0
    """The first day on which `post_hour` applies."""
    posted_day: int = 0
    is_stopped: bool = False

    @property
    def closes_at(self) -> float:
        """The time at which `day` ends."""
        return compute_timestamp(self.day + 1, 0, self.time_zone)

    @property
    def next_post_at(self) -> float | None:
        """The time of the next daily post, or None if it is disabled."""
        if self.post_hour is None:
            return None
        day = max(self.day, self.first_post_day, self.posted_day + 1)
        return compute_timestamp(day, self.post_hour, self.time_zone)

    @property
    def is_idle(self) -> bool:
        """Whether there is no daily post and no live streak, so that no tick is needed."""
        return self.post_hour is None and self.dealt_day < self.required_day

    @property
    def deadline(self) -> float | None:
        """The time of the next post or the end of the day, whichever is earlier."""
        if self.is_stopped or self.is_idle:
            return None
        return min(self.closes_at, self.next_post_at or self.closes_at)

    @property
    def is_over(self) -> bool:
        """Whether an operator stopped the calendar."""
        return self.is_stopped

    def get_current_day(self, now: float) -> int:
        """Return the day at `now`. It is later than `day` while the calendar is idle."""
        return max(self.day, compute_day(now, self.time_zone))


class SetTimeZone(Command):
    """Follow the guild's `time_zone`. No day is repeated, and no streak ends by the change."""

    time_zone: str


class Deal(Command):
    """Choose the day's questions from `batch`, unless they are already chosen."""

    batch: QuestionBatch


class SetPostHour(Command):
    """Post daily at the local `hour`, from its next occurrence, or never if it is None."""

    hour: int | None = Field(ge=0, le=23)


class PostDue(Event):
    """The quiz of `day` must be announced."""

    type_name = "post_due"

    day: int


def compute_day(timestamp: float, time_zone: str) -> int:
    """Return the ordinal of the date of `timestamp` in `time_zone`."""
    return datetime.fromtimestamp(timestamp, ZoneInfo(time_zone)).toordinal()


def compute_timestamp(day: int, hour: int, time_zone: str) -> float:
    """Return the time of `hour` on `day`. An hour that daylight saving skips becomes the next."""
    return datetime.combine(date.fromordinal(day), time(hour), ZoneInfo(time_zone)).timestamp()


def compute_streak(streak: int, last_day: int, calendar: CalendarState) -> int:
    """Return what remains of `streak`, whose latest attempt was on `last_day`."""
    return streak if last_day >= calendar.required_day else 0


def create_calendar(seed: int, time_zone: str, now: float) -> CalendarState:
    """Return an idle calendar for the day of `now` in `time_zone`."""
    day = compute_day(now, time_zone)
    return CalendarState(seed=seed, time_zone=time_zone, day=day, required_day=day - 1)


def apply_command(state: CalendarState, command: Command, now: float) -> list[Event]:
    """Advance `state` to the day of `now`, apply `command`, and return `PostDue` if it is due."""
    quiz = None
    if isinstance(command, Deal):
        # First, because a violation must leave the state unchanged.
        quiz = build_quiz([*command.batch.selected, *command.batch.fallback])
    if isinstance(command, Recover) and not state.is_idle:
        _excuse_outage(state, command.since, now)
    _advance_day(state, now)
    match command:
        case Deal() if quiz and state.dealt_day != state.day:
            _store_quiz(state, quiz)
        case SetTimeZone(time_zone=time_zone) if time_zone != state.time_zone:
            state.time_zone, state.is_excused = time_zone, True
            state.day = state.get_current_day(now)
        case SetPostHour(hour=hour):
            state.post_hour = hour
            is_past = hour is not None and compute_timestamp(state.day, hour, state.time_zone) < now
            state.first_post_day = state.day + 1 if is_past else state.day
        case Stop():
            state.is_stopped = True
    if state.is_stopped or state.next_post_at is None or now < state.next_post_at:
        return []
    state.posted_day = state.day
    return [PostDue(day=state.day)]


def _store_quiz(state: CalendarState, quiz: QuestionPool) -> None:
    """Store `quiz` as the current day's and add its questions to the bounded no-repeat list."""
    state.set_static_data(quiz)
    state.dealt_day = state.day
    state.recent_question_ids += [question.id for question in quiz.questions]
    del state.recent_question_ids[: -NO_REPEAT_QUIZ_COUNT * QUESTION_COUNT]


def _advance_day(state: CalendarState, now: float) -> None:
    """Set the calendar's day to that of `now`, and the day that a streak requires.

    The day moves back only after a clock correction, which also resets the quiz and the post.
    """
    today = compute_day(now, state.time_zone)
    if today < state.day - _MAX_ZONE_DIFFERENCE_DAYS:
        # The system clock was far ahead, and has been corrected.
        state.day = today
        state.required_day = state.dealt_day = state.first_post_day = state.posted_day = 0
    elif today > state.day:
        if today > state.day + 1 or not state.is_excused:
            state.required_day = today - 1
        state.day, state.is_excused = today, False


def _excuse_outage(state: CalendarState, since: float | None, now: float) -> None:
    """Excuse the days of an outage from `since`, which is None if unknown, to `now`."""
    if since is not None:
        _advance_day(state, min(since, now))
    if (today := state.get_current_day(now)) > state.day:
        state.day, state.is_excused = today, False
    opened_at = compute_timestamp(state.day, 0, state.time_zone)
    lost_seconds = now - max(since or opened_at, opened_at)
    if (
        lost_seconds >= MIN_EXCUSED_OUTAGE_SECONDS
        or state.closes_at - now < MIN_EXCUSED_OUTAGE_SECONDS
    ):
        state.is_excused = True


CALENDAR_RULES = Rules("daily_calendar", CalendarState, apply_command, QuestionPool)
