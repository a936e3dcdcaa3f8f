"""Question pictures, the language of a report, and the pack version that a draft replaces."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "question_pictures",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("is_garbage", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("is_in_bank", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_question_pictures")),
    )
    op.create_table(
        "pack_pictures",
        sa.Column("upload_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["upload_id"],
            ["question_uploads.id"],
            name=op.f("fk_pack_pictures_upload_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("upload_id", "name", name=op.f("pk_pack_pictures")),
    )
    op.create_index(op.f("ix_pack_pictures_name"), "pack_pictures", ["name"])
    for table in ("question_reports", "retired_questions"):
        op.add_column(table, sa.Column("language", sa.Text()))
    op.add_column("question_uploads", sa.Column("replaces_upload_id", sa.Integer()))
    # A pending draft stays valid unless its pack was saved from a later upload.
    op.execute(
        "UPDATE question_uploads SET replaces_upload_id = ("
        "SELECT pack.id FROM question_uploads AS pack"
        " WHERE pack.guild_id = question_uploads.guild_id"
        " AND pack.pack_id = question_uploads.replaces_pack_id AND pack.id < question_uploads.id"
        ") WHERE pack_id IS NULL AND replaces_pack_id IS NOT NULL"
    )
