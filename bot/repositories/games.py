"""Game queries, and the writes that happen outside a game transaction."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.games import game_events, game_static_data, games, message_locations, seats
from bot.repositories.static_data import StaticDataRow, load_static_data
from engine.game import Event


class Participant(NamedTuple):
    """The Discord user who occupies a seat."""

    user_id: int
    name: str
    language: str


class MessageLocation(NamedTuple):
    """A channel or thread, and optionally a message in it."""

    channel_id: int
    message_id: int | None = None


class ActiveGameRow(NamedTuple):
    """The columns needed to schedule an active game without loading its state."""

    id: int
    kind: str
    guild_id: int
    channel_id: int
    deadline: float | None


@dataclass(frozen=True)
class StoredGame:
    """A game's database rows, before its state is deserialized."""

    row: Any
    static_data: StaticDataRow | None
    participants: dict[int, Participant]
    locations: dict[str, MessageLocation]


class GameRepository:
    """Reads games and their events, and stores their message locations."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def insert_game(self, connection: AsyncConnection, row: dict[str, Any]) -> int:
        """Insert `row` into `games` in the caller's transaction, and return the new ID."""
        return int((await connection.execute(games.insert().returning(games.c.id), row)).one().id)

    async def load_game(self, game_id: int) -> StoredGame | None:
        """Return the game's stored rows, or None if it does not exist."""
        has_static_data = exists().where(game_static_data.c.game_id == games.c.id)
        query = select(games, has_static_data.label("has_static_data")).where(games.c.id == game_id)
        async with self._database.open_connection() as connection:
            row = (await connection.execute(query)).first()
            if row is None:
                return None
            seat_rows = await connection.execute(select(seats).where(seats.c.game_id == game_id))
            location_rows = await connection.execute(
                select(message_locations).filter_by(game_id=game_id)
            )
            return StoredGame(
                row,
                await load_static_data(connection, game_id) if row.has_static_data else None,
                {
                    seat.seat: Participant(seat.user_id, seat.name, seat.language)
                    for seat in seat_rows
                },
                {
                    location.slot: MessageLocation(location.channel_id, location.message_id)
                    for location in location_rows
                },
            )

    async def list_active_games(
        self,
        *,
        kind: str | None = None,
        guild_id: int | None = None,
        user_id: int | None = None,
        is_practice: bool | None = None,
    ) -> list[ActiveGameRow]:
        """Return the unfinished games that match the filters, oldest first.

        `user_id` matches games that the user plays in or created.
        """
        query = select(
            games.c.id, games.c.kind, games.c.guild_id, games.c.channel_id, games.c.deadline
        )
        query = query.where(games.c.ended_at.is_(None))
        if kind:
            query = query.where(games.c.kind == kind)
        if guild_id:
            query = query.where(games.c.guild_id == guild_id)
        if is_practice is not None:
            query = query.where(games.c.is_practice == is_practice)
        if user_id:
            user_game_ids = select(seats.c.game_id).where(seats.c.user_id == user_id)
            query = query.where(games.c.id.in_(user_game_ids))
        async with self._database.open_connection() as connection:
            return sorted(ActiveGameRow(*row) for row in await connection.execute(query))

    async def load_events[E: Event](self, game_id: int, event_type: type[E]) -> list[E]:
        """Return the game's events of exactly `event_type`, in chronological order."""
        query = (
            select(game_events.c.data, game_events.c.format_version)
            .filter_by(game_id=game_id, type_name=event_type.type_name)
            .order_by(game_events.c.version, game_events.c.event_index)
        )
        async with self._database.open_connection() as connection:
            return [event_type.from_stored(*row) for row in await connection.execute(query)]

    async def mark_ended(self, game_id: int, now: float) -> None:
        """Set `ended_at` for a game that cannot be loaded, leaving its state unchanged."""
        async with self._database.begin_transaction() as connection:
            await connection.execute(update(games).where(games.c.id == game_id), {"ended_at": now})

    async def save_location(
        self, game_id: int, slot: str, location: MessageLocation | None
    ) -> None:
        """Store the `location` of the game's `slot`, or delete it if `location` is None."""

        async def write_location(connection: AsyncConnection) -> None:
            if location:
                await connection.execute(
                    self._database.build_upsert(message_locations, ["channel_id", "message_id"]),
                    {
                        "game_id": game_id,
                        "slot": slot,
                        "channel_id": location.channel_id,
                        "message_id": location.message_id,
                    },
                )
            else:
                await connection.execute(
                    delete(message_locations).filter_by(game_id=game_id, slot=slot)
                )

        await self._database.commit_grouped(write_location)
