"""Counts the playable questions of several packs, each question once."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import batched
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.tables.questions import pack_questions, retired_questions
from bot.question_bank.packs.batching import ROWS_PER_BATCH
from bot.question_bank.packs.repository import Pack
from engine.trivia.model.compact_question import CompactQuestion, upgrade_body
from questions.selection.index import QuestionCounts, QuestionIndex, count_by_language_and_source

_MAX_CACHED_SELECTIONS = 200
_SELECT_BODIES = select(pack_questions.c.body, pack_questions.c.format_version)


class PackUnion(NamedTuple):
    """The distinct questions of several packs."""

    counts: QuestionCounts
    bank_ids: list[str]
    """The IDs of those that the bank has too."""


class PackCounter:
    """Caches the unions of uploads, which never change."""

    def __init__(self) -> None:
        self._unions: LRUCache[tuple[int, ...], PackUnion] = LRUCache(_MAX_CACHED_SELECTIONS)

    async def count_playable_questions(
        self, connection: AsyncConnection, guild_id: int, packs: Sequence[Pack], bank: QuestionIndex
    ) -> PackUnion:
        """Return the union of `packs` and its overlap with `bank`, less the retired in `counts`."""
        if not packs:
            return PackUnion(Counter(), [])
        # The bank only grows, so its size identifies its IDs.
        key = (len(bank), *(pack.upload_id for pack in packs))
        if (union := self._unions.get(key)) is None:
            union = self._unions[key] = await _compute_union(connection, packs, bank)
        retired_counts = await _count_retired(connection, guild_id, packs)
        return PackUnion(union.counts - retired_counts, union.bank_ids)


async def _compute_union(
    connection: AsyncConnection, packs: Sequence[Pack], bank: QuestionIndex
) -> PackUnion:
    """Count each question of `packs` as the copy in the first pack that has it."""
    if len(packs) == 1 and not bank:
        return PackUnion(packs[0].counts, [])
    # One row, because fetching a row for each question takes several times as long.
    query = select(func.aggregate_strings(pack_questions.c.question_id, " "))
    counts: QuestionCounts = Counter()
    seen_ids: set[str] = set()
    for pack in packs:
        ids = (await connection.scalar(query.filter_by(upload_id=pack.upload_id)) or "").split()
        counts += pack.counts - await _count_questions(connection, pack, seen_ids.intersection(ids))
        seen_ids.update(ids)
    return PackUnion(counts, [question.id for question in bank if question.id in seen_ids])


async def _count_questions(
    connection: AsyncConnection, pack: Pack, question_ids: Collection[str]
) -> QuestionCounts:
    """Count the questions of `pack` with `question_ids`, by language and source."""
    if len(pack.counts) == 1:
        return Counter(dict.fromkeys(pack.counts, len(question_ids)))
    query = _SELECT_BODIES.filter_by(upload_id=pack.upload_id)
    counts: QuestionCounts = Counter()
    for batch in batched(question_ids, ROWS_PER_BATCH, strict=False):
        rows = await connection.execute(query.where(pack_questions.c.question_id.in_(batch)))
        counts += count_by_language_and_source(
            CompactQuestion.from_json(upgrade_body(*row)) for row in rows
        )
    return counts


async def _count_retired(
    connection: AsyncConnection, guild_id: int, packs: Sequence[Pack]
) -> QuestionCounts:
    """Count the retired questions of `packs`, each as the copy in the first pack that has it."""
    upload_ids = [pack.upload_id for pack in packs]
    query = _SELECT_BODIES.add_columns(pack_questions.c.upload_id).where(
        pack_questions.c.upload_id.in_(upload_ids),
        pack_questions.c.question_id.in_(
            select(retired_questions.c.question_id).filter_by(guild_id=guild_id)
        ),
    )
    rows = sorted(await connection.execute(query), key=lambda row: upload_ids.index(row.upload_id))
    return QuestionIndex(
        CompactQuestion.from_json(upgrade_body(row.body, row.format_version)) for row in rows
    ).count_questions()
