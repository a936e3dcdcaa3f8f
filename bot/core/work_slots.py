"""Concurrency limits for background work, shared fairly between guilds."""

import asyncio
from contextlib import AbstractContextManager, ExitStack
from contextvars import ContextVar
from typing import Any
from weakref import WeakValueDictionary

_held_slot: ContextVar[tuple[asyncio.Task[Any] | None, ExitStack] | None] = ContextVar(
    "held_slot", default=None
)


class WorkSlots:
    """Admits `total_count` tasks at a time, of which at most `guild_count` from one guild.

    A guild's further tasks wait outside the shared queue, so its backlog delays no other guild.
    """

    def __init__(self, total_count: int, guild_count: int) -> None:
        self._semaphore = asyncio.Semaphore(total_count)
        self._guild_count = guild_count
        self._guild_semaphores: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()

    async def acquire_slot(self, guild_id: int) -> AbstractContextManager[object]:
        """Wait for a slot, and return a context manager that holds it.

        `release_work_slot` releases it before the block ends.
        """
        guild_semaphore = self._guild_semaphores.setdefault(
            guild_id, asyncio.Semaphore(self._guild_count)
        )
        with ExitStack() as releases:
            for semaphore in (guild_semaphore, self._semaphore):
                await semaphore.acquire()
                releases.callback(semaphore.release)
            slot = releases.pop_all()
        _held_slot.set((asyncio.current_task(), slot))
        return slot


def release_work_slot() -> None:
    """Release the current task's slot, if it holds one, before a wait that uses no CPU."""
    # A task inherits its creator's context, but not its slot.
    if (held_slot := _held_slot.get()) and held_slot[0] is asyncio.current_task():
        held_slot[1].close()
