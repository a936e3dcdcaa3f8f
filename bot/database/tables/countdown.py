"""Countdown's tables for subscribers, attributes, reminders and messages."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, Table, Text

from bot.database.tables import metadata
from bot.database.tables.games import build_game_id_column

subscribers = Table(
    "countdown_subscribers",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("user_id", BigInteger, primary_key=True),
    Column("language", Text, nullable=False),
    # The ID of the last game notified, so that an interrupted batch of DMs can resume.
    Column("last_notified_game_id", Integer, nullable=False),
)

# Every attribute that a game used or its players suggested.
attributes = Table(
    "countdown_attributes",
    metadata,
    build_game_id_column(),
    Column("key", Text, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("is_used", Boolean, nullable=False),
    Column("support_count", Integer, nullable=False),
)

reminders = Table(
    "countdown_reminders",
    metadata,
    build_game_id_column(),
    Column("user_id", BigInteger, primary_key=True),
    Column("turn", Integer, primary_key=True),
    Column("sent_at", Double, nullable=False),
)

# Private messages. They are not in the game's state, which every move rewrites.
messages = Table(
    "countdown_messages",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game_id", Integer, ForeignKey("games.id", ondelete="CASCADE"), nullable=False),
    Column("user_id", BigInteger, nullable=False, index=True),
    Column("seat", Integer, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("sent_at", Double, nullable=False),
    Column("text", Text, nullable=False),
    Column("is_reported", Boolean, nullable=False),
    Index(None, "game_id", "is_reported"),
    # IDs are never reused; otherwise an old button could act on a new message.
    sqlite_autoincrement=True,
)

# One row for each user who may read a message, its author included. Access belongs to the user
# and not to the seat, so that a moderator gains none by reassigning a seat.
message_readers = Table(
    "countdown_message_readers",
    metadata,
    build_game_id_column(),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("conversation", Text, primary_key=True),
    Column(
        "message_id",
        Integer,
        ForeignKey("countdown_messages.id", ondelete="CASCADE"),
        primary_key=True,
        index=True,
    ),
)
