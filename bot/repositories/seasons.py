"""Queries for seasons, their nights and the holders of champion roles."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import delete, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.keyed_locks import KeyedLocks
from bot.database.connection import Database
from bot.database.tables.seasons import champion_role_holders as holders
from bot.database.tables.seasons import season_nights, seasons
from bot.database.tables.tournaments import tournament_results as results
from bot.repositories.outbox import OutboxJob, insert_jobs
from engine.seasons.season import Season, SeasonNight
from engine.seasons.standings import Standing, compute_standings

_CACHED_TABLE_COUNT = 16


class SeasonTable(NamedTuple):
    """A season with its finished nights, in order of their start, and its standings."""

    season: Season
    nights: list[SeasonNight]
    standings: list[Standing]


async def insert_night(connection: AsyncConnection, guild_id: int, night: SeasonNight) -> None:
    """Insert the finished `night` in the caller's transaction."""
    await connection.execute(season_nights.insert(), {"guild_id": guild_id, **night._asdict()})


class SeasonRepository:
    """Reads and writes seasons. Callers serialize the writes of one guild."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._cached_standings: LRUCache[Hashable, list[Standing]] = LRUCache(_CACHED_TABLE_COUNT)
        self._locks = KeyedLocks()
        self._upsert_season = database.build_upsert(
            seasons, [column.name for column in seasons.c if not column.primary_key]
        )

    async def list_seasons(self, guild_id: int) -> list[Season]:
        """Return the guild's seasons, newest first. Only the first may be unfinished."""
        query = select(seasons).filter_by(guild_id=guild_id).order_by(seasons.c.number.desc())
        async with self._database.open_connection() as connection:
            return [Season(**row) for row in (await connection.execute(query)).mappings()]

    async def find_season(self, guild_id: int, number: int) -> Season | None:
        """Return the guild's season `number`, or None."""
        all_seasons = await self.list_seasons(guild_id)
        return next((season for season in all_seasons if season.number == number), None)

    async def save_season(
        self, connection: AsyncConnection, season: Season, jobs: Sequence[OutboxJob]
    ) -> None:
        """Insert or replace `season`, and insert `jobs`, in the caller's transaction."""
        await connection.execute(self._upsert_season, asdict(season))
        if jobs:
            await insert_jobs(connection, jobs)

    async def delete_season(self, guild_id: int, number: int) -> None:
        """Delete the season, but not the results of its nights."""
        async with self._database.begin_transaction() as connection:
            await connection.execute(delete(seasons).filter_by(guild_id=guild_id, number=number))

    async def list_nights(self, season: Season) -> list[SeasonNight]:
        """Return the finished nights of `season`, in order of their start."""
        columns = season_nights.c
        query = select(columns.game_id, columns.started_at).where(
            columns.guild_id == season.guild_id, columns.started_at >= season.starts_at
        )
        if season.ends_at is not None:
            query = query.where(columns.started_at < season.ends_at)
        query = query.order_by(columns.started_at, columns.game_id).limit(season.max_night_count)
        async with self._database.open_connection() as connection:
            return [SeasonNight(*row) for row in await connection.execute(query)]

    async def load_table(self, season: Season) -> SeasonTable:
        """Return the nights and standings of `season`. The standings are cached and read-only."""
        nights = await self.list_nights(season)
        game_ids = tuple(night.game_id for night in nights)
        is_in_season = (results.c.guild_id == season.guild_id) & results.c.game_id.in_(game_ids)
        # A whole night's players may open a new table at once, and one computation serves them.
        async with (
            self._locks.get_lock(season.guild_id),
            self._database.open_connection() as connection,
        ):
            # A night's rows change only by erasure, in any process, which changes their count.
            row_count = await connection.scalar(select(func.count()).where(is_in_season))
            key = (season.guild_id, game_ids, season.drop_count, row_count)
            if (standings := self._cached_standings.get(key)) is None:
                query = select(*results.c["game_id", "user_id", "name", "points", "is_champion"])
                rows = (await connection.execute(query.where(is_in_season))).all()
                standings = compute_standings(game_ids, map(tuple, rows), season.drop_count)
                self._cached_standings[key] = standings
        return SeasonTable(season, nights, standings)

    async def list_night_champion_ids(self, guild_id: int, game_id: int) -> list[int]:
        """Return the user ID of the champion of night `game_id`, unless a computer won it."""
        query = select(results.c.user_id).filter_by(
            guild_id=guild_id, game_id=game_id, is_champion=True
        )
        async with self._database.open_connection() as connection:
            return list(await connection.scalars(query))

    async def list_holder_ids(self, guild_id: int, role_id: int) -> set[int]:
        """Return the IDs of the users to whom the bot has given `role_id`."""
        query = select(holders.c.user_id).filter_by(guild_id=guild_id, role_id=role_id)
        async with self._database.open_connection() as connection:
            return set(await connection.scalars(query))

    async def insert_holder(self, guild_id: int, role_id: int, user_id: int) -> None:
        """Record that `user_id` holds `role_id`, unless that is already recorded."""
        async with self._database.begin_transaction() as connection:
            await connection.execute(
                self._database.build_insert(holders).on_conflict_do_nothing(),
                {"guild_id": guild_id, "role_id": role_id, "user_id": user_id},
            )

    async def delete_holder(self, guild_id: int, role_id: int, user_id: int) -> None:
        """Record that `user_id` no longer holds `role_id`."""
        async with self._database.begin_transaction() as connection:
            await connection.execute(
                delete(holders).filter_by(guild_id=guild_id, role_id=role_id, user_id=user_id)
            )
