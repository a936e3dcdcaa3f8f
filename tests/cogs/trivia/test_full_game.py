import io

import pytest
from PIL import Image

from tests.harness.trivia_driver import play_game, start_trivia_game


async def test_two_player_game_finishes_after_restart_mid_duel(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    await driver.attack_player(ada, bo)
    await driver.ready_players(ada, bo)
    await driver.play_round(ada)
    await driver.commit_answer(ada)
    stale_panel, arena = driver.duel_panels[bo].copy(), driver.get_arena_message(bo)

    await server.restart_bot(downtime_seconds=3600)
    await server.advance_time(1)

    assert "Ada 1–0 Bo" in arena.text
    assert "Question 2 of 3" in arena.text
    panel = await bo.click_button(stale_panel.buttons[0], on=stale_panel)
    assert "already closed" in panel.text
    assert driver.find_duel(bo).defender.pick is None
    finale = await driver.play_to_end(ada)
    assert "🥇 Ada" in finale.text
    assert "Founder: Ada" in finale.text
    assert "1 minute" in finale.text
    assert Image.open(io.BytesIO(finale.files["timeline.png"])).format == "PNG"
    assert "holds every model" in driver.board.text


async def test_eight_player_game_finishes_after_restart_mid_duel(server):
    users = [server.add_member(f"Player {letter}") for letter in "ABCDEFGH"]
    a, b, c, d, e, f, g, h = users
    driver = await start_trivia_game(server, *users)
    pairs = [(a, b), (c, d), (e, f), (g, h)]
    for attacker, target in pairs:
        await driver.attack_player(attacker, target)
    assert len({driver.get_arena_message(attacker).channel_id for attacker, _ in pairs}) == 4
    for attacker, target in pairs:
        await driver.enter_arena(attacker)
        await driver.enter_arena(target)

    await server.restart_bot(downtime_seconds=60)

    await server.advance_time(1)
    for _question in range(2):
        for attacker, target in pairs:
            await driver.commit_answer(attacker)
            await driver.commit_answer(target, correct=False)
        await driver.wait_for_question(g)
    assert [driver.get_leader(user) for user in users] == [0, 0, 2, 2, 4, 4, 6, 6]
    await driver.play_duel(e, g)
    await driver.play_duel(a, c)
    finale = await driver.play_to_end(a)
    assert all(f"{user.name} · " in finale.text for user in users)
    assert "7 duels" in finale.text
    assert len(server.threads) == 4


@pytest.mark.parametrize("computers", [["easy"], ["easy", "easy"]])
async def test_solo_game_against_computers_finishes(server, computers):
    ada = server.add_member("Ada")
    driver = await play_game(server, ada, computers=computers)
    assert len(driver.state.list_members(driver.get_leader(ada))) == 1 + len(computers)
    assert ada.find_message("Singularity achieved")
