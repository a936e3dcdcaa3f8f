"""Every timer of both games keeps its remaining time over an outage or a clock jump."""

import pytest

from bot.playground.clock import SimulatedClock
from bot.repositories.outbox import OutboxJob
from engine.countdown.model.enums import Phase
from engine.countdown.model.limits import DAY_SECONDS
from engine.trivia.model.commands import Pause
from engine.trivia.model.state import DuelPhase
from tests.cogs.countdown.driver import create_countdown, join_game, start_game
from tests.harness.trivia_driver import start_trivia_game

YEAR_SECONDS = 365 * DAY_SECONDS


class SystemClock:
    """Moves the system clock of the simulated bot, which then differs from `server.now`."""

    def __init__(self, server, monkeypatch):
        self._server = server
        self._offset = 0
        monkeypatch.setattr(SimulatedClock, "read_system_time", lambda _: server.now + self._offset)
        self._monkeypatch = monkeypatch

    async def set_while_running(self, offset):
        async def synchronize_clock():
            self._server.bot.downtime_monitor.synchronize_clock()

        self._offset = offset
        await self._server.run_coroutine(synchronize_clock())
        await self._server.advance_time(0.1)

    async def set_while_stopped(self, offset):
        # The running clock keeps its time, and the next one starts at `offset`.
        self._server.bot.clock._adjustment_seconds = self._offset
        self._offset = offset
        self._monkeypatch.setattr(SimulatedClock, "_adjustment_seconds", offset, raising=False)
        await self._server.restart_bot()
        await self._server.advance_time(0.1)


@pytest.fixture
def system_clock(server, monkeypatch):
    return SystemClock(server, monkeypatch)


async def create_game_in_phase(server, phase):
    if phase is Phase.MAIN:
        return await start_game(server)
    driver = await create_countdown(server)
    await join_game(driver, server.add_member("Ada"))
    if phase is Phase.PRE_GAME:
        await driver.advance_turn()
    return driver


async def get_remaining_seconds(server, driver):
    return (await driver.get_public_state()).deadline - server.bot.clock.now()


@pytest.mark.parametrize("phase", [Phase.SIGN_UP, Phase.PRE_GAME, Phase.MAIN])
@pytest.mark.parametrize("cause", ["restart", "gateway", "clock"])
async def test_countdown_keeps_phase_and_remaining_time(server, system_clock, phase, cause):
    driver = await create_game_in_phase(server, phase)
    await server.advance_time(hours=2)
    turn = (await driver.get_public_state()).turn
    expected_seconds = await get_remaining_seconds(server, driver)
    if cause == "restart":
        await server.restart_bot(downtime_seconds=3 * DAY_SECONDS)
    elif cause == "gateway":
        await server.run_coroutine(server.bot.on_shard_disconnect(0))
        await server.advance_time(days=3)
        await server.run_coroutine(server.bot.on_shard_resumed(0))
    else:
        await system_clock.set_while_running(-3600)
        assert await get_remaining_seconds(server, driver) == pytest.approx(expected_seconds, abs=5)
        await system_clock.set_while_running(YEAR_SECONDS)
        await system_clock.set_while_stopped(0)
        await system_clock.set_while_stopped(YEAR_SECONDS)
        await system_clock.set_while_running(0)
    await server.advance_time(1)
    board = await driver.get_public_state()
    assert (board.phase, board.turn) == (phase, turn)
    assert await get_remaining_seconds(server, driver) == pytest.approx(expected_seconds, abs=10)
    await server.advance_time(expected_seconds + 10)
    board = await driver.get_public_state()
    assert (board.phase, board.turn) != (phase, turn)


async def test_restart_during_a_gateway_outage_counts_the_whole_outage(server):
    driver = await start_game(server)
    expected_seconds = await get_remaining_seconds(server, driver)
    await server.run_coroutine(server.bot.on_shard_disconnect(0))
    await server.advance_time(hours=5)
    await server.restart_bot(downtime_seconds=3600)
    await server.advance_time(1)
    assert await get_remaining_seconds(server, driver) == pytest.approx(expected_seconds, abs=5)


async def test_routine_restart_keeps_the_daily_hour_and_writes_nothing(server):
    driver = await start_game(server)
    game = await driver.get_game()
    expected = (game.version, game.state.deadline)
    await server.restart_bot(downtime_seconds=60)
    await server.advance_time(1)
    game = await driver.get_game()
    assert (game.version, game.state.deadline) == expected


@pytest.mark.parametrize("offset", [-3600, YEAR_SECONDS])
@pytest.mark.parametrize("method", ["set_while_running", "set_while_stopped"])
async def test_duel_reveal_keeps_its_length(server, system_clock, method, offset):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    await driver.fill_bar(ada)
    await driver.attack_player(ada, bo)
    await driver.ready_players(ada, bo)
    await driver.wait_for_question(ada)
    await driver.commit_answer(ada)
    await driver.commit_answer(bo)
    assert driver.find_duel(ada).phase is DuelPhase.REVEAL
    await getattr(system_clock, method)(offset)
    assert driver.state.duels[0].phase is DuelPhase.REVEAL
    await server.advance_time(driver.state.tuning.reveal_time + 0.5)
    assert driver.state.duels[0].phase is DuelPhase.QUESTION


async def test_paused_trivia_game_survives_an_outage_longer_than_its_pause_limit(server):
    driver = await start_trivia_game(server, server.add_member("Ada"), computers=["easy"])
    await server.run_coroutine(
        server.bot.game_service.apply_command(driver.game, Pause(reason="forbidden"))
    )
    await server.advance_time(hours=10)
    await server.restart_bot(downtime_seconds=3 * DAY_SECONDS)
    await server.advance_time(hours=13)
    assert not driver.state.is_over
    await server.advance_time(hours=2)
    assert not await server.run_coroutine(server.bot.game_repository.list_active_games())


async def test_outbox_job_keeps_its_delay_over_clock_jumps(server, system_clock):
    job = OutboxJob("later", "test", None, server.guild.id, server.now + 500, {})
    await server.run_coroutine(server.bot.outbox.enqueue_job(job))
    await system_clock.set_while_running(YEAR_SECONDS)
    await system_clock.set_while_stopped(0)
    await server.restart_bot()
    assert server.bot.outbox.pending_jobs["later"].due_at == pytest.approx(server.now + 500, abs=5)
