"""`make migration NAME="add badges"`: generates a revision from table changes."""

import sys

from alembic import command
from sqlalchemy import create_engine

from bot.database.migrations import build_alembic_config, list_revisions, upgrade_schema

if not (name := " ".join(sys.argv[1:])):
    sys.exit('Name the revision: make migration NAME="add badges"')

with create_engine("sqlite://").begin() as connection:
    upgrade_schema(connection)
    command.revision(
        build_alembic_config(connection),
        name,
        autogenerate=True,
        rev_id=f"{len(list_revisions()) + 1:04}",
    )
