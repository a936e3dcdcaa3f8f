"""The modal fields for an exact start date (§1.1.1), and their parser."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from bot.core.errors import StaleComponentError, UserFacingError
from bot.core.time_zones import find_zone, format_zone, parse_clock_time
from bot.i18n.translation import N_, _, pgettext
from bot.ui.components import build_option, build_select
from bot.ui.modals import build_modal_field, build_text_input
from bot.ui.screen import Component
from cogs.countdown.presets import GameSetupDraft
from cogs.countdown.text.error_messages import format_violation
from engine.countdown.model.violations import ViolationCode, create_violation

_DAY_LABELS = (N_("Today"), N_("Tomorrow"), N_("In two days"), N_("In three days"))


def build_start_date_fields(setup: GameSetupDraft, now: float) -> list[Component | None]:
    """Build the day and time fields, in the time zone of `setup`, as seen at `now`."""
    zone = _get_time_zone(setup)
    today = datetime.fromtimestamp(now, zone).date()
    start = datetime.fromtimestamp(setup.resolve_settings(now).start_at or now, zone)
    options = [
        build_option(_(label), day, str(day), selected=day == start.date())
        for offset, label in enumerate(_DAY_LABELS)
        for day in [today + timedelta(days=offset)]
    ]
    hint = _("Such as 19:45, on a 24-hour clock in {zone}.")
    return [
        build_modal_field(_("Day"), build_select("day", options)),
        build_modal_field(
            pgettext("of day", "Time"),
            build_text_input("time", f"{start:%H:%M}", max_length=8),
            hint.format(zone=format_zone(setup.settings.time_zone)),
        ),
    ]


def parse_start_date(setup: GameSetupDraft, day_text: str, time_text: str) -> GameSetupDraft:
    """Return a copy of `setup` that starts on the ISO date `day_text` at `time_text`.

    Raise `UserFacingError` if `time_text` is not a 24-hour time.
    """
    try:
        day = date.fromisoformat(day_text)
    except ValueError:
        raise StaleComponentError from None
    if (clock_time := parse_clock_time(time_text)) is None:
        raise UserFacingError(_("Write the time on a 24-hour clock, such as 19:45."))
    start = datetime.combine(day, clock_time, _get_time_zone(setup))
    return setup.model_copy(update={"start_in": None}).with_settings(start_at=start.timestamp())


def _get_time_zone(setup: GameSetupDraft) -> ZoneInfo:
    """Return the setup's time zone; raise UserFacingError if it is unknown."""
    # A draft keeps an unknown zone, so that the user can correct it.
    if not (zone := find_zone(setup.settings.time_zone)):
        raise UserFacingError(format_violation(create_violation(ViolationCode.UNKNOWN_TIME_ZONE)))
    return ZoneInfo(zone)
