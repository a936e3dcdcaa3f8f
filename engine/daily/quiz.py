"""A day's questions, and the base state of the games that hold them."""

from collections.abc import Iterable
from enum import StrEnum

from pydantic import PrivateAttr

from engine.game import GameState, RuleViolationError
from engine.trivia.model.compact_question import CompactQuestion
from engine.trivia.model.question import Difficulty
from engine.trivia.model.question_pool import QuestionPool

REQUESTED_COUNTS = {Difficulty.EASY: 2, Difficulty.MEDIUM: 2, Difficulty.HARD: 1}
QUESTION_COUNT = sum(REQUESTED_COUNTS.values())


class ViolationCode(StrEnum):
    """The reasons for which the daily quiz rejects a command."""

    TOO_FEW_QUESTIONS = "too_few_questions"
    STALE_QUESTION = "stale_question"
    NO_SUCH_OPTION = "no_such_option"


class QuizState(GameState):
    """A state whose static data is one day's questions, in the order of play."""

    day: int
    """The local date, as `date.toordinal` returns it."""
    _quiz: QuestionPool | None = PrivateAttr(default=None)

    def get_static_data(self) -> QuestionPool | None:
        """Return the questions, or None if none were dealt."""
        return self._quiz

    def set_static_data(self, static_data: QuestionPool) -> None:
        """Attach the questions in `static_data`."""
        self._quiz = static_data

    @property
    def quiz(self) -> QuestionPool:
        """The questions, which must have been dealt."""
        assert self._quiz is not None
        return self._quiz


def build_quiz(candidates: Iterable[CompactQuestion]) -> QuestionPool:
    """Return `QUESTION_COUNT` of `candidates` in ascending difficulty, or raise a violation.

    It prefers four options, then `REQUESTED_COUNTS` of each difficulty, then earlier candidates.
    """
    missing_counts = dict(REQUESTED_COUNTS)
    selected, surplus = [], []
    for question in sorted(candidates, key=lambda question: not question.is_duel_eligible):
        if question.is_duel_eligible and missing_counts[question.difficulty]:
            missing_counts[question.difficulty] -= 1
            selected.append(question)
        else:
            surplus.append(question)
    questions = [*selected, *surplus][:QUESTION_COUNT]
    if len(questions) < QUESTION_COUNT:
        raise RuleViolationError(ViolationCode.TOO_FEW_QUESTIONS, required_count=QUESTION_COUNT)
    questions.sort(key=lambda question: list(Difficulty).index(question.difficulty))
    return QuestionPool(questions=tuple(questions))
