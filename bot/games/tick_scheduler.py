"""Ticks each game at its deadline, except while its players cannot see or reach it."""

import logging
from collections import Counter
from contextlib import nullcontext
from functools import partial
from typing import Any

from bot.core.clock import Clock
from bot.core.errors import GameNotFoundError
from bot.core.scheduler import Scheduler
from bot.core.work_slots import WorkSlots
from bot.discord_api.shards import ShardTracker
from bot.games.adapter import GameAdapter
from bot.games.game import Game
from bot.games.interruptions import is_negligible
from bot.games.live_message import MAX_LAG_SECONDS
from bot.games.service import GameService
from bot.games.transaction import GameTransaction
from bot.repositories.games import ActiveGameRow
from bot.retry import handle_failure
from engine.game import GameState, Tick

log = logging.getLogger(__name__)

_SUSPENDED_RECHECK_SECONDS = 1
_MAX_CONCURRENT_SLOW_TICKS = 2
"""Limits ticks that are slow or must load their game, so interactions are not delayed."""


class TickScheduler:
    """Applies `Tick` to each locally owned game when its deadline passes."""

    def __init__(
        self,
        game_service: GameService,
        scheduler: Scheduler,
        shard_tracker: ShardTracker,
        clock: Clock,
    ) -> None:
        self.active_games: dict[int, ActiveGameRow] = {}
        """The unfinished games that this process owns, by ID."""
        self._game_ids_by_guild: dict[int, set[int]] = {}
        self._game_service = game_service
        self._scheduler = scheduler
        self._shard_tracker = shard_tracker
        self._clock = clock
        self._failure_counts: Counter[int] = Counter()
        self._slow_tick_slots = WorkSlots(_MAX_CONCURRENT_SLOW_TICKS, guild_count=1)

    def register_listeners(self) -> None:
        """Follow the game service's commits and removals."""
        self._game_service.after_save_hooks.append(self.schedule_next_tick)
        self._game_service.ambiguous_commit_listeners.append(self._on_failed_commit)
        self._game_service.removal_listeners.append(self.unschedule_game)

    def register_stored_games(self, games: list[ActiveGameRow], since: float | None) -> None:
        """Track the locally owned `games` as interrupted from `since`, without loading them."""
        for game in games:
            if self._shard_tracker.owns_guild(game.guild_id):
                self._track_game(game)
                self._game_service.record_interruption(game.id, since)

    def list_guild_games(self, guild_id: int) -> list[ActiveGameRow]:
        """List the guild's unfinished games, oldest first, without querying the database."""
        return [self.active_games[id_] for id_ in sorted(self._game_ids_by_guild.get(guild_id, ()))]

    async def get_game_in_background[S: GameState](
        self, adapter: GameAdapter[S], row: ActiveGameRow
    ) -> Game[S]:
        """Return the game of `row`. One that is not cached loads under the limit of slow ticks.

        Gateway events arrive for every guild at once, and unlimited loads would fill the database's
        connection queue ahead of interactions.
        """
        is_cached = self._game_service.cache.get_cached(row.id) is not None
        with nullcontext() if is_cached else await self._slow_tick_slots.acquire_slot(row.guild_id):
            return await self._game_service.get_game(adapter, row.id)

    def schedule_next_tick(self, game: Game[Any]) -> None:
        """Schedule a tick for the game's current deadline, or unschedule a finished game."""
        if game.state.is_over:
            self.unschedule_game(game.id)
        elif self._shard_tracker.owns_guild(game.guild_id):
            deadline = game.state.deadline
            self._track_game(
                ActiveGameRow(
                    game.id, game.adapter.rules.name, game.guild_id, game.channel_id, deadline
                )
            )
            # Most changes only postpone the deadline, and firing early is cheaper than
            # rescheduling.
            scheduled_at = self._scheduler.get_due_time(game.id)
            if deadline is not None and (scheduled_at is None or deadline < scheduled_at):
                self._schedule_tick(game.id, deadline)

    def unschedule_game(self, game_id: int) -> None:
        """Stop tracking the game and cancel its pending tick."""
        if game := self.active_games.pop(game_id, None):
            guild_game_ids = self._game_ids_by_guild[game.guild_id]
            guild_game_ids.remove(game_id)
            if not guild_game_ids:
                del self._game_ids_by_guild[game.guild_id]
        self._failure_counts.pop(game_id, None)
        self._game_service.interruptions.pop(game_id, None)
        self._scheduler.cancel_callback(game_id)

    def on_shard_disconnected(self, shard_id: int) -> None:
        """Mark the shard's games as interrupted.

        This cannot wait for the reconnect, because Discord replays missed interactions before it
        reports that the shard has resumed.
        """
        for game in self._list_shard_games(shard_id):
            self._game_service.record_interruption(game.id, self._clock.now())

    def on_shard_connected(self, shard_id: int) -> None:
        """Schedule recovery and the next tick for each of the shard's games."""
        for game in self._list_shard_games(shard_id):
            if self._is_real_time(game):
                self._game_service.record_interruption(game.id)
            self._schedule_recovery(game)

    def interrupt_all_games(self, since: float) -> None:
        """Schedule recovery of every game from an interruption that began at `since`."""
        for game in self.active_games.values():
            self._game_service.record_interruption(game.id, since)
            if self._shard_tracker.is_connected(game.guild_id):
                self._schedule_recovery(game)

    def mark_interrupted(self, game: Game[Any]) -> None:
        """Schedule immediate recovery of a game that its players could not see."""
        if game.id in self.active_games:
            self._game_service.record_interruption(game.id)
            self._schedule_tick(game.id, 0)

    def find_unrecovered_since(self) -> float | None:
        """Return the start of the oldest interruption that a game has yet to recover from.

        Games whose recovery fails are left out, as they might never recover.
        """
        for game_id, since in self._game_service.interruptions.items():
            if since and game_id in self.active_games and game_id not in self._failure_counts:
                return since
        return None

    def _track_game(self, game: ActiveGameRow) -> None:
        """Add or replace `game` in `active_games` and in its guild's index."""
        if game.id not in self.active_games:
            self._game_ids_by_guild.setdefault(game.guild_id, set()).add(game.id)
        self.active_games[game.id] = game

    def _is_real_time(self, game: ActiveGameRow) -> bool:
        """Return whether the adapter of `game` is registered and real-time."""
        adapter = self._game_service.cache.adapters.get(game.kind)
        return adapter is not None and adapter.is_real_time

    def _schedule_recovery(self, game: ActiveGameRow) -> None:
        """Recover `game` now, or drop a negligible interruption without loading the game."""
        interruptions = self._game_service.interruptions
        if not self._is_real_time(game) and (
            game.id not in interruptions
            or is_negligible(game.deadline, interruptions[game.id], self._clock.now())
        ):
            interruptions.pop(game.id, None)
            self._schedule_tick(game.id, game.deadline)
        else:
            self._schedule_tick(game.id, 0)

    def _on_failed_commit(self, game_id: int, _version: int) -> None:
        """Schedule a recheck tick if the game is active and not real-time."""
        # The interruption lasts until the game recovers, which must not wait for its next move.
        if (game := self.active_games.get(game_id)) and not self._is_real_time(game):
            self._schedule_tick(game_id, self._clock.now() + _SUSPENDED_RECHECK_SECONDS)

    def _list_shard_games(self, shard_id: int) -> list[ActiveGameRow]:
        """List the active games whose guilds are on `shard_id`."""
        return [
            game
            for game in self.active_games.values()
            if self._shard_tracker.get_shard_id(game.guild_id) == shard_id
        ]

    def _schedule_tick(self, game_id: int, due_at: float | None) -> None:
        """Replace the game's timer with one at `due_at`, or cancel it if `due_at` is None."""
        self._scheduler.schedule_callback(game_id, due_at, partial(self._on_timer, game_id))

    async def _on_timer(self, game_id: int) -> None:
        """Tick an active game, throttling slow ticks; retry on error, unschedule if deleted."""
        if game_id not in self.active_games:
            return
        guild_id = self.active_games[game_id].guild_id
        game = self._game_service.cache.get_cached(game_id)
        is_slow = game is None or game.adapter.rules.has_slow_ticks
        try:
            with await self._slow_tick_slots.acquire_slot(guild_id) if is_slow else nullcontext():
                await self._tick_game(game_id)
        except GameNotFoundError:
            self.unschedule_game(game_id)
        except Exception as error:
            self._schedule_retry(game_id, error)
        else:
            self._failure_counts.pop(game_id, None)

    async def _tick_game(self, game_id: int) -> None:
        """Recover and tick the game if due, then reschedule; skip if disconnected or suspended."""
        active_game = self.active_games.get(game_id)
        if active_game is None or not self._shard_tracker.is_connected(active_game.guild_id):
            return
        game = await self._game_service.cache.get_or_load(game_id)
        if game is None:
            raise GameNotFoundError
        now = self._clock.now()
        if any(message.should_suspend_timers(now) for message in game.live_messages.values()):
            self._schedule_tick(game_id, now + _SUSPENDED_RECHECK_SECONDS)
            return
        if game.adapter.is_real_time and _is_due(game.state.deadline, now - MAX_LAG_SECONDS):
            # The process was suspended or overloaded, so it handled no interactions either.
            self._game_service.record_interruption(game_id)
        is_forfeit_due = game.adapter.is_forfeit_due(game.state, now)
        if is_forfeit_due and await self._shard_tracker.is_unresponsive(game.guild_id):
            self._game_service.record_interruption(game_id)
        was_interrupted = game_id in self._game_service.interruptions
        await self._game_service.recover_if_interrupted(game)
        # The commit of a recovery releases the work slot, so a slow tick waits for another.
        needs_slot = was_interrupted and game.adapter.rules.has_slow_ticks
        if _is_due(game.state.deadline, now) and not needs_slot:
            await self._game_service.run_transaction(
                game, _tick_if_due, in_thread=game.adapter.rules.has_slow_ticks
            )
            if game.state.deadline == active_game.deadline and _is_due(active_game.deadline, now):
                raise RuntimeError("a tick left its deadline in the past")
        self.schedule_next_tick(game)

    def _schedule_retry(self, game_id: int, error: Exception) -> None:
        """Count and log the failure, record an interruption, and schedule a tick with backoff."""
        self._failure_counts[game_id] += 1
        self._game_service.record_interruption(game_id, self._clock.now())
        delay = handle_failure(log, f"Game {game_id}", error, self._failure_counts[game_id])
        self._schedule_tick(game_id, self._clock.now() + delay)


def _is_due(deadline: float | None, now: float) -> bool:
    return deadline is not None and deadline <= now


def _tick_if_due(transaction: GameTransaction[Any]) -> None:
    """Apply `Tick` in `transaction` if the game's deadline has passed."""
    # A transaction that acquired the lock first may have changed the deadline.
    if _is_due(transaction.state.deadline, transaction.now):
        transaction.apply_command(Tick())
