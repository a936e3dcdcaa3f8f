"""Quiet hours: the daily period in which a user receives no DMs."""

from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.repositories.settings import UserSettings


class QuietPeriod(NamedTuple):
    """One occurrence of a user's quiet hours, as Unix timestamps."""

    start: float
    end: float


def find_quiet_period(
    timestamp: float, settings: UserSettings, game_time_zone: str
) -> QuietPeriod | None:
    """Return the user's quiet period that contains `timestamp`, or None.

    `game_time_zone` applies if the user has not set a time zone.
    """
    if not settings.quiet_hours:
        return None
    start_hour, end_hour = settings.quiet_hours
    zone = ZoneInfo(settings.time_zone or game_time_zone)
    today = datetime.fromtimestamp(timestamp, zone).date()
    for day in (today, today - timedelta(days=1)):
        start = datetime.combine(day, time(start_hour), zone)
        # Arithmetic on an aware datetime follows the wall clock across DST changes.
        end = start + timedelta(hours=(end_hour - start_hour) % 24)
        if start.timestamp() <= timestamp < end.timestamp():
            return QuietPeriod(start.timestamp(), end.timestamp())
    return None
