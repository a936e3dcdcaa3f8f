"""The `singularity backup` and `singularity restore` commands."""

from collections.abc import Awaitable
from pathlib import Path
from typing import Annotated
lazy import asyncio
lazy import signal
lazy import time

import typer

from bot.cli.app import app
lazy from bot.backup.operations import create_backup, restore_backup
lazy from bot.config.settings import load_settings


@app.command(name="backup")
def run_backup(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="Output file, compressed if it ends in .gz. Default: a timestamped name."
        ),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
) -> None:
    """Back up the database to a file. The bot can keep running."""
    file = file or Path(time.strftime("singularity-%Y-%m-%d-%H%M%S.jsonl.gz"))
    row_count = asyncio.run(
        _run_until_terminated(
            create_backup(load_settings().database_url, file, overwrite=overwrite)
        )
    )
    typer.echo(f"Wrote {row_count:,} rows to {file}")


@app.command(name="restore")
def run_restore(
    file: Annotated[Path, typer.Argument(help="A file written by `singularity backup`.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the database's existing data.")
    ] = False,
) -> None:
    """Restore the database from a SQLite or PostgreSQL backup. Stop the bot first."""
    result = asyncio.run(restore_backup(load_settings().database_url, file, overwrite=overwrite))
    typer.echo(f"Restored {result.row_count:,} rows. Start the bot, and its games resume.")
    if result.erased_user_count:
        typer.echo(
            f"Users who deleted their data after this backup: {result.erased_user_count:,}. "
            "The bot erases them again when it starts."
        )
    if not result.is_same_database:
        typer.echo(
            "Warning: this database has no complete log of erasures since the backup, so users who "
            "deleted their data after it may be back. If the bot ran after the backup was made, "
            "ask them to use /privacy again.",
            err=True,
        )


async def _run_until_terminated[T](operation: Awaitable[T]) -> T:
    """Await `operation`. SIGTERM cancels it like Ctrl+C, so that it removes its temporary file."""
    task, loop = asyncio.ensure_future(operation), asyncio.get_running_loop()
    previous_handler = signal.signal(
        signal.SIGTERM, lambda *_arguments: loop.call_soon_threadsafe(task.cancel)
    )
    try:
        return await task
    except asyncio.CancelledError:
        raise typer.Abort from None
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
