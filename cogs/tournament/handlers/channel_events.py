"""Follows the deletion and the visibility of the channels and threads that tournaments use."""

from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.core.errors import UserFacingError
from bot.database.connection import DatabaseUnavailableError
from bot.repositories.tournaments import TournamentRepository
from cogs.tournament.handlers.base import TournamentCog
from cogs.tournament.job_kinds import SYNC_EVENT_JOB
from cogs.tournament.jobs.scheduled_events import is_public_channel


@dataclass(eq=False, kw_only=True)
class TournamentChannelCog(TournamentCog):
    """Updates the nights and stored threads of a channel that is deleted or changes visibility."""

    repository: TournamentRepository

    @TournamentCog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        """Cancel the nights in `channel`."""
        await self._cancel_nights(channel.guild.id, channel.id)

    @TournamentCog.listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        """Sync the Discord events of the guild's nights if a channel became private or public."""
        if is_public_channel(before) == is_public_channel(after):
            return
        with suppress(UserFacingError, DatabaseUnavailableError):
            for night in await self.list_nights(after.guild.id):
                await self.game_service.run_transaction(
                    night, lambda transaction: transaction.enqueue_job(SYNC_EVENT_JOB)
                )

    @TournamentCog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        """Delete the thread's row, and cancel any night that was announced in it."""
        with suppress(DatabaseUnavailableError):
            await self.repository.delete_thread(event.guild_id, event.thread_id)
        await self._cancel_nights(event.guild_id, event.thread_id)

    async def _cancel_nights(self, guild_id: int, channel_id: int) -> None:
        """Stop each night in the channel, suppressing user-facing and database errors."""
        with suppress(UserFacingError, DatabaseUnavailableError):
            for night in await self.list_nights(guild_id):
                if night.channel_id == channel_id:
                    await self.game_service.stop_game(night.id)
