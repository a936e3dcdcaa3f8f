"""Games that the first release stored in mid-play, opened and played on."""

import pytest

from tests.cogs.countdown.driver import IRON, SALT, CountdownDriver, add_order, navigate_to
from tests.compatibility.released import LOADERS, start_on_fixture
from tests.harness.trivia_driver import TriviaDriver


@pytest.fixture(params=LOADERS)
async def restored(request, server):
    """The bot on the old database, its three players, and their screens as they were."""
    return await start_on_fixture(server, "mid_play", LOADERS[request.param])


async def test_restored_trivia_game_continues_mid_duel(restored):
    ada, bo, cy = restored.people
    driver = TriviaDriver(restored.server, restored.screens["board"], restored.people)
    assert "2/5" in (await cy.click_button("Mary Shelley", on=restored.screens["panel"])).text
    await driver.answer_question(cy)

    # A question interrupted by a restart is replaced, and the score is kept.
    panel = await bo.click_button("Confucius", on=restored.screens["duel panel"])
    assert "Ada 1–0 Bo" in panel.text
    assert "Question 2 of 3" in panel.text
    await driver.play_round(ada)
    assert driver.get_leader(bo) == driver.get_seat_number(ada)
    assert "Ada" in (await bo.click_button("Play", on=restored.screens["board"])).text
    assert "🥇 Ada" in (await driver.play_to_end(ada)).text
    assert "2 rated games" in (await ada.run_slash_command("profile")).text


async def test_restored_countdown_keeps_deal_vote_and_innovation(restored):
    ada, bo, cy = restored.people
    await restored.server.moderator.run_slash_command("trivia stop")
    driver = CountdownDriver(restored.server, 1, restored.people)
    await bo.click_button("Accept", on=restored.screens["deals"])
    assert (await driver.get_project_context(ada)).private_state.stocks == {IRON: 46, SALT: 7}
    await cy.click_button("Yes", on=restored.screens["votes"])
    assert "Ada Labs" in (await ada.click_button("Play", on=restored.screens["digest"])).text
    await add_order(ada, "Utilize", "Loom", "Wit")

    await driver.advance_turn()
    assert "Utilize Loom on Wit" in (await navigate_to(ada, "Report")).text
    await driver.advance_turn()
    assert driver.list_public_messages("**Voted in:** Glowstone")
    assert "Yes: Ada Labs, Cy Labs" in (await navigate_to(bo, "Votes", "Past votes")).text


async def test_restore_keeps_ratings_settings_and_pack(restored):
    ada, bo, _cy = restored.people
    assert "rating: **1155**" in (await ada.run_slash_command("profile")).text
    assert "You are number **2**" in (await bo.run_slash_command("leaderboard")).text
    assert "45 seconds" in (await restored.server.moderator.run_slash_command("settings")).text

    await bo.run_slash_command("trivia start", channel=restored.server.add_channel("other"))
    await bo.click_button("Join")
    await bo.select_option("Easy computer")
    assert "30 questions" in (await bo.select_option("Pub quiz")).text
    await bo.click_button("Begin")
    assert bo.find_message("What is quiz item")
