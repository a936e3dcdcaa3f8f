"""Tables shared by all game types: states, events, seats and message locations."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    event,
    false,
    text,
)

from bot.database.tables import build_version_column, metadata


def build_game_id_column() -> Column[int]:
    """Return a `game_id` primary key column that cascades when the game is deleted."""
    return Column("game_id", Integer, ForeignKey("games.id", ondelete="CASCADE"), primary_key=True)


_ACTIVE_GAMES_INDEX = Index("ix_games_running", "guild_id")

games = Table(
    "games",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("guild_id", BigInteger, nullable=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("language", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("deadline", Double),
    Column("version", Integer, nullable=False),
    Column("format_version", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("is_practice", Boolean, nullable=False, server_default=false()),
    Index(None, "guild_id", "kind", "ended_at"),
    _ACTIVE_GAMES_INDEX,
    # IDs are never reused; otherwise an old button could act on a new game.
    sqlite_autoincrement=True,
)


@event.listens_for(games, "before_create")
def _restrict_index_to_active_games(_table: Table, connection: Connection, **_options: Any) -> None:
    """Make the index partial. `Index(postgresql_where=...)` would import that dialect's 3 MiB."""
    _ACTIVE_GAMES_INDEX.dialect_kwargs[f"{connection.dialect.name}_where"] = text(
        "ended_at IS NULL"
    )


game_static_data = Table(
    "game_static_data",
    metadata,
    build_game_id_column(),
    Column("data", Text, nullable=False),
    build_version_column(),
    # The concatenated keys of its rows in `static_data_fragments`. NULL means none.
    Column("digests", LargeBinary),
)

# The parts of static data that games share, such as questions, by the hash of their body.
static_data_fragments = Table(
    "static_data_fragments",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    # Set by garbage collection before it deletes the row, and cleared by a game that needs it.
    Column("is_garbage", Boolean, nullable=False, server_default=false()),
    Column("body", Text, nullable=False),
    build_version_column(),
)

# One row per event. A version without events has one row whose `type_name` is null, so every
# version has an `event_index` 0, and the primary key rejects a stale write.
game_events = Table(
    "game_events",
    metadata,
    build_game_id_column(),
    Column("version", Integer, primary_key=True),
    Column("event_index", Integer, primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("type_name", Text),
    Column("seat", Integer),
    Column("data", Text),
    build_version_column(),
    sqlite_with_rowid=False,
)

# The only link between a game and Discord users.
seats = Table(
    "seats",
    metadata,
    build_game_id_column(),
    Column("seat", Integer, primary_key=True),
    Column("user_id", BigInteger, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("language", Text, nullable=False),
)

# The locations of a game's messages and threads.
message_locations = Table(
    "message_locations",
    metadata,
    build_game_id_column(),
    Column("slot", Text, primary_key=True),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger),
)
