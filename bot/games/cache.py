"""An in-memory cache of games, backed by the database."""

from collections.abc import Iterator
from typing import Any
from weakref import WeakValueDictionary

from bot.core.clock import Clock
from bot.core.keyed_locks import KeyedLocks
from bot.database.notifications import ChangeNotifier
from bot.discord_api.shards import ShardTracker
from bot.games.adapter import GameAdapter
from bot.games.game import Game
from bot.games.serialization import GameDeserializationError, deserialize_state
from bot.repositories.games import GameRepository

IDLE_TIMEOUT_SECONDS = 60
GAME_INVALIDATED_TOPIC = "dropped"
"""Notifies other processes that a game's rows changed outside a game transaction."""


class GameCache:
    """An identity map of games that loads on a miss and evicts idle games."""

    def __init__(
        self,
        repository: GameRepository,
        shard_tracker: ShardTracker,
        clock: Clock,
        change_notifier: ChangeNotifier,
    ) -> None:
        self.adapters: dict[str, GameAdapter[Any]] = {}
        self._repository = repository
        self._shard_tracker = shard_tracker
        self._clock = clock
        # While a game is referenced anywhere, it remains the only instance, with the only lock.
        self._identity_map: WeakValueDictionary[int, Game[Any]] = WeakValueDictionary()
        self._retained_games: dict[int, Game[Any]] = {}
        self._load_locks = KeyedLocks()
        self._next_eviction_at = 0.0
        self._change_notifier = change_notifier

    def register_listeners(self) -> None:
        """Follow the invalidations of other processes."""
        self._change_notifier.subscribe_to_topic(GAME_INVALIDATED_TOPIC, self._invalidate_locally)
        self._change_notifier.subscribe_to_reconnects(self._mark_all_stale)

    def __iter__(self) -> Iterator[Game[Any]]:
        return iter(list(self._retained_games.values()))

    def is_locally_owned(self, game: Game[Any]) -> bool:
        """Return True if this process runs the game's ticks, message updates and jobs."""
        return self._shard_tracker.owns_guild(game.guild_id)

    def is_shard_connected(self, game: Game[Any]) -> bool:
        """Return True if this process is connected to the shard of the game's guild."""
        return self._shard_tracker.is_connected(game.guild_id)

    def get_cached(self, game_id: int) -> Game[Any] | None:
        """Return the game if it is in memory, or None, without querying the database."""
        return self._identity_map.get(game_id)

    async def get_or_load(self, game_id: int) -> Game[Any] | None:
        """Return the game, loading it if it is absent or stale, or None if it does not exist."""
        game = self._identity_map.get(game_id)
        if game is None:
            async with self._load_locks.get_lock(game_id):
                game = self._identity_map.get(game_id) or await self._load_game(game_id)
                return game and self.retain_game(game)
        if game.is_stale or not self.is_locally_owned(game):
            async with game.lock:
                if not await self.reload_game(game):
                    return None
        return self.retain_game(game)

    def retain_game(self, game: Game[Any]) -> Game[Any]:
        """Add `game` to the cache, reset its idle timer and return it."""
        game.last_used_at = now = self._clock.monotonic()
        if game.id not in self._retained_games:
            self._identity_map[game.id] = self._retained_games[game.id] = game
            if now >= self._next_eviction_at:
                self._evict_idle_games(now)
        return game

    def invalidate_game(self, game_id: int) -> None:
        """Evict a game in all processes after its rows changed outside `GameService`."""
        self._invalidate_locally(game_id)
        self._change_notifier.queue_notification(GAME_INVALIDATED_TOPIC, game_id)

    async def reload_game(self, game: Game[Any]) -> bool:
        """Reload `game` in place. Return False if it no longer exists.

        The caller must hold `game.lock`.
        """
        stored = await self._load_game(game.id)
        if stored is None:
            self._invalidate_locally(game.id)
            return False
        game.state, game.state_json, game.version = stored.state, stored.state_json, stored.version
        game.channel_id, game.participants = stored.channel_id, stored.participants
        game.locations = (
            stored.locations | game.locations if self.is_locally_owned(game) else stored.locations
        )
        game.is_stale = False
        return True

    def _invalidate_locally(self, game_id: int) -> None:
        """Mark the cached game stale and stop retaining it, without notifying other processes."""
        if game := self._identity_map.get(game_id):
            game.is_stale = True
        self._retained_games.pop(game_id, None)

    def _mark_all_stale(self, _gap_seconds: float) -> None:
        """Mark every cached game for reloading, as notifications may have been missed."""
        for game in self._identity_map.values():
            game.is_stale = True

    def _evict_idle_games(self, now: float) -> None:
        """Evict games idle for `IDLE_TIMEOUT_SECONDS`, except unfinished real-time games."""
        self._next_eviction_at = now + IDLE_TIMEOUT_SECONDS / 4
        for game in self:
            is_pinned = game.adapter.is_real_time and not game.state.is_over
            if not is_pinned and now - game.last_used_at > IDLE_TIMEOUT_SECONDS:
                del self._retained_games[game.id]
                if game.state.is_over:
                    # Break the reference cycle, so that the game is freed without a GC pass.
                    game.live_messages.clear()

    async def _load_game(self, game_id: int) -> Game[Any] | None:
        """Load a game from the database, or `None`; raise `GameDeserializationError` if corrupt."""
        stored = await self._repository.load_game(game_id)
        if stored is None:
            return None
        row = stored.row
        if (adapter := self.adapters.get(row.kind)) is None:
            raise GameDeserializationError(f"its kind {row.kind!r} is unknown")
        state = deserialize_state(adapter.rules, stored)
        is_current = row.format_version == state.document_format.version
        state_json = row.state if is_current else state.model_dump_json()
        return Game(
            game_id,
            adapter,
            row.guild_id,
            row.channel_id,
            row.language,
            row.created_at,
            row.version,
            state,
            state_json,
            stored.participants,
            stored.locations,
        )
