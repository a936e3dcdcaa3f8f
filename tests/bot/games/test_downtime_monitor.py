"""The monitor's polling loops, which virtual time otherwise leaves off."""

import pytest

from bot.games.downtime_monitor import HEARTBEAT_INTERVAL_SECONDS
from bot.playground.clock import SimulatedClock
from tests.bot.counter_game import CounterAdapter


@pytest.fixture
def polling_clock(monkeypatch):
    monkeypatch.setattr(SimulatedClock, "poll_interval_seconds", 5)
    monkeypatch.setattr(SimulatedClock, "read_system_time", SimulatedClock.now)


async def test_database_outage_without_a_due_tick_is_reported_from_its_start(
    polling_clock, runtime, server, monkeypatch
):
    monkeypatch.setattr(CounterAdapter, "is_real_time", False)
    game = await runtime.create_game()
    await server.run_coroutine(
        server.bot.game_service.run_transaction(
            game, lambda transaction: setattr(transaction.state, "due", server.now + 1000)
        )
    )
    start_time, runtime.is_database_down = server.now, True
    await server.advance_time(100)
    since = server.bot.game_service.interruptions[game.id]
    assert start_time - HEARTBEAT_INTERVAL_SECONDS <= since <= start_time
    runtime.is_database_down = False
    await server.advance_time(10)
    assert "R" in (await runtime.get_game(game)).state.clock
    assert not server.bot.game_service.interruptions
