"""Base class of the tournament cogs."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TypedDict

from bot.cog import GameCog
from bot.core.errors import GameNotFoundError, UserFacingError
from bot.games.serialization import GameDeserializationError
from bot.games.service import GameService
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import require_host
from bot.repositories.games import GameRepository
from cogs.tournament.adapter import TournamentAdapter
from cogs.tournament.error_messages import format_violation
from cogs.tournament.game_type import Night
from engine.game import RuleViolationError
from engine.tournament.model.violations import ViolationCode


class TournamentCogArguments(TypedDict):
    """The constructor arguments that every `TournamentCog` takes."""

    game_service: GameService
    game_repository: GameRepository
    tournament: TournamentAdapter


@dataclass(eq=False, kw_only=True)
class TournamentCog(GameCog):
    """Base cog that loads nights."""

    game_repository: GameRepository
    tournament: TournamentAdapter

    async def get_night(self, ctx: InteractionContext, game_id: int) -> Night:
        """Return night `game_id` if the interaction may access it."""
        return await self.get_accessible_game(ctx, self.tournament, game_id)

    async def get_managed_night(self, ctx: InteractionContext, game_id: int) -> Night:
        """Return the unfinished night `game_id` if the user is its creator or a host."""
        night = await self.get_night(ctx, game_id)
        if not night.was_created_by(ctx.user_id):
            require_host(ctx)
        if night.state.is_over:
            raise UserFacingError(format_violation(RuleViolationError(ViolationCode.NIGHT_OVER)))
        return night

    async def list_nights(self, guild_id: int) -> list[Night]:
        """Return the guild's unfinished nights that can be loaded, earliest first."""
        nights = []
        for game_row in await self.game_repository.list_active_games(
            kind=self.tournament.rules.name, guild_id=guild_id
        ):
            with suppress(GameNotFoundError, GameDeserializationError):
                nights.append(await self.game_service.get_game(self.tournament, game_row.id))
        return sorted(nights, key=lambda night: night.state.starts_at)
