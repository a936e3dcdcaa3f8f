"""Erases a user's data. Each step is idempotent, and the job persists until all finish."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from bot.core.clock import Clock
from bot.core.errors import GameNotFoundError
from bot.database.connection import Database, DatabaseUnavailableError
from bot.games.serialization import GameDeserializationError
from bot.games.service import GameService
from bot.games.transaction import GameTransaction
from bot.outbox.dispatcher import OutboxDispatcher
from bot.privacy.retention import SECONDS_PER_DAY
from bot.repositories.deletion import DataDeleter
from bot.repositories.erasure_log import ERASE_USER_JOB, build_erasure_job, log_erasure
from bot.repositories.outbox import OutboxJob, delete_job, insert_jobs
from bot.repositories.personal_data import list_user_games
from bot.repositories.settings import SettingsRepository, UserSettings

log = logging.getLogger(__name__)

ERASE_SEAT_JOB = "privacy.forget_seat"
FINISH_ERASURE_JOB = "privacy.finish_erasure"


@dataclass(eq=False, kw_only=True)
class UserDataEraser:
    """Runs the outbox jobs that erase a user from all games and tables."""

    clock: Clock
    database: Database
    game_service: GameService
    user_settings: SettingsRepository[UserSettings]
    outbox: OutboxDispatcher
    deleter: DataDeleter
    _completion_events: WeakValueDictionary[str, asyncio.Event] = field(
        init=False, default_factory=WeakValueDictionary
    )
    """By the key of the job that the erasure is waiting for."""

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler of each job kind with `outbox`."""
        outbox.register_handler(ERASE_USER_JOB, self._erase_user)
        outbox.register_handler(ERASE_SEAT_JOB, self._retry_seat_erasure)
        outbox.register_handler(FINISH_ERASURE_JOB, self._finish_erasure)

    async def request_erasure(self, user_id: int, guild_id: int | None) -> asyncio.Event:
        """Log the request, enqueue the user's erasure, and return an event set when it completes.

        `guild_id` is the guild in which the request was made, or None for a DM.
        """
        job = build_erasure_job(user_id, guild_id, self.clock.now())
        completed = self._completion_events.setdefault(job.key, asyncio.Event())
        if job.key not in self.outbox.pending_jobs:
            # One transaction, so that a backup with the log's row also has the job or its result.
            async with self.database.begin_transaction() as connection:
                await log_erasure(self.database, connection, user_id, job.due_at)
                await delete_job(connection, job.key)
                await insert_jobs(connection, [job])
            self.outbox.schedule_jobs([job])
        return completed

    async def _erase_user(self, job: OutboxJob) -> None:
        """Remove the user from all games, delete their data and enqueue the final erasure job."""
        user_id = job.payload["user_id"]
        # Erase seats first: a game with a remaining seat could still record a result for the user.
        for game_id, guild_id in (await list_user_games(self.database, user_id)).items():
            try:
                await self._modify_game(game_id, partial(_remove_from_seats, user_id))
            except DatabaseUnavailableError:
                raise
            except Exception as error:
                error_type = type(error).__name__
                log.warning("Game %d cannot erase a player yet (%s)", game_id, error_type)
                await self._unlink_corrupt_game(game_id, guild_id, user_id)
        await self.deleter.delete_user(user_id)
        self.user_settings.invalidate_cache(user_id)
        # This job's row contains the user's ID, so the last step is a job that does not.
        key = f"{FINISH_ERASURE_JOB}:{uuid4().hex}"
        final_job = OutboxJob(key, FINISH_ERASURE_JOB, None, job.guild_id, self.clock.now(), {})
        await self.outbox.complete_in_transaction(job, partial(insert_jobs, jobs=[final_job]))
        if completed := self._completion_events.pop(job.key, None):
            self._completion_events[key] = completed
        self.outbox.schedule_jobs([final_job])

    async def _finish_erasure(self, job: OutboxJob) -> None:
        """Remove the copies in SQLite's other files. During a backup this fails, and is retried."""
        await self.deleter.delete_migration_copies()
        await self.deleter.truncate_wal()
        if completed := self._completion_events.pop(job.key, None):
            completed.set()

    async def _modify_game(self, game_id: int, mutate: partial[None]) -> None:
        """Run `mutate` in a transaction on the game; do nothing if it does not exist."""
        if game := await self.game_service.cache.get_or_load(game_id):
            with suppress(GameNotFoundError):
                await self.game_service.run_transaction(game, mutate)

    async def _unlink_corrupt_game(self, game_id: int, guild_id: int, user_id: int) -> None:
        """Delete the user's seat rows now, and enqueue jobs to erase the state once it loads."""
        key, due = f"{ERASE_SEAT_JOB}:{game_id}", self.clock.now() + SECONDS_PER_DAY
        await self.game_service.unlink_user(
            game_id,
            user_id,
            lambda seat: OutboxJob(
                f"{key}:{seat}", ERASE_SEAT_JOB, game_id, guild_id, due, {"seat": seat}
            ),
        )

    async def _retry_seat_erasure(self, job: OutboxJob) -> None:
        """Erase the job's seat; requeue the job for a day later if the game is still corrupt."""
        try:
            await self._modify_game(job.game_id or 0, partial(_erase_seat, job.payload["seat"]))
        except GameDeserializationError:
            await self.outbox.enqueue_job(replace(job, due_at=self.clock.now() + SECONDS_PER_DAY))


def _remove_from_seats(user_id: int, transaction: GameTransaction[Any]) -> None:
    """Erase every seat that `user_id` occupies in the transaction's game."""
    for seat, participant in transaction.game.participants.items():
        if participant.user_id == user_id:
            _erase_seat(seat, transaction)


def _erase_seat(seat: int, transaction: GameTransaction[Any]) -> None:
    """Apply the game's erasure command to `seat` and unassign its participant."""
    transaction.apply_command(transaction.game.adapter.build_erasure_command(seat))
    transaction.assign_seat(seat, None)
