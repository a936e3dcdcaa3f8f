"""Daily quiz and seasons."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "champion_role_holders",
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("role_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint(
            "guild_id", "role_id", "user_id", name=op.f("pk_champion_role_holders")
        ),
    )
    with op.batch_alter_table("champion_role_holders", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_champion_role_holders_user_id"), ["user_id"], unique=False
        )

    op.create_table(
        "daily_players",
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("last_day", sa.Integer(), nullable=False),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("best_streak", sa.Integer(), nullable=False),
        sa.Column("quiz_count", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("correct_count", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.Column("perfect_count", sa.Integer(), server_default=sa.text("0"), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "user_id", name=op.f("pk_daily_players")),
    )
    with op.batch_alter_table("daily_players", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_daily_players_guild_id_last_day_streak"),
            ["guild_id", "last_day", "streak"],
            unique=False,
        )
        batch_op.create_index(batch_op.f("ix_daily_players_user_id"), ["user_id"], unique=False)

    op.create_table(
        "season_nights",
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "game_id", name=op.f("pk_season_nights")),
    )
    op.create_table(
        "seasons",
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("starts_at", sa.Double(), nullable=False),
        sa.Column("ends_at", sa.Double(), nullable=True),
        sa.Column("night_limit", sa.Integer(), nullable=True),
        sa.Column("drop_count", sa.Integer(), nullable=False),
        sa.Column("is_finished", sa.Boolean(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("role_id", sa.BigInteger(), nullable=True),
        sa.Column("is_role_nightly", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "number", name=op.f("pk_seasons")),
    )
    op.create_table(
        "daily_attempts",
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("correct_count", sa.Integer(), nullable=True),
        sa.Column("duration_ms", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name=op.f("fk_daily_attempts_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("guild_id", "day", "user_id", name=op.f("pk_daily_attempts")),
    )
    with op.batch_alter_table("daily_attempts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_daily_attempts_game_id"), ["game_id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_daily_attempts_guild_id_day_correct_count_duration_ms"),
            ["guild_id", "day", "correct_count", "duration_ms"],
            unique=False,
        )
        batch_op.create_index(batch_op.f("ix_daily_attempts_user_id"), ["user_id"], unique=False)
