import time

import pytest

from bot.core.clock import MAX_SYSTEM_ERROR_SECONDS, Clock

YEAR_SECONDS = 365 * 86_400
REAL_TIME = 1_800_000_000


@pytest.fixture
def set_system_error(monkeypatch):
    """A function that sets the system clock to `REAL_TIME` plus its argument."""
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: REAL_TIME + seconds)


def start_clock():
    clock = Clock()
    clock.set_reference_time(REAL_TIME)
    clock.synchronize()
    return clock


@pytest.mark.parametrize(
    ("error_seconds", "expected_seconds"), [(YEAR_SECONDS, 0), (-3600, 0), (30, 30)]
)
def test_clock_at_startup_follows_the_system_only_near_the_reference(
    set_system_error, error_seconds, expected_seconds
):
    set_system_error(error_seconds)
    assert start_clock().now() == REAL_TIME + expected_seconds


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_clock_after_a_system_jump_follows_it_only_if_confirmed(set_system_error, is_confirmed):
    set_system_error(0)
    clock = start_clock()
    set_system_error(YEAR_SECONDS)
    assert (clock.synchronize(), clock.is_reference_outdated) == (0, True)
    expected_seconds = YEAR_SECONDS if is_confirmed else 0
    clock.set_reference_time(REAL_TIME + expected_seconds)
    assert (clock.synchronize(), clock.is_reference_outdated) == (expected_seconds, False)


def test_clock_with_an_error_at_the_threshold_does_not_oscillate(set_system_error):
    set_system_error(MAX_SYSTEM_ERROR_SECONDS)
    clock = start_clock()
    for jitter_seconds in (-1, 1, -1):
        clock.set_reference_time(REAL_TIME + jitter_seconds)
        assert clock.synchronize() == 0
