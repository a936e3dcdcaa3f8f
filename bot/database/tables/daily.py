"""The daily quiz's rankings and streaks, as rows, so that no query loads a game."""

from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, Table, Text, text

from bot.database.tables import metadata

# One row per attempt. It is written by the transaction that creates the attempt, so the primary
# key rejects a second one, and it is deleted with that game. Days are ordinals of local dates.
daily_attempts = Table(
    "daily_attempts",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("day", Integer, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column(
        "game_id", Integer, ForeignKey("games.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    Column("name", Text, nullable=False),
    # Both are NULL until the attempt ends.
    Column("correct_count", Integer),
    Column("duration_ms", Integer),
    Index(None, "guild_id", "day", "correct_count", "duration_ms"),
)

daily_players = Table(
    "daily_players",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("name", Text, nullable=False),
    Column("last_day", Integer, nullable=False),
    # As of `last_day`. The guild's calendar determines whether it has ended since.
    Column("streak", Integer, nullable=False),
    Column("best_streak", Integer, nullable=False),
    # Totals over finished attempts.
    Column("quiz_count", Integer, nullable=False, server_default=text("0")),
    Column("correct_count", Integer, nullable=False, server_default=text("0")),
    Column("perfect_count", Integer, nullable=False, server_default=text("0")),
    Index(None, "guild_id", "last_day", "streak"),
)
