from bot.ui.markdown import escape_markdown, join_non_breaking
from cogs.trivia import routes
from tests.harness.trivia_driver import (
    list_route_buttons,
    start_four_player_game,
    start_trivia_game,
)


async def start_duel_against_leader(server):
    driver, ada, ayse, sam, kemal = await start_four_player_game(server)
    await driver.attack_player(ada, ayse)
    await driver.ready_players(ada, ayse)
    return driver, ada, ayse, sam, kemal


def snapshot_components(*messages):
    return [message.copy().stored.components for message in messages]


async def test_arena_mentions_duelists_and_swarm_once_in_public_thread(server):
    driver, ada, ayse, sam, kemal = await start_four_player_game(server)
    await server.advance_time(31)
    await driver.attack_player(ada, ayse)
    arena = driver.get_arena_message(ada)
    assert all(user.mention in arena.text for user in (ada, ayse, sam))
    assert arena.pinged_user_ids == {ayse.id, sam.id}
    assert arena in server.add_member("Eve").list_messages(server.threads[0])
    assert "not in this duel" in (await kemal.click_button("Ready", on=arena)).text
    request_count = len(server.requests)
    await driver.finish_duel(ada)
    posts = [call for call in server.requests[request_count:] if call.path.endswith("/messages")]
    assert not posts


async def test_suggestion_counts_reach_only_leader_within_one_second(server):
    driver, ada, ayse, sam, _kemal = await start_duel_against_leader(server)
    await server.advance_time(3)
    leader_panel, order = driver.duel_panels[ayse], driver.find_duel(ada).presented[1]
    others = (driver.get_arena_message(ada), driver.duel_panels[ada], driver.board)
    before, request_count = snapshot_components(*others), len(server.requests)
    for correct, option in ((False, "1"), (True, "0")):
        assert (await driver.suggest_answer(sam, correct)).ephemeral
        await server.advance_time(1)
        assert f"Swarm says: **{'ABCD'[order.index(option)]}**×1" in leader_panel.text
        assert leader_panel.text.count("×") == 1
    assert snapshot_components(*others) == before
    assert not [call for call in server.requests[request_count:] if "/channels/" in call.path]
    await driver.commit_answer(ayse)
    assert "already answered" in (await driver.suggest_answer(sam, correct=False)).text


async def test_picks_are_hidden_until_question_closes(server):
    driver, ada, ayse, sam, _kemal = await start_duel_against_leader(server)
    others = (
        driver.get_arena_message(ada),
        driver.duel_panels[ayse],
        await driver.enter_arena(sam),
    )
    await server.advance_time(1)
    before = [(message.text, message.buttons) for message in others]
    await driver.commit_answer(ada)
    await server.advance_time(1)
    after = [
        (message.text.replace("🔒 Answered: Ada", "Nobody has answered yet."), message.buttons)
        for message in others
    ]
    assert after == before
    assert "Answered: Ada" in others[0].text
    await driver.commit_answer(ayse, correct=False)
    await server.advance_time(1)
    picks = join_non_breaking("✅", "←", "Ada"), join_non_breaking("❌", "←", "Ayşe")
    assert all(pick in message.text for pick in picks for message in others)


async def test_stale_duplicate_and_foreign_duel_clicks_change_nothing(server):
    driver, ada, ayse, sam, kemal = await start_duel_against_leader(server)
    arena, stale = driver.get_arena_message(ada), driver.duel_panels[ada].copy()
    old_arena = arena.copy()
    await driver.commit_answer(ada)
    before = driver.game.state_json
    assert "is in, and final" in (await ada.click_button(stale.buttons[1], on=stale)).text
    assert "for the swarm" in (await ayse.click_button("A", on=arena)).text
    assert "Only the swarm" in (await kemal.click_button("A", on=arena)).text
    assert "no seat" in (await server.moderator.click_button("A", on=arena)).text
    assert (
        "Only the two"
        in (await sam.send_raw_interaction(stale.buttons[0].custom_id, on=arena)).text
    )
    assert driver.game.state_json == before
    await driver.commit_answer(ayse)
    await driver.wait_for_question(ada)
    before = driver.game.state_json
    assert "already closed" in (await ada.click_button(stale.buttons[0], on=stale)).text
    assert "already closed" in (await sam.click_button("A", on=old_arena)).text
    assert driver.game.state_json == before


async def test_unready_duelist_can_enter_late_and_timeout_is_a_miss(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    await driver.attack_player(ada, bo)
    await driver.enter_arena(ada)
    await server.advance_time(21)
    arena = driver.get_arena_message(ada)
    await driver.commit_answer(ada)
    await server.advance_time(20)
    assert "No answer: Bo" in arena.text
    await driver.wait_for_question(ada)
    driver.duel_panels[bo] = await bo.click_button("Open my duel panel", on=arena)
    await driver.play_round(bo)
    await driver.commit_answer(ada)
    await driver.commit_answer(bo)
    await server.advance_time(1)
    assert "Bo held off Ada, 1–\N{WORD JOINER}1." in arena.text
    assert "charge is spent" in driver.duel_panels[ada].text


async def test_duel_can_be_played_in_panel_which_returns_to_questions(server):
    driver, ada, _ayse, _sam, kemal = await start_four_player_game(server)
    await driver.attack_player(ada, kemal)
    await server.advance_time(1)
    for user in (ada, kemal):
        driver.duel_panels[user] = await user.click_button("Ready", on=driver.panels[user])
        assert driver.duel_panels[user] == driver.panels[user]
    panel = driver.panels[kemal]
    await driver.wait_for_question(ada)
    await driver.finish_duel(ada)
    await server.advance_time(3)
    assert "Ada absorbed Kemal" in panel.text
    assert "Reported" in (await kemal.click_button("Report question", on=panel)).text

    assert await kemal.click_button("Keep playing", on=panel) == panel

    server.bot.tick_scheduler.mark_interrupted(driver.game)
    await server.advance_time(3)
    assert list_route_buttons(panel, routes.ANSWER)
    assert "You charge for Ada" in panel.text


async def test_swarm_member_suggests_from_panel_and_resumes_charging(server):
    driver, ada, ayse, sam, _kemal = await start_duel_against_leader(server)
    panel = await sam.click_button("Suggest answers", on=driver.panels[sam])
    await sam.click_button(list_route_buttons(panel, routes.SUGGEST)[0], on=panel)
    await server.advance_time(1)
    assert "**A**×1" in driver.duel_panels[ayse].text
    await sam.click_button("Back to questions", on=panel)
    await driver.play_round(ada)
    assert await driver.answer_question(sam) == panel
    assert "1/10" in panel.text


async def test_duel_question_is_shown_in_each_player_language(server):
    users_by_language = {
        "en": server.add_member("Ada"),
        "es": server.add_member("Inés", locale="es-419"),
    }
    users_by_language["tr"] = server.add_member("Ayşe", locale="tr")
    ada, ines, ayse = users_by_language.values()
    driver = await start_trivia_game(server, ada, ines, ayse)
    await driver.play_duel(ines, ayse)
    await driver.attack_player(ada, ines)
    await driver.ready_players(ada, ines, ayse)
    question = driver.state.pool.get_question(driver.find_duel(ada).presented[0]).to_question()
    for language, user in users_by_language.items():
        assert escape_markdown(question.wordings[language].text) in driver.duel_panels[user].text
    assert escape_markdown(question.wordings["en"].text) in driver.get_arena_message(ada).text


async def test_waiting_panel_can_be_refreshed_after_restart(server):
    driver, ada, _ayse, _sam, _kemal = await start_duel_against_leader(server)
    panel = await driver.commit_answer(ada)
    await server.restart_bot(downtime_seconds=60)
    await ada.click_button("Refresh", on=panel)
    assert "Question 1 of 4" in panel.text
    assert not any(answer.disabled for answer in list_route_buttons(panel, routes.COMMIT))


async def test_duel_timer_is_suspended_until_question_is_delivered(server):
    driver, ada, ayse, _sam, _kemal = await start_duel_against_leader(server)
    await driver.commit_answer(ada)
    await driver.commit_answer(ayse)
    await server.advance_time(1)
    server.inject_failure("PATCH", "/webhooks/*", status=503, times=None)
    await server.advance_time(90)
    server.clear_failures()
    await server.advance_time(16)
    assert driver.find_duel(ada).rounds_played == 1
    assert "Question 2 of 4" in driver.duel_panels[ada].text


async def test_panel_showing_duel_result_is_updated_on_new_attack(server):
    driver, ada, ayse, sam, kemal = await start_four_player_game(server)
    await driver.attack_player(ada, kemal)
    await server.advance_time(1)
    panel = driver.duel_panels[kemal] = await kemal.click_button("Ready", on=driver.panels[kemal])
    await driver.ready_players(ada)
    await driver.finish_duel(kemal)
    await driver.play_duel(ada, sam)
    assert "Kemal held off Ada" in panel.text
    await driver.attack_player(ayse, kemal)
    await server.advance_time(1)
    assert "Ayşe attacks you!" in panel.text


async def test_round_under_load_updates_duelists_at_once_and_arena_later(server, monkeypatch):
    driver, ada, ayse, _sam, _kemal = await start_duel_against_leader(server)
    update_rates = server.bot.message_updater.update_rates
    monkeypatch.setattr(update_rates, "get_throttled_interval", lambda _guild_id: 6)
    await server.advance_time(1)
    arena = driver.get_arena_message(ada)

    await driver.commit_answer(ada)
    await server.advance_time(5)
    assert "Nobody has answered yet." in arena.text
    await server.advance_time(2)
    assert "Answered: Ada" in arena.text
    await driver.commit_answer(ayse, correct=False)
    await server.advance_time(1)
    assert join_non_breaking("❌", "←", "Ayşe") in driver.duel_panels[ada].text


async def test_duel_start_under_load_defers_only_onlookers_screens(server, monkeypatch):
    driver, ada, ayse, _sam, kemal = await start_four_player_game(server)
    await driver.fill_bar(ayse)
    target_list = await ayse.click_button(routes.TARGETS(driver.id), on=driver.panels[ayse])
    update_rates = server.bot.message_updater.update_rates
    monkeypatch.setattr(update_rates, "get_throttled_interval", lambda _guild_id: 6)

    await driver.attack_player(ada, kemal)
    await server.advance_time(1)
    assert "Ada attacks you!" in driver.panels[kemal].text
    await driver.ready_players(ada, kemal)
    arena = driver.get_arena_message(ada)
    commit_id = routes.COMMIT(driver.id, driver.find_duel(ada).id, 1, 0)
    assert all(driver.duel_panels[user].find_enabled_buttons(commit_id) for user in (ada, kemal))
    assert "Nobody has answered yet." not in arena.text
    assert "Attack Ada" in [button.label for button in target_list.buttons]

    await server.advance_time(6)
    assert "Nobody has answered yet." in arena.text
    assert "Wait for Ada" in [button.label for button in target_list.buttons]
