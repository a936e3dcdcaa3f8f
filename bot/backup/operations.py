"""Backup and restore, for SQLite and PostgreSQL."""

import gzip
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from sqlalchemy import Connection, Table, exc, literal, select

from bot.backup import file_format
from bot.backup.atomic_file import open_atomic_writer
from bot.backup.carryover import Carryover, find_last_event_time
from bot.backup.sequences import set_last_id
from bot.core.errors import OperatorError
from bot.database import migrations, schema
from bot.database.connection import Database
from bot.database.process_lock import acquire_process_lock


@dataclass(frozen=True)
class RestoreResult:
    """The outcome of a restore."""

    row_count: int
    erased_user_count: int
    """Users in the backup who requested erasure after it. The bot erases them when it starts."""
    is_same_database: bool
    """Whether the replaced database made the backup, and so logged every erasure since."""


async def create_backup(url: str, path: Path, *, overwrite: bool = False) -> int:
    """Write a consistent snapshot of the database to `path`; return the row count.

    The bot can keep running during the backup.
    """
    database = Database(url, disable_timeouts=True)
    try:
        _validate_backup_path(database, path, overwrite)
        with database.translate_errors():
            async with database.open_connection() as connection:
                return await connection.run_sync(_write_snapshot, path)
    finally:
        await database.close()


async def restore_backup(url: str, path: Path, *, overwrite: bool = False) -> RestoreResult:
    """Atomically replace the database's contents with the backup at `path`."""
    database = Database(url)
    with ExitStack() as stack:
        with _translate_restore_errors(path):
            file = stack.enter_context(
                _wrap_compression(path, stack.enter_context(path.open("rb")), "rb")
            )
            reader = file_format.BackupReader(file)
        schema.require_known_revision(reader.revision, str(path))

        def replace_contents(connection: Connection) -> RestoreResult:
            """Drop the tables, load the backup, then reapply the old sequences and erasures."""
            carryover = _drop_tables(connection, database, overwrite)
            with _translate_restore_errors(path):
                _load_tables(connection, reader)
                return _apply_carryover(connection, carryover, reader)

        async with acquire_process_lock(database):
            with database.translate_errors():
                result = await schema.run_schema_change(database, replace_contents)
                await database.upgrade_file()
    return result


def _validate_backup_path(database: Database, path: Path, overwrite: bool) -> None:
    """Raise `OperatorError` if the SQLite file is missing or `path` may not be written over."""
    if database.path and not database.path.exists():
        raise OperatorError(f"There is no database at {database} (DATABASE_URL).")
    if path.exists() and database.path and path.samefile(database.path):
        raise OperatorError(f"{path} is the database itself. Name another file.")
    if path.exists() and not path.is_file():
        raise OperatorError(f"{path} is not a file. Name the file to write.")
    if path.exists() and not overwrite:
        raise OperatorError(f"{path} exists. Name another file, or pass --overwrite.")


def _write_snapshot(connection: Connection, path: Path) -> int:
    """Write an atomic backup of one consistent database snapshot to `path`."""
    started_at = time.time()
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN")
    else:
        connection.execution_options(isolation_level="REPEATABLE READ")
    revision = schema.read_stored_revision(connection)
    if revision is None:
        raise OperatorError("The database in DATABASE_URL has never been used: it holds nothing.")
    tables = schema.get_tables_at_revision(revision)
    try:
        with open_atomic_writer(path) as raw_file, _wrap_compression(path, raw_file, "wb") as file:
            return file_format.write_backup(connection, revision, tables, file, started_at)
    except OSError as error:
        raise OperatorError(f"The backup to {path} failed: {error.strerror or error}") from None


def _drop_tables(connection: Connection, database: Database, overwrite: bool) -> Carryover:
    """Drop the bot's tables, and return the values that must outlive them."""
    revision = schema.read_stored_revision(connection)
    if revision is None:
        return Carryover()
    tables = schema.get_tables_at_revision(revision)
    if not overwrite and any(_has_rows(connection, table) for table in tables):
        raise OperatorError(
            f"{database} already holds data. Back it up, then pass --overwrite to replace it."
        )
    carryover = Carryover.from_database(connection, tables)
    for table in (*reversed(tables), schema.version_table):
        table.drop(connection)
    return carryover


def _has_rows(connection: Connection, table: Table) -> bool:
    """Return whether `table` has at least one row."""
    return connection.scalar(select(literal(1)).select_from(table).limit(1)) is not None


def _load_tables(connection: Connection, reader: file_format.BackupReader) -> None:
    """Create the backup's tables, restore rows and sequences, and migrate to the latest schema."""
    schema.create_tables(connection, reader.revision)
    tables = schema.get_tables_at_revision(reader.revision)
    last_ids = reader.restore_rows(connection, tables)
    for table in tables:
        set_last_id(connection, table, last_ids[table.name])
    if reader.revision != schema.get_latest_revision():
        migrations.upgrade_schema(connection)


def _apply_carryover(
    connection: Connection, carryover: Carryover, reader: file_format.BackupReader
) -> RestoreResult:
    """Restore the database ID, advance the sequences, reapply erasures and return the result."""
    is_same_database, now = carryover.restore_database_id(connection), time.time()
    backup_age = now - (reader.created_at or find_last_event_time(connection) or now)
    carryover.advance_sequences(connection, None if is_same_database else backup_age)
    return RestoreResult(reader.row_count, carryover.reapply_erasures(connection), is_same_database)


def _wrap_compression(path: Path, file: BinaryIO, mode: str) -> Any:
    """Return a context manager for `file` that applies gzip if `path` ends in `.gz`."""
    if path.suffix == ".gz":
        return gzip.GzipFile(path.name, mode, compresslevel=3, fileobj=file)
    return nullcontext(file)


@contextmanager
def _translate_restore_errors(path: Path) -> Iterator[None]:
    """Convert corrupt-backup, I/O and database errors to an `OperatorError` that names `path`."""
    try:
        yield
    except (
        file_format.CorruptBackupError,
        OSError,
        EOFError,
        OverflowError,
        zlib.error,
        exc.DBAPIError,
    ) as error:
        # Use only the first line, because a driver's later lines quote the row.
        cause = str(getattr(error, "strerror", None) or getattr(error, "orig", error))
        first_line = cause.partition("\n")[0]
        raise OperatorError(
            f"{path} cannot be restored: {first_line}. Nothing was changed."
        ) from None
