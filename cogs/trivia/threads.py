"""Best-effort thread creation. The request can fail or stall for minutes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import discord

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.rest_client import API_ERRORS
from bot.interactions.permissions import THREAD_PERMISSIONS, list_missing_permissions
from bot.messaging.sender import MessageSender

log = logging.getLogger(__name__)

THREAD_CREATION_TIMEOUT_SECONDS = 2
_AUTO_ARCHIVE_MINUTES = 60


@dataclass(eq=False, kw_only=True)
class ThreadCreator:
    """Creates threads without delaying the caller by more than a timeout."""

    client: discord.Client
    clock: Clock
    tasks: BackgroundTasks
    message_sender: MessageSender

    def can_create_thread(self, channel_id: int) -> bool:
        """Return True for a text channel where the bot is not known to lack thread access."""
        channel = self.client.get_channel(channel_id)
        if not isinstance(channel, discord.TextChannel):
            return False
        return channel.guild.me is None or not list_missing_permissions(
            channel.permissions_for(channel.guild.me), THREAD_PERMISSIONS
        )

    async def try_create_thread(
        self,
        channel_id: int,
        name: str,
        on_complete: Callable[[int | None], Awaitable[None]] | None = None,
    ) -> int | None:
        """Create a thread and return its ID, or None if the request fails or times out.

        The wait is limited to `THREAD_CREATION_TIMEOUT_SECONDS`, but the request is not canceled:
        `on_complete` is called with the ID or None whenever it finishes. Without `on_complete`,
        nothing would use a late thread, so it is discarded.
        """
        finished = asyncio.Event()
        thread_id: int | None = None
        has_timed_out = False

        async def create_thread() -> None:
            """Create the thread and pass its ID to `on_complete`, or discard it after a timeout."""
            nonlocal thread_id
            try:
                thread_id = await self.message_sender.create_thread(
                    channel_id,
                    name,
                    auto_archive_minutes=_AUTO_ARCHIVE_MINUTES,
                    priority=Priority.REAL_TIME,
                )
            except API_ERRORS as error:
                log.warning("Failed to create a thread in channel %d: %s", channel_id, error)
            if on_complete:
                await on_complete(thread_id)
            elif thread_id and has_timed_out:
                await self.message_sender.discard_thread(thread_id)
            finished.set()

        self.tasks.start_task(create_thread())
        await self.clock.wait_for_event(finished, THREAD_CREATION_TIMEOUT_SECONDS)
        has_timed_out = not finished.is_set()
        return thread_id
