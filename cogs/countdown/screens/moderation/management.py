"""The game select, and the controls of one game."""

from collections.abc import Mapping

from discord import ButtonStyle

from bot.i18n.translation import _
from bot.repositories.games import ActiveGameRow
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_option,
    build_select,
    build_text,
)
from bot.ui.modals import build_modal, build_modal_field, build_text_input
from bot.ui.pagination import Page
from bot.ui.screen import Component, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.drafts import RejectedFormInput
from cogs.countdown.screens.common.render_context import (
    RenderContext,
    format_warning,
)
from cogs.countdown.screens.common.status_lines import format_game_title, format_schedule
from cogs.countdown.screens.moderation.name_removal import build_history_button
from cogs.countdown.screens.moderation.seat_controls import build_seat_select, list_absence_lines
from cogs.countdown.text.glossary import format_duration
from engine.countdown.model.enums import Phase
from engine.countdown.model.limits import DAY_SECONDS, MAX_DESCRIPTION_LENGTH

_EXTENSION_OPTIONS_SECONDS = (
    300,
    1800,
    3600,
    6 * 3600,
    DAY_SECONDS,
    3 * DAY_SECONDS,
    7 * DAY_SECONDS,
)


def render_game_select_screen(
    page: Page[ActiveGameRow],
    channel_names: list[str | None],
    practice_players: Mapping[int, str],
    *,
    is_moderator: bool,
) -> Screen:
    """Render a select of the games in `page`, described by their `channel_names`.

    `practice_players` holds the player's name, which may be empty, by ID of each practice game.
    """
    options = [
        build_option(
            _("{game} (practice)").format(game=format_game_title(game.id)),
            game.id,
            practice_players[game.id],
        )
        if game.id in practice_players
        else build_option(
            format_game_title(game.id),
            game.id,
            f"#{name}" if name else _("I cannot see its channel"),
        )
        for game, name in zip(page.items, channel_names, strict=True)
    ]
    return build_container_screen(
        build_text(
            _("Which game?") if options else _("No game of Countdown is running on this server.")
        ),
        build_action_row(build_select(routes.MANAGE(), options)) if options else None,
        page.build_pagination_row(routes.MANAGED_GAMES),
        build_action_row(build_history_button()) if is_moderator else None,
    )


def render_moderation_screen(
    render_context: RenderContext,
    *,
    inactive_turns: Mapping[int, int],
    report_count: int,
    is_moderator: bool,
    is_creator: bool,
    can_end: bool,
) -> Screen:
    """Render the management controls that the viewer's roles permit.

    `inactive_turns` is by seat, and `report_count` is the number of reported messages.
    """
    public_state, game_id = render_context.public_state, render_context.game_id
    attribute_options = [
        build_option(attribute.name, index)
        for index, attribute in enumerate(public_state.attributes)
    ]
    title = format_game_title(game_id)
    if public_state.options.practice:
        title = _("{game} (practice)").format(game=title)
    can_describe = is_creator and attribute_options and public_state.phase is not Phase.OVER
    return render_context.build_screen(
        f"🛠️ {title}",
        build_text(
            format_schedule(public_state),
            render_context.channel_warning and format_warning(render_context.channel_warning),
        ),
        build_text(join_within_limit(list_absence_lines(render_context, inactive_turns), 400)),
        build_action_row(
            build_button(
                f"{_('Reported messages')} ({report_count})",
                routes.SHOW_REPORTS(game_id),
                ButtonStyle.primary,
            )
        )
        if report_count
        else None,
        build_action_row(build_button(_("Start now"), routes.START(game_id), ButtonStyle.primary))
        if public_state.phase is Phase.SIGN_UP
        else None,
        build_action_row(
            build_select(
                routes.OPEN_DESCRIPTION_MODAL(game_id),
                attribute_options,
                _("Describe an attribute"),
            )
        )
        if can_describe
        else None,
        *(
            _build_moderator_controls(render_context)
            if is_moderator and public_state.phase is not Phase.OVER
            else ()
        ),
        build_seat_select(render_context, inactive_turns),
        build_action_row(
            build_button(_("Remove a name"), routes.SHOW_NAMES(game_id)) if is_moderator else None,
            build_button(_("End the game"), routes.CONFIRM_END(game_id), ButtonStyle.danger)
            if can_end
            else None,
            render_context.build_home_button(),
        ),
    )


def _build_moderator_controls(render_context: RenderContext) -> list[Component | None]:
    """Build the pause or resume, move and extend-turn controls that currently apply."""
    public_state, game_id = render_context.public_state, render_context.game_id
    has_started = public_state.phase is not Phase.SIGN_UP
    pause_button = build_button(
        _("Resume") if public_state.paused else _("Pause"),
        routes.PAUSE(game_id, not public_state.paused),
    )
    extension_options = [
        build_option(_("One turn"), 0),
        *(
            build_option(format_duration(seconds), seconds)
            for seconds in _EXTENSION_OPTIONS_SECONDS
        ),
    ]
    return [
        build_action_row(
            pause_button if has_started else None,
            build_button(_("Move to this channel"), routes.MOVE(game_id)),
        ),
        build_action_row(
            build_select(
                routes.EXTEND(game_id, public_state.turn),
                extension_options,
                _("Extend this turn by…"),
            )
        )
        if has_started and not public_state.paused
        else None,
    ]


def render_end_confirmation_screen(game_id: int) -> Screen:
    """Render the confirmation for ending a game with no winner."""
    template = _("End {game} now, with no winner? This cannot be undone.")
    return build_container_screen(
        build_text(template.format(game=format_game_title(game_id))),
        build_action_row(
            build_button(_("Yes, end it"), routes.END(game_id), ButtonStyle.danger),
            build_button(_("Back"), routes.MANAGE(game_id)),
        ),
        color=Color.ERROR,
    )


def build_description_modal(
    render_context: RenderContext, index: int, form_input: RejectedFormInput
) -> Component:
    """Build the modal for the description of attribute `index`."""
    attribute = render_context.public_state.attributes[index]
    description = form_input.get_text("description") or attribute.description
    description_input = build_text_input(
        "description",
        description,
        max_length=MAX_DESCRIPTION_LENGTH,
        required=False,
        multiline=True,
    )
    return build_modal(
        attribute.name,
        routes.SUBMIT_DESCRIPTION_MODAL(render_context.game_id, index),
        build_modal_field(_("Description"), description_input),
    )
