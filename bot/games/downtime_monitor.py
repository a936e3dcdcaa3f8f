"""Measures the interruptions that affect every game of the process.

They are downtime between runs, a jump of the system clock, a stalled process and a database that
refuses writes. A stored heartbeat tells the next run when the games' clocks last ran.
"""

import asyncio
import logging
from contextlib import suppress

import msgspec

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.core.scheduler import Scheduler
from bot.database.connection import Database, DatabaseUnavailableError
from bot.database.tables.preferences import bot_metadata
from bot.discord_api.rest_client import API_ERRORS, RestClient
from bot.games.cache import GameCache
from bot.games.live_message import MAX_LAG_SECONDS
from bot.games.tick_scheduler import TickScheduler
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.games import GameRepository
from bot.repositories.key_value import get_value
from bot.repositories.outbox import load_pending_jobs, save_due_times
from bot.retry import compute_retry_delay

log = logging.getLogger(__name__)

HEARTBEAT_INTERVAL_SECONDS = 15
"""After a crash, games get up to this much more time than they lost."""
_MIN_DATABASE_OUTAGE_SECONDS = 2 * HEARTBEAT_INTERVAL_SECONDS


class Heartbeat(msgspec.Struct):
    """The system time of a write, and the time until which all games are accounted for."""

    written_at: float
    running_at: float


class DowntimeMonitor:
    """Reports process-wide interruptions to the `TickScheduler`, and stores the heartbeat."""

    def __init__(
        self,
        *,
        database: Database,
        game_cache: GameCache,
        tick_scheduler: TickScheduler,
        outbox: OutboxDispatcher,
        scheduler: Scheduler,
        clock: Clock,
        rest_client: RestClient,
        shard_ids: tuple[int, ...],
    ) -> None:
        self._database = database
        self._game_cache = game_cache
        self._tick_scheduler = tick_scheduler
        self._outbox = outbox
        self._scheduler = scheduler
        self._clock = clock
        self._rest_client = rest_client
        self._key = f"heartbeat of shards {','.join(map(str, sorted(shard_ids))) or 'all'}"
        self._tasks = BackgroundTasks()
        self._is_started = False
        self._has_unsaved_due_times = False
        self._heartbeat_requested = asyncio.Event()

    async def start(self) -> None:
        """Resume the stored games and outbox jobs from the last heartbeat, and begin polling."""
        stored_json = await get_value(self._database, self._key)
        heartbeat = msgspec.json.decode(stored_json, type=Heartbeat) if stored_json else None
        self._tick_scheduler.register_stored_games(
            await GameRepository(self._database).list_active_games(),
            heartbeat.running_at if heartbeat else None,
        )
        jobs = await load_pending_jobs(self._database)
        if heartbeat and (jump_seconds := self._clock.now() - heartbeat.written_at) < -1:
            log.warning("The system clock is %.0f s behind the previous run", -jump_seconds)
            for job in jobs:
                job.due_at += jump_seconds
            self._has_unsaved_due_times = True
        self._outbox.schedule_jobs(jobs)
        self._is_started = True
        if interval := self._clock.poll_interval_seconds:
            self._tasks.start_task(self._poll_clock(interval))
            self._tasks.start_task(self._run_heartbeat_loop())
            self._tasks.start_task(self._verify_clock_jumps(interval))

    async def close(self) -> None:
        """Stop polling and store a final heartbeat."""
        await self._tasks.close()
        if self._is_started:
            with suppress(DatabaseUnavailableError):
                await self.save_heartbeat()

    def synchronize_clock(self) -> None:
        """Follow the system clock. If it jumped, move all timers and games by the same amount."""
        jump_seconds = self._clock.synchronize()
        if not jump_seconds:
            return
        log.warning("The system clock jumped by %+.0f s", jump_seconds)
        self._scheduler.shift_callbacks(jump_seconds)
        for job in self._outbox.pending_jobs.values():
            job.due_at += jump_seconds
        for game in self._game_cache:
            for live_message in game.live_messages.values():
                live_message.shift_timestamps(jump_seconds)
        self._tick_scheduler.interrupt_all_games(self._clock.now() - jump_seconds)
        self._has_unsaved_due_times = True
        self._heartbeat_requested.set()

    async def save_heartbeat(self) -> None:
        """Store the heartbeat, with any due times that a clock jump changed."""
        now, database = self._clock.now(), self._database
        heartbeat = Heartbeat(now, self._tick_scheduler.find_unrecovered_since() or now)
        jobs = list(self._outbox.pending_jobs.values()) if self._has_unsaved_due_times else []
        self._has_unsaved_due_times = False
        try:
            async with database.begin_transaction() as connection:
                await save_due_times(connection, jobs)
                await connection.execute(
                    database.build_upsert(bot_metadata, ["value"]),
                    {"name": self._key, "value": msgspec.json.encode(heartbeat).decode()},
                )
        except BaseException:
            self._has_unsaved_due_times |= bool(jobs)
            raise

    async def _poll_clock(self, interval: float) -> None:
        """Poll forever: interrupt games after a clock jump; request a heartbeat on recovery."""
        was_recovering = True
        while True:
            polled_at = self._clock.now()
            await self._clock.sleep(interval)
            if self._clock.now() - polled_at > interval + MAX_LAG_SECONDS:
                self._tick_scheduler.interrupt_all_games(polled_at)
            self.synchronize_clock()
            is_recovering = self._tick_scheduler.find_unrecovered_since() is not None
            if was_recovering and not is_recovering:
                self._heartbeat_requested.set()
            was_recovering = is_recovering

    async def _verify_clock_jumps(self, interval: float) -> None:
        """Poll forever, and fetch Discord's time after the system clock has jumped."""
        while True:
            await self._clock.sleep(interval)
            if self._clock.is_reference_outdated:
                with suppress(*API_ERRORS):
                    await self._rest_client.fetch_reference_time()
            if self._clock.is_reference_outdated:
                await self._clock.sleep(HEARTBEAT_INTERVAL_SECONDS)

    async def _run_heartbeat_loop(self) -> None:
        """Save heartbeats forever, interrupting all games during a long database outage."""
        saved_at, failure_count = self._clock.monotonic(), 0
        delay: float = HEARTBEAT_INTERVAL_SECONDS
        while True:
            await self._clock.wait_for_event(self._heartbeat_requested, delay)
            self._heartbeat_requested.clear()
            try:
                await self.save_heartbeat()
            except DatabaseUnavailableError as error:
                failure_count += 1
                delay = compute_retry_delay(error, failure_count)
                outage_seconds = self._clock.monotonic() - saved_at
                if outage_seconds >= _MIN_DATABASE_OUTAGE_SECONDS:
                    self._tick_scheduler.interrupt_all_games(self._clock.now() - outage_seconds)
            else:
                saved_at, failure_count = self._clock.monotonic(), 0
                delay = HEARTBEAT_INTERVAL_SECONDS
