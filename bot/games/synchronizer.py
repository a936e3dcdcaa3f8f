"""Reloads games after commits that this process did not observe.

Another process may have committed a change for an interaction in a DM, or a local commit may have
succeeded although the connection failed before the acknowledgment.
"""

from collections.abc import Awaitable, Callable, Hashable
from functools import partial

from sqlalchemy import ColumnElement, or_, select

from bot.core.clock import Clock
from bot.core.scheduler import Scheduler
from bot.database.connection import Database, DatabaseUnavailableError
from bot.database.tables.games import game_events, games
from bot.discord_api.shards import ShardTracker
from bot.games.cache import GAME_INVALIDATED_TOPIC
from bot.games.serialization import GameDeserializationError
from bot.games.service import GAME_CHANGED_TOPIC, GameService
from bot.games.tick_scheduler import TickScheduler
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.outbox import load_pending_jobs
from bot.retry import compute_retry_delay

_CLOCK_SKEW_MARGIN_SECONDS = 60
"""A transaction is timestamped when it starts, possibly by another machine's clock."""


class GameSynchronizer:
    """Reloads a game's state, jobs and deadline after an external or ambiguous commit."""

    def __init__(
        self,
        database: Database,
        game_service: GameService,
        tick_scheduler: TickScheduler,
        outbox: OutboxDispatcher,
        scheduler: Scheduler,
        shard_tracker: ShardTracker,
        clock: Clock,
    ) -> None:
        self._database = database
        self._game_service = game_service
        self._game_cache = game_service.cache
        self._tick_scheduler = tick_scheduler
        self._outbox = outbox
        self._scheduler = scheduler
        self._shard_tracker = shard_tracker
        self._clock = clock

    def register_listeners(self) -> None:
        """Follow ambiguous commits, and the notifications of other processes."""
        notifier = self._database.change_notifier
        self._game_service.ambiguous_commit_listeners.append(self._on_ambiguous_commit)
        notifier.subscribe_to_topic(GAME_CHANGED_TOPIC, self._on_game_changed)
        notifier.subscribe_to_topic(GAME_INVALIDATED_TOPIC, self._on_game_changed)
        notifier.subscribe_to_reconnects(self._on_reconnect)

    def _on_game_changed(self, game_id: int) -> None:
        """Mark the cached game stale and schedule its synchronization if this process owns it."""
        if game := self._game_cache.get_cached(game_id):
            game.is_stale = True
        self._schedule_with_retry(
            (GAME_CHANGED_TOPIC, game_id), partial(self._synchronize_if_owned, game_id)
        )

    def _on_ambiguous_commit(self, game_id: int, version: int) -> None:
        """Schedule a delayed synchronization, as `version` may have been committed."""
        self._schedule_with_retry(
            (GAME_CHANGED_TOPIC, game_id, version),
            partial(self._synchronize_game, game_id, version),
            failure_count=1,
        )

    def _on_reconnect(self, gap_seconds: float) -> None:
        """Schedule a synchronization of the games that changed while the connection was down."""
        since = self._clock.now() - gap_seconds - _CLOCK_SKEW_MARGIN_SECONDS
        self._schedule_with_retry(
            (GAME_CHANGED_TOPIC, since), partial(self._synchronize_changed_since, since)
        )

    def _schedule_with_retry(
        self, key: Hashable, callback: Callable[[], Awaitable[None]], failure_count: int = 0
    ) -> None:
        """Schedule `callback`, retrying with backoff while the database is unavailable."""

        async def run_attempt() -> None:
            """Run `callback`, and reschedule it if the database is unavailable."""
            try:
                await callback()
            except DatabaseUnavailableError:
                self._schedule_with_retry(key, callback, failure_count + 1)

        delay = failure_count and compute_retry_delay(None, failure_count)
        self._scheduler.schedule_callback(key, self._clock.now() + delay, run_attempt)

    async def _synchronize_if_owned(self, game_id: int) -> None:
        """Reload the game and resume its jobs and ticks, if this process owns its guild."""
        if game_id in self._tick_scheduler.active_games or await self._list_owned_game_ids(
            games.c.id == game_id
        ):
            await self._synchronize_game(game_id)

    async def _synchronize_changed_since(self, since: float) -> None:
        """Schedule a synchronization of each owned game whose last event is at or after `since`."""
        last_changed_at = select(game_events.c.created_at).where(
            game_events.c.game_id == games.c.id,
            game_events.c.version == games.c.version,
            game_events.c.event_index == 0,
        )
        was_active = or_(games.c.ended_at.is_(None), games.c.ended_at >= since)
        for game_id in await self._list_owned_game_ids(
            was_active & (last_changed_at.scalar_subquery() >= since)
        ):
            self._on_game_changed(game_id)

    async def _list_owned_game_ids(self, condition: ColumnElement[bool]) -> list[int]:
        """List the IDs of the games that match `condition` in guilds on this process's shards."""
        async with self._database.open_connection() as connection:
            rows = await connection.execute(select(games.c.id, games.c.guild_id).where(condition))
            return [
                game_id for game_id, guild_id in rows if self._shard_tracker.owns_guild(guild_id)
            ]

    async def _synchronize_game(self, game_id: int, min_version: int = 0) -> None:
        """Reload the game and, if it has reached `min_version`, resume its jobs and ticks."""
        try:
            game = await self._game_cache.get_or_load(game_id)
        except GameDeserializationError:
            await self._load_pending_jobs(game_id)
            return
        if game is None:
            self._tick_scheduler.unschedule_game(game_id)
            return
        async with game.lock:
            # A load that was in progress when the notification arrived may predate the change.
            if not await self._game_cache.reload_game(game) or game.version < min_version:
                return
            await self._load_pending_jobs(game_id)
            self._tick_scheduler.schedule_next_tick(game)
            game.adapter.on_external_change(game)

    async def _load_pending_jobs(self, game_id: int) -> None:
        """Load the game's stored outbox jobs and schedule those not already pending here."""
        # A job that completes during the query must not be scheduled again.
        known_keys = set(self._outbox.pending_jobs)
        stored_jobs = await load_pending_jobs(self._database, game_id)
        self._outbox.schedule_jobs(job for job in stored_jobs if job.key not in known_keys)
