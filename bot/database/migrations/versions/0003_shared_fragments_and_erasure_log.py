"""Each question of a game's pool is stored once, and erasure requests are logged."""

import hashlib
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "erasures",
        sa.Column("user_digest", sa.LargeBinary, primary_key=True),
        sa.Column("requested_at", sa.Double, primary_key=True),
        sa.Column("salt", sa.Text, nullable=False),
    )
    fragments = op.create_table(
        "static_data_fragments",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("is_garbage", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("format_version", sa.Integer, nullable=False, server_default=sa.text("1")),
    )
    op.add_column("game_static_data", sa.Column("digests", sa.LargeBinary))
    _move_questions(fragments)


def _move_questions(fragments: sa.Table) -> None:
    """Move the questions out of each pool, one game at a time to bound memory use."""
    pools = sa.table("game_static_data", *map(sa.column, ("game_id", "data", "digests")))
    connection = op.get_bind()
    for game_id in connection.scalars(sa.select(pools.c.game_id)).all():
        is_game = pools.c.game_id == game_id
        try:
            document, bodies = _split_pool(
                connection.execute(sa.select(pools.c.data).where(is_game)).scalar_one()
            )
        except msgspec.DecodeError, LookupError, TypeError:
            continue  # A corrupt pool is preserved, and stops only its own game.
        digests = [hashlib.sha256(b"1:" + body).digest()[:16] for body in bodies]
        query = sa.select(fragments.c.digest).where(fragments.c.digest.in_(digests))
        stored_digests = set(connection.scalars(query))
        if new_rows := [
            {"digest": digest, "body": body.decode()}
            for digest, body in dict(zip(digests, bodies, strict=True)).items()
            if digest not in stored_digests
        ]:
            connection.execute(fragments.insert(), new_rows)
        connection.execute(
            pools.update().where(is_game).values(data=document, digests=b"".join(digests))
        )


def _split_pool(pool_json: str) -> tuple[str, list[bytes]]:
    pool = msgspec.json.decode(pool_json, type=dict[str, Any])
    questions = pool.pop("questions")
    pool["difficulties"] = "".join(question["difficulty"][0] for question in questions)
    return msgspec.json.encode(pool).decode(), list(map(msgspec.json.encode, questions))
