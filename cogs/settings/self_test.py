"""Makes each kind of Discord call that the games use, and then deletes what it created."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.request_queue import RequestQueue
from bot.discord_api.rest_client import API_ERRORS, RestClient
from bot.i18n.translation import _, use_language
from bot.interactions.context import InteractionContext
from bot.messaging.sender import MessageSender
from bot.ui.components import build_container_screen, build_image, build_text, build_text_screen
from bot.ui.screen import Attachment, Screen
from cogs.settings.self_test_report import Check, CheckResult, SelfTestReport
lazy from bot.charts.canvas import MARGIN_PIXELS, Canvas

log = logging.getLogger(__name__)

CALL_TIMEOUT_SECONDS = 15
_THREAD_IDLE_MINUTES = 60
_IMAGE_HEIGHT_PIXELS = 120
_THREAD_PARENT_TYPES = (discord.ChannelType.text.value, discord.ChannelType.news.value)

type Call = Callable[[], Awaitable[object]]


class SelfTest:
    """One run, in the channel of the deferred interaction `ctx`. It changes no setting."""

    def __init__(
        self,
        ctx: InteractionContext,
        *,
        clock: Clock,
        tasks: BackgroundTasks,
        rest_client: RestClient,
        request_queue: RequestQueue,
        message_sender: MessageSender,
    ) -> None:
        self._ctx = ctx
        self._clock = clock
        self._tasks = tasks
        self._rest_client = rest_client
        self._request_queue = request_queue
        self._message_sender = message_sender
        self._token: str = ctx.payload["token"]
        self._report = SelfTestReport()
        self._cleanup_calls: list[Call] = []
        self._is_finished = False
        self._post_id = self._reply_id = self._thread_id = 0

    async def run(self) -> SelfTestReport:
        """Run every check whose prerequisite passed, clean up, and return the results."""
        image = Attachment("test.png", await asyncio.to_thread(_render_image))
        try:
            await self._run_check(Check.DEFERRED_IMAGE, partial(self._show_progress, image))
            if await self._run_check(Check.POST, self._post_message):
                await self._run_check(Check.EDIT, partial(self._edit_message, self._post_id))
                await self._run_check(Check.POST_IMAGE, partial(self._post_image, image))
            if await self._run_check(Check.REPLY, self._post_reply):
                await self._run_check(Check.TOKEN_EDIT, self._edit_reply_by_token)
                await self._run_check(Check.REPLY_EDIT, partial(self._edit_message, self._reply_id))
            supports_threads = self._ctx.payload["channel"].get("type") in _THREAD_PARENT_TYPES
            if supports_threads and await self._run_check(Check.THREAD, self._create_thread):
                await self._run_check(Check.THREAD_POST, self._post_in_thread)
            await self._run_check(Check.DM, self._send_dm)
        finally:
            self._is_finished = True
            await self._clean_up()
        return self._report

    async def _run_check(self, check: Check, call: Call) -> bool:
        """Run `call` with a timeout, record its result under `check`, and return its success."""

        async def call_and_clean_up_if_late() -> None:
            """Run `call`, and delete what it created if the test has already finished."""
            await call()
            if self._is_finished:
                await self._clean_up()

        error = await self._call_with_timeout(call_and_clean_up_if_late)
        self._report.results.append(CheckResult(check, error))
        return error is None

    async def _call_with_timeout(self, call: Call) -> Exception | None:
        """Return the error of `call`, if any. A late call is never cancelled: that can deadlock."""
        finished = asyncio.Event()

        async def capture_error() -> Exception | None:
            """Await the call and return its API error or None, always setting `finished`."""
            try:
                await call()
            except API_ERRORS as error:
                return error
            finally:
                finished.set()
            return None

        task = self._tasks.start_task(capture_error())
        await self._clock.wait_for_event(finished, CALL_TIMEOUT_SECONDS)
        return await task if finished.is_set() else TimeoutError()

    async def _clean_up(self) -> None:
        """Run the cleanup calls in reverse order, recording any failure in the report."""
        while self._cleanup_calls:
            error = await self._call_with_timeout(self._cleanup_calls.pop())
            if error and classify_error(error) not in (
                ApiErrorKind.MESSAGE_GONE,
                ApiErrorKind.CHANNEL_GONE,
            ):
                log.warning("The self-test could not delete a message or thread: %r", error)
                self._report.is_cleanup_incomplete = True

    async def _call_paced[T](self, call: Callable[..., Awaitable[T]], *args: object) -> T:
        """Await `call` with `args` once the request queue admits it."""
        with await self._request_queue.admit_request(Priority.NOTIFICATION, self):
            return await call(*args)

    async def _show_progress(self, image: Attachment) -> None:
        """Update the interaction's message to a "Testing" caption with `image`."""
        await self._ctx.update_message(_render_image_screen(_("Testing this channel…"), image))

    async def _send_temporary_message(self, channel_id: int, screen: Screen, check: Check) -> int:
        """Send `screen`, register its deletion for cleanup and return the message ID."""
        nonce_key = f"self-test:{self._ctx.payload['id']}:{check.name}"
        message_id = await self._message_sender.send_message(channel_id, screen, nonce_key)
        delete = partial(self._call_paced, self._rest_client.delete_message, channel_id, message_id)
        self._cleanup_calls.append(delete)
        return message_id

    async def _post_message(self) -> None:
        """Post the test message in the channel and store its ID."""
        screen = build_text_screen(self._format_message())
        self._post_id = await self._send_temporary_message(self._ctx.channel_id, screen, Check.POST)

    async def _post_image(self, image: Attachment) -> None:
        screen = _render_image_screen(self._format_message(), image)
        await self._send_temporary_message(self._ctx.channel_id, screen, Check.POST_IMAGE)

    async def _edit_message(self, message_id: int) -> None:
        """Edit the test message to show a check mark."""
        screen = build_text_screen(self._format_message("✅"))
        await self._call_paced(
            self._rest_client.edit_message, self._ctx.channel_id, message_id, screen
        )

    async def _post_reply(self) -> None:
        """Send a public follow-up, store its ID and register its deletion for cleanup."""
        screen = build_text_screen(self._format_message())
        self._reply_id = await self._rest_client.send_followup(self._token, screen, ephemeral=False)
        self._cleanup_calls.append(
            partial(self._rest_client.delete_followup, self._token, self._reply_id)
        )

    async def _edit_reply_by_token(self) -> None:
        """Edit the test reply with the interaction's token."""
        await self._rest_client.edit_with_token(
            self._token, build_text_screen(self._format_message("✏️")), self._reply_id
        )

    async def _create_thread(self) -> None:
        """Create the test thread, store its ID and register its removal for cleanup."""
        with use_language(self._ctx.guild_language):
            name = _("Channel test")
        self._thread_id = await self._message_sender.create_thread(
            self._ctx.channel_id, name, auto_archive_minutes=_THREAD_IDLE_MINUTES
        )
        self._cleanup_calls.append(self._remove_thread)

    async def _remove_thread(self) -> None:
        """Delete the test thread or, lacking permission, report it and try to archive it."""
        if self._ctx.bot_permissions.manage_threads:
            await self._call_paced(self._rest_client.delete_thread, self._thread_id)
            return
        self._report.remaining_thread_id = self._thread_id
        # An unarchived thread expires after _THREAD_IDLE_MINUTES anyway.
        with suppress(*API_ERRORS):
            await self._call_paced(self._rest_client.archive_thread, self._thread_id)

    async def _post_in_thread(self) -> None:
        await self._send_temporary_message(
            self._thread_id, build_text_screen(self._format_message()), Check.THREAD_POST
        )

    async def _send_dm(self) -> None:
        """Send the test message to the user by DM and register its deletion for cleanup."""
        # `MessageSender.send_dm` would hide the error and change the moderator's settings.
        channel_id = await self._call_paced(self._rest_client.create_dm_channel, self._ctx.user_id)
        await self._send_temporary_message(
            channel_id, build_text_screen(self._format_message()), Check.DM
        )

    def _format_message(self, emoji: str = "🧪") -> str:
        """Return the test message's text in the guild's language, prefixed by `emoji`."""
        with use_language(self._ctx.guild_language):
            return f"{emoji} " + _("This is a test. I will delete it in a moment.")


def _render_image() -> bytes:
    """Render the test image, the word "Singularity", as PNG bytes."""
    canvas = Canvas(_IMAGE_HEIGHT_PIXELS)
    canvas.draw_text((MARGIN_PIXELS, _IMAGE_HEIGHT_PIXELS / 2), "Singularity", 56)
    return canvas.encode_png()


def _render_image_screen(caption: str, image: Attachment) -> Screen:
    """Render `caption` above `image`, as a screen whose upload must not be dropped."""
    screen = build_container_screen(
        build_text(caption), build_image(image, "Singularity"), files=[image]
    )
    screen.requires_files = True
    return screen
