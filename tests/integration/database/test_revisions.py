"""A new database is created from the tables and an old one by migrations; they must match."""

import re

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, inspect

from bot.database import migrations
from bot.database.connection import Database
from bot.database.schema import run_schema_change
from bot.database.tables import load_metadata

FAILURE_HINT = 'the tables have changed: make migration NAME="what changed"'


async def test_migrations_produce_current_schema(url):
    def find_differences(connection):
        migrations.upgrade_schema(connection)
        options = {"version_table": migrations.VERSION_TABLE, "compare_server_default": True}
        return compare_metadata(
            MigrationContext.configure(connection, opts=options), load_metadata()
        )

    assert await run_schema_change(Database(url), find_differences) == [], FAILURE_HINT


def test_migrations_match_table_options_and_primary_keys():
    assert _inspect_options_and_keys(migrations.upgrade_schema) == _inspect_options_and_keys(
        load_metadata().create_all
    ), FAILURE_HINT


def _inspect_options_and_keys(create_schema):
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        create_schema(connection)
        statements = connection.exec_driver_sql("SELECT name, sql FROM sqlite_master")
        options = {
            name: clauses
            for name, sql in statements
            if (clauses := re.findall("AUTOINCREMENT|WITHOUT ROWID|WHERE .*|CHECK .*", sql or ""))
        }
        keys = {
            name: inspect(connection).get_pk_constraint(name) for name in load_metadata().tables
        }
    engine.dispose()
    return options, keys
