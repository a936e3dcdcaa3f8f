"""The Alembic environment script, which runs for every Alembic command."""

from alembic import context

from bot.database.migrations import VERSION_TABLE
from bot.database.tables import load_metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=load_metadata(),
    version_table=VERSION_TABLE,
    render_as_batch=True,
)
context.run_migrations()
