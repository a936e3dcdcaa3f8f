"""A game's question pool: its size, and the questions reserved for duels."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import msgspec
from pydantic import Field

from engine.game import RuleViolationError, StaticData
from engine.trivia.model.compact_question import CompactQuestion, CompactQuestions, QuestionBatch
from engine.trivia.model.question import MAX_OPTIONS, Difficulty, Question, QuestionFilter, Source
from engine.trivia.model.tuning import MIN_SEATS
from engine.trivia.model.violations import ViolationCode

EASY, MEDIUM, HARD = Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD

MIN_POOL_QUESTIONS = 2
MAX_POOL_QUESTIONS = 3000
_QUESTIONS_PER_RESERVATION = 3
"""One eligible question in this many is reserved for duels."""
# Most simulated games need no more; see `p90_questions` in `simulate trivia`.
_QUESTIONS_PER_SEAT = 40
_DIFFICULTY_BY_INITIAL = {difficulty.value[0]: difficulty for difficulty in Difficulty}

# An average player answers about 70% of the default cycle correctly.
_DEFAULT_DIFFICULTY_CYCLE = (EASY, MEDIUM, EASY, EASY, MEDIUM, EASY, HARD, EASY, MEDIUM, EASY)

# Every game fetches easy questions, in case low accuracy triggers easing. A mixed game also needs
# enough hard ones for all the duels of a strong table.
_REQUESTED_COUNTS = {
    None: {EASY: 270, MEDIUM: 150, HARD: 180},
    EASY: {EASY: 600, MEDIUM: 0, HARD: 0},
    MEDIUM: {EASY: 220, MEDIUM: 380, HARD: 0},
    HARD: {EASY: 260, MEDIUM: 0, HARD: 340},
}


def get_requested_counts(selection: QuestionFilter) -> dict[Difficulty, int]:
    """Return the number of questions to fetch for a game, by difficulty."""
    return dict(_REQUESTED_COUNTS[selection.difficulty])


def estimate_question_count(seat_count: int) -> int:
    """Return how many questions a game of `seat_count` seats needs to avoid repeats."""
    return _QUESTIONS_PER_SEAT * max(seat_count, MIN_SEATS)


def get_difficulty_cycle(selection: QuestionFilter) -> tuple[Difficulty, ...]:
    """Return the repeating sequence of difficulties for `selection`."""
    return (selection.difficulty,) if selection.difficulty else _DEFAULT_DIFFICULTY_CYCLE


@dataclass(frozen=True, slots=True)
class QuestionMasks:
    """Subsets of the pool as bit masks, so that selection never iterates over the pool."""

    charge: int
    duel: int
    selected: int
    pack: int
    recent: int
    four_options: int
    true_false: int
    difficulty: dict[Difficulty, int]
    language: dict[str, int]


class QuestionPool(StaticData):
    """One game's questions. It is append-only, so an index is stable for the whole game."""

    fragment_format = Question.document_format

    questions: CompactQuestions = ()
    selected_mask: str = Field(default="0", alias="selected")
    """One bit per question, in hexadecimal.

    An object per question would cost 140 MB for 500 games.
    """
    duel_mask: str = Field(default="0", alias="for_duels")
    recent_mask: str = "0"
    """The questions that the guild's recent games have shown."""

    def split_fragments(self) -> tuple[str, Sequence[str]]:
        """Make each question's body a fragment. Its calibrated difficulty stays with the game."""
        fields = self.model_dump(mode="json", exclude={"questions"})
        fields["difficulties"] = "".join(question.difficulty[0] for question in self.questions)
        return msgspec.json.encode(fields).decode(), [question.body for question in self.questions]

    @classmethod
    def join_fragments(cls, document: str, fragments: Sequence[str]) -> Self:
        """Invert `split_fragments`."""
        fields = msgspec.json.decode(document)
        fields["questions"] = [
            CompactQuestion.from_json_interned(body, _DIFFICULTY_BY_INITIAL[initial])
            for body, initial in zip(fragments, fields["difficulties"], strict=True)
        ]
        del fields["difficulties"]
        return cls.model_validate(fields)

    def get_question(self, index: int) -> CompactQuestion:
        """Return the question at `index`."""
        return self.questions[index]

    def find_question(self, question_id: str) -> CompactQuestion | None:
        """Return the question with `question_id`, or None."""
        return next((question for question in self.questions if question.id == question_id), None)

    @cached_property
    def masks(self) -> QuestionMasks:
        """The pool's subsets as bit masks, computed on first access."""

        def build_mask(predicate: Callable[[CompactQuestion], bool]) -> int:
            """Return a bitmask with bit i set if question i satisfies `predicate`."""
            return sum(
                1 << index for index, question in enumerate(self.questions) if predicate(question)
            )

        difficulty = dict.fromkeys(Difficulty, 0)
        language: dict[str, int] = {}
        for index, question in enumerate(self.questions):
            difficulty[question.difficulty] |= 1 << index
            for language_code in question.languages:
                language[language_code] = language.get(language_code, 0) | 1 << index
        return QuestionMasks(
            charge=(1 << len(self.questions)) - 1 & ~int(self.duel_mask, 16),
            duel=int(self.duel_mask, 16),
            selected=int(self.selected_mask, 16),
            pack=build_mask(lambda question: question.source is Source.PACK),
            recent=int(self.recent_mask, 16),
            four_options=build_mask(lambda question: question.is_duel_eligible),
            true_false=build_mask(_is_true_false),
            difficulty=difficulty,
            language=language,
        )


def build_pool(
    batch: QuestionBatch, selection: QuestionFilter, true_false_share: float
) -> QuestionPool:
    """Return a game's initial pool; raise `RuleViolationError` if `batch` is unplayable."""
    pool = extend_pool(QuestionPool(), batch, selection, true_false_share)
    questions = [*batch.selected, *(() if selection.alone else batch.fallback)]
    if questions and not any(question.is_duel_eligible for question in questions):
        raise RuleViolationError(ViolationCode.NO_DUEL_QUESTIONS, options=MAX_OPTIONS)
    if len(pool.questions) < MIN_POOL_QUESTIONS:
        raise RuleViolationError(
            ViolationCode.TOO_FEW_QUESTIONS, need=MIN_POOL_QUESTIONS, have=len(pool.questions)
        )
    # Only possible if `MAX_POOL_QUESTIONS` excluded every duel question.
    if not pool.masks.duel:
        raise RuleViolationError(ViolationCode.NO_DUEL_QUESTIONS, options=MAX_OPTIONS)
    return pool


def extend_pool(
    pool: QuestionPool, batch: QuestionBatch, selection: QuestionFilter, true_false_share: float
) -> QuestionPool:
    """Return `pool` plus new `batch` questions, capped by size and `true_false_share`.

    Those in `batch.duel_ids`, by default a third of the four-option ones, are reserved for duels.
    """
    known_ids = {question.id for question in pool.questions}
    new_questions: dict[str, CompactQuestion] = {}
    for question in (*batch.selected, *(() if selection.alone else batch.fallback)):
        if (
            question.id not in known_ids
            and len(known_ids) + len(new_questions) < MAX_POOL_QUESTIONS
        ):
            new_questions.setdefault(question.id, question)
    selected_ids = {question.id for question in batch.selected}
    duel_ids = (
        _reserve_for_duels(list(new_questions.values()), selected_ids, selection)
        if batch.duel_ids is None
        else new_questions.keys() & batch.duel_ids
    )

    # A pack is included in full. The bank's True/False questions beyond `true_false_share` are
    # excluded, because they would all appear after the others were used.
    multiple_choice_count = sum(
        not _is_true_false(question) for question in new_questions.values()
    ) - len(duel_ids)
    true_false_capacity = multiple_choice_count * true_false_share / (1 - true_false_share)
    questions = list(pool.questions)
    selected_mask, duel_mask, recent_mask = pool.masks.selected, pool.masks.duel, pool.masks.recent
    for question_id, question in new_questions.items():
        if _is_true_false(question) and question.source is not Source.PACK:
            true_false_capacity -= 1
            if true_false_capacity < 0:
                continue
        selected_mask |= (question_id in selected_ids) << len(questions)
        duel_mask |= (question_id in duel_ids) << len(questions)
        recent_mask |= (question_id in batch.recent_ids) << len(questions)
        questions.append(question)
    return QuestionPool(
        questions=tuple(questions),
        selected_mask=f"{selected_mask:x}",
        duel_mask=f"{duel_mask:x}",
        recent_mask=f"{recent_mask:x}",
    )


def _reserve_for_duels(
    questions: list[CompactQuestion], selected_ids: set[str], selection: QuestionFilter
) -> set[str]:
    """Return the IDs of every third four-option question in each group usable in duels.

    If that yields too few, return those of every third four-option question in `questions`.
    """
    eligible = [question for question in questions if question.is_duel_eligible]
    groups = defaultdict(list)
    for question in eligible:
        is_selected = question.id in selected_ids
        if question.difficulty in get_difficulty_cycle(selection) or (
            is_selected and selection.packs
        ):
            groups[is_selected, question.difficulty, question.languages].append(question.id)
    duel_ids = {
        question_id
        for group in groups.values()
        for question_id in group[_QUESTIONS_PER_RESERVATION - 1 :: _QUESTIONS_PER_RESERVATION]
    }
    # Too few matched, so reserve from all eligible questions.
    if len(duel_ids) * 3 * _QUESTIONS_PER_RESERVATION < len(eligible):
        return {question.id for question in eligible[::_QUESTIONS_PER_RESERVATION]}
    return duel_ids


def _is_true_false(question: CompactQuestion) -> bool:
    """Return whether `question` has exactly two options."""
    return question.option_count == 2
