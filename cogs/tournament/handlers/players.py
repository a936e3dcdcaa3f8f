"""Handlers with which a player joins or leaves a night, and finds their table."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from bot.core.errors import UserFacingError
from bot.games.service import CommandRejectedError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _, quote_labels
from bot.interactions.context import InteractionContext
from bot.ui.components import (
    build_action_row,
    build_container_screen,
    build_link_button,
    build_text,
    build_text_screen,
)
from bot.ui.markdown import format_relative_time
from bot.ui.screen import Screen
from cogs.tournament import routes
from cogs.tournament.children import ChildGames
from cogs.tournament.game_type import Night, format_table_name
from cogs.tournament.handlers.base import TournamentCog
from cogs.tournament.screens.standings import render_standings_page
from cogs.trivia.game_type import BOARD_SLOT, TriviaGame, build_slot_url, list_public_labels
from cogs.trivia.seating import seat_latecomer
from engine.tournament.model.commands import Join, Leave
from engine.tournament.model.events import Joined
from engine.tournament.model.state import Phase, PlayerStatus, TournamentState
from engine.trivia.mechanics.table_options import find_clock_deadline, list_reassignable_seats
from engine.trivia.model.commands import ReassignSeat
from engine.trivia.model.state import Control


@dataclass(eq=False, kw_only=True)
class PlayerCog(TournamentCog):
    """Handles the players' buttons on the card and the standings."""

    children: ChildGames

    @routes.JOIN.handler
    async def join_night(self, ctx: InteractionContext, game_id: int) -> None:
        """Enter the user, seat them if a running table has a free seat, and show their status."""
        night = await self.get_night(ctx, game_id)
        await self.game_service.run_transaction(night, partial(_enter_user, ctx))
        if night.state.phase is Phase.PLAYING:
            async with self.children.get_lock(night):
                await self._seat_latecomer(ctx, night)
        await ctx.send_ephemeral(await self._render_player_status(ctx, night))

    @routes.LEAVE.handler
    async def leave_night(self, ctx: InteractionContext, game_id: int) -> None:
        """Withdraw the user and confirm it. During a round, the computer takes their seat."""
        night = await self.get_night(ctx, game_id)
        if (seat := night.find_seat(ctx.user_id)) is None:
            raise UserFacingError(_("You are not in this tournament."))
        await self.game_service.apply_command(night, Leave(seat=seat))
        await ctx.send_ephemeral(
            build_text_screen(
                _quote_buttons(night, _("You left the tournament. Press **Join** to come back."))
            )
        )

    @routes.FIND_TABLE.handler
    async def show_own_table(self, ctx: InteractionContext, game_id: int) -> None:
        """Link to the user's table, or say when they play next."""
        night = await self.get_night(ctx, game_id)
        await ctx.send_ephemeral(await self._render_player_status(ctx, night))

    @routes.STANDINGS.handler
    async def show_standings(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the page of the standings that has the user."""
        night = await self.get_night(ctx, game_id)
        await ctx.show_screen(render_standings_page(night, None, night.find_seat(ctx.user_id)))

    @routes.STANDINGS_PAGE.handler
    async def show_standings_page(self, ctx: InteractionContext, game_id: int, page: int) -> None:
        """Show the 0-based `page` of the standings."""
        await ctx.show_screen(render_standings_page(await self.get_night(ctx, game_id), page, None))

    async def _seat_latecomer(self, ctx: InteractionContext, night: Night) -> None:
        """Seat the user at the table with the most free seats, unless they have had a seat."""
        state = night.state
        tables = await self.children.load_tables(night, state.round_number)
        if len(tables) < len(state.tables) and _is_assigned(night, ctx.user_id):
            return
        if any(table.find_seat(ctx.user_id) is not None for table in tables.values()):
            return
        candidates = _list_open_tables(night, tables)
        candidates.sort(key=lambda table: -len(list_reassignable_seats(table.state)))
        for table in candidates:
            with suppress(CommandRejectedError, UserFacingError):
                await self.game_service.run_transaction(
                    table, partial(seat_latecomer, ctx=ctx, command_type=ReassignSeat)
                )
                return

    async def _render_player_status(self, ctx: InteractionContext, night: Night) -> Screen:
        """Render a link to the user's current table, or their next step if they have none."""
        hint = None
        if night.state.phase is Phase.PLAYING:
            tables = await self.children.load_tables(night, night.state.round_number)
            for index, table in tables.items():
                if _is_playing_at(table, ctx.user_id):
                    text = _quote_buttons(night, _("Your seat: **{table}**. Press **Play** there."))
                    link = build_link_button(_("Go to my table"), build_slot_url(table, BOARD_SLOT))
                    return build_container_screen(
                        build_text(text.format(table=format_table_name(night, index))),
                        build_action_row(link),
                    )
            hint = _format_gate_hint(night, tables)
        return build_text_screen(_format_next_step(night, ctx.user_id), hint)


def _quote_buttons(night: Night, text: str) -> str:
    """Return `text` with public buttons named as the night's language labels them."""
    return quote_labels(text, list_public_labels, night.language)


def _enter_user(ctx: InteractionContext, transaction: GameTransaction[TournamentState]) -> None:
    """Apply Join for the user and assign them the resulting seat."""
    for event in transaction.apply_command(Join(seat=transaction.game.find_seat(ctx.user_id))):
        if isinstance(event, Joined):
            transaction.assign_seat(event.seat, ctx.participant)


def _is_assigned(night: Night, user_id: int) -> bool:
    """Return whether the user is assigned to a table that has not been opened yet."""
    seat = night.find_seat(user_id)
    return any(seat in table.seats and table.game_id is None for table in night.state.tables)


def _list_open_tables(night: Night, tables: dict[int, TriviaGame]) -> list[TriviaGame]:
    """Return those of `tables` that accept latecomers. A seat in the final has to be earned."""
    state = night.state
    return [
        table
        for index, table in tables.items()
        if not (state.is_final(index) and state.round_number > 1)
    ]


def _format_gate_hint(night: Night, tables: dict[int, TriviaGame]) -> str | None:
    """Return when a no-show's seat may come free, or None if no start gate is closed."""
    deadlines = [
        deadline
        for table in _list_open_tables(night, tables)
        if table.state.is_gated and (deadline := find_clock_deadline(table.state))
    ]
    if not deadlines:
        return None
    template = _quote_buttons(
        night, _("A no-show's seat may come free {when}. Press **Join** again then.")
    )
    return template.format(when=format_relative_time(min(deadlines) + 1))


def _is_playing_at(table: TriviaGame, user_id: int) -> bool:
    """Return whether the user has a seat, not handed over, at the unfinished `table`."""
    seat = table.state.find_seat(table.find_seat(user_id))
    return seat is not None and seat.control is not Control.HANDED_OVER and not table.state.is_over


def _format_next_step(night: Night, user_id: int) -> str:
    """Return what happens next for a user who is not at a running table."""
    state = night.state
    player = state.find_player(night.find_seat(user_id))
    if state.is_over:
        return _("The tournament is over.")
    if player is None or player.status in (PlayerStatus.INACTIVE, PlayerStatus.REMOVED):
        return _("You are not in this tournament.")
    if player.status is PlayerStatus.WAITING:
        position = state.list_players(PlayerStatus.WAITING).index(player) + 1
        return _("It is full. You are number {number} on the waiting list.").format(number=position)
    if state.phase is Phase.SIGNUP:
        template = _("You are in! It starts {when}, and I will mention you at your table.")
        return template.format(when=format_relative_time(state.starts_at))
    if state.phase is Phase.SEATING or _is_assigned(night, user_id):
        return _("The tables are opening. I will mention you at yours.")
    if state.is_last_round and state.round_number in player.results:
        return _("Your table has finished. The results come when the last table ends.")
    if state.is_last_round:
        return _("This is the last round, and no seat is free for you. You can watch any table.")
    return _("You are in the next round. I will mention you at your table.")
