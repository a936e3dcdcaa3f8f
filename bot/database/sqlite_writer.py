"""Commits plain statements to SQLite in one thread round trip.

Through SQLAlchemy and aiosqlite, a transaction takes a pool checkout, four greenlet switches and a
round trip for each statement. Those cost more than the statements that save a move.
"""

import asyncio
import sqlite3
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import UpdateBase, exc
from sqlalchemy.dialects import sqlite

from bot.database.sqlite_file import configure_connection

type StatementBatch = tuple[UpdateBase, Sequence[Mapping[str, Any]]]
"""A reused statement, whose SQL is cached by identity, and at least one row of parameters.

The parameters are numbers, strings or None, which need no type conversion.
"""


class SqliteWriter:
    """A connection to the existing file at `path`, used only by a thread of its own."""

    def __init__(self, path: Path, lock_timeout_seconds: float) -> None:
        self._path = path
        self._lock_timeout_seconds = lock_timeout_seconds
        self._executor = ThreadPoolExecutor(1, "sqlite-writer")
        self._connection: sqlite3.Connection | None = None

    async def commit_statements(self, batches: Sequence[StatementBatch]) -> None:
        """Execute `batches` in one transaction. Raises SQLAlchemy's `DBAPIError` subclasses."""
        compiled = [(_compile_statement(statement, *rows[0]), rows) for statement, rows in batches]
        await asyncio.get_running_loop().run_in_executor(
            self._executor, self._execute_and_commit, compiled
        )

    async def close(self) -> None:
        """Close the connection, after any commit in progress."""
        if self._connection:
            await asyncio.get_running_loop().run_in_executor(self._executor, self._close_connection)

    def _execute_and_commit(
        self, compiled: Sequence[tuple[str, Sequence[Mapping[str, Any]]]]
    ) -> None:
        """Run each SQL string with its rows and commit, or roll back after an error."""
        sql = None
        try:
            connection = self._connection or self._connect()
            with connection:
                for sql, rows in compiled:
                    connection.executemany(sql, rows)
        except sqlite3.Error as error:
            # A connection that was opened while the file was read-only would remain so.
            self._close_connection()
            raise exc.DBAPIError.instance(sql, None, error, sqlite3.Error) from error

    def _connect(self) -> sqlite3.Connection:
        """Open, keep and configure the connection, without creating a missing file."""
        self._connection = sqlite3.connect(f"{self._path.resolve().as_uri()}?mode=rw", uri=True)
        configure_connection(self._connection, self._lock_timeout_seconds)
        return self._connection

    def _close_connection(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


@cache
def _compile_statement(statement: UpdateBase, *parameter_names: str) -> str:
    """Return the SQLite SQL of `statement`, with named parameters."""
    dialect = sqlite.dialect(paramstyle="named")
    return str(statement.compile(dialect=dialect, column_keys=list(parameter_names)))
