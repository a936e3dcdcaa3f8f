"""Converts questions to and from OpenTDB result objects, which exports also use."""

import html
from collections.abc import Mapping
from typing import Any

from engine.trivia.model.question import Difficulty, Question, Source
from questions.factory import build_question
from questions.issues import InvalidQuestionError, IssueKind

_LICENSE = "CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/)"
CREDITS = {
    Source.BUNDLED: "Singularity's own bank, model-written",
    Source.OPENTDB: f"Open Trivia Database (https://opentdb.com), {_LICENSE}; spacing tidied",
    Source.OPENTRIVIAQA: (
        f"OpenTriviaQA (https://github.com/uberspot/OpenTriviaQA), {_LICENSE}; spacing tidied"
    ),
}


def parse_result_object(result: Mapping[str, Any]) -> Question:
    """Convert an HTML-encoded API result to a question, or raise `InvalidQuestionError`."""
    match result:
        case {
            "question": str(text),
            "correct_answer": str(correct_answer),
            "incorrect_answers": list(incorrect_answers),
            "category": str(category),
            "difficulty": "easy" | "medium" | "hard" as difficulty,
        } if all(isinstance(option, str) for option in incorrect_answers):
            return build_question(
                html.unescape(text),
                html.unescape(correct_answer),
                map(html.unescape, incorrect_answers),
                category=html.unescape(category),
                difficulty=Difficulty(difficulty),
                source=Source.OPENTDB,
            )
    raise InvalidQuestionError(IssueKind.NOT_A_QUESTION)


def build_result_object(question: Question) -> dict[str, Any]:
    """Return `question` as a result object in its original language, not encoded.

    The `source` key tells the parser that the text needs no decoding.
    """
    correct_answer, *incorrect_answers = question.original.options
    result: dict[str, Any] = {
        "question": question.original.text,
        "correct_answer": correct_answer,
        "incorrect_answers": incorrect_answers,
        "category": question.category,
        "difficulty": question.difficulty.value,
        "type": "boolean" if question.is_true_false else "multiple",
        "id": question.id,
        "language": question.language,
        "source": question.source.value,
    }
    if question.original.explanation:
        result["explanation"] = question.original.explanation
    if question.picture:
        result["picture"] = question.picture
    if question.source in CREDITS:
        result["credit"] = CREDITS[question.source]
    if question.order:
        result["order"] = [index + 1 for index in question.order]
    return result
