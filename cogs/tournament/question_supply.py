"""Selects the questions of a round's tables: shared ones for charge, and their own for duels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.question_bank.service import QuestionService
from cogs.tournament.game_type import Night
from engine.rng import create_rng
from engine.trivia.model.compact_question import CompactQuestion, QuestionBatch
from engine.trivia.model.question import Difficulty
from engine.trivia.model.question_pool import QuestionPool, get_requested_counts
from engine.trivia.model.state import TriviaState

# Small batches, restocked on demand, divide a short supply fairly between the tables.
CHARGE_QUESTIONS_PER_BATCH = 240
DUEL_QUESTIONS_PER_BATCH = 60
_RESTOCK_QUESTION_COUNT = 40
_MIN_NEW_QUESTIONS = 10
"""With fewer new questions than this, the supply counts as exhausted, and questions repeat."""


@dataclass(eq=False, kw_only=True)
class RoundQuestionSupply:
    """Selects batches for the tables of a night's current round."""

    question_service: QuestionService
    night: Night
    earlier_ids: set[str]
    """The questions that earlier rounds have shown."""

    async def select_batch(
        self, table: TriviaState, siblings: Sequence[TriviaState]
    ) -> QuestionBatch:
        """Return the first or next batch of `table`. `siblings` are the round's existing tables."""
        pool = table.get_static_data() or QuestionPool()
        own_ids = {question.id for question in pool.questions}
        round_ids = own_ids | {
            question.id for sibling in siblings for question in sibling.pool.questions
        }
        charge_batch = duel_batch = QuestionBatch(selected=())
        unseen_counts = [
            (pool.masks.charge & ~int(seat.seen_mask, 16)).bit_count() for seat in table.seats
        ]
        if min(unseen_counts, default=0) <= _RESTOCK_QUESTION_COUNT:
            charge_batch = _copy_charge_questions(siblings, own_ids)
            if not _list_questions(charge_batch):
                counts = get_requested_counts(table.selection)
                charge_batch = await self._select_questions(
                    table, counts, CHARGE_QUESTIONS_PER_BATCH, round_ids, round_ids
                )
        if (
            pool.masks.duel & ~int(table.duel_seen_mask, 16)
        ).bit_count() <= _RESTOCK_QUESTION_COUNT:
            charge_ids = {question.id for question in _list_questions(charge_batch)}
            difficulty = table.selection.difficulty
            duel_batch = await self._select_questions(
                table,
                dict.fromkeys([difficulty] if difficulty else Difficulty, 1),
                DUEL_QUESTIONS_PER_BATCH,
                round_ids | charge_ids,
                own_ids | charge_ids,
            )
        duel_ids = frozenset(question.id for question in _filter_duel(_list_questions(duel_batch)))
        return QuestionBatch(
            selected=(*charge_batch.selected, *_filter_duel(duel_batch.selected)),
            fallback=(*charge_batch.fallback, *_filter_duel(duel_batch.fallback)),
            recent_ids=charge_batch.recent_ids | duel_batch.recent_ids,
            # If the charge questions took the whole bank, a new pool reserves some of them.
            duel_ids=duel_ids if duel_ids or own_ids else None,
        )

    async def _select_questions(
        self,
        table: TriviaState,
        weights: Mapping[Difficulty, int],
        size: int,
        excluded_ids: set[str],
        always_excluded_ids: Collection[str],
    ) -> QuestionBatch:
        """Select about `size` questions, relaxing the exclusions if the supply is exhausted."""
        total_weight = sum(weights.values())
        languages = {participant.language for participant in self.night.participants.values()}
        for exclude in (excluded_ids | self.earlier_ids, excluded_ids, always_excluded_ids):
            batch = await self.question_service.select_questions(
                self.night.guild_id,
                table.selection,
                {level: size * weight // total_weight for level, weight in weights.items()},
                sorted(languages) or [self.night.language],
                create_rng(table.seed, len(exclude)).getrandbits(62),
                exclude,
            )
            if len(_filter_duel(_list_questions(batch))) >= _MIN_NEW_QUESTIONS:
                break
        return batch


def _copy_charge_questions(siblings: Iterable[TriviaState], own_ids: set[str]) -> QuestionBatch:
    """Return the charge questions of the best-stocked sibling, without those in `own_ids`."""
    pools = (sibling.pool for sibling in siblings)
    pool = max(pools, key=lambda other: other.masks.charge.bit_count(), default=QuestionPool())

    def list_masked(mask: int) -> tuple[CompactQuestion, ...]:
        """Return the pool's charge questions in `mask`, excluding `own_ids`."""
        mask &= pool.masks.charge
        return tuple(
            question
            for index, question in enumerate(pool.questions)
            if mask >> index & 1 and question.id not in own_ids
        )

    return QuestionBatch(
        selected=list_masked(pool.masks.selected),
        fallback=list_masked(~pool.masks.selected),
        recent_ids=frozenset(question.id for question in list_masked(pool.masks.recent)),
    )


def _list_questions(batch: QuestionBatch) -> tuple[CompactQuestion, ...]:
    """Return the batch's selected questions followed by its fallback questions."""
    return *batch.selected, *batch.fallback


def _filter_duel(questions: Iterable[CompactQuestion]) -> list[CompactQuestion]:
    """Return the questions that are eligible for duels."""
    return [question for question in questions if question.is_duel_eligible]
