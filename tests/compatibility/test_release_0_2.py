"""What `fixture_writer.py` stored for 0.2, opened and played on with its old buttons."""

import pytest

from cogs.trivia import routes as trivia_routes
from engine.countdown.model.enums import Control
from tests.bot.question_bank.test_pictures_in_play import assert_shows_picture, get_presented
from tests.cogs.countdown.driver import IRON, CountdownDriver, navigate_to
from tests.cogs.daily.driver import finish_attempt
from tests.cogs.seasons.driver import list_entry_lines
from tests.cogs.tournament.driver import NightDriver, load_result_rows
from tests.compatibility.released import LOADERS, start_on_fixture
from tests.harness.trivia_driver import TriviaDriver


@pytest.fixture(params=LOADERS)
async def old(request, server):
    return await start_on_fixture(server, "release_0_2", LOADERS[request.param])


async def test_countdown_keeps_offer_draft_message_absence_and_order(old):
    ada, bo, cy, *_others = old.people
    game = CountdownDriver(old.server, int(old.screens["deals"].buttons[0].custom_id.split(":")[1]))
    stock = (await game.get_project_context(bo)).private_state.stocks.get(IRON, 0)

    accepted = await bo.click_button("Accept", on=old.screens["deals"])
    assert "truce with **Ada Labs** through turn 4" in accepted.text
    assert (await game.get_project_context(bo)).private_state.stocks[IRON] == stock + 5
    await bo.click_button("Send offer", on=old.screens["pact"])
    assert "A truce for 2 turns" in (await navigate_to(ada, "Deals")).text
    assert "Meet me at Zanzibar" in (await navigate_to(bo, "Messages (1)", "Read (1)")).text
    assert "Away until turn 4" in (await navigate_to(ada, "The race", "Cy Labs")).text

    await old.server.moderator.run_slash_command("trivia stop", channel=old.channels["trivia"])
    await game.advance_turn()
    assert "Utilize Loom on Wit" in (await navigate_to(ada, "Report")).text
    await game.advance_turn()
    assert (await game.get_project_context(cy)).project.control is Control.PERSON


async def test_trivia_keeps_pictures_queued_attack_and_ratings(old):
    ada, bo, cy, *_others = old.people
    game = TriviaDriver(old.server, old.screens["board"], [ada, bo, cy])
    panel = await game.open_panel(ada)
    assert "Next attack: Cy" in panel.text
    assert_shows_picture(panel, game, get_presented(game, ada))

    await game.finish_duel(bo)
    await old.server.advance_until(lambda: game.find_duel(ada))
    assert "🥇 Ada" in (await game.play_to_end(ada)).text
    assert "2 rated games" in (await ada.run_slash_command("profile")).text


async def test_night_ends_with_its_stored_scores_and_adds_to_the_season(old):
    *_others, di, eve = old.people
    night = NightDriver(old.server, old.screens["night"])
    night.users = [di, eve]
    await night.load_night()
    table = old.screens["table"]
    assert table.find_enabled_buttons(trivia_routes.PLAY(night.state.tables[0].game_id))

    await night.wait_for_time_limit()
    await old.server.advance_time(10)

    results = await load_result_rows(old.server)
    assert [row.user_id for row in results] == [di.id, eve.id, eve.id, di.id]
    season = await di.run_slash_command("season")
    assert "Winter" in season.text
    assert len(list_entry_lines(season)) == 2


async def test_daily_quiz_continues_and_ranks_beside_the_stored_attempt(old):
    _ada, bo, *_others = old.people
    screen = await bo.click_button(old.screens["quiz"].buttons[0], on=old.screens["quiz"])
    result = await finish_attempt(old.server, bo, screen)
    assert "🥇 Bo · **5/5**" in result.text
    assert "🥈 Ada · **3/5**" in result.text
