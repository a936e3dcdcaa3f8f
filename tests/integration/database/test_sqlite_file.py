"""The permissions and size of SQLite's files."""

import os
import sqlite3
import stat
from contextlib import closing

import pytest
from sqlalchemy import true

from bot.backup.operations import create_backup, restore_backup
from bot.database.connection import Database
from bot.database.process_lock import acquire_process_lock
from bot.database.tables.games import games
from bot.repositories.deletion import DataDeleter, delete_in_batches
from tests.compatibility.released import create_unmigrated_database
from tests.integration.database_helpers import build_sample_row, open_database


@pytest.fixture
def path(tmp_path):
    previous_umask = os.umask(0)
    yield tmp_path / "bot [1].db"
    os.umask(previous_umask)


def build_url(path):
    return f"sqlite+aiosqlite:///{path}"


def get_modes(path):
    return {
        file.name.removeprefix(path.name): stat.S_IMODE(file.stat().st_mode)
        for file in path.parent.iterdir()
    }


async def test_new_files_under_permissive_umask_are_private(path):
    url = build_url(path)
    async with acquire_process_lock(Database(url)), open_database(url):
        await create_backup(url, path.with_name("backup"))
        assert get_modes(path) == dict.fromkeys(["", "-wal", "-shm", ".lock", "backup"], 0o600)
    await restore_backup(build_url(path.with_name("new.db")), path.with_name("backup"))
    assert set(get_modes(path).values()) == {0o600}


async def test_open_existing_files_makes_only_them_private(path):
    await create_unmigrated_database(build_url(path), "mid_play")
    path.chmod(0o666)
    path.with_name(f"{path.name}.txt").touch(0o644)
    with closing(sqlite3.connect(path)) as other_connection:
        other_connection.execute("SELECT * FROM games").fetchall()
        assert get_modes(path)["-wal"] == 0o666
        async with open_database(build_url(path)):
            modes = get_modes(path)
    assert modes.pop(".txt") == 0o644
    assert modes == dict.fromkeys(["", "-wal", "-shm", ".lock", ".schema-0001"], 0o600)


@pytest.mark.parametrize("is_existing_file", [False, True])
async def test_deletion_shrinks_file(path, is_existing_file):
    if is_existing_file:
        with closing(sqlite3.connect(path, autocommit=True)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
            assert connection.execute("PRAGMA auto_vacuum").fetchone() == (0,)
    async with open_database(build_url(path)) as database:
        await DataDeleter(database).truncate_wal()
        empty_size = path.stat().st_size
        async with database.begin_transaction() as connection:
            row = build_sample_row(games) | {"state": "x" * 50_000}
            await connection.execute(games.insert(), [row] * 100)
        await DataDeleter(database).truncate_wal()
        assert path.stat().st_size > empty_size + 4_000_000
        await delete_in_batches(database, games, true())
        await DataDeleter(database).truncate_wal()
        assert path.stat().st_size == empty_size
