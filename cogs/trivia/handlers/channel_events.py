"""Pauses a game when its channel becomes unusable, and resumes it when access returns."""

from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.core.errors import UserFacingError
from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.errors import ApiErrorKind
from bot.games.serialization import GameDeserializationError
from bot.games.tick_scheduler import TickScheduler
from bot.interactions.permissions import (
    get_required_permissions,
    list_missing_permissions,
    requires_membership,
)
from cogs.trivia.auto_pause import AutoPauser
from cogs.trivia.game_type import ACCESS_PAUSE_REASONS, PauseReason, TriviaGame
from cogs.trivia.handlers.base import TriviaCog
from engine.trivia.model.commands import Resume
from engine.trivia.views.view import create_view


@dataclass(eq=False, kw_only=True)
class ChannelEventsCog(TriviaCog):
    """Pauses and resumes trivia games in response to channel and guild events."""

    tick_scheduler: TickScheduler
    auto_pauser: AutoPauser

    @TriviaCog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        """Pause the games in the deleted channel."""
        await self._pause_channel_games(channel.guild.id, channel.id)

    @TriviaCog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        """Pause the games in the deleted thread."""
        await self._pause_channel_games(event.guild_id, event.thread_id)

    @TriviaCog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Pause every game of the guild that removed the bot."""
        for game in await self._load_guild_games(guild.id):
            await self.auto_pauser.pause_after_failure(game, ApiErrorKind.FORBIDDEN)

    @TriviaCog.listener()
    async def on_thread_remove(self, thread: discord.Thread) -> None:
        """Pause the games in `thread` if the bot cannot post there without being a member."""
        if requires_membership(thread):
            for game in await self._load_guild_games(thread.guild.id):
                if game.channel_id == thread.id:
                    await self.auto_pauser.pause_game(game, PauseReason.NOT_IN_THREAD)

    @TriviaCog.listener("on_guild_available")  # Access may have changed while the bot was offline.
    @TriviaCog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Resume the guild's paused games whose channels are usable again."""
        await self._resume_permitted_games(guild)

    @TriviaCog.listener("on_thread_join")
    @TriviaCog.listener("on_guild_role_delete")
    async def on_access_changed(self, subject: discord.Thread | discord.Role) -> None:
        """Resume the guild's paused games whose channels the bot can use again."""
        await self._resume_permitted_games(subject.guild)

    # Without the members intent, Discord sends member updates for the bot's own member only.
    @TriviaCog.listener("on_member_update")
    @TriviaCog.listener("on_guild_channel_update")
    @TriviaCog.listener("on_guild_role_update")
    async def on_permissions_changed(
        self, _before: object, after: discord.abc.GuildChannel | discord.Role | discord.Member
    ) -> None:
        """Resume the paused games whose channels the permission change made usable."""
        await self._resume_permitted_games(after.guild)

    async def _pause_channel_games(self, guild_id: int, channel_id: int) -> None:
        """Pause each trivia game in the channel because the channel is gone."""
        for game in await self._load_guild_games(guild_id):
            if game.channel_id == channel_id:
                await self.auto_pauser.pause_after_failure(game, ApiErrorKind.CHANNEL_GONE)

    async def _resume_permitted_games(self, guild: discord.Guild) -> None:
        """Resume the games paused for lack of access whose channel permissions now suffice."""
        for game in await self._load_guild_games(guild.id):
            channel = guild.get_channel_or_thread(game.channel_id)
            if create_view(game.state).paused not in ACCESS_PAUSE_REASONS or not (
                channel and guild.me
            ):
                continue
            required = get_required_permissions(channel.type.value)
            if not list_missing_permissions(channel.permissions_for(guild.me), required):
                with suppress(UserFacingError, DatabaseUnavailableError):
                    await self.game_service.apply_command(game, Resume())

    async def _load_guild_games(self, guild_id: int) -> list[TriviaGame]:
        """Return the guild's active trivia games, skipping any that fail to load."""
        games = []
        for row in self.tick_scheduler.list_guild_games(guild_id):
            if row.kind == self.trivia.rules.name:
                with suppress(UserFacingError, DatabaseUnavailableError, GameDeserializationError):
                    games.append(await self.tick_scheduler.get_game_in_background(self.trivia, row))
        return games
