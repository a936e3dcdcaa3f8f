"""The private screens with which a host sets up, finds and manages nights."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.i18n.translation import N_, _
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_link_button,
    build_option,
    build_section,
    build_select,
    build_text,
    build_user_select,
)
from bot.ui.markdown import format_date_time
from bot.ui.screen import Component, Screen
from cogs.tournament import routes
from cogs.tournament.game_type import CARD_SLOT, Night, build_message_url
from cogs.tournament.routes import SettingsSection
from cogs.tournament.screens.card import format_heading, format_player_count, format_settings
from cogs.tournament.screens.settings_modals import format_minutes
from engine.tournament.model.settings import TournamentSettings
from engine.tournament.model.state import Phase

POSTPONEMENT_MINUTES = (10, 15, 30, 60, 120, 1440)
SECTION_LABELS = {
    SettingsSection.SCHEDULE: N_("When"),
    SettingsSection.ROUNDS: N_("Rounds"),
    SettingsSection.QUESTIONS: N_("Questions"),
}


def render_setup_screen(settings: TournamentSettings) -> Screen:
    """Render a new night's `settings`, which one press accepts."""
    return build_container_screen(
        build_text(
            "### 🏆 " + _("New tournament"),
            *format_settings(settings, settings.starts_at),
            _format_role(settings),
            None
            if settings.is_weekly or settings.role_id
            else "-# " + _("**When** can also make it weekly, and notify a role."),
        ),
        _build_edit_row(routes.DRAFT_ID),
        build_action_row(build_button(_("Announce it"), routes.CREATE(), ButtonStyle.success)),
    )


def render_list_screen(nights: Sequence[Night], *, is_managing: bool) -> Screen:
    """Render `nights`, each with a link to its card or, if `is_managing`, a Manage button."""
    sections = [
        build_section(
            build_button(_("Manage"), routes.MANAGE(night.id))
            if is_managing
            else build_link_button(_("Open tournament"), build_message_url(night, CARD_SLOT)),
            format_date_time(night.state.starts_at)
            + (" 🔁" if night.state.settings.is_weekly else ""),
            f"-# <#{night.channel_id}> · {_format_status(night)}",
        )
        for night in nights
    ]
    empty_text = _("No tournament is planned. A host announces one with `/tournament create`.")
    return build_container_screen(
        build_text("### 🏆 " + _("Tournaments"), None if nights else empty_text), *sections
    )


def render_management_screen(night: Night, status_text: str | None = None) -> Screen:
    """Render the controls of an unfinished night, under the result of the last action."""
    state = night.state
    is_signup = state.phase is Phase.SIGNUP
    postponements = [
        build_option(_("One day") if minutes == 1440 else format_minutes(minutes), minutes)
        for minutes in POSTPONEMENT_MINUTES
    ]
    return build_container_screen(
        build_text(
            format_heading(),
            status_text and f"✅ {status_text}",
            *format_settings(state.settings, state.starts_at),
            _format_role(state.settings),
            f"-# <#{night.channel_id}> · {_format_status(night)}",
        ),
        _build_edit_row(night.id) if is_signup else None,
        build_action_row(
            build_select(routes.POSTPONE(night.id), postponements, _("Postpone this night by…"))
            if is_signup
            else None
        ),
        build_action_row(build_user_select(routes.REMOVE(night.id), _("Remove a player"))),
        build_action_row(
            build_button(_("Skip this week"), routes.END(night.id, False))
            if state.settings.is_weekly
            else None,
            build_button(_("Cancel tournament"), routes.END(night.id, True), ButtonStyle.danger),
        ),
    )


def render_confirmation_screen(night: Night, question: str, label: str, custom_id: str) -> Screen:
    """Render `question` with a button that confirms it and one that opens the controls."""
    return build_container_screen(
        build_text(question),
        build_action_row(
            build_button(label, custom_id, ButtonStyle.danger),
            build_button(_("Back"), routes.MANAGE(night.id)),
        ),
        color=Color.WARNING,
    )


def _build_edit_row(game_id: int) -> Component | None:
    """Build a row with an edit button for each settings section."""
    return build_action_row(
        *(
            build_button(_(label), routes.EDIT(game_id, section))
            for section, label in SECTION_LABELS.items()
        )
    )


def _format_role(settings: TournamentSettings) -> str | None:
    """Format the mention of the notification role, or return None if there is none."""
    return f"🔔 <@&{settings.role_id}>" if settings.role_id else None


def _format_status(night: Night) -> str:
    """Format the player count during sign-up, otherwise the round number."""
    state = night.state
    if state.phase is Phase.SIGNUP:
        return format_player_count(night)
    return _("Round {number} of {count}").format(
        number=state.round_number, count=state.settings.round_count
    )
