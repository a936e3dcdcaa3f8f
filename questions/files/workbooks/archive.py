"""Enforces the limits on a zipped workbook's raw XML, which is much faster than parsing it."""

import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from typing import Literal
from zipfile import ZipFile

from questions.files import limits
from questions.files.zip_parts import check_part_count, check_unpacked_size, iterate_parts
from questions.issues import InvalidQuestionError, IssueKind

_DATA_PART_PATTERN = re.compile(r"xl/(worksheets/[^/]+|sharedStrings\d*|calcChain)\.xml")
_XML_START_PATTERN = re.compile(rb"[\s\x00\xef\xbb\xbf\xfe\xff]*+<")
_ROOT_PREFIX_PATTERN = re.compile(rb"<(\w+:)?(?:worksheet|sst)\b")
_SHEET_PATTERN = re.compile(rb"<(?:\w+:)?sheet\s")
_CELL_CONTENT_TAGS = (b"v", b"is", b"t", b"f")
_MAX_CONTENT_TAGS_PER_CELL = 2


def check_archive(data: bytes) -> Literal["xlsx", "ods"]:
    """Return the format of the ZIP `data`, or raise `InvalidQuestionError` past a limit."""
    with ZipFile(BytesIO(data)) as archive:
        check_part_count(archive)
        check_unpacked_size(sum(part.file_size for part in archive.infolist()))
        names = archive.namelist()
        if any(name.startswith("xl/") and ".xml" in name for name in names):
            _check_xlsx_parts(archive)
            return "xlsx"
        if "mimetype" in names and "content.xml" in names:
            with archive.open("mimetype") as stream:
                if b"opendocument.spreadsheet" in stream.read(100):
                    return "ods"
    raise InvalidQuestionError(IssueKind.UNSUPPORTED_FILE)


def _iterate_xml_parts(archive: ZipFile) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each XML part; raise if one declares an entity."""
    for part, content in iterate_parts(archive):
        if _XML_START_PATTERN.match(content):
            # An entity would expand past every count. Removing NUL bytes covers UTF-16.
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise InvalidQuestionError(IssueKind.DAMAGED_WORKBOOK)
            yield part.filename, content


def _check_xlsx_parts(archive: ZipFile) -> None:
    """Raise if the XML exceeds the row, cell, markup or sheet limits."""
    counts: Counter[str] = Counter()
    for name, xml in _iterate_xml_parts(archive):
        counts["markup"] += xml.count(b"<") - xml.count(b"</")
        is_data = _DATA_PART_PATTERN.fullmatch(name)
        if is_data:
            counts.update(_count_data_tags(xml, is_sheet="worksheets" in name))
        else:
            # Each attribute of a style becomes an object, so long tags count as several.
            counts["markup"] += len(xml) // 200
        limits.check_row_count(counts["rows"])
        limits.check_cell_count(
            max(counts["cells"], counts["strings"], counts["content"] // _MAX_CONTENT_TAGS_PER_CELL)
        )
        if counts["markup"] > limits.MAX_MARKUP_ELEMENTS:
            raise InvalidQuestionError(IssueKind.TOO_MUCH_MARKUP, limit=limits.MAX_MARKUP_ELEMENTS)
        if not is_data:
            limits.check_sheet_count(len(_SHEET_PATTERN.findall(xml)))


def _count_data_tags(xml: bytes, *, is_sheet: bool) -> dict[str, int]:
    """Count the tags of rows, cells and strings, and subtract them from the markup count."""
    root = _ROOT_PREFIX_PATTERN.search(xml, 0, 1000)
    prefix = b"<" + ((root and root[1]) or b"")

    def count_tags(name: bytes) -> int:
        """Count the opening and self-closing tags called `name` in `xml`."""
        return sum(xml.count(prefix + name + suffix) for suffix in (b">", b" ", b"/"))

    row_count, cell_count, string_count = map(count_tags, (b"row", b"c", b"si"))
    content_count = sum(map(count_tags, _CELL_CONTENT_TAGS))
    # A formatted sheet can have a million empty `<row/>` elements, which cost as much as cells.
    filled_row_count = xml.count(b"</" + prefix[1:] + b"row>")
    return {
        "markup": -(row_count + cell_count + string_count + content_count),
        "rows": filled_row_count,
        "cells": cell_count + row_count - filled_row_count if is_sheet else 0,
        "strings": string_count if is_sheet else string_count + cell_count,
        "content": content_count,
    }
