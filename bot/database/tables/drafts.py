"""Input that a user has entered but not yet submitted to a game."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, Table, Text

from bot.database.tables import build_version_column, metadata

# Any game may store drafts. The name is a key of the privacy export, so it stays.
drafts = Table(
    "countdown_drafts",
    metadata,
    Column("user_id", BigInteger, primary_key=True),
    Column("guild_id", BigInteger, primary_key=True),
    Column("slot", Text, primary_key=True),
    Column("game_id", Integer, ForeignKey("games.id", ondelete="CASCADE"), index=True),
    Column("updated_at", Double, nullable=False, index=True),
    Column("content", Text, nullable=False),
    build_version_column(),
)
