"""Base class of the Countdown cogs."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypedDict

import discord

from bot.cog import GameCog
from bot.core.errors import GameNotFoundError, UserFacingError
from bot.core.keyed_locks import KeyedLocks
from bot.database.connection import Database
from bot.games.serialization import GameDeserializationError
from bot.games.service import GameService
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import require_moderator
from bot.repositories.games import ActiveGameRow, GameRepository
from cogs.countdown.adapter import CountdownAdapter
from cogs.countdown.game_type import CountdownGame
from cogs.countdown.handlers.context import CountdownContext, NotSeatedError
from cogs.countdown.text.error_messages import format_violation
from engine.countdown.model.commands import RecordActivity
from engine.countdown.model.enums import PauseReason, Phase
from engine.countdown.model.limits import PRACTICE_IDLE_TIMEOUT_SECONDS
from engine.countdown.model.violations import ViolationCode, create_violation

_IDLE_TIMEOUT_RESOLUTION_SECONDS = 3600
"""Viewing a practice game restarts its idle timeout at most this often, to save writes."""


class CountdownCogArguments(TypedDict):
    """The constructor arguments that every `CountdownCog` takes."""

    client: discord.Client
    database: Database
    game_service: GameService
    game_repository: GameRepository
    countdown: CountdownAdapter


@dataclass(eq=False, kw_only=True)
class CountdownCog(GameCog):
    """Base cog that loads Countdown games and builds a context for each interaction."""

    client: discord.Client
    database: Database
    game_repository: GameRepository
    countdown: CountdownAdapter
    _user_locks: KeyedLocks = field(init=False, default_factory=KeyedLocks)

    def get_user_lock(self, ctx: InteractionContext) -> asyncio.Lock:
        """Return the lock that serializes this user's interactions with the cog.

        Hold it from reading a draft until the transaction deletes the draft, so that a double click
        takes effect once.
        """
        return self._user_locks.get_lock(ctx.user_id)

    def build_context(self, ctx: InteractionContext, game: CountdownGame) -> CountdownContext:
        """Return the user's context for `game`."""
        return CountdownContext(self.client, self.database, self.game_service, ctx, game)

    async def load_game_context(self, ctx: InteractionContext, game_id: int) -> CountdownContext:
        """Load game `game_id` and return the user's context for it.

        An interaction by a seated player is recorded as activity for the current turn, which
        resumes a deserted game and restarts a practice game's idle timeout.
        """
        game = await self.get_accessible_game(ctx, self.countdown, game_id)
        game_context, state = self.build_context(ctx, game), game.state
        if game_context.is_seated and not state.is_over:
            is_deserted = state.board.paused is PauseReason.DESERTED
            idle_seconds = ctx.received_at + PRACTICE_IDLE_TIMEOUT_SECONDS - state.board.due
            is_idle = state.is_practice and idle_seconds > _IDLE_TIMEOUT_RESOLUTION_SECONDS
            if (
                is_deserted
                or is_idle
                or not state.private_states[game_context.seat].is_active_this_turn
            ):
                await game_context.try_command(RecordActivity(seat=game_context.seat))
        return game_context

    async def load_seated_context(self, ctx: InteractionContext, game_id: int) -> CountdownContext:
        """Return the context of a seated player; raise `NotSeatedError` for any other user."""
        game_context = await self.load_game_context(ctx, game_id)
        if not game_context.is_seated:
            raise NotSeatedError
        return game_context

    async def load_player_context(self, ctx: InteractionContext, game_id: int) -> CountdownContext:
        """Return the context of a seated player in a game that is in its main phase.

        Raise `NotSeatedError` if the user has no seat, and `UserFacingError` in any other phase.
        """
        game_context = await self.load_seated_context(ctx, game_id)
        phase = game_context.game.state.board.phase
        if phase is not Phase.MAIN:
            raise UserFacingError(
                format_violation(create_violation(ViolationCode.WRONG_PHASE, phase=phase))
            )
        return game_context

    async def load_manager_context(self, ctx: InteractionContext, game_id: int) -> CountdownContext:
        """Load the game context; raise unless the user is the game's creator or a moderator."""
        game_context = await self.load_game_context(ctx, game_id)
        game_context.require_manager()
        return game_context

    async def load_moderator_context(
        self, ctx: InteractionContext, game_id: int
    ) -> CountdownContext:
        """Load the game context; raise unless the user is a moderator."""
        require_moderator(ctx)
        return await self.load_game_context(ctx, game_id)

    async def list_active_games(
        self, guild_id: int | None, user_id: int | None = None
    ) -> list[ActiveGameRow]:
        """Return the rows of unfinished Countdown games, filtered by guild and user."""
        kind = self.countdown.rules.name
        return await self.game_repository.list_active_games(
            kind=kind, guild_id=guild_id, user_id=user_id
        )

    async def load_readable_games(self, game_rows: Iterable[ActiveGameRow]) -> list[CountdownGame]:
        """Load the games of `game_rows`, skipping any that is missing or corrupt."""
        return await self.load_games_by_id(game_row.id for game_row in game_rows)

    async def load_games_by_id(self, game_ids: Iterable[int]) -> list[CountdownGame]:
        """Load the games with `game_ids`, skipping any that is missing or corrupt."""
        games = []
        for game_id in game_ids:
            try:
                games.append(await self.game_service.get_game(self.countdown, game_id))
            except GameNotFoundError, GameDeserializationError:
                continue
        return games
