"""Handlers for opening the panel, answering questions and reporting them."""

from dataclasses import dataclass

import discord

from bot.core.errors import StaleComponentError, UserFacingError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_host, require_bot_permissions
from bot.question_bank.service import QuestionService
from bot.ui.components import build_text_screen
from cogs.questions.reporting import submit_report
from cogs.trivia import routes
from cogs.trivia.game_type import ACCESS_PAUSE_REASONS, quote_public_buttons, require_seat
from cogs.trivia.handlers.base import TriviaCog
from cogs.trivia.live_messages.ephemeral_slots import get_duel_panel_slot, get_panel_slot
from cogs.trivia.screens.scores import render_scores_screen
from cogs.trivia.seating import seat_latecomer
from engine.trivia.model.commands import Answer, RecordActivity, Resume
from engine.trivia.model.state import Control, Phase
from engine.trivia.views.view import create_view


@dataclass(eq=False, kw_only=True)
class AnswerCog(TriviaCog):
    """Handles the buttons of a player's panel."""

    client: discord.Client
    question_service: QuestionService

    @routes.PLAY.handler
    async def open_panel(
        self, ctx: InteractionContext, game_id: int, from_duel_id: int = 0
    ) -> None:
        """Return control of the seat to the player and show their panel.

        Resume a game that was paused for permissions that are now granted. With `from_duel_id`,
        that duel's panel message becomes the main panel.
        """
        game = await self.get_game(ctx, game_id)
        seat = require_seat(ctx, game)
        if (
            create_view(game.state).paused in ACCESS_PAUSE_REASONS
            and ctx.channel_id == game.channel_id
        ):
            require_bot_permissions(self.client, ctx)
            await self.game_service.apply_command(game, Resume())
        await self.try_command(game, RecordActivity(seat=seat, language=ctx.language))
        await self.update_game_language(ctx, game)
        await self.trivia.wait_for_initial_posts(game)
        if from_duel_id:
            self.trivia.panel_updater.move_slot(
                game, get_duel_panel_slot(from_duel_id, seat), get_panel_slot(seat)
            )
        await self.trivia.panel_updater.show_panel(ctx, game, seat)

    @routes.ANSWER.handler
    async def submit_answer(
        self, ctx: InteractionContext, game_id: int, seat: int, deal_number: int, option: int
    ) -> None:
        """Submit `option` as the answer to question `deal_number`, then show the panel."""
        game = await self.get_game(ctx, game_id)
        if seat != require_seat(ctx, game):
            message = _("That panel is another player's. Press **Play** to get your own.")
            raise UserFacingError(quote_public_buttons(game, message))
        status_text = await self.try_command(
            game, Answer(seat=seat, question_number=deal_number, option=option)
        )
        await self.trivia.panel_updater.show_panel(ctx, game, seat, status_text)

    @routes.SCORES.handler
    async def show_scores(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the live scores: in the panel of a playing user, and otherwise in a new message."""
        game = await self.get_game(ctx, game_id)
        seat = game.find_seat(ctx.user_id)
        view = create_view(game.state, seat)
        panel = view.get_panel() if seat is not None and view.phase is Phase.PLAYING else None
        if panel and panel.question and panel.control is Control.PERSON:
            await self.trivia.panel_updater.show_panel(ctx, game, panel.seat, shows_scores=True)
        else:
            await ctx.send_ephemeral(
                render_scores_screen(game, view, is_host=is_host(ctx), has_panel=False)
            )

    @routes.TAKE_SEAT.handler
    async def take_seat(self, ctx: InteractionContext, game_id: int) -> None:
        """Give a latecomer a computer's seat and show its panel, or a seated user their own."""
        game = await self.get_game(ctx, game_id)
        await self.game_service.run_transaction(
            game, lambda transaction: seat_latecomer(transaction, ctx)
        )
        await self.open_panel(ctx, game_id)

    @routes.REPORT.handler
    async def report_question(
        self, ctx: InteractionContext, game_id: int, question_id: str
    ) -> None:
        """Report `question_id` to the guild's hosts."""
        game = await self.get_game(ctx, game_id)
        seat = require_seat(ctx, game)
        question_pool = game.state.get_static_data()
        question = question_pool.find_question(question_id) if question_pool else None
        if question is None:
            raise StaleComponentError
        confirmation = await submit_report(ctx, self.question_service, question_id)
        last_answer = create_view(game.state, seat).get_panel().last_result
        if last_answer and last_answer.question_id == question_id and not game.state.is_over:
            await self.trivia.panel_updater.show_panel(ctx, game, seat, confirmation)
        else:
            await ctx.send_ephemeral(build_text_screen(confirmation))
