"""Recognizes a table's header row and the role of each column."""

import re
from collections import defaultdict
from dataclasses import dataclass

from questions.files.cells import Cells
from questions.files.read_options import ColumnMapping
from questions.files.tabular.heading_names import HEADING_PATTERNS, ColumnRole
from questions.issues import InvalidQuestionError, IssueKind
from questions.normalization import fold_case_and_accents

_CONTENT_ROLES = (
    ColumnRole.QUESTION,
    ColumnRole.ANSWER,
    ColumnRole.OPTION_LIST,
    ColumnRole.WRONG_LIST,
)
_HINT_PATTERN = re.compile(
    r"\([^()]{2,}\)|\[[^\[\]]{2,}\]|\(s\)| [-–] \S+ .*|\b(optional|required|[01] ?[-–] ?[2-8]$)"
)
_PUNCTUATION_PATTERN = re.compile(r"[^\w#]|_")
_MAX_HEADING_LENGTH = 200
_POSITION_HEADING_PATTERN = re.compile(r"#|number|numero|nummer|position|index|idx")
_NON_POSITION_HEADING_PATTERN = re.compile(r"text|letter")
_FIRST_POSITION_PATTERNS = [
    re.compile(
        rf"\b{digit} ?(-|–|\.\.+|to|a|,) ?[1-8]\b|\b({base})[- ]?(based|index)|from ({base})"
    )
    for digit, base in ((0, "0|zero"), (1, "1|one"))
]


@dataclass(frozen=True, slots=True)
class KeyHints:
    """What a table's headings say about its answer cells."""

    by_position: bool = False
    """Whether a numeric answer is always a position."""
    first_position: int | None = None
    """The first option's position, if the headings state it."""
    default_first_position: int | None = 1
    """The position to assume if no row proves it, or None to reject those rows."""


@dataclass(frozen=True, slots=True)
class Header:
    """A parsed header row: the column index for each role and option."""

    cells: Cells
    columns: dict[ColumnRole, int]
    option_columns: dict[int, int]
    """Column indexes by option number, where A is 1. The answer refers to one of them."""
    incorrect_columns: list[int]
    """The columns of incorrect answers, if the answer column contains the correct text."""
    key_hints: KeyHints
    width: int | None = None
    """The maximum field count of a row, in delimited text."""

    @property
    def content_columns(self) -> list[int]:
        """The indexes of the question column, then of the answer and option columns."""
        return [
            *(self.columns[role] for role in _CONTENT_ROLES if role in self.columns),
            *self.option_columns.values(),
            *self.incorrect_columns,
        ]

    @property
    def is_export(self) -> bool:
        """Whether the bot wrote the table, in which case entities and labels are literal."""
        return ColumnRole.OPTION_ORDER in self.columns and ColumnRole.SOURCE in self.columns

    def to_mapping(self) -> ColumnMapping:
        """Return the columns in the form in which a host chooses them."""
        question, answer = self.columns[ColumnRole.QUESTION], self.columns.get(ColumnRole.ANSWER)
        options = (index for index in self.content_columns if index not in (question, answer))
        return ColumnMapping(question, answer, tuple(options))


def normalize_heading(heading: str) -> str:
    """Return `heading` without case, accents, punctuation or hints like "(Optional)"."""
    return _PUNCTUATION_PATTERN.sub(
        "", _HINT_PATTERN.sub("", fold_case_and_accents(heading[:_MAX_HEADING_LENGTH]))
    )


def parse_option_number(label: str) -> int:
    """Return the option number for a digit or a lowercase letter, where "a" is 1."""
    return int(label) if label.isdigit() else ord(label) - ord("a") + 1


def count_recognized_headings(cells: Cells) -> int:
    """Return the number of known headings in `cells`, or 0 without a question heading."""
    headings_by_role = _match_headings(cells)
    return (
        sum(map(len, headings_by_role.values())) if ColumnRole.QUESTION in headings_by_role else 0
    )


def find_heading_role(heading: str) -> ColumnRole | None:
    """Return the role that `heading` has on its own, or None if it is unknown."""
    return next(iter(_match_headings({0: heading})), None)


def parse_header(cells: Cells) -> Header:
    """Return the header that `cells` defines.

    Raises `InvalidQuestionError` if the question column is missing or a column is repeated.
    """
    headings_by_role = _match_headings(cells)
    if ColumnRole.QUESTION not in headings_by_role:
        raise InvalidQuestionError(IssueKind.NO_HEADER)
    option_columns = _number_option_columns(headings_by_role.pop(ColumnRole.OPTION, []), cells)
    incorrect_headings = sorted(
        headings_by_role.pop(ColumnRole.WRONG, []), key=lambda heading: heading[1] or ""
    )
    if incorrect_headings or ColumnRole.WRONG_LIST in headings_by_role:
        # Beside incorrect answers, "Correct Answer" outranks a plain "Answer".
        answers = headings_by_role.get(ColumnRole.ANSWER, [])
        if explicit := [heading for heading in answers if "correct" in cells[heading[0]].lower()]:
            headings_by_role[ColumnRole.ANSWER] = explicit
    for role in _CONTENT_ROLES:
        if len(headings_by_role.get(role, ())) > 1:
            (first, _), (second, _), *_ = headings_by_role[role]
            raise InvalidQuestionError(
                IssueKind.REPEATED_COLUMN, first=cells[first], second=cells[second]
            )
    columns = {role: headings[0][0] for role, headings in headings_by_role.items()}
    if (incorrect_headings or ColumnRole.WRONG_LIST in columns) and len(option_columns) < 2:
        option_columns = {}
    incorrect_columns = [column for column, _ in incorrect_headings]
    return Header(cells, columns, option_columns, incorrect_columns, _parse_hints(cells, columns))


def build_mapped_header(cells: Cells, mapping: ColumnMapping) -> Header:
    """Return the header that `mapping` defines. Other known headings in `cells` still apply."""
    mapped_indexes = {mapping.question, mapping.answer, *mapping.options}
    headings_by_role = _match_headings(cells)
    incorrect_indexes = {
        column
        for role in (ColumnRole.WRONG, ColumnRole.WRONG_LIST)
        for column, _ in headings_by_role.get(role, ())
    }
    columns = {
        role: headings[0][0]
        for role, headings in headings_by_role.items()
        if role not in (*_CONTENT_ROLES, ColumnRole.OPTION, ColumnRole.WRONG)
        and headings[0][0] not in mapped_indexes
    } | {ColumnRole.QUESTION: mapping.question}
    if mapping.answer is not None:
        columns[ColumnRole.ANSWER] = mapping.answer
    hints = _parse_hints(cells, columns)
    are_incorrect = incorrect_indexes.issuperset(mapping.options)
    if len(mapping.options) == 1:
        role = ColumnRole.WRONG_LIST if are_incorrect else ColumnRole.OPTION_LIST
        return Header(cells, columns | {role: mapping.options[0]}, {}, [], hints)
    if are_incorrect:
        return Header(cells, columns, {}, list(mapping.options), hints)
    return Header(cells, columns, dict(enumerate(mapping.options, 1)), [], hints)


def _match_headings(cells: Cells) -> dict[ColumnRole, list[tuple[int, str | None]]]:
    """Return {role: [(column index, the heading's letter or digit)]}."""
    names = {column: normalize_heading(heading) for column, heading in cells.items()}
    headings_by_role: defaultdict[ColumnRole, list[tuple[int, str | None]]] = defaultdict(list)
    for role, pattern in HEADING_PATTERNS:
        if role not in headings_by_role:
            for column, name in list(names.items()):
                if match := pattern.fullmatch(name):
                    headings_by_role[role].append((column, match.groupdict().get("label")))
                    del names[column]
    return headings_by_role


def _number_option_columns(headings: list[tuple[int, str | None]], cells: Cells) -> dict[int, int]:
    """Map sorted option numbers to column indexes; raise if a number is repeated."""
    option_columns: dict[int, int] = {}
    for position, (column, label) in enumerate(headings, 1):
        number = parse_option_number(label) if label else position
        if number in option_columns:
            first = cells[option_columns[number]]
            raise InvalidQuestionError(IssueKind.REPEATED_COLUMN, first=first, second=cells[column])
        option_columns[number] = column
    return dict(sorted(option_columns.items()))


def _parse_hints(cells: Cells, columns: dict[ColumnRole, int]) -> KeyHints:
    """Infer from the headings whether answers are positions, and whether they count from 0 or 1."""
    heading = cells.get(columns.get(ColumnRole.ANSWER, -1), "")
    heading = fold_case_and_accents(heading[:_MAX_HEADING_LENGTH])
    if _NON_POSITION_HEADING_PATTERN.search(heading):
        return KeyHints()
    for first_position, pattern in enumerate(_FIRST_POSITION_PATTERNS):
        if pattern.search(heading):
            return KeyHints(by_position=True, first_position=first_position)
    names = set(map(normalize_heading, cells.values()))
    is_quizizz = names >= {"questiontext", "questiontype", "option1"}
    is_blooket = "(s)" in heading and any(name.startswith("timelimit") for name in names)
    if is_quizizz or is_blooket or "choose at least one" in heading:
        return KeyHints(by_position=True, first_position=1)
    return KeyHints(
        by_position=bool(_POSITION_HEADING_PATTERN.search(heading)),
        default_first_position=0 if "index" in heading or "idx" in heading else 1,
    )
