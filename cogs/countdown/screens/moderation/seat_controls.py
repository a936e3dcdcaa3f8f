"""Screens that show who is absent, and change who plays a project."""

from collections.abc import Mapping

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_option,
    build_select,
    build_text,
    build_user_select,
)
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.screens.common.render_context import (
    RenderContext,
    format_subtext,
)
from cogs.countdown.screens.seats import format_absence
from engine.countdown.lifecycle.absence import is_seat_abandoned
from engine.countdown.model.enums import Control, Phase


def list_absence_lines(
    render_context: RenderContext, inactive_turns: Mapping[int, int]
) -> list[str]:
    """Return one line for each seat in `inactive_turns` whose player is inactive or absent."""
    return [
        f"• **{render_context.names.format_project(seat)}** · {text}"
        for seat, count in inactive_turns.items()
        if (text := _format_attendance(render_context, seat, count))
    ]


def build_seat_select(
    render_context: RenderContext, inactive_turns: Mapping[int, int]
) -> Component | None:
    """Build a select of human-joined seats; return None if none, in practice or once over."""
    public_state = render_context.public_state
    options = [
        build_option(
            project.name, seat, _format_attendance(render_context, seat, inactive_turns[seat])
        )
        for seat, project in public_state.projects.items()
        if project.joined_by_person
    ]
    if not options or public_state.phase is Phase.OVER or public_state.options.practice:
        return None
    return build_action_row(
        build_select(routes.SELECT_SEAT(render_context.game_id), options, _("Change who plays…"))
    )


def render_seat_screen(
    render_context: RenderContext, seat: int, *, is_moderator: bool, is_silenced: bool
) -> Screen:
    """Render the controls for `seat`: a new player, a public offer, removal and silencing."""
    public_state, game_id = render_context.public_state, render_context.game_id
    has_player, is_sign_up = seat in render_context.user_ids, public_state.phase is Phase.SIGN_UP
    is_offered = seat in public_state.offered_seats
    offer_button = build_button(
        _("Withdraw the offer") if is_offered else _("Offer it to the server"),
        routes.OFFER_SEAT(game_id, seat, not is_offered),
        ButtonStyle.primary,
    )
    silence_button = build_button(
        _("Allow messages") if is_silenced else _("Silence"),
        routes.SET_SILENCED(game_id, seat, not is_silenced),
    )
    return render_context.build_screen(
        _("Who plays {project}?").format(project=render_context.names.format_project(seat)),
        build_text(
            render_context.format_mention(seat),
            format_absence(public_state, seat),
            format_subtext(_("They will see its secrets. The change is announced in the channel."))
            if is_moderator
            else None,
        ),
        build_action_row(build_user_select(routes.RESEAT(game_id, seat), _("Pick a member")))
        if is_moderator
        else None,
        build_action_row(offer_button) if is_seat_abandoned(public_state, seat) else None,
        build_action_row(
            build_button(
                _("Remove player"), routes.CONFIRM_REMOVAL(game_id, seat), ButtonStyle.danger
            )
            if has_player and (is_moderator or is_sign_up)
            else None,
            silence_button if has_player and is_moderator and not is_sign_up else None,
            build_button(_("Back"), routes.MANAGE(game_id)),
        ),
    )


def render_removal_confirmation_screen(
    render_context: RenderContext, seat: int, user_id: int
) -> Screen:
    """Render the confirmation for removing user `user_id` from `seat`."""
    if render_context.public_state.phase is Phase.SIGN_UP:
        template = _("Remove {player} and **{project}** from the game? The seat is then free.")
    else:
        template = _("Remove {player}? The computer then plays **{project}**.")
    return build_container_screen(
        build_text(
            template.format(
                player=f"<@{user_id}>", project=render_context.names.format_project(seat)
            )
        ),
        build_action_row(
            build_button(
                _("Yes, remove"),
                routes.REMOVE_PLAYER(render_context.game_id, seat, user_id),
                ButtonStyle.danger,
            ),
            build_button(_("Back"), routes.MANAGE(render_context.game_id)),
        ),
        color=Color.ERROR,
    )


def _format_attendance(
    render_context: RenderContext, seat: int, inactive_turn_count: int
) -> str | None:
    """Describe the absence of the player of `seat`, or return None if they are active."""
    public_state = render_context.public_state
    if public_state.projects[seat].control is Control.PERSON and inactive_turn_count:
        template = ngettext(
            "Not seen for {count} turn.", "Not seen for {count} turns.", inactive_turn_count
        )
        return template.format(count=inactive_turn_count)
    return format_absence(public_state, seat)
