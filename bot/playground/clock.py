"""A clock that uses SimCord's virtual time."""

import asyncio

import simcord

from bot.core.clock import Clock


class SimulatedClock(Clock):
    """A `Clock` that reads and waits on SimCord's virtual time."""

    poll_interval_seconds = None

    def __init__(self, environment: simcord.Env) -> None:
        self._environment = environment

    def now(self) -> float:
        """Return SimCord's time plus the adjustment, as a Unix timestamp."""
        return self._environment.now().timestamp() + self._adjustment_seconds

    async def sleep(self, seconds: float) -> None:
        """Sleep for `seconds`, which SimCord treats as an external wait."""
        await self._environment.external_wait(super().sleep(seconds), reason="the clock")

    async def wait_for_event(self, event: asyncio.Event, timeout: float | None = None) -> None:  # noqa: ASYNC109
        """Wait for `event` or `timeout` seconds, which SimCord treats as an external wait."""
        await self._environment.external_wait(
            super().wait_for_event(event, timeout), reason="the clock"
        )
