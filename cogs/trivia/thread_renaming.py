"""Removes the player's name from each practice thread that release 0.1.0 created.

Migration 0008 enqueues the jobs. An erasure would be too late, as a thread outlives its game's row.
"""

import logging
from dataclasses import dataclass
from typing import Any

import discord

from bot.discord_api.rate_limiter import Priority
from bot.discord_api.request_queue import RequestQueue
from bot.i18n.translation import _, use_language
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.outbox import OutboxJob

log = logging.getLogger(__name__)

RENAME_THREAD_JOB = "trivia.rename_practice_thread"
_OLD_NAME_PREFIXES = ("Practice: ", "Práctica: ", "Antrenman: ")


@dataclass(eq=False, kw_only=True)
class PracticeThreadRenamer:
    """Runs the outbox job that renames one thread."""

    client: discord.Client
    request_queue: RequestQueue

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the job's handler with `outbox`."""
        outbox.register_handler(RENAME_THREAD_JOB, self._rename_thread)

    async def _rename_thread(self, job: OutboxJob) -> None:
        """Rename the job's channel if it is a practice thread of the bot with an old name."""
        await self.client.wait_until_ready()
        channel_id = job.payload["channel_id"]
        if (thread := self.client.get_channel(channel_id)) is None:
            with await self.request_queue.admit_request(Priority.BACKGROUND, channel_id):
                thread = await self.client.fetch_channel(channel_id)
        if not (
            isinstance(thread, discord.Thread)
            and self.client.user
            and thread.owner_id == self.client.user.id
            and thread.name.startswith(_OLD_NAME_PREFIXES)
        ):
            return
        with use_language(job.payload["language"]):
            name = _("Practice game")
        was_archived = thread.archived
        try:
            # Discord refuses any edit that leaves a thread archived.
            await self._edit_thread(thread, name=name, archived=False)
        except discord.Forbidden as error:
            log.warning("Thread %s keeps a player's name: %s", thread.jump_url, error)
            return
        if was_archived:
            await self._edit_thread(thread, archived=True)

    async def _edit_thread(self, thread: discord.Thread, **changes: Any) -> None:
        with await self.request_queue.admit_request(Priority.BACKGROUND, thread.id):
            await thread.edit(**changes)
