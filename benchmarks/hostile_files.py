"""Builds small workbooks that expand past the limits of an import."""

from collections.abc import Callable, Mapping
from io import BytesIO
from math import isqrt
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

from questions.files import build_template_workbook, limits

_SHEET_PATH = "xl/worksheets/sheet1.xml"
_ODS_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "table", "text")
)


def build_ods(tables_xml: str, styles_xml: str = "") -> bytes:
    """Return an .ods file whose body is `tables_xml`."""
    content = (
        f"<office:document-content {_ODS_NAMESPACES}>"
        f"<office:automatic-styles>{styles_xml}</office:automatic-styles>"
        f"<office:body><office:spreadsheet>{tables_xml}</office:spreadsheet></office:body>"
        "</office:document-content>"
    )
    mimetype = b"application/vnd.oasis.opendocument.spreadsheet"
    return _build_archive({"mimetype": mimetype, "content.xml": content.encode()})


def _build_archive(parts: Mapping[str, bytes]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _extend_template(*insertions: tuple[str, bytes, bytes]) -> bytes:
    """Return the template with each (part name, closing tag, XML to insert before it) applied."""
    with ZipFile(BytesIO(build_template_workbook())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for name, closing_tag, xml in insertions:
        parts[name] = parts.get(name, closing_tag).replace(closing_tag, xml + closing_tag)
    return _build_archive(parts)


def _build_shared_string_file(row_count: int, length: int) -> bytes:
    with ZipFile(BytesIO(build_template_workbook())) as archive:
        index = archive.read("xl/sharedStrings.xml").count(b"<si>")
    row = b"<row>" + b'<c t="s"><v>%d</v></c>' % index * 5 + b"</row>"
    return _extend_template(
        ("xl/sharedStrings.xml", b"</sst>", b"<si><t>" + b"ab " * (length // 3) + b"</t></si>"),
        (_SHEET_PATH, b"</sheetData>", row * row_count),
    )


def _build_repeated_ods(row_count: int, length: int) -> bytes:
    return build_ods(
        f'<table:table><table:table-row table:number-rows-repeated="{row_count}">'
        '<table:table-cell table:number-columns-repeated="999999999">'
        f"<text:p>{'a' * length}</text:p></table:table-cell></table:table-row></table:table>"
    )


def list_hostile_files(element_count: int) -> dict[str, tuple[Callable[[], bytes], int]]:
    """Return {name: (builder, the limit that its refusal names)}.

    A padded part gets `element_count` elements, which must exceed `MAX_MARKUP_ELEMENTS`.
    """

    def pad_part(name: str, closing_tag: bytes, element: bytes) -> Callable[[], bytes]:
        return lambda: _extend_template((name, closing_tag, element * element_count))

    markup_limit = limits.MAX_MARKUP_ELEMENTS
    sheet = b'<sheet name="Copy" sheetId="1" r:id="rId1"/>'
    return {
        "shared string": (lambda: _build_shared_string_file(20_000, 30_000), limits.MAX_CHARACTERS),
        "long cell": (lambda: _build_shared_string_file(1, 3_000_000), limits.MAX_CELL_LENGTH),
        "empty styles": (pad_part("xl/styles.xml", b"</cellXfs>", b"<xf/>"), markup_limit),
        "rich text": (pad_part("xl/sharedStrings.xml", b"</sst>", b"<r/>"), markup_limit),
        "unknown tags": (pad_part(_SHEET_PATH, b"</worksheet>", b"<a/>"), markup_limit),
        "content types": (pad_part("[Content_Types].xml", b"</Types>", b"<c/>"), markup_limit),
        "sheets": (
            lambda: _extend_template(("xl/workbook.xml", b"</sheets>", sheet * 20_000)),
            limits.MAX_SHEETS,
        ),
        "parts": (
            lambda: _build_archive({f"xl/{n}.xml": b"" for n in range(20_000)}),
            limits.MAX_ARCHIVE_PARTS,
        ),
        "ods rows": (lambda: _build_repeated_ods(10**9, 1), limits.MAX_ROWS),
        "ods cells": (lambda: _build_repeated_ods(100_000, 1), limits.MAX_CELLS),
        "ods text": (lambda: _build_repeated_ods(1_000, 30_000), limits.MAX_CHARACTERS),
        "ods styles": (lambda: build_ods("", "<a/>" * element_count), markup_limit),
    }


def _build_picture_archive(picture_count: int) -> bytes:
    """Return a ZIP of a quiz and its pictures, each of which has nearly the most pixels allowed."""
    side, buffer = isqrt(limits.MAX_PICTURE_MEGAPIXELS * 1_000_000), BytesIO()
    Image.new("1", (side, side)).save(buffer, "PNG", transparency=0)
    rows = "".join(f"Flag {n}?,Yes,No,{n}.png\n" for n in range(picture_count))
    # Bytes after a PNG's end are ignored, and make each file distinct.
    pictures = {f"{n}.png": buffer.getvalue() + b"%d" % n for n in range(picture_count)}
    return _build_archive(pictures | {"quiz.csv": f"Question,Answer,Wrong,Image\n{rows}".encode()})


def list_costly_files() -> dict[str, Callable[[], bytes]]:
    """Return {name: builder} of files that pass every count, but exceed the worker's limits."""

    def extend_sheet(xml: bytes) -> bytes:
        return _extend_template((_SHEET_PATH, b"</sheetData>", xml))

    def build_attribute_file() -> bytes:
        attributes = b"".join(b' a%x="value"' % n for n in range(3_500_000))
        return extend_sheet(b"<row><c%s/></row>" % attributes)

    inline_cell = b'<c t="inlineStr"><is><t>a</t></is></c>'
    return {
        "attributes": build_attribute_file,
        "inline strings": lambda: extend_sheet((b"<row>%s</row>" % (inline_cell * 20)) * 140_000),
        "pictures": lambda: _build_picture_archive(limits.MAX_PICTURE_QUESTIONS),
    }
