"""Reads .xlsx workbooks with openpyxl."""

import os
import re
import warnings
from contextlib import closing
from functools import partial
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import iterparse

lazy from openpyxl.cell.read_only import EMPTY_CELL
lazy from openpyxl.reader.excel import ExcelReader
lazy from openpyxl.xml.constants import SHARED_STRINGS

from questions.files import limits
from questions.files.cells import CellErrorText, normalize_cell
from questions.files.workbooks.sheet_collector import SheetCollector
from questions.issues import InvalidQuestionError, IssueKind
lazy from questions.files.workbooks.cell_format import format_value

_STRING_TAG, _RUN_TAG, _TEXT_TAG = (
    f"{{http://schemas.openxmlformats.org/spreadsheetml/2006/main}}{name}"
    for name in ("si", "r", "t")
)
_ESCAPED_CONTROL_PATTERN = re.compile("_x00[01][0-9A-F]_")

# If defusedxml is installed, openpyxl parses XML in pure Python, which is much slower.
# `check_archive` has already rejected the entity declarations that defusedxml guards against.
os.environ.setdefault("OPENPYXL_DEFUSEDXML", "False")


def load_xlsx_sheets(data: bytes, collector: SheetCollector, language: str | None) -> None:
    """Add the rows of each visible sheet to `collector`, with month names in `language`."""
    line_count = 0
    # openpyxl warns about features that it would not preserve when saving.
    with warnings.catch_warnings(action="ignore"), closing(_open_workbook(data)) as workbook:
        sheets: list[Any] = workbook.worksheets
        for sheet in sheets:
            if sheet.sheet_state != "visible":
                continue
            # Some programs declare dimensions that omit rows.
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.iter_rows(max_col=limits.MAX_COLUMNS), 1):
                line_count += 1
                if line_count > 2 * limits.MAX_LINES:
                    raise InvalidQuestionError(IssueKind.TOO_MANY_ROWS, limit=limits.MAX_ROWS)
                cells = {
                    column: text
                    for column, cell in enumerate(row)
                    if cell is not EMPTY_CELL
                    and cell.value is not None
                    and (text := _format_cell(cell, collector, language))
                }
                collector.add_row(sheet.title, number, cells)


def _open_workbook(data: bytes) -> Any:
    """Return `data` as a read-only workbook, as `load_workbook` would."""
    reader: Any = ExcelReader(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    # openpyxl builds a validated object for each string, which is a third of the loading time.
    reader.read_strings = partial(_read_shared_strings, reader)
    reader.read()
    return reader.wb


def _read_shared_strings(reader: Any) -> None:
    """Set `reader.shared_strings` to the text of each string, without its phonetic runs."""
    if (part := reader.package.find(SHARED_STRINGS)) is None:
        return
    with reader.archive.open(part.PartName[1:]) as stream:
        for _event, element in iterparse(stream):
            if element.tag == _STRING_TAG:
                runs = (element, *element.findall(_RUN_TAG))
                text = "".join([run.findtext(_TEXT_TAG, "") for run in runs])
                reader.shared_strings.append(text.replace("x005F_", ""))
                element.clear()


def _format_cell(cell: Any, collector: SheetCollector, language: str | None) -> str:
    """Return an XLSX cell's displayed text, counting text cells toward the character limit."""
    value = cell.value
    if not isinstance(value, str):
        return format_value(value, cell.number_format, language)
    collector.count_characters(len(value))
    if cell.data_type == "e":
        return CellErrorText(value)
    return normalize_cell(_ESCAPED_CONTROL_PATTERN.sub(" ", value) if "_x00" in value else value)
