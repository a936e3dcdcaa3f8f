"""Pack management for hosts: import, replace, export and delete."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
lazy from statistics import mode

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.clock import Clock
from bot.core.worker_process import run_in_subprocess
from bot.database.connection import Database
from bot.database.tables.questions import pack_questions, uploads
from bot.i18n.translation import current_language
from bot.question_bank.files.worker_tasks import (
    ParsedFile,
    build_pack_file,
    build_template_file,
    format_match_errors,
    parse_question_file,
    preload_parsers,
    relink_translations,
)
from bot.question_bank.packs.batching import ROWS_PER_BATCH, iterate_rows_in_batches
from bot.question_bank.packs.recent_files import RecentFiles, UploadedFile
from bot.question_bank.packs.report_updates import (
    ReportUpdates,
    apply_report_updates,
    count_retired_questions,
    plan_report_updates,
)
from bot.question_bank.packs.repository import Pack, load_packs
from bot.question_bank.packs.translation_overlay import load_pack_translations
from bot.question_bank.packs.uploads import DISCARDED_VALUES, UploadRepository
from bot.question_bank.shared_bank import SharedQuestionBank
from bot.repositories.question_pictures import load_pack_pictures
from engine.game import RuleViolationError
from engine.trivia.model.compact_question import CompactQuestion, upgrade_body
from engine.trivia.model.question import Question
from questions.files.read_options import ReadOptions
from questions.normalization import fold_case, normalize_whitespace
from questions.selection.index import QuestionCounts
from questions.translation_matching import match_translations

MAX_PACKS = 25
MAX_QUESTIONS = 200_000
MAX_TRANSLATIONS = 20_000
"""This limit and the two above apply per guild."""
MAX_NAME_LENGTH = 50
_MAX_WORKER_PROCESSES = 2


class PackViolationCode(StrEnum):
    """The reasons for which a pack operation can be rejected."""

    NO_SUCH_PACK = "no_such_pack"
    NO_NAME = "no_name"
    NAME_TAKEN = "name_taken"
    TOO_MANY_PACKS = "too_many_packs"
    TOO_MANY_QUESTIONS = "too_many_questions"
    TOO_MANY_TRANSLATIONS = "too_many_translations"
    DRAFT_EXPIRED = "draft_gone"
    PACK_CHANGED = "pack_changed"
    BUSY = "busy"
    USER_BUSY = "user_busy"


@dataclass(frozen=True)
class ImportPreview:
    """A summary of an uploaded file, shown before it is saved as a pack."""

    draft_id: int | None
    """None if the file has no valid questions or translations."""
    name: str
    replaced_pack: Pack | None
    counts: QuestionCounts
    translation_count: int
    samples: list[Question]
    errors: list[str]
    warnings: list[str]
    assumptions: list[str]
    file: UploadedFile
    duel_question_count: int = 0
    picture_question_count: int = 0


@dataclass(frozen=True)
class SavedPack:
    """A pack that was just saved, and what that did to the guild's retired questions."""

    pack: Pack
    restored_count: int = 0
    """The retired questions that the file corrected, which are back in play."""
    retired_count: int = 0
    """The pack's questions that are still retired."""


class PackEditor:
    """Manages a guild's packs. Rejected operations raise `RuleViolationError`."""

    def __init__(self, database: Database, clock: Clock, bank: SharedQuestionBank) -> None:
        self._database = database
        self._clock = clock
        self._bank = bank
        self.uploads = UploadRepository(database, clock)
        self._worker_semaphore = asyncio.Semaphore(_MAX_WORKER_PROCESSES)
        self._user_ids_by_busy_guild: dict[int, int | None] = {}
        self._recent_files = RecentFiles(clock)
        self._save_lock = asyncio.Lock()
        self._template: bytes | None = None

    async def list_packs(self, guild_id: int) -> list[Pack]:
        """Return all of the guild's packs, including those with only translations."""
        async with self._database.open_connection() as connection:
            return await load_packs(connection, guild_id)

    async def get_pack_by_name(self, guild_id: int, name: str) -> Pack:
        """Return the pack called `name`, ignoring case, or raise `RuleViolationError`."""
        if pack := _find_by_name(await self.list_packs(guild_id), name):
            return pack
        raise RuleViolationError(PackViolationCode.NO_SUCH_PACK)

    async def get_pack_by_upload(self, guild_id: int, upload_id: int) -> Pack:
        """Return the pack with `upload_id`, or raise if it was replaced or deleted."""
        if pack := _find_by_upload(await self.list_packs(guild_id), upload_id):
            return pack
        raise RuleViolationError(PackViolationCode.NO_SUCH_PACK)

    async def preview_import(
        self,
        guild_id: int,
        target: str | Pack,
        filename: str,
        download: Callable[[], Awaitable[bytes]],
        content_language: str | None = None,
        user_id: int | None = None,
    ) -> ImportPreview:
        """Download and parse a file, store it as a draft for `save_draft`, and summarize it.

        `target` is the name of a new pack, or the pack to replace. `content_language` applies to
        rows that state none, and defaults to the language of the replaced pack.
        """
        if isinstance(target, Pack):
            content_language = content_language or await self._load_main_language(target)
        else:
            target = normalize_whitespace(target)[:MAX_NAME_LENGTH].strip()
        options = ReadOptions(language=content_language)
        return await self.preview_file(
            UploadedFile(guild_id, target, filename, download, options), user_id
        )

    def get_uploaded_file(self, guild_id: int, token: int) -> UploadedFile:
        """Return the previewed file with `token`, or raise if it has expired."""
        if file := self._recent_files.find_file(guild_id, token):
            return file
        raise RuleViolationError(PackViolationCode.DRAFT_EXPIRED)

    async def preview_file(self, file: UploadedFile, user_id: int | None = None) -> ImportPreview:
        """Parse `file` with its options, replace its previous draft, and summarize the new one."""
        guild_id = file.guild_id
        name, replaced_pack = (
            (file.target.name, file.target)
            if isinstance(file.target, Pack)
            else (file.target, None)
        )
        replaced_pack_id = replaced_pack.id if replaced_pack else None
        packs = await self.list_packs(guild_id)
        if replaced_pack and not _find_by_upload(packs, replaced_pack.upload_id):
            raise RuleViolationError(PackViolationCode.PACK_CHANGED)
        _validate_name_and_limits(packs, name, replaced_pack_id, 0, 0)
        async with self._acquire_worker(guild_id, user_id):
            parsed_file = await _download_and_parse(file)
            if replaced_pack and replaced_pack.question_count and parsed_file.translations:
                old_bodies = await self._load_bodies(replaced_pack)
                parsed_file = await run_in_subprocess(relink_translations, parsed_file, old_bodies)
            await self._match_translations(parsed_file)
            sizes = len(parsed_file.questions), len(parsed_file.translations)
            _validate_name_and_limits(
                await self.list_packs(guild_id), name, replaced_pack_id, *sizes
            )
            if file.draft_id is not None:
                await self._discard_draft(guild_id, file.draft_id)
            draft_id = (
                await self.uploads.create_draft(guild_id, name, replaced_pack, parsed_file)
                if any(sizes)
                else None
            )
            file = replace(file, layout=parsed_file.layout, draft_id=draft_id)
            self._recent_files.add_file(file)
        return ImportPreview(
            draft_id,
            name,
            replaced_pack,
            parsed_file.counts,
            len(parsed_file.translations),
            _select_samples(list(parsed_file.questions.values())),
            parsed_file.errors,
            parsed_file.warnings,
            parsed_file.assumptions,
            file,
            parsed_file.duel_question_count,
            parsed_file.picture_question_count,
        )

    async def save_draft(self, guild_id: int, draft_id: int) -> SavedPack:
        """Publish the draft, unless the pack that it replaces has changed. This is idempotent.

        Also updates the reports and retirements of replaced questions, and requests the cleanup of
        the old upload.
        """
        updates = ReportUpdates()
        async with self._database.open_connection() as connection:
            query = select(uploads.c.replaces_upload_id).filter_by(
                guild_id=guild_id, id=draft_id, pack_id=None
            )
            if old_upload_id := await connection.scalar(query):
                updates = await plan_report_updates(
                    connection, self._bank.index, guild_id, old_upload_id, draft_id
                )
        async with self._save_lock, self._database.begin_transaction() as connection:
            await self._publish_draft(connection, guild_id, draft_id)
            await apply_report_updates(connection, guild_id, updates)
            retired_count = await count_retired_questions(connection, guild_id, draft_id)
        self.uploads.request_cleanup()
        pack = await self.get_pack_by_upload(guild_id, draft_id)
        return SavedPack(pack, len(updates.restored_ids), retired_count)

    async def cancel_draft(self, guild_id: int, draft_id: int) -> Pack | None:
        """Discard the draft and return None, or return its pack if it was already saved."""
        await self._discard_draft(guild_id, draft_id)
        return _find_by_upload(await self.list_packs(guild_id), draft_id)

    async def delete_pack(self, guild_id: int, upload_id: int) -> None:
        """Delete the pack with `upload_id` and its reports, or raise if it has changed."""
        async with self._database.open_connection() as connection:
            updates = await plan_report_updates(
                connection, self._bank.index, guild_id, upload_id, None
            )
        async with self._save_lock, self._database.begin_transaction() as connection:
            if not await _discard_pack(connection, guild_id, upload_id):
                raise RuleViolationError(PackViolationCode.NO_SUCH_PACK)
            await apply_report_updates(connection, guild_id, updates)
        self.uploads.request_cleanup()

    async def export_pack(self, guild_id: int, pack: Pack, user_id: int | None = None) -> bytes:
        """Return the pack as an .xlsx file, or raise if it is deleted during the export."""
        async with self._acquire_worker(guild_id, user_id):
            bodies = await self._load_bodies(pack)
            pictures = await load_pack_pictures(self._database, pack.upload_id)
            async with self._database.open_connection() as connection:
                translations = await load_pack_translations(connection, pack)
            # Rows are deleted only after their pack, so all were present if it still is.
            await self.get_pack_by_upload(guild_id, pack.upload_id)
            return await run_in_subprocess(build_pack_file, bodies, translations, pictures)

    async def get_template_file(self) -> bytes:
        """Return the .xlsx template for a new pack, building it on first use."""
        if self._template is None:
            async with self._worker_semaphore:
                self._template = self._template or await run_in_subprocess(build_template_file)
        return self._template

    @asynccontextmanager
    async def _acquire_worker(self, guild_id: int, user_id: int | None) -> AsyncIterator[None]:
        """Hold a worker slot, in order of arrival. A guild or a user gets one at most."""
        if guild_id in self._user_ids_by_busy_guild:
            raise RuleViolationError(PackViolationCode.BUSY)
        if user_id is not None and user_id in self._user_ids_by_busy_guild.values():
            raise RuleViolationError(PackViolationCode.USER_BUSY)
        self._user_ids_by_busy_guild[guild_id] = user_id
        try:
            async with self._worker_semaphore:
                yield
        finally:
            del self._user_ids_by_busy_guild[guild_id]

    async def _load_bodies(self, pack: Pack) -> list[str]:
        """Return the JSON of the pack's questions in file order, or raise if it was deleted."""
        bodies = [""] * pack.question_count
        async with self._database.open_connection() as connection:
            async for row in iterate_rows_in_batches(
                connection, pack_questions, pack.upload_id, pack.question_count
            ):
                bodies[row.file_index] = upgrade_body(row.body, row.format_version)
        if not all(bodies):
            raise RuleViolationError(PackViolationCode.NO_SUCH_PACK)
        return bodies

    async def _load_main_language(self, pack: Pack) -> str | None:
        """Return the most common original language in a sample of the pack's questions."""
        sample_size = min(pack.question_count, ROWS_PER_BATCH)
        async with self._database.open_connection() as connection:
            rows = iterate_rows_in_batches(connection, pack_questions, pack.upload_id, sample_size)
            languages = [
                CompactQuestion.from_json(upgrade_body(row.body, row.format_version)).language
                async for row in rows
            ]
        return mode(languages) if languages else None

    async def _match_translations(self, parsed_file: ParsedFile) -> None:
        """Keep `parsed_file`'s translations that match the bank, and add errors for the rest."""
        if parsed_file.translations:
            match_result = await asyncio.to_thread(
                match_translations, parsed_file.translations, list(self._bank.index)
            )
            parsed_file.translations = match_result.matched
            parsed_file.errors += await asyncio.to_thread(format_match_errors, match_result)

    async def _publish_draft(
        self, connection: AsyncConnection, guild_id: int, draft_id: int
    ) -> None:
        """Make the draft a new or replacement pack; raise if expired, stale or over a limit."""
        is_target_upload = (uploads.c.guild_id == guild_id) & (uploads.c.id == draft_id)
        draft = (await connection.execute(select(uploads).where(is_target_upload))).first()
        if draft and draft.pack_id is not None:
            return
        if not draft or draft.expires_at <= self._clock.now():
            raise RuleViolationError(PackViolationCode.DRAFT_EXPIRED)
        if draft.replaces_pack_id and not await _discard_pack(
            connection, guild_id, draft.replaces_upload_id
        ):
            raise RuleViolationError(PackViolationCode.PACK_CHANGED)
        packs = await load_packs(connection, guild_id)
        _validate_name_and_limits(
            packs, draft.name, draft.replaces_pack_id, draft.question_count, draft.translation_count
        )
        pack_id = draft.replaces_pack_id or draft_id
        await connection.execute(
            update(uploads).where(is_target_upload), {"pack_id": pack_id, "expires_at": None}
        )

    async def _discard_draft(self, guild_id: int, draft_id: int) -> None:
        """Mark an unpublished draft as discarded and request its cleanup."""
        statement = update(uploads).filter_by(guild_id=guild_id, id=draft_id, pack_id=None)
        async with self._save_lock, self._database.begin_transaction() as connection:
            await connection.execute(statement, DISCARDED_VALUES)
        self.uploads.request_cleanup()


async def _discard_pack(connection: AsyncConnection, guild_id: int, upload_id: int | None) -> bool:
    """Discard the pack version `upload_id`. Return False if it is not the current version."""
    statement = update(uploads).filter_by(guild_id=guild_id, id=upload_id)
    result = await connection.execute(
        statement.where(uploads.c.pack_id.is_not(None)), DISCARDED_VALUES
    )
    return result.rowcount > 0


async def _download_and_parse(file: UploadedFile) -> ParsedFile:
    """Download `file` and parse its questions in a worker process."""
    # The worker starts while the file downloads.
    data, _ = await asyncio.gather(file.download(), run_in_subprocess(preload_parsers))
    return await run_in_subprocess(
        parse_question_file, data, file.filename, current_language.get(), file.options
    )


def _select_samples(bodies: list[str]) -> list[Question]:
    """Return the first, last and middle questions, since a misread file may start correctly."""
    indexes = dict.fromkeys([0, len(bodies) - 1, len(bodies) // 2] if bodies else [])
    return [Question.model_validate_json(bodies[index]) for index in indexes]


def _find_by_upload(packs: list[Pack], upload_id: int) -> Pack | None:
    return next((pack for pack in packs if pack.upload_id == upload_id), None)


def _find_by_name(packs: list[Pack], name: str) -> Pack | None:
    """Return the pack called `name`, ignoring case and extra whitespace, or `None`."""
    return next(
        (pack for pack in packs if fold_case(pack.name) == fold_case(normalize_whitespace(name))),
        None,
    )


def _validate_name_and_limits(
    packs: list[Pack],
    name: str,
    replaced_pack_id: int | None,
    question_count: int,
    translation_count: int,
) -> None:
    """Raise `RuleViolationError` if `name` is empty or taken, or a guild limit is exceeded."""
    other_packs = [pack for pack in packs if pack.id != replaced_pack_id]
    if not name:
        raise RuleViolationError(PackViolationCode.NO_NAME)
    if _find_by_name(other_packs, name):
        raise RuleViolationError(PackViolationCode.NAME_TAKEN, name=name)
    if len(other_packs) >= MAX_PACKS:
        raise RuleViolationError(PackViolationCode.TOO_MANY_PACKS, limit=MAX_PACKS)
    if question_count + sum(pack.question_count for pack in other_packs) > MAX_QUESTIONS:
        raise RuleViolationError(PackViolationCode.TOO_MANY_QUESTIONS, limit=MAX_QUESTIONS)
    if translation_count + sum(pack.translation_count for pack in other_packs) > MAX_TRANSLATIONS:
        raise RuleViolationError(PackViolationCode.TOO_MANY_TRANSLATIONS, limit=MAX_TRANSLATIONS)
