"""Checks of the settings, the database and the question files."""

import difflib
import os
import stat
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import false, func, select, update

from bot.config import env_file
from bot.config.settings import Settings
from bot.core.clock import Clock
from bot.core.errors import OperatorError
from bot.database.connection import Database
from bot.database.schema import get_latest_revision, open_database, read_stored_revision
from bot.database.tables.preferences import bot_metadata
from bot.database.tables.questions import opentdb_questions
from bot.doctor.result import CheckResult
from bot.question_bank.shared_bank import SharedQuestionBank
from bot.repositories.games import GameRepository


async def check_settings(_settings: Settings) -> AsyncIterator[CheckResult]:
    """Yield the settings' source, and notes on unknown names in or a world-readable `.env`."""
    known_names = [name.upper() for name in Settings.model_fields]
    file = env_file.ENV_FILE
    yield CheckResult("ok", f"Read from the environment{f' and {file}' if file.is_file() else ''}.")
    for name in env_file.list_variable_names():
        if name.upper() not in known_names:
            close_matches = difflib.get_close_matches(name.upper(), known_names, 1)
            advice = f"Did you mean {close_matches[0]}?" if close_matches else "It is ignored."
            yield CheckResult("note", f"{name} in .env is not a setting. {advice}")
    if sys.platform != "win32" and file.is_file() and file.stat().st_mode & stat.S_IROTH:
        yield CheckResult("note", "Every user of this machine can read .env. Run: chmod 600 .env")


async def check_database(settings: Settings) -> AsyncIterator[CheckResult]:
    """Yield whether the database can be created, is empty, needs migration or is healthy."""
    database = Database(settings.database_url)
    try:
        with database.translate_errors():
            if database.path and not database.path.exists():
                yield _check_file_creatable(database.path)
                return
            async with database.open_connection() as connection:
                revision = await connection.run_sync(read_stored_revision)
            if revision == get_latest_revision():
                yield await _check_initialized_database(database)
            elif revision:
                yield CheckResult("note", f"{database} will be migrated when the bot next starts.")
            else:
                yield CheckResult(
                    "ok", f"{database} is empty. The bot initializes it when it starts."
                )
    finally:
        await database.close()


def _check_file_creatable(path: Path) -> CheckResult:
    directory = next(parent for parent in path.absolute().parents if parent.exists())
    if directory.is_dir() and os.access(directory, os.W_OK | os.X_OK):
        return CheckResult("ok", f"{path} will be made when the bot starts.")
    return CheckResult(
        "FAIL", f"{path} cannot be made in {directory}. Point DATABASE_URL elsewhere."
    )


async def _check_initialized_database(database: Database) -> CheckResult:
    """Test write access and SQLite integrity, and report the active game and download counts."""
    async with database.begin_transaction() as connection:
        await connection.execute(update(bot_metadata).where(false()).values(value=""))
    async with database.open_connection() as connection:
        if database.is_sqlite and (
            (await connection.exec_driver_sql("PRAGMA quick_check(1)")).scalar() != "ok"
        ):
            return CheckResult("FAIL", f"{database} is damaged. Move it away and restore a backup.")
        downloaded_count = await connection.scalar(select(func.count(opentdb_questions.c.body)))
    active_game_count = len(await GameRepository(database).list_active_games())
    return CheckResult(
        "ok",
        f"{database} takes writes. Games in play: {active_game_count:,}. "
        f"Questions from the Open Trivia Database: {downloaded_count:,}.",
    )


async def check_questions(settings: Settings) -> AsyncIterator[CheckResult]:
    """Load bundled and configured questions into a temporary database and yield their count."""
    with TemporaryDirectory() as directory:
        temp_database = Database(f"sqlite+aiosqlite:///{directory}/scratch.db")
        await open_database(temp_database)
        try:
            bank = SharedQuestionBank(temp_database, Clock())
            await bank.load_questions(settings.question_files)
        finally:
            await temp_database.close()
    question_count = sum(1 for _question in bank.index)
    source = "bundled or in QUESTION_FILES" if settings.question_files else "bundled"
    if not question_count:
        raise OperatorError("The bundled questions are missing. Install Singularity again.")
    yield CheckResult(
        "ok", f"{question_count:,} {source}, in {len(bank.list_categories())} categories."
    )
