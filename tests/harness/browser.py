"""Drives the playground in Chromium by touch, on a phone's viewport.

Use the `browser` fixture in a test marked `browser`, or in a script:

    async with open_browser(language="es") as browser:
        await browser.run_command("/countdown create length:month")
        await browser.tap_button("Time")                  # the newest button with this label
        await browser.submit_form({"Time zone": "Tokyo"})
        await browser.select_options("Add computer", "Easy")
        await browser.advance_time(20)                    # time is virtual
        await browser.open_channel("Direct messages")
        await browser.save_screenshot("screen.png")

`browser.page` is Playwright's page, and `browser.bot` is the bot.
"""

import re
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright
from simcord.components import walk_components

from bot.playground.session import open_playground

VIEWPORT = {"width": 390, "height": 720}
TIMEOUT_MILLISECONDS = 60_000
CHROMIUM_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@asynccontextmanager
async def open_browser(**playground_options):
    """Start a playground with `playground_options` and open it. A script error fails on exit."""
    executable_path = shutil.which("chromium")
    assert executable_path, "chromium is not on PATH"
    async with (
        open_playground(**playground_options) as playground,
        async_playwright() as playwright,
        await playwright.chromium.launch(
            executable_path=executable_path, args=CHROMIUM_ARGUMENTS
        ) as chromium,
    ):
        page = await chromium.new_page(viewport=VIEWPORT, has_touch=True, is_mobile=True)
        page.set_default_timeout(TIMEOUT_MILLISECONDS)
        script_errors = []
        page.on("pageerror", lambda error: script_errors.append(error))
        await page.goto(playground.url)
        browser = Browser(playground, page)
        await browser.wait_until_idle()
        yield browser
        assert not script_errors, script_errors


class Browser:
    def __init__(self, playground, page):
        self.page = page
        self.composer = page.locator("#channel-composer-input")
        self.send_button = page.locator("#send-message")
        self.messages = page.locator("#channel-message-list")
        self.simulator = playground.environment
        self._playground = playground

    @property
    def bot(self):
        return self.simulator.bot

    async def get_text(self):
        """Return the text of every message in the open channel."""
        return await self.messages.inner_text()

    def find_button(self, label):
        """Locate the newest enabled button whose label is `label`, a string or a pattern."""
        pattern = re.compile(f"^{re.escape(label)}$") if isinstance(label, str) else label
        caption = self.page.locator(".button-label", has_text=pattern)
        return self.messages.locator("button:enabled", has=caption).last

    async def type_text(self, text):
        """Replace the composer's content with `text`, without sending it."""
        await self.composer.tap()
        await self.composer.fill(text)

    async def run_command(self, text):
        """Type `text`, such as "/countdown create hour:7", and tap Send."""
        await self.type_text(text)
        await self.tap_element(self.send_button)

    async def tap_element(self, locator):
        """Tap `locator` and wait for the bot's response to be rendered."""
        await locator.tap()
        await self.advance_time(0)

    async def tap_button(self, label):
        await self.tap_element(self.find_button(label))

    async def tap_custom_id(self, custom_id):
        """Tap the newest button with `custom_id`, for labels that a test cannot predict."""
        message_id, label = max(
            (message.id, component["label"])
            for messages in self.simulator.backend.messages.values()
            for message in messages.values()
            for component in walk_components(message.components)
            if component.get("custom_id") == custom_id
        )
        buttons = self.messages.locator(f'button[data-control-key^="message:{message_id}:"]')
        await self.tap_element(buttons.filter(has=self.page.get_by_text(label, exact=True)))

    async def select_options(self, menu_text, *labels):
        """In the newest select menu that shows `menu_text`, tap the options with `labels`."""
        menu = self.messages.locator(".select-trigger", has_text=menu_text).last
        await self._tap_options(menu, labels)
        await self.advance_time(0)

    async def submit_form(self, values):
        """Fill in the open form and submit it.

        `values` maps a part of a field's label to its text, or to the label(s) of its options.
        """
        form = self.page.locator(".modal-dialog")
        for label, value in values.items():
            field = form.locator(".modal-field", has_text=label).first
            labels = [value] if isinstance(value, str) else value
            if await field.locator(".modal-input").count():
                await field.locator(".modal-input").fill(value)
            elif await field.locator(".select-trigger").count():
                await self._tap_options(field.locator(".select-trigger"), labels)
            else:
                for option_label in labels:
                    await field.locator(".modal-choice", has_text=option_label).first.tap()
        await self.tap_element(form.get_by_role("button", name="Submit"))

    async def open_channel(self, name):
        """Tap the last tab (channel, thread or DM) whose name contains `name`."""
        tab = self.page.locator("#channel-tabs button", has_text=name).last
        await tab.tap()
        await tab.and_(self.page.locator('[aria-current="true"]')).wait_for()
        await self.advance_time(0)

    async def advance_time(self, seconds):
        """Advance the clocks of the bot and the page by `seconds`, and render the result."""
        await self.wait_until_idle()
        now = self.simulator.now().timestamp() + seconds
        await self._playground.advance_to(now)
        await self.page.clock.set_fixed_time(now)
        # The hidden Refresh button saves waiting for the page's next poll.
        await self.page.locator("#refresh").dispatch_event("click")
        await self.wait_until_idle()

    async def wait_until_idle(self):
        await self.page.wait_for_function(
            "() => { const status = window.simcordPreview;"
            " return status?.ready && status.awaitingRevision === null; }"
        )

    async def save_screenshot(self, path):
        await self.page.screenshot(path=path)

    async def _tap_options(self, menu, labels):
        await menu.tap()
        popup = self.page.locator(".preview-select.is-open")
        for label in labels:
            await popup.locator(".select-option", has_text=label).first.tap()
        if await popup.locator(".select-apply").count():
            await popup.locator(".select-apply").tap()
