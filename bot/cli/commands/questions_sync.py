"""The `singularity questions sync` command."""

lazy import asyncio
lazy import logging

import typer
lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress

from bot.cli.app import questions
from bot.core.errors import OperatorError
lazy from bot.config.settings import load_settings
lazy from bot.core.clock import Clock
lazy from bot.database.connection import Database, DatabaseUnavailableError
lazy from bot.database.schema import open_database
lazy from bot.question_bank.opentdb_sync import OpenTDBSync
lazy from questions.opentdb.client import OpenTDBUnavailableError


@questions.command(name="sync")
def sync_questions() -> None:
    """Download or update the Open Trivia Database. If interrupted, run it again."""
    added_count, total_count = asyncio.run(_download_questions())
    typer.echo(
        f"{total_count} questions ("
        f"{added_count} new) from the Open Trivia Database (https://opentdb.com), "
        "licensed under CC BY-SA 4.0."
    )


async def _download_questions() -> tuple[int, int]:
    """Download OpenTDB's questions into the database, showing a progress bar.

    Returns (new count, total count). Creates or migrates the database first.
    """
    settings = load_settings()
    database = Database(settings.database_url)
    await open_database(database)
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    progress_bar = Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    )
    task_id = progress_bar.add_task("Downloading", total=None)

    async def update_progress(completed: int, total: int) -> None:
        progress_bar.update(task_id, completed=completed, total=max(completed, total))

    try:
        with progress_bar:
            # Configure logging inside the progress bar, which redirects stderr above itself.
            logging.basicConfig(format="%(message)s", level=logging.WARNING)
            opentdb_sync = OpenTDBSync(database, settings, Clock(), update_progress)
            return (
                await opentdb_sync.run_when_lease_available(),
                await opentdb_sync.count_questions(),
            )
    except OpenTDBUnavailableError as error:
        raise OperatorError(
            f"Gave up on the Open Trivia Database at {settings.opentdb_url} (OPENTDB_URL): "
            f"{error}. What was downloaded is kept; run the command again to resume."
        ) from None
    except DatabaseUnavailableError as error:
        raise OperatorError(f"The database failed: {error}") from None
    finally:
        await database.close()
