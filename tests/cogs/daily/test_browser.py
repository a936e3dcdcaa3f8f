"""The daily quiz in the playground, by touch on a phone's viewport."""

import pytest

from cogs.daily import routes

_ATTEMPT_ID = 2
"""The calendar is the first game."""


@pytest.mark.browser
async def test_quiz_is_played_and_shared_by_touch(browser):
    await browser.run_command("/daily")
    await browser.tap_button("Start the quiz")
    for index, label in enumerate([*["Next question"] * 4, "My result"]):
        await browser.tap_custom_id(routes.ANSWER(_ATTEMPT_ID, index, 0))
        await browser.tap_button(label)
    await browser.tap_button("Share")
    text = await browser.get_text()
    assert "You are number 1 of 1." in text
    assert text.count("Streak: 1 day") == 2
