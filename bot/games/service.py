"""The service through which every change to a game is made."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import batched
from typing import Any

from bot.core.clock import Clock
from bot.core.errors import GameNotFoundError, UserFacingError
from bot.database.connection import Database, DatabaseUnavailableError
from bot.games.adapter import AdapterMap, GameAdapter
from bot.games.cache import GameCache
from bot.games.game import CREATOR_SEAT, Game
from bot.games.interruptions import is_negligible
from bot.games.serialization import GameDeserializationError
from bot.games.transaction import GameTransaction
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.deletion import GAMES_PER_BATCH, DataDeleter
from bot.repositories.game_writer import GameWrite, GameWriter, VersionConflictError
from bot.repositories.games import GameRepository, Participant
from bot.repositories.outbox import OutboxJob, insert_jobs
from engine.game import Command, Event, GameState, Recover, RuleViolationError, Stop

log = logging.getLogger(__name__)

GAME_CHANGED_TOPIC = "moved"
"""Notifies the process that owns a game of a change made by another process."""
_MAX_CONFLICT_ATTEMPTS = 5


class CommandRejectedError(UserFacingError):
    """The rules rejected a command. The message explains the violation to the player."""

    def __init__(self, message: str, violation: RuleViolationError) -> None:
        super().__init__(message)
        self.reason = violation.reason
        self.details = violation.details


class GameService:
    """Creates games, and applies and saves changes under each game's lock."""

    def __init__(
        self,
        database: Database,
        writer: GameWriter,
        cache: GameCache,
        outbox: OutboxDispatcher,
        clock: Clock,
    ) -> None:
        self.cache = cache
        self.interruptions: dict[int, float | None] = {}
        """By game ID, the time since which its players could not reach it, or None if unknown.

        Each of these games recovers in its next transaction.
        """
        self.before_save_hooks: list[Callable[[GameTransaction[Any]], None]] = []
        """Hooks with which game-independent features add jobs and writes to a transaction."""
        self.after_save_hooks: list[Callable[[Game[Any]], None]] = []
        self.ambiguous_commit_listeners: list[Callable[[int, int], None]] = []
        """Called with the game ID and version when a commit's outcome is unknown."""
        self.removal_listeners: list[Callable[[int], None]] = []
        """Called with the ID of a game that was deleted, or ended without a transaction."""
        self._database = database
        self._deleter = DataDeleter(database)
        self._repository = GameRepository(database)
        self._writer = writer
        self._outbox = outbox
        self._clock = clock
        # One thread at a time: more would only compete with interaction handlers for the GIL.
        self._worker_thread_lock = asyncio.Lock()

    @property
    def adapters(self) -> AdapterMap:
        """The registered adapters. The mapping also reflects later registrations."""
        return self.cache.adapters

    def register_adapter(self, adapter: GameAdapter[Any]) -> None:
        """Register `adapter` under the name of its rules. Raises `ValueError` for a duplicate."""
        if adapter.rules.name in self.cache.adapters:
            raise ValueError(f"An adapter is already registered for {adapter.rules.name!r}")
        registered = [*self.cache.adapters.values(), adapter]
        registered.sort(key=lambda other: (other.display_order, other.rules.name))
        # Refilled in place, because cogs hold the mapping.
        self.cache.adapters.clear()
        self.cache.adapters.update((other.rules.name, other) for other in registered)

    def get_adapter[A: GameAdapter[Any]](self, adapter_type: type[A]) -> A:
        """Return the registered instance of `adapter_type`, or raise `LookupError`."""
        for adapter in self.cache.adapters.values():
            if isinstance(adapter, adapter_type):
                return adapter
        raise LookupError(f"No {adapter_type.__name__} is registered")

    async def close(self) -> None:
        """Give pending writes time to commit, then stop the writer."""
        await self._writer.close()

    async def get_game[S: GameState](self, adapter: GameAdapter[S], game_id: int | None) -> Game[S]:
        """Return the game with `game_id` and this `adapter`, or raise `GameNotFoundError`."""
        game = await self.cache.get_or_load(game_id) if game_id and 0 < game_id < 2**31 else None
        if game is None or game.adapter is not adapter:
            raise GameNotFoundError
        return game

    async def count_limited_games(self, guild_id: int, *, is_practice: bool) -> int:
        """Count the guild's active practice or hosted games that count toward its limits."""
        exempt_kinds = {
            kind for kind, adapter in self.adapters.items() if not adapter.counts_toward_game_limit
        }
        rows = await self._repository.list_active_games(guild_id=guild_id, is_practice=is_practice)
        return sum(row.kind not in exempt_kinds for row in rows)

    async def create_game[S: GameState](
        self,
        adapter: GameAdapter[S],
        state: S,
        *,
        guild_id: int,
        channel_id: int,
        language: str,
        creator: Participant,
        initialize: Callable[[GameTransaction[S]], object] | None = None,
        is_practice: bool = False,
    ) -> Game[S]:
        """Store and return a new game with the initial `state`.

        `initialize`, if given, runs in the transaction that creates the game. `is_practice` marks
        a practice game whose `state` does not say so itself.
        """
        now = self._clock.now()
        game = Game(
            0, adapter, guild_id, channel_id, language, now, 0, state, state.model_dump_json()
        )
        try:
            async with self._database.begin_transaction() as connection:
                game.id = await self._repository.insert_game(
                    connection, _build_game_row(game, is_practice)
                )
                transaction = GameTransaction(game, now)
                transaction.assign_seat(CREATOR_SEAT, creator)
                game_write, _result = self._execute_transaction(
                    transaction, initialize or (lambda _transaction: None)
                )
                await self._writer.execute_writes(connection, [game_write])
        except DatabaseUnavailableError:
            self._report_ambiguous_commit(game)
            raise
        self._publish_commit(transaction, game_write)
        return game

    async def apply_command[S: GameState](self, game: Game[S], command: Command) -> list[Event]:
        """Apply and save `command`, and return its events. Raises `CommandRejectedError`."""
        return await self.run_transaction(
            game, lambda transaction: transaction.apply_command(command)
        )

    async def run_transaction[S: GameState, T](
        self, game: Game[S], mutate: Callable[[GameTransaction[S]], T], *, in_thread: bool = False
    ) -> T:
        """Call `mutate` in a transaction, save the changes, and return its result.

        `mutate` runs again after a version conflict, so it must have no side effects outside the
        transaction. With `in_thread`, it runs in a worker thread.
        """
        async with game.lock:
            for _attempt in range(_MAX_CONFLICT_ATTEMPTS):
                if game.is_stale and not await self.cache.reload_game(game):
                    raise GameNotFoundError
                try:
                    if game.id in self.interruptions:
                        await self._recover_game(game)
                    return await self._execute_and_commit(game, mutate, in_thread)
                except VersionConflictError:
                    game.is_stale = True
                except DatabaseUnavailableError:
                    # The commit may have succeeded despite the error.
                    game.is_stale = True
                    if self.cache.is_locally_owned(game):
                        self.record_interruption(game.id, self._clock.now())
                    self._report_ambiguous_commit(game)
                    raise
        raise DatabaseUnavailableError(f"{game} keeps changing elsewhere")

    async def stop_game(self, game_id: int) -> None:
        """End the game with `game_id`, even if its stored state cannot be deserialized."""
        try:
            game = await self.cache.get_or_load(game_id)
        except GameDeserializationError:
            await self._repository.mark_ended(game_id, self._clock.now())
            self._report_removal(game_id)
            return
        if game is None:
            raise GameNotFoundError
        await self.apply_command(game, Stop())

    async def delete_games(self, game_ids: Sequence[int]) -> None:
        """Delete the games with `game_ids`, and cancel their ticks and outbox jobs."""
        for batch in batched(game_ids, GAMES_PER_BATCH, strict=False):
            await self._deleter.delete_games(batch)
            for game_id in batch:
                self._report_removal(game_id)
                self.cache.invalidate_game(game_id)
        deleted_ids = set(game_ids)
        for job in list(self._outbox.pending_jobs.values()):
            if job.game_id in deleted_ids:
                await self._outbox.cancel_job(job.key)

    async def unlink_user(
        self, game_id: int, user_id: int, build_job: Callable[[int], OutboxJob]
    ) -> None:
        """Delete the seat rows of `user_id` in a game whose state cannot be changed.

        The job that `build_job` returns for each seat number is stored in the same transaction.
        """
        async with self._database.begin_transaction() as connection:
            seats = await self._deleter.delete_seats(connection, game_id, user_id)
            if jobs := [build_job(seat) for seat in seats]:
                await insert_jobs(connection, jobs)
        self.cache.invalidate_game(game_id)
        self._outbox.schedule_jobs(jobs)

    def record_interruption(self, game_id: int, since: float | None = None) -> None:
        """Mark the game as interrupted from `since`, unless an earlier start is recorded."""
        if self.interruptions.get(game_id) is None:
            self.interruptions[game_id] = since

    async def recover_if_interrupted(self, game: Game[Any]) -> None:
        """Apply `Recover` to the game now if it is marked as interrupted."""
        if game.id in self.interruptions:
            await self.run_transaction(game, lambda _transaction: None)

    def _report_removal(self, game_id: int) -> None:
        """Call each removal listener with `game_id`."""
        for listener in self.removal_listeners:
            listener(game_id)

    def _report_ambiguous_commit[S: GameState](self, game: Game[S]) -> None:
        """If `game` is locally owned, tell the listeners that its next version may be committed."""
        if game.id and self.cache.is_locally_owned(game):
            for listener in self.ambiguous_commit_listeners:
                listener(game.id, game.version + 1)

    async def _recover_game[S: GameState](self, game: Game[S]) -> None:
        """Clear the interruption and commit `Recover` if needed; skip offline turn-based games."""
        is_real_time = game.adapter.is_real_time
        if not (is_real_time or self.cache.is_shard_connected(game)):
            return  # The interruption has not ended.
        # Removed before the commit, so that an interruption that begins during it is kept.
        since = self.interruptions.pop(game.id)
        if not game.state.is_over and (
            is_real_time or not is_negligible(game.state.deadline, since, self._clock.now())
        ):
            try:
                await self._execute_and_commit(
                    game,
                    lambda transaction: transaction.apply_command(Recover(since=since)),
                    in_thread=False,
                )
            except BaseException:
                self.interruptions[game.id] = since
                raise
        game.adapter.on_recovered(game)

    async def _execute_and_commit[S: GameState, T](
        self, game: Game[S], mutate: Callable[[GameTransaction[S]], T], in_thread: bool
    ) -> T:
        """Run `mutate`, commit and publish any change, and stop a game left without players."""
        transaction = GameTransaction(game, self._clock.now())
        if in_thread:
            async with self._worker_thread_lock:
                game_write, result = await asyncio.to_thread(
                    self._execute_transaction, transaction, mutate
                )
        else:
            game_write, result = self._execute_transaction(transaction, mutate)
        if (
            game_write.state_json != game.state_json
            or game_write.static_data_row
            or transaction.has_side_effects
        ):
            await self._writer.commit_write(game_write)
            self._publish_commit(transaction, game_write)
            has_lost_last_participant = game_write.seat_changes and not game.participants
            if (
                has_lost_last_participant
                and game.adapter.requires_participants
                and not game.state.is_over
            ):
                await self._execute_and_commit(
                    game, lambda transaction: transaction.apply_command(Stop()), in_thread=False
                )
        return result

    def _execute_transaction[S: GameState, T](
        self, transaction: GameTransaction[S], mutate: Callable[[GameTransaction[S]], T]
    ) -> tuple[GameWrite, T]:
        """Run `mutate` and the save hooks without committing; return the write and the result."""
        game = transaction.game
        try:
            result = mutate(transaction)
        except RuleViolationError as violation:
            raise CommandRejectedError(
                game.adapter.format_violation(violation, game), violation
            ) from None
        game.adapter.before_save(transaction)
        for hook in self.before_save_hooks:
            hook(transaction)
        game_write = transaction.build_write()
        if not self.cache.is_locally_owned(game):
            notify_owner = partial(
                self._database.change_notifier.notify_on_commit,
                topic=GAME_CHANGED_TOPIC,
                subject=game.id,
            )
            game_write.extra_writes = [*game_write.extra_writes, notify_owner]
        return game_write, result

    def _publish_commit[S: GameState](
        self, transaction: GameTransaction[S], game_write: GameWrite
    ) -> None:
        """Apply a committed transaction in memory, schedule its jobs and run the hooks."""
        game = transaction.game
        transaction.apply_to_game(game_write)
        self.cache.retain_game(game)
        self._outbox.schedule_jobs(transaction.jobs)
        for hook in self.after_save_hooks:
            hook(game)
        try:
            if self.cache.is_locally_owned(game):
                game.adapter.after_save(game, transaction.events)
        except Exception:
            # The transaction is committed, so the player must not see an error.
            log.exception("Could not update the messages of %s", game)


def _build_game_row(game: Game[Any], is_practice: bool) -> dict[str, Any]:
    """Return the column values of the new `game`'s row in `games`."""
    return {
        "kind": game.adapter.rules.name,
        "guild_id": game.guild_id,
        "channel_id": game.channel_id,
        "language": game.language,
        "created_at": game.created_at,
        "version": game.version,
        "format_version": game.state.document_format.version,
        "is_practice": is_practice or game.state.is_practice,
        "state": game.state_json,
    }
