"""Connections and transactions, with one interface for SQLite and PostgreSQL."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import Table, event, exc, make_url
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine
lazy from sqlalchemy.dialects import postgresql, sqlite

from bot.core.errors import OperatorError
from bot.database import sqlite_file
from bot.database.group_commit import GroupCommitter
from bot.database.notifications import ChangeNotifier
from bot.database.sqlite_writer import SqliteWriter, StatementBatch
lazy from bot.database.postgres import create_engine

type WriteCallback = Callable[[AsyncConnection], Awaitable[object]]

# Short enough to report a locked database within Discord's three-second response limit.
LOCK_TIMEOUT_SECONDS = 1.5
SQLITE_POOL_CONNECTIONS = 4
"""Each connection costs a thread and a page cache. Never acquire one while holding another."""
_MAX_GROUPED_WRITES = 16
"""In one SQLite transaction, because a game's move may wait for all of them."""
_MAX_GROUPED_CONNECTIONS = 4
"""Of PostgreSQL's pool, so that the rest stay free for games."""
_DATA_EXCEPTION_CLASS = "22"
"""The SQLSTATE class for errors caused by a statement's data."""
_SQLITE_ADVICE = (
    "It must be a valid SQLite file that this user may write, on a disk with free space."
)
_POSTGRESQL_ADVICE = "The server must be running, and the user must own a database of that name."


class DatabaseUnavailableError(Exception):
    """The database is locked, full, read-only or unreachable."""


class Database:
    """A connection pool for a SQLite or PostgreSQL database."""

    def __init__(self, url: str, *, disable_timeouts: bool = False) -> None:
        """Create the pool. `disable_timeouts` lifts PostgreSQL's limits for bulk work."""
        try:
            self.url = make_url(url)
        except exc.ArgumentError, ValueError:
            raise OperatorError("DATABASE_URL is not valid: it is not a database URL") from None
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self._group_committer = GroupCommitter(
            self._run_writes, DatabaseUnavailableError, _MAX_GROUPED_WRITES
        )
        self._grouped_connections = asyncio.Semaphore(_MAX_GROUPED_CONNECTIONS)
        self.change_notifier = ChangeNotifier(self.url)
        self._upsert_cache: dict[tuple[object, ...], Any] = {}
        # SQLite allows one writer at a time, and waiting on a lock is cheaper than busy retries.
        self._write_lock = asyncio.Lock() if self.is_sqlite else nullcontext()
        self._sqlite_writer = self.path and SqliteWriter(self.path, LOCK_TIMEOUT_SECONDS)
        if self.is_sqlite:
            if self.url.database in (None, "", ":memory:"):
                raise OperatorError("DATABASE_URL names no file, so games would not be kept.")
            # Hide parameters from error messages and logs, because they contain players' secrets.
            self.engine = create_async_engine(
                self.url,
                hide_parameters=True,
                # Each connection has its own thread and page cache, so reuse the most recent one.
                pool_use_lifo=True,
                pool_size=SQLITE_POOL_CONNECTIONS,
                max_overflow=0,
                # Every caller ends its transaction, so a rollback would be a wasted thread round
                # trip.
                pool_reset_on_return=None,
            )
            event.listen(self.engine.sync_engine, "do_connect", self._create_sqlite_file)
            event.listen(self.engine.sync_engine, "connect", _configure_sqlite)
        else:
            self.engine = create_engine(
                self.url, None if disable_timeouts else LOCK_TIMEOUT_SECONDS
            )

    def __str__(self) -> str:
        """Return the path or URL without the password, which may also be in the query."""
        return str(self.path or self.url.set(drivername="postgresql", query={}))

    @property
    def path(self) -> Path | None:
        """The SQLite file's path, or None for PostgreSQL."""
        return Path(self.url.database or "") if self.is_sqlite else None

    async def upgrade_file(self) -> None:
        """Make an existing SQLite file private and self-shrinking. Does nothing for PostgreSQL."""
        if self.path:
            sqlite_file.restrict_permissions(self.path)
            await asyncio.to_thread(sqlite_file.enable_auto_vacuum, self.path)

    def create_directory(self) -> None:
        """Create the SQLite file's parent directory. Does nothing for PostgreSQL."""
        if self.path:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Convert database errors in the block to `OperatorError`, with advice."""
        try:
            yield
        except (DatabaseUnavailableError, OSError, exc.ProgrammingError) as error:
            cause = getattr(error, "orig", error)
            advice = _SQLITE_ADVICE if self.is_sqlite else _POSTGRESQL_ADVICE
            raise OperatorError(
                f"DATABASE_URL cannot be used ({self}): {cause}. {advice}"
            ) from None

    async def close(self) -> None:
        """Finish grouped writes, stop change notifications and close all connections."""
        await self._group_committer.close()
        await self.change_notifier.close()
        if self._sqlite_writer:
            await self._sqlite_writer.close()
        await self.engine.dispose()

    @asynccontextmanager
    async def open_connection(self) -> AsyncIterator[AsyncConnection]:
        """Yield a connection for queries. Raises `DatabaseUnavailableError` in an outage."""
        with _translate_outage_errors():
            async with self.engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def begin_transaction(self) -> AsyncIterator[AsyncConnection]:
        """Yield a connection in a transaction that commits durably when the block ends.

        Keep transactions short and never nest them. Raises `DatabaseUnavailableError` in an outage.
        """
        with _translate_outage_errors():
            async with self._write_lock, self.engine.begin() as connection:
                yield connection

    async def commit_statements(self, batches: Sequence[StatementBatch]) -> None:
        """Execute `batches` in one transaction, which on SQLite is cheaper than the general one.

        Raises `DatabaseUnavailableError` in an outage.
        """
        if self._sqlite_writer:
            with _translate_outage_errors():
                async with self._write_lock:
                    await self._sqlite_writer.commit_statements(batches)
        else:
            async with self.begin_transaction() as connection:
                for statement, rows in batches:
                    await connection.execute(statement, rows)

    def build_insert(self, table: Table) -> Any:
        """Return a dialect-specific INSERT that supports the `on_conflict_*` methods."""
        if self.is_sqlite:
            return sqlite.insert(table)

        return postgresql.insert(table)

    def build_upsert(self, table: Table, columns: Sequence[str]) -> Any:
        """Return a cached INSERT that updates `columns` if the primary key exists."""
        # Building the statement costs more than running it, and creates reference cycles.
        if (key := (table, *columns)) not in self._upsert_cache:
            insert = self.build_insert(table)
            self._upsert_cache[key] = insert.on_conflict_do_update(
                index_elements=list(table.primary_key),
                set_={name: insert.excluded[name] for name in columns},
            )
        return self._upsert_cache[key]

    async def commit_grouped(self, write: WriteCallback) -> None:
        """Run `write` in a transaction that shares its disk sync with concurrent calls.

        `write` runs again after another's failure, so it must change nothing outside the database.
        Raises its error, or `DatabaseUnavailableError` in an outage.
        """
        if self.is_sqlite:
            await self._group_committer.submit_write(write)
            return
        # PostgreSQL groups commits itself, and a shared transaction could deadlock on row locks.
        async with self._grouped_connections:
            await self._run_writes([write])

    async def _run_writes(self, writes: Sequence[WriteCallback]) -> None:
        async with self.begin_transaction() as connection:
            for write in writes:
                await write(connection)

    def _create_sqlite_file(self, *_connect_arguments: object) -> None:
        """Create the database file with owner-only permissions before SQLite opens it."""
        assert self.path
        sqlite_file.create_private_file(self.path)


@contextmanager
def _translate_outage_errors() -> Iterator[None]:
    """Raise `DatabaseUnavailableError` for outages; pass on integrity, SQL and data errors."""
    try:
        yield
    except exc.IntegrityError, exc.ProgrammingError:
        raise
    except (exc.DBAPIError, exc.TimeoutError, OSError) as error:
        cause = getattr(error, "orig", error)
        if str(getattr(cause, "sqlstate", "")).startswith(_DATA_EXCEPTION_CLASS):
            raise
        raise DatabaseUnavailableError(
            str(cause) or "the database did not answer in time"
        ) from error


def _configure_sqlite(connection: Any, _record: object) -> None:
    """Set the pragmas and the lock timeout of a new SQLite connection."""
    sqlite_file.configure_connection(connection, LOCK_TIMEOUT_SECONDS)
