"""PostgreSQL connections that detect a dead or unresponsive server.

Imported only when the database is PostgreSQL.
"""

import asyncio
import logging
import os
import socket
import ssl
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import asyncpg  # type: ignore[import-untyped]
from sqlalchemy import URL, event, exc
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.config.postgres_url import DRIVER_OPTIONS, requires_verified_server

log = logging.getLogger(__name__)

ASYNCPG_ERRORS = (
    OSError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)
"""Every exception type that an asyncpg call can raise."""
APPLICATION_NAME = f"singularity {os.getpid()} on {socket.gethostname()}"[:63]
"""Identifies this process's connections in `pg_stat_activity`."""

CONNECT_TIMEOUT_SECONDS = 5
STATEMENT_TIMEOUT_SECONDS = 15
HEARTBEAT_INTERVAL_SECONDS = 5
_RECONNECT_DELAY_SECONDS = 0.5

# Makes the server release a dead client's locks within 25 seconds instead of two hours.
_KEEPALIVE_SQL = (
    "SET tcp_keepalives_idle=10; SET tcp_keepalives_interval=5; SET tcp_keepalives_count=3"
)
# libpq's options for the client's socket. Like libpq, skip those that the platform lacks.
_TCP_OPTIONS = {
    "keepalives_idle": "TCP_KEEPIDLE" if hasattr(socket, "TCP_KEEPIDLE") else "TCP_KEEPALIVE",
    "keepalives_interval": "TCP_KEEPINTVL",
    "keepalives_count": "TCP_KEEPCNT",
    "tcp_user_timeout": "TCP_USER_TIMEOUT",
}


async def open_connection(url: URL, lock_timeout: float | None = None) -> Any:
    """Return a new asyncpg connection, or raise `ConnectionError`.

    If `lock_timeout` is None, neither locks nor statements time out.
    """
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    try:
        connection = await asyncpg.connect(
            **_build_driver_arguments(url, options),
            command_timeout=lock_timeout and STATEMENT_TIMEOUT_SECONDS,
            server_settings={"application_name": APPLICATION_NAME},
        )
        try:
            # asyncpg has no public accessor for its socket.
            _configure_socket(connection._transport.get_extra_info("socket"), options)
            await connection.execute(
                f"{_KEEPALIVE_SQL}; SET lock_timeout={int((lock_timeout or 0) * 1000)}",
                timeout=CONNECT_TIMEOUT_SECONDS,
            )
        except BaseException:
            connection.terminate()
            raise
    except ssl.SSLCertVerificationError as error:
        raise ConnectionError(
            f"the server's certificate failed verification ({error.verify_message}), which "
            "channel_binding=require and sslmode=verify-* need. Name its CA file in sslrootcert"
        ) from None
    except (*ASYNCPG_ERRORS, ValueError, OverflowError) as error:
        raise ConnectionError(str(error) or "the server did not answer in time") from None
    return connection


def _build_driver_arguments(url: URL, options: Mapping[str, str]) -> dict[str, Any]:
    """Translate libpq's `options` for asyncpg, which sends any it lacks to the server."""
    query = {name: value for name, value in options.items() if name in DRIVER_OPTIONS}
    arguments: dict[str, Any] = {
        "timeout": int(options.get("connect_timeout", 0)) or CONNECT_TIMEOUT_SECONDS
    }
    if "ssl" in options:
        query.setdefault("sslmode", "require")
    if requires_verified_server(options):
        query["sslmode"] = "verify-full"
        if query.get("sslrootcert", "system") == "system":
            arguments["ssl"] = _create_system_tls_context(options)
    dsn = url.set(drivername="postgresql", query=query).render_as_string(hide_password=False)
    return arguments | {"dsn": dsn}


def _create_system_tls_context(options: Mapping[str, str]) -> ssl.SSLContext:
    """Trust the system's CAs. Given a context, asyncpg ignores the TLS `options` of the URL."""
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])
    if "sslcert" in options:
        password = options.get("sslpassword", "")
        context.load_cert_chain(options["sslcert"], options.get("sslkey"), password)
    if "sslcrl" in options:
        context.load_verify_locations(options["sslcrl"])
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    for bound, attribute in (("min", "minimum_version"), ("max", "maximum_version")):
        if version := options.get(f"ssl_{bound}_protocol_version"):
            member = ssl.TLSVersion.__members__.get(version.replace(".", "_"))
            if member is None:
                raise ValueError(f"ssl_{bound}_protocol_version must be TLSv1.2 or TLSv1.3")
            setattr(context, attribute, member)
    return context


def _configure_socket(client_socket: socket.socket, options: Mapping[str, str]) -> None:
    """Apply the `keepalives*` and `tcp_user_timeout` options. 0 keeps the system's default."""
    if client_socket.family not in (socket.AF_INET, socket.AF_INET6):
        return
    client_socket.setsockopt(
        socket.SOL_SOCKET, socket.SO_KEEPALIVE, int(options.get("keepalives", 1))
    )
    for name, constant in _TCP_OPTIONS.items():
        if (value := int(options.get(name, 0))) and hasattr(socket, constant):
            try:
                client_socket.setsockopt(socket.IPPROTO_TCP, getattr(socket, constant), value)
            except OSError:
                raise ValueError(f"{name}={value} is out of this system's range") from None


def create_engine(url: URL, lock_timeout: float | None) -> AsyncEngine:
    """Return a pooled SQLAlchemy engine that replaces closed connections on checkout."""
    engine = create_async_engine(
        # `open_connection` reads the options. SQLAlchemy rejects some, such as a list of hosts.
        url.set(query={}),
        async_creator=partial(open_connection, url, lock_timeout),
        hide_parameters=True,
        pool_size=10,
        max_overflow=0,
        pool_timeout=CONNECT_TIMEOUT_SECONDS,
    )
    event.listen(engine.sync_engine, "checkout", _replace_if_closed)
    return engine


def _replace_if_closed(connection: Any, _record: object, _proxy: object) -> None:
    """Raise `DisconnectionError` for a closed connection, so that the pool replaces it."""
    # asyncpg detects a closed socket while idle, so this check needs no round trip.
    if connection.driver_connection.is_closed():
        raise exc.DisconnectionError


class PersistentConnection:
    """A self-reconnecting connection for session state, such as locks and LISTEN."""

    def __init__(
        self, url: URL, purpose: str, on_connect: Callable[[Any], Awaitable[None]]
    ) -> None:
        self._url = url
        self._purpose = purpose
        self._on_connect = on_connect
        self._connection: Any = None
        self._heartbeat_requested = asyncio.Event()

    async def open(self) -> None:
        """Replace any existing connection with a new one, and call `on_connect` with it."""
        self.close()
        self._connection = await open_connection(self._url, STATEMENT_TIMEOUT_SECONDS)
        self._connection.add_termination_listener(lambda _connection: self.trigger_heartbeat())
        await self._on_connect(self._connection)

    def close(self) -> None:
        """Terminate the connection, if it is open."""
        if self._connection:
            self._connection.terminate()

    def trigger_heartbeat(self) -> None:
        """Run the next heartbeat immediately."""
        self._heartbeat_requested.set()

    async def keep_alive(self, heartbeat: Callable[[Any], Awaitable[object]]) -> None:
        """Call `heartbeat` periodically until canceled, reconnecting whenever it fails."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_INTERVAL_SECONDS):
                    await self._heartbeat_requested.wait()
            self._heartbeat_requested.clear()
            try:
                await heartbeat(self._connection)
            except ASYNCPG_ERRORS as error:
                log.warning("Lost the connection to PostgreSQL for %s: %r", self._purpose, error)
                await self._reconnect_with_retry()
                log.info("The connection to PostgreSQL for %s is back", self._purpose)

    async def _reconnect_with_retry(self) -> None:
        """Retry opening the connection until it succeeds, then trigger a heartbeat."""
        while True:
            try:
                await self.open()
            except ASYNCPG_ERRORS:
                await asyncio.sleep(_RECONNECT_DELAY_SECONDS)
            else:
                self.trigger_heartbeat()
                return
