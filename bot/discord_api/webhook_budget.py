"""Rations edits and follow-ups on interaction tokens where Discord limits them per channel.

No header announces that limit, and edits may or may not count toward it. So nothing is rationed
in a guild until a 429 with the scope `shared` shows that the limit applies.
"""

import logging
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import aiohttp

from bot.core.clock import Clock

log = logging.getLogger(__name__)

WINDOW_SECONDS = 60
DEFERRABLE_CALL_LIMIT = 12
"""Calls in the window after which only urgent ones are sent. Discord allows about 30."""
RATIONING_SECONDS = 60 * 60
"""How long a guild stays rationed after its latest 429."""


class SharedRateLimitError(aiohttp.ClientError):
    """An edit or follow-up on an interaction token got a 429 with the scope `shared`."""

    def __init__(self, retry_after: float) -> None:
        super().__init__(f"shared rate limit, retry_after={retry_after:.0f} s")
        self.retry_after = retry_after


class Origin(NamedTuple):
    """Where an interaction was created. `guild_id` is None in a DM."""

    guild_id: int | None
    channel_id: int


@dataclass(slots=True)
class _ChannelUsage:
    call_times: deque[float] = field(default_factory=lambda: deque(maxlen=DEFERRABLE_CALL_LIMIT))
    blocked_until: float = 0


@dataclass(slots=True)
class _GuildUsage:
    rationed_until: float = 0
    channels: dict[int, _ChannelUsage] = field(default_factory=dict)


class WebhookBudget:
    """Rations a guild's calls on interaction tokens after a 429 with the scope `shared`."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._guilds: dict[int, _GuildUsage] = {}
        """By guild ID, or by channel ID for a DM."""

    def is_rationed(self, origin: Origin) -> bool:
        """Return whether the guild of `origin` has recently hit the limit."""
        guild = self._guilds.get(origin.guild_id or origin.channel_id)
        return guild is not None and self._clock.monotonic() < guild.rationed_until

    def get_delay(self, origin: Origin, *, is_urgent: bool) -> float:
        """Return the seconds until a call may be made in the channel of `origin`."""
        if not self.is_rationed(origin):
            return 0
        usage = self._get_usage(origin)
        allowed_at = usage.blocked_until
        if not is_urgent and len(usage.call_times) == DEFERRABLE_CALL_LIMIT:
            allowed_at = max(allowed_at, usage.call_times[0] + WINDOW_SECONDS)
        return max(0, allowed_at - self._clock.monotonic())

    async def call[T](self, origin: Origin, request: Callable[[], Awaitable[T]]) -> T:
        """Make `request` now and count it. A SharedRateLimitError is recorded and raised."""
        if self.is_rationed(origin):
            self._get_usage(origin).call_times.append(self._clock.monotonic())
        try:
            return await request()
        except SharedRateLimitError as error:
            self._record_rate_limit(origin, error.retry_after)
            raise

    async def call_when_allowed[T](self, origin: Origin, request: Callable[[], Awaitable[T]]) -> T:
        """Make an urgent `request` as soon as the channel allows, retrying once after a 429."""
        try:
            return await self._wait_and_call(origin, request)
        except SharedRateLimitError:
            return await self._wait_and_call(origin, request)

    async def _wait_and_call[T](self, origin: Origin, request: Callable[[], Awaitable[T]]) -> T:
        """Sleep for the delay of an urgent request from `origin`, then send `request`."""
        if delay := self.get_delay(origin, is_urgent=True):
            await self._clock.sleep(delay)
        return await self.call(origin, request)

    def _get_usage(self, origin: Origin) -> _ChannelUsage:
        """Return the usage record of `origin`'s channel, creating it if needed."""
        channels = self._guilds[origin.guild_id or origin.channel_id].channels
        return channels.setdefault(origin.channel_id, _ChannelUsage())

    def _record_rate_limit(self, origin: Origin, retry_after: float) -> None:
        """Start or extend the guild's rationing; block the channel for `retry_after` seconds."""
        now = self._clock.monotonic()
        if not self.is_rationed(origin):
            log.warning("Shared rate limit in channel %d: rationing edits", origin.channel_id)
            self._guilds = {
                key: guild for key, guild in self._guilds.items() if now < guild.rationed_until
            }
        guild = self._guilds.setdefault(origin.guild_id or origin.channel_id, _GuildUsage())
        guild.rationed_until = now + max(RATIONING_SECONDS, retry_after)
        self._get_usage(origin).blocked_until = now + retry_after
