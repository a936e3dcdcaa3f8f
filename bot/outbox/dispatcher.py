"""Runs durable outbox jobs, retrying each until it completes."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.clock import Clock
from bot.core.errors import GameNotFoundError, JobDeferredError
from bot.core.keyed_locks import KeyedLocks
from bot.core.scheduler import Scheduler
from bot.core.work_slots import WorkSlots
from bot.database.connection import Database, WriteCallback
from bot.discord_api.errors import classify_error
from bot.discord_api.request_queue import current_guild_id
from bot.discord_api.rest_client import API_ERRORS
from bot.discord_api.shards import ShardTracker
from bot.repositories.game_writer import GameWriter, JobWrite
from bot.repositories.outbox import OutboxJob, delete_job
from bot.retry import handle_failure

log = logging.getLogger(__name__)

JobHandler = Callable[[OutboxJob], Awaitable[None]]

_MAX_CONCURRENT_JOBS = 16
"""Per job kind: enough to saturate the rate limit, without rendering all charts at once."""
_MAX_CONCURRENT_JOBS_PER_GUILD = 2
_DEFERRAL_SECONDS = 20


class _JobAlreadyCompletedError(Exception):
    pass


class OutboxDispatcher:
    """Schedules stored jobs and runs their handlers, with retries."""

    def __init__(
        self,
        database: Database,
        writer: GameWriter,
        scheduler: Scheduler,
        shard_tracker: ShardTracker,
        clock: Clock,
    ) -> None:
        self.pending_jobs: dict[str, OutboxJob] = {}
        self._database = database
        self._writer = writer
        self._scheduler = scheduler
        self._shard_tracker = shard_tracker
        self._clock = clock
        self._handlers: dict[str, JobHandler] = {}
        self._work_slots: defaultdict[str, WorkSlots] = defaultdict(
            partial(WorkSlots, _MAX_CONCURRENT_JOBS, _MAX_CONCURRENT_JOBS_PER_GUILD)
        )
        self._locks = KeyedLocks()
        """By job key, or by the (kind, game ID) whose jobs run in order."""

    def register_handler(self, name: str, handler: JobHandler) -> None:
        """Register `handler` for the jobs of kind `name`.

        It is called again after a crash, a transient failure or a 401, so it must post with an
        idempotency key and write through `complete_in_transaction`. No other rejected request is
        repeated.
        """
        self._handlers[name] = handler

    def schedule_jobs(self, jobs: Iterable[OutboxJob]) -> None:
        """Schedule stored jobs, skipping those already pending or owned by another process."""
        for job in jobs:
            if job.key not in self.pending_jobs and self._shard_tracker.owns_guild(job.guild_id):
                self.pending_jobs[job.key] = job
                self._schedule_attempt(job.due_at, job, attempt=1)

    async def enqueue_job(self, job: OutboxJob) -> None:
        """Store and schedule a job outside a game transaction, replacing any with its key."""
        async with self._locks.get_lock(job.key):
            await self._writer.commit_write(JobWrite(job.key, job))
            self.pending_jobs.pop(job.key, None)
            self.schedule_jobs([job])

    async def cancel_job(self, key: str) -> None:
        """Delete and unschedule the job with `key`, if there is one."""
        async with self._locks.get_lock(key):
            await self._writer.commit_write(JobWrite(key))
            self.pending_jobs.pop(key, None)
            self._scheduler.cancel_callback(key)

    async def complete_in_transaction(self, job: OutboxJob, write: WriteCallback) -> None:
        """Commit `write` with the deletion of `job`, so that it applies exactly once.

        `write` must meet the conditions of `Database.commit_grouped`.
        """

        async def delete_job_and_write(connection: AsyncConnection) -> None:
            if not await delete_job(connection, job.key):
                raise _JobAlreadyCompletedError
            await write(connection)

        async with self._locks.get_lock(job.key):
            if not self._is_pending(job):
                raise _JobAlreadyCompletedError
            await self._database.commit_grouped(delete_job_and_write)
            del self.pending_jobs[job.key]

    def _is_pending(self, job: OutboxJob) -> bool:
        """Return False if `job` has completed, been canceled or been replaced."""
        return self.pending_jobs.get(job.key) is job

    async def _complete_job(self, job: OutboxJob) -> None:
        """Delete `job` from the database and from `pending_jobs`, if it is still pending."""
        async with self._locks.get_lock(job.key):
            if self._is_pending(job):
                await self._writer.commit_write(JobWrite(job.key))
                del self.pending_jobs[job.key]

    def _schedule_attempt(
        self, due_at: float, job: OutboxJob, attempt: int, has_run: bool = False
    ) -> None:
        """Schedule an attempt of `job` at `due_at`, if it is still pending."""
        if self._is_pending(job):
            self._scheduler.schedule_callback(
                job.key, due_at, partial(self._attempt_job, job, attempt, has_run)
            )

    async def _attempt_job(self, job: OutboxJob, attempt: int, has_run: bool) -> None:
        """Run the handler unless `has_run`, then complete `job`; on failure, retry with backoff."""
        current_guild_id.set(job.guild_id)
        try:
            # If only the deletion failed, do not rerun the handler: it would resend its message.
            if not has_run:
                async with self._locks.get_lock((job.kind, job.guild_id, job.game_id)):
                    with await self._work_slots[job.kind].acquire_slot(job.guild_id):
                        await self._run_handler(job)
                has_run = True
            await self._complete_job(job)
        except JobDeferredError:
            self._schedule_attempt(self._clock.now() + _DEFERRAL_SECONDS, job, attempt)
        except Exception as error:
            delay = handle_failure(log, f"Job {job.kind} of game {job.game_id}", error, attempt)
            self._schedule_attempt(self._clock.now() + delay, job, attempt + 1, has_run)

    async def _run_handler(self, job: OutboxJob) -> None:
        """Run a pending job's handler, ignoring deleted games and logging permanent API errors."""
        if not self._is_pending(job):
            return
        try:
            await self._handlers[job.kind](job)
        except _JobAlreadyCompletedError, GameNotFoundError:
            pass
        except API_ERRORS as error:
            error_kind = classify_error(error)
            if error_kind.is_retryable:
                raise
            level = error_kind.log_level
            log.log(level, "Discord refused job %s of game %s: %s", job.kind, job.game_id, error)
