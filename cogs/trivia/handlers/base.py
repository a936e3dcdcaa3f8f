"""Base class of the trivia and duel cogs."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TypedDict

from bot.cog import GameCog
from bot.games.service import CommandRejectedError, GameService
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.repositories.games import ActiveGameRow, GameRepository
from cogs.trivia.adapter import TriviaAdapter
from cogs.trivia.game_type import TriviaGame
from engine.trivia.model.commands import PlayerCommand, RecordActivity
from engine.trivia.model.state import HUMAN_CONTROLS, Control
from engine.trivia.model.violations import ViolationCode
from engine.trivia.views.view import create_view

_VIOLATIONS_WITHOUT_PANEL = (
    ViolationCode.NOT_BEGUN,
    ViolationCode.GAME_OVER,
    ViolationCode.NO_SUCH_SEAT,
    ViolationCode.SEAT_LOST,
    ViolationCode.NOT_DUELIST,
    ViolationCode.NOT_IN_SWARM,
)
# The screen shows these conditions by itself, for exactly as long as they last.
_VIOLATIONS_ON_SCREEN = (ViolationCode.COOLING_DOWN, ViolationCode.IN_DUEL, ViolationCode.PAUSED)
_VIOLATIONS_AFTER_AUTOPLAY = (ViolationCode.STALE, ViolationCode.ALREADY_COMMITTED)


class TriviaCogArguments(TypedDict):
    """The constructor arguments that every `TriviaCog` takes."""

    game_service: GameService
    game_repository: GameRepository
    trivia: TriviaAdapter


@dataclass(eq=False, kw_only=True)
class TriviaCog(GameCog):
    """Base cog that loads trivia games and applies players' commands."""

    game_repository: GameRepository
    trivia: TriviaAdapter

    async def get_game(self, ctx: InteractionContext, game_id: int) -> TriviaGame:
        """Return trivia game `game_id` if the interaction may access it."""
        return await self.get_accessible_game(ctx, self.trivia, game_id)

    async def list_guild_games(
        self, ctx: InteractionContext, user_id: int | None = None
    ) -> list[ActiveGameRow]:
        """Return the guild's unfinished trivia games, optionally only those of `user_id`.

        The game in the interaction's channel comes first, then the one in its parent channel.
        """
        game_rows = await self.game_repository.list_active_games(
            kind=self.trivia.rules.name, guild_id=ctx.require_guild_id(), user_id=user_id
        )
        preferred_channel_ids = (ctx.channel_id, ctx.parent_id)
        return sorted(
            game_rows,
            key=lambda game_row: [
                game_row.channel_id != channel_id for channel_id in preferred_channel_ids
            ],
        )

    async def stop_channel_practice(
        self, ctx: InteractionContext, *, except_game_id: int | None = None
    ) -> None:
        """Stop any practice game in the interaction's channel, which a hosted game needs."""
        for game_row in await self.game_repository.list_active_games(
            kind=self.trivia.rules.name, guild_id=ctx.require_guild_id(), is_practice=True
        ):
            if game_row.channel_id == ctx.channel_id and game_row.id != except_game_id:
                with suppress(CommandRejectedError):  # It has just ended.
                    await self.game_service.stop_game(game_row.id)

    async def update_game_language(self, ctx: InteractionContext, game: TriviaGame) -> None:
        """Set the language of `game` to that of its only person, or else to the guild's.

        A table of a larger event keeps the language of that event.
        """
        if game.state.table or game.state.is_over:
            return
        languages = [
            player.language
            for player in create_view(game.state).list_players()
            if player.control in HUMAN_CONTROLS
        ]
        language = languages[0] if len(languages) == 1 else ctx.guild_language
        if language != game.language:
            await self.game_service.run_transaction(
                game, lambda transaction: transaction.set_language(language)
            )
            self.trivia.on_recovered(game)

    async def try_command(self, game: TriviaGame, command: PlayerCommand) -> str | None:
        """Apply `command`; return a message for the panel, or None if there is nothing to add.

        Violations in `_VIOLATIONS_WITHOUT_PANEL` are re-raised.
        """
        try:
            await self.game_service.apply_command(game, command)
        except CommandRejectedError as error:
            if error.reason in _VIOLATIONS_WITHOUT_PANEL:
                raise
            # The computer advances a seat that it covers, so a returning player's first click is
            # often stale.
            if create_view(game.state, command.seat).get_panel().control is Control.AUTOPLAY:
                with suppress(CommandRejectedError):
                    await self.game_service.apply_command(game, RecordActivity(seat=command.seat))
                    if error.reason in _VIOLATIONS_AFTER_AUTOPLAY:
                        return _("The computer played while you were away. You are back.")
            return None if error.reason in _VIOLATIONS_ON_SCREEN else str(error)
        return None
