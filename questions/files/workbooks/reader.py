"""Detects a workbook's format and parses each of its visible sheets."""

from questions.files.collector import ParseResultBuilder
from questions.files.tabular.rows import parse_table
from questions.issues import InvalidQuestionError, IssueKind
lazy from questions.files.workbooks.archive import check_archive
lazy from questions.files.workbooks.ods import load_ods_sheets
lazy from questions.files.workbooks.sheet_collector import SheetCollector
lazy from questions.files.workbooks.xls import load_xls_sheets
lazy from questions.files.workbooks.xlsx import load_xlsx_sheets
lazy from questions.files.workbooks.xlsx_pictures import load_xlsx_pictures

ZIP_SIGNATURE = b"PK\x03\x04"
_COMPOUND_FILE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    """Return True if `data` starts like a ZIP archive or a legacy Office file."""
    return data.startswith((ZIP_SIGNATURE, _COMPOUND_FILE_SIGNATURE))


def parse_workbook(data: bytes, builder: ParseResultBuilder) -> None:
    """Add the questions of each visible sheet of `data` to `builder`.

    A sheet that cannot be read is recorded as skipped. Raises `InvalidQuestionError` if the file
    is corrupt, too large or has no usable sheet.
    """
    collector = _load_sheets(data, builder.options.language)
    sheets = collector.sheets
    if not sheets:
        raise InvalidQuestionError(IssueKind.EMPTY_FILE)
    skipped: dict[str, InvalidQuestionError] = {}
    for name, rows in sheets.items():
        builder.sheet = name if len(sheets) > 1 else None
        builder.picture_resolver.anchored_pictures = collector.pictures.get(name, {})
        try:
            parse_table(rows, builder)
        except InvalidQuestionError as error:
            skipped[name] = error
    if len(skipped) == len(sheets):
        raise min(skipped.values(), key=lambda error: error.kind is IssueKind.NO_HEADER)
    for name, cause in skipped.items():
        has_header = cause.kind is not IssueKind.NO_HEADER
        builder.skip_sheet(
            name, cause if has_header else InvalidQuestionError(IssueKind.SHEET_SKIPPED)
        )


def _load_sheets(data: bytes, language: str | None) -> SheetCollector:
    """Load an XLS, ODS or XLSX workbook; convert parser failures to `InvalidQuestionError`."""
    collector = SheetCollector()
    is_archive = data.startswith(ZIP_SIGNATURE)
    try:
        if not is_archive:
            load_xls_sheets(data, collector, language)
        elif check_archive(data) == "ods":
            load_ods_sheets(data, collector)
        else:
            load_xlsx_sheets(data, collector, language)
            collector.pictures = load_xlsx_pictures(data)
    except InvalidQuestionError, MemoryError:
        raise
    # The libraries have no specific exception type for a corrupt file.
    except Exception as error:
        # Word documents and password-protected workbooks are compound files too.
        kind = IssueKind.DAMAGED_WORKBOOK if is_archive else IssueKind.UNSUPPORTED_FILE
        raise InvalidQuestionError(kind) from error
    return collector
