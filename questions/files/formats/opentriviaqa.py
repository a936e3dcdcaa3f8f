"""Parses OpenTriviaQA text: `#Q question`, `^ answer`, then `A option` and so on."""

import re

from engine.trivia.model.question import Source
from questions.files.cells import normalize_cell
from questions.files.collector import ParseResultBuilder, RawQuestion
from questions.files.limits import MAX_ROWS, check_row_count
from questions.files.tabular.answer_key import match_option_text
from questions.issues import InvalidQuestionError, IssueKind

_QUESTION_PATTERN = re.compile(r"^[ \t]*#Q(?=\s)", re.MULTILINE | re.IGNORECASE)
_ANSWER_PATTERN = re.compile(r"^[ \t]*\^", re.MULTILINE)
_OPTION_PATTERN = re.compile(r"^[ \t]*[A-H](?=\s|$)", re.MULTILINE)


def is_opentriviaqa(text: str) -> bool:
    """Return True if the start of `text` has OpenTriviaQA question and answer markers."""
    prefix = text[:8192]
    return bool(_QUESTION_PATTERN.search(prefix) and _ANSWER_PATTERN.search(prefix))


def parse_opentriviaqa(text: str, builder: ParseResultBuilder) -> None:
    """Parse the OpenTriviaQA `text` and add its questions to `builder`."""
    preamble, *blocks = _QUESTION_PATTERN.split(text, MAX_ROWS + 1)
    check_row_count(len(blocks))
    line_number = 1 + preamble.count("\n")
    for block in blocks:
        with builder.open_row(line_number):
            builder.add_question(_parse_block(block))
        line_number += block.count("\n")


def _parse_block(block: str) -> RawQuestion:
    """Parse one OpenTriviaQA question; raise unless its single `^` answer matches an option."""
    question, *answer_sections = _ANSWER_PATTERN.split(block)
    if not answer_sections:
        raise InvalidQuestionError(IssueKind.NO_ANSWER)
    if len(answer_sections) > 1:
        raise InvalidQuestionError(IssueKind.SEVERAL_KEYS)
    # The answer can begin with "A ", so its line is not searched for option markers.
    first_line, _, rest = answer_sections[0].partition("\n")
    answer_continuation, *options = map(normalize_cell, _OPTION_PATTERN.split(rest))
    answer = normalize_cell(f"{first_line} {answer_continuation}")
    if not answer:
        raise InvalidQuestionError(IssueKind.NO_ANSWER)
    correct_indexes = match_option_text(answer, dict(enumerate(options)))
    if not correct_indexes:
        raise InvalidQuestionError(IssueKind.ANSWER_NOT_AN_OPTION, answer=answer)
    return RawQuestion(
        normalize_cell(question),
        options,
        correct_indexes,
        is_ordered=True,
        source=Source.OPENTRIVIAQA,
    )
