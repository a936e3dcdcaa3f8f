"""The result of parsing a question file."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.trivia.model.question import Question, QuestionText
from questions.files.read_options import ColumnMapping
from questions.issues import ImportIssue


@dataclass(frozen=True, slots=True)
class Translation:
    """A question's text in another language. The original need not be in the same file."""

    reference: str
    """The original's ID or exact text. Always the ID if the original is in the same file."""
    language: str
    question_text: QuestionText
    row: int | None = None


class ColumnSample(NamedTuple):
    """A table column as a host would recognize it."""

    column_index: int
    heading: str
    example: str


@dataclass(slots=True)
class FileLayout:
    """What the parser inferred about a file, from which a host can choose `ReadOptions`."""

    encoding: str | None = None
    """The codec that was used, or None if the encoding is certain."""
    encoding_samples: dict[str, str] = field(default_factory=dict)
    """The file's non-ASCII words in each codec on offer."""
    columns: list[ColumnSample] = field(default_factory=list)
    """The columns of the longest table, or none if the file has no table."""
    row_count: int = 0
    mapping: ColumnMapping | None = None
    is_key_uncertain: bool = False


@dataclass(slots=True)
class ParseResult:
    """The valid questions and translations in a file, and the issues found."""

    questions: list[Question] = field(default_factory=list)
    """Question IDs are unique."""
    translations: list[Translation] = field(default_factory=list)
    issues: list[ImportIssue] = field(default_factory=list)
    layout: FileLayout = field(default_factory=FileLayout)
    pictures: dict[str, bytes] = field(default_factory=dict)
    """The questions' stored pictures, by name."""
