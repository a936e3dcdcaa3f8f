import dataclasses

from engine.game import Stop
from tests.bot.counter_game import ROUND_SECONDS


async def test_each_deadline_ticks_once_until_game_ends(runtime, server):
    game = await runtime.create_game(timed=True)
    await server.advance_time(3 * ROUND_SECONDS + 1)
    assert game.state.clock == "TTT"
    await server.run_coroutine(server.bot.game_service.apply_command(game, Stop()))
    await server.advance_time(3 * ROUND_SECONDS)
    assert game.state.clock == "TTT"
    assert not server.bot.tick_scheduler.active_games


async def test_game_recovers_after_downtime_without_ticking(runtime, server):
    game = await runtime.create_game(timed=True)
    await server.restart_bot(downtime_seconds=10 * ROUND_SECONDS)
    await server.advance_time(ROUND_SECONDS - 2)
    assert (await runtime.get_game(game)).state.clock == "R"


async def test_timers_are_suspended_while_shard_is_disconnected(runtime, server):
    game = await runtime.create_game(timed=True)
    await server.run_coroutine(server.bot.on_shard_disconnect(0))
    await server.advance_time(10 * ROUND_SECONDS)
    assert game.state.clock == ""
    await server.run_coroutine(server.bot.on_shard_resumed(0))
    await server.advance_time(ROUND_SECONDS + 1)
    assert game.state.clock == "RT"


async def test_deadline_missed_during_process_suspension_triggers_recovery(runtime, server):
    game, now = await runtime.create_game(timed=True), server.bot.clock.now
    server.bot.clock.now = lambda: now() + 100
    await server.advance_time(ROUND_SECONDS + 1)
    assert game.state.clock == "R"


async def test_replayed_interaction_is_applied_after_recovery(runtime, server):
    game = await runtime.create_game(timed=True)
    await server.run_coroutine(server.bot.on_shard_disconnect(0))
    await runtime.add_amount(game)
    assert game.state.clock == "R"


async def test_timers_are_suspended_during_database_outage(runtime, server):
    game = await runtime.create_game(timed=True)
    runtime.is_database_down = True
    await server.advance_time(10 * ROUND_SECONDS)
    runtime.is_database_down = False
    await server.advance_time(9)
    assert game.state.clock == "R"


async def test_tick_leaving_past_deadline_is_logged_without_busy_loop(runtime, server):
    game, ticks = await runtime.create_game(timed=True), []

    def record_command(_state, command, _now):
        ticks.append(command)
        return []

    game.adapter.rules = dataclasses.replace(game.adapter.rules, apply=record_command)
    with server.expect_error("left its deadline in the past"):
        await server.advance_time(hours=1)
    assert len(ticks) < 40


async def test_stale_timed_message_suspends_timers_until_delivered(runtime, server):
    game = await runtime.create_game(timed=True)
    board = await runtime.post_board(game, is_timed=True)
    server.inject_failure("PATCH", "/channels/*/messages/*", status=503, times=None)
    await runtime.add_amount(game)
    await server.advance_time(5 * ROUND_SECONDS)
    assert game.state.clock == ""
    server.clear_failures()
    await server.advance_until(lambda: game.state.clock)
    assert game.state.clock == "R"
    assert "Total 1" in board.text


async def test_abandoned_timed_update_still_triggers_recovery(runtime, server):
    game = await runtime.create_game(timed=True)
    await server.moderator.click_button("Panel", on=await runtime.post_board(game))
    server.inject_failure("PATCH", "/webhooks/*", status=503, times=None)
    await runtime.add_amount(game)
    await server.advance_until(lambda: game.state.clock, within=20 * 60)
    assert game.state.clock == "R"


async def test_panel_that_failed_to_open_does_not_suspend_timers(runtime, server):
    game = await runtime.create_game(timed=True)
    board, original_method = (
        await runtime.post_board(game),
        server.bot.rest_client.send_initial_response,
    )

    async def schedule_update_then_raise(*_arguments, **_options):
        server.bot.message_updater.schedule_update(game.live_messages["panel"])
        server.bot.rest_client.send_initial_response = original_method
        raise ValueError("no panel")

    server.bot.rest_client.send_initial_response = schedule_update_then_raise
    with server.expect_error("no panel"):
        await server.moderator.click_button("Panel", on=board)
    await server.advance_time(ROUND_SECONDS + 1)
    assert game.state.clock == "T"
