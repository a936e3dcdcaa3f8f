import re

from bot.database.connection import Database, DatabaseUnavailableError
from bot.ui.markdown import escape_markdown
from cogs.trivia import routes
from engine.trivia.views.view import create_view
from tests.harness.trivia_driver import (
    list_route_buttons,
    start_four_player_game,
    start_trivia_game,
)


async def start_two_player_game(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    return await start_trivia_game(server, ada, bo), ada, bo


def get_layout(panel):
    """Return the line counts and button IDs that determine the answer buttons' position."""
    parts = panel.stored.components[0]["components"]
    shapes = [(part["type"], part.get("content", "").count("\n")) for part in parts]
    return shapes, [button.custom_id for button in list_route_buttons(panel, routes.ANSWER)]


async def test_answer_grades_and_shows_next_question_in_one_request(server):
    driver, ada, _bo = await start_two_player_game(server)
    panel, request_count = driver.panels[ada], len(server.requests)
    first_ids = get_layout(panel)[1]

    assert await driver.answer_question(ada) == panel

    assert [call.path.rpartition("/")[2] for call in server.requests[request_count:]] == [
        "callback"
    ]
    assert panel.ephemeral
    assert "1/5" in panel.text
    assert "is right!" in panel.text
    assert set(first_ids).isdisjoint(get_layout(panel)[1])


async def test_wrong_answer_shows_solution_and_costs_one_charge_to_zero(server):
    driver, ada, _bo = await start_two_player_game(server)
    await driver.answer_question(ada)
    for _miss in range(2):
        await server.advance_time(3)
        question = driver.state.pool.get_question(driver.state.get_seat(0).presented[0])
        panel = await driver.answer_question(ada, correct=False)
        assert f"The answer was **{escape_markdown(question.original.options[0])}**" in panel.text
        assert "0/5" in panel.text


async def test_member_at_chance_level_gets_cooldown(server):
    driver, _ada, _ayse, sam, _kemal = await start_four_player_game(server)
    for _ in range(4):
        panel = await driver.answer_question(sam, correct=False)
    assert "Too many misses" in panel.text
    await server.advance_time(7)
    assert "Too many misses" in (await driver.answer_question(sam)).text
    assert driver.get_charge(sam) == 0
    await server.advance_time(1)
    assert "1/10" in (await driver.answer_question(sam)).text


async def test_play_reopens_panel_on_same_question(server):
    driver, ada, _bo = await start_two_player_game(server)
    old_panel = await driver.answer_question(ada)
    await server.restart_bot()
    new_panel = await ada.click_button("Play", on=driver.board)
    assert new_panel != old_panel
    assert (new_panel.text, new_panel.buttons) == (old_panel.text, old_panel.buttons)


async def test_duplicate_foreign_and_forged_answers_change_nothing(server):
    driver, ada, bo = await start_two_player_game(server)
    stale = driver.panels[ada].copy()
    panel = await driver.answer_question(ada)
    before = driver.game.state_json
    for answer in list_route_buttons(stale, routes.ANSWER):
        assert "already closed" in (await ada.click_button(answer, on=stale)).text
    ada_custom_id = list_route_buttons(panel, routes.ANSWER)[0].custom_id
    assert (
        "another player's" in (await bo.send_raw_interaction(ada_custom_id, on=driver.board)).text
    )
    assert (
        "no seat"
        in (
            await server.add_member("Eve").send_raw_interaction(ada_custom_id, on=driver.board)
        ).text
    )
    assert "no seat" in (await server.moderator.click_button("Play")).text
    ada_in_other_guild = server.add_guild("Elsewhere").add_member(ada)
    assert (
        "1/5"
        not in (
            await ada_in_other_guild.send_raw_interaction(
                ada_custom_id, on=await ada_in_other_guild.run_slash_command("trivia stop")
            )
        ).text
    )
    for option in (4, -1):
        forged_id = f"{ada_custom_id.rpartition(':')[0]}:{option}"
        assert (
            "not one of the options" in (await ada.send_raw_interaction(forged_id, on=panel)).text
        )
    assert driver.game.state_json == before


async def test_button_id_style_and_position_do_not_reveal_answer(server):
    driver, ada, _bo = await start_two_player_game(server)
    correct_indexes = []
    for _question in range(60):
        seat = driver.state.get_seat(0)
        answers = list_route_buttons(driver.panels[ada], routes.ANSWER)
        expected_ids = [
            routes.ANSWER(driver.id, 0, seat.question_count, n) for n in range(len(answers))
        ]
        assert [answer.custom_id for answer in answers] == expected_ids
        assert len({(answer.style, answer.emoji) for answer in answers}) == 1
        correct_indexes.append(seat.presented[1].index("0"))
        await driver.answer_question(ada)
    assert set(correct_indexes) == {0, 1, 2, 3}


async def test_status_updates_do_not_move_answer_buttons(server):
    driver, ada, ayse, sam, kemal = await start_four_player_game(server)
    leader_panel, member_panel = await driver.open_panel(ayse), await driver.open_panel(sam)

    async def assert_status_shown(panel, expected_text, button, expected_layout):
        await server.advance_time(1)
        assert expected_text in panel.text
        assert button in panel.labels
        assert get_layout(panel) == expected_layout

    before = get_layout(leader_panel)
    await driver.fill_bar(sam)
    await assert_status_shown(leader_panel, "Charged!", "Attack", before)
    assert "Attack" not in member_panel.labels

    before, leader_layout = get_layout(member_panel), get_layout(leader_panel)
    await driver.attack_player(ada, ayse)
    await assert_status_shown(member_panel, "Your leader is in a duel!", "Suggest answers", before)
    await assert_status_shown(leader_panel, "Ada attacks you!", "Ready", leader_layout)
    assert all(answer.disabled for answer in list_route_buttons(leader_panel, routes.ANSWER))
    assert any(
        str(driver.get_arena_message(ada).channel_id) in (link.url or "")
        for link in leader_panel.buttons
    )

    await driver.finish_duel(ada)
    await assert_status_shown(member_panel, "You charge for Ada.", "Report last", before)
    assert "0/15" in member_panel.text
    assert "Reach 5 charge" in driver.panels[kemal].text


async def test_board_shows_collectives_duels_and_events(server):
    driver, ada, _ayse, sam, kemal = await start_four_player_game(server)
    await driver.answer_question(sam)
    await driver.attack_player(ada, kemal)
    await server.advance_time(3)
    board = driver.board.text
    assert re.search(r"👑 \*\*Ayşe\*\* \+ Sam\n▱{5} 1/10", board)
    assert "Ayşe absorbed Sam, 2–\N{WORD JOINER}0." in board
    assert "⚔️ Ada **0–\N{WORD JOINER}0** Kemal" in board
    assert f"/{driver.get_arena_message(ada).channel_id}" in board


async def test_game_continues_after_interaction_tokens_expire(server):
    driver, ada, bo = await start_two_player_game(server)
    for _minutes in range(8):
        await server.advance_time(minutes=2)
        await driver.answer_question(ada, correct=False)
        await bo.click_button(
            list_route_buttons(stale := driver.panels[bo], routes.ANSWER)[0], on=stale
        )
    await driver.fill_bar(ada)
    await server.advance_time(3)
    assert "can attack" in driver.board.text
    assert "🥇" in (await driver.play_to_end(ada)).text
    assert "Game over" in driver.board.text


async def test_computer_plays_for_idle_player_until_they_return(server):
    driver, ada, bo = await start_two_player_game(server)
    panel = driver.panels[bo]
    await server.advance_time(minutes=2)
    await driver.answer_question(ada)
    await server.advance_time(65)
    assert "A computer plays for you" in panel.text
    assert "The computer is playing for Bo" in driver.board.text
    await bo.click_button("Take over", on=panel)
    assert "plays for you now" in (await ada.click_button("Leave", on=driver.board)).text
    await server.advance_time(3)
    assert "The computer is playing for Ada." in driver.board.text
    await server.advance_time(minutes=11)
    assert driver.state.is_over


async def test_report_last_question_keeps_current_question(server):
    driver, ada, _bo = await start_two_player_game(server)
    assert "Report last" not in driver.panels[ada].labels
    panel = await driver.answer_question(ada)
    before, last = get_layout(panel)[1], create_view(driver.state, 0).get_panel().last_result
    assert await ada.click_button("Report last", on=panel) == panel
    assert "Reported" in panel.text
    assert get_layout(panel)[1] == before
    assert (
        escape_markdown(last.text)
        in (await server.moderator.run_slash_command("questions reports")).text
    )


async def test_unsaved_answer_is_not_counted_and_shows_warning(server, monkeypatch):
    async def raise_disk_full(*_arguments):
        raise DatabaseUnavailableError("disk full")

    driver, ada, _bo = await start_two_player_game(server)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "commit_statements", raise_disk_full)
        assert "may not count" in (await driver.answer_question(ada)).text
    assert "1/5" in (await driver.answer_question(ada)).text


async def test_engine_error_is_logged_and_reported_without_losing_game(server, monkeypatch):
    driver, ada, _bo = await start_two_player_game(server)
    with monkeypatch.context() as patch, server.expect_error("trivia.answer"):
        patch.setattr(
            "engine.trivia.mechanics.charge.assign_charge_question", lambda *_arguments: 1 / 0
        )
        assert "The game is safe" in (await driver.answer_question(ada)).text
    assert "1/5" in (await driver.answer_question(ada)).text
