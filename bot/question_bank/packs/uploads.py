"""Storage and expiry of uploads that are drafts or discarded packs."""

import asyncio
from contextlib import suppress

from sqlalchemy import func, insert, select, update

from bot.core.clock import Clock
from bot.core.scheduler import Scheduler
from bot.database.connection import Database, DatabaseUnavailableError
from bot.database.tables.questions import pack_pictures, pack_questions, pack_translations, uploads
from bot.question_bank.files.worker_tasks import ParsedFile
from bot.question_bank.packs.batching import insert_in_batches
from bot.question_bank.packs.repository import BUCKET_COUNTS_FORMAT, Pack, serialize_counts
from bot.repositories.deletion import delete_in_batches
from bot.repositories.question_pictures import save_pictures
from engine.rng import create_rng
from engine.trivia.model.question import Question, QuestionText

DRAFT_TTL_SECONDS = 60 * 60
MAX_DRAFTS = 3
"""Per guild. A further draft replaces the oldest."""

DISCARDED_VALUES = {"pack_id": None, "expires_at": 0}
_CLEANUP_KEY = "uploads.sweep"


class UploadRepository:
    """Stores uploads as hidden drafts, so that publishing one needs no bulk write."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._write_lock = asyncio.Lock()
        self._cleanup_lock = asyncio.Lock()
        self._scheduler: Scheduler | None = None

    async def create_draft(
        self, guild_id: int, name: str, replaced_pack: Pack | None, parsed_file: ParsedFile
    ) -> int:
        """Store `parsed_file` as a draft, discard surplus drafts, and return its ID."""
        row = {
            "guild_id": guild_id,
            "name": name,
            "replaces_pack_id": replaced_pack.id if replaced_pack else None,
            "replaces_upload_id": replaced_pack.upload_id if replaced_pack else None,
            "expires_at": self._clock.now() + DRAFT_TTL_SECONDS,
            "question_count": len(parsed_file.questions),
            "translation_count": len(parsed_file.translations),
            "bucket_counts": serialize_counts(parsed_file.counts),
            "format_version": BUCKET_COUNTS_FORMAT.version,
        }
        guild_drafts = select(uploads.c.id).where(
            uploads.c.guild_id == guild_id, uploads.c.expires_at > 0
        )
        surplus = guild_drafts.order_by(uploads.c.id.desc()).offset(MAX_DRAFTS)
        async with self._write_lock:
            async with self._database.begin_transaction() as connection:
                result = await connection.execute(insert(uploads).returning(uploads.c.id), row)
                upload_id: int = result.scalar_one()
                await connection.execute(
                    update(uploads).where(uploads.c.id.in_(surplus)), DISCARDED_VALUES
                )
            self.request_cleanup()
        # Outside the lock, so that another guild's small file does not wait for a large one.
        await self._write_rows(upload_id, parsed_file)
        return upload_id

    def start_cleanup(self, scheduler: Scheduler) -> None:
        """Start deleting expired and discarded uploads, using `scheduler`."""
        self._scheduler = scheduler
        self.request_cleanup()

    def request_cleanup(self) -> None:
        """Schedule an immediate cleanup, if `start_cleanup` has been called."""
        self._schedule_cleanup(self._clock.now())

    def _schedule_cleanup(self, due_at: float) -> None:
        """Schedule a cleanup at `due_at`, unless one is due earlier or there is no scheduler."""
        if self._scheduler:
            self._scheduler.schedule_callback(
                _CLEANUP_KEY,
                min(due_at, self._scheduler.get_due_time(_CLEANUP_KEY) or due_at),
                self._run_cleanup,
            )

    async def _run_cleanup(self) -> None:
        """Delete expired uploads and schedule the next cleanup, or a retry after an outage."""
        due_at: float | None = self._clock.now() + DRAFT_TTL_SECONDS
        with suppress(DatabaseUnavailableError):
            async with self._cleanup_lock:
                due_at = await self._delete_expired()
        if due_at is not None:
            self._schedule_cleanup(due_at)

    async def _delete_expired(self) -> float | None:
        """Delete expired uploads, and return the next expiry time, or None."""
        async with self._database.open_connection() as connection:
            query = select(uploads.c.id).where(uploads.c.expires_at <= self._clock.now())
            expired_ids = list(await connection.scalars(query))
        for upload_id in expired_ids:
            await delete_in_batches(self._database, uploads, uploads.c.id == upload_id)
        async with self._database.open_connection() as connection:
            due_at: float | None = await connection.scalar(select(func.min(uploads.c.expires_at)))
        return due_at

    async def _write_rows(self, upload_id: int, parsed_file: ParsedFile) -> None:
        """Store the upload's pictures, questions (with a seeded shuffle order) and translations."""
        question_ids = list(parsed_file.questions)
        positions = list(range(len(question_ids)))
        await asyncio.to_thread(create_rng(upload_id, "places").shuffle, positions)
        question_rows = (
            {
                "upload_id": upload_id,
                "shuffle_index": index,
                "file_index": position,
                "question_id": question_ids[position],
                "body": parsed_file.questions[question_ids[position]],
                "format_version": Question.document_format.version,
            }
            for index, position in enumerate(positions)
        )
        translation_rows = (
            {
                "upload_id": upload_id,
                "file_index": index,
                "question_id": translation.reference,
                "language": translation.language,
                "question_text": translation.text_json,
                "format_version": QuestionText.document_format.version,
            }
            for index, translation in enumerate(parsed_file.translations)
        )
        picture_rows = ({"upload_id": upload_id, "name": name} for name in parsed_file.pictures)
        # References first, so that garbage collection cannot take a picture that is being saved.
        await insert_in_batches(self._database, pack_pictures, picture_rows)
        await save_pictures(self._database, parsed_file.pictures)
        await insert_in_batches(self._database, pack_questions, question_rows)
        await insert_in_batches(self._database, pack_translations, translation_rows)
