"""The fake Discord server: its state, its HTTP listener and methods to change the state."""

import asyncio
import socket
import time
from collections.abc import Callable
from email.utils import formatdate
from typing import Any, Self

from aiohttp import web

from benchmarks.fake_discord import payload_validation, payloads, rest
from benchmarks.fake_discord.call_log import CallLog
from benchmarks.fake_discord.cloudflare import Cloudflare
from benchmarks.fake_discord.fault_injection import FaultInjector
from benchmarks.fake_discord.gateway import GUILDS, Gateway
from benchmarks.fake_discord.interactions import Interaction, InteractionManager
from benchmarks.fake_discord.messages import MessageListener, MessageStore
from benchmarks.fake_discord.models import BOT_ID, DM, Channel, Guild, Json, Message, User
from benchmarks.fake_discord.rate_limits import Limits, RateLimiter
from benchmarks.fake_discord.user_client import UserClient

FIRST_GUILD_ID = 1_100_000_000_000_000_000


class FakeDiscordServer:
    """Serves Discord's REST API and gateway on a loopback port."""

    token = "MTIwMDAwMDAwMDAwMDAwMDAwMA.standin.not-a-real-token"

    def __init__(self, limits: Limits | None = None, *, shard_count: int = 1) -> None:
        self.limits = limits or Limits()
        self.shard_count = shard_count
        """The recommended shard count."""
        self.bot = User("Bot", BOT_ID, is_bot=True)
        self.users: dict[int, User] = {}
        self.guilds: dict[int, Guild] = {}
        self.channels: dict[int, Channel] = {}
        self.commands: dict[int | None, dict[str, Json]] = {}
        """By guild id, or None for the global ones, and then by name."""
        self.nonces: dict[str, Message] = {}
        self.follow_ups: dict[Message, Interaction] = {}
        self.date_offset_seconds = 0.0
        """Added to the time in each response's Date header."""
        self.call_log = CallLog()
        self.faults = FaultInjector()
        self.limiter = RateLimiter(self.limits)
        self.cloudflare = Cloudflare(self.limits)
        self.gateway = Gateway(self)
        self.messages = MessageStore(self)
        self.interactions = InteractionManager(self)
        self._dms: dict[User, Channel] = {}

    async def __aenter__(self) -> Self:
        listener = socket.create_server(("127.0.0.1", 0))
        port = listener.getsockname()[1]
        self.origin = f"http://127.0.0.1:{port}"
        self.api_url = self.origin + rest.API_PREFIX
        self.gateway_url = f"ws://127.0.0.1:{port}/gateway"
        server = web.Server(self._handle_request, request_factory=_create_request, access_log=None)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.SockSite(self._runner, listener, backlog=1024).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.gateway.drop_connections(resumable=False)
        await self._runner.cleanup()

    def add_guild(self, name: str = "Server", *, bot_permissions: int = 0) -> Guild:
        """Add a guild that contains the bot. Guilds are assigned to shards round-robin from 0."""
        guild = Guild(name, (FIRST_GUILD_ID >> 22) // 5040 * 5040 + len(self.guilds) << 22)
        guild.granted_permissions[self.bot.id] = bot_permissions
        self.guilds[guild.id] = guild
        self.add_bot(guild)
        return guild

    def add_channel(self, guild: Guild, name: str = "games") -> Channel:
        """Add a text channel to `guild`."""
        return self.register_channel(Channel(name, guild=guild))

    def add_user(self, name: str, guild: Guild | None, *, permissions: int = 0) -> UserClient:
        """Add a user, as a member of `guild` if given, and return their client."""
        user = User(name)
        self.users[user.id] = user
        if guild:
            guild.members[user.id] = user
            if permissions:
                guild.granted_permissions[user.id] = permissions
        return UserClient(self, user)

    def get_dm_channel(self, user: User) -> Channel:
        """Return the DM channel of `user`, creating it if necessary."""
        if user not in self._dms:
            self._dms[user] = self.register_channel(Channel(user.name, DM, members={user.id}))
        return self._dms[user]

    def register_channel(self, channel: Channel) -> Channel:
        """Store `channel` and dispatch its creation event."""
        self.channels[channel.id] = channel
        if channel.guild:
            channel.guild.channels[channel.id] = channel
            self._dispatch_channel_event(channel, "CREATE")
        return channel

    def delete_channel(self, channel: Channel) -> None:
        """Delete a thread, or a channel with its threads."""
        for deleted_channel in [
            candidate
            for candidate in self.channels.values()
            if channel in (candidate, candidate.parent)
        ]:
            deleted_channel.deleted = True
            del self.channels[deleted_channel.id]
            if deleted_channel.guild:
                del deleted_channel.guild.channels[deleted_channel.id]
        self._dispatch_channel_event(channel, "DELETE")

    def update_thread(self, thread: Channel, *, archived: bool, locked: bool | None = None) -> None:
        """Set the `archived` and `locked` flags of `thread`."""
        thread.archived = archived
        thread.locked = thread.locked if locked is None else locked
        self._dispatch_channel_event(thread, "UPDATE")

    def deny_permissions(
        self, channel: Channel, permissions: int, user: User | None = None
    ) -> None:
        """Set the permissions denied to `user` (default: the bot) in `channel`; 0 clears them."""
        channel.denied_permissions[(user or self.bot).id] = permissions
        self._dispatch_channel_event(channel, "UPDATE")

    def kick_bot(self, guild: Guild) -> None:
        """Remove the bot from `guild`."""
        del guild.members[self.bot.id]
        self.gateway.dispatch_event(guild, "GUILD_DELETE", {"id": str(guild.id)}, GUILDS)

    def add_bot(self, guild: Guild) -> None:
        """Add the bot to `guild`."""
        guild.members[self.bot.id] = self.bot
        self.gateway.send_guild_create(guild)

    def add_message_listener(
        self, channel: Channel | None, listener: MessageListener
    ) -> Callable[[], None]:
        """Call `listener` on each message created, edited or deleted in `channel` or its threads.

        A `channel` of None matches all channels. Return a function that removes the listener.
        """
        listeners = self.messages.listeners
        listeners[channel] = [*listeners[channel], listener]

        def remove_listener() -> None:
            listeners[channel] = [other for other in listeners[channel] if other is not listener]

        return remove_listener

    @staticmethod
    async def wait_until[T](condition: Callable[[], T | None], timeout_seconds: float = 30) -> T:
        """Poll until `condition()` is truthy, and return its value."""
        async with asyncio.timeout(timeout_seconds):
            while not (result := condition()):  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        return result

    async def _handle_request(self, request: web.BaseRequest) -> web.StreamResponse:
        if not request.path.startswith(rest.API_PREFIX):
            return await rest.handle_request(self, request)
        if (blocked := self.cloudflare.intercept_request()) is not None:
            return blocked
        response = await rest.handle_request(self, request)
        self.cloudflare.record_response(response)
        if self.date_offset_seconds:
            response.headers["Date"] = formatdate(
                time.time() + self.date_offset_seconds, usegmt=True
            )
        return response

    def _dispatch_channel_event(self, channel: Channel, change: str) -> None:
        if channel.guild and self.bot.id in channel.guild.members:
            event = f"{'THREAD' if channel.parent else 'CHANNEL'}_{change}"
            self.gateway.dispatch_event(
                channel.guild, event, payloads.build_channel(channel), GUILDS
            )


def _create_request(*parts: Any) -> web.BaseRequest:
    message, payload, protocol, writer, task = parts
    loop, limit = asyncio.get_running_loop(), payload_validation.MAX_REQUEST_BYTES
    return web.BaseRequest(message, payload, protocol, writer, task, loop, client_max_size=limit)
