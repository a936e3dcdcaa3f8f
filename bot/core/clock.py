"""The time source. Tests and the playground substitute a virtual one."""

import asyncio
import logging
import time
from contextlib import suppress

log = logging.getLogger(__name__)

MIN_JUMP_SECONDS = 2
"""A smaller change of the system clock is followed without being reported."""
MAX_SYSTEM_ERROR_SECONDS = 60
"""A system clock that differs from the reference time by more is not followed."""


class Clock:
    """Wall-clock time that advances steadily, and follows the system clock only on request.

    A jump therefore happens inside `synchronize`, whose caller can move every timer with it. A
    reference time overrules a wrong system clock, which would otherwise expire data and seasons.
    """

    poll_interval_seconds: float | None = 1
    """How often to call `synchronize`, or None if time is virtual."""
    _adjustment_seconds = 0.0
    _reference_offset: float | None = None
    """The reference time minus `monotonic`, or None before the first reading."""
    _confirmed_error_seconds = 0.0
    """The system time minus the reference time, at the latest reading."""

    def __init__(self) -> None:
        self._epoch_offset = time.time() - time.monotonic()

    def now(self) -> float:
        """Return the current time in seconds since the Unix epoch."""
        return time.monotonic() + self._epoch_offset + self._adjustment_seconds

    def monotonic(self) -> float:
        """Return a time in seconds that never jumps, for intervals that are not stored."""
        return self.now() - self._adjustment_seconds

    def read_system_time(self) -> float:
        """Return the system clock's time, which may have jumped."""
        return time.time()

    def set_reference_time(self, timestamp: float) -> None:
        """Record that an independent clock reads `timestamp`, for the next `synchronize`."""
        self._reference_offset = timestamp - self.monotonic()
        error_seconds = self._compute_system_error()
        if self.is_reference_outdated and abs(error_seconds) > MAX_SYSTEM_ERROR_SECONDS:
            log.warning(
                "The system clock differs from Discord's by %+.0f s. Using Discord's", error_seconds
            )
        self._confirmed_error_seconds = error_seconds

    @property
    def is_reference_outdated(self) -> bool:
        """Whether the system clock has jumped since the latest reading of the reference time.

        It may be right to: `monotonic`, and so the reference, stops while a machine is suspended.
        """
        change_seconds = self._compute_system_error() - self._confirmed_error_seconds
        return abs(change_seconds) > MAX_SYSTEM_ERROR_SECONDS

    def synchronize(self) -> float:
        """Set `now` to the system clock, or to the reference time if that contradicts it.

        Returns the seconds that `now` jumped, or 0.
        """
        difference = self.read_system_time() - self.now()
        if abs(error_seconds := self._compute_system_error()) > MAX_SYSTEM_ERROR_SECONDS:
            difference -= error_seconds
            # Hysteresis: readings are coarse, and would move `now` back and forth.
            if abs(difference) <= 2 * MAX_SYSTEM_ERROR_SECONDS:
                return 0
        self._adjustment_seconds += difference
        return difference if abs(difference) >= MIN_JUMP_SECONDS else 0

    async def sleep(self, seconds: float) -> None:
        """Suspend the calling task for `seconds`."""
        await asyncio.sleep(seconds)

    async def wait_for_event(self, event: asyncio.Event, timeout: float | None = None) -> None:  # noqa: ASYNC109
        """Wait until `event` is set or `timeout` seconds pass. A timeout raises nothing."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await event.wait()

    def _compute_system_error(self) -> float:
        """Return the system time minus the reference time, or 0 without a reference."""
        if self._reference_offset is None:
            return 0
        return self.read_system_time() - self.monotonic() - self._reference_offset
