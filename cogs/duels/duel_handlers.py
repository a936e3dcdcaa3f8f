"""Handlers for the buttons of a duel."""

from dataclasses import dataclass

import discord

from bot.core.errors import UserFacingError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.messaging.updater import MessageUpdater
from bot.question_bank.service import QuestionService
from cogs.duels.arena_updater import ArenaUpdater
from cogs.duels.formatting import is_duel_over, is_in_duel
from cogs.questions.reporting import submit_report
from cogs.trivia import routes
from cogs.trivia.game_type import TriviaGame, get_arena_slot, require_seat
from cogs.trivia.handlers.base import TriviaCog
from cogs.trivia.live_messages.ephemeral_slots import (
    find_panel_channel_id,
    get_duel_panel_slot,
    get_panel_slot,
)
from engine.trivia.model.commands import Commit, Ready, RecordActivity, Suggest
from engine.trivia.views.view import create_view


@dataclass(eq=False, kw_only=True)
class DuelCog(TriviaCog):
    """Handles entering a duel, committing answers and swarm suggestions."""

    message_updater: MessageUpdater
    question_service: QuestionService
    arena_updater: ArenaUpdater

    @routes.ENTER.handler
    async def enter_duel(
        self, ctx: InteractionContext, game_id: int, duel_id: int, from_panel: bool = False
    ) -> None:
        """Mark a duelist ready or a swarm member present, and show their duel panel.

        With `from_panel`, the player's main panel message becomes the duel panel. Anyone else
        gets a panel for watching, unless they clicked on the arena.
        """
        game = await self.get_game(ctx, game_id)
        user_seat = game.find_seat(ctx.user_id)
        duel = create_view(game.state, user_seat).find_arena(duel_id)
        arena_location = game.locations.get(get_arena_slot(duel_id))
        is_on_arena = arena_location is not None and arena_location.message_id == ctx.message_id
        if duel and user_seat is None and not is_on_arena:
            await self.arena_updater.show_panel(ctx, game, duel, None)
            return
        seat = require_seat(ctx, game)
        if duel and not is_duel_over(duel):
            if duel.own_side:
                await self.game_service.apply_command(game, Ready(seat=seat, duel=duel_id))
            elif is_in_duel(duel, seat):
                await self.game_service.apply_command(game, RecordActivity(seat=seat))
            elif is_on_arena:
                raise UserFacingError(_("You are not in this duel, but you can watch it here."))
            arena = self.arena_updater.get_live_message(game, duel_id)
            if is_on_arena and not (ctx.is_rationed or arena.get_valid_token(ctx.received_at)):
                # Responding on the arena gives it this interaction's token for the rest of the
                # duel.
                await self.message_updater.respond_with_update(ctx, arena)
        if duel and from_panel:
            self.trivia.panel_updater.move_slot(
                game, get_panel_slot(seat), get_duel_panel_slot(duel_id, seat)
            )
        await self._show_duel_panel(ctx, game, duel_id, seat, None)

    @routes.COMMIT.handler
    async def commit_answer(
        self, ctx: InteractionContext, game_id: int, duel_id: int, round_number: int, option: int
    ) -> None:
        """Commit `option` as the duelist's final answer for `round_number`."""
        game = await self.get_game(ctx, game_id)
        seat = require_seat(ctx, game)
        command = Commit(seat=seat, duel=duel_id, round=round_number, option=option)
        await self._show_duel_panel(ctx, game, duel_id, seat, await self.try_command(game, command))

    @routes.SUGGEST.handler
    async def suggest_answer(
        self, ctx: InteractionContext, game_id: int, duel_id: int, round_number: int, option: int
    ) -> None:
        """Record `option` as a swarm member's suggestion for `round_number`."""
        game = await self.get_game(ctx, game_id)
        seat = require_seat(ctx, game)
        arena = create_view(game.state, seat).find_arena(duel_id)
        if arena and arena.own_side:
            status_text: str | None = _("Those buttons are for the swarm. Answer here.")
        else:
            status_text = await self.try_command(
                game, Suggest(seat=seat, duel=duel_id, round=round_number, option=option)
            )
        await self._show_duel_panel(ctx, game, duel_id, seat, status_text)

    @routes.REPORT_IN_DUEL.handler
    async def report_question(
        self, ctx: InteractionContext, game_id: int, duel_id: int, question_id: str
    ) -> None:
        """Report `question_id`, and confirm it in the duel panel instead of a message under it."""
        game = await self.get_game(ctx, game_id)
        seat = require_seat(ctx, game)
        confirmation = await submit_report(ctx, self.question_service, question_id)
        await self._show_duel_panel(ctx, game, duel_id, seat, confirmation)

    @TriviaCog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        """Relocate the arenas that were in the deleted thread."""
        for game in self.game_service.cache:
            if game.adapter is self.trivia and game.channel_id == event.parent_id:
                await self.arena_updater.on_thread_deleted(game, event.thread_id)

    async def _show_duel_panel(
        self,
        ctx: InteractionContext,
        game: TriviaGame,
        duel_id: int,
        seat: int,
        status_text: str | None,
    ) -> None:
        """Show the duel panel, or the main one if the duel is gone; raise if not yet begun."""
        player_view = create_view(game.state, seat)
        if duel := player_view.find_arena(duel_id):
            panel_slot = get_panel_slot(seat)
            if (
                not ctx.is_on_private_message
                and find_panel_channel_id(game, panel_slot, ctx.received_at) == ctx.channel_id
            ):
                # The new message pushes the main panel out of view, so it replaces that panel.
                self.trivia.panel_updater.move_slot(
                    game, panel_slot, get_duel_panel_slot(duel_id, seat)
                )
            await self.arena_updater.show_panel(ctx, game, duel, seat, status_text)
        elif game.state.get_static_data():
            await self.trivia.panel_updater.show_panel(ctx, game, seat, _("That duel is over."))
        else:
            raise UserFacingError(_("This game has not begun yet."))
