from datetime import datetime, time, timedelta
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl.utils.datetime import MAC_EPOCH

from benchmarks.hostile_files import build_ods, list_hostile_files
from questions.files import limits
from tests.questions.files.file_builders import (
    build_csv,
    build_workbook,
    build_xlsx,
    list_issues,
    list_options,
    parse_content,
    serialize_workbook,
)

HEADER = ["Question", "Answer", "Wrong"]
MOON_LANDING = datetime.fromisoformat("1969-07-20")
HOSTILE_FILES = list_hostile_files(limits.MAX_MARKUP_ELEMENTS + 1)
SHEET_PATH = "xl/worksheets/sheet1.xml"


def patch_sheet_xml(data, old, new):
    """Replace `old` with `new` in the sheet's XML, for content that openpyxl cannot write."""
    buffer = BytesIO()
    with ZipFile(BytesIO(data)) as source, ZipFile(buffer, "w", ZIP_DEFLATED) as target:
        assert old in source.read(SHEET_PATH)
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, part.replace(old, new) if name == SHEET_PATH else part)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (1969.0, "General", "1969"),
        (0, "General", "0"),
        (0.1 + 0.2, "General", "0.3"),
        (9780000000002, "General", "9780000000002"),
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (0.255, "0.0%", "25.5%"),
        (1234567, "#,##0", "1,234,567"),
        (5, '"$"#,##0.00', "$5.00"),
        (0.5, "# ?/?", "1/2"),
        (6.02e23, "0.00E+00", "6.02E+23"),
        (True, "General", "TRUE"),
        (time(3, 16), "h:mm", "3:16"),
        (timedelta(hours=25, minutes=3), "[h]:mm", "25:03"),
        (datetime.fromisoformat("1969-07-20"), "d mmmm yyyy", "20 July 1969"),
        (datetime.fromisoformat("1969-07-20"), "dd/mm/yyyy", "20/07/1969"),
        (datetime.fromisoformat("1969-07-20"), "mm-dd-yy", "1969-07-20"),
        (-5, "0.0;(0.0)", "(5.0)"),
        (-2.5, "0", "-3"),
        (5551234, "000-0000", "555-1234"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (1.75, "# ??/??", "1 3/4"),
        (42, '0" km"', "42 km"),
        (1500000, '[>=1000000]0.0,,"M";0', "1.5M"),
        (time(15, 4, 9), "h:mm:ss AM/PM", "3:04:09 PM"),
        (MOON_LANDING, '[$-C0A]d "de" mmmm "de" yyyy;@', "20 de julio de 1969"),
        (MOON_LANDING, r"d\ \d\e\ mmmm\ \d\e\ yyyy", "20 de julio de 1969"),
        (MOON_LANDING, "[$-tr-TR]d mmmm yyyy dddd", "20 Temmuz 1969 Pazar"),
        ("two_x000D_\nlines", "General", "two lines"),
    ],
)
def test_cell_text_matches_excel_number_format(value, number_format, expected):
    workbook = build_workbook([HEADER, ["Which?", value, "other"]])
    workbook.active["B2"].number_format = number_format
    assert list_options(parse_content(serialize_workbook(workbook))) == [(expected, "other")]


def test_dates_use_1904_epoch_of_workbook():
    workbook = build_workbook([HEADER, ["When?", datetime.fromisoformat("1989-11-09"), "never"]])
    workbook.epoch = MAC_EPOCH
    workbook.active["B2"].number_format = "d mmm yyyy"
    assert list_options(parse_content(serialize_workbook(workbook))) == [("9 Nov 1989", "never")]


def test_formula_uses_cached_value_and_error_cell_is_reported():
    data = build_xlsx([HEADER, ["Sum?", "=1+1", 3], ["Broken?", 1, "#DIV/0!"]])
    result = parse_content(patch_sheet_xml(data, b"<f>1+1</f>", b"<f>1+1</f><v>2</v>"))
    assert (list_options(result), list_issues(result)) == ([("2", "3")], [(3, "cell_error")])


def test_wrong_declared_dimension_loses_no_rows():
    data = build_xlsx([HEADER, ["One?", 1, 2], ["Two?", 2, 3]])
    assert len(parse_content(patch_sheet_xml(data, b'ref="A1:C3"', b'ref="A1"')).questions) == 2


def test_every_visible_sheet_is_parsed_or_reported():
    workbook = build_workbook([["Read me first"]])
    for name in ("Round 1", "Round 2", "Drafts"):
        sheet = workbook.create_sheet(name)
        sheet.append(HEADER)
        sheet.append([f"{name}?", name, "other"])
    workbook["Round 2"].append(["Alone?", "a"])
    workbook["Drafts"].sheet_state = "hidden"
    workbook.create_sheet("Blank")
    result = parse_content(serialize_workbook(workbook))
    assert list_options(result) == [("Round 1", "other"), ("Round 2", "other")]
    assert [(issue.sheet, issue.row, issue.kind) for issue in result.issues] == [
        ("Round 2", 3, "no_wrong_option"),
        ("Sheet", None, "sheet_skipped"),
    ]


def test_duplicate_and_different_answer_name_other_sheet():
    workbook = build_workbook([HEADER, ["Who?", "Ann", "Bob"]])
    sheet = workbook.create_sheet("Two")
    for row in HEADER, ["Who?", "Ann", "Cem"], ["WHO?", "Bob", "Ann"]:
        sheet.append(row)
    issues = parse_content(serialize_workbook(workbook)).issues
    assert [(issue.sheet, issue.row, issue.kind, issue.details) for issue in issues] == [
        ("Two", 2, "duplicate_in_sheet", {"first": 2, "name": "Sheet"}),
        ("Two", 3, "different_answer_in_sheet", {"first": 2, "name": "Sheet", "answer": "Ann"}),
    ]


def test_xls_cells_match_displayed_text():
    result = parse_content(Path(__file__).with_name("sample.xls").read_bytes())
    assert list_options(result) == [("007", "25%", "Łódź"), ("20 de julio de 1969", "1969", "TRUE")]
    assert list_issues(result) == [(4, "cell_error")]


def test_ods_cells_match_displayed_text():
    def build_row(*texts):
        cells = (f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in texts)
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    padding = (
        '<table:table-row table:number-rows-repeated="1000">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    comment = "<office:annotation><text:p>note</text:p></office:annotation>"
    question = build_row("Which<text:s/><text:span>agent</text:span>?", "007", "25%").replace(
        "<table:table-cell>", f'<table:table-cell office:value="7">{comment}'
    )
    data = build_ods(
        f"<table:table>{build_row(*HEADER)}{question}{padding}"
        f"{build_row('Alone?', 'a')}</table:table>"
        f'<table:table table:name="Drafts" table:style-name="h">{build_row("x")}</table:table>',
        '<style:style style:name="h"><style:table-properties table:display="false"/></style:style>',
    )
    result = parse_content(data)
    assert (result.questions[0].original.text, list_options(result)) == (
        "Which agent?",
        [("007", "25%")],
    )
    assert list_issues(result) == [(1003, "no_wrong_option")]


@pytest.mark.parametrize("name", HOSTILE_FILES)
def test_expanding_workbook_is_rejected_with_its_limit(name):
    build_file, limit = HOSTILE_FILES[name]
    [issue] = parse_content(build_file()).issues
    assert issue.details == {"limit": limit}


def test_xml_entity_declaration_is_rejected():
    doctype = b'<!DOCTYPE worksheet [<!ENTITY a "b">]><worksheet'
    data = patch_sheet_xml(build_xlsx([HEADER, ["Which?", "a", "b"]]), b"<worksheet", doctype)
    assert list_issues(parse_content(data)) == [(None, "damaged_workbook")]


def test_non_xlsx_archive_is_reported_as_unsupported():
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        archive.writestr("content.xml", "<document/>")
    assert list_issues(parse_content(data.getvalue())) == [(None, "unsupported_file")]


EXCESS_ROW_COUNT = limits.MAX_ROWS + 1


@pytest.mark.parametrize(
    ("build_file", "expected_kind"),
    [
        (lambda: b" " * (limits.MAX_FILE_BYTES + 1), "file_too_large"),
        (lambda: build_csv([HEADER]) + b"Q,a,b\n" * EXCESS_ROW_COUNT, "too_many_rows"),
        (lambda: b"#Q Q\n^ a\n" * EXCESS_ROW_COUNT, "too_many_rows"),
        (lambda: b"[" + b"{}," * EXCESS_ROW_COUNT + b"{}]", "too_many_rows"),
        (lambda: b"[{}," + b"[]," * limits.MAX_CELLS + b"[]]", "too_many_cells"),
        (lambda: build_csv([HEADER]) + (b"a," * 60 + b"\n") * 60_000, "too_many_cells"),
        (lambda: build_padded_xlsx(b"<row></row>" * (EXCESS_ROW_COUNT + 10)), "too_many_rows"),
        (lambda: build_padded_xlsx(b"<c />" * (limits.MAX_CELLS + 100)), "too_many_cells"),
    ],
)
def test_file_over_limit_is_rejected(build_file, expected_kind):
    assert list_issues(parse_content(build_file())) == [(None, expected_kind)]


def test_workbook_over_uncompressed_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.BYTES_PER_MEGABYTE)
    assert list_issues(parse_content(build_padded_xlsx(b" " * limits.BYTES_PER_MEGABYTE))) == [
        (None, "unpacked_too_large")
    ]


def build_padded_xlsx(xml):
    return patch_sheet_xml(build_xlsx([HEADER]), b"</sheetData>", xml + b"</sheetData>")
