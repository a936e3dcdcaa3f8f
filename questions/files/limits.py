"""Size limits for question files."""

from questions.issues import InvalidQuestionError, IssueKind

BYTES_PER_MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 32 * BYTES_PER_MEGABYTE
MAX_UNPACKED_BYTES = 128 * BYTES_PER_MEGABYTE
MAX_ROWS = 150_000
MAX_CELLS = 3_000_000
MAX_CHARACTERS = 40_000_000
"""The text of all cells, where a shared or repeated string counts at every use."""
MAX_CELL_LENGTH = 32_767
"""Excel's own limit. It also applies to a JSON string and to a line of a text format."""
MAX_MARKUP_ELEMENTS = 300_000
"""A workbook's XML elements other than rows, cells and their values, such as styles."""
MAX_ARCHIVE_PARTS = 5_000
MAX_SHEETS = 200
MAX_LINES = 1_100_000
"""Includes blank lines. Excel can pad a CSV file to a full sheet of 1,048,576 rows."""
MAX_COLUMNS = 64
MAX_HEADER_SEARCH_ROWS = 50
"""The number of non-empty rows that are searched for the header."""
MAX_CATEGORY_LENGTH = 60
MAX_LINK_LENGTH = 1_000
MAX_PICTURE_MEGAPIXELS = 50
MAX_PICTURE_QUESTIONS = 2_000
"""A file's questions that have a stored picture. Links do not count."""
MAX_PICTURE_BYTES = 8 * BYTES_PER_MEGABYTE
"""All of a file's pictures after resizing, so that its export fits Discord's 10 MB upload."""


def check_row_count(count: int) -> None:
    """Raise `InvalidQuestionError` if `count` exceeds `MAX_ROWS`."""
    if count > MAX_ROWS:
        raise InvalidQuestionError(IssueKind.TOO_MANY_ROWS, limit=MAX_ROWS)


def check_cell_count(count: int) -> None:
    """Raise `InvalidQuestionError` if `count` exceeds `MAX_CELLS`."""
    if count > MAX_CELLS:
        raise InvalidQuestionError(IssueKind.TOO_MANY_CELLS, limit=MAX_CELLS)


def check_character_count(count: int) -> None:
    """Raise `InvalidQuestionError` if `count` exceeds `MAX_CHARACTERS`."""
    if count > MAX_CHARACTERS:
        raise InvalidQuestionError(IssueKind.TOO_MUCH_TEXT, limit=MAX_CHARACTERS)


def check_sheet_count(count: int) -> None:
    """Raise `InvalidQuestionError` if `count` exceeds `MAX_SHEETS`."""
    if count > MAX_SHEETS:
        raise InvalidQuestionError(IssueKind.TOO_MANY_SHEETS, limit=MAX_SHEETS)
