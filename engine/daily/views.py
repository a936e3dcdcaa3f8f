"""What the player of an attempt may see. A correct option appears only with its outcome."""

from typing import NamedTuple

from engine.daily.attempt import AttemptState, RecordedAnswer
from engine.trivia.views.view_models import QuestionView


class AnswerView(NamedTuple):
    """A closed question with its outcome, in one language."""

    question: QuestionView
    answer: RecordedAnswer
    picked_option: str | None
    correct_option: str
    explanation: str


def find_open_question(state: AttemptState, language: str) -> QuestionView | None:
    """Return the open question in `language`, or None between questions."""
    if state.shown_at is None:
        return None
    return _build_question_view(state, len(state.answers), language)


def get_answer_view(state: AttemptState, index: int, language: str) -> AnswerView:
    """Return the outcome of question `index`. Raises `IndexError` if it has none yet."""
    answer = state.answers[index]
    text = state.quiz.get_question(index).get_translation(language)
    return AnswerView(
        _build_question_view(state, index, language),
        answer,
        None if answer.pick is None else text.options[answer.pick],
        text.options[0],
        text.explanation,
    )


def _build_question_view(state: AttemptState, index: int, language: str) -> QuestionView:
    """Build the question's view with ordered options, in `language` or else its original."""
    question = state.quiz.get_question(index)
    if language not in question.languages:
        language = question.language
    text = question.get_translation(language)
    return QuestionView(
        id=question.id,
        text=text.text,
        options=tuple(text.options[option] for option in state.compute_option_order(index)),
        category=question.category,
        difficulty=question.difficulty,
        source=question.source,
        language=language,
        is_translated=language != question.language,
        picture=question.picture,
    )
