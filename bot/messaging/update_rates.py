"""Divides the edit budget of scoreboards between guilds, by max-min fairness."""

from collections import Counter, deque
from collections.abc import Mapping

from bot.core.clock import Clock

MIN_INTERVAL_SECONDS = 2
MAX_INTERVAL_SECONDS = 16
MAX_TOKEN_INTERVAL_SECONDS = 7.5
"""For a board with an interaction token, whose edits the global rate limit does not count."""
TARGET_EDITS_PER_SECOND = 10
BOT_TOKEN_EDITS_PER_SECOND = 25
"""Leaves about half of the global rate limit to duels, digests and DMs."""
_PERIOD_COUNT = MAX_INTERVAL_SECONDS // MIN_INTERVAL_SECONDS


class UpdateRateAllocator:
    """Sets each guild's edit interval from the boards that changed in the last 16 seconds."""

    def __init__(self, clock: Clock, edits_per_second: int = TARGET_EDITS_PER_SECOND) -> None:
        self._edits_per_second = edits_per_second
        self._clock = clock
        self._period_index = 0
        self._periods: deque[set[tuple[int, int]]] = deque([set()], _PERIOD_COUNT)
        """The (guild ID, game ID) of the boards that changed in each minimum interval."""
        self._intervals: dict[int, float] = {}

    def request_interval(self, guild_id: int, game_id: int) -> float:
        """Record that the game's board changed, and return the seconds between its edits."""
        period_index = int(self._clock.monotonic() // MIN_INTERVAL_SECONDS)
        if elapsed_count := min(period_index - self._period_index, _PERIOD_COUNT):
            self._period_index = period_index
            self._periods.extend(set() for _ in range(elapsed_count - 1))
            self._allocate_intervals()
            self._periods.append(set())
        self._periods[-1].add((guild_id, game_id))
        return self._intervals.get(guild_id, MIN_INTERVAL_SECONDS)

    def get_throttled_interval(self, guild_id: int) -> float | None:
        """Return the guild's interval if load has lengthened it, and otherwise None."""
        is_current = (
            self._clock.monotonic() // MIN_INTERVAL_SECONDS - self._period_index < _PERIOD_COUNT
        )
        return self._intervals.get(guild_id) if is_current else None

    def _allocate_intervals(self) -> None:
        """Recompute the edit intervals of the guilds that exceed their fair share of edits."""
        edit_counts = Counter(guild_id for period in self._periods for guild_id, _ in period)
        board_counts = Counter(guild_id for guild_id, _ in set().union(*self._periods))
        share = compute_fair_share(edit_counts, self._edits_per_second * MAX_INTERVAL_SECONDS)
        self._intervals = {
            guild_id: MAX_INTERVAL_SECONDS * min(board_counts[guild_id] / share, 1)
            for guild_id, edit_count in edit_counts.items()
            if edit_count > share
        }


def compute_fair_share(demands: Mapping[int, int], capacity: float) -> float:
    """Return the cap on each of `demands` that makes their sum `capacity`, or infinity."""
    for index, demand in enumerate(sorted(demands.values())):
        if demand > (share := capacity / (len(demands) - index)):
            return share
        capacity -= demand
    return float("inf")
