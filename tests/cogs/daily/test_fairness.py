"""Neither an erasure nor a refused picture changes a member's one timed try."""

import pytest

from cogs.daily import question_screens, routes
from tests.cogs.daily.driver import (
    answer_question,
    compute_seconds_until,
    load_attempt,
    play_quiz,
    start_attempt,
)
from tests.cogs.privacy.test_erasure import erase_user_data
from tests.harness.database_helpers import find_tables_containing


async def test_start_after_erasure_is_refused_until_the_next_day(server, ada):
    await play_quiz(server, ada, correct_count=0)
    await erase_user_data(ada)
    assert "deleted your data today" in (await start_attempt(ada)).text
    assert not await find_tables_containing(server, ada.id)
    assert "Question 1 of 5" in (await start_attempt(server.add_member("Bo"))).text
    await server.advance_time(compute_seconds_until(server, 0) + 1)
    assert "Question 1 of 5" in (await start_attempt(ada)).text


@pytest.fixture
def refuse_next_picture(server, monkeypatch):
    """Give every question a picture, and return a function that fails the next upload."""
    build_picture = question_screens.build_question_picture

    async def load_image(_name):
        return b"image"

    monkeypatch.setattr(
        question_screens,
        "build_question_picture",
        lambda _picture, **options: build_picture(f"{'0' * 32}.png", **options),
    )
    monkeypatch.setattr(server.bot.rest_client, "load_image", load_image)

    def inject_failures():
        server.inject_failure("POST", "/interactions/*/callback", status=403, code=400001)
        server.inject_failure("PATCH", "/webhooks/*", status=403, code=400001, times=None)

    return inject_failures


@pytest.mark.parametrize("answer_count", [0, 1])
async def test_refused_picture_costs_no_question(server, ada, refuse_next_picture, answer_count):
    if answer_count:
        screen = await answer_question(server, ada, await start_attempt(ada))
    else:
        screen = await ada.run_slash_command("daily")
    refuse_next_picture()
    assert "Attach Files" in (await ada.click_button(screen.buttons[0], on=screen)).text
    await server.advance_time(120)
    server.clear_failures()
    screen = await ada.run_slash_command("daily")
    if answer_count:
        await ada.click_button("Next question", on=screen)
    assert f"Question {answer_count + 1} of 5" in screen.text
    assert "Time is up" in screen.text
    await server.advance_time(4)
    attempt = await load_attempt(server, screen)
    await answer_question(server, ada, screen)
    assert [answer.is_correct for answer in attempt.state.answers] == [True] * (answer_count + 1)
    assert attempt.state.answers[-1].seconds == pytest.approx(4, abs=0.1)


async def test_refused_picture_of_a_seen_question_gives_no_time(server, ada, refuse_next_picture):
    attempt = await load_attempt(server, screen := await start_attempt(ada))
    refuse_next_picture()
    assert "Attach Files" in (await ada.send_raw_interaction(routes.OPEN(), on=screen)).text
    await server.advance_time(120)
    assert [answer.pick for answer in attempt.state.answers] == [None]
