"""Downloads the Open Trivia Database into the local database and keeps it current."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import msgspec
from sqlalchemy import func, select

from bot.config.settings import Settings
from bot.core.clock import Clock
from bot.database.connection import Database, DatabaseUnavailableError
from bot.database.tables.questions import opentdb_categories, opentdb_questions
from bot.question_bank.opentdb_lease import DownloadLease, LeaseHeldError
from engine.trivia.model.compact_question import serialize_question
from engine.trivia.model.question import Question
from questions.categories import normalize_category
from questions.issues import InvalidQuestionError
from questions.opentdb.client import OpenTDBClient, OpenTDBUnavailableError
from questions.opentdb.download import ApiResult, CategoryDownloader
from questions.opentdb.result_format import parse_result_object

log = logging.getLogger(__name__)

SYNC_INTERVAL_SECONDS = 24 * 60 * 60
RETRY_DELAY_INTERVALS = 100

ProgressCallback = Callable[[int, int], Awaitable[None]]
"""Called after each batch with the downloaded count and the estimated total."""


class OpenTDBSync:
    """Runs resumable Open Trivia Database downloads under a cross-process lease."""

    def __init__(
        self, database: Database, settings: Settings, clock: Clock, on_progress: ProgressCallback
    ) -> None:
        self._database = database
        self._clock = clock
        self._interval = settings.opentdb_interval
        self._on_progress = on_progress
        self._lease = DownloadLease(database, clock)
        self._client = OpenTDBClient(
            settings.opentdb_url, self._interval, self._lease.acquire_lease
        )
        self._downloaded_count = self._total_count = 0

    async def run_periodically(self) -> None:
        """Download updates every `SYNC_INTERVAL_SECONDS`, retrying failures, until canceled."""
        while True:
            delay = RETRY_DELAY_INTERVALS * self._interval
            # The client logs API outages, and games log database outages.
            with suppress(OpenTDBUnavailableError, LeaseHeldError, DatabaseUnavailableError):
                due_at = (await self._lease.load_completion_time() or 0) + SYNC_INTERVAL_SECONDS
                if due_at > self._clock.now():
                    delay = due_at - self._clock.now()
                elif added_count := await self.run_once():
                    log.info("Downloaded %d questions from the Open Trivia Database", added_count)
            await self._clock.sleep(delay)

    async def run_when_lease_available(self) -> int:
        """Call `run_once` as soon as no other process holds the lease; return its result."""
        wait_count = 0
        while True:
            with suppress(LeaseHeldError):
                return await self.run_once()
            wait_count += 1
            # A single wait is only the rate-limit delay after another process's last request.
            if wait_count == 2:
                log.warning("Another process is downloading into this database; waiting for it")
            await self._clock.sleep(self._interval)

    async def run_once(self) -> int:
        """Download each incomplete or resized category; return the number of new questions."""
        initial_count = await self.count_questions()
        completed = False
        try:
            async with self._client:
                await self._download_categories()
            completed = True
        finally:
            await self._lease.release_lease(self._interval, completed=completed)
        return await self.count_questions() - initial_count

    async def count_questions(self) -> int:
        """Return the number of valid downloaded questions."""
        async with self._database.open_connection() as connection:
            return await connection.scalar(select(func.count(opentdb_questions.c.body))) or 0

    async def _download_categories(self) -> None:
        """Download each category that is new or whose count changed, and mark it complete."""
        listed_counts = await self._client.fetch_category_counts()
        async with self._database.open_connection() as connection:
            completed_categories = set(
                map(tuple, await connection.execute(select(opentdb_categories)))
            )
        self._total_count = sum(listed_counts.values())
        self._downloaded_count = sum(
            listed_count for _, listed_count in completed_categories & listed_counts.items()
        )
        downloader = CategoryDownloader(self._client, self._store_results)
        for category, listed_count in sorted(listed_counts.items() - completed_categories):
            await downloader.download_category(category, listed_count)
            async with self._database.begin_transaction() as connection:
                await connection.execute(
                    self._database.build_upsert(opentdb_categories, ["question_count"]),
                    {"category": category, "question_count": listed_count},
                )

    async def _store_results(self, results: dict[str, ApiResult]) -> None:
        """Insert `results`, skipping known digests, and report the progress."""
        if not results:
            return
        rows = [_build_row(digest, result) for digest, result in results.items()]
        async with self._database.begin_transaction() as connection:
            insert = self._database.build_insert(opentdb_questions).on_conflict_do_nothing()
            await connection.execute(insert, rows)
        self._downloaded_count += len(rows)
        await self._on_progress(self._downloaded_count, self._total_count)


def _build_row(digest: str, result: ApiResult) -> dict[str, Any]:
    """Build an `opentdb_questions` row; an unplayable result is logged and has a null body."""
    result_json = msgspec.json.encode(result).decode()
    try:
        body = serialize_question(normalize_category(parse_result_object(result)))
    except InvalidQuestionError as error:
        log.warning(
            "An Open Trivia Database question cannot be played (%s): %s", error.kind, result_json
        )
        body = None
    return {
        "digest": digest,
        "result": result_json,
        "body": body,
        "format_version": Question.document_format.version,
    }


async def load_downloaded_results(database: Database) -> list[ApiResult]:
    """Return the raw API results of all valid downloaded questions."""
    columns = opentdb_questions.c
    async with database.open_connection() as connection:
        query = select(columns.result).where(columns.body.is_not(None)).order_by(columns.serial)
        return [msgspec.json.decode(result) for result in await connection.scalars(query)]
