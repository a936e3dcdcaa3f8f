"""Times question sampling by bank and pack size: `python -m benchmarks.question_supply`."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.question_files import generate_csv
from benchmarks.report import Report, run_standalone
from bot.config.settings import Settings
from bot.core.clock import Clock
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.question_bank import QuestionService
from engine.trivia.model.question import QuestionFilter
from engine.trivia.model.question_pool import get_requested_counts

GAME_COUNT = 40
QUESTIONS_PER_GAME = 250
GUILD_ID = 1


@asynccontextmanager
async def open_supply(extra_count: int) -> AsyncIterator[tuple[Database, QuestionService]]:
    """Open a temporary database and a supply of the bundled bank plus `extra_count` questions."""
    with TemporaryDirectory() as directory:
        file = Path(directory, "extra.csv")
        await asyncio.to_thread(file.write_bytes, generate_csv(extra_count))
        database = Database(f"sqlite+aiosqlite:///{directory}/games.db")
        await open_database(database)
        files = (file,) if extra_count else ()
        settings = Settings.model_construct(opentdb_sync=False, question_files=files)
        supply = QuestionService(database, settings, Clock())
        await supply.start()
        yield database, supply
        await supply.close()
        await database.close()


async def measure_sampling(
    database: Database, supply: QuestionService, selection: QuestionFilter
) -> float:
    """Return the median CPU milliseconds of sampling for one guild's consecutive games."""
    times = []
    for game in range(GAME_COUNT):
        start = time.process_time()
        batch = await supply.select_questions(
            GUILD_ID, selection, get_requested_counts(selection), ["en"], game
        )
        times.append(time.process_time() - start)
        answers = [(question.id, True) for question in batch.selected[:QUESTIONS_PER_GAME]]
        del batch  # Questions that are still referenced would be shared, and cost less.
        async with database.begin_transaction() as connection:
            await supply.record_answers(connection, GUILD_ID, answers)
    return median(times) * 1000


async def measure_import(report: Report, supply: QuestionService, row_count: int) -> QuestionFilter:
    """Import a pack of `row_count` questions, add the timings to `report`, return its filter."""
    data = generate_csv(row_count)
    step_seconds = []

    async def download_file() -> bytes:
        return data

    async def monitor_event_loop() -> None:
        while True:
            start = time.thread_time()
            await asyncio.sleep(0.001)
            step_seconds.append(time.thread_time() - start)

    monitor_task = asyncio.create_task(monitor_event_loop())
    start = time.perf_counter()
    preview = await supply.editor.preview_import(GUILD_ID, "Quiz", "quiz.csv", download_file)
    pack = (await supply.editor.save_draft(GUILD_ID, preview.draft_id or 0)).pack
    seconds = time.perf_counter() - start
    monitor_task.cancel()
    label = f"Pack of {row_count}"
    report.add_metric(f"{label}: import (s)", seconds)
    report.add_metric(f"{label}: longest event loop block (ms)", max(step_seconds) * 1000)
    return QuestionFilter(packs=(pack.id,))


async def build_report(
    extra_counts: tuple[int, ...] = (0, 100_000),
    pack_sizes: tuple[int, ...] = (1_000, 50_000, 100_000),
) -> Report:
    """Measure the bundled bank plus each of `extra_counts`, and a pack of each of `pack_sizes`."""
    report = Report("Drawing questions")
    for extra_count in extra_counts:
        async with open_supply(extra_count) as (database, supply):
            milliseconds = await measure_sampling(database, supply, QuestionFilter())
            report.add_metric(f"Bank of {len(supply.bank.index)}: draw (ms)", milliseconds)
    for pack_size in pack_sizes:
        async with open_supply(0) as (database, supply):
            selection = await measure_import(report, supply, pack_size)
            milliseconds = await measure_sampling(database, supply, selection)
            report.add_metric(f"Pack of {pack_size}: draw (ms)", milliseconds)
    return report


if __name__ == "__main__":
    run_standalone("question_supply", lambda: asyncio.run(build_report()))
