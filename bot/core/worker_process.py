"""Runs a CPU-heavy function call in a subprocess that has hard limits on memory and time.

A thread would compete with games for the GIL, and its imports would stay in the bot's memory.
Each worker has its own executor, because killing a process breaks every call in its pool.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
lazy import asyncio
lazy import multiprocessing
lazy import resource
lazy from concurrent.futures import process

MAX_MEMORY_MIB = 550
MAX_CPU_SECONDS = 9
"""With the interpreter's code and startup, these keep a process under 600 MiB and 10 s."""
EXTENDED_MEMORY_MIB = 1024
EXTENDED_CPU_SECONDS = 60
"""The limits of a call after `extend_limits`."""
_MAX_USED_FRACTION = 0.7
"""Of an extended limit. The rest is for building the result and sending it to the parent."""
TIMEOUT_SECONDS = 180
"""The wall-clock limit, which also applies where the system cannot limit CPU time."""
IDLE_TIMEOUT_SECONDS = 15 * 60
"""How long a worker is kept, so that a host's corrected file need not wait for a new process."""
_MAX_REUSABLE_CPU_SECONDS = 1
"""A worker that has done a longer call exits at once, to release its memory."""
_BYTES_PER_MIB = 1024 * 1024

_idle_workers: dict[process.ProcessPoolExecutor, threading.Timer] = {}
_call_start_seconds: float | None = None
"""In a worker, its CPU time when the current call began. None in any other process."""


class WorkerProcessError(Exception):
    """The subprocess exceeded a limit or crashed."""


async def run_in_subprocess[**P, T](
    function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Call the module-level `function` in a worker process and return its result.

    Cancellation kills the process. Raises `WorkerProcessError` if the call exceeds a limit.
    """
    worker = _acquire_worker()
    call = partial(_call_with_limits, partial(function, *args, **kwargs), MAX_CPU_SECONDS)
    is_reusable = False
    try:
        result, is_reusable = await asyncio.to_thread(
            lambda: worker.submit(call).result(TIMEOUT_SECONDS)
        )
    except TimeoutError:
        raise WorkerProcessError(f"it took more than {TIMEOUT_SECONDS} s") from None
    except MemoryError:
        raise WorkerProcessError(f"it needs more than {MAX_MEMORY_MIB} MiB of memory") from None
    except process.BrokenProcessPool:
        raise WorkerProcessError(
            f"the worker crashed, or exceeded {MAX_CPU_SECONDS} s of CPU or {MAX_MEMORY_MIB} MiB"
        ) from None
    finally:
        if is_reusable:
            _release_worker(worker)
        else:
            worker.kill_workers()
    return result


def extend_limits() -> None:
    """Raise the current call's limits to the extended ones. Does nothing outside a worker."""
    if _call_start_seconds is not None:
        used_seconds = time.process_time() - _call_start_seconds
        _set_limits(EXTENDED_CPU_SECONDS - used_seconds, EXTENDED_MEMORY_MIB)


def is_near_extended_limits() -> bool:
    """Return whether the current call must finish soon to stay within the extended limits."""
    if _call_start_seconds is None:
        return False
    if time.process_time() - _call_start_seconds > _MAX_USED_FRACTION * EXTENDED_CPU_SECONDS:
        return True
    if sys.platform != "linux":
        return False
    data_page_count = int(Path("/proc/self/statm").read_bytes().split()[5])
    data_mib = data_page_count * resource.getpagesize() / _BYTES_PER_MIB
    return data_mib > _MAX_USED_FRACTION * EXTENDED_MEMORY_MIB


def _acquire_worker() -> process.ProcessPoolExecutor:
    """Remove and return a working idle executor, or create a single-process one."""
    # Removal from the dictionary is atomic, so either this or the timer thread gets a worker.
    while True:
        try:
            worker, timer = _idle_workers.popitem()
        except KeyError:
            break
        timer.cancel()
        # The system may have killed the idle process, which marks its executor as broken.
        with suppress(process.BrokenProcessPool):
            worker.submit(int)
            return worker
    # A forked child would share the bot's sockets, and a fork server would never exit.
    return process.ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _initialize_worker)


def _release_worker(worker: process.ProcessPoolExecutor) -> None:
    """Add `worker` to the idle pool and shut it down if unused for `IDLE_TIMEOUT_SECONDS`."""

    def stop_if_idle() -> None:
        """Shut down the worker, unless a call has taken it from the idle pool."""
        with suppress(KeyError):
            del _idle_workers[worker]
            worker.shutdown()

    timer = threading.Timer(IDLE_TIMEOUT_SECONDS, stop_if_idle)
    timer.daemon = True
    _idle_workers[worker] = timer
    timer.start()


def _initialize_worker() -> None:
    """Ignore SIGINT, exit with the parent and, where supported, lower the priority."""
    # Ctrl+C reaches the whole process group, but only the parent handles it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(5)


def _exit_with_parent() -> None:
    """Block until the parent process ends, then terminate this process."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call_with_limits[T](call: Callable[[], T], max_cpu_seconds: float) -> tuple[T, bool]:
    """Set the CPU and memory limits, and return (`call()`, whether the process is reusable)."""
    global _call_start_seconds
    _call_start_seconds = time.process_time()
    _set_limits(max_cpu_seconds, MAX_MEMORY_MIB)
    result = call()
    return result, time.process_time() - _call_start_seconds < _MAX_REUSABLE_CPU_SECONDS


def _set_limits(cpu_seconds: float, memory_mib: int) -> None:
    """Where supported, allow this process `cpu_seconds` more and `memory_mib` of data."""
    if sys.platform != "win32":
        # The default action of SIGPROF ends the process, even inside native code.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    if sys.platform == "linux":
        _soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
        # A lower hard limit that the operator has set stays in force.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * _BYTES_PER_MIB, hard_limit))
