"""Decides which interruptions a turn-based game must be compensated for."""

MIN_TOLERANCE_SECONDS = 1
MAX_TOLERANCE_SECONDS = 300
TOLERANCE_RATIO = 0.01
_MAX_PLAUSIBLE_SECONDS = 14 * 86_400
"""A more distant deadline may have been set while the system clock was ahead."""


def is_negligible(deadline: float | None, since: float | None, now: float) -> bool:
    """Return whether an interruption from `since` to `now` is too short to move `deadline`.

    It is, up to 1% of the time that was left, so that a routine restart keeps a daily turn's hour.
    `since` is None if unknown, and later than `now` if the system clock was set back.
    """
    if deadline is None:
        return since is None or since - now <= MAX_TOLERANCE_SECONDS
    if deadline - now > _MAX_PLAUSIBLE_SECONDS:
        return False
    if since is None:
        return now < deadline
    tolerance = min(TOLERANCE_RATIO * (deadline - since), MAX_TOLERANCE_SECONDS)
    return abs(now - since) <= max(tolerance, MIN_TOLERANCE_SECONDS)
