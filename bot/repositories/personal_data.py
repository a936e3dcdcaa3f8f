"""Queries for the data stored about one user."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import msgspec
from sqlalchemy import bindparam, func, select

from bot.database.connection import Database
from bot.database.tables.games import game_events, games, seats
from bot.repositories.deletion import list_tables_with_column
from bot.repositories.games import StoredGame
from bot.repositories.static_data import load_static_data

_JSON_COLUMNS = {"settings", "history", "body"}
_DISCORD_ID_COLUMNS = {"user_id", "guild_id", "channel_id", "role_id"}

# The export's keys are a public interface. These differ from the names in the schema.
_EXPORT_TABLE_KEYS = {"player_histories": "careers", "user_settings": "players"}
_EXPORT_COLUMN_KEYS = {
    ("countdown_drafts", "updated_at"): "at",
    ("countdown_reminders", "sent_at"): "at",
    ("countdown_subscribers", "last_notified_game_id"): "told_of",
    ("player_histories", "history"): "career",
    ("ratings", "game_count"): "games",
}

_SELECT_SEAT_EVENTS = (
    select(*game_events.c["game_id", "seat", "created_at", "type_name", "data"])
    .join(seats, (seats.c.game_id == game_events.c.game_id) & (seats.c.seat == game_events.c.seat))
    .where(
        seats.c.user_id == bindparam("user_id"),
        seats.c.game_id.in_(bindparam("game_ids", expanding=True)),
    )
    .order_by(*game_events.primary_key)
)


async def load_user_rows(database: Database, user_id: int) -> dict[str, list[dict[str, Any]]]:
    """Return {table name: rows} for all rows with `user_id`, omitting empty tables."""
    rows_by_table = {}
    async with database.open_connection() as connection:
        for table in list_tables_with_column("user_id"):
            rows = await connection.execute(
                select(table).filter_by(user_id=user_id).order_by(*table.primary_key)
            )
            rows_by_table[_EXPORT_TABLE_KEYS.get(table.name, str(table.name))] = [
                {
                    _EXPORT_COLUMN_KEYS.get((table.name, name), str(name)): _to_export_value(
                        name, value
                    )
                    for name, value in row.items()
                    if name != "format_version"
                }
                for row in rows.mappings()
            ]
    return {name: rows for name, rows in sorted(rows_by_table.items()) if rows}


async def list_user_games(database: Database, user_id: int) -> dict[int, int]:
    """Return {game_id: guild_id} for games the user joined or created, active first."""
    query = select(games.c.id, games.c.guild_id).join(seats).where(seats.c.user_id == user_id)
    async with database.open_connection() as connection:
        rows = await connection.execute(query.order_by(games.c.ended_at.is_not(None), games.c.id))
        return {row.id: row.guild_id for row in rows}


async def count_active_seats(database: Database, user_id: int) -> int:
    """Return the number of unfinished games in which `user_id` has a playing seat.

    A creator or a former player has a negative seat number, and is not counted.
    """
    query = select(func.count()).select_from(games.join(seats))
    query = query.where(games.c.ended_at.is_(None), seats.c.user_id == user_id, seats.c.seat >= 0)
    async with database.open_connection() as connection:
        return await connection.scalar(query) or 0


async def load_seat_events(
    database: Database, user_id: int, game_ids: Collection[int]
) -> defaultdict[tuple[int, int], list[dict[str, Any]]]:
    """Return {(game_id, seat): events in chronological order} for the user's seats."""
    events_by_seat = defaultdict(list)
    async with database.open_connection() as connection:
        result = await connection.execute(
            _SELECT_SEAT_EVENTS, {"user_id": user_id, "game_ids": list(game_ids)}
        )
    for game_id, seat, created_at, type_name, data in result.all():
        events_by_seat[game_id, seat].append(
            {"at": created_at, "event": type_name, **msgspec.json.decode(data)}
        )
    return events_by_seat


async def load_exported_games(
    database: Database, game_ids: Collection[int], static_data_kinds: Collection[str]
) -> dict[int, StoredGame]:
    """Return the games by ID, without seats or locations.

    Static data is loaded only for a game whose kind is in `static_data_kinds`.
    """
    async with database.open_connection() as connection:
        rows = await connection.execute(select(games).where(games.c.id.in_(game_ids)))
        return {
            row.id: StoredGame(
                row,
                await load_static_data(connection, row.id)
                if row.kind in static_data_kinds
                else None,
                {},
                {},
            )
            for row in rows
        }


def _to_export_value(column: str, value: Any) -> Any:
    """Decode JSON columns and convert Discord IDs to strings; return other values unchanged."""
    if column in _JSON_COLUMNS:
        return msgspec.json.decode(value)
    # Many JSON parsers lose precision on integers as large as Discord IDs.
    return str(value) if column in _DISCORD_ID_COLUMNS else value
