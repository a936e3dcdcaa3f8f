from dataclasses import replace

import pytest

from bot.discord_api.errors import ApiErrorKind
from bot.repositories.games import MessageLocation
from bot.ui.components import build_text_screen
from tests.bot.counter_game import SCRIPT


async def test_burst_of_moves_coalesces_edits_and_shows_latest_state(runtime, server):
    game = await runtime.create_game()
    board = await runtime.post_board(game, min_edit_interval=2)
    for _ in range(30):
        await runtime.add_amount(game)
    await server.advance_time(5)
    assert "Total 30" in board.text
    assert runtime.count_requests("PATCH", "/channels/") <= 2


async def test_unchanged_render_sends_no_edit(runtime, server):
    game = await runtime.create_game()
    await runtime.post_board(game)
    await runtime.add_amount(game, 0)
    await server.advance_time(5)
    assert runtime.count_requests("PATCH", "/") == 0


async def test_edits_use_interaction_token_until_near_expiry(runtime, server):
    game = await runtime.create_game()
    board = await runtime.post_board(game)
    await server.moderator.click_button("Add")
    await server.advance_time(5)
    before = runtime.count_requests("PATCH", "/channels/")
    for minutes, expected_bot_token_edits in ((13, 0), (1.5, 1)):
        await server.advance_time(minutes=minutes)
        await runtime.add_amount(game)
        await server.advance_time(1)
        assert runtime.count_requests("PATCH", "/channels/") - before == expected_bot_token_edits
        assert f"Total {game.state.total}" in board.text


async def test_slow_edit_overwriting_newer_response_is_corrected(runtime, server):
    game = await runtime.create_game()
    board = await runtime.post_board(game)
    runtime.intercept_next_call("edit_message", delay=10)
    await runtime.add_amount(game)
    await server.advance_time(1)
    await server.moderator.click_button("Add")
    assert "Total 2" in board.text
    await server.advance_time(20)
    assert "Total 2" in board.text


async def test_expired_interaction_token_falls_back_to_bot_token(runtime, server):
    game = await runtime.create_game()
    board = await runtime.post_board(game)
    await server.moderator.click_button("Add")
    server.inject_failure("PATCH", "/webhooks/*", status=401, code=50027, times=None)
    for _ in range(3):
        await runtime.add_amount(game)
        await server.advance_time(2)
    assert "Total 4" in board.text
    assert runtime.count_requests("PATCH", "/webhooks/") == 1


async def test_deleted_message_is_reposted_each_time(runtime, server):
    game = await runtime.create_game()
    await runtime.post_board(game)
    for total in (1, 2):
        await server.delete_resource(server.moderator.find_message("Total"))
        await runtime.add_amount(game)
        await server.advance_time(3)
        assert [
            f"Total {total}" in message.text for message in server.moderator.list_messages()
        ] == [True]


async def test_post_with_lost_response_appears_once_and_is_updated(runtime, server):
    game = await runtime.create_game()
    runtime.intercept_next_call("send_message", error=ConnectionResetError(), after_effect=True)
    await server.run_coroutine(_schedule_board_update(runtime, game))
    await runtime.add_amount(game)
    await server.advance_time(5)
    assert ["Total 1" in message.text for message in server.moderator.list_messages()] == [True]


async def test_unrecorded_post_is_reused_and_updated_after_restart(runtime, server):
    game = await runtime.create_game()
    runtime.is_database_down = True
    await runtime.post_board(game)
    runtime.is_database_down = False
    await server.restart_bot(downtime_seconds=10)
    game = await runtime.get_game(game)
    await runtime.add_amount(game)
    await runtime.post_board(game)
    assert ["Total 1" in message.text for message in server.moderator.list_messages()] == [True]


@pytest.mark.parametrize("is_in_flight", [False, True])
async def test_live_message_is_posted_at_new_location(runtime, server, is_in_flight):
    game, other = await runtime.create_game(), server.add_channel("other")
    runtime.intercept_next_call("send_message", delay=10 * is_in_flight)
    await runtime.post_board(game)
    await server.run_coroutine(
        server.bot.message_updater.save_location(game, "board", MessageLocation(other.id))
    )
    await server.run_coroutine(_schedule_board_update(runtime, game))
    await server.advance_time(15)
    assert game.locations["board"] == (other.id, server.moderator.find_message("Total", other).id)


async def test_forbidden_edit_is_reported_and_not_retried(runtime, server):
    game = await runtime.create_game()
    await runtime.post_board(game)
    server.inject_failure("PATCH", "/channels/*/messages/*", status=403, code=50013, times=None)
    await runtime.add_amount(game)
    await server.advance_time(minutes=10)
    assert runtime.cog.delivery_failures == [ApiErrorKind.FORBIDDEN]
    assert runtime.count_requests("PATCH", "/channels/") == 1


async def test_ephemeral_response_is_not_used_as_board_message(runtime, server):
    game = await runtime.create_game()
    board = await runtime.post_board(game)

    async def respond_then_update(ctx):
        await ctx.send_ephemeral(build_text_screen("For you"))
        await server.bot.message_updater.respond_with_update(ctx, runtime.cog.get_board(game))

    runtime.cog.script = respond_then_update
    reply = await server.moderator.send_raw_interaction(SCRIPT(), on=board)
    await runtime.add_amount(game)
    await server.advance_time(2)
    assert (reply.text, "Total 1" in board.text) == ("For you", True)


async def _schedule_board_update(runtime, game):
    runtime.server.bot.message_updater.schedule_update(runtime.cog.get_board(game))


async def test_minor_update_under_load_waits_unless_message_is_rendered(runtime, server):
    game = await runtime.create_game()
    board = await runtime.post_board(game)
    updater, [live_message] = server.bot.message_updater, game.live_messages.values()
    for game_id in range(100, 1000):
        updater.update_rates.request_interval(game.guild_id, game_id)
    await server.advance_time(2)
    updater.update_rates.request_interval(game.guild_id, game.id)

    async def schedule_updates(*methods):
        for method in methods:
            method(live_message)

    live_message.render = lambda: build_text_screen("Minor")
    await server.run_coroutine(schedule_updates(updater.schedule_minor_update))
    await server.advance_time(7)
    assert "Minor" not in board.text
    await server.advance_time(1)
    assert "Minor" in board.text

    await server.run_coroutine(
        schedule_updates(updater.schedule_minor_update, updater.schedule_update)
    )
    await server.advance_time(1)
    assert live_message.minor_update is None


async def test_board_interval_under_load_is_shorter_with_interaction_token(runtime, server):
    game = await runtime.create_game()
    await runtime.post_board(game)
    updater, [live_message] = server.bot.message_updater, game.live_messages.values()
    for game_id in range(100, 1000):
        updater.request_board_interval(replace(live_message, game=replace(game, id=game_id)))
    await server.advance_time(2)

    assert updater.request_board_interval(live_message) == 16
    await server.moderator.click_button("Add")
    assert updater.request_board_interval(live_message) == 7.5
