"""The user settings screen and its modal."""

from discord import ButtonStyle

from bot.i18n.translation import _
from bot.repositories.settings import UserSettings
from bot.ui.components import (
    build_action_row,
    build_button,
    build_container_screen,
    build_option,
    build_section,
    build_select,
    build_text,
)
from bot.ui.modals import build_modal, build_modal_field
from bot.ui.screen import Component, Screen
from cogs.privacy.routes import PRIVACY
from cogs.settings import routes
from cogs.settings.dm_preferences import DmType, build_dm_section, build_subscription_section
from cogs.settings.locale_fields import (
    build_language_options,
    build_zone_field,
    format_zone_with_time,
)

HOURS = range(24)
NO_QUIET_HOURS_OPTION = "never"
QUIET_START_FIELD_ID, QUIET_END_FIELD_ID = "from", "until"
_DEFAULT_QUIET_END_HOUR = 8


def render_user_settings_screen(
    user_settings: UserSettings, now: float, *, is_subscribed: bool | None, is_moderator: bool
) -> Screen:
    """Render the user's language, DM and time settings.

    `is_subscribed` is None outside a guild, which hides the per-guild subscription.
    """
    return build_container_screen(
        build_text("## " + _("Your settings"), "**" + _("Language") + "**"),
        build_action_row(
            build_select(
                routes.SELECT_USER_LANGUAGE(), build_language_options(user_settings.language)
            )
        ),
        _build_dm_section(DmType.REMINDERS, user_settings.reminders),
        _build_dm_section(DmType.REPORTS, user_settings.reports),
        None
        if is_subscribed is None
        else build_subscription_section(is_subscribed, routes.SET_SUBSCRIPTION(not is_subscribed)),
        _build_closed_dms_section() if user_settings.dms_closed else None,
        build_section(
            build_button(_("Set times"), routes.OPEN_TIME_MODAL()),
            *_format_time_settings(user_settings, now),
        ),
        build_action_row(
            build_button(_("Server settings"), routes.SHOW_GUILD_SETTINGS())
            if is_moderator
            else None,
            build_button(_("My data"), PRIVACY()),
        ),
    )


def build_time_modal(user_settings: UserSettings) -> Component:
    """Build the modal for the user's time zone and quiet hours."""
    start, end = user_settings.quiet_hours or (None, _DEFAULT_QUIET_END_HOUR)
    never_option = build_option(_("No quiet hours"), NO_QUIET_HOURS_OPTION, selected=start is None)
    return build_modal(
        _("Time zone and quiet hours"),
        routes.SUBMIT_TIME_MODAL(),
        build_zone_field(user_settings.time_zone, _("Leave it empty to use each game's.")),
        build_modal_field(
            _("Quiet from"),
            build_select(QUIET_START_FIELD_ID, [never_option, *_build_hour_options(start)]),
            _("A reminder that would fall in quiet hours comes before them."),
        ),
        build_modal_field(
            _("Quiet until"), build_select(QUIET_END_FIELD_ID, _build_hour_options(end))
        ),
    )


def _build_dm_section(dm_type: DmType, is_enabled: bool) -> Component:
    return build_dm_section(dm_type, is_enabled, routes.SET_DMS(dm_type, not is_enabled))


def _build_closed_dms_section() -> Component:
    """Build the warning that Discord refused a DM, with a retry button."""
    return build_section(
        build_button(_("Try again"), routes.RETRY_DMS(), ButtonStyle.primary),
        "⚠️ "
        + _(
            "Discord refused my last DM, so I have stopped sending them. "
            "Allow DMs in the server's privacy settings first."
        ),
    )


def _format_time_settings(user_settings: UserSettings, now: float) -> list[str]:
    """Format the user's time zone and quiet hours."""
    zone = (
        format_zone_with_time(user_settings.time_zone, now)
        if user_settings.time_zone
        else _("each game's own")
    )
    quiet_hours_text = _("**Quiet hours:** none")
    if user_settings.quiet_hours:
        start, end = map(_format_hour, user_settings.quiet_hours)
        quiet_hours_text = _("**Quiet hours:** {start} to {end}").format(start=start, end=end)
    return [_("**Time zone:** {zone}").format(zone=zone), quiet_hours_text]


def _build_hour_options(selected_hour: int | None) -> list[Component]:
    return [
        build_option(_format_hour(hour), hour, selected=hour == selected_hour) for hour in HOURS
    ]


def _format_hour(hour: int) -> str:
    return f"{hour:02}:00"
