"""Creates or migrates a database's schema to the latest revision."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, create_engine, inspect, select

from bot.core.errors import OperatorError
from bot.database import migrations
from bot.database.connection import Database
from bot.database.process_lock import lock_schema
from bot.database.sqlite_file import create_private_file
from bot.database.tables import load_metadata

log = logging.getLogger(__name__)

_SCHEMA_CHANGE_LOCK_ID = 0x53_49_4E_47_02
"""A PostgreSQL advisory lock ID."""

# The same definition as Alembic's version table.
version_table = Table(
    migrations.VERSION_TABLE, MetaData(), Column("version_num", String(32), primary_key=True)
)


def get_latest_revision() -> str:
    """Return the schema revision that this release uses."""
    return migrations.list_revisions()[-1]


async def open_database(database: Database) -> None:
    """Connect `database`, and create or migrate its schema.

    A SQLite file gets its directory, private permissions and auto-vacuum. On failure, closes the
    database and raises `OperatorError`.
    """
    try:
        with database.translate_errors():
            database.create_directory()
            await prepare_schema(database)
            await database.upgrade_file()
    except OperatorError:
        await database.close()
        raise


async def prepare_schema(database: Database) -> None:
    """Create or migrate the schema, unless it is already at the latest revision."""
    async with database.open_connection() as connection:
        if await connection.run_sync(read_stored_revision) == get_latest_revision():
            return
    await run_schema_change(
        database, lambda connection: _create_or_migrate(connection, database.path)
    )


async def run_schema_change[T](database: Database, operation: Callable[[Connection], T]) -> T:
    """Run `operation` in one exclusive transaction with no timeout; return its result.

    On SQLite, foreign keys are checked only at the end, and a violation raises `OperatorError`.
    """
    untimed_database = Database(
        database.url.render_as_string(hide_password=False), disable_timeouts=True
    )
    try:
        async with untimed_database.begin_transaction() as connection:
            if not untimed_database.is_sqlite:
                await connection.exec_driver_sql(
                    f"SELECT pg_advisory_xact_lock({_SCHEMA_CHANGE_LOCK_ID})"
                )
                return await connection.run_sync(operation)
            # SQLite alters a table by copying and dropping it, and the drop would cascade.
            await connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            # The driver would not begin a transaction until the first INSERT.
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
            result = await connection.run_sync(operation)
            if orphan := (await connection.exec_driver_sql("PRAGMA foreign_key_check")).first():
                raise OperatorError(
                    f"{orphan.table} refers to missing {orphan.parent}. Nothing was changed."
                )
            return result
    finally:
        await untimed_database.close()


def read_stored_revision(connection: Connection) -> str | None:
    """Return the database's schema revision, or None if it is uninitialized.

    Raises `OperatorError` if the database belongs to a newer release or another program.
    """
    tables = set(inspect(connection).get_table_names())
    revision: str | None = (
        connection.scalar(select(version_table)) if version_table.name in tables else None
    )
    if revision is not None:
        require_known_revision(revision, "The database")
    elif conflicting_tables := sorted(tables & set(load_metadata().tables)):
        raise OperatorError(
            f"DATABASE_URL names a database of another program: it has a table "
            f"{conflicting_tables[0]} and no "
            "schema version. Give Singularity one of its own."
        )
    return revision


def require_known_revision(revision: str, source_name: str) -> None:
    """Raise `OperatorError`, naming `source_name`, if `revision` is unknown."""
    if revision not in migrations.list_revisions():
        raise OperatorError(
            f"{source_name} comes from a newer release: its schema is "
            f"{revision}, and this release knows "
            f"up to {get_latest_revision()}. Nothing was changed. Upgrade Singularity."
        )


def get_tables_at_revision(revision: str) -> list[Table]:
    """Return the tables as defined at `revision`, each after those that it references."""
    if revision == get_latest_revision():
        return load_metadata().sorted_tables
    schema, temp_engine = MetaData(), create_engine("sqlite://")
    with temp_engine.begin() as connection:
        migrations.upgrade_schema(connection, revision)
        schema.reflect(connection, only=lambda name, _schema: name != version_table.name)
    temp_engine.dispose()
    return schema.sorted_tables


def create_tables(connection: Connection, revision: str) -> None:
    """Create the schema at `revision` in an empty database."""
    if revision != get_latest_revision():
        migrations.upgrade_schema(connection, revision)
        return
    # Avoids importing Alembic. A test verifies that this equals running every migration.
    load_metadata().create_all(connection, checkfirst=False)
    version_table.create(connection, checkfirst=True)
    connection.execute(version_table.insert().values(version_num=revision))


def _create_or_migrate(connection: Connection, sqlite_path: Path | None) -> None:
    """Create the tables if there are none, or migrate an old schema after copying a SQLite file."""
    # Read the revision again: another process may have migrated first.
    revision = read_stored_revision(connection)
    if revision is None:
        create_tables(connection, get_latest_revision())
    elif revision != get_latest_revision():
        with lock_schema(connection, sqlite_path, revision):
            if sqlite_path:
                log.info("Copied the database to %s", _copy_sqlite_file(sqlite_path, revision))
            log.info("Migrating the database from schema %s to %s", revision, get_latest_revision())
            migrations.upgrade_schema(connection)


def _copy_sqlite_file(sqlite_path: Path, revision: str) -> Path:
    """Back up the database to a private `.schema-<revision>` sibling file and return its path."""
    copy_path = sqlite_path.with_name(f"{sqlite_path.name}.schema-{revision}")
    create_private_file(copy_path)
    try:
        with (
            closing(sqlite3.connect(sqlite_path)) as source,
            closing(sqlite3.connect(copy_path)) as target,
        ):
            source.backup(target)
    except sqlite3.Error as error:
        raise OperatorError(
            f"Cannot copy the database to {copy_path} to migrate it: {error}"
        ) from None
    return copy_path
