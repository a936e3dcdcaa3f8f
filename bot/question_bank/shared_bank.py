"""The questions shared by all guilds: bundled, from QUESTION_FILES, and downloaded."""

import asyncio
import logging
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.clock import Clock
from bot.core.errors import OperatorError
from bot.core.worker_process import WorkerProcessError, run_in_subprocess
from bot.database.connection import Database
from bot.database.tables.questions import opentdb_questions, question_accuracy
from bot.question_bank.files.worker_tasks import (
    ParsedFile,
    format_match_errors,
    parse_operator_file,
)
from bot.repositories.question_pictures import replace_bank_pictures
from engine.trivia.model.compact_question import CompactQuestion, upgrade_body
from questions.bundled import load_bundled_questions
from questions.categories import STANDARD_CATEGORIES
from questions.files.limits import MAX_FILE_BYTES
from questions.selection.difficulty_calibration import MIN_ANSWER_COUNT, calibrate_difficulty
from questions.selection.index import QuestionIndex
from questions.translation_matching import (
    SerializedTranslation,
    add_translations,
    group_by_question,
    match_translations,
)

log = logging.getLogger(__name__)

REFRESH_INTERVAL_SECONDS = 60
# Answers are timestamped shortly before they commit, possibly by another process's clock.
_REFRESH_OVERLAP_SECONDS = 10
_MAX_LOGGED_ISSUES = 20


class SharedQuestionBank:
    """An in-memory index of the shared questions, refreshed from the database."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._index = QuestionIndex()
        self._pending_changes: deque[Iterator[None]] = deque()
        """Generators that each change `_index` by one question a step."""
        self._revision = 0
        self._last_serial = 0
        self._refreshed_at = 0.0
        self._stale_at = 0.0

    @property
    def index(self) -> QuestionIndex:
        """The questions. They are parsed on first access, so that startup does not wait."""
        self._apply_pending_changes()
        return self._index

    @property
    def revision(self) -> int:
        """Incremented whenever a refresh changes the index."""
        self._apply_pending_changes()
        return self._revision

    async def preload_index(self) -> None:
        """Parse the loaded questions, yielding to the event loop after each."""
        while self._pending_changes:
            self._apply_next_change()
            await asyncio.sleep(0)

    async def load_questions(self, files: Sequence[Path]) -> None:
        """Index the bundled questions, those in `files`, and the downloaded ones."""
        self._pending_changes.append(self._add_bundled_questions())
        translations_by_path = {}
        pictures: dict[str, bytes] = {}
        for path in files:
            parsed_file = await _load_question_file(path)
            translations_by_path[path] = parsed_file.translations
            pictures |= parsed_file.pictures
            for body in parsed_file.questions.values():
                self.index.add_question(CompactQuestion.from_json(body))
        await replace_bank_pictures(self._database, pictures)
        await self.refresh_index()
        for path, translations in translations_by_path.items():
            self._apply_translations(path, translations)

    def list_categories(self) -> list[str]:
        """Return the non-empty categories: standard ones first, then the others sorted."""
        available = {key.category for key, _ in self.index.get_buckets()}
        return [name for name in STANDARD_CATEGORIES if name in available] + sorted(
            available - set(STANDARD_CATEGORIES)
        )

    async def refresh_if_stale(self) -> None:
        """Refresh the index if the last refresh was `REFRESH_INTERVAL_SECONDS` ago or more."""
        if self._clock.now() >= self._stale_at:
            await self.refresh_index()

    async def refresh_index(self) -> None:
        """Load the downloads and answer statistics stored since the last refresh."""
        now = self._clock.now()
        self._stale_at = now + REFRESH_INTERVAL_SECONDS
        async with self._database.open_connection() as connection:
            await self._load_new_downloads(connection)
            await self._calibrate_difficulties(
                connection, self._refreshed_at - _REFRESH_OVERLAP_SECONDS
            )
        self._refreshed_at = now

    def _apply_pending_changes(self) -> None:
        """Apply every queued change to the index now, blocking until all are done."""
        while self._pending_changes:
            self._apply_next_change()

    def _apply_next_change(self) -> None:
        """Advance the oldest pending change by one step, removing it when exhausted."""
        try:
            next(self._pending_changes[0])
        except StopIteration:
            self._pending_changes.popleft()

    def _add_bundled_questions(self) -> Iterator[None]:
        """Add the bundled questions to the index, yielding after each."""
        for question in load_bundled_questions():
            self._index.add_question(CompactQuestion.from_question(question))
            yield

    def _apply_translations(self, path: Path, translations: list[SerializedTranslation]) -> None:
        """Rebuild the index with the translations that match it, and log those that do not."""
        match_result = match_translations(translations, self.index)
        _log_issues(path, format_match_errors(match_result))
        if texts_by_question := group_by_question(match_result.matched):
            self._index = QuestionIndex(
                add_translations(question, texts_by_question[question.id])
                if question.id in texts_by_question
                else question
                for question in self.index
            )

    async def _load_new_downloads(self, connection: AsyncConnection) -> None:
        """Query the downloads after `_last_serial` and queue their addition to the index."""
        columns = opentdb_questions.c
        query = select(columns.serial, columns.body, columns.format_version).where(
            columns.serial > self._last_serial
        )
        if rows := (await connection.execute(query.order_by(columns.serial))).all():
            self._last_serial = max(self._last_serial, rows[-1].serial)
            self._pending_changes.append(self._add_downloads(rows))

    def _add_downloads(self, rows: Sequence[Any]) -> Iterator[None]:
        """Add the playable `rows` to the index, yielding after each row."""
        for _serial, body, format_version in rows:
            if body:
                self._index.add_question(
                    CompactQuestion.from_json(upgrade_body(body, format_version))
                )
                self._revision += 1
            yield

    async def _calibrate_difficulties(self, connection: AsyncConnection, since: float) -> None:
        """Queue difficulty updates from accuracy rows with enough answers, updated `since`."""
        columns = question_accuracy.c
        query = select(columns.question_id, columns.correct_count, columns.answer_count).where(
            columns.updated_at >= since, columns.answer_count >= MIN_ANSWER_COUNT
        )
        if rows := (await connection.execute(query)).all():
            self._pending_changes.append(self._apply_accuracies(rows))

    def _apply_accuracies(self, rows: Sequence[Any]) -> Iterator[None]:
        """Recalibrate the difficulty of each indexed question in `rows`, yielding per row."""
        for question_id, correct_count, answer_count in rows:
            if question := self._index.find_question(question_id):
                difficulty = calibrate_difficulty(
                    CompactQuestion.from_json(question.body).difficulty, correct_count, answer_count
                )
                if difficulty is not question.difficulty:
                    self._index.replace_question(question.with_difficulty(difficulty))
                    self._revision += 1
            yield


async def _load_question_file(path: Path) -> ParsedFile:
    """Parse `path` in a worker and log its issues; raise `OperatorError` if it is unusable."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise OperatorError(f"QUESTION_FILES: cannot read {path}: {error.strerror}") from None
    try:
        parsed_file = await run_in_subprocess(parse_operator_file, data, path.name)
    except WorkerProcessError as error:
        raise OperatorError(f"QUESTION_FILES: cannot read {path}: {error}") from None
    if not (parsed_file.questions or parsed_file.translations):
        raise OperatorError(
            f"QUESTION_FILES: nothing in {path} can be played. {parsed_file.errors[0]}"
        )
    log.info("%s: %d questions", path, len(parsed_file.questions))
    _log_issues(path, parsed_file.errors + parsed_file.warnings)
    return parsed_file


def _log_issues(path: Path, messages: list[str]) -> None:
    """Log the first `_MAX_LOGGED_ISSUES` messages as warnings, then the count of the rest."""
    for message in messages[:_MAX_LOGGED_ISSUES]:
        log.warning("%s: %s", path, message)
    if (omitted_count := len(messages) - _MAX_LOGGED_ISSUES) > 0:
        log.warning(
            "%s: %d more problems; `singularity questions check` lists them", path, omitted_count
        )
