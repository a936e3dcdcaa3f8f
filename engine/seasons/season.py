"""A season's settings and limits, and the nights that it contains."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nextafter
from typing import NamedTuple

MAX_NAME_LENGTH = 50
MAX_NIGHTS = 104
"""A season with dates also ends at this night, which bounds the cost of its table."""
MAX_DAYS = 366
"""The limit on a season's length, and on the distance of its first day from today."""
MAX_DROP_COUNT = 10
MAX_SEASONS_PER_GUILD = 500


class SeasonNight(NamedTuple):
    """A finished tournament night."""

    game_id: int
    started_at: float


@dataclass(frozen=True, kw_only=True)
class Season:
    """The nights that began from `starts_at` to before `ends_at`, up to `night_limit`."""

    guild_id: int
    number: int
    name: str
    starts_at: float
    ends_at: float | None = None
    night_limit: int | None = None
    drop_count: int = 0
    """How many of each player's worst nights, missed ones first, do not count."""
    is_finished: bool = False
    channel_id: int
    role_id: int | None = None
    is_role_nightly: bool = False
    """Whether `role_id` goes to each night's champion instead of the season's."""

    @property
    def max_night_count(self) -> int:
        """The number of nights at which the season ends at the latest."""
        return self.night_limit or MAX_NIGHTS

    def compute_end(self, nights: Sequence[SeasonNight]) -> float | None:
        """Return the time from which no night counts, or None if it is not known yet.

        `nights` are the season's finished nights in order of their start.
        """
        if len(nights) < self.max_night_count:
            return self.ends_at
        return nextafter(nights[self.max_night_count - 1].started_at, inf)
