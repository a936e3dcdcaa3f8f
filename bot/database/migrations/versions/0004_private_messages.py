"""Private messages."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "countdown_messages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("sent_at", sa.Double(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("is_reported", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"],
            ["games.id"],
            name=op.f("fk_countdown_messages_game_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_countdown_messages")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("countdown_messages", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_countdown_messages_game_id_is_reported"),
            ["game_id", "is_reported"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_countdown_messages_user_id"), ["user_id"], unique=False
        )

    op.create_table(
        "countdown_message_readers",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("conversation", sa.Text(), nullable=False),
        sa.Column("message_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"],
            ["games.id"],
            name=op.f("fk_countdown_message_readers_game_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["message_id"],
            ["countdown_messages.id"],
            name=op.f("fk_countdown_message_readers_message_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "game_id",
            "user_id",
            "conversation",
            "message_id",
            name=op.f("pk_countdown_message_readers"),
        ),
    )
    with op.batch_alter_table("countdown_message_readers", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_countdown_message_readers_message_id"), ["message_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_countdown_message_readers_user_id"), ["user_id"], unique=False
        )
