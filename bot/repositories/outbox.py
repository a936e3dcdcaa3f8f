"""Storage of pending outbox jobs."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.outbox import outbox_jobs
from engine.documents import DocumentFormat

log = logging.getLogger(__name__)

PAYLOAD_FORMAT = DocumentFormat()
_HAS_KEY = outbox_jobs.c.key == bindparam("job_key")
DELETE_JOB = delete(outbox_jobs).where(_HAS_KEY)


@dataclass(slots=True)
class OutboxJob:
    """A durable job that runs at or after `due_at`, and is retried until it completes."""

    key: str
    """Unique, and constant across attempts."""
    kind: str
    game_id: int | None
    guild_id: int
    due_at: float
    payload: dict[str, Any]
    """Plain JSON. People appear as seats."""


def build_job_row(job: OutboxJob) -> dict[str, Any]:
    """Return the row of `outbox_jobs` that stores `job`."""
    return {
        "key": job.key,
        "kind": job.kind,
        "game_id": job.game_id,
        "guild_id": job.guild_id,
        "due_at": job.due_at,
        "payload": msgspec.json.encode(job.payload).decode(),
        "format_version": PAYLOAD_FORMAT.version,
    }


async def insert_jobs(connection: AsyncConnection, jobs: Iterable[OutboxJob]) -> None:
    """Insert `jobs`, which must not be empty, in the caller's transaction."""
    await connection.execute(outbox_jobs.insert(), list(map(build_job_row, jobs)))


async def delete_job(connection: AsyncConnection, key: str) -> bool:
    """Delete the job with `key`, and return True if it existed."""
    result = await connection.execute(DELETE_JOB, {"job_key": key})
    return result.rowcount > 0


async def save_due_times(connection: AsyncConnection, jobs: Iterable[OutboxJob]) -> None:
    """Store the `due_at` of each of `jobs` in the caller's transaction."""
    if rows := [{"job_key": job.key, "due_at": job.due_at} for job in jobs]:
        await connection.execute(update(outbox_jobs).where(_HAS_KEY), rows)


async def load_pending_jobs(database: Database, game_id: int | None = None) -> list[OutboxJob]:
    """Return all stored jobs, or those of `game_id`, by due time. Log and omit unreadable ones."""
    query = select(outbox_jobs).order_by(outbox_jobs.c.due_at)
    if game_id is not None:
        query = query.where(outbox_jobs.c.game_id == game_id)
    async with database.open_connection() as connection:
        rows = (await connection.execute(query)).all()
    jobs = []
    for row in rows:
        try:
            payload = msgspec.json.decode(
                PAYLOAD_FORMAT.upgrade_json(row.payload, row.format_version)
            )
        except ValueError as error:  # corrupt, or written by a newer release
            log.warning("A %s job stays stored but will not run: %s", row.kind, error)
        else:
            jobs.append(
                OutboxJob(row.key, row.kind, row.game_id, row.guild_id, row.due_at, payload)
            )
    return jobs
