"""Grading of charge answers, duel answers and suggestions."""

from engine.game import RuleViolationError
from engine.trivia.model.events import Answered, Graded
from engine.trivia.model.state import (
    PresentedQuestion,
    Seat,
    TriviaState,
    increment_counts,
)
from engine.trivia.model.violations import ViolationCode


def check_option(presented: PresentedQuestion, option: int) -> None:
    """Raise `RuleViolationError` unless `option` is the index of a displayed option."""
    if not 0 <= option < len(presented[1]):
        raise RuleViolationError(ViolationCode.NO_SUCH_OPTION)


def grade_option(
    event_type: type[Graded],
    state: TriviaState,
    seat: Seat,
    presented: PresentedQuestion,
    option: int | None,
    by_computer: bool,
    duel: int | None = None,
) -> Graded:
    """Grade the displayed `option`, update the seat's counts and return the event.

    `option` is None after a timeout. Moves that the computer makes for a person are not counted.
    """
    index, order = presented
    question = state.pool.get_question(index)
    pick = None if option is None else int(order[option])
    is_correct = pick == 0
    if seat.is_own_move(by_computer):
        if event_type is Answered:
            seat.answers = increment_counts(seat.answers, is_correct)
        else:
            seat.suggestions = increment_counts(seat.suggestions, is_correct)
    return event_type(
        seat=seat.number,
        question=question.id,
        category=question.category,
        right=is_correct,
        pick=pick,
        by_computer=by_computer,
        duel=duel,
    )
