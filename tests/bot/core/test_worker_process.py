import asyncio
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from bot.core import worker_process
from bot.core.worker_process import WorkerProcessError, run_in_subprocess


async def test_run_in_subprocess_uses_another_process():
    assert await run_in_subprocess(os.getpid) != os.getpid()
    assert await run_in_subprocess(sorted, [1, 3, 2], reverse=True) == [3, 2, 1]


async def test_worker_exception_is_raised_in_caller():
    with pytest.raises(ValueError, match="one"):
        await run_in_subprocess(int, "one")


async def test_call_over_timeout_raises_error(monkeypatch):
    monkeypatch.setattr(worker_process, "TIMEOUT_SECONDS", 0.01)
    with pytest.raises(WorkerProcessError, match="took more than"):
        await run_in_subprocess(time.sleep, 600)


async def test_call_over_cpu_limit_is_killed_inside_native_code(monkeypatch):
    monkeypatch.setattr(worker_process, "MAX_CPU_SECONDS", 0.2)
    with pytest.raises(WorkerProcessError, match=r"0\.2 s of CPU"):
        await run_in_subprocess(sum, range(10**14))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_DATA")
async def test_call_over_memory_limit_raises_error_and_next_call_works():
    with pytest.raises(WorkerProcessError, match="MiB of memory"):
        await run_in_subprocess(bytearray, worker_process.MAX_MEMORY_MIB * 2**20)
    assert await run_in_subprocess(abs, -1) == 1


# `exec` takes the place of a module-level function, which a worker cannot import from a test.
EXTEND_LIMITS = "from bot.core.worker_process import *; extend_limits(); "


async def test_extend_limits_lifts_both_limits_for_one_call(monkeypatch):
    await run_in_subprocess(exec, EXTEND_LIMITS)
    monkeypatch.setattr(worker_process, "MAX_CPU_SECONDS", 0.1)
    busy_loop = "end = time.process_time() + 0.2\nwhile time.process_time() < end: pass"
    await run_in_subprocess(exec, f"{EXTEND_LIMITS}bytes(MAX_MEMORY_MIB << 20); {busy_loop}")
    with pytest.raises(WorkerProcessError):
        await run_in_subprocess(exec, f"import time; {busy_loop}")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports the size of the data")
async def test_is_near_extended_limits_follows_allocated_memory():
    await run_in_subprocess(
        exec,
        f"{EXTEND_LIMITS}assert not is_near_extended_limits(); "
        "data = bytes(800 << 20); assert is_near_extended_limits()",
    )


async def test_idle_worker_is_reused_and_then_exits(monkeypatch):
    process_id = await run_in_subprocess(os.getpid)
    monkeypatch.setattr(worker_process, "IDLE_TIMEOUT_SECONDS", 0.05)
    assert await run_in_subprocess(os.getpid) == process_id
    await wait_for_exit(process_id)


async def test_killed_idle_worker_is_replaced():
    process_id = await run_in_subprocess(os.getpid)
    os.kill(process_id, signal.SIGKILL)
    await wait_for_exit(process_id)
    assert await run_in_subprocess(os.getpid) != process_id


async def test_canceling_call_terminates_worker():
    process_id = await run_in_subprocess(os.getpid)
    task = asyncio.create_task(run_in_subprocess(time.sleep, 600))
    await asyncio.sleep(0.05)
    task.cancel()
    await wait_for_exit(process_id)


async def test_worker_exits_when_parent_is_killed():
    script = (
        "import asyncio, os; from bot.core.worker_process import run_in_subprocess;"
        "print(asyncio.run(run_in_subprocess(os.getpid)), flush=True); os._exit(0)"
    )
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, stdout=asyncio.subprocess.PIPE, cwd=Path(__file__).parents[3]
    )
    await wait_for_exit(int(await parent.stdout.readline()))
    await parent.communicate()


async def wait_for_exit(process_id):
    async with asyncio.timeout(30):
        with suppress(psutil.NoSuchProcess):
            while psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
    await asyncio.sleep(0.1)
