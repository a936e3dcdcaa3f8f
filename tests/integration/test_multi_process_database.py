"""Locks, notifications and fault handling for processes that share a PostgreSQL database."""

import asyncio
import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from sqlalchemy import exc, text

from benchmarks.fake_discord import FakeDiscordServer
from bot.database.connection import Database, DatabaseUnavailableError
from bot.database.process_lock import DatabaseInUseError, acquire_process_lock
from bot.database.tables.preferences import user_settings
from bot.discord_api import session_limits
from bot.repositories.settings import SettingsRepository, UserSettings
from tests.integration.database_helpers import open_database

ALL_SHARDS = (None, ())
wait_until = FakeDiscordServer.wait_until


@pytest.fixture
def url(database_factory):
    return database_factory("postgresql")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (ALL_SHARDS, ALL_SHARDS, "runs every shard"),
        (ALL_SHARDS, (2, [1]), "runs every shard"),
        ((2, [1]), (2, ()), "runs shard 1"),
        ((4, [0, 1]), (4, [1, 2]), "already runs shard 1"),
        ((2, [0]), (4, [3]), "SHARD_COUNT=2"),
    ],
)
async def test_process_locks_on_overlapping_shards_are_exclusive(url, first, second, expected):
    database = Database(url)
    async with acquire_process_lock(database, *first):
        with pytest.raises(DatabaseInUseError, match=expected):
            async with acquire_process_lock(database, *second):
                pass
    async with acquire_process_lock(database, *second):
        pass


@asynccontextmanager
async def open_listening_database(url):
    async with open_database(url) as database:
        await database.change_notifier.start()
        yield database


async def test_concurrent_startup_creates_tables_once(url):
    async def open_and_read_settings():
        async with open_database(url) as database:
            return await SettingsRepository(database, user_settings, UserSettings).get_settings(1)

    assert (
        await asyncio.gather(
            open_and_read_settings(), open_and_read_settings(), open_and_read_settings()
        )
        == [UserSettings()] * 3
    )


async def test_notification_reaches_other_processes_only_on_commit(url):
    async with (
        open_listening_database(url) as database,
        open_listening_database(url) as other_database,
    ):
        received_by_sender, received = [], []
        database.change_notifier.subscribe_to_topic("a topic", received_by_sender.append)
        other_database.change_notifier.subscribe_to_topic("a topic", received.append)
        async with database.begin_transaction() as connection:
            await database.change_notifier.notify_on_commit(connection, "a topic", 1)
            await connection.rollback()
        async with database.begin_transaction() as connection:
            await database.change_notifier.notify_on_commit(connection, "a topic", 2)
        database.change_notifier.queue_notification("a topic", 3)
        await wait_until(lambda: 3 in received)
        assert (received_by_sender, received) == ([], [2, 3])


async def test_concurrent_first_settings_upserts_are_both_applied(url):
    async with (
        open_listening_database(url) as database,
        open_listening_database(url) as other_database,
    ):
        first_repository, second_repository = (
            SettingsRepository(source, user_settings, UserSettings)
            for source in (database, other_database)
        )
        for user_id in range(10):
            await asyncio.gather(
                first_repository.upsert_settings(user_id, language="es"),
                second_repository.upsert_settings(user_id, reports=True),
            )
            first_repository.invalidate_cache(user_id)
            assert await first_repository.get_settings(user_id) == UserSettings(
                language="es", reports=True
            )


async def test_first_statement_after_server_restart_succeeds(url, postgres):
    async with open_database(url) as database:
        await postgres.simulate_crash()
        try:
            with pytest.raises(DatabaseUnavailableError):
                await _query_scalar(Database(url), "SELECT 1")
        finally:
            await postgres.start_server()
        assert await _query_scalar(database, "SELECT 1") == 1


async def test_statement_timeout_is_unavailable_error_but_bad_value_is_not(url, monkeypatch):
    monkeypatch.setattr("bot.database.postgres.STATEMENT_TIMEOUT_SECONDS", 0.5)
    async with open_database(url) as database:
        with pytest.raises(DatabaseUnavailableError, match="in time"):
            await _query_scalar(database, "SELECT pg_sleep(30)")
        with pytest.raises(exc.DBAPIError):
            await _query_scalar(database, "SELECT 1 / 0")
        with pytest.raises(DatabaseUnavailableError):
            await _query_scalar(database, "SELECT pg_terminate_backend(pg_backend_pid())")
        assert await _query_scalar(database, "SELECT 1") == 1


async def test_unresponsive_server_raises_unavailable_error(monkeypatch):
    monkeypatch.setattr("bot.database.postgres.CONNECT_TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        database = Database(f"postgresql+asyncpg://bot@127.0.0.1:{listener.getsockname()[1]}/bot")
        with pytest.raises(DatabaseUnavailableError, match="in time"):
            await _query_scalar(database, "SELECT 1")
        assert not await session_limits.acquire_identify_lock(database)


async def _query_scalar(database, query):
    async with database.open_connection() as connection:
        return await connection.scalar(text(query))


async def test_identify_lock_serializes_processes(url, monkeypatch):
    monkeypatch.setattr(session_limits, "IDENTIFY_INTERVAL_SECONDS", 0.5)
    database, loop = Database(url), asyncio.get_running_loop()
    start_time = loop.time()
    assert all(
        await asyncio.gather(*(session_limits.acquire_identify_lock(database) for _ in "ab"))
    )
    assert loop.time() - start_time >= 0.5
    await asyncio.sleep(0.6)


@pytest.mark.parametrize("shard_count", [1, 3, 16, 100])
def test_crash_loop_never_exhausts_session_quota(shard_count):
    quota = SimpleNamespace(total=1000, remaining=1000, reset_after=86_400_000)
    assert session_limits.compute_start_delay(quota, shard_count) == 0
    while True:
        quota.reset_after -= 1000 + 1000 * session_limits.compute_start_delay(quota, shard_count)
        if quota.reset_after <= 0:
            break
        quota.remaining -= shard_count
        assert quota.remaining > 0
