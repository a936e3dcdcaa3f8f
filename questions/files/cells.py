"""Table rows, and the normalization of cell text."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple, Self

from questions.files.limits import MAX_CELL_LENGTH
from questions.issues import InvalidQuestionError, IssueKind
from questions.normalization import normalize_whitespace

Cells = dict[int, str]
"""A row's non-empty, normalized cells, keyed by column index."""

_HTML_ENTITY_PATTERN = re.compile(r"&#?\w{1,32};")


class Row(NamedTuple):
    """A table row: its 1-based number and its non-empty cells."""

    number: int
    cells: Cells
    width: int | None = None
    """The field count in delimited text, used to detect an extra delimiter."""


class CellErrorText(str):
    """The text that a workbook shows for a failed formula, such as `#N/A`."""

    __slots__ = ()


class MultipartText(str):
    """A cell with several lines, or a JSON array. Its string value joins `parts` with spaces."""

    parts: list[str]

    @classmethod
    def from_parts(cls, parts: Iterable[str]) -> Self:
        """Return the cell that consists of the normalized `parts`."""
        part_list = list(parts)
        cell = cls(" ".join(filter(None, part_list)))
        cell.parts = part_list
        return cell


def normalize_cell(text: str) -> str:
    """Return `text` with normalized whitespace, as `MultipartText` if it has several lines.

    Raises `InvalidQuestionError` if `text` is longer than `MAX_CELL_LENGTH`.
    """
    if len(text) > MAX_CELL_LENGTH:
        raise InvalidQuestionError(IssueKind.CELL_TOO_LONG, limit=MAX_CELL_LENGTH)
    if "\n" in text and "\n" in text.strip():
        return MultipartText.from_parts(filter(None, map(normalize_whitespace, text.split("\n"))))
    return normalize_whitespace(text)


def decode_entities(text: str) -> str:
    """Decode complete HTML entities once. `html.unescape` alone would alter "R&regular"."""
    if "&" not in text or isinstance(text, CellErrorText):
        return text
    if isinstance(text, MultipartText):
        return MultipartText.from_parts(map(decode_entities, text.parts))
    if len(text) > MAX_CELL_LENGTH:
        raise InvalidQuestionError(IssueKind.CELL_TOO_LONG, limit=MAX_CELL_LENGTH)
    return normalize_whitespace(
        _HTML_ENTITY_PATTERN.sub(lambda entity: _decode_entity(entity[0]), text)
    )


def _decode_entity(entity: str) -> str:
    """Decode an HTML entity, leaving it unchanged if it is not recognized as a whole."""
    decoded = html.unescape(entity)
    # A remaining semicolon means that only a prefix matched, as "&not" does in "&notes;".
    return entity if len(decoded) > 1 and decoded.endswith(";") else decoded
