import asyncio
import random
from functools import partial

from bot.core.clock import Clock
from bot.core.scheduler import Scheduler


async def test_scheduler_runs_only_latest_job_per_key_on_time(runtime, server):
    scheduler, rng, start = server.bot.scheduler, random.Random(0), server.now
    expected, executed = {}, {}

    async def record_run(key, number):
        assert key not in executed
        executed[key] = number, round(server.now - start)

    for number in range(2000):
        key, due = f"job {rng.randrange(40)}", rng.choice([None, *range(1, 6)])
        scheduler.schedule_callback(key, due and start + due, partial(record_run, key, number))
        expected[key] = number, due
    await server.advance_time(10)
    assert executed == {key: last for key, last in expected.items() if last[1]}


async def test_scheduler_continues_after_failing_job(runtime, server):
    executed = asyncio.Event()

    async def raise_error():
        raise ValueError("job failed on purpose")

    async def mark_executed():
        executed.set()

    server.bot.scheduler.schedule_callback("first", server.now + 1, raise_error)
    server.bot.scheduler.schedule_callback("second", server.now + 2, mark_executed)
    with server.expect_error("job failed on purpose"):
        await server.advance_time(3)
    assert executed.is_set()


def test_repeated_rescheduling_keeps_queue_bounded():
    scheduler = Scheduler(Clock())
    for number in range(10_000):
        scheduler.schedule_callback("reminder", 1e12 + number, asyncio.Event().wait)
    assert len(scheduler._heap) < 200
