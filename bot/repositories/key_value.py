"""A key-value store for the bot's internal metadata."""

from sqlalchemy import select

from bot.database.connection import Database
from bot.database.tables.preferences import bot_metadata


async def get_value(database: Database, name: str) -> str | None:
    """Return the value stored under `name`, or None."""
    async with database.open_connection() as connection:
        value: str | None = await connection.scalar(
            select(bot_metadata.c.value).where(bot_metadata.c.name == name)
        )
        return value


async def set_value(database: Database, name: str, value: str) -> None:
    """Store `value` under `name`, replacing any existing value."""
    async with database.begin_transaction() as connection:
        await connection.execute(
            database.build_upsert(bot_metadata, ["value"]), {"name": name, "value": value}
        )
