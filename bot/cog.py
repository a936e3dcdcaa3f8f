"""The base classes of all cogs.

A cog is a keyword-only dataclass whose fields are the services that it uses. Its package's
`extension.setup` is the only place that sees the whole bot.
"""

import inspect
from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.core.errors import GameNotFoundError
from bot.games.adapter import GameAdapter
from bot.games.game import Game
from bot.games.service import GameService
from bot.interactions.context import InteractionContext
from bot.interactions.router import InteractionRouter
from engine.game import GameState

Interaction = discord.Interaction[discord.Client]


class Cog(commands.Cog):
    """A cog whose methods can handle component routes as well as commands and events."""

    def register_routes(self, router: InteractionRouter) -> None:
        """Add each method that `Route.handler` decorates to `router`."""
        for name, function in inspect.getmembers(type(self), inspect.iscoroutinefunction):
            if route := getattr(function, "route", None):
                router.add_route(route.name, getattr(self, name))


@dataclass(eq=False, kw_only=True)
class GameCog(Cog):
    """A cog that loads and changes games."""

    game_service: GameService

    async def get_accessible_game[S: GameState](
        self, ctx: InteractionContext, adapter: GameAdapter[S], game_id: int
    ) -> Game[S]:
        """Return the game with `game_id` if the interaction may access it.

        A game is accessible from its own guild, and by its players in DMs. Raises
        `GameNotFoundError` otherwise.
        """
        game = await self.game_service.get_game(adapter, game_id)
        is_accessible = ctx.guild_id == game.guild_id or (
            ctx.guild_id is None and game.find_seat(ctx.user_id) is not None
        )
        if not is_accessible:
            raise GameNotFoundError
        return game
