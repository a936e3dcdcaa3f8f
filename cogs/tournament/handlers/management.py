"""Handlers with which a host starts, postpones, skips or cancels a night, or removes a player."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.core.errors import StaleComponentError, UserFacingError
from bot.games.service import CommandRejectedError
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.route import parse_argument
from bot.ui.components import (
    build_action_row,
    build_button,
    build_container_screen,
    build_text,
    build_text_screen,
)
from bot.ui.markdown import format_relative_time
from cogs.tournament import routes
from cogs.tournament.game_type import format_player_name
from cogs.tournament.handlers.base import TournamentCog
from cogs.tournament.screens.management import (
    POSTPONEMENT_MINUTES,
    render_confirmation_screen,
    render_management_screen,
)
from engine.game import Stop
from engine.tournament.model.commands import Postpone, RemovePlayer, Skip, StartNow
from engine.tournament.model.state import PlayerStatus
from engine.tournament.model.violations import ViolationCode

_MAX_UNCONFIRMED_LEAD_SECONDS = 3600
"""Starting a night that is further ahead than this needs a confirmation."""
_OFFERED_FILL_COUNT = 16


@dataclass(eq=False, kw_only=True)
class ManagementCog(TournamentCog):
    """Handles a host's controls."""

    @routes.MANAGE.handler
    async def show_controls(self, ctx: InteractionContext, game_id: int) -> None:
        """Show the controls of night `game_id`."""
        await ctx.show_screen(render_management_screen(await self.get_managed_night(ctx, game_id)))

    @routes.START.handler
    async def start_night(
        self,
        ctx: InteractionContext,
        game_id: int,
        is_confirmed: bool = False,
        with_computers: bool = False,
    ) -> None:
        """Start the night now, filled with computers if `with_computers`.

        Asks for confirmation if its start is over an hour ahead, and offers computers if it has too
        few players.
        """
        night = await self.get_managed_night(ctx, game_id)
        starts_at = night.state.starts_at
        if not is_confirmed and starts_at > ctx.received_at + _MAX_UNCONFIRMED_LEAD_SECONDS:
            question = _("It is planned to start {when}. Start it now instead?").format(
                when=format_relative_time(starts_at)
            )
            await ctx.show_screen(
                render_confirmation_screen(
                    night, question, _("Start now"), routes.START(game_id, True)
                )
            )
            return
        try:
            await self.game_service.apply_command(
                night, StartNow(fill_count=_OFFERED_FILL_COUNT if with_computers else 0)
            )
        except CommandRejectedError as error:
            has_person = bool(night.state.list_players(PlayerStatus.ACTIVE))
            if error.reason != ViolationCode.TOO_FEW_PLAYERS or not has_person:
                raise
            button = build_button(
                _("Start with computers"), routes.START(game_id, True, True), ButtonStyle.primary
            )
            await ctx.show_screen(
                build_container_screen(build_text(str(error)), build_action_row(button))
            )
            return
        await ctx.show_screen(build_text_screen(_("It has begun. Latecomers are welcome.")))

    @routes.POSTPONE.handler
    async def postpone_night(self, ctx: InteractionContext, game_id: int) -> None:
        """Delay the night by the selected number of minutes, and show its controls."""
        night = await self.get_managed_night(ctx, game_id)
        if (minutes := parse_argument(int, ctx.selected_value)) not in POSTPONEMENT_MINUTES:
            raise StaleComponentError
        await self.game_service.apply_command(night, Postpone(seconds=60 * minutes))
        await ctx.show_screen(render_management_screen(night, _("Postponed.")))

    @routes.END.handler
    async def end_night(
        self, ctx: InteractionContext, game_id: int, ends_series: bool, is_confirmed: bool = False
    ) -> None:
        """After a confirmation, cancel the tournament or, unless `ends_series`, skip one night."""
        night = await self.get_managed_night(ctx, game_id)
        if is_confirmed:
            await self.game_service.apply_command(night, Stop() if ends_series else Skip())
            result = (
                _("This tournament was cancelled.") if ends_series else _("This night was skipped.")
            )
            await ctx.show_screen(build_text_screen(result))
            return
        if ends_series:
            label = _("Cancel tournament")
            question = _("Cancel it for good? Nobody gets points, and no further night follows.")
        else:
            label = _("Skip this week")
            question = _("Skip this night? Nobody gets points, and next week's is announced.")
        custom_id = routes.END(game_id, ends_series, True)
        await ctx.show_screen(render_confirmation_screen(night, question, label, custom_id))

    @routes.REMOVE.handler
    async def remove_player(self, ctx: InteractionContext, game_id: int, seat: int = -1) -> None:
        """Ask to confirm the removal of the selected user, or remove the confirmed `seat`."""
        night = await self.get_managed_night(ctx, game_id)
        is_confirmed = seat >= 0
        player = night.state.find_player(
            seat if is_confirmed else night.find_seat(parse_argument(int, ctx.selected_value))
        )
        if player is None or player.status is PlayerStatus.REMOVED:
            raise UserFacingError(_("That member is not in this tournament."))
        name = format_player_name(night, player.seat)
        if is_confirmed:
            await self.game_service.apply_command(night, RemovePlayer(seat=seat))
            status_text = _("{name} is out of this night.").format(name=name)
            await ctx.show_screen(render_management_screen(night, status_text))
            return
        question = _("Remove {name}? They lose this night's points and cannot join it again.")
        await ctx.show_screen(
            render_confirmation_screen(
                night,
                question.format(name=name),
                _("Remove"),
                routes.REMOVE(game_id, player.seat),
            )
        )
