"""An in-memory timer queue. Callers must be able to rebuild it from the database."""

import asyncio
import heapq
import itertools
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock

TimerCallback = Callable[[], Coroutine[Any, Any, object]]
_Entry = tuple[float, int, Hashable, TimerCallback]
_COMPACTION_SLACK_ENTRIES = 100


class Scheduler:
    """Runs keyed callbacks at their due times, using one timer."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._heap: list[_Entry] = []
        self._entries_by_key: dict[Hashable, _Entry] = {}
        self._sequence = itertools.count()
        self._heap_changed = asyncio.Event()
        self._loop_tasks = BackgroundTasks()
        self._callback_tasks = BackgroundTasks()

    def start(self) -> None:
        """Start the timer loop."""
        self._loop_tasks.start_task(self._run_loop())

    async def close(self) -> None:
        """Stop the timer loop and cancel all running callbacks."""
        await self._loop_tasks.close()
        await self._callback_tasks.close()

    def schedule_callback(self, key: Hashable, due: float | None, callback: TimerCallback) -> None:
        """Run `callback` in a new task at `due`, replacing any callback with `key`.

        A `due` of None only cancels the existing callback.
        """
        if due is None:
            self.cancel_callback(key)
            return
        # Compact the heap: a replaced or canceled entry would remain until due, possibly for days.
        if len(self._heap) > 2 * len(self._entries_by_key) + _COMPACTION_SLACK_ENTRIES:
            self._heap = sorted(self._entries_by_key.values())
            self._heap_changed.set()
        self._entries_by_key[key] = entry = (due, next(self._sequence), key, callback)
        heapq.heappush(self._heap, entry)
        if self._heap[0][0] == due:
            self._heap_changed.set()

    def cancel_callback(self, key: Hashable) -> None:
        """Cancel the pending callback with `key`, if there is one."""
        self._entries_by_key.pop(key, None)

    def shift_callbacks(self, seconds: float) -> None:
        """Add `seconds` to every due time, after the clock jumped by that amount."""
        self._entries_by_key = {
            key: (due + seconds, sequence_number, key, callback)
            for due, sequence_number, key, callback in self._entries_by_key.values()
        }
        self._heap = sorted(self._entries_by_key.values())
        self._heap_changed.set()

    def get_due_time(self, key: Hashable) -> float | None:
        """Return the time at which the callback with `key` is due, or None."""
        entry = self._entries_by_key.get(key)
        return entry and entry[0]

    async def _run_loop(self) -> None:
        """Start due callbacks forever, sleeping until the next is due or the heap changes."""
        while True:
            self._heap_changed.clear()
            await self._clock.wait_for_event(self._heap_changed, self._start_due_callbacks())

    def _start_due_callbacks(self) -> float | None:
        """Start all due callbacks, and return the seconds until the next one, or None."""
        now = self._clock.now()
        while self._heap:
            due, _sequence_number, key, callback = entry = self._heap[0]
            is_current = self._entries_by_key.get(key) is entry
            if is_current and due > now:
                return due - now
            heapq.heappop(self._heap)
            if is_current:
                del self._entries_by_key[key]
                self._callback_tasks.start_task(callback())
        return None
