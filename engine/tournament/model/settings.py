"""The limits of a tournament, and the settings that its host chooses."""

from datetime import datetime, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from pydantic import Field, NaiveDatetime

from engine.game import FrozenModel
from engine.trivia.model.question import QuestionFilter

MIN_PLAYERS = 2
MAX_PLAYERS = 128
MAX_WAITING_PLAYERS = 128
MAX_PLAYER_RECORDS = 512
"""Includes those who left or were removed, so that the state has a bounded size."""
MAX_ROUNDS = 4
MIN_ROUND_MINUTES = 5
MAX_ROUND_MINUTES = 60
MAX_LEAD_DAYS = 31
POINTS_BY_RANK = (10, 8, 6, 5, 4, 3, 2, 1)

REMINDER_LEAD_SECONDS = 600
MAX_START_DELAY_SECONDS = 3600
"""A night whose start the bot missed by more than this is called off."""
START_TIMEOUT_SECONDS = 45
"""How long a table waits for its players."""
BREAK_SECONDS = 30
TABLE_CHECK_INTERVAL_SECONDS = 120
"""How often the tables of an overdue round are checked."""


class TournamentSettings(FrozenModel):
    """What a host chooses. A weekly tournament passes it on to its next night."""

    local_start: NaiveDatetime
    """The wall-clock time in `time_zone`, so that a weekly night keeps its hour all year."""
    time_zone: str = "UTC"
    is_weekly: bool = False
    round_count: int = Field(default=2, ge=1, le=MAX_ROUNDS)
    round_minutes: int = Field(default=25, ge=MIN_ROUND_MINUTES, le=MAX_ROUND_MINUTES)
    question_filter: QuestionFilter = QuestionFilter()
    role_id: int | None = None
    """The role that the announcement notifies."""
    fill_count: int = Field(default=0, ge=0, le=MAX_PLAYERS)
    """Computers join at the start until there are this many players."""

    @property
    def starts_at(self) -> float:
        """`local_start` as a Unix timestamp."""
        return self.local_start.replace(tzinfo=ZoneInfo(self.time_zone)).timestamp()

    def advance_week(self, now: float) -> Self:
        """Return the settings of the first later weekly night that starts after `now`."""
        settings = self.model_copy(update={"local_start": self.local_start + timedelta(weeks=1)})
        while settings.starts_at <= now:
            settings = settings.advance_week(settings.starts_at)
        return settings


def to_local_time(timestamp: float, time_zone: str) -> datetime:
    """Return the naive wall-clock time of `timestamp` in `time_zone`."""
    return datetime.fromtimestamp(timestamp, ZoneInfo(time_zone)).replace(tzinfo=None)
