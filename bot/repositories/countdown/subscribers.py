"""Queries for the users who subscribe to a guild's new Countdown games."""

from sqlalchemy import delete, select, update

from bot.database.connection import Database
from bot.database.tables.countdown import subscribers


class SubscriberRepository:
    """Stores the users who receive a DM when a game is created in a guild."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def add_subscriber(self, guild_id: int, user_id: int, language: str) -> None:
        """Subscribe the user in the guild, or update their language if subscribed."""
        row = {
            "guild_id": guild_id,
            "user_id": user_id,
            "language": language,
            "last_notified_game_id": 0,
        }
        async with self._database.begin_transaction() as connection:
            await connection.execute(self._database.build_upsert(subscribers, ["language"]), row)

    async def remove_subscriber(self, guild_id: int, user_id: int) -> None:
        """Unsubscribe the user in the guild."""
        async with self._database.begin_transaction() as connection:
            await connection.execute(
                delete(subscribers).filter_by(guild_id=guild_id, user_id=user_id)
            )

    async def is_subscribed(self, guild_id: int, user_id: int) -> bool:
        """Return True if the user subscribes in the guild."""
        query = select(subscribers).filter_by(guild_id=guild_id, user_id=user_id)
        async with self._database.open_connection() as connection:
            return (await connection.execute(query)).first() is not None

    async def list_unnotified_subscribers(self, guild_id: int, game_id: int) -> dict[int, str]:
        """Return {user_id: language} for subscribers not yet notified of `game_id` or later."""
        query = select(subscribers).filter_by(guild_id=guild_id)
        async with self._database.open_connection() as connection:
            rows = await connection.execute(
                query.where(subscribers.c.last_notified_game_id < game_id)
            )
            return {row.user_id: row.language for row in rows}

    async def mark_notified(self, guild_id: int, user_id: int, game_id: int) -> None:
        """Record `game_id` as the last game that the subscriber was notified of."""
        statement = update(subscribers).filter_by(guild_id=guild_id, user_id=user_id)
        await self._database.commit_grouped(
            lambda connection: connection.execute(statement, {"last_notified_game_id": game_id})
        )
