"""Screens after autoplay, a cooldown or a move, in other languages, and in `/profile`."""

import pytest

from cogs.countdown.routes import MOVE as MOVE_COUNTDOWN
from cogs.settings.routes import SELECT_USER_LANGUAGE
from cogs.trivia import routes
from tests.cogs import game_tours
from tests.harness.trivia_driver import (
    list_route_buttons,
    open_lobby,
    play_game,
    start_four_player_game,
    start_trivia_game,
)


async def start_practice(user):
    help_message = await user.run_slash_command("help")
    return await user.send_raw_interaction(routes.START_PRACTICE(), on=help_message)


async def test_returning_player_sees_no_computer_move_as_their_own(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    stale = (await driver.answer_question(ada)).copy()
    await ada.click_button("Leave", on=driver.board)
    await server.advance_until(lambda: driver.state.get_seat(0).question_count > 2)
    panel = await ada.click_button(list_route_buttons(stale, routes.ANSWER)[0], on=stale)
    assert "while you were away" in panel.text
    assert "is right!" not in panel.text
    assert "The answer was" not in panel.text
    assert "Report last" not in panel.labels

    while driver.get_charge(ada) < 12:
        await driver.answer_question(ada)
    await ada.click_button("Leave", on=driver.board)
    await server.advance_until(lambda: driver.find_duel(ada))
    await server.advance_time(1)
    assert "Take over against Bo!" in panel.text


async def test_finished_cooldown_is_replaced_without_moving_buttons(server):
    driver, _ada, _ayse, sam, _kemal = await start_four_player_game(server)
    for _ in range(5):
        panel = await driver.answer_question(sam, correct=False)
    assert "Answer again <t:" in panel.text
    line_count = panel.text.count("\n")
    await server.advance_time(9)
    assert "<t:" not in panel.text
    assert "You can answer again." in panel.text
    assert panel.text.count("\n") == line_count


@pytest.mark.parametrize("is_new_channel", [True, False])
async def test_move_replaces_old_board_with_link(server, is_new_channel):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    await driver.attack_player(ada, bo)
    old_arena = driver.get_arena_message(ada)
    channel = server.add_channel("other") if is_new_channel else server.channel
    board = await server.moderator.run_slash_command("trivia move", channel=channel)
    await server.advance_time(3)
    assert f"moved to <#{channel.id}>" in driver.board.text
    assert [button.url.rpartition("/")[2] for button in driver.board.buttons] == [str(board.id)]
    assert ("has moved" in old_arena.text) is is_new_channel
    assert "Play" in board.labels


async def test_move_to_forbidden_channel_is_rejected(server):
    driver = await open_lobby(server)
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, channels=(server.channel.id,))
    )
    reply = await server.moderator.run_slash_command("trivia move", channel=server.add_channel("x"))
    assert f"start in <#{server.channel.id}>" in reply.text
    assert driver.game.channel_id == server.channel.id


async def test_practice_uses_player_language_and_is_named_in_stop_menu(server):
    ines = server.add_member("Inés", locale="es-ES")
    assert "**Jugar**" in (await start_practice(ines)).text
    await start_practice(server.add_member("Ada"))
    await server.advance_time(1)
    assert ines.find_message_with_button("Jugar", server.threads[0])
    assert server.threads[0].name != "Practice game"
    (select,) = (await server.moderator.run_slash_command("trivia stop")).selects
    assert list(select.options) == ["Practice: Inés", "Practice: Ada"]


async def test_solo_game_uses_player_language_until_latecomer_joins(server):
    ines, ada = server.add_member("Inés", locale="es-ES"), server.add_member("Ada")
    driver = await start_trivia_game(server, ines, computers=["easy", "easy"])
    await server.restart_bot()
    await server.advance_time(3)
    assert "Jugar" in driver.board.labels
    assert "Press **Ocupar plaza**" in (await ada.click_button("Jugar", on=driver.board)).text
    await ada.click_button("Ocupar plaza", on=driver.board)
    await server.advance_time(3)
    assert "Play" in driver.board.labels
    assert "Pulsa **Play**" in (await ines.click_button("Leave", on=driver.board)).text
    assert "**Play** (Jugar)" in (await ines.click_button("Rules", on=driver.board)).text


@pytest.mark.parametrize("locale", ["en-US", "de"])
async def test_dm_after_same_as_discord_drops_chosen_language(server, locale):
    ada = server.add_member("Ada", locale=locale)
    settings = await ada.run_slash_command("settings")
    await ada.select_option("Español", on=settings, menu=SELECT_USER_LANGUAGE())
    driver = await game_tours.start_countdown(server, ada, server.add_member("Bo"))
    await game_tours.enable_dms(driver, ada)
    await ada.select_option("Como en Discord", on=settings, menu=SELECT_USER_LANGUAGE())
    await driver.advance_turn()
    assert ada.find_message("report on turn 1", ada.dm)


async def test_profile_without_rating_gives_reason_of_latest_game(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    await play_game(server, ada, bo)
    assert "no other person with enough" in (await ada.run_slash_command("profile")).text
    assert "too few answers" in (await bo.run_slash_command("profile")).text
    await (await start_trivia_game(server, ada, bo)).answer_question(ada)
    await server.moderator.run_slash_command("trivia stop")
    await server.advance_time(1)
    assert "latest game was cut short" in (await ada.run_slash_command("profile")).text


async def test_target_buttons_name_their_own_rival(server):
    ada, bo, cy = map(server.add_member, ["Ada", "Bo", "Cy"])
    driver = await start_trivia_game(server, ada, bo, cy)
    await driver.fill_bar(ada)
    targets = await ada.click_button("Attack", on=driver.panels[ada])
    assert {
        button.label: button.custom_id for button in list_route_buttons(targets, routes.ATTACK)
    } == {"Attack Bo": routes.ATTACK(driver.id, 1), "Attack Cy": routes.ATTACK(driver.id, 2)}


async def test_countdown_move_to_forbidden_channel_is_rejected(server):
    driver = await game_tours.start_countdown(server, *map(server.add_member, ["Ada", "Bo"]))
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, channels=(server.channel.id,))
    )
    source = await server.moderator.run_slash_command("help", channel=server.add_channel("x"))
    reply = await server.moderator.send_raw_interaction(MOVE_COUNTDOWN(driver.id), on=source)
    assert f"start in <#{server.channel.id}>" in reply.text


async def test_panel_after_duel_omits_answer_from_before_it(server):
    ada, bo, cy = map(server.add_member, ["Ada", "Bo", "Cy"])
    driver = await start_trivia_game(server, ada, bo, cy)
    await driver.play_duel(ada, bo, winner=bo)
    assert "is right!" not in (await driver.open_panel(ada)).text


async def test_panel_after_autoplay_shows_running_cooldown(server):
    ada, bo, cy = map(server.add_member, ["Ada", "Bo", "Cy"])
    driver = await start_trivia_game(server, ada, bo, cy)
    await driver.play_duel(ada, bo)
    for delay_seconds in (0, 0, 0, 0, 8, 16):
        await server.advance_time(delay_seconds)
        await driver.answer_question(bo, correct=False)
    await bo.click_button("Leave", on=driver.board)
    await server.advance_time(15)
    text = (await driver.open_panel(bo)).text
    assert "Answer again" in text
    assert "The answer was" not in text
