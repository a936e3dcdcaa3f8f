"""Tables for downloaded questions, guild packs, reports and answer statistics."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from bot.database.tables import build_version_column, metadata

opentdb_questions = Table(
    "opentdb_questions",
    metadata,
    Column("serial", Integer, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("result", Text, nullable=False),  # the raw API result
    Column("body", Text),  # the serialized question; NULL if invalid
    build_version_column(),
)

# Fully downloaded categories, with the question count that the API listed at the time.
opentdb_categories = Table(
    "opentdb_categories",
    metadata,
    Column("category", Integer, primary_key=True, autoincrement=False),
    Column("question_count", Integer, nullable=False),
)

# A single row: the lease that allows one process to call the API.
opentdb_lease = Table(
    "opentdb_lease",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("holder", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("completed_at", Double),
)

# An uploaded file. It is a pack while it has a `pack_id`, which passes to its replacement.
# Otherwise it is a draft, and is deleted when it expires.
uploads = Table(
    "question_uploads",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False),
    Column("pack_id", Integer),
    Column("replaces_pack_id", Integer),
    Column("expires_at", Double, index=True),
    Column("name", Text, nullable=False),
    Column("question_count", Integer, nullable=False),
    Column("translation_count", Integer, nullable=False),
    Column("bucket_counts", Text, nullable=False),
    build_version_column(),
    # The version of that pack when the draft was previewed. No other version may be replaced.
    Column("replaces_upload_id", Integer),
    UniqueConstraint("guild_id", "pack_id"),
    # IDs are never reused; otherwise an old button could act on a new pack.
    sqlite_autoincrement=True,
)


def _build_upload_id_column() -> Column[int]:
    """Build a primary key column that references `uploads` with cascading deletes."""
    return Column(
        "upload_id", Integer, ForeignKey(uploads.c.id, ondelete="CASCADE"), primary_key=True
    )


pack_questions = Table(
    "pack_questions",
    metadata,
    _build_upload_id_column(),
    # The index in one shuffle of the pack, so that any range of indexes is a fair sample.
    Column("shuffle_index", Integer, primary_key=True),
    Column("file_index", Integer, nullable=False),
    Column("question_id", Text, nullable=False),
    Column("body", Text, nullable=False),
    build_version_column(),
    Index(None, "upload_id", "question_id"),
)

pack_translations = Table(
    "pack_translations",
    metadata,
    _build_upload_id_column(),
    Column("file_index", Integer, primary_key=True),
    Column("question_id", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("question_text", Text, nullable=False),
    build_version_column(),
)

# Resized pictures, named by the digest of their content and shared by all guilds.
question_pictures = Table(
    "question_pictures",
    metadata,
    Column("name", Text, primary_key=True),
    # Set by one garbage collection, so that the next deletes the row if it is still unused.
    Column("is_garbage", Boolean, nullable=False, server_default=false()),
    Column("is_in_bank", Boolean, nullable=False, server_default=false()),
    Column("data", LargeBinary, nullable=False),
)

pack_pictures = Table(
    "pack_pictures",
    metadata,
    _build_upload_id_column(),
    Column("name", Text, primary_key=True, index=True),
)

# One row for each of a guild's recent games.
questions_seen = Table(
    "questions_seen",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("guild_id", BigInteger, nullable=False, index=True),
    Column("question_ids", Text, nullable=False),
)

question_accuracy = Table(
    "question_accuracy",
    metadata,
    Column("question_id", Text, primary_key=True),
    Column("answer_count", Integer, nullable=False),
    Column("correct_count", Integer, nullable=False),
    Column("updated_at", Double, nullable=False, index=True),
)

question_reports = Table(
    "question_reports",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("question_id", Text, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, index=True),
    Column("reported_at", Double, nullable=False),
    Column("body", Text, nullable=False),
    build_version_column(),
    Column("language", Text),  # of the reported text; NULL if unknown
)

retired_questions = Table(
    "retired_questions",
    metadata,
    Column("guild_id", BigInteger, primary_key=True),
    Column("question_id", Text, primary_key=True),
    Column("retired_at", Double, nullable=False),
    Column("body", Text, nullable=False),
    build_version_column(),
    Column("language", Text),  # of the first report
)
