from functools import partial

import pytest

from cogs.trivia import routes
from engine.trivia.model.question import Difficulty
from tests.bot.question_bank.factories import generate_quiz_csv, import_pack
from tests.harness.trivia_driver import (
    TriviaDriver,
    list_route_buttons,
    open_lobby,
    play_game,
    start_trivia_game,
)


async def test_host_must_join_and_begin_opens_panel(server):
    host, ada = server.moderator, server.add_member("Ada")
    lobby = await host.run_slash_command("trivia start")
    assert not lobby.ephemeral
    assert "Players: 0 of 8" in lobby.text
    assert "Press **Join** first" in (await host.click_button("Begin")).text
    await host.click_button("Join")
    assert "add a computer" in lobby.text
    assert "needs 2 players" in (await host.click_button("Begin")).text
    await ada.click_button("Join")
    assert "👤 Mod\n👤 Ada" in lobby.text

    panel = await host.click_button("Begin")

    assert panel.ephemeral
    assert list_route_buttons(panel, routes.ANSWER)
    assert "Play" in lobby.labels


async def test_non_host_is_rejected_and_told_who_can_host(server):
    ada = server.add_member("Ada")
    rejection = await ada.run_slash_command("trivia start")
    assert rejection.ephemeral
    assert "Manage Server or Manage Messages" in rejection.text
    driver = await open_lobby(server, ada, computers=["easy"])
    before = driver.game.version
    assert "Ask Mod" in (await ada.click_button("Begin")).text
    assert "Ask Mod" in (await ada.select_option("Hard computer")).text
    assert "Ask Mod" in (await ada.select_option("Difficulty: Hard")).text
    assert driver.game.version == before


async def test_players_join_and_leave_within_eight_seats(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await open_lobby(server, ada, computers=["easy", "medium", *["hard"] * 5])
    assert driver.board.text.count("Hard computer") == 5
    assert "already have a seat" in (await ada.click_button("Join")).text
    assert "All 8 seats" in (await bo.click_button("Join")).text
    await server.moderator.select_option("Remove a computer")
    await bo.click_button("Join")
    await ada.click_button("Leave")
    assert "Ada" not in driver.board.text
    assert "Players: 7 of 8" in driver.board.text
    assert "Press **Join**" in (await ada.click_button("Leave")).text


async def test_stale_lobby_components_change_nothing(server):
    driver = await open_lobby(server, server.add_member("Ada"), computers=["easy"])
    lobby, host = driver.board.copy(), server.moderator
    await driver.start_game()
    before = driver.game.version
    replies = [
        await host.click_button("Join", on=lobby),
        await host.click_button("Begin", on=lobby),
        await host.select_option("Hard computer", on=lobby),
        await host.select_option("History", on=lobby),
    ]
    assert {reply.text for reply in replies} == {"This game has already begun."}
    assert driver.game.version == before


@pytest.mark.parametrize(
    "menu", [routes.CHANGE_COMPUTERS(1), routes.DIFFICULTY(1), routes.CATEGORIES(1, 0)]
)
async def test_forged_select_value_is_rejected(server, menu):
    driver = await open_lobby(server)
    before = driver.game.version
    assert (
        await server.moderator.send_raw_interaction(menu, on=driver.board, values=["nonsense"])
    ).ephemeral
    assert driver.game.version == before


async def test_questions_match_selected_categories_and_difficulty(server):
    ada = server.add_member("Ada")
    driver = await open_lobby(server, ada, computers=["easy"])
    await server.moderator.select_option("History")
    await server.moderator.select_option("Difficulty: Hard")
    assert driver.state.selection.difficulty is Difficulty.HARD
    assert "then others from the whole bank" in driver.board.text
    await driver.start_game()
    for _question in range(4):
        panel_text = (await driver.answer_question(ada)).text
        assert "History · Hard" in panel_text


async def test_pack_can_be_the_only_question_source(server):
    await import_pack(server, "Pub", generate_quiz_csv(30, "pub"))
    ada = server.add_member("Ada")
    driver = await open_lobby(server, ada, computers=["easy"])
    await server.moderator.select_option("Pub", on=driver.board)
    await server.moderator.click_button("Use only these questions")
    assert "30 questions\n-# Only these are played" in driver.board.text
    assert "A table of 2 needs about 80 questions." in driver.board.text
    await driver.start_game()
    assert "pub item" in driver.panels[ada].text
    await driver.attack_player(ada, 1)
    await driver.ready_players(ada)
    assert "pub item" in driver.duel_panels[ada].text


async def test_game_keeps_guild_defaults_from_its_creation(server):
    async def update_guild_settings(**changes):
        await server.run_coroutine(
            server.bot.guild_settings.upsert_settings(server.guild.id, **changes)
        )

    await update_guild_settings(categories=("History", "No such category"), duel_seconds=45)
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await open_lobby(server, ada, bo)
    assert driver.board.selects[1].default_labels == ["History"]
    await driver.start_game()
    await update_guild_settings(duel_seconds=10)
    await driver.attack_player(ada, bo)
    await driver.enter_arena(ada)
    assert f"<t:{int(server.now + 45)}:R>" in (await driver.enter_arena(bo)).text


async def test_lobby_warns_of_mostly_untranslated_selection(server):
    await import_pack(server, "Pub", generate_quiz_csv(30))
    driver = await open_lobby(server, server.add_member("Ada"))
    await server.moderator.select_option("Pub", on=driver.board)
    assert "Most are not in" not in driver.board.text
    await driver.join_lobby(server.add_member("Ayşe", locale="tr"))
    assert "Most are not in Turkish" in driver.board.text


async def test_missing_permissions_are_named_before_game_starts(server):
    driver = await open_lobby(server, server.add_member("Ada"), computers=["easy"])
    await server.deny_permissions(attach_files=True)
    assert "**Attach Files**" in (await server.moderator.click_button("Begin")).text
    assert "Begin" in driver.board.labels
    other = server.add_channel("other")
    await server.deny_permissions(other, send_messages=True)
    assert (
        "**Send Messages**"
        in (await server.moderator.run_slash_command("trivia start", channel=other)).text
    )


async def test_lobby_survives_restart_and_then_expires(server):
    driver = await open_lobby(server, server.add_member("Ada"))
    await server.restart_bot(downtime_seconds=3600)
    await driver.join_lobby(server.add_member("Bo"))
    assert "Players: 2 of 8" in driver.board.text
    await server.advance_time(minutes=15, seconds=5)
    assert "nobody began the game" in driver.board.text
    assert not driver.board.buttons
    assert "Join" in (await server.moderator.run_slash_command("trivia start")).labels


async def test_games_in_different_channels_are_independent(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    first = await start_trivia_game(server, ada, bo)
    second = await start_trivia_game(server, ada, bo, channel=server.add_channel("other"))
    await first.answer_question(ada)
    assert (first.get_charge(ada), second.get_charge(ada)) == (1, 0)
    await server.moderator.run_slash_command("trivia stop")
    await second.answer_question(bo)
    assert first.state.is_over
    assert second.get_charge(bo) == 1


async def test_rematch_by_player_keeps_setup_and_rivals_and_reuses_arena_thread(server):
    host, ada, bo = server.moderator, server.add_member("Ada"), server.add_member("Bo")
    update_settings = partial(server.bot.guild_settings.upsert_settings, server.guild.id)
    await server.run_coroutine(update_settings(duel_seconds=30))
    await play_game(server, host, ada, computers=["easy"])
    await server.run_coroutine(update_settings(duel_seconds=10))
    thread_count = len(server.threads)
    assert "Ask a moderator" in (await bo.click_button("Rematch")).text
    driver = TriviaDriver(server, await ada.click_button("Rematch"), [ada, host])
    assert "👤 Ada\n👤 Mod" in driver.board.text
    assert "Easy computer" in driver.board.text
    assert driver.state.tuning.duel_time == 30
    assert "already has a game" in (await host.click_button("Rematch")).text
    await ada.click_button("Begin", on=driver.board)
    await driver.attack_player(ada, host)
    assert driver.get_arena_message(ada).channel_id != server.channel.id
    assert len(server.threads) == thread_count


async def test_rematch_against_computers_opens_lobby(server):
    ada = server.add_member("Ada")
    await play_game(server, ada, computers=["easy"])
    lobby = await ada.click_button("Rematch")
    assert "Players: 2 of 8" in lobby.text
    await ada.click_button("Begin", on=lobby)
    assert list_route_buttons(lobby, routes.PLAY)


@pytest.mark.parametrize("absence", ["left", "unseated", "in another game", "long ago"])
async def test_rematch_does_not_seat_absent_rival(server, absence):
    ada, bo = map(server.add_member, ["Ada", "Bo"])
    driver = await start_trivia_game(server, ada, bo)
    if absence == "left":
        await bo.click_button("Leave", on=driver.board)
    elif absence == "unseated":
        await server.moderator.run_slash_command("trivia unseat", player=bo)
    await server.moderator.run_slash_command("trivia stop")
    await server.advance_time(1000 if absence == "long ago" else 2)
    results = await server.advance_until(
        lambda: ada.find_message_with_button(routes.REMATCH(driver.id))
    )
    if absence == "in another game":
        await open_lobby(server, bo, channel=server.add_channel("other"))
    elif absence == "unseated":
        assert "Ask a moderator" in (await bo.click_button("Rematch", on=results)).text
    assert "Players: 1 of 8**\n👤 Ada" in (await ada.click_button("Rematch", on=results)).text


async def start_practice(user):
    source_message = await user.run_slash_command("trivia stop")
    return await user.send_raw_interaction(routes.START_PRACTICE(), on=source_message)


async def test_practice_runs_in_thread_and_leaves_channel_free(server):
    ada = server.add_member("Ada")
    invitation = await start_practice(ada)
    await server.advance_time(1)
    (thread,) = server.threads
    assert str(thread.id) in invitation.buttons[0].url
    assert (
        "already in a game"
        in (await ada.send_raw_interaction(routes.START_PRACTICE(), on=invitation)).text
    )
    assert "Join" in (await server.moderator.run_slash_command("trivia start")).labels
    driver = TriviaDriver(server, ada.find_message_with_button("Play", thread), [ada])
    assert (await driver.play_to_end(ada)).channel_id == thread.id


async def test_practice_without_threads_keeps_panel_ephemeral_and_last(server):
    await server.deny_permissions(create_public_threads=True)
    ada = server.add_member("Ada")
    panel = await start_practice(ada)
    assert panel.ephemeral
    assert ada.list_messages(server.channel)[-1] == panel
    assert not any(
        list_route_buttons(message, routes.ANSWER) for message in server.moderator.list_messages()
    )
    assert "is stopped" in (await ada.run_slash_command("trivia stop")).text


async def test_practice_is_rejected_when_disabled(server):
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, practice=False)
    )
    assert "Ask a moderator" in (await start_practice(server.add_member("Ada"))).text
    assert not server.threads
