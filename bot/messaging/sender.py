"""Rate-limited sending of one-off messages and DMs, and thread creation."""

import logging
from collections.abc import Callable

from bot.core.clock import Clock
from bot.core.errors import JobDeferredError
from bot.core.work_slots import release_work_slot
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.request_queue import RequestQueue
from bot.discord_api.rest_client import API_ERRORS, RestClient
from bot.repositories.outbox import OutboxJob
from bot.repositories.settings import SettingsRepository, UserSettings
from bot.ui.screen import Screen

log = logging.getLogger(__name__)

MAX_NEW_DM_CHANNELS_PER_SECOND = 2
"""Discord documents no limit, but rejects a bot that opens dozens of DMs at once."""
MAX_DEFERRAL_SECONDS = 45 * 60
"""How long a post waits for a channel's live panels, which is longer than almost every game."""


class MessageSender:
    """Sends one-off messages under the rate limit. Methods may raise `API_ERRORS`."""

    def __init__(
        self,
        rest_client: RestClient,
        request_queue: RequestQueue,
        user_settings: SettingsRepository[UserSettings],
        clock: Clock,
    ) -> None:
        self.panel_locators: list[Callable[[int], set[int]]] = []
        """Each returns, for a guild ID, the channels in which a game has live panels."""
        self._clock = clock
        self._rest_client = rest_client
        self._request_queue = request_queue
        self._dm_queue = RequestQueue(clock, MAX_NEW_DM_CHANNELS_PER_SECOND)
        self._user_settings = user_settings

    async def close(self) -> None:
        """Stop the rate limiter for new DM channels."""
        await self._dm_queue.close()

    def defer_job_under_panel(self, job: OutboxJob, channel_id: int) -> None:
        """Raise `JobDeferredError` if a post in `channel_id` would push a live panel out of view.

        A `job` that is overdue by `MAX_DEFERRAL_SECONDS` is not deferred again.
        """
        if self._clock.now() < job.due_at + MAX_DEFERRAL_SECONDS and any(
            channel_id in list_channel_ids(job.guild_id) for list_channel_ids in self.panel_locators
        ):
            raise JobDeferredError

    async def send_message(
        self,
        channel_id: int,
        screen: Screen,
        idempotency_key: str,
        priority: Priority = Priority.NOTIFICATION,
    ) -> int:
        """Send a message to the channel once per `idempotency_key` and return its ID."""
        with await self._request_queue.admit_request(priority, ("send", channel_id)):
            return await self._rest_client.send_message(channel_id, screen, idempotency_key)

    async def edit_message(self, channel_id: int, message_id: int, screen: Screen) -> None:
        """Replace the content of a message that `send_message` sent."""
        with await self._request_queue.admit_request(Priority.NOTIFICATION, ("edit", channel_id)):
            await self._rest_client.edit_message(channel_id, message_id, screen)

    async def create_thread(
        self,
        channel_id: int,
        name: str,
        *,
        auto_archive_minutes: int,
        priority: Priority = Priority.NOTIFICATION,
    ) -> int:
        """Create a public thread and return its ID.

        The request can block for minutes. Callers may stop waiting, but must not cancel it.
        """
        with await self._request_queue.admit_request(priority, ("thread", channel_id)):
            return await self._rest_client.create_thread(channel_id, name, auto_archive_minutes)

    async def discard_thread(self, thread_id: int) -> None:
        """Archive an unused thread of the bot. Deleting it would need Manage Threads."""
        try:
            with await self._request_queue.admit_request(Priority.BACKGROUND, thread_id):
                await self._rest_client.archive_thread(thread_id)
        except API_ERRORS as error:
            log.warning("Failed to archive the unused thread %d: %s", thread_id, error)

    async def send_dm(self, user_id: int, screen: Screen, idempotency_key: str) -> bool:
        """Send a DM that the player asked for, and return whether it was delivered.

        Only a closed DM turns the player's DMs off. Failures that a retry can fix are raised.
        """
        settings = await self._user_settings.get_settings(user_id)
        if settings.dms_closed:
            return False
        try:
            await self._send_dm(user_id, settings.dm_channel, screen, idempotency_key)
        except API_ERRORS as error:
            failure = classify_error(error)
            if failure.is_retryable:
                raise
            if failure is ApiErrorKind.DMS_CLOSED:
                await self._user_settings.update_existing_settings(
                    user_id, dms_closed=True, dm_channel=None
                )
            else:
                log.log(
                    failure.log_level, "Discord refused a DM; the player's DMs stay on: %s", error
                )
            return False
        return True

    async def _send_dm(
        self, user_id: int, stored_channel_id: int | None, screen: Screen, idempotency_key: str
    ) -> None:
        """Post in `stored_channel_id`, or in a new DM channel if that is None or unknown."""
        if stored_channel_id:
            try:
                await self.send_message(
                    stored_channel_id, screen, idempotency_key, Priority.BACKGROUND
                )
                return
            except API_ERRORS as error:
                if classify_error(error) is not ApiErrorKind.CHANNEL_GONE:
                    raise
        await self.send_message(
            await self._create_dm_channel(user_id), screen, idempotency_key, Priority.BACKGROUND
        )

    async def _create_dm_channel(self, user_id: int) -> int:
        """Open a DM channel at low priority, save its ID in existing settings and return it."""
        release_work_slot()
        with (
            await self._dm_queue.admit_request(Priority.BACKGROUND, user_id),
            await self._request_queue.admit_request(Priority.BACKGROUND, ("dm", user_id)),
        ):
            channel_id = await self._rest_client.create_dm_channel(user_id)
        await self._user_settings.update_existing_settings(user_id, dm_channel=channel_id)
        return channel_id
