"""Detects a dead gateway connection with opcode 1 heartbeats.

discord.py needs a minute to notice one, in which a whole duel would time out. WebSocket pings are
not used: Discord does not document them, and a proxy may drop them.
"""

import asyncio
import logging
import math
import time
from contextlib import suppress
from typing import Any

import discord
from discord.gateway import DiscordWebSocket

log = logging.getLogger(__name__)

IDLE_SECONDS = 4.0
"""Time without a frame after which a heartbeat is sent."""
ACK_TIMEOUT_SECONDS = 20.0
"""Time without a frame after a heartbeat, after which the connection is closed and resumed."""
MIN_HEARTBEAT_INTERVAL_SECONDS = 1.0
"""Uses at most half of the 120 events a minute that a connection may send."""
STALL_SECONDS = 3.0
"""A delay this far above the previous round trip makes queued interactions expire."""
_PROBE_DELAY_SECONDS = 0.25
"""A busy gateway sends a frame within this time, and needs no heartbeat."""


class GatewayMonitor:
    """Watches one connection. Any frame, an ACK included, proves that it is alive."""

    def __init__(self, websocket: DiscordWebSocket) -> None:
        self._websocket: Any = websocket
        self.transport: asyncio.Transport = websocket.socket._writer.transport
        self._last_frame_at = time.monotonic()
        self._last_heartbeat_at = -math.inf
        self._round_trip_seconds = 0.0
        self._next_frame: asyncio.Future[bool] | None = None
        """Resolves to False if the frame ends a stall, or if the connection ends first."""
        self._probe_requested = asyncio.Event()
        self._is_awaiting_ack = False
        self._is_stopped = False
        # discord.py calls this hook with every message that it receives.
        websocket.log_receive = self._record_frame  # type: ignore[method-assign]

    @classmethod
    def attach(cls, client: discord.AutoShardedClient, shard: int) -> GatewayMonitor | None:
        """Return a monitor for the connection of `shard`, or None if it is simulated."""
        websocket = getattr(getattr(client.get_shard(shard), "_parent", None), "ws", None)
        return cls(websocket) if isinstance(websocket, DiscordWebSocket) else None

    async def run(self) -> None:
        """Send a heartbeat whenever the connection is idle or probed, until it ends."""
        try:
            while not self._is_stopped:
                idle_at = self._last_frame_at + IDLE_SECONDS
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._probe_requested.wait(), idle_at - time.monotonic())
                is_idle = time.monotonic() >= self._last_frame_at + IDLE_SECONDS
                if not self._is_stopped and (is_idle or self._probe_requested.is_set()):
                    await self._exchange_heartbeat()
        finally:
            self.stop()

    def stop(self) -> None:
        """End `run`, and fail every pending and later `probe`."""
        self._is_stopped = True
        self._resolve_next_frame(is_responsive=False)

    async def probe(self) -> bool:
        """Wait for the next frame. Return False if the connection died or stalled before it."""
        if self._is_stopped:
            return False
        next_frame = self._get_next_frame()
        self._probe_requested.set()
        return await asyncio.shield(next_frame)

    async def _exchange_heartbeat(self) -> None:
        """Await a frame, sending a heartbeat if none arrives; force a resume on timeout."""
        next_frame = self._get_next_frame()
        allowed_at = self._last_heartbeat_at + MIN_HEARTBEAT_INTERVAL_SECONDS
        delay = max(_PROBE_DELAY_SECONDS, allowed_at - time.monotonic())
        await asyncio.wait([next_frame], timeout=delay)
        if next_frame.done():
            return
        websocket = self._websocket
        if websocket.socket.closed or websocket._keep_alive is None:
            self.stop()
            return
        self._last_heartbeat_at, self._is_awaiting_ack = time.monotonic(), True
        try:
            async with asyncio.timeout(ACK_TIMEOUT_SECONDS):
                # beat() records the send time, from which discord.py computes its latency.
                await websocket.send_heartbeat(websocket._keep_alive.beat())
                await asyncio.shield(next_frame)
        except (OSError, discord.ConnectionClosed) as error:
            log.warning("Shard %s got no heartbeat ACK (%r). Resuming", websocket.shard_id, error)
            # close() would wait 30 s for the peer's close frame.
            websocket.socket._handle_ping_pong_exception(error)
            self.stop()

    def _get_next_frame(self) -> asyncio.Future[bool]:
        """Return the shared future that the next gateway frame resolves, creating it if needed."""
        if self._next_frame is None:
            self._next_frame = asyncio.get_running_loop().create_future()
        return self._next_frame

    def _record_frame(self, _frame: object) -> None:
        """Record the frame's time and resolve any probe, as unresponsive if the ACK stalled."""
        self._last_frame_at = now = time.monotonic()
        if self._next_frame is None:
            return
        has_stalled = False
        if self._is_awaiting_ack:
            round_trip_seconds = now - self._last_heartbeat_at
            has_stalled = round_trip_seconds > self._round_trip_seconds + STALL_SECONDS
            self._round_trip_seconds = round_trip_seconds
        self._resolve_next_frame(is_responsive=not has_stalled)

    def _resolve_next_frame(self, *, is_responsive: bool) -> None:
        """Reset the probe state and resolve the pending frame future with `is_responsive`."""
        self._is_awaiting_ack = False
        self._probe_requested.clear()
        if self._next_frame is not None:
            self._next_frame.set_result(is_responsive)
            self._next_frame = None
