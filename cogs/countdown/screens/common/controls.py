"""Buttons, options and screens that several groups of screens share."""

from discord import ButtonStyle

from bot.i18n.translation import _
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_option,
    build_text,
)
from bot.ui.modals import (
    build_radio_group,
)
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.screens.common.render_context import (
    RenderContext,
    format_subtext,
)
from cogs.help.routes import HELP
from engine.countdown.lifecycle.signup import find_join_violation

EVERYONE_OPTION = 0


def build_rival_options(
    render_context: RenderContext, selected_seat: int | None = None
) -> list[Component]:
    """Build one select option for each project other than the viewer's."""
    own_seat = render_context.own_seat
    return [
        build_option(f"{project.name} {project.domain}", seat, selected=seat == selected_seat)
        for seat, project in render_context.public_state.projects.items()
        if seat != own_seat
    ]


def build_yes_no_radios(name: str, value: bool) -> Component:
    """Build a Yes/No radio group with the custom ID `name` and `value` preselected."""
    return build_radio_group(
        name,
        [build_option(_("Yes"), 1, selected=value), build_option(_("No"), 0, selected=not value)],
    )


def render_modal_retry_screen(render_context: RenderContext, retry_custom_id: str) -> Screen:
    """Render a rejected modal's error with a button that reopens the modal.

    Discord does not allow a modal as the response to a modal.
    """
    return build_container_screen(
        build_text(
            render_context.format_notice(), format_subtext(_("What you typed has been kept."))
        ),
        build_action_row(
            build_button(_("Try again"), retry_custom_id, ButtonStyle.primary),
            render_context.build_home_button(),
        ),
        color=Color.WARNING,
    )


def build_join_button(render_context: RenderContext) -> Component | None:
    """Build the Join button, or None if the viewer has a seat or the game is not joinable."""
    if render_context.view.context or find_join_violation(render_context.public_state):
        return None
    return build_button(_("Join"), routes.JOIN(render_context.game_id), ButtonStyle.success)


def build_help_button() -> Component:
    """Build the button that opens Countdown's pages in `/help`."""
    return build_button(_("How to play"), HELP("countdown"))
