"""The log of erasure requests, which outlives a restore and holds no user ID in the clear."""

import hmac
import secrets

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.erasures import erasures
from bot.database.tables.preferences import bot_metadata
from bot.repositories.outbox import OutboxJob

ERASE_USER_JOB = "privacy.erase"
DATABASE_ID_KEY = "database_id"
"""A random value in `bot_metadata` that salts the log, and that a restore never replaces.

A backup with the same value is therefore an earlier state of this database.
"""
SELECT_DATABASE_ID = select(bot_metadata.c.value).where(bot_metadata.c.name == DATABASE_ID_KEY)


async def create_database_id(database: Database) -> None:
    """Store a random database ID in `bot_metadata`, unless there is one."""
    async with database.open_connection() as connection:
        if await connection.scalar(SELECT_DATABASE_ID):
            return
    async with database.begin_transaction() as connection:
        await connection.execute(
            database.build_insert(bot_metadata).on_conflict_do_nothing(),
            {"name": DATABASE_ID_KEY, "value": secrets.token_hex(16)},
        )


async def log_erasure(
    database: Database, connection: AsyncConnection, user_id: int, requested_at: float
) -> None:
    """Record in the caller's transaction that `user_id` requested erasure."""
    salt = (await connection.execute(SELECT_DATABASE_ID)).scalar_one()
    row = {"user_digest": compute_user_digest(salt, user_id), "requested_at": requested_at}
    await connection.execute(
        database.build_insert(erasures).on_conflict_do_nothing(), row | {"salt": salt}
    )


async def has_erasure_since(database: Database, user_id: int, timestamp: float) -> bool:
    """Return whether `user_id` requested erasure from this database at or after `timestamp`."""
    async with database.open_connection() as connection:
        salt = (await connection.execute(SELECT_DATABASE_ID)).scalar_one()
        query = select(erasures.c.requested_at).where(
            erasures.c.user_digest == compute_user_digest(salt, user_id),
            erasures.c.requested_at >= timestamp,
        )
        return await connection.scalar(query) is not None


def compute_user_digest(salt: str, user_id: int) -> bytes:
    """Return the value that stands for `user_id` in the log."""
    return hmac.digest(salt.encode(), str(user_id).encode(), "sha256")


def build_erasure_job(user_id: int, guild_id: int | None, due_at: float) -> OutboxJob:
    """Return the job that erases `user_id`, for the process that owns `guild_id`."""
    # Guild 0 maps to shard 0, like DMs.
    key = f"{ERASE_USER_JOB}:{user_id}"
    return OutboxJob(key, ERASE_USER_JOB, None, guild_id or 0, due_at, {"user_id": user_id})
