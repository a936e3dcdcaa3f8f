"""The context of a click, modal submission or slash command, and its response methods."""

import asyncio
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from typing import Any

import discord
from discord import InteractionResponseType

from bot.core.errors import StaleComponentError, UserFacingError
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.payloads import EPHEMERAL_FLAG, get_member_name
from bot.discord_api.request_gate import RequestBlockedError
from bot.discord_api.rest_client import API_ERRORS, Payload, RestClient
from bot.discord_api.webhook_budget import Origin, SharedRateLimitError
from bot.games.live_message import TOKEN_LIFETIME_SECONDS, InteractionToken
from bot.i18n.translation import DEFAULT_LANGUAGE, _
from bot.interactions.quotas import Quota, QuotaTracker
from bot.repositories.games import Participant
from bot.repositories.settings import GuildSettings, UserSettings
from bot.ui.modals import parse_modal_values
from bot.ui.screen import Component, Screen

_MAX_ATTEMPTS = 3
_DEFAULT_GUILD_SETTINGS = GuildSettings()
_DEFAULT_USER_SETTINGS = UserSettings()


class _ResponseState(Enum):
    UNANSWERED = auto()
    DEFERRED = auto()
    """An ephemeral loading message is waiting to be replaced."""
    SOURCE_MESSAGE = auto()
    """The token edits the message that contains the component."""
    EPHEMERAL_MESSAGE = auto()
    """The token edits a new ephemeral message."""
    PUBLIC_MESSAGE = auto()
    """The token edits a new public message."""


class InteractionContext:
    """One interaction: its payload, the settings that apply, and its response state."""

    def __init__(
        self, payload: Payload, rest_client: RestClient, quota_tracker: QuotaTracker, now: float
    ) -> None:
        self.payload = payload
        self._member: Payload = payload.get("member") or {}
        self._user: Payload = self._member.get("user") or payload["user"]
        self.user_id = int(self._user["id"])
        self.guild_id = int(payload["guild_id"]) if "guild_id" in payload else None
        self.channel_id = int(payload["channel"]["id"])
        """The ID of the channel or thread in which the interaction occurred."""
        self.origin = Origin(self.guild_id, self.channel_id)
        """The guild and channel whose rate limits this interaction's token counts toward."""
        self.message_id = int(payload["message"]["id"]) if "message" in payload else None
        """The ID of the source message, or None if the interaction has none."""
        self.received_at = now
        self.token: InteractionToken | None = None
        """The token that edits the message of the latest response."""

        # The router sets these before any handler runs.
        self.language = self.guild_language = DEFAULT_LANGUAGE
        self.guild_settings = _DEFAULT_GUILD_SETTINGS
        self.user_settings = _DEFAULT_USER_SETTINGS

        self._rest_client = rest_client
        self._quota_tracker = quota_tracker
        self._state = _ResponseState.UNANSWERED
        self._response_message_id = self.message_id
        self._response_lock = asyncio.Lock()

    @staticmethod
    def from_interaction(interaction: discord.Interaction[Any]) -> InteractionContext:
        """Return the context that the router attached to a slash command's interaction."""
        ctx: InteractionContext = interaction.extras["context"]
        return ctx

    @property
    def is_rationed(self) -> bool:
        """Whether edits and follow-ups are rationed here. First responses never are."""
        return self._rest_client.webhook_budget.is_rationed(self.origin)

    @property
    def parent_id(self) -> int | None:
        """The ID of the thread's parent channel or the channel's category, if any."""
        parent = self.payload["channel"].get("parent_id")
        return int(parent) if parent else None

    @property
    def is_on_private_message(self) -> bool:
        """Whether the source message is ephemeral or in a DM."""
        message = self.payload.get("message")
        return bool(message and (message.get("flags", 0) & EPHEMERAL_FLAG or not self.guild_id))

    @property
    def participant(self) -> Participant:
        """The user's ID, display name and language."""
        name = get_member_name(self._user, self._member)
        return Participant(self.user_id, name, self.language)

    @property
    def role_ids(self) -> list[int]:
        """The member's role IDs. Empty in a DM."""
        return [int(role) for role in self._member.get("roles", ())]

    @property
    def permissions(self) -> discord.Permissions:
        """The user's permissions in the channel."""
        return discord.Permissions(int(self._member.get("permissions", 0)))

    @property
    def bot_permissions(self) -> discord.Permissions:
        """The bot's permissions in the channel."""
        return discord.Permissions(int(self.payload.get("app_permissions", 0)))

    def consume_quota(self, quota: Quota) -> None:
        """Count one action of the user against `quota`, or raise `QuotaExceededError`."""
        self._quota_tracker.consume_quota(quota, self.user_id)

    def require_guild_id(self) -> int:
        """Return the guild ID, or raise `UserFacingError` in a DM."""
        if self.guild_id is None:
            raise UserFacingError(_("This works only in a server."))
        return self.guild_id

    @property
    def selected_values(self) -> list[str]:
        """The values chosen in a select menu. They are untrusted input."""
        return [str(value) for value in self.payload["data"].get("values", ())]

    @property
    def selected_value(self) -> str:
        """The first selected value. Raises `StaleComponentError` if there is none."""
        if not self.selected_values:
            raise StaleComponentError
        return self.selected_values[0]

    def get_selected_values(self, name: str) -> list[str]:
        """Return the values of the modal's select, radio group or checkbox group `name`."""
        return parse_modal_values(self.payload["data"].get("components", [])).get(name, [])

    def get_text_input(self, name: str) -> str:
        """Return the stripped first value of the modal field `name`, or an empty string."""
        return "".join(self.get_selected_values(name)[:1]).strip()

    @property
    def is_answered(self) -> bool:
        """Whether the initial response has been sent or is being sent."""
        return self._state is not _ResponseState.UNANSWERED or self._response_lock.locked()

    @property
    def can_update(self) -> bool:
        """Whether the interaction's token can still edit the source message."""
        return "message" in self.payload and self._state in (
            _ResponseState.UNANSWERED,
            _ResponseState.SOURCE_MESSAGE,
        )

    async def show_screen(self, screen: Screen) -> None:
        """Replace the source message if it is private; otherwise send an ephemeral one."""
        should_update = (
            self.is_on_private_message and self._state is not _ResponseState.PUBLIC_MESSAGE
        )
        await (self.update_message if should_update else self.send_ephemeral)(screen)

    async def update_message(self, screen: Screen) -> None:
        """Replace the source message, or the response already sent, and store its token."""
        async with self._response_lock:
            if self._state is _ResponseState.UNANSWERED:
                await self._send_initial_response(
                    InteractionResponseType.message_update, _ResponseState.SOURCE_MESSAGE, screen
                )
            else:
                await self._edit_original_response(screen)
            self._store_token()

    async def send_ephemeral(self, screen: Screen) -> None:
        """Send `screen` as a message that only this user can see, and store its token.

        It is the initial response, replaces a deferral, or else is a follow-up.
        """
        async with self._response_lock:
            followup_id = None
            if self._state is _ResponseState.UNANSWERED:
                self._response_message_id = await self._send_initial_response(
                    InteractionResponseType.channel_message,
                    _ResponseState.EPHEMERAL_MESSAGE,
                    screen,
                    ephemeral=True,
                    return_message_id=True,
                )
            elif self._state is _ResponseState.DEFERRED:
                self._response_message_id = await self._edit_original_response(screen)
                self._state = _ResponseState.EPHEMERAL_MESSAGE
            else:
                followup_id = await self._rest_client.webhook_budget.call_when_allowed(
                    self.origin,
                    lambda: self._rest_client.send_followup(
                        self.payload["token"], screen, ephemeral=True
                    ),
                )
            self._store_token(followup_id)

    async def send_public(self, screen: Screen) -> int | None:
        """Send `screen` as a public initial response and return the message ID."""
        async with self._response_lock:
            self._require_unanswered()
            self._response_message_id = message_id = await self._send_initial_response(
                InteractionResponseType.channel_message,
                _ResponseState.PUBLIC_MESSAGE,
                screen,
                return_message_id=True,
            )
            self._store_token()
            return message_id

    async def send_modal(self, modal: Component) -> None:
        """Open `modal`, which must be the initial response to a click or a command."""
        if self.payload["type"] == discord.InteractionType.modal_submit.value:
            raise StaleComponentError
        async with self._response_lock:
            self._require_unanswered()
            await self._send_initial_response(
                InteractionResponseType.modal, _ResponseState.SOURCE_MESSAGE, modal
            )

    async def defer_response(self) -> None:
        """Acknowledge the interaction without content, unless it has been answered.

        The router calls this automatically for slow handlers.
        """
        async with self._response_lock:
            if self._state is not _ResponseState.UNANSWERED:
                return
            # Set the state first: a request that fails may have arrived, and a retry would be too
            # late.
            if "message" in self.payload:
                self._state = _ResponseState.SOURCE_MESSAGE
                await self._send_initial_response(
                    InteractionResponseType.deferred_message_update, self._state
                )
            else:
                self._state = _ResponseState.DEFERRED
                await self._send_initial_response(
                    InteractionResponseType.deferred_channel_message, self._state, ephemeral=True
                )

    def _require_unanswered(self) -> None:
        """Raise a user-facing timeout error if the interaction already has a response."""
        if self._state is not _ResponseState.UNANSWERED:
            raise UserFacingError(_("That took too long. Please try again."))

    async def _send_initial_response(
        self,
        response_type: InteractionResponseType,
        next_state: _ResponseState,
        content: Screen | Payload | None = None,
        **options: bool,
    ) -> int | None:
        """Respond with retries (a prior ACK counts), set the state and return any message ID."""
        message_id = None
        try:
            message_id = await _retry_transient(
                lambda: self._rest_client.send_initial_response(
                    self.payload["id"], self.payload["token"], response_type, content, **options
                )
            )
        except API_ERRORS as error:
            if classify_error(error) is not ApiErrorKind.ALREADY_ACKNOWLEDGED:
                raise
            # An earlier attempt succeeded, but its HTTP response was lost.
            if options.get("return_message_id") and isinstance(content, Screen):
                message_id = await self._edit_original_response(content)
        self._state = next_state
        return message_id

    async def _edit_original_response(self, screen: Screen) -> int:
        """Edit the original response within the webhook budget, retrying transient errors."""
        return await self._rest_client.webhook_budget.call_when_allowed(
            self.origin,
            lambda: _retry_transient(
                lambda: self._rest_client.edit_with_token(self.payload["token"], screen)
            ),
        )

    def _store_token(self, followup_id: int | None = None) -> None:
        """Set `self.token` to a token that edits `followup_id`, or else the original response."""
        self.token = InteractionToken(
            self.payload["token"],
            self.received_at + TOKEN_LIFETIME_SECONDS,
            self.origin,
            followup_id,
            followup_id or self._response_message_id,
        )


async def _retry_transient[T](request: Callable[[], Awaitable[T]]) -> T:
    """Call the idempotent `request`, retrying immediately after transient errors.

    discord.py does not retry after a connection reset.
    """
    for _attempt in range(_MAX_ATTEMPTS - 1):
        try:
            return await request()
        except API_ERRORS as error:
            if classify_error(error) is not ApiErrorKind.TRANSIENT or _is_rate_limit(error):
                raise
    return await request()


def _is_rate_limit(error: Exception) -> bool:
    """Return whether `error` is an HTTP 429, a locally blocked request or a shared rate limit."""
    if isinstance(error, discord.HTTPException):
        return error.status == 429
    return isinstance(error, RequestBlockedError | SharedRateLimitError)
