"""Reads Excel 97-2003 workbooks with xlrd."""

import re
from io import StringIO
from typing import Any
lazy from datetime import timedelta

import xlrd  # type: ignore[import-untyped]

from questions.files import limits
from questions.files.cells import CellErrorText, normalize_cell
from questions.files.workbooks.cell_format import format_value, is_duration_format
from questions.files.workbooks.sheet_collector import SheetCollector
from questions.issues import InvalidQuestionError, IssueKind

# The type of a PNG or JPEG drawing record, then its length and identifiers, then the signature.
_IMAGE_RECORD_PATTERN = re.compile(
    rb"\x1e\xf0.{21,37}?\x89PNG|\x1d\xf0.{21,37}?\xff\xd8\xff", re.DOTALL
)
_REGIONAL_DATE_FORMATS = {14: "yyyy-mm-dd", 22: "yyyy-mm-dd h:mm"}


def load_xls_sheets(data: bytes, collector: SheetCollector, language: str | None) -> None:
    """Add the rows of each visible sheet to `collector`, with month names in `language`.

    Raises `InvalidQuestionError` if the workbook has pictures, which xlrd cannot locate.
    """
    with xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=StringIO(),
    ) as workbook:
        limits.check_sheet_count(workbook.nsheets)
        # xlrd skips drawings, so their questions would be imported without them.
        if _IMAGE_RECORD_PATTERN.search(data):
            raise InvalidQuestionError(IssueKind.PICTURES_UNANCHORED)
        for sheet_index in range(workbook.nsheets):
            sheet = workbook.sheet_by_index(sheet_index)
            for row_index in range(0 if sheet.visibility else sheet.nrows):
                cells = {
                    column: text
                    for column, cell in enumerate(sheet.row_slice(row_index, 0, limits.MAX_COLUMNS))
                    if cell.value != ""
                    and (text := _format_cell(cell, workbook, collector, language))
                }
                collector.add_row(sheet.name, row_index + 1, cells)
            workbook.unload_sheet(sheet_index)


def _format_cell(cell: Any, workbook: Any, collector: SheetCollector, language: str | None) -> str:
    """Return an XLS cell's displayed text, counting text cells toward the character limit."""
    value = cell.value
    if cell.ctype == xlrd.XL_CELL_TEXT:
        collector.count_characters(len(value))
        return normalize_cell(value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return CellErrorText(xlrd.error_text_from_code.get(value, "#N/A"))
    format_key = workbook.xf_list[cell.xf_index].format_key
    number_format = (
        _REGIONAL_DATE_FORMATS.get(format_key)
        or workbook.format_map[format_key].format_str
        or "General"
    )
    try:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif is_duration_format(number_format):
            value = timedelta(days=value)
        elif cell.ctype == xlrd.XL_CELL_DATE:
            value = xlrd.xldate_as_datetime(value, workbook.datemode)
    except OverflowError:
        return CellErrorText("#####")
    return format_value(value, number_format, language)
