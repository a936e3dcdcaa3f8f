"""Property tests: the figures on the screens add up, as read back from their text."""

import re
from collections import Counter

import pytest

from benchmarks.fake_discord.models import walk_components
from bot.i18n.translation import use_language
from cogs.countdown.screens.common.render_context import RenderContext
from cogs.countdown.screens.dashboard import render_dashboard_screen
from cogs.countdown.screens.orders.queue import render_order_screen, render_queue_screen
from cogs.countdown.screens.orders.turn_report import format_report
from cogs.countdown.text.glossary import format_number
from engine.countdown.views.view import create_view
from engine.game import Tick
from tests.cogs.countdown.driver import navigate_to, open_dashboard, read_all_pages, start_game
from tests.engine.countdown.command_generator import (
    create_populated_game,
    generate_commands,
    try_command,
)


def normalize_text(text):
    return text.replace("\N{NO-BREAK SPACE}", " ").replace("−", "-")


def get_screen_text(screen):
    return "\n".join(part.get("content", "") for part in walk_components(screen.components))


def sum_matches(pattern, text):
    return sum(map(int, re.findall(pattern, text, re.MULTILINE)))


def assert_forecast_adds_up(text):
    """Check the text of the Orders screen, and return its total of action points."""
    text = normalize_text(text)
    total = sum_matches(r"Your (\d+) AP are shared", text)
    assert (
        sum_matches(r"^-# (-?\d+) AP", text) + sum_matches(r"(\d+) AP will be lost", text) == total
    ), text
    assert sum_matches(r"^\*\*(\d+)%\*\*", text) == 100, text
    return total


def assert_report_adds_up(text):
    """Check the text of a report, and return its total of action points."""
    text = normalize_text(text)
    total, ratings, multiplier = map(
        int, re.search(r"(\d+) AP\*\* = .*\((\d+)\) × (\d+)", text).groups()
    )
    assert total == ratings * multiplier
    lost, passed = sum_matches(r"^(\d+) AP w\w+ lost", text), 0
    balances = re.findall(r"^-# (share .*) → (.*)$", text, re.MULTILINE)
    for income, expenses in balances:
        assert sum_matches(r"\d+", income) == sum_matches(r"\d+", expenses), text
        assert sum_matches(r"left over (\d+)", income) == passed, text
        passed = sum_matches(r"passed on (\d+)", expenses)
    assert lost == (passed if balances else total), text
    if balances:
        assert sum_matches(r"^-# share (\d+)", text) == total, text
        assert sum_matches(r"^\*\*(\d+)%\*\*", text) == 100, text
    return total


def parse_stock_changes(text, name):
    text, name = normalize_text(text), re.escape(name)
    return (
        sum_matches(rf"(?<!: ){name} ([+-]\d+)", text)
        + sum_matches(rf"You stole (\d+) {name} ", text)
        - sum_matches(rf"Someone stole (\d+) {name}\.", text)
    )


def expand_repeated_lines(lines):
    for line in "\n".join(lines).splitlines():
        count = re.search(r" ×(\d+)$", line)
        yield from [line] * (int(count[1]) if count else 1)


def test_screens_after_random_commands_account_for_all_points_and_stocks():
    case_counts = sum(map(check_random_game, range(6)), Counter())
    assert {name for name, count in case_counts.items() if count >= 3} == {
        "shortage",
        "left over",
        "accepted",
    }


def check_random_game(seed):
    """Check every project's screens in each turn, and return how often each case occurred."""
    game, case_counts = create_populated_game(seed), Counter()
    private_states = game.state.private_states
    if seed % 3 == 0:  # Small stocks cause shortages.
        for private_state in private_states.values():
            private_state.stocks = dict.fromkeys(private_state.stocks, 1)
    previous_stocks = {seat: dict(state.stocks) for seat, state in private_states.items()}
    for command in generate_commands(game, seed):
        if not isinstance(command, Tick):
            try_command(game.state, command, game.now)
            continue
        for seat, private_state in private_states.items():
            if not private_state.queue:
                continue
            render_context = RenderContext(1, create_view(game.state, seat), {})
            text = normalize_text(get_screen_text(render_queue_screen(render_context)))
            total = assert_forecast_adds_up(text)
            assert f"**{total} AP**" in get_screen_text(render_dashboard_screen(render_context))
            render_order_screen(render_context, private_state.queue[0].action)
            stocks = {
                game.board.materials[key].name: value for key, value in private_state.stocks.items()
            }
            for name, held in re.findall(
                r"You need \d+ (.+?)(?: and have|\. You hold) (\d+)", text
            ):
                assert int(held) == stocks.get(name, 0), text
                case_counts["shortage"] += 1
        try_command(game.state, command, game.now)
        for seat, private_state in private_states.items():
            lines = format_report(RenderContext(1, create_view(game.state, seat), {}))
            text = normalize_text("\n".join(expand_repeated_lines(lines)))
            assert_report_adds_up(text)
            for material in game.board.materials.values():
                change = private_state.stocks.get(material.id, 0) - previous_stocks[seat].get(
                    material.id, 0
                )
                assert parse_stock_changes(text, material.name) == change, text
            previous_stocks[seat] = dict(private_state.stocks)
            case_counts.update(phrase for phrase in ("left over", "accepted") if phrase in text)
    return case_counts


async def test_forecast_and_report_through_bot_show_same_total(server):
    driver = await start_game(server, (".com",), ratio="3:1")
    (ada,) = driver.players
    for _ in range(12):
        queue = await navigate_to(ada, "Suggest a plan", "Orders")
        total = assert_forecast_adds_up(queue.text)
        assert f"**{total} AP**" in (await open_dashboard(ada)).text
        await driver.advance_turn()
        assert assert_report_adds_up(await read_all_pages(ada, "Report")) == total


@pytest.mark.parametrize(("language", "expected"), [("en", "2.7"), ("es", "2,7"), ("tr", "2,7")])
def test_format_number_uses_decimal_separator_of_language(language, expected):
    with use_language(language):
        assert (format_number(2.68), format_number(1200.0)) == (expected, "1200")
