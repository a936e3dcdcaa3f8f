"""Text that a season's screens, posts and leaderboard share."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

lazy from babel.dates import format_date

from bot.i18n.translation import _, current_language, ngettext
from bot.repositories.seasons import SeasonTable
from cogs.profiles.formatting import format_ranked_line
from engine.seasons.season import Season
from engine.seasons.standings import Standing, count_scored_nights


def get_local_date(timestamp: float, time_zone: str) -> date:
    """Return the date of `timestamp` in `time_zone`."""
    return datetime.fromtimestamp(timestamp, ZoneInfo(time_zone)).date()


def find_last_day(season: Season, time_zone: str) -> date | None:
    """Return the last date on which a night of `season` may begin, or None if it is open-ended."""
    # `ends_at` is exclusive, and is midnight for a season with dates.
    return None if season.ends_at is None else get_local_date(season.ends_at - 1e-3, time_zone)


def format_period(season: Season, time_zone: str) -> str:
    """Format the first day of `season`, and its last day if that is known."""
    locale = current_language.get()
    first_text = format_date(get_local_date(season.starts_at, time_zone), locale=locale)
    if last_day := find_last_day(season, time_zone):
        return f"{first_text} – {format_date(last_day, locale=locale)}"
    return _("From {date}").format(date=first_text)


def format_progress(table: SeasonTable) -> str:
    """Format how many nights `table` contains, and how many of them count for each player."""
    season, night_count = table.season, len(table.nights)
    if season.night_limit and not season.is_finished:
        nights_text = _("Nights played: {count} of {limit}")
    else:
        nights_text = _("Nights played: {count}")
    parts = [nights_text.format(count=night_count, limit=season.night_limit)]
    if (scored_count := count_scored_nights(night_count, season.drop_count)) < night_count:
        template = ngettext(
            "Each player's best {count} counts", "Each player's best {count} count", scored_count
        )
        parts.append(template.format(count=scored_count))
    return " · ".join(parts)


def format_standing(standing: Standing, user_id: int | None = None) -> str:
    """Format `standing`, with a mark if it belongs to `user_id`."""
    nights_text = ngettext("{count} night", "{count} nights", standing.night_count)
    details = f"**{standing.points}** · {nights_text.format(count=standing.night_count)}"
    if standing.title_count:
        details += f" · 🏆\N{NO-BREAK SPACE}{standing.title_count}"
    return format_ranked_line(
        standing.rank, standing.name, details, is_own=standing.user_id == user_id
    )
