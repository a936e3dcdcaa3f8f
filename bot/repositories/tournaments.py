"""Queries for tournament results, child games and threads."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import delete, exists, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.games import games, message_locations
from bot.database.tables.ratings import ratings
from bot.database.tables.tournaments import (
    tournament_children,
    tournament_results,
    tournament_threads,
)
from bot.repositories.games import MessageLocation


class NightResult(NamedTuple):
    """One person's result in one finished night: a row of `tournament_results`."""

    guild_id: int
    game_id: int
    user_id: int
    ended_at: float
    name: str
    points: int
    rank: int
    player_count: int
    is_champion: bool


class TournamentRecord(NamedTuple):
    """One person's totals over a guild's nights, and their latest results, newest first."""

    night_count: int
    title_count: int
    points: int
    recent_results: list[NightResult]


async def insert_results(connection: AsyncConnection, results: Sequence[NightResult]) -> None:
    """Insert `results` in the caller's transaction."""
    if results:
        await connection.execute(tournament_results.insert(), [row._asdict() for row in results])


async def insert_child(
    connection: AsyncConnection,
    game_id: int,
    slot: str,
    child_id: int,
    locations: Mapping[str, MessageLocation],
) -> None:
    """Record that night `game_id` created game `child_id` for `slot`, with its `locations`."""
    await connection.execute(
        tournament_children.insert(), {"game_id": game_id, "slot": slot, "child_id": child_id}
    )
    if rows := [
        {"game_id": child_id, "slot": name, **location._asdict()}
        for name, location in locations.items()
    ]:
        await connection.execute(message_locations.insert(), rows)


class TournamentRepository:
    """Reads tournament results and child games, and leases threads."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def load_record(
        self, guild_id: int, user_id: int, recent_count: int
    ) -> TournamentRecord | None:
        """Return the user's totals and `recent_count` latest results, or None without any."""
        columns = tournament_results.c
        is_own = (columns.guild_id == guild_id) & (columns.user_id == user_id)
        totals_query = select(
            func.count(), func.count().filter(columns.is_champion), func.sum(columns.points)
        ).where(is_own)
        recent_query = select(tournament_results).where(is_own).order_by(columns.ended_at.desc())
        async with self._database.open_connection() as connection:
            night_count, title_count, points = (await connection.execute(totals_query)).one()
            rows = await connection.execute(recent_query.limit(recent_count))
            recent_results = [NightResult(*row) for row in rows]
        if not night_count:
            return None
        return TournamentRecord(night_count, title_count, points, recent_results)

    async def load_skills(
        self, guild_id: int, kind: str, season: str, user_ids: Collection[int]
    ) -> dict[int, float]:
        """Return {user ID: estimated skill} for those of `user_ids` who have a rating."""
        query = select(ratings.c.user_id, ratings.c.mu).where(ratings.c.user_id.in_(user_ids))
        async with self._database.open_connection() as connection:
            rows = await connection.execute(
                query.filter_by(guild_id=guild_id, kind=kind, season=season)
            )
            return {row.user_id: row.mu for row in rows}

    async def load_child_ids(self, game_id: int) -> dict[str, int]:
        """Return {slot: game ID} for the games that night `game_id` created."""
        async with self._database.open_connection() as connection:
            rows = await connection.execute(select(tournament_children).filter_by(game_id=game_id))
            return {row.slot: row.child_id for row in rows}

    async def lease_threads(
        self, guild_id: int, channel_id: int, game_id: int, slots: Collection[str]
    ) -> dict[str, int]:
        """Lease the channel's free threads for `slots`; return {slot: thread ID} of `game_id`."""
        columns = tournament_threads.c
        is_leased = exists().where(games.c.id == columns.game_id, games.c.ended_at.is_(None))
        query = (
            select(tournament_threads)
            .filter_by(guild_id=guild_id, channel_id=channel_id)
            .where(columns.slot.in_(slots), (columns.game_id == game_id) | ~is_leased)
            .order_by(columns.game_id == game_id, columns.thread_id)
        )
        async with self._database.begin_transaction() as connection:
            thread_ids = {row.slot: row.thread_id for row in await connection.execute(query)}
            await connection.execute(
                update(tournament_threads)
                .where(columns.guild_id == guild_id, columns.thread_id.in_(thread_ids.values()))
                .values(game_id=game_id)
            )
        return thread_ids

    async def list_thread_ids(self, guild_id: int) -> set[int]:
        """Return the IDs of all of the guild's tournament threads."""
        query = select(tournament_threads.c.thread_id).filter_by(guild_id=guild_id)
        async with self._database.open_connection() as connection:
            return set(await connection.scalars(query))

    async def insert_thread(
        self, guild_id: int, channel_id: int, game_id: int, slot: str, thread_id: int
    ) -> None:
        """Store a new thread for `slot`, leased to night `game_id`."""
        statement = tournament_threads.insert().values(
            guild_id=guild_id,
            thread_id=thread_id,
            channel_id=channel_id,
            slot=slot,
            game_id=game_id,
        )
        async with self._database.begin_transaction() as connection:
            await connection.execute(statement)

    async def delete_thread(self, guild_id: int, thread_id: int) -> None:
        """Delete the row of `thread_id`, if there is one, so that no night reuses it."""
        async with self._database.begin_transaction() as connection:
            await connection.execute(
                delete(tournament_threads).filter_by(guild_id=guild_id, thread_id=thread_id)
            )
