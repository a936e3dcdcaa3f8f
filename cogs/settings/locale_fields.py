"""Language and time zone inputs that guild and user settings share."""

from collections.abc import Collection
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.core.errors import StaleComponentError
from bot.core.time_zones import COMMON_ZONES, find_zone, format_zone, suggest_zones
from bot.i18n.translation import LANGUAGES, _
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown, truncate_text
from bot.ui.modals import build_modal_field, build_text_input
from bot.ui.screen import Component, Screen

AUTO_LANGUAGE_OPTION = "auto"
ZONE_FIELD_ID = "zone"
_MAX_ZONE_LENGTH = 60


def require_valid_option(value: str, allowed_values: Collection[object]) -> str:
    """Return `value` if it is in `allowed_values`; otherwise raise `StaleComponentError`."""
    if value not in map(str, allowed_values):
        raise StaleComponentError
    return value


def build_language_options(selected_code: str | None) -> list[Component]:
    """Build the language select options, starting with "Same as Discord"."""
    return [
        build_option(
            _("Same as Discord"), AUTO_LANGUAGE_OPTION, selected=selected_code not in LANGUAGES
        ),
        *(
            build_option(name, code, selected=code == selected_code)
            for code, name in LANGUAGES.items()
        ),
    ]


def parse_language(value: str) -> str | None:
    """Return the language code of a select `value`, or None for automatic."""
    return None if value == AUTO_LANGUAGE_OPTION else require_valid_option(value, LANGUAGES)


def format_language_name(code: str | None) -> str:
    """Return the name of language `code`, or "Same as Discord" if it is unset or unknown."""
    return LANGUAGES.get(code or "") or _("Same as Discord")


def build_zone_field(zone: str | None, hint: str) -> Component:
    """Build the optional time zone field of a modal, prefilled with `zone`."""
    zone_input = build_text_input(
        ZONE_FIELD_ID,
        format_zone(zone) if zone else "",
        max_length=_MAX_ZONE_LENGTH,
        required=False,
        placeholder=_("A big city near you, or UTC+3"),
    )
    return build_modal_field(_("Time zone"), zone_input, hint)


def parse_zone(value: str) -> str:
    """Return the time zone that `value` names; raise `StaleComponentError` if none."""
    if (zone := find_zone(value)) is None:
        raise StaleComponentError
    return zone


def format_zone_with_time(zone: str, now: float) -> str:
    """Format `zone` with its local time at `now`, so that users can verify it."""
    return _("{zone} (now {time})").format(
        zone=format_zone(zone), time=_format_local_time(zone, now)
    )


def render_zone_suggestions_screen(
    query: str, now: float, select_custom_id: str, retry_custom_id: str, back_custom_id: str
) -> Screen:
    """Render suggested time zones for a `query` that matched none."""
    zones = suggest_zones(query) or COMMON_ZONES
    template = _("I know no time zone called “{typed}”. Everything else is saved.")
    options = [build_option(format_zone_with_time(zone, now), zone) for zone in zones]
    return build_container_screen(
        build_text(
            template.format(typed=escape_markdown(truncate_text(query, _MAX_ZONE_LENGTH))),
            _("Pick a place that keeps the same time, or type a bigger city."),
        ),
        build_action_row(build_select(select_custom_id, options, _("Time zone"))),
        build_action_row(
            build_button(_("Type again"), retry_custom_id), build_button(_("Back"), back_custom_id)
        ),
        color=Color.WARNING,
    )


def _format_local_time(zone: str, now: float) -> str:
    return datetime.fromtimestamp(now, ZoneInfo(zone)).strftime("%H:%M")
