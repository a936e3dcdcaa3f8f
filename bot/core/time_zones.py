"""Resolves user input to IANA time zones and clock times."""

import re
import zoneinfo
from datetime import UTC, datetime, time, timedelta
from functools import cache

from bot.core.cities import find_city_zone, list_city_zones, load_city_index, normalize_name

MAX_SUGGESTIONS = 25
"""Discord's limit on autocomplete choices and select options."""

COMMON_ZONES = (
    "UTC",
    "America/Los_Angeles",
    "America/Denver",
    "America/Mexico_City",
    "America/Chicago",
    "America/Bogota",
    "America/New_York",
    "America/Argentina/Buenos_Aires",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Madrid",
    "Europe/Paris",
    "Europe/Berlin",
    "Africa/Lagos",
    "Africa/Johannesburg",
    "Europe/Athens",
    "Europe/Istanbul",
    "Europe/Moscow",
    "Asia/Dubai",
    "Asia/Kolkata",
    "Asia/Jakarta",
    "Asia/Shanghai",
    "Asia/Tokyo",
    "Australia/Sydney",
    "Pacific/Auckland",
)
"""Suggested when the input is empty."""

# Strictly these denote fixed offsets, but users mean a zone with daylight saving time.
_ZONE_ABBREVIATIONS = {
    "America/New_York": ("eastern", "et", "est", "edt"),
    "America/Chicago": ("central", "ct", "cst", "cdt"),
    "America/Denver": ("mountain", "mt", "mst", "mdt"),
    "America/Los_Angeles": ("pacific", "pt", "pst", "pdt"),
    "Europe/Berlin": ("cet", "cest"),
    "UTC": ("gmt",),
}
_UTC_OFFSET_PATTERN = re.compile(r"(?:utc|gmt)?([+-])(\d{1,2})(?:[:.]?([0-5]\d))?")
_CLOCK_TIME_PATTERN = re.compile(r"([01]?[0-9]|2[0-3])(?:[:.]?([0-5][0-9]))?")
_MIN_CITY_PREFIX_LENGTH = 3
_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


def preload_zone_indexes() -> None:
    """Build the indexes that the first lookup would otherwise build. Call it in a thread."""
    _get_zones_by_alias()
    _get_zones_by_offset()
    load_city_index()


def find_zone(text: str) -> str | None:
    """Return the IANA name for text such as "Delhi", "Londres" or "UTC+5:30", or None."""
    if offset := _UTC_OFFSET_PATTERN.fullmatch("".join(format_zone(text).lower().split())):
        minutes = 60 * int(offset[2]) + int(offset[3] or 0)
        return _find_zone_by_offset(minutes if offset[1] == "+" else -minutes)
    if not (name := normalize_name(text)):
        return None
    zone = _get_zones_by_alias().get(name) or find_city_zone(name)
    return zone if zone in _get_all_zones() else None


def suggest_zones(text: str) -> list[str]:
    """Return up to `MAX_SUGGESTIONS` zones whose name or city matches `text`, best first."""
    query = normalize_name(text)
    matches = [zone for zone in _get_geographic_zones() if query in normalize_name(zone)]
    if query:
        matches.sort(key=lambda zone: not _normalize_city(zone).startswith(query))
    if len(query) >= _MIN_CITY_PREFIX_LENGTH:
        matches += filter(None, [find_city_zone(query), *list_city_zones(query)])
    # A small town's complete name must not precede a zone's city that `query` is a prefix of.
    is_partial_name = matches and query.isalpha() and query not in _get_zones_by_alias()
    if not is_partial_name and (exact_match := find_zone(text)):
        matches.insert(0, exact_match)
    return list(dict.fromkeys(matches))[:MAX_SUGGESTIONS]


def parse_clock_time(text: str) -> time | None:
    """Return the 24-hour time in text such as "19:45", "7.05" or "20", or None."""
    match = _CLOCK_TIME_PATTERN.fullmatch(text.strip())
    return time(int(match[1]), int(match[2] or 0)) if match else None


def format_zone(zone: str) -> str:
    """Return a display name for `zone`, such as "America/New York" or "UTC+3"."""
    if zone.startswith(("Etc/GMT-", "Etc/GMT+")):
        return f"UTC{'+' if '-' in zone else '-'}{zone[8:]}"
    return zone.replace("_", " ")


def _find_zone_by_offset(minutes: int) -> str | None:
    """Return a zone that is `minutes` east of UTC, preferably all year, or None."""
    if not minutes:
        return "UTC"
    if not minutes % 60:
        # The tz database's Etc/GMT zones have inverted signs.
        zone = f"Etc/GMT{-minutes // 60:+}"
        return zone if zone in _get_all_zones() else None
    return _get_zones_by_offset().get(timedelta(minutes=minutes))


@cache
def _get_zones_by_offset() -> dict[timedelta | None, str]:
    """Map each January or July UTC offset to one zone, preferring zones without DST."""
    year = datetime.now(UTC).year
    offsets_by_zone = {
        zone: {
            datetime(year, month, 1, tzinfo=zoneinfo.ZoneInfo(zone)).utcoffset() for month in (1, 7)
        }
        for zone in _get_geographic_zones()
    }
    ranked = sorted(offsets_by_zone, key=lambda zone: len(offsets_by_zone[zone]))
    return {offset: zone for zone in reversed(ranked) for offset in offsets_by_zone[zone]}


@cache
def _get_all_zones() -> frozenset[str]:
    """Return the available IANA zone names, except `localtime` and `Factory`."""
    # These two are files in the zoneinfo directory, but not geographic zones.
    return frozenset(zoneinfo.available_timezones() - {"localtime", "Factory"})


@cache
def _get_geographic_zones() -> tuple[str, ...]:
    """Return `COMMON_ZONES`, then the other zones in `_REGIONS` alphabetically."""
    regional_zones = sorted(zone for zone in _get_all_zones() if zone.split("/")[0] in _REGIONS)
    return tuple(dict.fromkeys([*COMMON_ZONES, *regional_zones]))


@cache
def _get_zones_by_alias() -> dict[str, str]:
    """Map normalized zone names, city names and abbreviations to IANA zone names."""
    names = {
        normalize_name(zone): zone
        for zone in sorted(_get_all_zones())
        if not zone.startswith("Etc/GMT")
    }
    cities = {_normalize_city(zone): zone for zone in reversed(_get_geographic_zones())}
    abbreviations = {
        alias: zone for zone, aliases in _ZONE_ABBREVIATIONS.items() for alias in aliases
    }
    return names | cities | abbreviations


def _normalize_city(zone: str) -> str:
    """Return the normalized last segment of the zone name."""
    return normalize_name(zone.rpartition("/")[2])
