"""Change notifications between processes, using PostgreSQL's LISTEN and NOTIFY.

A notification is a topic and the ID of an entity to reload. A process ignores its own
notifications. If one process runs all shards, the notifier is not started and sending does nothing.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from sqlalchemy import URL, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.background_tasks import BackgroundTasks
lazy from bot.database.postgres import PersistentConnection

_NOTIFY_CHANNEL = "singularity"


class ChangeNotifier:
    """Publishes change notifications and delivers them to subscribers."""

    def __init__(self, url: URL) -> None:
        self._url = url
        self._sender_id = uuid4().hex
        self._handlers: defaultdict[str, list[Callable[[int], object]]] = defaultdict(list)
        self._reconnect_handlers: list[Callable[[float], object]] = []
        self._unsent_payloads: set[str] = set()
        self._last_connected_at: float | None = None
        self._connection: PersistentConnection | None = None
        self._tasks = BackgroundTasks()

    def subscribe_to_topic(self, topic: str, handler: Callable[[int], object]) -> None:
        """Call `handler` with the entity ID of each notification on `topic`."""
        self._handlers[topic].append(handler)

    def subscribe_to_reconnects(self, handler: Callable[[float], object]) -> None:
        """Call `handler` after each reconnect, with the seconds of missed notifications."""
        self._reconnect_handlers.append(handler)

    def queue_notification(self, topic: str, subject: int) -> None:
        """Queue a notification of a committed change, to be sent once connected."""
        if self._connection:
            self._unsent_payloads.add(self._build_payload(topic, subject))
            self._connection.trigger_heartbeat()

    async def notify_on_commit(self, connection: AsyncConnection, topic: str, subject: int) -> None:
        """Send a notification when, and only if, the transaction on `connection` commits."""
        if self._connection:
            payload = self._build_payload(topic, subject)
            await connection.execute(select(func.pg_notify(_NOTIFY_CHANNEL, payload)))

    async def start(self) -> None:
        """Connect to PostgreSQL, and start sending and receiving notifications."""
        self._connection = PersistentConnection(self._url, "signals", self._start_listening)
        await self._connection.open()
        self._tasks.start_task(self._connection.keep_alive(self._flush_notifications))

    async def close(self) -> None:
        """Stop the heartbeat and close the connection."""
        await self._tasks.close()
        if self._connection:
            self._connection.close()

    def _build_payload(self, topic: str, subject: int) -> str:
        """Join this process's sender ID, `subject` and `topic` with spaces."""
        return f"{self._sender_id} {subject} {topic}"

    async def _start_listening(self, connection: Any) -> None:
        """Subscribe to notifications; on a reconnect, call the handlers with the gap in seconds."""
        await connection.add_listener(_NOTIFY_CHANNEL, self._on_notification)
        if self._last_connected_at is not None:
            for handler in self._reconnect_handlers:
                handler(time.monotonic() - self._last_connected_at)
        self._last_connected_at = time.monotonic()

    def _on_notification(self, _connection: object, _pid: int, _channel: str, payload: str) -> None:
        """Call the topic's handlers with the subject ID, unless this process is the sender."""
        sender, subject, topic = payload.split(" ", 2)
        if sender != self._sender_id:
            for handler in self._handlers[topic]:
                handler(int(subject))

    async def _flush_notifications(self, connection: Any) -> None:
        """Send the queued notifications. With none queued, this acts as a heartbeat."""
        payloads, self._unsent_payloads = self._unsent_payloads, set()
        try:
            await connection.execute(
                "SELECT pg_notify($1, payload) FROM unnest($2::text[]) payload",
                _NOTIFY_CHANNEL,
                payloads,
            )
        except BaseException:
            self._unsent_payloads |= payloads
            raise
        self._last_connected_at = time.monotonic()
