from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.core.time_zones import COMMON_ZONES, find_zone, format_zone, suggest_zones


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Europe/Madrid", "Europe/Madrid"),
        ("  new   YORK ", "America/New_York"),
        ("america/new york", "America/New_York"),
        ("İstanbul", "Europe/Istanbul"),
        ("ıstanbul", "Europe/Istanbul"),
        ("São Paulo", "America/Sao_Paulo"),
        ("EST", "America/New_York"),
        ("utc", "UTC"),
        ("GMT+0", "UTC"),
        ("", None),
        ("Narnia", None),
        ("UTC+15", None),
        ("UTC+5:30", "Asia/Kolkata"),
        ("gmt +0545", "Asia/Kathmandu"),
        ("UTC+9:30", "Australia/Darwin"),
        ("UTC-3:30", "America/St_Johns"),
        ("UTC+5:17", None),
        ("Delhi", "Asia/Kolkata"),
        ("San Francisco", "America/Los_Angeles"),
        ("Londres", "Europe/London"),
        ("Londra", "Europe/London"),
        ("Nueva York", "America/New_York"),
        ("Moscú", "Europe/Moscow"),
        ("Barcelona", "Europe/Madrid"),
        ("İzmir", "Europe/Istanbul"),
        ("Boulder", "America/Denver"),
        ("localtime", None),
    ],
)
def test_find_zone_accepts_common_spellings(query, expected):
    assert find_zone(query) == expected


@pytest.mark.parametrize("hours", [-12, -5, 0, 3, 14])
def test_find_zone_positive_offset_is_east_of_utc(hours):
    zone = find_zone(f"UTC {hours:+}")
    assert datetime(2030, 1, 1, tzinfo=ZoneInfo(zone)).utcoffset() == timedelta(hours=hours)
    assert find_zone(format_zone(zone)) == find_zone(zone) == zone


def test_suggest_zones_returns_at_most_25_resolvable_zones():
    assert suggest_zones("") == list(COMMON_ZONES)
    assert suggest_zones("mad")[0] == "Europe/Madrid"
    assert suggest_zones("san fran")[0] == "America/Los_Angeles"
    assert suggest_zones("delhi")[0] == suggest_zones("utc+5:30")[0] == "Asia/Kolkata"
    for query in [*"abcdefghijklmnopqrstuvwxyz", "", "europe/", "gmt-3"]:
        zones = suggest_zones(query)
        assert 0 < len(zones) == len(set(zones)) <= 25
        assert [find_zone(zone) for zone in zones] == zones
