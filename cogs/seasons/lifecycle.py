"""Saves seasons, and decides after each night or last day what to post and who gets the role."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from uuid import uuid4

from bot.core.clock import Clock
from bot.core.errors import GameNotFoundError
from bot.core.keyed_locks import KeyedLocks
from bot.database.connection import Database
from bot.games.serialization import GameDeserializationError
from bot.games.service import GameService
from bot.games.transaction import GameTransaction
from bot.outbox.dispatcher import OutboxDispatcher
from bot.repositories.games import GameRepository
from bot.repositories.outbox import OutboxJob
from bot.repositories.seasons import SeasonRepository, insert_night
from engine.seasons.season import Season, SeasonNight
from engine.tournament.model.state import EndReason, TournamentState
from engine.tournament.rules import RULES

CHECK_JOB = "season.check"
"""Has a `game_id` and a `channel_id` in its payload if a night's end caused it."""
POST_TABLE_JOB = "season.post_table"
MOVE_ROLE_JOB = "season.move_role"
_CHECK_DELAY_SECONDS = 5
"""Lets a night post its own results before the season's table."""


def record_night(transaction: GameTransaction[Any]) -> None:
    """Store a night that `transaction` finishes, and check its season if it had begun."""
    state, game = transaction.state, transaction.game
    if not (isinstance(state, TournamentState) and transaction.ends_game and state.round_number):
        return
    if state.end_reason is EndReason.FINISHED:
        night = SeasonNight(game.id, state.starts_at)
        transaction.add_write(partial(insert_night, guild_id=game.guild_id, night=night))
    transaction.enqueue_job(
        CHECK_JOB,
        due=transaction.now + _CHECK_DELAY_SECONDS,
        started_at=state.starts_at,
        channel_id=game.channel_id,
    )


@dataclass(eq=False, kw_only=True)
class SeasonLifecycle:
    """Changes seasons. A guild's interactions and jobs run in one process, under one lock."""

    clock: Clock
    database: Database
    game_service: GameService
    game_repository: GameRepository
    outbox: OutboxDispatcher
    repository: SeasonRepository
    _locks: KeyedLocks = field(init=False, default_factory=KeyedLocks)

    def register_jobs(self, outbox: OutboxDispatcher) -> None:
        """Register the handler that checks a guild's season."""
        outbox.register_handler(CHECK_JOB, self._check_season)

    def get_lock(self, guild_id: int) -> asyncio.Lock:
        """Return the lock to hold from reading one of the guild's seasons until saving it."""
        return self._locks.get_lock(guild_id)

    async def save_season(self, season: Season) -> None:
        """Store `season`, with a job that checks whether its new settings have ended it."""
        job = self._build_job(CHECK_JOB, season.guild_id)
        await self.database.commit_grouped(
            partial(self.repository.save_season, season=season, jobs=[job])
        )
        self.outbox.schedule_jobs([job])

    async def _check_season(self, job: OutboxJob) -> None:
        """End the season if due or schedule its final check, and enqueue table and role jobs."""
        async with self.get_lock(job.guild_id):
            season = await self._find_season(job)
            if season is None:
                return
            # In this order, so that a night that ends in between is in one of the two lists.
            running_starts = await self._list_running_starts(job.guild_id)
            nights = await self.repository.list_nights(season)
            has_new_night = any(night.game_id == job.game_id for night in nights)
            end = None if season.is_finished else season.compute_end(nights)
            is_ending = False
            if end is not None and end > self.clock.now():
                await self._schedule_final_check(season.guild_id, end)
            elif end is not None:
                # The end of a running night causes another check.
                is_ending = not any(season.starts_at <= start < end for start in running_starts)

            build_job = partial(self._build_job, guild_id=job.guild_id, game_id=job.game_id)
            channel_id = job.payload["channel_id"] if has_new_night else season.channel_id
            jobs = []
            if (is_ending and nights) or (has_new_night and not season.is_finished):
                jobs.append(build_job(POST_TABLE_JOB, number=season.number, channel_id=channel_id))
            if season.role_id and (has_new_night if season.is_role_nightly else is_ending):
                jobs.append(build_job(MOVE_ROLE_JOB, number=season.number, channel_id=channel_id))
            season = replace(season, channel_id=channel_id)
            if is_ending:
                season = replace(season, is_finished=True, ends_at=end)
            if jobs or is_ending:
                await self.outbox.complete_in_transaction(
                    job, partial(self.repository.save_season, season=season, jobs=jobs)
                )
                self.outbox.schedule_jobs(jobs)

    async def _find_season(self, job: OutboxJob) -> Season | None:
        """Return the season in which the job's night began, or else the newest one."""
        seasons = await self.repository.list_seasons(job.guild_id)
        if (started_at := job.payload.get("started_at")) is not None:
            seasons = [season for season in seasons if season.starts_at <= started_at]
        return seasons[0] if seasons else None

    async def _schedule_final_check(self, guild_id: int, due_at: float) -> None:
        """Enqueue the job that checks the guild's season at `due_at`, replacing an earlier one."""
        key = f"{CHECK_JOB}:{guild_id}"
        await self.outbox.enqueue_job(OutboxJob(key, CHECK_JOB, None, guild_id, due_at, {}))

    async def _list_running_starts(self, guild_id: int) -> list[float]:
        """Return the start times of the guild's nights that have begun and not ended."""
        adapter, start_times = self.game_service.adapters[RULES.name], []
        for row in await self.game_repository.list_active_games(kind=RULES.name, guild_id=guild_id):
            with suppress(GameDeserializationError, GameNotFoundError):
                state = (await self.game_service.get_game(adapter, row.id)).state
                if state.round_number:
                    start_times.append(state.starts_at)
        return start_times

    def _build_job(
        self, kind: str, guild_id: int, game_id: int | None = None, **payload: int
    ) -> OutboxJob:
        """Build an outbox job that has a unique key and is due now."""
        key = f"{kind}:{uuid4().hex}"
        return OutboxJob(key, kind, game_id, guild_id, self.clock.now(), payload)
