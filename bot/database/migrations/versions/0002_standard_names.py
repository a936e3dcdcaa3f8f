"""Standard table and column names, a version for each JSON document, and one row per event."""

from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ROWS_PER_BATCH = 2000

_RENAMED_COLUMNS = {
    "countdown_attributes": {"used": "is_used", "backers": "support_count"},
    "countdown_drafts": {"at": "updated_at"},
    "countdown_reminders": {"at": "sent_at"},
    "countdown_subscribers": {"told_of": "last_notified_game_id"},
    "games": {"format": "format_version"},
    "opentdb_categories": {"listed": "question_count"},
    "pack_questions": {"place": "shuffle_index", "position": "file_index"},
    "pack_translations": {"place": "file_index", "wording": "question_text"},
    "question_accuracy": {"answered": "answer_count", "correct": "correct_count"},
    "question_uploads": {
        "replaces": "replaces_pack_id",
        "questions": "question_count",
        "translations": "translation_count",
        "tally": "bucket_counts",
    },
    "ratings": {"games": "game_count"},
}
_VERSIONED_TABLES = (
    "countdown_drafts",
    "opentdb_questions",
    "pack_questions",
    "pack_translations",
    "question_reports",
    "question_uploads",
    "retired_questions",
)


def upgrade() -> None:
    op.drop_index("ix_countdown_drafts_at", "countdown_drafts")
    for table_name, columns in _RENAMED_COLUMNS.items():
        for old_name, new_name in columns.items():
            op.alter_column(table_name, old_name, new_column_name=new_name)
    op.create_index("ix_countdown_drafts_updated_at", "countdown_drafts", ["updated_at"])
    for table_name in _VERSIONED_TABLES:
        op.add_column(table_name, _build_version_column())
    _add_practice_column()
    _rename_tables()
    _split_events()


def _build_version_column() -> sa.Column[int]:
    return sa.Column("format_version", sa.Integer, nullable=False, server_default=sa.text("1"))


def _build_game_key() -> sa.Column[int]:
    foreign_key = sa.ForeignKey("games.id", ondelete="CASCADE")
    return sa.Column("game_id", sa.Integer, foreign_key, primary_key=True)


def _add_practice_column() -> None:
    column = sa.Column("is_practice", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("games", column)
    games = sa.table("games", sa.column("kind"), sa.column("state"), sa.column("is_practice"))
    # Inside a player's text these quotes would be escaped.
    is_practice = games.c.state.contains('"practice":true')
    op.execute(
        games.update().where(games.c.kind == "countdown", is_practice).values(is_practice=sa.true())
    )


def _replace_table(old_name: str, old_columns: str, name: str, *columns: sa.Column[Any]) -> None:
    """Copy `old_columns` into the first of `columns` in a new table, and drop the old table.

    Unlike ALTER TABLE, this also renames constraints and indexes on both databases.
    """
    op.create_table(name, *columns)
    targets = ", ".join(column.name for column in columns[: len(old_columns.split(","))])
    op.execute(f"INSERT INTO {name} ({targets}) SELECT {old_columns} FROM {old_name}")
    op.drop_table(old_name)


def _rename_tables() -> None:
    _replace_table(
        "careers",
        "guild_id, kind, user_id, name, career",
        "player_histories",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("history", sa.Text, nullable=False),
        _build_version_column(),
    )
    _replace_table(
        "errands",
        "key, name, game_id, guild_id, due, facts",
        "outbox_jobs",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("game_id", sa.Integer, sa.ForeignKey("games.id", ondelete="CASCADE"), index=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sa.Column("payload", sa.Text, nullable=False),
        _build_version_column(),
    )
    _replace_table(
        "kits",
        "game_id, kit",
        "game_static_data",
        _build_game_key(),
        sa.Column("data", sa.Text, nullable=False),
        _build_version_column(),
    )
    _replace_table(
        "places",
        "game_id, slot, channel_id, message_id",
        "message_locations",
        _build_game_key(),
        sa.Column("slot", sa.Text, primary_key=True),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("message_id", sa.BigInteger),
    )
    _replace_table(
        "notes",
        "name, value",
        "bot_metadata",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    _replace_table(
        "opentdb_turn",
        "id, holder, held_until, completed_at",
        "opentdb_lease",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("holder", sa.Text, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
        sa.Column("completed_at", sa.Double),
    )
    for old_name, name, key in (
        ("servers", "guild_settings", "guild_id"),
        ("players", "user_settings", "user_id"),
    ):
        _replace_table(
            old_name,
            f"{key}, settings",
            name,
            sa.Column(key, sa.BigInteger, primary_key=True, autoincrement=False),
            sa.Column("settings", sa.Text, nullable=False),
            _build_version_column(),
        )


def _split_events() -> None:
    """Replace `moves`, which has a JSON list of events per row, with `game_events`."""
    game_events = op.create_table(
        "game_events",
        _build_game_key(),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("event_index", sa.Integer, primary_key=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("type_name", sa.Text),
        sa.Column("seat", sa.Integer),
        sa.Column("data", sa.Text),
        _build_version_column(),
        sqlite_with_rowid=False,
    )
    moves = sa.table("moves", *map(sa.column, ("game_id", "version", "at", "events")))
    key = moves.c.game_id, moves.c.version
    first_batch = query = sa.select(moves).order_by(*key).limit(_ROWS_PER_BATCH)
    connection = op.get_bind()
    while batch := connection.execute(query).all():
        rows = [
            {"game_id": game_id, "version": version, "event_index": index, "created_at": at} | event
            for game_id, version, at, events in batch
            for index, event in enumerate(_parse_events(events))
        ]
        connection.execute(game_events.insert(), rows)
        query = first_batch.where(sa.tuple_(*key) > (batch[-1].game_id, batch[-1].version))
    op.drop_table("moves")


def _parse_events(events_json: str) -> list[dict[str, Any]]:
    """Return at least one row. Corrupt JSON is preserved in a row that has no `type_name`."""
    placeholder = {"type_name": None, "seat": None, "data": None}
    try:
        events = msgspec.json.decode(events_json, type=list[tuple[str, dict[str, Any]]])
    except msgspec.DecodeError:
        return [placeholder | {"data": events_json}]
    return [
        {"type_name": name, "seat": data.get("seat"), "data": msgspec.json.encode(data).decode()}
        for name, data in events
    ] or [placeholder]
