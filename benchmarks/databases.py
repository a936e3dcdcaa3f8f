"""Gives a benchmark's bot a SQLite or PostgreSQL database, and queries it from outside."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Executable, Row

from benchmarks.fake_discord import BotProcess
from benchmarks.postgres_server import PostgresServer
from bot.config.settings import Settings
from bot.database.connection import Database


@dataclass(frozen=True, kw_only=True)
class DatabaseConfig:
    """The base of the parameters of a benchmark that runs on either database."""

    database: str = "sqlite"
    """Or "postgresql", which starts a server from the programs in TEST_POSTGRES_BIN."""


@asynccontextmanager
async def provide_database(
    bot: BotProcess, config: DatabaseConfig, sync_delay_ms: int = 0
) -> AsyncIterator[Database]:
    """Give the unstarted `bot` an empty database, and yield a connection pool for it.

    `sync_delay_ms` slows PostgreSQL's disk. `shimmed_bot` does that for SQLite.
    """
    server = None
    if config.database == "postgresql":
        if not (bin_directory := os.environ.get("TEST_POSTGRES_BIN")):
            raise SystemExit("Set TEST_POSTGRES_BIN to the directory that contains initdb.")
        server = PostgresServer(bin_directory, sync_delay_ms)
    elif config.database != "sqlite":
        raise SystemExit(f"--database must be sqlite or postgresql, not {config.database!r}.")
    try:
        if server:
            bot.environment["DATABASE_URL"] = server.create_database()
        async with connect_to_database(bot) as database:
            yield database
    finally:
        if server:
            server.remove_cluster()


@asynccontextmanager
async def connect_to_database(bot: BotProcess) -> AsyncIterator[Database]:
    """Yield a connection pool for the database of `bot`."""
    url = Settings(database_url=bot.environment["DATABASE_URL"]).database_url
    database = Database(url, disable_timeouts=True)
    try:
        yield database
    finally:
        await database.close()


async def fetch_rows(database: Database, query: Executable) -> Sequence[Row[Any]]:
    """Run `query` and return all rows."""
    async with database.open_connection() as connection:
        return (await connection.execute(query)).all()


async def wait_for_no_rows(
    database: Database, query: Executable, timeout_seconds: float, interval_seconds: float = 0.02
) -> None:
    """Poll until `query` returns no rows. Raises `TimeoutError` after `timeout_seconds`."""
    async with asyncio.timeout(timeout_seconds):
        while await fetch_rows(database, query):  # noqa: ASYNC110
            await asyncio.sleep(interval_seconds)
