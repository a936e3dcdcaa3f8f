import asyncio
import random

import pytest

from bot.core.clock import Clock
from bot.discord_api.rate_limiter import MinimumRoundTrip, Priority, PriorityRateLimiter


class InstantClock(Clock):
    """A clock whose `sleep` advances the time without waiting."""

    current_time = 1000.0

    def now(self):
        return self.current_time + self._adjustment_seconds

    async def sleep(self, seconds):
        await asyncio.sleep(0)
        self.current_time += seconds


@pytest.mark.parametrize("rate", [45, 22.5, 0.5])
async def test_limiter_never_exceeds_rate_in_any_window(rate):
    clock, rng, times = InstantClock(), random.Random(0), []
    limiter = PriorityRateLimiter(clock, rate)

    async def send_request():
        await limiter.acquire_slot(rng.choice(list(Priority)))
        times.append(clock.now())

    for _ in range(10):
        await asyncio.gather(*(send_request() for _ in range(rng.randrange(100))))
        clock.current_time += rng.random()
    window_size = max(1, int(rate))
    gaps = [late - early for early, late in zip(times, times[window_size:], strict=False)]
    assert min(gaps) == pytest.approx(window_size / rate)


async def test_limiter_orders_by_priority_then_arrival():
    limiter, order = PriorityRateLimiter(InstantClock(), 1), []

    async def send_request(priority, number):
        await limiter.acquire_slot(priority)
        order.append((priority, number))

    await limiter.acquire_slot(Priority.REAL_TIME)
    await asyncio.gather(
        *(send_request(priority, n) for n in range(3) for priority in reversed(Priority))
    )
    assert order == sorted(order)


async def test_limiter_waits_one_window_after_clock_moves_back():
    clock = InstantClock()
    limiter = PriorityRateLimiter(clock, 45)
    for _ in range(45):
        await limiter.acquire_slot(Priority.NOTIFICATION)
    clock.read_system_time = lambda: 0
    assert clock.synchronize() == -1000
    for _ in range(45):
        await limiter.acquire_slot(Priority.NOTIFICATION)
    assert clock.now() == 1


async def test_limiter_counts_slow_request_from_its_response():
    clock = InstantClock()
    limiter = PriorityRateLimiter(clock, 1)
    with await limiter.acquire_slot(Priority.REAL_TIME):
        clock.current_time += 0.4
    response_time = clock.now()
    await limiter.acquire_slot(Priority.REAL_TIME)
    assert clock.now() == pytest.approx(response_time + 1)


async def test_limiter_releases_slot_of_pending_request_after_timeout():
    clock = InstantClock()
    limiter, start_time = PriorityRateLimiter(clock, 1), clock.now()
    with await limiter.acquire_slot(Priority.REAL_TIME):
        await limiter.acquire_slot(Priority.REAL_TIME)
    assert clock.now() == pytest.approx(start_time + 4)


@pytest.mark.parametrize(("round_trips", "expected_delay"), [([0.3], 0.7), ([0.1, 0.3], 0.9)])
async def test_limiter_after_response_deducts_shortest_round_trip(round_trips, expected_delay):
    clock, round_trip = InstantClock(), MinimumRoundTrip()
    limiter = PriorityRateLimiter(clock, 1, round_trip)
    for seconds in round_trips:
        round_trip.record_sample(seconds)
    with await limiter.acquire_slot(Priority.REAL_TIME):
        clock.current_time += 0.3
    response_time = clock.now()
    await limiter.acquire_slot(Priority.REAL_TIME)
    assert clock.now() - response_time == pytest.approx(expected_delay, abs=0.002)
