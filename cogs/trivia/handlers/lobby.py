"""Handlers for the lobby's components."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import discord

from bot.core.errors import StaleComponentError, UserFacingError
from bot.games.game import CREATOR_SEAT
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_host, require_bot_permissions
from bot.interactions.route import parse_argument
from bot.messaging.updater import MessageUpdater
from bot.question_bank.service import QuestionService
from bot.ui.components import build_text_screen
from cogs.trivia import routes
from cogs.trivia.game_type import TriviaGame, format_seat_name, quote_public_buttons, require_seat
from cogs.trivia.handlers.base import TriviaCog
from cogs.trivia.question_loader import select_game_questions
from cogs.trivia.screens.lobby import (
    REMOVE_COMPUTER_OPTION,
    parse_difficulty_option,
)
from cogs.trivia.seating import seat_participant
from engine.strength import Strength
from engine.trivia.model.commands import (
    AddComputer,
    Begin,
    Leave,
    RemoveComputer,
    SetQuestionFilter,
)
from engine.trivia.model.events import Left
from engine.trivia.model.question import QuestionFilter
from engine.trivia.model.state import Phase, TriviaState
from engine.trivia.views.view import create_view


@dataclass(eq=False, kw_only=True)
class LobbyCog(TriviaCog):
    """Handles joining, leaving, configuring and starting a trivia game."""

    client: discord.Client
    message_updater: MessageUpdater
    question_service: QuestionService

    @routes.JOIN.handler
    async def join_game(self, ctx: InteractionContext, game_id: int) -> None:
        """Seat the user and update the lobby."""
        game = await self.get_game(ctx, game_id)
        await self.game_service.run_transaction(
            game, lambda transaction: seat_participant(transaction, ctx.participant)
        )
        board_updater = self.trivia.board_updater
        await board_updater.ensure_lobby_options(game)
        await self.message_updater.respond_with_update(ctx, board_updater.get_live_message(game))

    @routes.LEAVE.handler
    async def leave_game(self, ctx: InteractionContext, game_id: int) -> None:
        """Free the user's seat in the lobby, or let the computer play it in a started game."""
        game = await self.get_game(ctx, game_id)
        events = await self.game_service.apply_command(game, Leave(seat=require_seat(ctx, game)))
        if any(isinstance(event, Left) for event in events):
            await self._respond_with_lobby(ctx, game)
        else:
            notice = _("The computer plays for you now. Press **Play** to come back.")
            await ctx.send_ephemeral(build_text_screen(quote_public_buttons(game, notice)))

    @routes.CHANGE_COMPUTERS.handler
    async def change_computer_players(self, ctx: InteractionContext, game_id: int) -> None:
        """Add a computer player of the selected strength, or remove one."""
        game = await self._get_configurable_game(ctx, game_id)
        if ctx.selected_value == REMOVE_COMPUTER_OPTION:
            await self.game_service.apply_command(game, RemoveComputer())
        else:
            await self.game_service.apply_command(
                game, AddComputer(strength=parse_argument(Strength, ctx.selected_value))
            )
        await self._respond_with_lobby(ctx, game)

    @routes.CATEGORIES.handler
    async def select_categories(
        self, ctx: InteractionContext, game_id: int, select_index: int
    ) -> None:
        """Replace the categories of select `select_index`, keeping those of other selects."""
        game = await self._get_configurable_game(ctx, game_id)
        lobby_options = await self.trivia.board_updater.load_lobby_options(game)
        if not set(ctx.selected_values) <= set(lobby_options.categories):
            raise StaleComponentError

        def merge_categories(question_filter: QuestionFilter) -> dict[str, Any]:
            """Return the filter change that replaces this select's categories with those chosen."""
            selected_categories = set(question_filter.categories) - set(
                lobby_options.get_select_categories(select_index)
            ) | set(ctx.selected_values)
            return {
                "categories": tuple(
                    category
                    for category in lobby_options.categories
                    if category in selected_categories
                )
            }

        await self._update_question_filter(ctx, game, merge_categories)

    @routes.PACKS.handler
    async def select_packs(self, ctx: InteractionContext, game_id: int) -> None:
        """Set the game's question packs to the selected ones."""
        game = await self._get_configurable_game(ctx, game_id)
        available_packs = await self.question_service.list_playable_packs(game.guild_id)
        pack_ids = tuple(pack.id for pack in available_packs if str(pack.id) in ctx.selected_values)
        await self._update_question_filter(ctx, game, lambda _question_filter: {"packs": pack_ids})

    @routes.DIFFICULTY.handler
    async def select_difficulty(self, ctx: InteractionContext, game_id: int) -> None:
        """Set the game's question difficulty to the selected level."""
        game = await self._get_configurable_game(ctx, game_id)
        difficulty = parse_difficulty_option(ctx.selected_value)
        await self._update_question_filter(
            ctx, game, lambda _question_filter: {"difficulty": difficulty}
        )

    @routes.SET_EXCLUSIVE.handler
    async def set_exclusive_filter(
        self, ctx: InteractionContext, game_id: int, is_exclusive: bool
    ) -> None:
        """Set whether the game uses only the selected categories and packs."""
        game = await self._get_configurable_game(ctx, game_id)
        await self._update_question_filter(
            ctx, game, lambda _question_filter: {"alone": is_exclusive}
        )

    @routes.BEGIN.handler
    async def start_game(self, ctx: InteractionContext, game_id: int) -> None:
        """Select the questions, start the game and show the user's panel if they have a seat."""
        game = await self._get_configurable_game(ctx, game_id)
        require_bot_permissions(self.client, ctx)
        public_view = create_view(game.state)
        if public_view.phase is Phase.LOBBY and (violation := public_view.find_start_violation()):
            raise UserFacingError(self.trivia.format_violation(violation, game))
        await self.game_service.apply_command(
            game, Begin(batch=await select_game_questions(self.question_service, game))
        )
        await self.update_game_language(ctx, game)
        await self.message_updater.respond_with_update(
            ctx, self.trivia.board_updater.get_live_message(game)
        )
        if (seat := game.find_seat(ctx.user_id)) is not None:
            await self.trivia.wait_for_initial_posts(game)
            await self.trivia.panel_updater.show_panel(ctx, game, seat)

    async def _get_configurable_game(self, ctx: InteractionContext, game_id: int) -> TriviaGame:
        """Return the game; raise `UserFacingError` unless the user is its creator or a host."""
        game = await self.get_game(ctx, game_id)
        if game.was_created_by(ctx.user_id) or is_host(ctx):
            return game
        if CREATOR_SEAT not in game.participants:
            raise UserFacingError(_("Ask a moderator to do that."))
        raise UserFacingError(
            _("Ask {host} or a moderator to do that.").format(
                host=format_seat_name(game, CREATOR_SEAT)
            )
        )

    async def _update_question_filter(
        self,
        ctx: InteractionContext,
        game: TriviaGame,
        compute_changes: Callable[[QuestionFilter], dict[str, Any]],
    ) -> None:
        """Apply `compute_changes` to the game's question filter and respond with the lobby."""

        def apply_changes(transaction: GameTransaction[TriviaState]) -> None:
            """Update the transaction's question filter with the result of `compute_changes`."""
            question_filter = create_view(transaction.state).selection
            transaction.apply_command(
                SetQuestionFilter(
                    selection=question_filter.model_copy(update=compute_changes(question_filter))
                )
            )

        await self.game_service.run_transaction(game, apply_changes)
        await self._respond_with_lobby(ctx, game)

    async def _respond_with_lobby(self, ctx: InteractionContext, game: TriviaGame) -> None:
        """Reload the lobby's question options, and respond by updating its message."""
        await self.trivia.board_updater.load_lobby_options(game)
        await self.message_updater.respond_with_update(
            ctx, self.trivia.board_updater.get_live_message(game)
        )
