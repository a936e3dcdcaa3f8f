"""Admission of requests on the bot token, so that no channel or guild delays another."""

from collections.abc import Hashable
from contextlib import AbstractContextManager, ExitStack
from contextvars import ContextVar

from bot.core.clock import Clock
from bot.core.keyed_locks import KeyedLocks
from bot.core.work_slots import release_work_slot
from bot.discord_api.rate_limiter import MinimumRoundTrip, Priority, PriorityRateLimiter

GUILD_SHARE = 2 / 3
"""The fraction of a shared rate that one guild may use."""
_MIN_EVICTION_COUNT = 100

current_guild_id: ContextVar[int | None] = ContextVar("current_guild_id", default=None)
"""The guild for which the current interaction, job or message update makes its requests."""


class RequestQueue:
    """A rate limit that requests reach only after their route's and their guild's limits."""

    def __init__(
        self, clock: Clock, requests_per_second: float, round_trip: MinimumRoundTrip | None = None
    ) -> None:
        self._clock = clock
        self._guild_rate = requests_per_second * GUILD_SHARE
        self._shared_limiter = PriorityRateLimiter(clock, requests_per_second, round_trip)
        self._guild_limiters: dict[int, PriorityRateLimiter] = {}
        self._eviction_count = _MIN_EVICTION_COUNT
        self._route_locks = KeyedLocks()

    async def close(self) -> None:
        """Stop serving waiting requests."""
        for limiter in (self._shared_limiter, *self._guild_limiters.values()):
            await limiter.close()

    async def admit_request(
        self, priority: Priority, route_key: Hashable
    ) -> AbstractContextManager[object]:
        """Wait until a request may be sent, and return a context manager in which to send it.

        Requests with equal `route_key` share one of Discord's per-route limits, for which
        discord.py waits inside the request. They are admitted one at a time for each `priority`,
        so a route's backlog holds no slot of the shared rate. The caller's work slot is released.
        """
        route_lock = self._route_locks.get_lock((priority, route_key))
        if route_lock.locked():
            release_work_slot()
        with ExitStack() as slots:
            await route_lock.acquire()
            slots.callback(route_lock.release)
            if guild_id := current_guild_id.get():
                slots.enter_context(await self._get_guild_limiter(guild_id).acquire_slot(priority))
            slots.enter_context(await self._shared_limiter.acquire_slot(priority))
            # Held until here, so that jobs render no faster than they can send.
            release_work_slot()
            return slots.pop_all()

    def _get_guild_limiter(self, guild_id: int) -> PriorityRateLimiter:
        """Return the guild's rate limiter; creating one may evict idle limiters."""
        if guild_id not in self._guild_limiters:
            if len(self._guild_limiters) >= self._eviction_count:
                self._guild_limiters = {
                    key: limiter
                    for key, limiter in self._guild_limiters.items()
                    if not limiter.is_idle
                }
                self._eviction_count = _MIN_EVICTION_COUNT + len(self._guild_limiters)
            self._guild_limiters[guild_id] = PriorityRateLimiter(self._clock, self._guild_rate)
        return self._guild_limiters[guild_id]
