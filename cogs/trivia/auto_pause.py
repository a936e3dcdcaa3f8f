"""Pauses a game while the bot cannot post in its channel."""

from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.core.errors import UserFacingError
from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.errors import ApiErrorKind
from bot.games.service import GameService
from bot.interactions.permissions import get_required_permissions, list_missing_permissions
from cogs.trivia.game_type import PauseReason, TriviaGame
from engine.trivia.model.commands import Pause
from engine.trivia.views.view import create_view


@dataclass(eq=False, kw_only=True)
class AutoPauser:
    """Pauses games with a reason that tells their players what to repair."""

    client: discord.Client
    game_service: GameService

    async def pause_after_failure(self, game: TriviaGame, error_kind: ApiErrorKind) -> None:
        """Pause `game` with the reason for `error_kind`, unless only the content was blocked."""
        if error_kind is ApiErrorKind.CONTENT_BLOCKED:
            return  # The next render has different content.
        await self.pause_game(game, self._get_pause_reason(game, error_kind))

    def lacks_permissions(self, game: TriviaGame) -> bool:
        """Return True if the cache shows that the bot cannot post in the channel of `game`."""
        channel = self.client.get_channel(game.channel_id)
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return False
        required = get_required_permissions(channel.type.value)
        bot_member = channel.guild.me
        return bot_member is not None and bool(
            list_missing_permissions(channel.permissions_for(bot_member), required)
        )

    async def pause_game(self, game: TriviaGame, reason: PauseReason) -> None:
        """Pause `game` with `reason`, or replace the reason of its current pause."""
        # A finished game has no timers, and none run while the database is unavailable.
        with suppress(UserFacingError, DatabaseUnavailableError):
            await self.game_service.apply_command(game, Pause(reason=reason))

    def _get_pause_reason(self, game: TriviaGame, error_kind: ApiErrorKind) -> PauseReason:
        """Return the pause reason for `error_kind` and the type of the game's channel."""
        if error_kind is ApiErrorKind.CHANNEL_GONE:
            return PauseReason.CHANNEL_GONE
        match self.client.get_channel(game.channel_id):
            case discord.Thread():
                return PauseReason.FORBIDDEN_IN_THREAD
            case discord.VoiceChannel() | discord.StageChannel():
                return PauseReason.FORBIDDEN_IN_VOICE
            case None if create_view(game.state).paused == PauseReason.NOT_IN_THREAD:
                return PauseReason.NOT_IN_THREAD
            case _:
                return PauseReason.FORBIDDEN
