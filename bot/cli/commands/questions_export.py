"""The `singularity questions export` command."""

import sys
from enum import StrEnum
from typing import Annotated, Any
lazy import asyncio

import typer
lazy import msgspec

from bot.cli.app import questions
lazy from bot.config.settings import load_settings
lazy from bot.database.connection import Database
lazy from bot.database.schema import open_database
lazy from bot.question_bank.opentdb_sync import load_downloaded_results
lazy from questions.bundled import load_bundled_questions
lazy from questions.opentdb.export import build_export_result
lazy from questions.opentdb.result_format import build_result_object


class ExportSource(StrEnum):
    """The values of the `--source` option."""

    BUNDLED = "bundled"
    OPENTDB = "opentdb"


@questions.command(name="export")
def export_questions(
    source: Annotated[ExportSource, typer.Option(help="The bundled or the downloaded questions.")],
) -> None:
    """Print questions as JSON Lines, in their original language."""
    results = (
        _load_bundled_results() if source is ExportSource.BUNDLED else _load_downloaded_results()
    )
    if not results:
        typer.echo("Nothing is downloaded yet: run `singularity questions sync`.", err=True)
    for result in results:
        sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
    sys.stdout.flush()


def _load_bundled_results() -> list[dict[str, Any]]:
    """Return the bundled questions as Open Trivia Database result objects."""
    return [build_result_object(question) for question in load_bundled_questions()]


def _load_downloaded_results() -> list[dict[str, Any]]:
    """Return the Open Trivia Database results stored in the database, in export form."""

    async def query_results() -> list[dict[str, Any]]:
        """Open the configured database, load the downloaded results and close it."""
        database = Database(load_settings().database_url)
        await open_database(database)
        try:
            return await load_downloaded_results(database)
        finally:
            await database.close()

    return [build_export_result(result) for result in asyncio.run(query_results())]
