"""Each guild's recently used questions, and each question's answer accuracy."""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.core.clock import Clock
from bot.database.connection import Database
from bot.database.tables.questions import question_accuracy as accuracy
from bot.database.tables.questions import questions_seen as seen

RECENT_GAME_COUNT = 30

_IS_IN_GUILD = seen.c.guild_id == bindparam("guild")
_SELECT_RECENT_QUESTIONS = select(seen.c.question_ids).where(_IS_IN_GUILD).order_by(seen.c.id)
_SELECT_RECENT_ROW_IDS = (
    select(seen.c.id).where(_IS_IN_GUILD).order_by(seen.c.id.desc()).limit(RECENT_GAME_COUNT)
)
_DELETE_OLD_ROWS = delete(seen).where(_IS_IN_GUILD, seen.c.id.not_in(_SELECT_RECENT_ROW_IDS))


class QuestionStatsRepository:
    """Stores question usage per guild, and answer counts per question."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._clock = clock
        insert_counts = database.build_insert(accuracy)
        self._increment_counts = insert_counts.on_conflict_do_update(
            index_elements=[accuracy.c.question_id],
            set_={
                "answer_count": accuracy.c.answer_count + insert_counts.excluded.answer_count,
                "correct_count": accuracy.c.correct_count + insert_counts.excluded.correct_count,
                "updated_at": insert_counts.excluded.updated_at,
            },
        )

    async def record_answers(
        self, connection: AsyncConnection, guild_id: int, answers: Iterable[tuple[str, bool | None]]
    ) -> None:
        """Record one game's `answers` as (question ID, correct), where None is unanswered."""
        answers = list(answers)
        if not answers:
            return
        question_ids = " ".join(dict.fromkeys(question_id for question_id, _ in answers))
        await connection.execute(insert(seen), {"guild_id": guild_id, "question_ids": question_ids})
        await connection.execute(_DELETE_OLD_ROWS, {"guild": guild_id})

        answer_counts = Counter(
            question_id for question_id, is_correct in answers if is_correct is not None
        )
        correct_counts = Counter(question_id for question_id, is_correct in answers if is_correct)
        now = self._clock.now()
        # Sorted, so that two games that end concurrently cannot deadlock.
        rows = [
            {
                "question_id": key,
                "answer_count": count,
                "correct_count": correct_counts[key],
                "updated_at": now,
            }
            for key, count in sorted(answer_counts.items())
        ]
        if rows:
            await connection.execute(self._increment_counts, rows)

    async def load_recency_ranks(
        self, connection: AsyncConnection, guild_id: int
    ) -> dict[str, int]:
        """Return {question ID: rank} for the guild's recent games. Higher is more recent."""
        ranks: dict[str, int] = {}
        for rank, question_ids in enumerate(
            await connection.scalars(_SELECT_RECENT_QUESTIONS, {"guild": guild_id})
        ):
            ranks.update(dict.fromkeys(question_ids.split(), rank))
        return ranks
