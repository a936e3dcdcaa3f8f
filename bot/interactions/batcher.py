"""Makes interactions arrive in small batches when the bot is under load.

After an interaction, its gateway connection is not read for a moment. The frames that arrive
meanwhile are then parsed and handled together, and share one wake-up, one commit and warm CPU
caches. Without load, the connection is never paused.
"""

import asyncio

from bot.discord_api.shards import ShardTracker
from bot.interactions.context import InteractionContext

MAX_BATCH_DELAY_SECONDS = 0.05
TARGET_INTERACTIONS_PER_BATCH = 12
BUSY_CHANNEL_THRESHOLD = 16
"""The bot is under load when this many channels send interactions in one second."""


class InteractionBatcher:
    """Pauses the gateway connections under load, and resumes them together."""

    def __init__(self, shard_tracker: ShardTracker) -> None:
        self._shard_tracker = shard_tracker
        self._paused_transports: set[asyncio.Transport] = set()
        self._current_second = 0
        self._channel_ids: list[int] = []
        """The channel of each interaction in the current second."""
        self._delay_seconds = 0.0

    def record_interaction(self, ctx: InteractionContext) -> None:
        """Count the interaction and, under load, pause its connection until the next batch."""
        if (second := int(ctx.received_at)) != self._current_second:
            self._start_second(second)
        self._channel_ids.append(ctx.channel_id)
        transport = self._delay_seconds and self._shard_tracker.find_transport(ctx.guild_id)
        if not transport or transport in self._paused_transports:
            return
        if not self._paused_transports:
            asyncio.get_running_loop().call_later(self._delay_seconds, self._resume_transports)
        self._paused_transports.add(transport)
        transport.pause_reading()

    def _start_second(self, second: int) -> None:
        """Set the delay from the load of the preceding second, and restart the count."""
        was_busy = (
            second == self._current_second + 1
            and len(set(self._channel_ids)) >= BUSY_CHANNEL_THRESHOLD
        )
        self._delay_seconds = (
            min(MAX_BATCH_DELAY_SECONDS, TARGET_INTERACTIONS_PER_BATCH / len(self._channel_ids))
            if was_busy
            else 0
        )
        self._current_second, self._channel_ids = second, []

    def _resume_transports(self) -> None:
        """Resume reading on each paused connection that is still open."""
        while self._paused_transports:
            if not (transport := self._paused_transports.pop()).is_closing():
                transport.resume_reading()
