"""Access to the bot's SQLite database from outside its process."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import msgspec


class StoredEvent(NamedTuple):
    """A game event as stored in the database."""

    timestamp: float
    name: str
    payload: dict[str, Any]


class DatabaseInspector:
    """Runs SQL on the bot's database with short-lived connections."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def fetch_rows(self, query: str, *values: object) -> list[Any]:
        """Run `query` on a read-only connection and return all rows."""
        # A writable connection would recover a killed process's WAL, which is what the bot must do.
        with closing(
            sqlite3.connect(f"{self._path.as_uri()}?mode=ro", timeout=30, uri=True)
        ) as database:
            return database.execute(query, values).fetchall()

    def execute_write(self, statement: str, *values: object) -> int | None:
        """Execute `statement` without notifying the bot, and return the inserted row's ID."""
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            return database.execute(statement, values).lastrowid

    def load_histories(self, kind: str, min_game_id: int = 0) -> dict[int, list[StoredEvent]]:
        """Return the ordered events of each game of `kind`, by game ID."""
        query = (
            "SELECT game_id, game_events.created_at, type_name, data "
            "FROM game_events JOIN games ON id = game_id "
            "WHERE kind = ? AND id >= ? ORDER BY game_id, game_events.version, event_index"
        )
        histories: dict[int, list[StoredEvent]] = defaultdict(list)
        for game_id, timestamp, name, data in self.fetch_rows(query, kind, min_game_id):
            histories[game_id] += (
                [StoredEvent(timestamp, name, msgspec.json.decode(data))] if name else []
            )
        return histories

    def load_seats(self) -> dict[tuple[int, int], int]:
        """Return {(game ID, seat): user ID}."""
        seats = self.fetch_rows("SELECT game_id, seat, user_id FROM seats")
        return {(game_id, seat): user_id for game_id, seat, user_id in seats}

    def find_integrity_errors(self) -> list[str]:
        """Return SQLite integrity errors and games whose moves do not match their version."""
        errors = [row for (row,) in self.fetch_rows("PRAGMA integrity_check") if row != "ok"]
        gaps = self.fetch_rows(
            "SELECT id FROM games LEFT JOIN game_events ON id = game_id AND event_index = 0 "
            "GROUP BY id HAVING count(game_events.version) != games.version "
            "OR max(game_events.version) != games.version"
        )
        return errors + [
            f"the moves of game {game_id} do not match its version" for (game_id,) in gaps
        ]
