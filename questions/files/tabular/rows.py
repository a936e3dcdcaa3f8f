"""Parses the rows under a header, from a workbook, delimited text or JSON."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from engine.trivia.model.question import MAX_OPTIONS, Source
from questions.files.cells import CellErrorText, Cells, Row, decode_entities
from questions.files.collector import ParseResultBuilder, RawQuestion
from questions.files.labels import find_opposite_answer
from questions.files.limits import MAX_HEADER_SEARCH_ROWS
from questions.files.parse_result import ColumnSample
from questions.files.read_options import KeyConvention
from questions.files.tabular.answer_column import AnswerColumn, AnswerKey, infer_answer_column
from questions.files.tabular.header import (
    Header,
    build_mapped_header,
    count_recognized_headings,
    normalize_heading,
    parse_header,
)
from questions.files.tabular.heading_names import ColumnRole
from questions.files.tabular.option_lists import ListSplitter, remove_labels
from questions.issues import InvalidQuestionError, IssueKind

_QUIZIZZ_INSTRUCTIONS_PREFIX = "text of the question"
_UNSUPPORTED_QUESTION_TYPES = {"poll", "openended", "fillintheblank", "draw", "wordcloud"}
_SEPARATOR_CELL_PATTERN = re.compile(":?-{3,}:?")
_ABOUT_ENTITIES_PATTERN = re.compile(r"(?=.*\b(html|xml)).*\b(entit|entidad)", re.IGNORECASE)
_SOURCES_BY_VALUE = {source.value: source for source in Source}
_MAX_SAMPLE_LENGTH = 100


def find_header(rows: Sequence[Row]) -> tuple[int, int] | None:
    """Return (heading count, row index) of the header row, or None.

    A header needs at least two headings; a single "Questions" cell is a title.
    """
    scores = [count_recognized_headings(row.cells) for row in rows[:MAX_HEADER_SEARCH_ROWS]]
    best_score = max(scores, default=0)
    # A title or a note can match two headings by chance, but not three.
    index = next((i for i, score in enumerate(scores) if score >= min(best_score, 3)), 0)
    return (scores[index], index) if best_score > 1 else None


def parse_table(rows: Sequence[Row], builder: ParseResultBuilder) -> None:
    """Find the header, and add the sheet's column layout, questions and issues to `builder`.

    Raises `InvalidQuestionError` if the columns are unknown.
    """
    header_match = find_header(rows)
    index = header_match[1] if header_match else _find_first_table_row(rows)
    if index is None:
        raise InvalidQuestionError(IssueKind.NO_HEADER)
    header_row, body = rows[index], rows[index + 1 :]
    record_columns(header_row.cells, body, builder)
    mapping = builder.options.columns
    if not (header_match or mapping):
        raise InvalidQuestionError(IssueKind.NO_HEADER)
    if mapping and not mapping.has_header:
        header_row, body = header_row._replace(cells={}), rows[index:]
    header = _include_unnamed_columns(resolve_header(header_row.cells, builder), body)
    if header_row.width:
        header = replace(header, width=max(header_row.width, max(header.content_columns) + 1))
    question_rows = _filter_question_rows(body, header)
    if not header.is_export:
        question_rows = (_decode_row_entities(row, header) for row in question_rows)
    row_list = list(question_rows)
    add_rows(row_list, header, builder)
    if anchored_pictures := builder.picture_resolver.anchored_pictures:
        # A picture in or above the header is a logo.
        for number in anchored_pictures.keys() - {row.number for row in row_list}:
            if number > header_row.number:
                with builder.open_row(number):
                    raise InvalidQuestionError(IssueKind.PICTURE_WITHOUT_QUESTION)


def record_columns(headings: Cells, body: Sequence[Row], builder: ParseResultBuilder) -> None:
    """Describe the table's columns in `builder.layout`, unless a longer table is described."""
    if builder.layout.columns and len(body) <= builder.layout.row_count:
        return
    examples: Cells = {}
    for row in reversed(body[:MAX_HEADER_SEARCH_ROWS]):
        examples |= row.cells
    builder.layout.row_count = len(body)
    builder.layout.mapping = None
    builder.layout.columns = [
        ColumnSample(
            index,
            headings.get(index, "")[:_MAX_SAMPLE_LENGTH],
            examples.get(index, "")[:_MAX_SAMPLE_LENGTH],
        )
        for index in sorted(headings.keys() | examples.keys())
    ]


def resolve_header(headings: Cells, builder: ParseResultBuilder) -> Header:
    """Return the header that the host's column mapping defines, or else `headings`.

    Records the mapping in `builder.layout`. Raises `InvalidQuestionError` if no column has the
    answer and the first option is not declared correct.
    """
    mapping = builder.options.columns
    header = build_mapped_header(headings, mapping) if mapping else parse_header(headings)
    builder.layout.mapping = builder.layout.mapping or mapping or header.to_mapping()
    if ColumnRole.ANSWER not in header.columns:
        builder.layout.is_key_uncertain |= len(header.content_columns) > 1
        if builder.options.key_convention is not KeyConvention.FIRST:
            raise InvalidQuestionError(IssueKind.NO_ANSWER_COLUMN)
    return header


def add_rows(rows: Sequence[Row], header: Header, builder: ParseResultBuilder) -> None:
    """Infer the key convention from all of `rows`, add each to `builder`, and clear its cells.

    Raises `InvalidQuestionError` if the table has no options and no True/False answer.
    """
    splitters = {
        role: ListSplitter.from_cells([row.cells[index] for row in rows if index in row.cells])
        for role in (ColumnRole.WRONG_LIST, ColumnRole.OPTION_LIST)
        if (index := header.columns.get(role)) is not None
    }
    keys = [_parse_answer_key(row.cells, header, splitters) for row in rows]
    if not (
        header.option_columns
        or header.incorrect_columns
        or splitters
        or any(find_opposite_answer(key.answer) for key in keys)
    ):
        raise InvalidQuestionError(IssueKind.NO_OPTION_COLUMNS)
    answer_column = infer_answer_column(keys, header.key_hints, builder)
    for row, key in zip(rows, keys, strict=True):
        with builder.open_row(row.number):
            if header.width and max(row.cells) >= header.width:
                raise InvalidQuestionError(IssueKind.EXTRA_CELLS)
            builder.add_question(_build_raw_question(row.cells, header, answer_column, key))
        # Otherwise a large file's rows and its questions would be in memory together.
        row.cells.clear()
        key.options.clear()
        key.candidates.clear()


def _find_first_table_row(rows: Sequence[Row]) -> int | None:
    """Return the index of the first row that is not a title, or None without a table."""
    widths = [len(row.cells) for row in rows[:MAX_HEADER_SEARCH_ROWS]]
    min_width = max(2, min(3, max(widths, default=0)))
    return next((index for index, width in enumerate(widths) if width >= min_width), None)


def _include_unnamed_columns(header: Header, rows: Sequence[Row]) -> Header:
    """Extend a plural heading such as "Options" over the filled, unnamed columns after it."""
    for role, min_count in (
        (ColumnRole.OPTION_LIST, MAX_OPTIONS),
        (ColumnRole.WRONG_LIST, MAX_OPTIONS - 1),
    ):
        start = header.columns.get(role)
        if start is None or not header.cells or start + 1 in header.cells:
            continue
        end = min((index for index in header.cells if index > start), default=start + 8)
        counts = Counter(sum(index in row.cells for index in range(start, end)) for row in rows)
        if 2 * (counts[0] + counts[1]) > len(rows):
            continue
        indexes = range(start, min(end, start + max(min_count, counts.most_common(1)[0][0])))
        columns = {other: index for other, index in header.columns.items() if other is not role}
        if role is ColumnRole.OPTION_LIST:
            header = replace(header, columns=columns, option_columns=dict(enumerate(indexes, 1)))
        else:
            header = replace(header, columns=columns, incorrect_columns=list(indexes))
    return header


def _filter_question_rows(rows: Iterable[Row], header: Header) -> Iterator[Row]:
    """Skip template instructions, unused rows, separators and repeated headers."""
    content_columns = header.content_columns
    for row in rows:
        text = row.cells.get(content_columns[0], "")
        if row.cells == header.cells or all(
            map(_SEPARATOR_CELL_PATTERN.fullmatch, row.cells.values())
        ):
            continue
        if ColumnRole.TYPE in header.columns and text.lower().startswith(
            _QUIZIZZ_INSTRUCTIONS_PREFIX
        ):
            continue
        is_unused = row.cells.keys().isdisjoint(content_columns)
        if not is_unused or any(map(str.isalpha, row.cells.get(0, ""))):
            yield row


def _decode_row_entities(row: Row, header: Header) -> Row:
    """Decode HTML entities in every cell, unless the question is about entities."""
    if "&" not in "".join(row.cells.values()) or _ABOUT_ENTITIES_PATTERN.match(
        row.cells.get(header.columns[ColumnRole.QUESTION], "")
    ):
        return row
    return row._replace(cells={index: decode_entities(cell) for index, cell in row.cells.items()})


def _parse_answer_key(
    cells: Cells, header: Header, splitters: dict[ColumnRole, ListSplitter]
) -> AnswerKey:
    """Extract a row's answer and options, splitting list cells and removing option labels."""
    answer = cells.get(header.columns.get(ColumnRole.ANSWER, -1), "")
    options = {
        number: cells[column] for number, column in header.option_columns.items() if column in cells
    }
    incorrect = [cells[column] for column in header.incorrect_columns if column in cells]
    for role, splitter in splitters.items():
        if cell := cells.get(header.columns[role]):
            try:
                parts = splitter.split_cell(cell)
            except InvalidQuestionError as error:
                return AnswerKey(answer, {}, [], error.kind)
            if role is ColumnRole.WRONG_LIST:
                incorrect += parts
            elif not (options or incorrect):
                options = {number: part for number, part in enumerate(parts, 1) if part}
    if header.is_export:
        return AnswerKey(answer, options, incorrect)
    if options:
        return AnswerKey(answer, remove_labels(options) or options, [])
    # Two initials, as in "A. Lincoln" and "B. Obama", can run from A by chance.
    may_have_labels = len(incorrect) > 1 or ")" in answer[:3]
    if may_have_labels and (unlabeled := remove_labels(dict(enumerate([answer, *incorrect])))):
        return AnswerKey(f"Option {next(iter(unlabeled))}", unlabeled, [])
    return AnswerKey(answer, options, incorrect)


def _build_raw_question(
    cells: Cells, header: Header, answer_column: AnswerColumn, key: AnswerKey
) -> RawQuestion:
    """Build a row's `RawQuestion`; raise for missing text, unsupported types or cell errors."""
    values = {role: cells[index] for role, index in header.columns.items() if index in cells}
    if ColumnRole.QUESTION not in values:
        raise InvalidQuestionError(IssueKind.NO_TEXT)
    if (
        ColumnRole.TYPE in values
        and normalize_heading(values[ColumnRole.TYPE]) in _UNSUPPORTED_QUESTION_TYPES
    ):
        raise InvalidQuestionError(IssueKind.UNPLAYABLE_TYPE, value=values[ColumnRole.TYPE])
    if CellErrorText in map(type, cells.values()):
        for index in header.content_columns:
            if isinstance(cells.get(index), CellErrorText):
                raise InvalidQuestionError(IssueKind.CELL_ERROR, value=str(cells[index]))
    return RawQuestion(
        values[ColumnRole.QUESTION],
        *answer_column.resolve_options(key),
        explanation=values.get(ColumnRole.EXPLANATION, ""),
        category=values.get(ColumnRole.CATEGORY, ""),
        difficulty=values.get(ColumnRole.DIFFICULTY, ""),
        language=values.get(ColumnRole.LANGUAGE, ""),
        translates=values.get(ColumnRole.TRANSLATES, ""),
        option_order=values.get(ColumnRole.OPTION_ORDER, ""),
        row_id=values.get(ColumnRole.ID, ""),
        source=_SOURCES_BY_VALUE.get(values.get(ColumnRole.SOURCE, ""), Source.PACK),
        picture=values.get(ColumnRole.IMAGE, ""),
    )
