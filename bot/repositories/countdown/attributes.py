"""Queries for the attributes that a guild's Countdown games used or suggested."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Integer, cast, delete, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.countdown import attributes
from bot.database.tables.games import games
from engine.countdown.model.limits import MAX_PAST_ATTRIBUTES
from engine.countdown.rules import RULES


class AttributeUse(NamedTuple):
    """An attribute that was used or suggested in one game."""

    key: str
    name: str
    is_used: bool
    support_count: int
    """Suggestions and votes."""


class PastAttribute(NamedTuple):
    """An attribute's popularity across a guild's earlier games."""

    name: str
    game_count: int
    backer_count: int


async def record_attributes(
    connection: AsyncConnection, guild_id: int, game_id: int, uses: Sequence[AttributeUse]
) -> None:
    """Replace the game's attribute rows with `uses`, so removed names are deleted too."""
    await connection.execute(delete(attributes).filter_by(game_id=game_id))
    rows = [
        {
            "guild_id": guild_id,
            "game_id": game_id,
            "key": use.key,
            "name": use.name,
            "is_used": use.is_used,
            "support_count": use.support_count,
        }
        for use in uses
    ]
    await connection.execute(attributes.insert(), rows)


async def list_past_attributes(
    database: Database, guild_id: int, limit: int | None = MAX_PAST_ATTRIBUTES
) -> list[PastAttribute]:
    """Return up to `limit` attributes of the guild's games, most popular first."""
    name = func.min(attributes.c.name)
    game_count = func.sum(cast(attributes.c.is_used, Integer))
    backer_count = func.sum(attributes.c.support_count)
    query = (
        select(name, game_count, backer_count)
        .where(attributes.c.guild_id == guild_id)
        .group_by(attributes.c.key)
        .order_by((game_count + backer_count).desc(), name)
        .limit(limit)
    )
    async with database.open_connection() as connection:
        return [PastAttribute(*row) for row in await connection.execute(query)]


async def list_game_ids_for_attribute(database: Database, guild_id: int, key: str) -> list[int]:
    """Return the IDs of the guild's games that may contain the attribute with `key`.

    They used or suggested it, or are active and have no attribute rows. A game that has not begun
    has none, and holds a copy of the guild's history.
    """
    has_rows = exists().where(attributes.c.game_id == games.c.id)
    query = select(games.c.id).filter_by(guild_id=guild_id, kind=RULES.name)
    query = query.where(
        has_rows.where(attributes.c.key == key) | (games.c.ended_at.is_(None) & ~has_rows)
    )
    async with database.open_connection() as connection:
        return list(await connection.scalars(query))


async def delete_attribute(connection: AsyncConnection, guild_id: int, key: str) -> None:
    """Delete the attribute with `key` from the guild's history, in the caller's transaction."""
    await connection.execute(delete(attributes).filter_by(guild_id=guild_id, key=key))
