"""Screens about who plays a project: absence, resignation and claiming a seat."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from discord import ButtonStyle

from bot.i18n.translation import N_, _, ngettext
from bot.ui.components import (
    build_action_row,
    build_button,
    build_option,
    build_section,
    build_select,
    build_text,
)
from bot.ui.pagination import paginate_items
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext
from engine.countdown.model.enums import Control
from engine.countdown.model.limits import MAX_AWAY_TURNS
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.seats import VacancyReason
from engine.countdown.views.results import compute_standings

_SEATS_PER_PAGE = 5
_VACANCY_TEXTS = {
    VacancyReason.RESIGNED: N_("Its player resigned."),
    VacancyReason.DEPARTED: N_("Its player left the server."),
    VacancyReason.REMOVED: N_("A moderator removed its player."),
}


def format_absence(public_state: PublicState, seat: int) -> str | None:
    """Describe why the computer plays a person's project at `seat`, or return None."""
    project = public_state.projects[seat]
    if project.control is Control.PERSON or not project.joined_by_person:
        return None
    if seat in public_state.return_turns:
        text = _("Away until turn {turn}.").format(turn=public_state.return_turns[seat])
    elif project.control is Control.AUTOPLAY:
        text = _("Away until further notice.")
    elif project.control is Control.ABSENT:
        text = _("Its player has not been seen for some turns.")
    elif seat in public_state.vacancies:
        text = _(_VACANCY_TEXTS[public_state.vacancies[seat]])
    else:
        text = _("It has no player.")
    return (
        f"{text} {_('Anyone may claim the seat.')}" if seat in public_state.offered_seats else text
    )


def build_claim_button(render_context: RenderContext) -> Component:
    """Build the button that lists the seats that can be claimed."""
    return build_button(
        _("Claim a seat"), routes.SHOW_OPEN_SEATS(render_context.game_id), ButtonStyle.success
    )


def render_away_screen(render_context: RenderContext) -> Screen:
    """Render the select of a return turn, and the button that leads to resignation."""
    public_state, game_id = render_context.public_state, render_context.game_id
    first_turn = max(1, public_state.turn)
    options = [
        _build_return_option(public_state, turn, turn - first_turn)
        for turn in range(first_turn + 1, first_turn + MAX_AWAY_TURNS + 1)
    ]
    return render_context.build_screen(
        _("Away until…"),
        build_text(
            format_absence(public_state, render_context.own_seat),
            _("The computer plays for you from now on, and hands your project back by itself."),
            format_subtext(_("Nobody waits for you meanwhile. You can come back sooner.")),
        ),
        build_action_row(build_select(routes.SET_AWAY(game_id), options, _("When are you back?"))),
        build_action_row(
            build_button(_("Resign…"), routes.CONFIRM_RESIGN(game_id), ButtonStyle.danger),
            render_context.build_home_button(),
        ),
    )


def render_resign_confirmation_screen(render_context: RenderContext) -> Screen:
    """Render the confirmation for giving up the viewer's project."""
    game_id = render_context.game_id
    return render_context.build_screen(
        _("Resign?"),
        build_text(
            _("The computer takes over your project, and this game will not count for you."),
            format_subtext(
                _(
                    "You can take it back until someone else has it, "
                    "but can play no other project here."
                )
            ),
        ),
        build_action_row(
            build_button(
                _("Resign and offer my seat"), routes.RESIGN(game_id, True), ButtonStyle.danger
            )
        ),
        build_action_row(
            build_button(_("Just resign"), routes.RESIGN(game_id, False), ButtonStyle.danger),
            render_context.build_home_button(),
        ),
    )


def render_open_seats_screen(
    render_context: RenderContext, seats: Sequence[int], *, is_former_player: bool
) -> Screen:
    """Render a page of the `seats` that the viewer can claim, each with its rank."""
    public_state, game_id = render_context.public_state, render_context.game_id
    ranks = (
        {entry.seat: entry.rank for entry in compute_standings(public_state)}
        if public_state.turn
        else {}
    )
    page = paginate_items(seats, render_context.page, _SEATS_PER_PAGE)
    if not seats:
        introduction = _("No seat is open to you.")
    elif is_former_player:
        introduction = _("You can take your project back until someone else has it.")
    else:
        introduction = _(
            "Take over a project as it stands. You can then play no other in this game."
        )
    projects = public_state.projects
    rank_template = _("Place {place} of {count}")
    return render_context.build_screen(
        _("Claim a seat"),
        build_text(introduction),
        *(
            build_section(
                build_button(_("Claim"), routes.CLAIM_SEAT(game_id, seat), ButtonStyle.success),
                f"**{render_context.names.format_project(seat)}** {projects[seat].domain}",
                format_subtext(rank_template.format(place=ranks[seat], count=len(ranks)))
                if ranks
                else None,
            )
            for seat in page.items
        ),
        page.build_pagination_row(lambda page_index: routes.SHOW_OPEN_SEATS(game_id, page_index)),
        build_action_row(render_context.build_tab_button(_("Watch"), Tab.STANDINGS)),
    )


def _build_return_option(public_state: PublicState, turn: int, missed_count: int) -> Component:
    """Build the option to return when `turn` opens; in a daily game it names that date."""
    label = _("Back for turn {turn}").format(turn=turn)
    if public_state.options.is_daily and not public_state.paused:
        current_deadline = datetime.fromtimestamp(
            public_state.due, ZoneInfo(public_state.options.time_zone)
        )
        opens_at = current_deadline + timedelta(days=turn - public_state.turn - 1)
        label = f"{opens_at.date()} · {label}"
    template = ngettext(
        "The computer plays {count} turn", "The computer plays {count} turns", missed_count
    )
    return build_option(label, turn, template.format(count=missed_count))
