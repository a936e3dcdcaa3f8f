"""Handlers for tab navigation, Ready, autoplay, votes and DM settings."""

from dataclasses import dataclass

from bot.core.clock import Clock
from bot.core.errors import StaleComponentError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _, ngettext
from bot.interactions.context import InteractionContext
from bot.interactions.quotas import COMPUTATIONS
from bot.interactions.route import parse_argument
from bot.repositories.settings import SettingsRepository, UserSettings
from bot.ui.components import build_text_screen
from cogs.countdown import routes
from cogs.countdown.handlers.base import CountdownCog
from cogs.countdown.handlers.messages import show_inbox
from cogs.countdown.handlers.moderation import show_moderation_screen
from cogs.countdown.routes import Tab
from cogs.countdown.screens.dashboard import (
    AUTOPLAY_OPTION,
    MANAGE_OPTION,
    MESSAGES_OPTION,
    is_ready_effective,
)
from cogs.countdown.screens.diplomacy.votes import choose_pending_votes, compute_votes_checksum
from cogs.countdown.screens.public.standings import render_project_screen
from cogs.settings.dm_preferences import (
    DmType,
    save_dm_setting,
)
from engine.countdown.computer.advice import advise_votes
from engine.countdown.lifecycle.schedule import is_deadline_due
from engine.countdown.model.commands import CastVote, HandOver, Ready, TakeBack
from engine.countdown.model.enums import Phase, Vote
from engine.countdown.model.state import CountdownState
from engine.game import Tick


@dataclass(eq=False, kw_only=True)
class NavigationCog(CountdownCog):
    """Handles the dashboard's navigation and per-turn controls."""

    clock: Clock
    user_settings: SettingsRepository[UserSettings]

    @routes.SHOW_TAB.handler
    async def show_tab(
        self, ctx: InteractionContext, game_id: int, tab: Tab, page: int = 0
    ) -> None:
        """Show one `page` of `tab`."""
        await (await self.load_game_context(ctx, game_id)).show_tab(tab, page)

    @routes.SELECT_MENU_ITEM.handler
    async def select_menu_item(self, ctx: InteractionContext, game_id: int) -> None:
        """Handle the "More" select: enable autoplay, or show the selected screen."""
        if ctx.selected_value == AUTOPLAY_OPTION:
            await self.set_autoplay(ctx, game_id, True)
        elif ctx.selected_value == MESSAGES_OPTION:
            await show_inbox(await self.load_game_context(ctx, game_id))
        elif ctx.selected_value == MANAGE_OPTION:
            await show_moderation_screen(await self.load_game_context(ctx, game_id))
        else:
            await self.show_tab(ctx, game_id, parse_argument(Tab, ctx.selected_value))

    @routes.SHOW_PROJECT.handler
    async def show_project(
        self, ctx: InteractionContext, game_id: int, seat: int = 0, page: int = 0
    ) -> None:
        """Show the public details of `seat`, or of the selected seat if it is 0."""
        game_context = await self.load_game_context(ctx, game_id)
        render_context = game_context.build_render_context(page)
        seat = seat or parse_argument(int, ctx.selected_value)
        if (
            seat not in render_context.public_state.projects
            or not render_context.public_state.history
        ):
            raise StaleComponentError
        await game_context.show_screen(render_project_screen(render_context, seat))

    @routes.READY.handler
    async def set_ready(
        self, ctx: InteractionContext, game_id: int, phase: Phase, turn: int, ready: bool
    ) -> None:
        """Set the player's Ready flag, and resolve the turn if that makes it due."""
        game_context = await self.load_game_context(ctx, game_id)
        ctx.consume_quota(COMPUTATIONS)
        is_applied = await game_context.try_command(
            Ready(seat=game_context.seat, phase=phase, turn=turn, ready=ready)
        )
        if is_applied and not is_ready_effective(game_context.game.state.board):
            game_context.set_warning_notice(
                _("Ready changes nothing in this game: each turn waits for its deadline.")
            )
        if is_deadline_due(game_context.game.state, self.clock.now()):
            # A sole player's turn is due immediately, so respond with its result.
            await self.game_service.run_transaction(
                game_context.game, _resolve_due_turn, in_thread=True
            )
        await game_context.show_tab(Tab.HOME)

    @routes.SET_AUTOPLAY.handler
    async def set_autoplay(self, ctx: InteractionContext, game_id: int, enabled: bool) -> None:
        """Give control of the player's project to the computer, or take it back."""
        game_context = await self.load_game_context(ctx, game_id)
        await game_context.try_command((HandOver if enabled else TakeBack)(seat=game_context.seat))
        await game_context.show_tab(Tab.HOME)

    @routes.VOTE.handler
    async def cast_vote(
        self, ctx: InteractionContext, game_id: int, proposal_id: int, vote: Vote, page: int
    ) -> None:
        """Record the player's `vote` on `proposal_id`."""
        game_context = await self.load_game_context(ctx, game_id)
        await game_context.try_command(
            CastVote(seat=game_context.seat, proposal=proposal_id, vote=vote)
        )
        await game_context.show_tab(Tab.VOTES, page)

    @routes.CAST_VOTES.handler
    async def cast_pending_votes(
        self, ctx: InteractionContext, game_id: int, checksum: int, vote: Vote = Vote.ABSTAIN
    ) -> None:
        """Cast `vote`, or the advised vote if it is omitted, wherever the player has not voted.

        Nothing is cast unless the resulting votes match `checksum`.
        """
        game_context = await self.load_player_context(ctx, game_id)
        seat, view = game_context.seat, game_context.build_render_context().view
        votes = choose_pending_votes(
            view, advise_votes(view), None if vote is Vote.ABSTAIN else vote
        )
        if votes and checksum != compute_votes_checksum(votes):
            game_context.set_warning_notice(_("The votes have changed. Check them and try again."))
            await game_context.show_tab(Tab.VOTES)
            return
        if votes:
            template = ngettext("You cast {count} vote.", "You cast {count} votes.", len(votes))
            vote_commands = [
                CastVote(seat=seat, proposal=proposal_id, vote=chosen_vote)
                for proposal_id, chosen_vote in votes.items()
            ]
            await game_context.try_commands(vote_commands, template.format(count=len(votes)))
        await game_context.show_tab(Tab.HOME)

    @routes.SET_DMS.handler
    async def set_dms_enabled(
        self, ctx: InteractionContext, game_id: int, dm_type: DmType, enabled: bool, tab: Tab
    ) -> None:
        """Enable or disable the user's DMs of `dm_type`, then show `tab`."""
        game_context = await self.load_game_context(ctx, game_id)
        await save_dm_setting(self.user_settings, ctx, dm_type, enabled)
        if enabled and tab is Tab.HOME:
            game_context.set_success_notice(_("I will DM you when something waits for you."))
        await game_context.show_tab(tab)

    @routes.STOP_DMS.handler
    async def disable_dms(self, ctx: InteractionContext, dm_type: DmType) -> None:
        """Disable the user's DMs of `dm_type`, from a button in such a DM."""
        await save_dm_setting(self.user_settings, ctx, dm_type, False)
        await ctx.send_ephemeral(
            build_text_screen(_("I will send no more of these. `/settings` turns them on again."))
        )


def _resolve_due_turn(transaction: GameTransaction[CountdownState]) -> None:
    """Apply `Tick`, which has no effect if the scheduler already resolved the turn."""
    transaction.apply_command(Tick())
