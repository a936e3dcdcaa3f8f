"""Tables for guild settings, user settings and internal key-value data."""

from sqlalchemy import BigInteger, Column, Table, Text

from bot.database.tables import build_version_column, metadata

guild_settings = Table(
    "guild_settings",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("settings", Text, nullable=False),
    build_version_column(),
)

user_settings = Table(
    "user_settings",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("settings", Text, nullable=False),
    build_version_column(),
)

bot_metadata = Table(
    "bot_metadata",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
