"""The errors and warnings that parsing a question or a question file can produce."""

from dataclasses import dataclass, field
from enum import StrEnum


class IssueKind(StrEnum):
    """The type of an import issue. The values appear in JSON output."""

    # Errors that affect a whole file or sheet.
    EMPTY_FILE = "empty_file"
    FILE_TOO_LARGE = "file_too_large"
    UNPACKED_TOO_LARGE = "unpacked_too_large"
    TOO_MANY_ROWS = "too_many_rows"
    TOO_MANY_CELLS = "too_many_cells"
    TOO_MUCH_TEXT = "too_much_text"
    CELL_TOO_LONG = "cell_too_long"
    TOO_MUCH_MARKUP = "too_much_markup"
    TOO_MANY_PARTS = "too_many_parts"
    TOO_MANY_SHEETS = "too_many_sheets"
    UNSUPPORTED_FILE = "unsupported_file"
    DAMAGED_WORKBOOK = "damaged_workbook"
    BAD_JSON = "bad_json"
    RED_LIST = "red_list"
    NO_HEADER = "no_header"
    NO_ANSWER_COLUMN = "no_answer_column"
    NO_OPTION_COLUMNS = "no_option_columns"
    REPEATED_COLUMN = "repeated_column"
    NO_QUESTIONS = "no_questions"
    SHEET_SKIPPED = "sheet_skipped"
    SEVERAL_QUESTION_FILES = "several_question_files"
    PICTURES_UNANCHORED = "pictures_unanchored"

    # Errors that reject one row.
    NO_TEXT = "no_text"
    NO_ANSWER = "no_answer"
    NO_WRONG_OPTION = "no_wrong_option"
    TOO_MANY_OPTIONS = "too_many_options"
    QUESTION_TOO_LONG = "question_too_long"
    OPTION_TOO_LONG = "option_too_long"
    REPEATED_OPTION = "repeated_option"
    ANSWER_NOT_AN_OPTION = "answer_not_an_option"
    AMBIGUOUS_ANSWER = "ambiguous_answer"
    COUNTS_FROM_ZERO = "counts_from_zero"
    ALL_RIGHT = "all_right"
    SEVERAL_KEYS = "several_keys"
    UNPLAYABLE_TYPE = "unplayable_type"
    EXTRA_CELLS = "extra_cells"
    CELL_ERROR = "cell_error"
    NOT_A_QUESTION = "not_a_question"
    DUPLICATE = "duplicate"
    DUPLICATE_IN_SHEET = "duplicate_in_sheet"
    UNDECODABLE = "undecodable"
    AMBIGUOUS_LIST = "ambiguous_list"
    SEVERAL_MARKED = "several_marked"
    NOT_MULTIPLE_CHOICE = "not_multiple_choice"
    BAD_ORDER = "bad_order"
    POSITIONS_LOST = "positions_lost"
    TRANSLATION_LANGUAGE = "translation_language"
    TRANSLATION_OPTIONS = "translation_options"
    AMBIGUOUS_ORIGINAL = "ambiguous_original"
    BAD_PICTURE_LINK = "bad_picture_link"
    PICTURE_NOT_FOUND = "picture_not_found"
    PICTURE_AMBIGUOUS = "picture_ambiguous"
    PICTURE_UNREADABLE = "picture_unreadable"
    PICTURE_TOO_LARGE = "picture_too_large"
    PICTURE_WITHOUT_QUESTION = "picture_without_question"
    SEVERAL_PICTURES = "several_pictures"
    TOO_MANY_PICTURES = "too_many_pictures"
    RESOURCES_EXHAUSTED = "resources_exhausted"

    # Warnings: the row is imported with a change.
    SEVERAL_RIGHT = "several_right"
    OPTIONS_DROPPED = "options_dropped"
    REPEAT_DROPPED = "repeat_dropped"
    UNKNOWN_DIFFICULTY = "unknown_difficulty"
    UNKNOWN_LANGUAGE = "unknown_language"
    CATEGORY_SHORTENED = "category_shortened"
    EXPLANATION_SHORTENED = "explanation_shortened"
    ORDER_IGNORED = "order_ignored"
    DIFFERENT_ANSWER = "different_answer"
    DIFFERENT_ANSWER_IN_SHEET = "different_answer_in_sheet"
    ORIGINAL_ANSWER_CHANGED = "original_answer_changed"

    # Warnings about an assumption that `ReadOptions` can override.
    ENCODING_INFERRED = "encoding_inferred"
    FIRST_POSITION_ASSUMED = "first_position_assumed"
    ANSWERS_SEPARATE = "answers_separate"


@dataclass(frozen=True, slots=True)
class ImportIssue:
    """An error or warning in a question file, with its location."""

    kind: IssueKind
    row: int | None = None
    """The 1-based row, line or JSON list item, or None for the whole file."""
    details: dict[str, str | int] = field(default_factory=dict)
    is_warning: bool = False
    """Whether the row is imported despite the issue."""
    sheet: str | None = None
    """The sheet name, set only for a workbook with several sheets."""


class InvalidQuestionError(ValueError):
    """A question or file is invalid. `details` fills the placeholders of its message."""

    def __init__(self, kind: IssueKind, /, **details: str | int) -> None:
        super().__init__(kind, details)
        self.kind = kind
        self.details = details
