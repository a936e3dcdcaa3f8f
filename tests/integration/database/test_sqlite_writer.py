"""`Database.commit_statements` on SQLite."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy.exc import IntegrityError

from bot.database.connection import DatabaseUnavailableError
from bot.database.tables.games import games
from tests.integration.database_helpers import build_sample_row, open_database

INSERT_GAME = games.insert()


@pytest.fixture
async def database(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.database.connection.LOCK_TIMEOUT_SECONDS", 0.05)
    # These characters have a meaning in a URI.
    async with open_database(f"sqlite+aiosqlite:///{tmp_path / 'bot #1 ş.db'}") as database:
        yield database


async def insert_games(database, *game_ids):
    await database.commit_statements(
        [(INSERT_GAME, [build_sample_row(games) | {"id": game_id}]) for game_id in game_ids]
    )


def list_game_ids(database):
    with closing(sqlite3.connect(database.path)) as connection:
        return [game_id for (game_id,) in connection.execute("SELECT id FROM games ORDER BY id")]


async def test_commit_statements_with_a_conflict_stores_none_of_them(database):
    await insert_games(database, 1)
    with pytest.raises(IntegrityError):
        await insert_games(database, 2, 1)
    await insert_games(database, 3)
    assert list_game_ids(database) == [1, 3]


async def test_commit_statements_while_locked_reports_outage_and_recovers(database):
    with closing(sqlite3.connect(database.path)) as other_connection:
        other_connection.execute("BEGIN IMMEDIATE")
        with pytest.raises(DatabaseUnavailableError, match="locked"):
            await insert_games(database, 1)
    await insert_games(database, 2)
    assert list_game_ids(database) == [2]
