"""Locks that prevent two processes from running the same games.

A lock is released automatically when its process exits.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, func, select
lazy from filelock import FileLock

from bot.core.errors import OperatorError
from bot.database.connection import Database, DatabaseUnavailableError
from bot.database.migrations import list_revisions
from bot.database.sqlite_file import PRIVATE_FILE_MODE
lazy from bot.database.postgres import APPLICATION_NAME, ASYNCPG_ERRORS, PersistentConnection

_LOCK_GRACE_SECONDS = 1
"""The lock of a killed process can take this long to be released."""


class DatabaseInUseError(OperatorError):
    """Another process holds a conflicting lock on the database."""


class ProcessLock(ABC):
    """An exclusive lock on a database, or on some of its shards."""

    @abstractmethod
    async def acquire(self) -> None:
        """Acquire the lock, or raise `DatabaseInUseError`."""

    @abstractmethod
    def release(self) -> None:
        """Release the lock."""

    async def keep_alive(self) -> None:
        """Maintain the lock until canceled.

        Raises `DatabaseInUseError` if the lock was lost and another process acquired it.
        """
        await asyncio.Event().wait()


@asynccontextmanager
async def acquire_process_lock(
    database: Database, shard_count: int | None = None, shard_ids: Sequence[int] = ()
) -> AsyncIterator[ProcessLock]:
    """Lock `shard_ids`, or the whole database if empty, for the duration of the block.

    Raises `DatabaseInUseError` if another process holds a conflicting lock.
    """
    process_lock = (
        _SqliteProcessLock(database.path)
        if database.path
        else _PostgresProcessLock(
            database.url, (shard_count or 0) if shard_ids else 0, shard_ids or [0]
        )
    )
    try:
        with database.translate_errors():
            database.create_directory()
            await process_lock.acquire()
        yield process_lock
    finally:
        process_lock.release()


@contextmanager
def lock_schema(connection: Connection, sqlite_path: Path | None, revision: str) -> Iterator[None]:
    """Lock the schema for a migration from `revision`.

    Raises `DatabaseInUseError` if a process that needs the old tables is still running.
    """
    if sqlite_path:
        process_lock = _SqliteProcessLock(sqlite_path)
        process_lock.acquire_sync()
        try:
            yield
        finally:
            process_lock.release()
    elif connection.scalar(select(func.pg_try_advisory_xact_lock(_SCHEMA_LOCK_ID, int(revision)))):
        yield
    else:
        raise DatabaseInUseError(
            "A process of an older release uses this database. Stop them all to upgrade."
        )


class _SqliteProcessLock(ProcessLock):
    def __init__(self, path: Path) -> None:
        self._path = path
        # A singleton lock is reentrant within the process that holds it.
        self._file_lock = FileLock(
            f"{path.resolve()}.lock",
            timeout=_LOCK_GRACE_SECONDS,
            mode=PRIVATE_FILE_MODE,
            is_singleton=True,
        )

    async def acquire(self) -> None:
        self.acquire_sync()

    def acquire_sync(self) -> None:
        """Acquire the file lock; raise `DatabaseInUseError` if another process holds it."""
        try:
            self._file_lock.acquire()
        except TimeoutError:
            raise DatabaseInUseError(
                f"Another Singularity process is using {self._path}. Stop that one first."
            ) from None

    def release(self) -> None:
        self._file_lock.release()


# Each shard has an advisory lock whose second key encodes the shard count and shard ID. A count of
# 0 means the whole database.
_SHARD_LOCK_ID = 0x53_49_4E_47
_SCHEMA_LOCK_ID = _SHARD_LOCK_ID + 1
"""A lock shared by all processes. Its second key is their schema revision."""
_SHARD_KEY_MULTIPLIER = 1 << 15
_LOCK_HOLDERS_SQL = """
    SELECT objid::int8 AS key, coalesce(application_name, 'unknown') AS name
    FROM pg_locks LEFT JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND classid = $1::int4::oid AND objsubid = 2 AND granted
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    ORDER BY objid
"""
_TERMINATE_SESSION_SQL = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND application_name = $2
"""


class _PostgresProcessLock(ProcessLock):
    def __init__(self, url: URL, shard_count: int, shard_ids: Sequence[int]) -> None:
        self._shard_count = shard_count
        self._lock_keys = [shard_count * _SHARD_KEY_MULTIPLIER + shard_id for shard_id in shard_ids]
        self._backend_pid = 0
        self._connection = PersistentConnection(
            url, "the lock on the shards", self._acquire_advisory_locks
        )

    async def acquire(self) -> None:
        try:
            await self._connection.open()
        except ASYNCPG_ERRORS as error:
            raise DatabaseUnavailableError(error) from None

    def release(self) -> None:
        self._connection.close()

    async def keep_alive(self) -> None:
        await self._connection.keep_alive(lambda connection: connection.execute("SELECT 1"))

    async def _acquire_advisory_locks(self, connection: Any) -> None:
        """Lock the schema revision and shards; raise `DatabaseInUseError` on a conflict."""
        # After a network failure, the server may still consider the previous session alive.
        await connection.execute(_TERMINATE_SESSION_SQL, self._backend_pid, APPLICATION_NAME)
        schema_lock_key = _SCHEMA_LOCK_ID, int(list_revisions()[-1])
        await connection.execute("SELECT pg_advisory_lock_shared($1, $2)", *schema_lock_key)
        for is_last_attempt in (False, True):
            async with connection.transaction():
                # Serialize the check and the acquisition across processes.
                await connection.execute("SELECT pg_advisory_xact_lock($1::int8)", _SHARD_LOCK_ID)
                holders = await connection.fetch(_LOCK_HOLDERS_SQL, _SHARD_LOCK_ID)
                conflict = next(
                    filter(None, (self._find_conflict(*holder) for holder in holders)), None
                )
                if conflict is None:
                    self._backend_pid = connection.get_server_pid()
                    lock_sql = "SELECT pg_advisory_lock($1, key) FROM unnest($2::int4[]) key"
                    await connection.execute(lock_sql, _SHARD_LOCK_ID, self._lock_keys)
                    return
            if is_last_attempt:
                raise DatabaseInUseError(conflict)
            await asyncio.sleep(_LOCK_GRACE_SECONDS)

    def _find_conflict(self, key: int, holder: str) -> str | None:
        """Return an error message if `holder`'s lock `key` conflicts with this process."""
        shard_count, shard_id = divmod(key, _SHARD_KEY_MULTIPLIER)
        subject = f"Another process ({holder})"
        if shard_count == 0:
            return f"{subject} runs every shard on this database. Stop that one first."
        if self._shard_count == 0:
            return f"{subject} runs shard {shard_id} on this database. Stop that one first."
        if shard_count != self._shard_count:
            return (
                f"{subject} uses this database with SHARD_COUNT={shard_count}, and this one has "
                f"{self._shard_count}. Stop every process before changing it."
            )
        if key in self._lock_keys:
            return f"{subject} already runs shard {shard_id}. Give each process its own SHARD_IDS."
        return None
