"""Jobs that remove players' names from the practice threads of release 0.1.0."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_JOB_KIND = "trivia.rename_practice_thread"
# That release did not mark practice games, so each game of at most one person is a candidate.
_SELECT_CANDIDATES = """
SELECT guild_id, channel_id, min(language) FROM games
WHERE kind = 'trivia' AND (SELECT count(DISTINCT user_id) FROM seats WHERE game_id = games.id) <= 1
GROUP BY guild_id, channel_id
"""
_INSERT_JOB = """
INSERT INTO outbox_jobs (key, kind, guild_id, due_at, payload, format_version)
VALUES (:key, :kind, :guild_id, 0, :payload, 1)
"""


def upgrade() -> None:
    connection = op.get_bind()
    if rows := [
        {
            "key": f"{_JOB_KIND}:{channel_id}",
            "kind": _JOB_KIND,
            "guild_id": guild_id,
            "payload": json.dumps({"channel_id": channel_id, "language": language}),
        }
        for guild_id, channel_id, language in connection.execute(sa.text(_SELECT_CANDIDATES))
    ]:
        connection.execute(sa.text(_INSERT_JOB), rows)
