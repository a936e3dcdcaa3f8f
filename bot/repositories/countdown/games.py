"""Queries that list Countdown games without parsing their states."""

from sqlalchemy import select

from bot.database.connection import Database
from bot.database.tables.games import games, seats
from engine.countdown.rules import RULES


async def list_practice_game_ids(database: Database, guild_id: int) -> set[int]:
    """Return the IDs of the guild's active practice games, without parsing states."""
    query = select(games.c.id).filter_by(guild_id=guild_id, kind=RULES.name, ended_at=None)
    async with database.open_connection() as connection:
        return set(await connection.scalars(query.where(games.c.is_practice)))


async def list_finished_game_ids(database: Database, guild_id: int, user_id: int) -> list[int]:
    """Return the IDs of the guild's finished games in which `user_id` played, latest first."""
    played_game_ids = select(seats.c.game_id).where(seats.c.user_id == user_id, seats.c.seat > 0)
    query = (
        select(games.c.id)
        .filter_by(guild_id=guild_id, kind=RULES.name)
        .where(games.c.ended_at.is_not(None), games.c.id.in_(played_game_ids))
        .order_by(games.c.ended_at.desc(), games.c.id.desc())
    )
    async with database.open_connection() as connection:
        return list(await connection.scalars(query))
