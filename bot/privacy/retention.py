"""Deletes finished games, and guilds that removed the bot, after a retention period."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field

import discord

from bot.core.clock import Clock
from bot.core.scheduler import Scheduler
from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.shards import ShardTracker
from bot.games.service import GameService
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.deletion import DataDeleter
from bot.repositories.outbox import OutboxJob
from bot.repositories.settings import GuildSettings, SettingsRepository

log = logging.getLogger(__name__)

UNKNOWN_GAME_RETENTION_DAYS = 14
"""For a game type that has no adapter, because its package was removed."""
GUILD_RETENTION_DAYS = 30
"""Counted from the bot's removal."""
MIGRATION_COPY_RETENTION_DAYS = 7
SECONDS_PER_DAY = 86_400

DELETE_GUILD_JOB = "privacy.delete_server"
_CLEANUP_KEY = "privacy.sweep"
_FIRST_CLEANUP_DELAY_SECONDS = 600
"""Delay after startup, so that overdue games are processed first."""


@dataclass(eq=False, kw_only=True)
class RetentionPolicy:
    """Schedules and runs the deletion of expired games and guild data."""

    client: discord.Client
    clock: Clock
    game_service: GameService
    guild_settings: SettingsRepository[GuildSettings]
    shard_tracker: ShardTracker
    scheduler: Scheduler
    outbox: OutboxDispatcher
    deleter: DataDeleter
    stale_guild_ids: set[int] = field(init=False, default_factory=set)
    """Guilds that removed the bot while it was offline, which discord.py keeps cached."""

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler that deletes a guild's data."""
        outbox.register_handler(DELETE_GUILD_JOB, self._delete_guild)

    def start_cleanup(self) -> None:
        """Schedule the daily deletion of expired games."""
        # One job per finished game would stay in memory for weeks, so scan `ended_at` instead.
        self.scheduler.schedule_callback(
            _CLEANUP_KEY, self.clock.now() + _FIRST_CLEANUP_DELAY_SECONDS, self._run_cleanup
        )

    async def update_guild_deletion(self, guild_id: int) -> None:
        """Schedule the guild's deletion if the bot has left it, or cancel it otherwise."""
        outbox, key = self.outbox, f"{DELETE_GUILD_JOB}:{guild_id}"
        if self._is_member(guild_id):
            if key in outbox.pending_jobs:
                await outbox.cancel_job(key)
        elif key not in outbox.pending_jobs:
            due = self.clock.now() + GUILD_RETENTION_DAYS * SECONDS_PER_DAY
            await outbox.enqueue_job(OutboxJob(key, DELETE_GUILD_JOB, None, guild_id, due, {}))

    async def update_all_guild_deletions(self) -> None:
        """Update the deletion of every stored guild, in case gateway events were missed."""
        for guild_id in await self.deleter.list_guild_ids():
            # A connected shard has received all of its guilds, including unavailable ones.
            if self.shard_tracker.owns_guild(guild_id) and self.shard_tracker.is_connected(
                guild_id
            ):
                await self.update_guild_deletion(guild_id)

    async def _run_cleanup(self) -> None:
        """Reschedule, update guild deletions and, on shard 0, delete expired games and data."""
        now = self.clock.now()
        self.scheduler.schedule_callback(_CLEANUP_KEY, now + SECONDS_PER_DAY, self._run_cleanup)
        try:
            await self.update_all_guild_deletions()
            if self.shard_tracker.owns_guild(0):
                expired_game_ids = await self.deleter.list_expired_game_ids(
                    now - UNKNOWN_GAME_RETENTION_DAYS * SECONDS_PER_DAY,
                    cutoffs_by_kind={
                        kind: now - adapter.retention_days * SECONDS_PER_DAY
                        for kind, adapter in self.game_service.adapters.items()
                    },
                )
                await self.game_service.delete_games(expired_game_ids)
                await self.deleter.delete_unreferenced_data()
                # A file's timestamp comes from the system clock, which may be wrong.
                await self.deleter.delete_migration_copies(
                    min(now, self.clock.read_system_time())
                    - MIGRATION_COPY_RETENTION_DAYS * SECONDS_PER_DAY
                )
                await self.deleter.truncate_wal()
        except DatabaseUnavailableError as error:
            log.warning("Old games will be deleted later: %s", error)
            self.scheduler.schedule_callback(
                _CLEANUP_KEY, now + _FIRST_CLEANUP_DELAY_SECONDS, self._run_cleanup
            )

    async def _delete_guild(self, job: OutboxJob) -> None:
        """Delete the games and data of the job's guild, unless the bot is a member of it."""
        await self.client.wait_until_ready()
        guild_id = job.guild_id
        if self._is_member(guild_id):
            return
        await self.game_service.delete_games(await self.deleter.list_guild_game_ids(guild_id))
        await self.deleter.delete_guild(guild_id)
        self.guild_settings.invalidate_cache(guild_id)
        await self.outbox.cancel_job(job.key)
        # During a backup, the daily cleanup truncates the log instead.
        with suppress(DatabaseUnavailableError):
            await self.deleter.truncate_wal()

    def _is_member(self, guild_id: int) -> bool:
        """Return whether the bot is currently in the guild."""
        return guild_id not in self.stale_guild_ids and self.client.get_guild(guild_id) is not None
