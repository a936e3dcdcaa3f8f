"""Stopping, moving and unseating in trivia, and channel failures."""

from bot.database.connection import DatabaseUnavailableError
from cogs.trivia import routes
from engine.trivia.model.state import Control
from tests.harness.trivia_driver import (
    TriviaDriver,
    list_route_buttons,
    open_lobby,
    start_game_paused_for_permissions,
    start_trivia_game,
)


async def start_duel(server, channel=None):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo, channel=channel)
    await driver.attack_player(ada, bo)
    await driver.ready_players(ada, bo)
    return driver, ada, bo


async def dispatch_bot_event(server, event, argument):
    async def dispatch_event():
        server.bot.dispatch(event, argument)

    await server.run_coroutine(dispatch_event())
    await server.wait_until_idle()


async def test_stop_works_from_any_channel_and_finalizes_all_messages(server):
    driver, ada, bo = await start_duel(server)
    arena, stale = driver.get_arena_message(ada), driver.duel_panels[bo].copy()
    other = server.add_channel("other")
    assert "Ask a moderator" in (await ada.run_slash_command("trivia stop", channel=other)).text
    assert (
        "is stopped"
        in (await server.moderator.run_slash_command("trivia stop", channel=other)).text
    )
    await server.advance_until(lambda: ada.find_message_with_button("Rematch"))
    await server.advance_time(2)
    for message in (driver.board, arena, *driver.panels.values(), *driver.duel_panels.values()):
        assert "The game was stopped" in message.text
        assert message.labels == ["See the results"]
    assert "game is over" in (await bo.click_button(stale.buttons[0], on=stale)).text
    assert "No trivia game" in (await server.moderator.run_slash_command("trivia stop")).text


async def test_stop_with_several_games_shows_picker(server):
    first = await open_lobby(server)
    second = await open_lobby(server, channel=server.add_channel("other"))
    await server.moderator.run_slash_command("trivia stop", channel=server.add_channel("third"))
    await server.moderator.select_option("#other")
    assert (first.state.is_over, second.state.is_over) == (False, True)


async def test_stopped_game_timer_does_not_affect_next_game(server):
    _stopped, ada, bo = await start_duel(server)
    await server.advance_time(15)
    assert "already has a game" in (await server.moderator.run_slash_command("trivia start")).text
    driver = TriviaDriver(server, await server.moderator.click_button("Stop it and start anew"))
    await driver.join_lobby(ada)
    await driver.join_lobby(bo)
    await driver.start_game()
    await driver.attack_player(ada, bo)
    await driver.ready_players(ada, bo)
    await server.advance_time(18)
    assert "Question 1 of 3" in driver.get_arena_message(ada).text


async def test_begin_can_be_retried_after_question_sampling_fails(server, monkeypatch):
    async def raise_database_unavailable(*_arguments, **_options):
        raise DatabaseUnavailableError("simulated outage")

    ada = server.add_member("Ada")
    driver = await open_lobby(server, ada, computers=["easy"])
    with monkeypatch.context() as patch:
        patch.setattr(server.bot.question_service, "select_questions", raise_database_unavailable)
        assert "Try again" in (await server.moderator.click_button("Begin")).text
    await driver.start_game()
    assert list_route_buttons(driver.panels[ada], routes.ANSWER)


async def test_game_with_deleted_channel_pauses_until_moved(server):
    deleted_channel = server.add_channel("doomed")
    driver, ada, bo = await start_duel(server, deleted_channel)
    await driver.play_round(ada)
    await server.delete_resource(deleted_channel)
    await server.advance_time(minutes=30)
    assert "Ask a moderator" in (await ada.run_slash_command("trivia move")).text

    driver.board = await server.moderator.run_slash_command("trivia move")

    await server.advance_time(3)
    driver.panels.clear()
    driver.duel_panels.clear()
    assert driver.board.channel_id == server.channel.id
    assert "Paused" not in driver.board.text
    assert "Ada 1–0 Bo" in driver.get_arena_message(bo).text
    assert driver.get_arena_message(bo).channel_id == server.threads[0].id
    assert (await driver.play_to_end(ada)).channel_id == server.channel.id


async def test_game_with_deleted_channel_can_be_stopped(server):
    deleted_channel = server.add_channel("doomed")
    driver, _ada, _bo = await start_duel(server, deleted_channel)
    await server.delete_resource(deleted_channel)
    assert "is stopped" in (await server.moderator.run_slash_command("trivia stop")).text
    await server.advance_time(5)
    assert driver.state.is_over
    assert not server.bot.outbox.pending_jobs


async def test_move_to_channel_with_active_game_is_rejected(server):
    first = await open_lobby(server)
    second = await open_lobby(server, channel=server.add_channel("other"))
    rejection = await server.moderator.send_raw_interaction(routes.MOVE(second.id), on=first.board)
    assert "already has a game" in rejection.text


async def test_deleted_board_is_reposted(server):
    ada = server.add_member("Ada")
    driver = await start_trivia_game(server, ada, server.add_member("Bo"))
    await server.delete_resource(driver.board)
    await driver.answer_question(ada)
    await server.advance_time(10)
    assert "1/5" in ada.find_message_with_button("Play").text


async def test_missing_send_permission_pauses_game_and_is_named(server):
    driver, ada, bo = await start_game_paused_for_permissions(server)
    assert "Send Messages" in driver.panels[bo].text
    assert "Send Messages" in driver.board.text
    assert "**Send Messages**" in (await bo.click_button("Play", on=driver.board)).text
    assert driver.find_duel(ada).rounds_played == 0

    server.clear_failures()
    await server.deny_permissions()

    await server.advance_time(3)
    assert "Ready" in driver.panels[ada].labels
    assert "🥇" in (await driver.play_to_end(ada)).text


async def test_unseated_player_cannot_return_and_is_notified(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    stale = driver.panels[bo].copy()
    assert "Ask a moderator" in (await ada.run_slash_command("trivia unseat", player=bo)).text
    assert (
        "no longer plays"
        in (await server.moderator.run_slash_command("trivia unseat", player=bo)).text
    )
    await server.advance_time(1)
    assert "for the rest of this game" in driver.panels[bo].text
    assert not driver.panels[bo].buttons
    assert (
        "rest of this game"
        in (await bo.click_button(list_route_buttons(stale, routes.ANSWER)[0], on=stale)).text
    )
    assert "rest of this game" in (await bo.click_button("Play", on=driver.board)).text
    assert driver.state.get_seat(1).control is Control.HANDED_OVER
    non_player = server.add_member("Eve")
    assert (
        "no seat"
        in (await server.moderator.run_slash_command("trivia unseat", player=non_player)).text
    )


async def test_unseat_in_lobby_frees_seat(server):
    ada = server.add_member("Ada")
    driver = await open_lobby(server, ada)
    await server.moderator.run_slash_command("trivia unseat", player=ada)
    await server.advance_time(3)
    assert "Players: 0 of 8" in driver.board.text


async def test_existing_buttons_work_after_shard_reconnects(server):
    driver, ada, bo = await start_duel(server)
    await dispatch_bot_event(server, "shard_disconnect", 0)
    await server.advance_time(minutes=5)
    await dispatch_bot_event(server, "shard_resumed", 0)
    await server.advance_time(1)
    assert "Question 1 of 3" in driver.duel_panels[bo].text
    assert "🥇" in (await driver.play_to_end(ada)).text


async def test_trivia_game_opens_no_dm(server):
    driver, ada, _bo = await start_duel(server)
    await driver.play_to_end(ada)
    assert not [call for call in server.requests if call.path.endswith("/users/@me/channels")]


async def test_game_pauses_when_bot_is_kicked_and_resumes_on_rejoin(server):
    driver, ada, _bo = await start_duel(server)
    guild = server.bot.get_guild(server.guild.id)
    await dispatch_bot_event(server, "guild_remove", guild)
    await server.advance_time(minutes=30)
    assert driver.state.paused
    await dispatch_bot_event(server, "guild_join", guild)
    await server.advance_time(3)
    assert "Question 1 of 3" in driver.get_arena_message(ada).text
    await driver.play_to_end(ada)
    assert "Join" in (await server.moderator.run_slash_command("trivia start")).labels
