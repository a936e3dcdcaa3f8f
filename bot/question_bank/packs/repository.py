"""Reads and samples a guild's packs without loading a large pack in full."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass
from random import Random

import msgspec
from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.tables.questions import (
    pack_questions,
    question_accuracy,
    uploads,
)
from engine.documents import DocumentFormat
from engine.trivia.model.compact_question import CompactQuestion, upgrade_body
from engine.trivia.model.question import Source
from questions.selection.difficulty_calibration import calibrate_difficulty
from questions.selection.index import QuestionCounts, QuestionIndex

BUCKET_COUNTS_FORMAT = DocumentFormat()
_MIN_FETCH_ROWS = 100


@dataclass(frozen=True)
class Pack:
    """A guild's named set of imported questions and translations."""

    id: int
    name: str
    question_count: int
    """The number of questions in the pack."""
    translation_count: int
    """The number of its translations of questions that are not in the pack."""
    upload_id: int
    counts: QuestionCounts


_SELECT_PACKS = (
    select(uploads)
    .where(uploads.c.guild_id == bindparam("guild"), uploads.c.pack_id.is_not(None))
    .order_by(uploads.c.pack_id)
)
_IS_IN_UPLOAD = pack_questions.c.upload_id == bindparam("upload")
_SELECT_QUESTION_RANGE = (
    select(
        pack_questions.c.body,
        pack_questions.c.format_version,
        question_accuracy.c.correct_count,
        question_accuracy.c.answer_count,
    )
    .outerjoin(question_accuracy, question_accuracy.c.question_id == pack_questions.c.question_id)
    .where(
        _IS_IN_UPLOAD, pack_questions.c.shuffle_index.between(bindparam("first"), bindparam("last"))
    )
    .order_by(pack_questions.c.shuffle_index)
)


async def load_packs(connection: AsyncConnection, guild_id: int) -> list[Pack]:
    """Return the guild's packs, ordered by ID."""
    return [
        Pack(
            row.pack_id,
            row.name,
            row.question_count,
            row.translation_count,
            row.id,
            _deserialize_counts(row.bucket_counts, row.format_version),
        )
        for row in await connection.execute(_SELECT_PACKS, {"guild": guild_id})
    ]


async def find_pack_question(
    connection: AsyncConnection, packs: Iterable[Pack], question_id: str
) -> CompactQuestion | None:
    """Return the question with `question_id` from the newest of `packs` that has it, or None."""
    query = select(pack_questions.c.body, pack_questions.c.format_version).where(
        pack_questions.c.upload_id.in_([pack.upload_id for pack in packs]),
        pack_questions.c.question_id == question_id,
    )
    row = (await connection.execute(query.order_by(pack_questions.c.upload_id.desc()))).first()
    return CompactQuestion.from_json(upgrade_body(*row)) if row else None


async def sample_packs(
    connection: AsyncConnection,
    packs: Iterable[Pack],
    requested_count: int,
    is_unseen: Callable[[str], bool],
    rng: Random,
) -> QuestionIndex:
    """Return a random sample that spreads `requested_count` evenly over `packs`.

    Only questions whose ID satisfies `is_unseen` count toward a pack's quota. The unused quota of a
    small pack passes to the larger ones.
    """
    index = QuestionIndex()
    largest_first = sorted(packs, key=lambda pack: -pack.question_count)
    while largest_first:
        quota = max(1, requested_count // len(largest_first))
        unseen_count = duel_count = 0
        async for question in _iterate_questions(connection, largest_first.pop(), quota, rng):
            if is_unseen(question.id) and not index.find_question(question.id):
                unseen_count += 1
                duel_count += question.is_duel_eligible
            index.add_question(question)
            # Questions beyond the quota could displace those of a smaller pack. The second limit
            # prevents a mostly true/false pack from being read in full.
            if duel_count >= quota or unseen_count >= 2 * quota:
                break
        requested_count -= min(quota, unseen_count)
    return index


async def _iterate_questions(
    connection: AsyncConnection, pack: Pack, initial_fetch_size: int, rng: Random
) -> AsyncIterator[CompactQuestion]:
    """Yield the whole pack from a random index, fetching it lazily in batches."""
    start = rng.randrange(pack.question_count)
    fetched_count = 0
    while fetched_count < pack.question_count:
        first = (start + fetched_count) % pack.question_count
        fetch_size = min(
            max(initial_fetch_size - fetched_count, _MIN_FETCH_ROWS),
            pack.question_count - fetched_count,
            pack.question_count - first,
        )
        parameters = {"upload": pack.upload_id, "first": first, "last": first + fetch_size - 1}
        for row in await connection.execute(_SELECT_QUESTION_RANGE, parameters):
            yield _parse_and_calibrate(*row)
        fetched_count += fetch_size


def _parse_and_calibrate(
    body: str, format_version: int, correct_count: int, answer_count: int | None
) -> CompactQuestion:
    """Parse a stored question and adjust its difficulty to its accuracy, if it has answers."""
    question = CompactQuestion.from_json_interned(upgrade_body(body, format_version))
    return (
        question.with_difficulty(
            calibrate_difficulty(question.difficulty, correct_count, answer_count)
        )
        if answer_count
        else question
    )


def serialize_counts(counts: QuestionCounts) -> str:
    """Return `counts` as a JSON list of `[languages, source, count]` rows."""
    rows = [(sorted(languages), source, count) for (languages, source), count in counts.items()]
    return msgspec.json.encode(rows).decode()


def _deserialize_counts(text: str, format_version: int) -> QuestionCounts:
    """Parse stored JSON into question counts keyed by language set and source."""
    rows = msgspec.json.decode(BUCKET_COUNTS_FORMAT.upgrade_json(text, format_version))
    return Counter(
        {(frozenset(languages), Source(source)): count for languages, source, count in rows}
    )
