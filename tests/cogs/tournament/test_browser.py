"""A night as host and player in the playground, on a phone's viewport."""

import pytest

from cogs.trivia import routes as trivia_routes
from engine.tournament.model.state import Phase

pytestmark = pytest.mark.browser


async def test_night_with_computers_is_playable_by_touch(browser, tmp_path):
    async def assert_visible(name, label):
        await browser.save_screenshot(tmp_path / f"{name}.png")
        box = await browser.find_button(label).bounding_box()
        assert 0 <= box["y"] <= 720 - box["height"]
        assert box["x"] + box["width"] <= 390

    await browser.run_command("/tournament create")
    await assert_visible("01-setup", "Announce it")
    await browser.tap_button("Rounds")
    await browser.submit_form({"Time limit": "5 minutes", "Computers": "16 players"})
    await browser.tap_button("Announce it")
    await assert_visible("02-card", "Join")
    await browser.tap_button("Join")
    await browser.advance_time(4)
    await browser.tap_button("Start now")
    await browser.advance_time(4)
    await assert_visible("03-standings", "My table")
    (night,) = [
        game for game in browser.bot.game_service.cache if game.adapter.rules.name == "tournament"
    ]

    for round_number in (1, 2):
        index, table = next(entry for entry in enumerate(night.state.tables) if 0 in entry[1].seats)
        await browser.open_channel(f"Table {index + 1}")
        await assert_visible(f"04-board-{round_number}", "Play")
        await browser.tap_button("Play")
        game = browser.bot.game_service.cache.get_cached(table.game_id)
        for _ in range(3):
            seat = game.state.get_seat(table.seats.index(0))
            option = seat.presented[1].index("0")
            await browser.tap_custom_id(
                trivia_routes.ANSWER(game.id, seat.number, seat.question_count, option)
            )
        await browser.save_screenshot(tmp_path / f"05-question-{round_number}.png")
        await browser.advance_time(295)
        while night.state.phase is Phase.PLAYING:
            await browser.advance_time(20)
        await browser.save_screenshot(tmp_path / f"06-table-results-{round_number}.png")
        await browser.open_channel("games")
        await browser.advance_time(34)
        await browser.save_screenshot(tmp_path / f"07-channel-{round_number}.png")

    assert len(night.state.get_player(0).results) == 2
    assert "Tournament results" in await browser.get_text()
    await assert_visible("08-podium", "Full standings")
