import subprocess
import sys

import pytest
from sqlalchemy import Column, ForeignKey, Integer, MetaData, Table, Text

from bot.backup.operations import create_backup, restore_backup
from bot.core.errors import OperatorError
from bot.database import migrations, schema
from bot.database.connection import Database
from bot.database.process_lock import DatabaseInUseError, acquire_process_lock
from tests.integration.database_helpers import execute_statements, open_database, read_all_rows

FIRST_REVISION = """
op.create_table("teams", sa.Column("id", sa.Integer, primary_key=True), sa.Column("old", sa.Text))
op.create_table(
    "fans",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("team", sa.Integer, sa.ForeignKey("teams.id", ondelete="CASCADE")),
)
"""
SECOND_REVISION = """
with op.batch_alter_table("teams") as teams:
    teams.alter_column("old", new_column_name="new", nullable=False)
"""
OLDER_BOT_SCRIPT = """
import asyncio, sys
from bot.database import connection, process_lock
process_lock.list_revisions = lambda: ["0001"]
async def run():
    async with process_lock.acquire_process_lock(connection.Database(sys.argv[1])):
        print("running", flush=True)
        sys.stdin.read()
asyncio.run(run())
"""


@pytest.fixture
def install_release(tmp_path, monkeypatch):
    """A function that installs a fake release with the given migration scripts."""
    (directory := tmp_path / "versions").mkdir()
    monkeypatch.setattr(migrations, "VERSIONS_DIRECTORY", directory)

    def install_revisions(*steps):
        for number, step in enumerate(steps, 1):
            (directory / f"{number:04}_step.py").write_text(
                "import sqlalchemy as sa\nfrom alembic import op\n"
                f"revision = '{number:04}'\n"
                f"down_revision = {f'{number - 1:04}' if number > 1 else None!r}\n"
                f"def upgrade(): exec({step!r})\n"
            )
        tables = MetaData()
        name = Column("new" if len(steps) > 1 else "old", Text)
        Table("teams", tables, Column("id", Integer, primary_key=True), name)
        team = Column("team", Integer, ForeignKey("teams.id", ondelete="CASCADE"))
        Table("fans", tables, Column("id", Integer, primary_key=True), team)
        monkeypatch.setattr(schema, "load_metadata", lambda: tables)

    return install_revisions


@pytest.fixture
async def old_rows(url, install_release):
    """The rows of a database created by the first fake release."""
    install_release(FIRST_REVISION)
    async with open_database(url):
        await execute_statements(
            url, "INSERT INTO teams VALUES (1, 'Reds')", "INSERT INTO fans VALUES (5, 1)"
        )
    return await read_all_rows(url)


async def test_old_database_is_backed_up_and_migrated_with_all_rows(url, old_rows, install_release):
    install_release(FIRST_REVISION, SECOND_REVISION)
    async with acquire_process_lock(Database(url)), open_database(url) as database:
        await execute_statements(url, "SELECT new FROM teams")
    assert await read_all_rows(url) == old_rows | {"schema_version": {("0002",)}}
    if database.is_sqlite:
        assert await read_all_rows(f"{url}.schema-0001") == old_rows


async def test_migration_is_rejected_while_older_release_runs(url, old_rows, install_release):
    with subprocess.Popen(  # noqa: ASYNC220
        [sys.executable, "-c", OLDER_BOT_SCRIPT, url], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as older_process:
        assert older_process.stdout.readline()
        install_release(FIRST_REVISION, SECOND_REVISION)
        with pytest.raises(DatabaseInUseError, match="Stop"):
            async with open_database(url):
                pass
    assert await read_all_rows(url) == old_rows


async def test_failed_migration_is_rolled_back(url, old_rows, install_release):
    install_release(
        FIRST_REVISION,
        SECOND_REVISION + "op.execute('DELETE FROM fans'); op.execute('DROP TABLE absent')",
    )
    with pytest.raises(OperatorError, match="absent"):
        async with open_database(url):
            pass
    await execute_statements(url, "SELECT old FROM teams")
    assert await read_all_rows(url) == old_rows


async def test_old_backup_is_migrated_on_restore(
    url, old_rows, install_release, tmp_path, monkeypatch
):
    # The fake releases have none of the tables that a restore carries over.
    monkeypatch.setattr("bot.backup.operations._apply_carryover", lambda *_arguments: None)
    install_release(FIRST_REVISION, SECOND_REVISION)
    await create_backup(url, tmp_path / "backup")
    assert await read_all_rows(url) == old_rows
    await restore_backup(url, tmp_path / "backup", overwrite=True)
    await execute_statements(url, "SELECT new FROM teams")
    assert await read_all_rows(url) == old_rows | {"schema_version": {("0002",)}}


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("UPDATE schema_version SET version_num = '0002'", "newer release"),
        ("DROP TABLE schema_version", "another program"),
    ],
)
async def test_newer_or_foreign_database_is_rejected_unchanged(url, old_rows, statement, expected):
    await execute_statements(url, statement)
    before = await read_all_rows(url)
    with pytest.raises(OperatorError, match=expected):
        async with open_database(url):
            pass
    assert await read_all_rows(url) == before


def test_sqlite_startup_imports_neither_alembic_nor_asyncpg(database_factory):
    script = f"""
import asyncio, sys, bot.process
async def start():
    database = bot.client.Database({database_factory("sqlite")!r})
    await bot.client.open_database(database)
    await database.close()
asyncio.run(start())
asyncio.run(start())
assert not {{"alembic", "asyncpg", "prometheus_client"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
