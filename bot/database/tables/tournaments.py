"""The results of tournament nights, and the games and threads that a night uses."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from bot.database.tables import metadata
from bot.database.tables.games import build_game_id_column

# One row per person and finished night, written by the transaction that ends the night. `game_id`
# identifies the night. It has no foreign key, so the rows outlive the game.
tournament_results = Table(
    "tournament_results",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("game_id", Integer, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("ended_at", Double, nullable=False),
    Column("name", Text, nullable=False),
    Column("points", Integer, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("player_count", Integer, nullable=False),
    Column("is_champion", Boolean, nullable=False),
    Index(None, "guild_id", "ended_at"),
)

# The games that a night created: its tables and the next weekly night. A row is written by the
# transaction that creates the child, so the primary key rejects a duplicate.
tournament_children = Table(
    "tournament_children",
    metadata,
    build_game_id_column(),
    Column("slot", Text, primary_key=True),
    Column("child_id", Integer, nullable=False),
)

# Archived threads leave discord.py's cache, so reuse across weeks needs their IDs.
tournament_threads = Table(
    "tournament_threads",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("thread_id", BigInteger, primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("slot", Text, nullable=False),
    # The night that last leased the thread. The lease ends with that game.
    Column("game_id", Integer, nullable=False),
)
