"""Parses CSV and other delimited text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from questions.files.cells import Row, normalize_cell
from questions.files.collector import ParseResultBuilder
from questions.files.limits import (
    MAX_CELL_LENGTH,
    MAX_COLUMNS,
    MAX_HEADER_SEARCH_ROWS,
    check_cell_count,
    check_row_count,
)
from questions.files.tabular.rows import find_header, parse_table
from questions.issues import InvalidQuestionError

_DELIMITERS = ",;\t|"
_MAX_LINES_PER_RECORD = 40
_SAMPLE_LENGTH = 256 * 1024


def find_delimiter(text: str) -> str | None:
    """Return the delimiter with which `text` has the best header row, or None without one."""
    scores = {
        delimiter: header_match[0]
        for delimiter in _DELIMITERS
        if (header_match := find_header(_sample_rows(text, delimiter)))
    }
    return max(scores, key=scores.__getitem__, default=None)


def guess_delimiter(text: str) -> str:
    """Return the delimiter that splits the most rows of `text` into the same number of cells."""

    def score_delimiter(delimiter: str) -> tuple[int, int]:
        """Return the row count and width of the most common multi-column width in the sample."""
        widths = Counter(row.width or 0 for row in _sample_rows(text, delimiter))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    return max(_DELIMITERS, key=score_delimiter)


def parse_delimited(text: str, delimiter: str, builder: ParseResultBuilder) -> None:
    """Add the rows of `text` to `builder`, or raise `InvalidQuestionError`."""
    lines = text.split("\n")
    _check_size(lines, delimiter)
    parse_table(list(_iterate_rows(lines, delimiter)), builder)


def _sample_rows(text: str, delimiter: str) -> list[Row]:
    """Parse the first rows of `text`, stopping silently at a parse error."""
    lines = [line[:MAX_CELL_LENGTH] for line in text.lstrip("\n")[:_SAMPLE_LENGTH].split("\n")]
    rows: list[Row] = []
    # A line that is too long with this delimiter may be valid with another.
    with suppress(InvalidQuestionError):
        rows.extend(islice(_iterate_rows(lines, delimiter), MAX_HEADER_SEARCH_ROWS))
    return rows


def _check_size(lines: list[str], delimiter: str) -> None:
    """Enforce the limits before normalizing any cell, so that rejection is fast."""
    cell_count = 0
    for row_count, record in enumerate(filter(any, _iterate_records(lines, delimiter)), 1):
        cell_count += len(record) - record.count("")
        check_row_count(row_count)
        check_cell_count(cell_count)


def _iterate_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Yield the non-empty rows, numbered from 1, with up to `MAX_COLUMNS` normalized cells."""
    for number, record in enumerate(_iterate_records(lines, delimiter), 1):
        if any(record):
            normalized = enumerate(map(normalize_cell, record[:MAX_COLUMNS]))
            if cells := {column: cell for column, cell in normalized if cell}:
                yield Row(number, cells, len(record))


def _iterate_records(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    """Yield each record. An unmatched quotation mark affects only its own line."""
    start = 0
    while start < len(lines):
        line, consumed_count = lines[start], 1
        if '"' not in line:
            yield line.split(delimiter, MAX_COLUMNS)
        elif not line.replace('""', "").strip(delimiter):
            yield []
        else:
            window = (f"{part}\n" for part in lines[start : start + _MAX_LINES_PER_RECORD])
            reader = csv.reader(window, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                yield next(reader)
                consumed_count = reader.line_num
            except csv.Error:
                yield _split_malformed_line(line, delimiter)
        start += consumed_count


def _split_malformed_line(line: str, delimiter: str) -> list[str]:
    """Split `line`, treating quotes that do not enclose a whole cell as literal text."""
    separator = re.escape(delimiter)
    quoted = r'"((?:[^"]|"")*+)"'
    # A quoted cell whose inner quotes are not all doubled. The first of them opens a quotation.
    half_escaped = rf'"(?=[^"]*+(?:""|(?<= )"))((?:(?!{separator}").){{0,2000}}?)"'
    cells = re.finditer(
        rf"(?: *+(?:{quoted}|{half_escaped}) *+|([^{separator}]*+)){separator}", line + delimiter
    )
    return [
        cell[3] or (cell[1] or cell[2] or "").replace('""', '"')
        for cell in islice(cells, MAX_COLUMNS)
    ]
