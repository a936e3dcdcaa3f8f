"""A priority rate limiter that keeps requests under Discord's global limit."""

import asyncio
import heapq
import itertools
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import IntEnum

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock

MAX_REQUESTS_PER_SECOND = 48
"""Discord allows 50. The remainder is reserved for discord.py's own requests and retries."""
_MIN_SLEEP_SECONDS = 0.001
_MAX_SLOT_HOLD_SECONDS = 3
"""A request that takes longer is probably waiting on its per-route rate limit."""


class Priority(IntEnum):
    """The priority of a request in the rate limiter's queue. Lower values go first."""

    REAL_TIME = 0
    """A player's timer depends on the request."""
    NOTIFICATION = 1
    SCOREBOARD = 2
    BACKGROUND = 3


class MinimumRoundTrip:
    """The shortest time that any request has taken, or 0 before the first.

    It never rises: a burst on new connections is slow, and the next one on the same ones is not.
    """

    def __init__(self) -> None:
        self.seconds = 0.0

    def record_sample(self, seconds: float) -> None:
        """Record that a request took `seconds` from sending to its response."""
        if seconds < self.seconds or not self.seconds:
            self.seconds = seconds


class PriorityRateLimiter:
    """A sliding-window rate limiter that serves waiters in priority order."""

    def __init__(
        self, clock: Clock, requests_per_second: float, round_trip: MinimumRoundTrip | None = None
    ) -> None:
        self._clock = clock
        self._round_trip = round_trip or MinimumRoundTrip()
        slot_count = max(1, int(requests_per_second))
        self._window_seconds = slot_count / requests_per_second
        self._slot_available_at = [0.0] * slot_count
        """The time at which each slot can next be used."""
        self._waiters: list[tuple[Priority, int, asyncio.Future[int]]] = []
        self._sequence = itertools.count()
        self._tasks = BackgroundTasks()

    @property
    def is_idle(self) -> bool:
        """Whether the limiter has no waiters and no request in its window."""
        return not self._waiters and max(self._slot_available_at) <= self._clock.monotonic()

    async def acquire_slot(self, priority: Priority) -> AbstractContextManager[None]:
        """Wait for a free slot and return a context manager that holds it.

        Send one request inside it: `with await limiter.acquire_slot(priority): ...`.
        """
        if not self._waiters and self._compute_delay() <= 0:
            return self._hold_slot(self._reserve_earliest_slot())
        if not self._waiters:
            self._tasks.start_task(self._serve_waiters())
        slot_future: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiters, (priority, next(self._sequence), slot_future))
        return self._hold_slot(await slot_future)

    async def close(self) -> None:
        """Cancel the task that serves waiters."""
        await self._tasks.close()

    @contextmanager
    def _hold_slot(self, slot: int) -> Iterator[None]:
        """Restart the slot's window when the response arrives.

        Discord may have counted the request at any time before then.
        """
        self._slot_available_at[slot] += _MAX_SLOT_HOLD_SECONDS
        held_until = self._slot_available_at[slot]
        try:
            yield
        finally:
            if self._slot_available_at[slot] == held_until:
                self._slot_available_at[slot] = self._clock.monotonic() + self._window_seconds

    def _reserve_earliest_slot(self) -> int:
        """Occupy the slot that is available first for one window, and return its index."""
        slot = self._slot_available_at.index(min(self._slot_available_at))
        self._slot_available_at[slot] = self._clock.monotonic() + self._window_seconds
        return slot

    def _compute_delay(self) -> float:
        """Return the seconds until the first slot is available, less the request's travel time."""
        # Discord counted the slot's last request before its response traveled back, and will count
        # the next after it has traveled there. Together that is at least one round trip.
        travel_seconds = min(self._round_trip.seconds, self._window_seconds / 2)
        return min(self._slot_available_at) - travel_seconds - self._clock.monotonic()

    async def _serve_waiters(self) -> None:
        """Grant slots to the waiters in priority order as they free up, until none is left."""
        while self._waiters:
            while (delay := self._compute_delay()) > 0:
                # A response that arrives meanwhile can free its slot within half a window.
                await self._clock.sleep(
                    min(max(delay, _MIN_SLEEP_SECONDS), self._window_seconds / 2)
                )
            _priority, _sequence_number, slot_future = heapq.heappop(self._waiters)
            if not slot_future.done():
                slot_future.set_result(self._reserve_earliest_slot())
