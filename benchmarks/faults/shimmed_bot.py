"""Runs the bot with an adjustable system clock and a slow disk.

Both are simulated inside the process, because the real ones need root privileges.
"""

import asyncio
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import aiosqlite

from bot.cli import main
from bot.database.sqlite_writer import SqliteWriter, StatementBatch
lazy from benchmarks.fake_discord import BotProcess, FakeDiscordServer

_CLOCK_OFFSET_FILE = "clock-offset"
_SYNC_DELAY_VARIABLE = "SYNC_DELAY_MS"


def create_process(
    discord: FakeDiscordServer, directory: Path, sync_delay_ms: int = 0
) -> BotProcess:
    """Return a bot process in which every SQLite commit takes `sync_delay_ms` longer."""
    command = [sys.executable, "-m", __name__, "run"]
    return BotProcess(discord, directory, command, {_SYNC_DELAY_VARIABLE: str(sync_delay_ms)})


def set_clock_offset(process: BotProcess, seconds: float) -> None:
    """Set the system clock of `process` to the real time plus `seconds`.

    The first call must come before the process starts.
    """
    temp_path = process.directory / f"{_CLOCK_OFFSET_FILE}.new"
    temp_path.write_text(str(seconds))
    temp_path.replace(process.directory / _CLOCK_OFFSET_FILE)


def _install_shims() -> None:
    read_real_time, commit = time.time, aiosqlite.Connection.commit
    commit_statements = SqliteWriter.commit_statements
    offset_path = Path(_CLOCK_OFFSET_FILE).resolve()
    sync_delay_seconds = int(os.environ[_SYNC_DELAY_VARIABLE]) / 1000

    async def commit_slowly(self: aiosqlite.Connection) -> None:
        await asyncio.sleep(sync_delay_seconds)
        await commit(self)

    async def commit_statements_slowly(
        self: SqliteWriter, batches: Sequence[StatementBatch]
    ) -> None:
        await asyncio.sleep(sync_delay_seconds)
        await commit_statements(self, batches)

    if offset_path.exists():
        time.time = lambda: read_real_time() + float(offset_path.read_text())
    if sync_delay_seconds:
        aiosqlite.Connection.commit = commit_slowly  # type: ignore[method-assign]
        SqliteWriter.commit_statements = commit_statements_slowly  # type: ignore[method-assign]


if __name__ == "__main__":
    _install_shims()
    main()
