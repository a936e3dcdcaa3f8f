"""Group commit: concurrent game transactions and outbox changes share one commit."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, delete, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.work_slots import release_work_slot
from bot.database.connection import Database, DatabaseUnavailableError, WriteCallback
from bot.database.group_commit import GroupCommitter
from bot.database.sqlite_writer import StatementBatch
from bot.database.tables.games import game_events, games, seats
from bot.database.tables.outbox import outbox_jobs
from bot.repositories.games import Participant
from bot.repositories.outbox import DELETE_JOB, OutboxJob, build_job_row
from bot.repositories.static_data import StaticDataRow, save_static_data

_UPDATE_GAME = update(games).where(games.c.id == bindparam("game_id"))
_INSERT_EVENT = game_events.insert()
_INSERT_JOB = outbox_jobs.insert()
_DELETE_SEAT = delete(seats).where(
    seats.c.game_id == bindparam("game_id"), seats.c.seat == bindparam("seat")
)
_PARTICIPANT_COLUMNS = ("user_id", "name", "language")


class VersionConflictError(Exception):
    """The game was changed or deleted after it was loaded."""


@dataclass(slots=True)
class GameWrite:
    """The serialized changes that produce one new version of a game."""

    game_id: int
    version: int
    format_version: int
    state_json: str
    deadline: float | None
    event_rows: Sequence[Mapping[str, Any]]
    column_changes: Mapping[str, Any]
    """New values for rarely changed columns of `games`."""
    static_data_row: StaticDataRow | None
    seat_changes: Mapping[int, Participant | None]
    jobs: Sequence[OutboxJob]
    extra_writes: Sequence[WriteCallback]


@dataclass(slots=True)
class JobWrite:
    """Deletes the outbox job with `key`, and stores `replacement` if there is one."""

    key: str
    replacement: OutboxJob | None = None


class GameWriter:
    """Commits game and job writes in batches. A batch must hold one write per job key at most."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._committer = GroupCommitter(self._commit_writes, DatabaseUnavailableError)
        # On PostgreSQL, a move then need not wait for the commit of a burst of turns and jobs.
        self._move_committer = (
            self._committer
            if database.is_sqlite
            else GroupCommitter(self._commit_writes, DatabaseUnavailableError)
        )

    async def commit_write(self, write: GameWrite | JobWrite) -> None:
        """Queue `write` and wait until it is committed.

        Raises `VersionConflictError` or `DatabaseUnavailableError` if the commit fails.
        """
        is_move = isinstance(write, GameWrite) and not write.jobs
        future = (self._move_committer if is_move else self._committer).submit_write(write)
        # Otherwise a commit could not hold more writes than there are slots.
        release_work_slot()
        await future

    async def close(self) -> None:
        """Wait up to five seconds for pending commits, then cancel them."""
        await asyncio.gather(self._committer.close(), self._move_committer.close())

    async def execute_writes(
        self, connection: AsyncConnection, game_writes: Sequence[GameWrite]
    ) -> None:
        """Execute `game_writes` in the caller's transaction. Raises `VersionConflictError`."""
        with _translate_conflict():
            for statement, rows in self._build_statements(game_writes):
                await connection.execute(statement, rows)
        if static_data_rows := {
            game_write.game_id: game_write.static_data_row
            for game_write in game_writes
            if game_write.static_data_row
        }:
            await save_static_data(self._database, connection, static_data_rows)
        for game_write in game_writes:
            for callback in game_write.extra_writes:
                await callback(connection)

    async def _commit_writes(self, writes: Sequence[GameWrite | JobWrite]) -> None:
        """Commit `writes` in one transaction. Raises `VersionConflictError`."""
        game_writes = [write for write in writes if isinstance(write, GameWrite)]
        job_statements = _build_job_statements(
            [write for write in writes if isinstance(write, JobWrite)]
        )
        if any(write.static_data_row or write.extra_writes for write in game_writes):
            async with self._database.begin_transaction() as connection:
                await self.execute_writes(connection, game_writes)
                for statement, rows in job_statements:
                    await connection.execute(statement, rows)
        else:
            game_statements = self._build_statements(game_writes) if game_writes else []
            with _translate_conflict():
                await self._database.commit_statements(game_statements + job_statements)

    def _build_statements(self, game_writes: Sequence[GameWrite]) -> list[StatementBatch]:
        """Return the statements for all of `game_writes` but static data and extra writes."""
        statements: list[StatementBatch] = [
            (_INSERT_EVENT, [row for write in game_writes for row in write.event_rows]),
            (_UPDATE_GAME, [_build_state_row(write) for write in game_writes]),
        ]
        if job_rows := [build_job_row(job) for write in game_writes for job in write.jobs]:
            statements.append((_INSERT_JOB, job_rows))
        for write in game_writes:
            if write.column_changes:
                statements.append(
                    (_UPDATE_GAME, [{"game_id": write.game_id, **write.column_changes}])
                )
            for seat, participant in write.seat_changes.items():
                statements.append(self._build_seat_statement(write.game_id, seat, participant))
        return statements

    def _build_seat_statement(
        self, game_id: int, seat: int, participant: Participant | None
    ) -> StatementBatch:
        """Return the upsert of `participant` into `seat`, or the seat's deletion if it is None."""
        key = {"game_id": game_id, "seat": seat}
        if participant is None:
            return _DELETE_SEAT, [key]
        values = {column: getattr(participant, column) for column in _PARTICIPANT_COLUMNS}
        return self._database.build_upsert(seats, _PARTICIPANT_COLUMNS), [key | values]


@contextmanager
def _translate_conflict() -> Iterator[None]:
    """Raise `VersionConflictError` if a constraint rejects the events inserted in the block."""
    try:
        yield
    except IntegrityError as error:
        if game_events.name in str(error.statement):
            raise VersionConflictError from None
        raise


def _build_job_statements(job_writes: Sequence[JobWrite]) -> list[StatementBatch]:
    """Return the deletion of the jobs of `job_writes`, then the insert of their replacements."""
    statements: list[StatementBatch] = [
        (DELETE_JOB, [{"job_key": write.key} for write in job_writes]),
        (
            _INSERT_JOB,
            [build_job_row(write.replacement) for write in job_writes if write.replacement],
        ),
    ]
    return [(statement, rows) for statement, rows in statements if rows]


def _build_state_row(game_write: GameWrite) -> dict[str, Any]:
    """Return the parameters with which `game_write` updates its row in `games`."""
    return {
        "game_id": game_write.game_id,
        "version": game_write.version,
        "format_version": game_write.format_version,
        "state": game_write.state_json,
        "deadline": game_write.deadline,
    }
