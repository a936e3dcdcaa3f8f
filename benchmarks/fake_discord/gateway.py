"""The fake gateway: sessions, shards, heartbeats and resuming."""

import asyncio
import contextlib
import time
import zlib
from collections import deque
from typing import TYPE_CHECKING

import msgspec
from aiohttp import WSMsgType, web

from benchmarks.fake_discord import payloads
from benchmarks.fake_discord.errors import RateLimitError
from benchmarks.fake_discord.models import Guild, Json, generate_snowflake

if TYPE_CHECKING:
    from benchmarks.fake_discord.server import FakeDiscordServer

HEARTBEAT, IDENTIFY, RESUME, RECONNECT, INVALID_SESSION, HELLO, HEARTBEAT_ACK = (
    1,
    2,
    6,
    7,
    9,
    10,
    11,
)
GUILDS, MEMBERS, GUILD_MESSAGES, DIRECT_MESSAGES = 1 << 0, 1 << 1, 1 << 9, 1 << 12
HEARTBEAT_SECONDS = 41.25
MAX_REPLAYABLE_EVENTS = 5000
# discord.py records a heartbeat after sending it, so an instant ACK looks late
ACK_DELAY_SECONDS = 0.05


class Connection:
    """One WebSocket connection, whose frames are sent in order with simulated latency."""

    def __init__(self, request: web.BaseRequest, socket: web.WebSocketResponse) -> None:
        self.request = request
        self.socket = socket
        self.outgoing: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    def send_frame(self, frame: bytes, delay: float = 0) -> None:
        """Queue `frame` to be sent after `delay` seconds."""
        self.outgoing.put_nowait((delay and time.monotonic() + delay, frame))

    def send_op(self, op: int, data: object = None) -> None:
        """Queue a frame with opcode `op`."""
        self.send_frame(msgspec.json.encode({"op": op, "d": data, "s": None, "t": None}))

    def abort_transport(self) -> None:
        """Close the TCP connection without a close frame."""
        if self.request.transport:
            self.request.transport.abort()

    async def run_write_loop(self) -> None:
        """Send queued frames until the connection closes."""
        is_compressed = self.request.query.get("compress") == "zlib-stream"
        deflate = zlib.compressobj(1)
        with contextlib.suppress(ConnectionError):
            while True:
                due, frame = await self.outgoing.get()
                if due and (wait := due - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                if is_compressed:
                    compressed = deflate.compress(frame) + deflate.flush(zlib.Z_SYNC_FLUSH)
                    await self.socket.send_frame(compressed, WSMsgType.BINARY)
                else:
                    await self.socket.send_frame(frame, WSMsgType.TEXT)


class Session:
    """A gateway session of one shard, with the event history for resuming."""

    def __init__(self, identify: Json, connection: Connection) -> None:
        self.id = str(generate_snowflake())
        shard: list[int] = identify.get("shard") or [0, 1]
        self.shard, self.shard_count = shard
        self.intents: int = identify["intents"]
        self.connection: Connection | None = connection
        self.sequence = 0
        self.history: deque[bytes] = deque(maxlen=MAX_REPLAYABLE_EVENTS)

    def owns_guild(self, guild: Guild | None) -> bool:
        """Return True if `guild` belongs to this shard. DMs (None) belong to shard 0."""
        return self.shard == ((guild.id >> 22) % self.shard_count if guild else 0)

    def dispatch_event(self, event: str, data: Json, delay: float = 0) -> None:
        """Record `event` in the history, and send it if connected."""
        self.sequence += 1
        frame = msgspec.json.encode({"t": event, "s": self.sequence, "op": 0, "d": data})
        self.history.append(frame)
        if self.connection:
            self.connection.send_frame(frame, delay)


class Gateway:
    """The gateway endpoint and its sessions."""

    def __init__(self, discord: FakeDiscordServer) -> None:
        self._discord = discord
        self.sessions: dict[str, Session] = {}
        self.is_down = False
        """While set, no connection is accepted."""
        self.drops_pings = False
        """While set, WebSocket pings get no pong, as behind some proxies."""
        self.ack_delay_seconds = ACK_DELAY_SECONDS
        self.heartbeat_count = 0

    @property
    def connected_shards(self) -> set[int]:
        """The IDs of the shards that have an open connection."""
        return {session.shard for session in self.sessions.values() if session.connection}

    def dispatch_event(self, guild: Guild | None, event: str, data: Json, intent: int = 0) -> None:
        """Send `event` to the sessions that own `guild` and have `intent`."""
        for session in self.sessions.values():
            if session.intents & intent == intent and session.owns_guild(guild):
                session.dispatch_event(event, data, self._discord.faults.latency / 2)

    def send_guild_create(self, guild: Guild) -> None:
        """Send GUILD_CREATE to the sessions that own `guild`."""
        for session in self.sessions.values():
            if session.owns_guild(guild):
                session.dispatch_event("GUILD_CREATE", self._build_guild_payload(guild, session))

    def drop_connections(self, *, resumable: bool = True) -> None:
        """Abort every connection. A resumable session buffers the events that it misses."""
        for session in self.sessions.values():
            if session.connection:
                session.connection.abort_transport()
                session.connection = None
        if not resumable:
            self.sessions.clear()

    async def stall_connections(self) -> None:
        """Stop sending and reading on every connection until each shard has reconnected."""
        stalled = {
            session: session.connection for session in self.sessions.values() if session.connection
        }
        shards = self.connected_shards
        for session, connection in stalled.items():
            session.connection = None
            connection.request.transport.pause_reading()
        try:
            await self._discord.wait_until(lambda: shards <= self.connected_shards, 120)
        finally:
            for connection in stalled.values():
                connection.abort_transport()

    def request_reconnect(self) -> None:
        """Send RECONNECT on every connection."""
        for session in self.sessions.values():
            if session.connection:
                session.connection.send_op(RECONNECT)

    async def handle_connection(self, request: web.BaseRequest) -> web.StreamResponse:
        """Accept a WebSocket connection and process its frames until it closes."""
        if self.is_down:
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False, autoping=False)
        await socket.prepare(request)
        connection = Connection(request, socket)
        writer = asyncio.create_task(connection.run_write_loop())
        connection.send_op(HELLO, {"heartbeat_interval": int(1000 * HEARTBEAT_SECONDS)})
        try:
            async for frame in socket:
                if frame.type == WSMsgType.TEXT:
                    await self._handle_frame(connection, msgspec.json.decode(frame.data))
                elif frame.type == WSMsgType.PING and not self.drops_pings:
                    await socket.pong(frame.data)
        finally:
            writer.cancel()
            for session in self.sessions.values():
                if session.connection is connection:
                    session.connection = None
        return socket

    async def _handle_frame(self, connection: Connection, frame: Json) -> None:
        op, data = frame["op"], frame["d"]
        try:
            self._discord.limiter.consume_quota("gateway", connection, "user")
        except RateLimitError:
            await connection.socket.close(code=4008)
            return
        if op == HEARTBEAT:
            self.heartbeat_count += 1
            loop = asyncio.get_running_loop()
            loop.call_later(self.ack_delay_seconds, connection.send_op, HEARTBEAT_ACK)
        elif op in (IDENTIFY, RESUME) and data["token"] != self._discord.token:
            await connection.socket.close(code=4004)
        elif op == IDENTIFY:
            self._handle_identify(Session(data, connection))
        elif op == RESUME:
            self._handle_resume(connection, data)

    def _handle_identify(self, session: Session) -> None:
        discord = self._discord
        discord.call_log.identify_count += 1
        self.sessions = {
            key: other
            for key, other in self.sessions.items()
            if other.connection or other.shard != session.shard
        } | {session.id: session}
        guilds = [
            guild
            for guild in discord.guilds.values()
            if session.owns_guild(guild) and discord.bot.id in guild.members
        ]
        ready = {
            "v": 10,
            "user": payloads.build_user(discord.bot),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": discord.gateway_url,
            "shard": [session.shard, session.shard_count],
            "application": {"id": str(discord.bot.id), "flags": 0},
        }
        session.dispatch_event("READY", ready)
        for guild in guilds:
            session.dispatch_event(
                "GUILD_CREATE", self._build_guild_payload(guild, session) | {"unavailable": False}
            )

    def _handle_resume(self, connection: Connection, data: Json) -> None:
        session = self.sessions.get(data["session_id"])
        if session is None or (missed := session.sequence - data["seq"]) > len(session.history):
            connection.send_op(INVALID_SESSION, False)
            return
        self._discord.call_log.resume_count += 1
        session.connection = connection
        for frame in list(session.history)[len(session.history) - missed :]:
            connection.send_frame(frame)
        session.dispatch_event("RESUMED", {})

    @staticmethod
    def _build_guild_payload(guild: Guild, session: Session) -> Json:
        return payloads.build_guild(guild, include_members=bool(session.intents & MEMBERS))
