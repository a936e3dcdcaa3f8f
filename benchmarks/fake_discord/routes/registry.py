"""The table of REST routes, and the request that their handlers receive."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from benchmarks.fake_discord.errors import ApiError, ErrorCode
from benchmarks.fake_discord.messages import Upload, require_permission
from benchmarks.fake_discord.models import Channel, Guild, Message

if TYPE_CHECKING:
    from benchmarks.fake_discord.server import FakeDiscordServer


@dataclass(slots=True)
class RequestContext:
    """A parsed REST request."""

    discord: FakeDiscordServer
    args: list[str]
    """The variable parts of the path."""
    query: Mapping[str, str]
    body: Any
    files: tuple[Upload, ...]
    response_headers: dict[str, str]
    """The headers to send with the response."""

    def get_channel(self, required: int = 0) -> Channel:
        """Return the channel in the path, checking the bot's `required` permissions."""
        channel = self.discord.channels.get(int(self.args[0]))
        if channel is None:
            raise ApiError(ErrorCode.UNKNOWN_CHANNEL)
        require_permission(channel, self.discord.bot, required)
        return channel

    def get_guild(self) -> Guild:
        guild = self.discord.guilds.get(int(self.args[0]))
        if guild is None or self.discord.bot.id not in guild.members:
            raise ApiError(ErrorCode.UNKNOWN_GUILD)
        return guild

    def get_message(self, required: int = 0) -> Message:
        """Return the message in the path, checking the bot's `required` permissions."""
        message = self.get_channel(required).messages.get(int(self.args[1]))
        if message is None or message.ephemeral_recipient:
            raise ApiError(ErrorCode.UNKNOWN_MESSAGE)
        return message

    def get_webhook_message(self) -> Message:
        """Return the message that the path addresses through an interaction token."""
        interaction = self.discord.interactions.authorize_token(self.args[1])
        message = interaction.original
        if self.args[2] != "@original":
            message = interaction.channel.messages.get(int(self.args[2]))
            if message and message is not interaction.original:
                message = message if self.discord.follow_ups.get(message) is interaction else None
        if message is None or message.deleted:
            raise ApiError(ErrorCode.UNKNOWN_MESSAGE)
        return message


Handler = Callable[[RequestContext], object]


class Route(NamedTuple):
    """A route's handler, rate limit bucket and authorization type."""

    handler: Handler
    bucket: str | None
    needs_bot_token: bool


ROUTES: dict[str, Route] = {}


def register_route(signature: str, bucket: str | None = "other") -> Callable[[Handler], Handler]:
    """Return a decorator that registers a handler for `signature` ("METHOD /path")."""

    def register_handler(handler: Handler) -> Handler:
        is_token_route = signature.split("/")[1] in ("interactions", "webhooks")
        ROUTES[signature] = Route(handler, bucket, not is_token_route)
        return handler

    return register_handler
