"""The choices with which a host resolves an ambiguous question file."""

from dataclasses import dataclass
from enum import StrEnum


class KeyConvention(StrEnum):
    """How a table identifies each row's correct option."""

    TEXT = "text"
    LETTER = "letter"
    FROM_ONE = "from-1"
    FROM_ZERO = "from-0"
    SEPARATE = "separate"
    """The answer column has the correct text, and the option columns only incorrect ones."""
    FIRST = "first"
    """The first option is correct, so no answer column is needed."""


@dataclass(frozen=True, slots=True)
class ColumnMapping:
    """The 0-based indexes of a table's columns, which override its headings."""

    question: int
    answer: int | None
    options: tuple[int, ...]
    """A single column may list all of a row's options in one cell."""
    has_header: bool = True

    @property
    def is_valid(self) -> bool:
        """Whether no column has two roles."""
        indexes = [self.question, self.answer, *self.options]
        return len(set(indexes)) == len(indexes)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Overrides for the parser. A field that is None is inferred from the file."""

    encoding: str | None = None
    key_convention: KeyConvention | None = None
    columns: ColumnMapping | None = None
    language: str | None = None
    """The language of rows that state none, and of month names. The default is English."""


DEFAULT_READ_OPTIONS = ReadOptions()


def format_column_letter(index: int) -> str:
    """Return the spreadsheet name of the 0-based column `index`, up to "ZZ"."""
    quotient, remainder = divmod(index, 26)
    return (chr(ord("A") + quotient - 1) if quotient else "") + chr(ord("A") + remainder)
