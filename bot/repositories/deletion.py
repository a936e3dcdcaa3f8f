"""Batched deletion of a user's, game's or guild's rows across all tables."""

import asyncio
import math
from collections.abc import Collection

from sqlalchemy import ColumnElement, Table, case, delete, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database import sqlite_file
from bot.database.connection import Database, DatabaseUnavailableError
from bot.database.tables import has_blob_column, load_metadata
from bot.database.tables.games import games, seats
from bot.database.tables.outbox import outbox_jobs
from bot.repositories.question_pictures import delete_unreferenced_pictures
from bot.repositories.static_data import delete_unreferenced_fragments

ROWS_PER_BATCH = 500
"""Rows per transaction. Games can commit between batches."""
BLOB_ROWS_PER_BATCH = 10
"""Rows per transaction in a table of binary data, where one row may take megabytes."""
GAMES_PER_BATCH = 10
"""Games whose rows are deleted together."""
_CHECKPOINT_TIMEOUT_MS = 100
"""Short, because no game can commit while a checkpoint waits for readers."""


def list_tables_with_column(column: str) -> list[Table]:
    """Return the tables that have `column`, each before the tables that it references."""
    return [table for table in reversed(load_metadata().sorted_tables) if column in table.c]


async def delete_in_batches(
    database: Database, table: Table, condition: ColumnElement[bool]
) -> None:
    """Delete the rows of `table` that match `condition`, with one transaction per batch."""
    # Delete child rows first: a cascade would delete them all in one long transaction.
    for child in table.metadata.sorted_tables:
        for key in child.foreign_keys:
            if key.references(table) and key.ondelete == "CASCADE" and child is not table:
                has_parent = key.parent.in_(select(key.column).where(condition))
                await delete_in_batches(database, child, has_parent)
    batch_size = BLOB_ROWS_PER_BATCH if has_blob_column(table) else ROWS_PER_BATCH
    batch_keys = select(*table.primary_key).where(condition).limit(batch_size).correlate(None)
    statement = delete(table).where(tuple_(*table.primary_key).in_(batch_keys))
    deleted_count = batch_size
    while deleted_count == batch_size:
        async with database.begin_transaction() as connection:
            deleted_count = (await connection.execute(statement)).rowcount


class DataDeleter:
    """Finds and deletes stored data in short transactions."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._collection_lock = asyncio.Lock()

    async def list_guild_ids(self) -> set[int]:
        """Return the IDs of all guilds that have stored data other than outbox jobs."""
        guild_ids: set[int] = set()
        async with self._database.open_connection() as connection:
            for table in list_tables_with_column("guild_id"):
                if table is not outbox_jobs:
                    guild_ids.update(await connection.scalars(select(table.c.guild_id).distinct()))
        return guild_ids

    async def list_expired_game_ids(
        self, cutoff: float, cutoffs_by_kind: dict[str, float]
    ) -> list[int]:
        """Return the IDs of games that ended before their type's cutoff, or else `cutoff`."""
        return await self._list_game_ids(
            games.c.ended_at < case(cutoffs_by_kind, value=games.c.kind, else_=cutoff)
        )

    async def list_guild_game_ids(self, guild_id: int) -> list[int]:
        """Return the IDs of all of the guild's games, active or ended."""
        return await self._list_game_ids(games.c.guild_id == guild_id)

    async def delete_games(self, game_ids: Collection[int]) -> None:
        """Delete the games and their rows.

        Tables that have a `guild_id` and no foreign key to `games` are guild history, and are kept.
        """
        for table in list_tables_with_column("game_id"):
            if not table.c.game_id.foreign_keys and "guild_id" not in table.c:
                await delete_in_batches(self._database, table, table.c.game_id.in_(game_ids))
        await delete_in_batches(self._database, games, games.c.id.in_(game_ids))

    async def delete_guild(self, guild_id: int) -> None:
        """Delete the guild's rows, except outbox jobs, which include the calling job."""
        for table in list_tables_with_column("guild_id"):
            if table is not outbox_jobs:
                await delete_in_batches(self._database, table, table.c.guild_id == guild_id)

    async def delete_unreferenced_data(self) -> None:
        """Delete the questions and other shared data that only deleted games referred to.

        Only one process may call this.
        """
        async with self._collection_lock:
            await delete_unreferenced_fragments(self._database)
            await delete_unreferenced_pictures(self._database)

    async def delete_user(self, user_id: int) -> None:
        """Delete the user's rows, except seats, which a game transaction must remove."""
        for table in list_tables_with_column("user_id"):
            if table is not seats:
                await delete_in_batches(self._database, table, table.c.user_id == user_id)

    async def delete_seats(
        self, connection: AsyncConnection, game_id: int, user_id: int
    ) -> list[int]:
        """Delete the user's seat rows in an unloadable game; return the seat numbers."""
        statement = delete(seats).filter_by(game_id=game_id, user_id=user_id)
        return list(await connection.scalars(statement.returning(seats.c.seat)))

    async def delete_migration_copies(self, created_before: float = math.inf) -> None:
        """Delete SQLite's copies from before a migration, which contain rows deleted since.

        `created_before` is a system time, and spares later copies.
        """
        if path := self._database.path:
            await asyncio.to_thread(sqlite_file.delete_migration_copies, path, created_before)

    async def truncate_wal(self) -> None:
        """Truncate SQLite's write-ahead log, which contains copies of deleted rows.

        Raises `DatabaseUnavailableError` while a long reader, such as a backup, needs the log.
        """
        if not self._database.is_sqlite:
            return
        async with self._database.begin_transaction() as connection:
            timeout = (await connection.exec_driver_sql("PRAGMA busy_timeout")).scalar_one()
            await connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_TIMEOUT_MS}")
            try:
                result = await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                await connection.exec_driver_sql(f"PRAGMA busy_timeout = {timeout}")
        if result.one().busy:
            raise DatabaseUnavailableError("a reader, such as a backup, is using SQLite's log")

    async def _list_game_ids(self, condition: ColumnElement[bool]) -> list[int]:
        """Return the IDs of the games that match `condition`."""
        async with self._database.open_connection() as connection:
            return list(await connection.scalars(select(games.c.id).where(condition)))
