"""Live scores, contributions, the final ranking and latecomers."""

from cogs.trivia import routes
from tests.harness.trivia_driver import (
    list_route_buttons,
    start_four_player_game,
    start_trivia_game,
)


async def test_panel_shows_own_score_and_rank(server):
    ada, bo = map(server.add_member, ["Ada", "Bo"])
    driver = await start_trivia_game(server, ada, bo)
    assert "Score **1** · #1 of 2" in (await driver.answer_question(ada)).text
    assert "Score **−1** · #2 of 2" in (await driver.answer_question(bo, correct=False)).text


async def test_scores_show_contributions_to_leader_and_host_only(server):
    driver, ada, ayse, sam, _kemal = await start_four_player_game(server)
    for is_correct in (True, False, False, False):
        await driver.answer_question(sam, is_correct)
    for user, can_see in [(ayse, True), (server.moderator, True), (sam, False), (ada, False)]:
        screen = await user.click_button("Scores", on=driver.board)
        assert "**#4** Sam · −4" in screen.text
        assert ("Sam · **−2** · ✅ 1 ❌ 3" in screen.text) == can_see


async def test_scores_in_panel_give_way_to_duel(server):
    driver, ada, _ayse, _sam, kemal = await start_four_player_game(server)
    panel = await ada.click_button("Scores", on=driver.panels[ada])
    assert panel.labels == ["Back to questions"]
    await driver.attack_player(kemal, ada)
    await server.advance_time(1)
    assert "Kemal attacks you!" in panel.text


async def test_results_rank_founder_first_then_by_score(server):
    driver, ada, _ayse, sam, kemal = await start_four_player_game(server)
    for _ in range(50):
        await driver.answer_question(sam)
    await driver.play_duel(ada, kemal)
    await kemal.click_button("Leave", on=driver.board)
    text = (await driver.play_to_end(ada)).text
    entries = ["🥇 Ada", "🥈 Sam · 48", "🥉 Ayşe", "**#4** Kemal · −2 · away"]
    assert sorted(entries, key=text.index) == entries


async def test_latecomer_takes_computer_seat_and_starts_at_zero(server):
    ada, bo, cy = map(server.add_member, ["Ada", "Bo", "Cy"])
    driver = await start_trivia_game(server, ada, computers=["hard"])
    await server.advance_time(25)
    stale_board = driver.board.copy()
    assert "Take a seat" in (await bo.click_button("Play", on=driver.board)).text
    for _duplicate in range(2):
        panel = await bo.click_button("Take a seat", on=stale_board)
        assert "Score **0**" in panel.text
        assert list_route_buttons(panel, routes.ANSWER)
    await server.advance_time(3)
    assert "Bo" in driver.board.text
    assert "Take a seat" not in driver.board.labels
    assert "No computer has a seat" in (await cy.click_button("Take a seat", on=stale_board)).text


async def test_latecomer_inherits_no_history_and_unseated_player_cannot_return(server):
    ada, bo, cy, di = map(server.add_member, ["Ada", "Bo", "Cy", "Di"])
    driver = await start_trivia_game(server, ada, bo, di)
    await driver.answer_question(bo, correct=False)
    await server.moderator.run_slash_command("trivia unseat", player=bo)
    await server.advance_time(2)
    await cy.click_button("Take a seat", on=driver.board)
    await server.moderator.run_slash_command("trivia unseat", player=di)
    await server.restart_bot()
    await server.advance_time(2)
    assert "You were removed" in (await bo.click_button("Take a seat", on=driver.board)).text
    assert "rest of this game" in (await di.click_button("Take a seat", on=driver.board)).text
    await driver.answer_question(cy)
    await server.moderator.run_slash_command("trivia stop")
    await server.advance_time(2)
    assert "You missed nothing" in (await cy.click_button("My missed questions")).text
