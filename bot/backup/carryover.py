"""What a restore keeps of the database that it replaces: its ID, erasure log and ID sequences."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from sqlalchemy import Connection, Row, Table, delete, func, select

from bot.backup.sequences import get_last_id, set_last_id
from bot.database.tables import load_metadata
from bot.database.tables.erasures import erasures
from bot.database.tables.games import game_events
from bot.database.tables.outbox import outbox_jobs
from bot.database.tables.preferences import bot_metadata
from bot.repositories.deletion import list_tables_with_column
from bot.repositories.erasure_log import (
    DATABASE_ID_KEY,
    SELECT_DATABASE_ID,
    build_erasure_job,
    compute_user_digest,
)
from bot.repositories.outbox import build_job_row

MAX_IDS_PER_SECOND = 5
"""The highest average rate of new games, or of uploads, assumed for a lost database."""
MIN_SKIPPED_IDS = 1000
"""Covers a burst just after the backup."""
_MAX_ID = 2**31 - 1
_USERS_PER_FETCH = 1000


@dataclass(frozen=True)
class Carryover:
    """Values from the replaced database. The defaults describe an empty one."""

    last_ids: dict[str, int] = field(default_factory=dict)
    database_id: str | None = None
    erasure_rows: set[Row[Any]] = field(default_factory=set)

    @classmethod
    def from_database(cls, connection: Connection, tables: Iterable[Table]) -> Self:
        """Read the values from `tables`, which may be of any schema revision."""
        last_ids = {table.name: get_last_id(connection, table) for table in tables}
        if erasures.name not in last_ids:
            return cls(last_ids)
        return cls(
            last_ids,
            connection.scalar(SELECT_DATABASE_ID),
            set(connection.execute(select(erasures))),
        )

    def restore_database_id(self, connection: Connection) -> bool:
        """Replace the backup's database ID with this one; return True if they were equal."""
        backup_id: str | None = connection.scalar(SELECT_DATABASE_ID)
        connection.execute(delete(bot_metadata).filter_by(name=DATABASE_ID_KEY))
        if self.database_id is None:
            return False
        connection.execute(
            bot_metadata.insert().values(name=DATABASE_ID_KEY, value=self.database_id)
        )
        return backup_id == self.database_id

    def reapply_erasures(self, connection: Connection) -> int:
        """Enqueue an erasure of each user who requested one after the backup; return how many.

        A request that the backup contains is not repeated, because that user may have returned.
        """
        new_rows = self.erasure_rows.difference(connection.execute(select(erasures)))
        if not new_rows:
            return 0
        connection.execute(erasures.insert(), [row._asdict() for row in new_rows])
        salts, digests = {row.salt for row in new_rows}, {row.user_digest for row in new_rows}
        user_ids = {
            user_id
            for table in list_tables_with_column("user_id")
            for user_id in connection.scalars(
                select(table.c.user_id).distinct().execution_options(yield_per=_USERS_PER_FETCH)
            )
            if any(compute_user_digest(salt, user_id) in digests for salt in salts)
        }
        for user_id in user_ids:
            job = build_erasure_job(user_id, None, due_at=0)
            connection.execute(delete(outbox_jobs).filter_by(key=job.key))
            connection.execute(outbox_jobs.insert(), build_job_row(job))
        return len(user_ids)

    def advance_sequences(self, connection: Connection, unknown_seconds: float | None) -> None:
        """Move each sequence past every ID that a button on Discord can contain.

        `unknown_seconds` is the time in which a lost database may have generated IDs, or None if
        the replaced database accounts for all of them.
        """
        for table in load_metadata().sorted_tables:
            last_id = get_last_id(connection, table)
            # This option marks the tables whose IDs appear in buttons.
            if unknown_seconds is not None and table.dialect_options["sqlite"]["autoincrement"]:
                skipped_count = MIN_SKIPPED_IDS + int(max(unknown_seconds, 0) * MAX_IDS_PER_SECOND)
                last_id += min(skipped_count, (_MAX_ID - last_id) // 2)
            set_last_id(connection, table, max(last_id, self.last_ids.get(table.name, 0)))


def find_last_event_time(connection: Connection) -> float | None:
    """Return the time of the newest game event, which dates a backup that states no time."""
    created_at: float | None = connection.scalar(select(func.max(game_events.c.created_at)))
    return created_at
