"""Tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "tournament_results",
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("player_count", sa.Integer(), nullable=False),
        sa.Column("is_champion", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint(
            "guild_id", "game_id", "user_id", name=op.f("pk_tournament_results")
        ),
    )
    with op.batch_alter_table("tournament_results", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_tournament_results_guild_id_ended_at"),
            ["guild_id", "ended_at"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_tournament_results_user_id"), ["user_id"], unique=False
        )

    op.create_table(
        "tournament_threads",
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("thread_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "thread_id", name=op.f("pk_tournament_threads")),
    )
    op.create_table(
        "tournament_children",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("child_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"],
            ["games.id"],
            name=op.f("fk_tournament_children_game_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("game_id", "slot", name=op.f("pk_tournament_children")),
    )
