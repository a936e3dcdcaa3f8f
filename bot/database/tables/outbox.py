"""The outbox table of pending jobs, such as digests and reminders."""

from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, Table, Text

from bot.database.tables import build_version_column, metadata

outbox_jobs = Table(
    "outbox_jobs",
    metadata,
    Column("key", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("game_id", Integer, ForeignKey("games.id", ondelete="CASCADE"), index=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("payload", Text, nullable=False),
    build_version_column(),
)
