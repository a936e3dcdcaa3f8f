"""Validates and constructs questions from any source."""

import hashlib
from collections.abc import Iterable, Sequence

from engine.trivia.model.question import (
    MAX_EXPLANATION_LENGTH,
    MAX_OPTION_LENGTH,
    MAX_OPTIONS,
    MAX_QUESTION_LENGTH,
    Difficulty,
    Question,
    QuestionText,
    Source,
)
from questions.issues import InvalidQuestionError, IssueKind
from questions.normalization import fold_case, normalize_whitespace
from questions.option_order import find_fixed_order, find_true_false_order

__all__ = [
    "InvalidQuestionError",
    "build_question",
    "build_question_text",
    "compute_question_id",
    "with_option_order",
    "with_picture",
]


def compute_question_id(text: str, correct_answer: str) -> str:
    """Return a 16-digit hex hash of the text and answer, ignoring case and whitespace."""
    parts = (
        fold_case(normalize_whitespace(part)).replace(" ", "") for part in (text, correct_answer)
    )
    return hashlib.blake2b("\n".join(parts).encode(), digest_size=8).hexdigest()


def build_question_text(
    text: str, correct_answer: str, incorrect_answers: Iterable[str], explanation: str = ""
) -> QuestionText:
    """Return normalized text and options, omitting blank incorrect answers.

    `explanation` is truncated to `MAX_EXPLANATION_LENGTH`.
    Raises `InvalidQuestionError` if a part is missing, repeated or over a limit.
    """
    text, correct_answer = normalize_whitespace(text), normalize_whitespace(correct_answer)
    options = (correct_answer, *filter(None, map(normalize_whitespace, incorrect_answers)))
    if not text:
        raise InvalidQuestionError(IssueKind.NO_TEXT)
    if not correct_answer:
        raise InvalidQuestionError(IssueKind.NO_ANSWER)
    if len(options) == 1:
        raise InvalidQuestionError(IssueKind.NO_WRONG_OPTION)
    if len(options) > MAX_OPTIONS:
        raise InvalidQuestionError(
            IssueKind.TOO_MANY_OPTIONS, count=len(options), limit=MAX_OPTIONS
        )
    if len(text) > MAX_QUESTION_LENGTH:
        raise InvalidQuestionError(
            IssueKind.QUESTION_TOO_LONG, length=len(text), limit=MAX_QUESTION_LENGTH
        )
    for option in options:
        if len(option) > MAX_OPTION_LENGTH:
            raise InvalidQuestionError(
                IssueKind.OPTION_TOO_LONG, length=len(option), limit=MAX_OPTION_LENGTH
            )
        if options.count(option) > 1:
            raise InvalidQuestionError(IssueKind.REPEATED_OPTION, option=option)
    explanation = explanation and normalize_whitespace(explanation)
    if len(explanation) > MAX_EXPLANATION_LENGTH:
        explanation = f"{explanation[: MAX_EXPLANATION_LENGTH - 1]}…"
    return QuestionText(text=text, options=options, explanation=explanation)


def build_question(
    text: str,
    correct_answer: str,
    incorrect_answers: Iterable[str],
    explanation: str = "",
    *,
    category: str,
    difficulty: Difficulty,
    source: Source,
    language: str = "en",
    correct_index: int | None = None,
) -> Question:
    """Return a validated question, or raise `InvalidQuestionError`.

    If the author's option order is known, `incorrect_answers` is in that order and `correct_index`
    is the correct answer's index among all options.
    """
    question_text = build_question_text(text, correct_answer, incorrect_answers, explanation)
    true_false_indexes = find_true_false_order(question_text.options)
    return Question(
        id=compute_question_id(question_text.text, question_text.options[0]),
        category=normalize_whitespace(category),
        difficulty=difficulty,
        source=source,
        language=language,
        wordings={language: question_text},
        order=true_false_indexes
        or find_fixed_order(question_text.text, question_text.options, correct_index),
        is_true_false=true_false_indexes is not None,
    )


def with_option_order(question: Question, order: Sequence[int]) -> Question:
    """Return a copy of `question` whose options always appear in `order`.

    Raises `InvalidQuestionError` unless `order` is a permutation of the option indexes.
    """
    option_count = len(question.original.options)
    if sorted(order) != list(range(option_count)):
        raise InvalidQuestionError(IssueKind.BAD_ORDER, count=option_count)
    return question.model_copy(update={"order": tuple(order)})


def with_picture(question: Question, picture: str) -> Question:
    """Return a copy of `question` with `picture`, which also changes its ID."""
    question_id = hashlib.blake2b(f"{question.id}\n{picture}".encode(), digest_size=8).hexdigest()
    return question.model_copy(update={"id": question_id, "picture": picture})
