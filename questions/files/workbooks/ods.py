"""Reads OpenDocument spreadsheets, which store the displayed text of every cell.

The XML is streamed, because a cell or a row can declare a million repetitions.
"""

import re
from io import BytesIO
from typing import NoReturn
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from questions.files import limits
from questions.files.cells import CellErrorText, Cells, normalize_cell
from questions.files.workbooks.sheet_collector import SheetCollector
from questions.files.zip_parts import iterate_parts
from questions.issues import InvalidQuestionError, IssueKind

_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0 "
_STYLE = "urn:oasis:names:tc:opendocument:xmlns:style:1.0 "
_OFFICE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 "
_VALUE_TYPE = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0 value-type"
_FRAME = "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0 frame"
_IMAGE = "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0 image"
_LINK = "http://www.w3.org/1999/xlink href"
_FORMULA_LINK_PATTERN = re.compile(r'\bIMAGE\(\s*(?:"([^"]+)"\s*[,;)])?')
_ROW, _PARAGRAPH = f"{_TABLE}table-row", f"{_TEXT}p"
_CELLS = {f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"}
_WHITESPACE = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
_VALUE_ATTRIBUTES = [f"{_OFFICE}{kind}value" for kind in ("string-", "date-", "boolean-", "")]
_MAX_TAG_BYTES = 4 * limits.BYTES_PER_MEGABYTE


def load_ods_sheets(data: bytes, collector: SheetCollector) -> None:
    """Add the rows and pictures of each visible sheet of the .ods `data` to `collector`."""
    handler = _ContentHandler(collector)
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler = handler.on_start
    parser.EndElementHandler = handler.on_end
    parser.CharacterDataHandler = handler.on_text
    parser.EntityDeclHandler = _reject_entity
    with ZipFile(BytesIO(data)) as archive:
        if archive.getinfo("content.xml").compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadZipFile("content.xml")
        with archive.open("content.xml") as stream:
            while chunk := stream.read(limits.BYTES_PER_MEGABYTE):
                parser.Parse(chunk)
                if stream.tell() - parser.CurrentByteIndex > _MAX_TAG_BYTES:
                    raise InvalidQuestionError(
                        IssueKind.CELL_TOO_LONG, limit=limits.MAX_CELL_LENGTH
                    )
        parser.Parse(b"", True)
        if handler.image_links:
            files = {part.filename: content for part, content in iterate_parts(archive)}
            for sheet_name, row_number, link in handler.image_links:
                pictures = collector.pictures.setdefault(sheet_name, {})
                pictures.setdefault(row_number, []).append(files.get(link, link))


def _reject_entity(*_declaration: object) -> NoReturn:
    """Raise a `DAMAGED_WORKBOOK` error for an XML entity declaration."""
    raise InvalidQuestionError(IssueKind.DAMAGED_WORKBOOK)


class _ContentHandler:
    """Converts the events of content.xml to rows."""

    def __init__(self, collector: SheetCollector) -> None:
        self._collector = collector
        self.image_links: list[tuple[str, int, str]] = []
        """(sheet name, row number, path in the archive or URL) for each image."""
        self._is_frame_empty = False
        self._hidden_styles: set[str] = set()
        self._style_name = ""
        self._sheet_name: str | None = None
        self._sheet_count = self._cell_count = self._markup_count = 0
        self._row_number = self._row_repeat = self._column = 0
        self._cells: Cells = {}
        self._cell_attributes: dict[str, str] = {}
        self._fragments: list[str] = []
        self._depth = self._cell_depth = 0
        self._is_in_paragraph = False

    def on_start(self, name: str, attributes: dict[str, str]) -> None:
        """Handle an opening tag: begin a cell, paragraph, row or other element; check limits."""
        self._depth += 1
        if name in _CELLS:
            self._cell_count += 1
            limits.check_cell_count(self._cell_count)
            self._cell_attributes, self._cell_depth, self._fragments = attributes, self._depth, []
        # The paragraphs of a comment or a drawing are nested more deeply.
        elif name == _PARAGRAPH and self._depth == self._cell_depth + 1:
            self._is_in_paragraph = True
            if self._fragments:
                self._count_markup()
            self._fragments.append("\n")
        elif name == _ROW and self._sheet_count:
            self._cell_count += 1
            limits.check_cell_count(self._cell_count)
            self._row_repeat = int(attributes.get(f"{_TABLE}number-rows-repeated", 1))
            self._cells, self._column = {}, 0
        else:
            self._count_markup()
            self._start_other_element(name, attributes)

    def on_end(self, name: str) -> None:
        """Handle a closing tag: end a paragraph or cell, or collect a row and its repeats."""
        self._depth -= 1
        if name == _PARAGRAPH:
            self._is_in_paragraph = False
        elif name in _CELLS:
            self._end_cell()
        elif name == _ROW:
            if self._cells and self._sheet_name is not None:
                limits.check_row_count(self._row_repeat)
                length = sum(map(len, self._cells.values()))
                self._collector.count_characters(length * max(self._row_repeat, 1))
                for offset in range(1, self._row_repeat + 1):
                    self._collector.add_row(
                        self._sheet_name, self._row_number + offset, self._cells.copy()
                    )
            self._row_number += self._row_repeat

    def on_text(self, text: str) -> None:
        """Append `text` to the current cell if it is inside a paragraph."""
        if self._is_in_paragraph:
            self._fragments.append(text)

    def _count_markup(self) -> None:
        """Count one markup element; raise `InvalidQuestionError` past `MAX_MARKUP_ELEMENTS`."""
        self._markup_count += 1
        if self._markup_count > limits.MAX_MARKUP_ELEMENTS:
            raise InvalidQuestionError(IssueKind.TOO_MUCH_MARKUP, limit=limits.MAX_MARKUP_ELEMENTS)

    def _start_other_element(self, name: str, attributes: dict[str, str]) -> None:
        """Handle the opening tag of whitespace, a frame, an image, a style or a sheet."""
        if name in _WHITESPACE:
            self.on_text(_WHITESPACE[name])
        elif name == _FRAME:
            self._is_frame_empty = True
        # A frame's further images are alternative formats of its first.
        elif name == _IMAGE and self._is_frame_empty:
            self._is_frame_empty = False
            if not attributes.get(_LINK, "").startswith("./ObjectReplacements"):
                self._add_image(attributes.get(_LINK, ""))
        elif name == f"{_STYLE}style":
            self._style_name = attributes.get(f"{_STYLE}name", "")
        elif name == f"{_STYLE}table-properties" and attributes.get(f"{_TABLE}display") == "false":
            self._hidden_styles.add(self._style_name)
        elif name == f"{_TABLE}table":
            self._sheet_count += 1
            limits.check_sheet_count(self._sheet_count)
            is_hidden = attributes.get(f"{_TABLE}style-name") in self._hidden_styles
            self._sheet_name = None if is_hidden else attributes.get(f"{_TABLE}name", "")
            self._row_number = 0

    def _add_image(self, link: str) -> None:
        """Record `link` for the current row of a visible sheet; raise if it is outside a cell."""
        if self._sheet_name is None:
            return
        if not self._cell_depth:
            # It is anchored to the page, so only the rendered row heights would locate it.
            raise InvalidQuestionError(IssueKind.PICTURES_UNANCHORED)
        self.image_links.append((self._sheet_name, self._row_number + 1, link))

    def _end_cell(self) -> None:
        """Store the cell's text in each repeated column, record a formula image, and advance."""
        attributes = self._cell_attributes
        formula = attributes.get(f"{_TABLE}formula")
        if formula and (match := _FORMULA_LINK_PATTERN.search(formula)):
            self._add_image(match[1] or formula)
        text = normalize_cell(
            "".join(self._fragments)
            or next(filter(None, map(attributes.get, _VALUE_ATTRIBUTES)), "")
        )
        end = self._column + max(1, int(attributes.get(f"{_TABLE}number-columns-repeated", 1)))
        if text:
            cell = CellErrorText(text) if attributes.get(_VALUE_TYPE) == "error" else text
            for column in range(self._column, min(end, limits.MAX_COLUMNS)):
                self._cells[column] = cell
        self._column, self._cell_depth = end, 0
