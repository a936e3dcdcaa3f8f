"""Discord's limits on starting gateway sessions: one per 5 seconds, and 1000 per day."""

import asyncio
import logging

import discord

from bot.database.connection import Database
lazy from bot.database import postgres

log = logging.getLogger(__name__)

IDENTIFY_INTERVAL_SECONDS = 5.2
_IDENTIFY_LOCK_ID = 0x53_49_4E_47_01
"""A PostgreSQL advisory lock ID."""


async def acquire_identify_lock(database: Database) -> bool:
    """Wait for the cross-process IDENTIFY lock. Return False on a database error.

    The lock is released automatically after `IDENTIFY_INTERVAL_SECONDS`.
    """
    connection, hold_seconds = None, 0.0
    try:
        connection = await postgres.open_connection(database.url)
        await connection.execute("SELECT pg_advisory_lock($1)", _IDENTIFY_LOCK_ID)
        hold_seconds = IDENTIFY_INTERVAL_SECONDS
    except postgres.ASYNCPG_ERRORS:
        return False
    finally:
        if connection:
            asyncio.get_running_loop().call_later(hold_seconds, connection.terminate)
    return True


def compute_start_delay(limits: discord.SessionStartLimits, shard_count: int) -> float:
    """Return the seconds to wait before connecting, to conserve the session quota.

    Once half of the daily quota is used, the rest is spread over the time until it resets. Discord
    resets the token of a bot that exhausts the quota, which a crash loop would do within hours.
    """
    if limits.remaining - shard_count >= limits.total / 2:
        return 0
    remaining_starts = max(1, limits.remaining // shard_count - 1)
    return limits.reset_after / 1000 / remaining_starts


async def wait_for_session_quota(client: discord.AutoShardedClient) -> None:
    """Delay connecting if more than half of the daily session quota is used."""
    limits = await client.fetch_session_start_limits()
    if delay := compute_start_delay(limits, client.shard_count or 1):
        log.warning(
            "Only %d of today's %d Discord sessions are left. Connecting in %.0f s",
            limits.remaining,
            limits.total,
            delay,
        )
        await asyncio.sleep(delay)
