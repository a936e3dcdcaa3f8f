"""glibc and garbage collector tuning, for low memory use and few pauses."""

import asyncio
import ctypes
import gc
import platform

_M_ARENA_MAX = -8
_TRIM_INTERVAL_SECONDS = 15
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def limit_malloc_arenas() -> None:
    """Limit glibc to one malloc arena.

    By default each thread gets its own, which stays at the size of its largest allocation.
    """
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


async def trim_heap_periodically() -> None:
    """Return free heap memory to the operating system at intervals, until canceled.

    By default glibc releases only the memory at the top of the heap.
    """
    while _glibc:
        await asyncio.sleep(_TRIM_INTERVAL_SECONDS)
        _glibc.malloc_trim(0)


def configure_gc() -> None:
    """Freeze the startup objects and enable garbage collection with high thresholds.

    A collection blocks every interaction, so it must be infrequent.
    """
    # Objects created during startup are never freed.
    gc.freeze()
    # Every game's state is replaced within seconds, so even a young-generation collection traverses
    # them all. Games create almost no cycles, so collect only after substantial growth.
    gc.set_threshold(50_000, 2, 2)
    gc.enable()
