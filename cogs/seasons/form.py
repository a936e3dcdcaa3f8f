"""The modal that creates or edits a season, and its validation."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.core.errors import UserFacingError
from bot.core.time_zones import format_zone
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.repositories.drafts import DraftModel
from bot.ui.components import build_option, build_select
from bot.ui.modals import build_modal, build_modal_field, build_text_input
from bot.ui.screen import Component
from cogs.seasons import routes
from cogs.seasons.formatting import find_last_day, get_local_date
from cogs.settings.locale_fields import require_valid_option
from engine.seasons.season import MAX_DAYS, MAX_DROP_COUNT, MAX_NAME_LENGTH, MAX_NIGHTS, Season

DEFAULT_NIGHT_LIMIT = 8
_MAX_DATE_LENGTH = 12


class SeasonForm(DraftModel):
    """The modal's values as typed. It is stored while they are invalid, so that none is lost."""

    storage_key = "season"

    name: str
    length: str
    first_day: str
    drop_count: int

    @classmethod
    def from_season(cls, season: Season, time_zone: str) -> SeasonForm:
        """Return the values that describe `season`."""
        return cls(
            name=season.name,
            length=str(season.night_limit or find_last_day(season, time_zone)),
            first_day=str(get_local_date(season.starts_at, time_zone)),
            drop_count=season.drop_count,
        )

    @classmethod
    def from_submission(cls, ctx: InteractionContext) -> SeasonForm:
        """Return the values of the modal that `ctx` submitted."""
        drop_text = require_valid_option(ctx.get_text_input("drops"), range(MAX_DROP_COUNT + 1))
        return cls(
            name=" ".join(ctx.get_text_input("name").split())[:MAX_NAME_LENGTH],
            length=ctx.get_text_input("length")[:_MAX_DATE_LENGTH],
            first_day=ctx.get_text_input("first_day")[:_MAX_DATE_LENGTH],
            drop_count=int(drop_text),
        )


def build_season_modal(number: int, form: SeasonForm, time_zone: str, now: float) -> Component:
    """Build the modal of season `number`, prefilled with `form`."""
    example_day = get_local_date(now, time_zone) + timedelta(weeks=DEFAULT_NIGHT_LIMIT)
    drop_options = (
        build_option(str(count), count, selected=count == form.drop_count)
        for count in range(MAX_DROP_COUNT + 1)
    )
    return build_modal(
        _("Season"),
        routes.SUBMIT_MODAL(number),
        build_modal_field(
            _("Name"), build_text_input("name", form.name, max_length=MAX_NAME_LENGTH)
        ),
        build_modal_field(
            _("Number of nights, or last day"),
            build_text_input("length", form.length, max_length=_MAX_DATE_LENGTH),
            _("Such as 8, or {date}.").format(date=example_day),
        ),
        build_modal_field(
            _("First day"),
            build_text_input("first_day", form.first_day, max_length=_MAX_DATE_LENGTH),
            _("In {zone}. It may be in the past.").format(zone=format_zone(time_zone)),
        ),
        build_modal_field(
            _("Dropped nights"),
            build_select("drops", drop_options),
            _("Each player's worst or missed nights, which do not count."),
        ),
    )


def apply_form(
    season: Season, form: SeasonForm, previous: Season | None, time_zone: str, now: float
) -> Season:
    """Return `season` with the values of `form`, or raise `UserFacingError`.

    It starts no earlier than the end of the `previous` season, so that no night counts twice.
    """
    if not form.name:
        raise UserFacingError(_("Give the season a name."))
    today, first_day = get_local_date(now, time_zone), _parse_date(form.first_day)
    if first_day is None:
        raise UserFacingError(
            _("Write the first day as year-month-day, such as {date}.").format(date=today)
        )
    is_moved = first_day != get_local_date(season.starts_at, time_zone)
    if is_moved and abs((first_day - today).days) > MAX_DAYS:
        raise UserFacingError(_("The first day must be within a year of today."))
    starts_at = _compute_midnight(first_day, time_zone)
    if previous and previous.ends_at:
        starts_at = max(starts_at, previous.ends_at)

    night_limit = ends_at = None
    if last_day := _parse_date(form.length):
        if not 0 <= (last_day - first_day).days < MAX_DAYS:
            raise UserFacingError(_("The last day must be within a year after the first."))
        ends_at = _compute_midnight(last_day + timedelta(days=1), time_zone)
        if ends_at <= starts_at:
            raise UserFacingError(_("The last day must come after the previous season's end."))
    elif form.length.isdecimal() and 1 <= int(form.length) <= MAX_NIGHTS:
        night_limit = int(form.length)
        if form.drop_count >= night_limit:
            raise UserFacingError(_("Drop fewer nights than the season has."))
    else:
        template = _(
            "Write a number of nights from 1 to {limit}, or the last day as year-month-day, "
            "such as {date}."
        )
        raise UserFacingError(template.format(limit=MAX_NIGHTS, date=today))
    return replace(
        season,
        name=form.name,
        starts_at=starts_at,
        ends_at=ends_at,
        night_limit=night_limit,
        drop_count=form.drop_count,
    )


def _parse_date(text: str) -> date | None:
    """Parse a year-month-day date separated by "-", "/" or "."; return None if invalid."""
    try:
        return date.strptime(text.replace("/", "-").replace(".", "-"), "%Y-%m-%d")
    except ValueError:
        return None


def _compute_midnight(day: date, time_zone: str) -> float:
    """Return the Unix timestamp at which `day` starts in `time_zone`."""
    return datetime.combine(day, time(), ZoneInfo(time_zone)).timestamp()
