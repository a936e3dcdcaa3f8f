"""Carries a guild's reports and retirements over when a pack is saved or deleted."""

import asyncio
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Select, bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.tables.questions import pack_questions, pack_translations, uploads
from bot.database.tables.questions import question_reports as reports
from bot.database.tables.questions import retired_questions as retired
from bot.question_bank.packs.batching import iterate_cooperatively
from engine.trivia.model.question import Question
from questions.revisions import find_successors, is_corrected
from questions.selection.index import QuestionIndex

_MAX_ADDED_QUESTIONS = 2_000
"""Corrections are sought among this many of the questions that a replacement adds."""


@dataclass
class ReportUpdates:
    """The changes that follow from replacing one upload with another, or with none."""

    successor_ids: dict[str, str] = field(default_factory=dict)
    """The new ID of each reported or retired question whose correction changed it."""
    removed_ids: set[str] = field(default_factory=set)
    """The reported or retired IDs that the guild will no longer have."""
    restored_ids: set[str] = field(default_factory=set)
    """The retired questions that were corrected."""


async def plan_report_updates(
    connection: AsyncConnection,
    bank: QuestionIndex,
    guild_id: int,
    old_upload_id: int,
    new_upload_id: int | None,
) -> ReportUpdates:
    """Compare the reported and retired questions of two uploads. This only reads."""
    question_id = pack_questions.c.question_id
    is_flagged = question_id.in_(
        select(reports.c.question_id)
        .filter_by(guild_id=guild_id)
        .union(select(retired.c.question_id).filter_by(guild_id=guild_id))
    )
    other_upload_ids = select(uploads.c.id).where(
        uploads.c.guild_id == guild_id,
        uploads.c.pack_id.is_not(None),
        uploads.c.id != old_upload_id,
    )
    in_other_packs = set(
        await connection.scalars(
            select(question_id).where(is_flagged, pack_questions.c.upload_id.in_(other_upload_ids))
        )
    )
    # The uncorrected copy in another pack or the bank keeps its reports and its retirement.
    old = {
        key: question
        for key, question in (await _load_questions(connection, old_upload_id, is_flagged)).items()
        if key not in in_other_packs and not bank.find_question(key)
    }
    if new_upload_id is None:
        return ReportUpdates(removed_ids=set(old))
    kept = await _load_questions(connection, new_upload_id, is_flagged)
    removed = [question for key, question in old.items() if key not in kept]
    successors: dict[str, Question] = {}
    if removed:
        previous = pack_questions.alias()
        is_added = ~(
            select(previous.c.question_id)
            .where(previous.c.upload_id == old_upload_id, previous.c.question_id == question_id)
            .exists()
        )
        added = await _load_questions(connection, new_upload_id, is_added, _MAX_ADDED_QUESTIONS)
        successors = await asyncio.to_thread(find_successors, removed, added.values())
    query = select(retired.c.question_id, retired.c.language).filter_by(guild_id=guild_id)
    restored_ids = {
        key
        for key, language in await connection.execute(query)
        if key in successors
        or (key in old and key in kept and is_corrected(old[key], kept[key], language))
    }
    restored_ids.update(
        await connection.scalars(_select_retranslated(guild_id, old_upload_id, new_upload_id))
    )
    return ReportUpdates(
        {key: successor.id for key, successor in successors.items()},
        {question.id for question in removed},
        restored_ids,
    )


async def apply_report_updates(
    connection: AsyncConnection, guild_id: int, updates: ReportUpdates
) -> None:
    """Write `updates` in the caller's transaction."""
    for old_id, new_id in updates.successor_ids.items():
        other = reports.alias()
        reporter_ids = select(other.c.user_id).filter_by(guild_id=guild_id, question_id=new_id)
        await connection.execute(
            update(reports)
            .filter_by(guild_id=guild_id, question_id=old_id)
            .where(reports.c.user_id.not_in(reporter_ids))
            .values(question_id=new_id)
        )
    for table, keys in (
        (reports, updates.removed_ids),
        (retired, updates.removed_ids | updates.restored_ids),
    ):
        if keys:
            is_target = (table.c.guild_id == guild_id) & (table.c.question_id == bindparam("key"))
            await connection.execute(delete(table).where(is_target), [{"key": key} for key in keys])


async def count_retired_questions(
    connection: AsyncConnection, guild_id: int, upload_id: int
) -> int:
    """Return how many of the upload's questions the guild has retired."""
    retired_ids = select(retired.c.question_id).filter_by(guild_id=guild_id)
    query = select(func.count()).where(
        pack_questions.c.upload_id == upload_id, pack_questions.c.question_id.in_(retired_ids)
    )
    return await connection.scalar(query) or 0


async def _load_questions(
    connection: AsyncConnection,
    upload_id: int,
    condition: ColumnElement[bool],
    limit: int | None = None,
) -> dict[str, Question]:
    """Load up to `limit` of the upload's questions that match `condition`, keyed by ID."""
    query = select(pack_questions).where(pack_questions.c.upload_id == upload_id, condition)
    return {
        row.question_id: Question.from_stored(row.body, row.format_version)
        async for row in iterate_cooperatively(await connection.execute(query.limit(limit)))
    }


def _select_retranslated(guild_id: int, old_upload_id: int, new_upload_id: int) -> Select[str]:
    """Select the retired bank questions whose reported translation the new upload changes."""
    old, new = pack_translations.alias(), pack_translations.alias()
    return select(retired.c.question_id).where(
        retired.c.guild_id == guild_id,
        old.c.upload_id == old_upload_id,
        new.c.upload_id == new_upload_id,
        *(side.c.question_id == retired.c.question_id for side in (old, new)),
        *(side.c.language == retired.c.language for side in (old, new)),
        old.c.question_text != new.c.question_text,
    )
