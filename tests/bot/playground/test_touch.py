"""The playground in Chromium, by touch at 390 x 720. Screenshots are saved in `tmp_path`."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image
from playwright.async_api import expect

from cogs.help import routes as help_routes
from cogs.help.topics import collect_topics
from cogs.trivia import routes
from engine.trivia.model.state import Control, DuelPhase
from tests.harness.browser import TIMEOUT_MILLISECONDS, open_browser

pytestmark = pytest.mark.browser
expect.set_options(timeout=TIMEOUT_MILLISECONDS)

MAX_STEP_COUNT = 120


def get_player_seat(game):
    return next(seat.number for seat in game.state.seats if seat.control is Control.PERSON)


def get_correct_index(deal):
    return deal[1].index("0")


async def test_trivia_duel_played_by_touch_is_won(browser, tmp_path):
    await browser.tap_element(browser.page.locator("#hint button", has_text="/trivia start"))
    await browser.tap_button("Join")
    await browser.select_options("Add computer", "Easy")
    await browser.tap_button("Begin")
    await browser.advance_time(1)
    await browser.tap_button("Play")
    (game,) = browser.bot.game_service.cache
    player = get_player_seat(game)
    (rival,) = (seat.number for seat in game.state.seats if seat.number != player)
    for _ in range(game.state.get_required_charge(player)):
        seat = game.state.get_seat(player)
        index = get_correct_index(seat.presented)
        await browser.tap_custom_id(routes.ANSWER(game.id, player, seat.question_count, index))
    await browser.save_screenshot(tmp_path / "panel.png")
    await browser.tap_button("Attack")
    await browser.tap_custom_id(routes.ATTACK(game.id, rival))
    await browser.advance_time(1)
    await browser.save_screenshot(tmp_path / "attack.png")
    await browser.open_channel("Arena")
    await browser.tap_button("Ready")

    answered_rounds = set()
    for _ in range(MAX_STEP_COUNT):
        await browser.advance_time(3)
        if game.state.is_over:
            break
        duel = game.state.find_collective_duel(player)
        if duel.phase is DuelPhase.QUESTION and duel.round not in answered_rounds:
            answered_rounds.add(duel.round)
            await browser.advance_time(1)
            await browser.save_screenshot(tmp_path / "duel.png")
            index = get_correct_index(duel.presented)
            await browser.tap_custom_id(routes.COMMIT(game.id, duel.id, duel.round, index))
    await browser.advance_time(3)
    await browser.save_screenshot(tmp_path / "victory.png")
    assert game.state.get_seat(rival).leader == player
    assert "One collective holds every model, and you are in it!" in await browser.get_text()


async def test_countdown_turn_played_by_touch_advances(browser, tmp_path):
    await browser.run_command("/countdown create length:Solo practice")
    await browser.tap_button("Create game")
    await browser.tap_button(re.compile(r"\.mil"))
    await browser.save_screenshot(tmp_path / "form.png")
    await browser.submit_form({"Project name": "Touch Labs"})
    assert "Turn 1 runs when you press Ready" in await browser.get_text()
    await browser.tap_button("Suggest a plan")
    await browser.tap_button("Ready")
    await browser.advance_time(1)
    await browser.save_screenshot(tmp_path / "dashboard.png")
    text = await browser.get_text()
    assert "Touch Labs" in text
    assert "Turn 2 runs when you press Ready" in text


async def test_send_button_every_command_stays_in_the_viewport(browser):
    await browser.type_text("/")
    names = browser.page.locator(".command-entry strong")
    await names.first.wait_for()
    commands = await names.all_inner_texts()
    assert {"/trivia stop", "/trivia move", "/help"} <= set(commands)
    for command in commands:
        await browser.type_text(command)
        await names.get_by_text(command, exact=True).tap()
        await expect(browser.send_button, command).to_be_in_viewport(ratio=1)
        await browser.page.get_by_label("Exit command mode").dispatch_event("click")


async def test_composer_typed_command_runs_and_is_never_posted(browser):
    await browser.run_command("/trivia stop")
    assert "No trivia game is running" in await browser.get_text()
    await expect(browser.composer).to_have_value("")

    await browser.run_command("/Countdown  create time_zone: Tokyo hour:7 ")
    assert "at 7:00 (Asia/Tokyo)" in await browser.get_text()

    await browser.run_command("/countdown create hour:24")
    await expect(browser.page.locator(".command-error")).to_contain_text("outside the allowed")
    await browser.tap_element(browser.page.get_by_label("Exit command mode"))

    await browser.run_command("/trivia strat")
    await expect(browser.page.locator("#command-error")).to_be_visible()
    await expect(browser.composer).to_have_value("/trivia strat")

    await browser.run_command("good luck")
    await expect(browser.page.locator("#command-error")).to_be_hidden()
    text = await browser.get_text()
    assert "good luck" in text
    assert not re.search(r"^/\w", text, re.MULTILINE)


async def test_autocomplete_empty_option_offers_choices(browser, tmp_path):
    await browser.type_text("/countdown cre")
    await browser.page.locator(".command-entry").first.tap()
    suggestions = browser.page.locator(".command-suggestion")
    await suggestions.filter(has_text="time_zone").tap()
    choice = suggestions.filter(has_text="/").first
    time_zone = await choice.inner_text()
    await browser.save_screenshot(tmp_path / "autocomplete.png")
    await browser.tap_element(choice)
    await browser.tap_element(browser.send_button)
    assert f"({time_zone})" in await browser.get_text()


async def test_multi_select_open_shows_a_count_and_applies(browser):
    await browser.run_command("/trivia start")
    await browser.messages.locator(".select-trigger", has_text="Categories").tap()
    footer = browser.page.locator(".select-draft-actions")
    await expect(footer).to_contain_text(re.compile(r"^0 / \d+"))
    assert "SimCord" not in await browser.messages.inner_html()
    await browser.tap_element(footer.get_by_text("Cancel"))
    await browser.select_options("Categories", "Geography", "History")
    await expect(browser.messages.locator(".select-chip")).to_have_text(["Geography", "History"])


async def test_edited_marker_message_without_header_clears_the_time(browser, tmp_path):
    async def post_and_edit():
        channel = next(browser.bot.get_all_channels())
        await channel.send("First")
        await (await channel.send("Second")).edit(content="Second, corrected")

    await browser.simulator.run_to_completion(post_and_edit())
    await browser.advance_time(0)
    marker = browser.page.locator(".message-edited-compact").last
    await marker.hover()
    await browser.save_screenshot(tmp_path / "edited.png")
    marker_box = await marker.bounding_box()
    time_box = await marker.locator("..").locator(".message-gutter-time").bounding_box()
    assert marker_box["x"] >= time_box["x"] + time_box["width"]


async def test_import_preview_with_picture_keeps_save_button_in_viewport(browser, tmp_path):
    picture, archive_path = BytesIO(), tmp_path / "flags.zip"
    Image.new("RGB", (600, 400), "red").save(picture, "PNG")
    with ZipFile(archive_path, "w") as archive:
        archive.writestr("a.csv", "Question,Correct Answer,Wrong 1,Picture\nColor?,Red,Blue,a.png")
        archive.writestr("a.png", picture.getvalue())
    await browser.run_command("/help")
    await browser.run_command("/questions import")
    await browser.page.locator("#channel-composer input[type=file]").set_input_files(archive_path)
    await browser.tap_element(browser.send_button)
    await browser.advance_time(1)
    await expect(browser.messages.locator(".component-container img").last).to_be_visible()
    # Reproduces an image that loads between a scroll to the bottom and that scroll's event.
    await browser.page.evaluate(
        """() => {
          const timeline = document.querySelector("#channel-timeline");
          [...document.querySelectorAll(".component-container")].at(-1).style.paddingTop = "300px";
          timeline.dispatchEvent(new Event("scroll"));
        }"""
    )
    await expect(browser.find_button("Save pack")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("language", ["es", "tr"])
async def test_help_and_guild_settings_headings_stay_in_viewport(language):
    async def assert_heading_in_viewport():
        screen = browser.messages.locator(".component-container").last
        await expect(screen.locator(".markdown-heading").first).to_be_in_viewport(ratio=1)

    async with open_browser(language=language) as browser:
        for command in ("/settings", "/help"):
            await browser.run_command(command)
            await assert_heading_in_viewport()
        for key, topic in collect_topics(browser.bot.game_service.adapters).items():
            for page_index in range(len(topic.pages)):
                await browser.tap_custom_id(help_routes.PAGE(key, page_index))
                await assert_heading_in_viewport()
            await browser.tap_custom_id(help_routes.CONTENTS())
