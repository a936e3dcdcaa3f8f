from random import Random
from types import SimpleNamespace

import pytest

from bot.messaging.update_rates import UpdateRateAllocator, compute_fair_share


def simulate_intervals(board_counts):
    """Change every board once a second, and return the final interval of each guild."""
    clock = SimpleNamespace(monotonic=lambda: now)
    allocator, intervals = UpdateRateAllocator(clock), {}
    for now in range(1000, 1040):  # noqa: B007
        for guild_id, board_count in enumerate(board_counts):
            for game_id in range(board_count):
                intervals[guild_id] = allocator.request_interval(guild_id, game_id)
    return list(intervals.values())


@pytest.mark.parametrize(
    ("board_counts", "expected"),
    [([20], [2]), ([1, 95], [2, 10]), ([1, 500], [2, 16]), ([1] * 80, [8] * 80)],
)
def test_interval_grows_only_for_guilds_above_their_fair_share(board_counts, expected):
    assert simulate_intervals(board_counts) == pytest.approx(expected)


def test_boards_that_stop_changing_stop_counting():
    clock = SimpleNamespace(monotonic=lambda: now)
    allocator = UpdateRateAllocator(clock)
    for now in range(1000, 1020):  # noqa: B007
        intervals = [allocator.request_interval(1, game_id) for game_id in range(160)]
    now += 20
    assert (intervals[0], allocator.request_interval(1, 0)) == (16, 2)


@pytest.mark.parametrize("seed", range(20))
def test_fair_share_uses_exactly_the_capacity_or_the_demand(seed):
    rng = Random(seed)
    demands = {key: rng.randint(1, 60) for key in range(rng.randint(1, 12))}
    share = compute_fair_share(demands, 160)
    assert sum(min(demand, share) for demand in demands.values()) == pytest.approx(
        min(160, sum(demands.values()))
    )
