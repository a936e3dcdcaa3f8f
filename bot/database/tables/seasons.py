"""Seasons of tournament nights. Their standings are computed from `tournament_results`."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Table, Text

from bot.database.tables import metadata

# A season contains the guild's nights that began from `starts_at` to before `ends_at`.
seasons = Table(
    "seasons",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),  # from 1 in each guild
    Column("name", Text, nullable=False),
    Column("starts_at", Double, nullable=False),
    # NULL while a season with a `night_limit` is running.
    Column("ends_at", Double),
    Column("night_limit", Integer),
    Column("drop_count", Integer, nullable=False),
    Column("is_finished", Boolean, nullable=False),
    # Where the final table is posted.
    Column("channel_id", BigInteger, nullable=False),
    Column("role_id", BigInteger),
    Column("is_role_nightly", Boolean, nullable=False),
)

# Every finished night, even outside a season, so that a season can be created after its start.
# `game_id` matches `tournament_results`, and like there it has no foreign key.
season_nights = Table(
    "season_nights",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("game_id", Integer, primary_key=True),
    Column("started_at", Double, nullable=False),
)

# Who was given a champion role. Listing a role's members would need a privileged intent.
champion_role_holders = Table(
    "champion_role_holders",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("role_id", BigInteger, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
)
