"""Per-guild player totals and ratings, aggregated so that reads cost constant time."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from bot.database.tables import build_version_column, metadata

player_histories = Table(
    "player_histories",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("name", Text, nullable=False),
    Column("history", Text, nullable=False),
    build_version_column(),
)

ratings = Table(
    "ratings",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("season", Text, primary_key=True),  # "all", or a month such as "2031-04"
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("game_count", Integer, nullable=False),
    Index(None, "guild_id", "kind", "season", "rating", "user_id"),
)
