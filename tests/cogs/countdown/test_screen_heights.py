"""The heights of a turn's screens in Chromium at 390 x 720. Run with `-s` to print them."""

import re

import pytest

from bot.i18n.translation import _, use_language
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from engine.countdown.computer.planner import suggest_plan
from engine.countdown.model.public_state import Doomsday, Impediment
from engine.countdown.views.view import create_view
from tests.harness.browser import VIEWPORT, open_browser

pytestmark = pytest.mark.browser

SEAT = 1


def enlarge_game(transaction):
    """Give the game both Challenges and six computer projects."""
    board = transaction.state.board
    board.options = board.options.model_copy(update={"ratio": (6, 1)})
    board.doomsday, board.impediment = Doomsday("Doomsday Clock", ""), Impediment("Impediment", "")


def apply_suggested_plan(transaction):
    transaction.apply_command(suggest_plan(create_view(transaction.state, SEAT)))


@pytest.mark.parametrize("language", ["en", "es", "tr"])
async def test_turn_screens_and_ending_of_daily_game_fit_viewport(language, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda _bit_count: 1)
    with use_language(language):
        create_label, plan_label = _("Create game"), _("Suggest a plan")
        more_label, report_label, home_label = _("More…"), _("Report"), _("Dashboard")
    heights = {}
    async with open_browser(language=language) as browser:

        async def record_height(name):
            message = browser.messages.locator(".channel-message").last
            await message.evaluate(
                "node => Promise.all([...node.querySelectorAll('img')].map(img => img.decode()))"
            )
            heights.setdefault(name, []).append(round((await message.bounding_box())["height"]))

        await browser.run_command("/countdown create")
        await browser.tap_button(create_label)
        await browser.advance_time(1)
        game_service = browser.bot.game_service
        (game,) = game_service.cache
        await game_service.run_transaction(game, enlarge_game)
        await browser.tap_custom_id(routes.JOIN(game.id))
        await browser.tap_button(re.compile(r"\.com"))
        await browser.submit_form({})
        for turn in (1, 8, 22):
            while game.state.board.turn < turn:
                if game.state.board.turn:
                    await game_service.run_transaction(game, apply_suggested_plan)
                await browser.advance_time(
                    game.state.deadline - browser.simulator.now().timestamp() + 5
                )
            await browser.run_command("/countdown play")
            await record_height("dashboard")
            await browser.tap_button(plan_label)
            await record_height("dashboard with Undo")
            for tab in (Tab.VOTES, Tab.DEALS, Tab.REPORT) if turn > 1 else ():
                if tab is Tab.REPORT:
                    await browser.select_options(more_label, report_label)
                else:
                    await browser.tap_custom_id(routes.SHOW_TAB(game.id, tab))
                await record_height(tab.value)
                await browser.tap_button(home_label)
        await game_service.stop_game(game.id)
        await browser.advance_time(5)
        await browser.run_command("/countdown play")
        await record_height("ending")
    print(language, heights)  # noqa: T201
    assert max(map(max, heights.values())) <= VIEWPORT["height"], heights
