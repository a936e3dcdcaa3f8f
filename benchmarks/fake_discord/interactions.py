"""Interactions: one initial response within 3 seconds, then a token valid for 15 minutes."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchmarks.fake_discord import payload_validation, payloads
from benchmarks.fake_discord.errors import ApiError, ErrorCode
from benchmarks.fake_discord.messages import MessageInput
from benchmarks.fake_discord.models import (
    EPHEMERAL,
    LOADING,
    Channel,
    Json,
    Message,
    User,
    assign_component_ids,
    generate_snowflake,
)

if TYPE_CHECKING:
    from benchmarks.fake_discord.server import FakeDiscordServer

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9
_ALLOWED_RESPONSE_TYPES = {
    COMMAND: {MESSAGE, THINKING, MODAL},
    COMPONENT: {MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, MODAL},
    AUTOCOMPLETE: {CHOICES},
    MODAL_SUBMIT: {MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE},
}
_TOKEN_PADDING = "t" * 190  # real tokens are about this long


@dataclass(slots=True)
class Interaction:
    """An interaction sent to the bot."""

    id: int
    type: int
    user: User
    channel: Channel
    source: Message | None
    """The message whose component was used."""
    created_at: float
    response_future: asyncio.Future[InitialResponse] | None
    original: Message | None = None
    is_acknowledged: bool = False

    @property
    def token(self) -> str:
        """The interaction token, derived from the ID."""
        return f"{self.id}-{_TOKEN_PADDING}"


@dataclass(slots=True)
class InitialResponse:
    """The initial response to an interaction, or its timeout."""

    interaction: Interaction
    type: int | None
    """Discord's callback type; None if three seconds passed without one."""
    latency_seconds: float
    data: Json

    @property
    def is_answered(self) -> bool:
        """Whether the bot has sent the initial response."""
        return self.type is not None

    @property
    def message(self) -> Message:
        """The current state of the message that the response created or updated."""
        if self.interaction.original is None:
            raise LookupError(f"a response of type {self.type} has no message")
        return self.interaction.original

    @property
    def has_message(self) -> bool:
        """Whether the interaction has an original message."""
        return self.interaction.original is not None

    @property
    def is_modal(self) -> bool:
        """Whether the response opens a modal."""
        return self.type == MODAL


class InteractionManager:
    """Creates interactions and validates the bot's responses and tokens."""

    def __init__(self, discord: FakeDiscordServer) -> None:
        self._discord = discord
        self._active: OrderedDict[int, Interaction] = OrderedDict()
        self.listeners: list[Callable[[User, Json], None]] = []
        """Called with the user and the data of each new interaction."""

    async def send_interaction(
        self,
        interaction_type: int,
        user: User,
        channel: Channel,
        data: Json,
        source: Message | None = None,
    ) -> InitialResponse:
        """Dispatch an interaction and wait for its initial response or its timeout."""
        discord, now = self._discord, time.monotonic()
        while self._active and self._has_expired(next(iter(self._active.values()))):
            self._active.popitem(last=False)
        loop = asyncio.get_running_loop()
        response_future = loop.create_future()
        interaction = Interaction(
            generate_snowflake(), interaction_type, user, channel, source, now, response_future
        )
        self._active[interaction.id] = interaction
        discord.call_log.interaction_count += 1
        for listener in self.listeners:
            listener(user, data)
        discord.gateway.dispatch_event(
            channel.guild, "INTERACTION_CREATE", self._build_event(interaction, data)
        )
        name = data.get("custom_id") or data.get("name", "")
        timer = loop.call_later(
            discord.limits.response_timeout_seconds, self._on_response_timeout, interaction, name
        )
        response: InitialResponse = await response_future
        timer.cancel()
        return response

    def handle_response(self, token: str, body: Json, message_input: MessageInput) -> Interaction:
        """Validate and apply the bot's initial response to the interaction of `token`."""
        interaction = self._find_interaction(token)
        if interaction and interaction.is_acknowledged:
            raise ApiError(ErrorCode.ALREADY_ACKNOWLEDGED)
        if interaction is None or interaction.response_future is None:
            raise ApiError(ErrorCode.UNKNOWN_INTERACTION)
        response_type = body["type"]
        payload_validation.require_valid(
            response_type in _ALLOWED_RESPONSE_TYPES[interaction.type],
            f"response type {response_type} is not allowed",
        )
        interaction.original = self._apply_response(interaction, response_type, message_input)
        interaction.is_acknowledged = True
        self._resolve_future(interaction, response_type, message_input.body)
        return interaction

    def authorize_token(self, token: str) -> Interaction:
        """Return the interaction of `token`; raise `ApiError` if it is not valid for webhooks."""
        interaction = self._find_interaction(token)
        if interaction is None or self._has_expired(interaction):
            raise ApiError(ErrorCode.INVALID_WEBHOOK_TOKEN)
        if not interaction.is_acknowledged:
            raise ApiError(ErrorCode.UNKNOWN_WEBHOOK)
        if interaction.channel.deleted:
            raise ApiError(ErrorCode.UNKNOWN_CHANNEL)
        return interaction

    def _apply_response(
        self, interaction: Interaction, response_type: int, message_input: MessageInput
    ) -> Message | None:
        messages, source = self._discord.messages, interaction.source
        if response_type == MODAL:
            payload_validation.check_modal(message_input.body)
            assign_component_ids(message_input.body["components"])
            return None
        if response_type == CHOICES:
            payload_validation.check_choices(message_input.body["choices"])
            return None
        if response_type in (UPDATE, DEFERRED_UPDATE):
            if source is None:
                raise ApiError(ErrorCode.INVALID_FORM_BODY, "there is no message to update")
            return (
                messages.edit_message(source, message_input) if response_type == UPDATE else source
            )
        if interaction.channel.deleted:
            raise ApiError(ErrorCode.UNKNOWN_CHANNEL)
        if response_type == THINKING:
            message_input = MessageInput(
                {"flags": (message_input.body.get("flags") or 0) & EPHEMERAL | LOADING}
            )
        return messages.create_message(
            interaction.channel, self._discord.bot, message_input, interaction.user
        )

    def _find_interaction(self, token: str) -> Interaction | None:
        interaction_id = token.removesuffix(f"-{_TOKEN_PADDING}")
        return self._active.get(int(interaction_id)) if interaction_id.isdecimal() else None

    def _has_expired(self, interaction: Interaction) -> bool:
        return time.monotonic() - interaction.created_at > self._discord.limits.token_ttl_seconds

    def _on_response_timeout(self, interaction: Interaction, name: str) -> None:
        if interaction.response_future:
            self._discord.call_log.unanswered.append(name)
            self._resolve_future(interaction, None, {})

    @staticmethod
    def _resolve_future(interaction: Interaction, response_type: int | None, data: Json) -> None:
        future, interaction.response_future = interaction.response_future, None
        if future and not future.done():
            seconds = time.monotonic() - interaction.created_at
            future.set_result(InitialResponse(interaction, response_type, seconds, data))

    def _build_event(self, interaction: Interaction, data: Json) -> Json:
        channel, user, bot = interaction.channel, interaction.user, self._discord.bot
        event = {
            "id": str(interaction.id),
            "application_id": str(bot.id),
            "type": interaction.type,
            "token": interaction.token,
            "version": 1,
            "data": data,
            "channel_id": str(channel.id),
            "channel": payloads.build_channel(channel),
            "app_permissions": str(channel.compute_permissions(bot)),
            "locale": user.locale,
            "entitlements": [],
            "attachment_size_limit": payload_validation.MAX_FILE_BYTES,
            "context": 0 if channel.guild else 1,
            "authorizing_integration_owners": {"0": str(channel.guild.id if channel.guild else 0)},
        }
        if guild := channel.guild:
            permissions = {"permissions": str(channel.compute_permissions(user))}
            event["member"] = payloads.build_member(guild, user) | permissions
            event["guild"] = {"id": str(guild.id), "locale": guild.locale, "features": []}
            event["guild_id"] = str(guild.id)
            event["guild_locale"] = guild.locale
        else:
            event["user"] = payloads.build_user(user)
        if interaction.source:
            event["message"] = interaction.source.data
        return event
