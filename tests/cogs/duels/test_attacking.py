import pytest

from cogs.trivia import routes
from tests.harness.trivia_driver import (
    list_route_buttons,
    start_four_player_game,
    start_trivia_game,
)


async def test_rulebook_example_plays_from_target_picker(server):
    driver, ada, ayse, sam, _kemal = await start_four_player_game(server)
    await driver.fill_bar(ada)
    picker = await ada.click_button("Attack", on=driver.panels[ada])
    assert "**Ayşe** + Sam\n-# 2 models at stake, 4 questions" in picker.text
    assert "with no help**\n-# 1 model at stake, 3 questions" in picker.text
    await ada.click_button(routes.ATTACK(driver.id, driver.get_seat_number(sam)), on=picker)
    await driver.ready_players(ada, sam)
    arena = driver.get_arena_message(ada)
    assert not list_route_buttons(arena, routes.SUGGEST)

    for ada_correct, sam_correct, expected in [
        (True, False, "**Ada** scores!"),
        (True, True, "Both right"),
        (False, False, "Ada absorbed Sam, 1–\N{WORD JOINER}0."),
    ]:
        await driver.commit_answer(ada, ada_correct)
        await driver.commit_answer(sam, sam_correct)
        await server.advance_time(1)
        assert expected in arena.text
        await driver.wait_for_question(ada)

    assert "next attack needs 10 charge" in driver.duel_panels[ada].text
    assert "You play for Ada" in driver.duel_panels[sam].text
    assert "0/10" in (await ada.click_button("Keep playing", on=driver.duel_panels[ada])).text
    assert "0/5" in driver.panels[ayse].text


async def test_autocomplete_lists_targets_with_stake_and_question_count(server):
    driver, ada, ayse, sam, kemal = await start_four_player_game(server)
    choices = await ada.request_autocomplete("duel attack", "target")
    assert list(choices) == [
        "Ayşe · 2 models at stake, 4 questions",
        "Sam · 1 model at stake, 3 questions",
        "Kemal · 1 model at stake, 3 questions",
    ]
    assert await server.moderator.request_autocomplete("duel attack", "target") == {}
    await driver.fill_bar(ada)
    (choice,) = (await ada.request_autocomplete("duel attack", "target", "kem")).values()
    assert "You attack Kemal!" in (await ada.run_slash_command("duel attack", target=choice)).text
    assert list(await ayse.request_autocomplete("duel attack", "target")) == [
        "Ada · Busy · 1 model at stake, 3 questions",
        "Kemal · Busy · 1 model at stake, 3 questions",
    ]
    assert "You need 5 charge" in (await kemal.run_slash_command("duel attack", target="Sam")).text
    assert "Only your leader, Ayşe" in (await sam.run_slash_command("duel attack")).text


@pytest.mark.parametrize(
    ("target_text", "expected_text", "expected_charge"),
    [
        ("@bo", "You attack Bo!", 0),
        ("Bo · 1 model at stake, 3 questions", "You attack Bo!", 0),
        ("Ada", "on your side", 5),
        ("Twin", "Pick a target from the list", 5),
        ("seat:99", "Pick a target from the list", 5),
    ],
)
async def test_typed_target_is_resolved_or_rejected_without_cost(
    server, target_text, expected_text, expected_charge
):
    ada, *others = map(server.add_member, ["Ada", "Bo", "Twin", "twin"])
    driver = await start_trivia_game(server, ada, *others)
    assert (
        "need 5 charge and have 0"
        in (await ada.run_slash_command("duel attack", target=target_text)).text
    )
    await driver.fill_bar(ada)
    assert expected_text in (await ada.run_slash_command("duel attack", target=target_text)).text
    assert driver.get_charge(ada) == expected_charge


async def test_target_picker_marks_busy_targets_live(server):
    driver, ada, ayse, _sam, kemal = await start_four_player_game(server)
    await driver.fill_bar(ada)
    picker = await ada.click_button("Attack", on=driver.panels[ada])
    await driver.attack_player(kemal, ayse)
    await server.advance_time(1)
    assert picker.labels[:-1] == ["Wait for Ayşe", "Wait for Sam", "Wait for Kemal"]
    await driver.finish_duel(ayse)
    assert picker.labels[:-1] == ["Attack Ayşe", "Attack Sam", "Attack Kemal"]


async def test_attack_on_busy_target_waits_through_restart_and_starts_by_itself(server):
    driver, ada, ayse, sam, kemal = await start_four_player_game(server)
    await driver.attack_player(kemal, ayse)
    panel = await driver.attack_player(ada, sam)
    assert "Next attack: Sam" in panel.text
    assert list_route_buttons(panel, routes.ANSWER)
    await server.restart_bot()
    await server.advance_time(3)
    assert "attacks Sam next" in driver.board.text
    panel = await driver.open_panel(ada)
    await driver.finish_duel(ayse)
    assert driver.get_charge(ada) == 5
    await server.advance_time(4)
    assert "You attack Sam!" in panel.text
    assert driver.get_charge(ada) == 0


async def test_cancel_button_withdraws_queued_attack(server):
    driver, ada, ayse, sam, kemal = await start_four_player_game(server)
    await driver.attack_player(kemal, ayse)
    panel = await driver.attack_player(ada, sam)
    stale_panel = panel.copy()
    assert "Charged!" in (await ada.click_button("Call it off", on=panel)).text
    assert "no attack waiting" in (await ada.click_button("Call it off", on=stale_panel)).text
    await driver.finish_duel(ayse)
    await server.advance_time(4)
    assert (driver.state.duels, driver.get_charge(ada)) == ([], 5)


async def test_queued_attack_of_absorbed_leader_shows_why_it_lapsed(server):
    driver, ada, _ayse, sam, kemal = await start_four_player_game(server)
    await driver.fill_bar(ada)
    await driver.attack_player(kemal, ada)
    await ada.run_slash_command("duel attack", target=sam.name)
    await driver.finish_duel(kemal)
    assert "Your attack on Sam is off" in (await driver.open_panel(ada)).text


async def test_duplicate_attack_starts_one_duel(server):
    ada, bo, cy = map(server.add_member, ["Ada", "Bo", "Cy"])
    driver = await start_trivia_game(server, ada, bo, cy)
    await driver.fill_bar(ada)
    picker = (await ada.click_button("Attack")).copy()
    for target in list_route_buttons(picker, routes.ATTACK):
        panel = await ada.click_button(target, on=picker)
    assert "You attack Bo!" in panel.text
    assert "You need 5 charge and have 0" in panel.text
    assert len(driver.state.duels) == 1


async def test_teammate_miss_does_not_replace_picker_with_question(server):
    driver, _ada, ayse, sam, _kemal = await start_four_player_game(server)
    await driver.fill_bar(ayse)
    picker = await ayse.click_button("Attack", on=driver.panels[ayse])
    await driver.answer_question(sam, correct=False)
    await server.advance_time(1)
    assert "You need 10 charge and have 9" in picker.text
    assert picker.labels == ["Back to questions"]
    await driver.answer_question(sam)
    await server.advance_time(1)
    assert picker.labels[:-1] == ["Attack Ada", "Attack Kemal"]
