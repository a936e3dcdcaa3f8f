"""Locks that are created on demand."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class KeyedLocks:
    """One lock for each key. A lock exists only while a task holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def get_lock(self, key: Hashable) -> asyncio.Lock:
        """Return the lock of `key`, creating it if no task is using one."""
        return self._locks.setdefault(key, asyncio.Lock())
