"""Parses questions typed as lines: Aiken's `ANSWER: B`, or a star on the correct option."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from questions.files.cells import decode_entities, normalize_cell
from questions.files.collector import ParseResultBuilder, RawQuestion
from questions.files.labels import find_opposite_answer
from questions.files.limits import check_row_count
from questions.files.tabular.answer_column import AnswerKey, infer_answer_column
from questions.files.tabular.header import KeyHints, normalize_heading, parse_option_number
from questions.files.tabular.heading_names import (
    ANSWER_HEADING_PATTERN,
    EXPLANATION_HEADING_PATTERN,
)
from questions.files.tabular.option_lists import remove_labels
from questions.issues import InvalidQuestionError, IssueKind

_OPTION_PATTERN = re.compile(r"(?:- )?(\*{0,2}) ?\(?([A-Ha-h])(?:\) ?|[.:] )(.+)")
_ANSWER_NAME_PATTERN = re.compile(f"{ANSWER_HEADING_PATTERN}|ans|key|solution")
_EXPLANATION_NAME_PATTERN = re.compile(f"{EXPLANATION_HEADING_PATTERN}|feedback")
_MARKED_PATTERN = re.compile(
    r"\*\*(.+)\*\*|\*([^*]+)\*|[*✓✔✅]\ufe0f? ?(.+)|(.+?) ?(?:[*✓✔✅]\ufe0f?|\((?i:correct|\*)\))"
)
_BULLET_PATTERN = re.compile(r"[-*•] ")
_NUMBERING_PATTERN = re.compile(r"(?:(?:Q|Question) ?[0-9]*[.):]|[0-9]{1,6}[.)]) ", re.IGNORECASE)
_MAX_FIELD_NAME_LENGTH = 30


@dataclass(slots=True)
class _Block:
    line_number: int
    text_lines: list[str]
    options: dict[int, str] = field(default_factory=dict)
    answer: str = ""
    explanation: str = ""
    is_labeled: bool = False


def is_plain_text_quiz(text: str) -> bool:
    """Return True if the start of `text` has options with an answer line or a marked option."""
    return any(
        len(block.options) > 1 and _build_answer_key(block).answer
        for block in _iterate_blocks(text[:16384])
    )


def parse_plain_text(text: str, builder: ParseResultBuilder) -> None:
    """Add the questions of `text` to `builder`, skipping a title and removing any numbering."""
    blocks = []
    for count, block in enumerate(_iterate_blocks(text), 1):
        check_row_count(count)
        blocks.append(block)
    if len(blocks) > 1 and not (
        blocks[0].options or blocks[0].answer or "?" in blocks[0].text_lines[0]
    ):
        del blocks[0]  # a title
    keys = list(map(_build_answer_key, blocks))
    answer_column = infer_answer_column(keys, KeyHints(), builder)
    numberings = [_NUMBERING_PATTERN.match(block.text_lines[0]) for block in blocks]
    is_numbered = 2 * sum(map(bool, numberings)) > len(blocks)
    for block, key, numbering in zip(blocks, keys, numberings, strict=True):
        with builder.open_row(block.line_number):
            if not (key.options or key.error_kind or find_opposite_answer(key.answer)):
                raise InvalidQuestionError(IssueKind.NOT_MULTIPLE_CHOICE)
            start = numbering.end() if numbering and is_numbered else 0
            question_text = " ".join(block.text_lines)[start:]
            builder.add_question(
                RawQuestion(
                    question_text,
                    *answer_column.resolve_options(key),
                    explanation=block.explanation,
                )
            )


def _iterate_blocks(text: str) -> Iterator[_Block]:
    """Yield each question. Labeled options need no blank line between questions."""
    lines = [decode_entities(normalize_cell(line)) for line in text.split("\n")]
    block: _Block | None = None
    follows_blank = False
    for index, line in enumerate(lines):
        if line and not (
            block and _extend_block(block, line, lines[index + 1 : index + 4], follows_blank)
        ):
            if block:
                yield block
            block = _Block(index + 1, [line])
        follows_blank = not line
    if block:
        yield block


def _extend_block(block: _Block, line: str, next_lines: list[str], follows_blank: bool) -> bool:
    """Add `line` to `block`. Return False if it starts the next question instead."""
    name, value = _split_field(line)
    if _ANSWER_NAME_PATTERN.fullmatch(name) and not block.answer:
        block.answer = value
        return True
    if _EXPLANATION_NAME_PATTERN.fullmatch(name):
        block.explanation = value
        return True
    if block.answer or block.explanation:
        return False
    last_number = max(block.options, default=0) if len(block.options) < 9 else len(block.options)
    number, option = _parse_labeled_option(line)
    next_number = _parse_labeled_option(next(filter(None, next_lines), ""))[0]
    if block.is_labeled:
        if number > last_number:
            block.options[number] = option
        elif follows_blank or not _precedes_rest_of_block(next_lines, last_number):
            return False
        else:
            block.options[last_number] += f" {line}"
    elif (number, next_number) == (1, 2) and len(block.options) < 9:
        # The lines so far were a question of several lines, not unlabeled options.
        block.text_lines += block.options.values()
        block.options, block.is_labeled = {1: option}, True
    elif follows_blank:
        return False
    else:
        block.options[last_number + 1] = line
    return True


def _precedes_rest_of_block(next_lines: list[str], last_number: int) -> bool:
    """Return whether the next line is the option after `last_number` or an answer field."""
    next_line = next_lines[0] if next_lines else ""
    return _parse_labeled_option(next_line)[0] == last_number + 1 or bool(
        _ANSWER_NAME_PATTERN.fullmatch(_split_field(next_line)[0])
    )


def _split_field(line: str) -> tuple[str, str]:
    """Return (normalized name, value) for a line such as "ANSWER: B", or empty strings."""
    name, separator, value = line.partition(":")
    if not separator or len(name) > _MAX_FIELD_NAME_LENGTH:
        return "", ""
    return normalize_heading(name), (value.strip("* ") if "**" in name else value.strip())


def _parse_labeled_option(line: str) -> tuple[int, str]:
    """Return (option number, text with any leading star), or (0, "") for another line."""
    match = _OPTION_PATTERN.fullmatch(line)
    return (parse_option_number(match[2].lower()), match[1] + match[3]) if match else (0, "")


def _build_answer_key(block: _Block) -> AnswerKey:
    """Build the key from the answer line or the marked option, stripping bullets and labels.

    If several options are marked, the key has only an `error_kind`.
    """
    options = block.options
    if options and all(map(_BULLET_PATTERN.match, options.values())):
        options = {number: option[2:] for number, option in options.items()}
    if block.answer:
        return AnswerKey(block.answer, remove_labels(options) or options, [])
    marked = {
        number: match[match.lastindex or 0]
        for number, option in options.items()
        if (match := _MARKED_PATTERN.fullmatch(option))
    }
    if len(marked) > 1:
        # A star can be part of an option, as in "A*", and two questions can lack a blank line.
        return AnswerKey("", {}, [], IssueKind.SEVERAL_MARKED)
    options = options | marked
    answer = f"Option {next(iter(marked))}" if marked else ""
    unlabeled = remove_labels(options)
    return AnswerKey(
        answer, unlabeled if unlabeled and list(unlabeled) == list(options) else options, []
    )
