import json
import re
from io import BytesIO
from random import Random

import pytest
from openpyxl import load_workbook
from PIL import ExifTags, Image

from questions.files import build_pack_workbook, limits, parse_questions
from questions.files.pictures.resizing import resize_picture
from tests.questions.files.picture_builders import (
    FLAG_QUESTION,
    HEADER,
    build_flag_rows,
    build_flag_workbook,
    build_image,
    build_photo,
    build_picture_workbook,
    build_zip,
    get_center_color,
)

RED, BLUE = (255, 0, 0), (0, 0, 255)


def parse_file(data):
    return parse_questions(data, "quiz")


def build_csv(*references):
    rows = [f"{FLAG_QUESTION},C{n},X,Y,Z,,{name}" for n, name in enumerate(references)]
    return "\n".join([",".join(HEADER), *rows]).encode()


def list_colors(result):
    return [
        get_center_color(result.pictures[question.picture]) if question.picture else None
        for question in result.questions
    ]


def list_issues(result):
    return [(issue.row, issue.kind.value) for issue in result.issues]


@pytest.mark.parametrize("is_in_cell", [False, True])
def test_workbook_images_belong_to_their_rows_under_opaque_names(is_in_cell):
    result = parse_file(build_flag_workbook(3, is_in_cell=is_in_cell))
    assert (list_colors(result), result.issues) == ([(0, 0, 0), (1, 0, 0), (2, 0, 0)], [])
    assert all(re.fullmatch(r"[0-9a-f]{32}\.png", name) for name in result.pictures)


def test_floating_images_are_located_despite_offsets_logos_and_size():
    anchors = [
        (0, build_image("green"), {}),
        (1, build_image(RED), {"y_offset": 72}),
        (3, build_image(BLUE, (900, 600)), {"y_offset": 5}),
    ]
    result = parse_file(build_picture_workbook(build_flag_rows(4), anchors))
    assert list_colors(result) == [None, RED, BLUE, None]


def test_ambiguous_or_orphaned_images_are_reported():
    red, blue = build_image(RED), build_image(BLUE)
    anchors = [(1, red, {}), (1, blue, {}), (2, red, {}), (5, blue, {})]
    result = parse_file(build_picture_workbook(build_flag_rows(2), anchors))
    assert list_issues(result) == [(2, "several_pictures"), (6, "picture_without_question")]
    assert list_colors(result) == [RED]


def test_same_text_and_answer_with_different_pictures_are_different_questions():
    rows = [[FLAG_QUESTION, "Peru", "Chad"]] * 3
    anchors = [(n, build_image(color), {}) for n, color in enumerate([RED, BLUE, RED], 1)]
    result = parse_file(build_picture_workbook(rows, anchors))
    assert (list_colors(result), list_issues(result)) == ([RED, BLUE], [(4, "duplicate")])


def test_links_are_encoded_or_rejected():
    result = parse_file(
        build_csv(
            "HTTPS://Example.org/ü b.png?a=%20",
            "none",
            "http://example.org/a.png",
            "https://user@example.org/a.png",
            "https://example.org/" + "a" * limits.MAX_LINK_LENGTH,
            "peru.png",
        )
    )
    pictures = [question.picture for question in result.questions]
    assert pictures == ["https://example.org/%C3%BC%20b.png?a=%20", ""]
    assert [kind for _, kind in list_issues(result)] == [
        *["bad_picture_link"] * 3,
        "picture_not_found",
    ]


def test_links_are_read_from_formulas_json_and_gift():
    link = "https://example.org/a.png?b=1&c=2"
    item = {"question": "Q?", "answer": "A", "wrong": "B", "image": {"url": link}}
    files = [
        build_picture_workbook([["Q?", "A", "B", "", "", "", f'=_xlfn.IMAGE("{link}")']], []),
        json.dumps([item]).encode(),
        b'[html]Q?<img src\\="https\\://example.org/a.png?b\\=1&amp;c\\=2"> {=A ~B}',
    ]
    assert [parse_file(data).questions[0].picture for data in files] == [link] * 3


def test_zipped_images_are_found_by_path_name_or_stem():
    references = ["flags\\PERÚ.png", "chad", "a/same.png", "same.png", "gone.png", "broken.png"]
    files = {
        "quiz/sheet.csv": build_csv(*references),
        "quiz/README.txt": "Notes",
        "__MACOSX/quiz/._sheet.csv": "",
        "quiz/flags/peru\u0301.png": build_image(RED),
        "quiz/flags/chad.gif": build_image(BLUE, image_format="GIF"),
        "quiz/a/same.png": build_image(RED, image_format="BMP"),
        "quiz/b/same.png": build_image(BLUE),
        "quiz/broken.png": build_image(RED)[:60],
    }
    result = parse_file(build_zip(files))
    assert (list_colors(result), len(result.pictures)) == ([RED, BLUE, RED], 2)
    assert list_issues(result) == [
        (4, "different_answer"),
        (5, "picture_ambiguous"),
        (6, "picture_not_found"),
        (7, "picture_unreadable"),
    ]
    result = parse_file(build_zip(files | {"other.csv": build_csv("")}))
    assert list_issues(result) == [(None, "several_question_files")]


@pytest.mark.parametrize("is_in_cell", [True, False])
def test_ods_image_is_read_in_a_cell_and_rejected_on_the_page(is_in_cell):
    frame = '<d:frame><d:image x:href="Pictures/1.png"/></d:frame>'
    header, row = (
        "".join(f"<t:table-cell><e:p>{text}</e:p></t:table-cell>" for text in texts)
        for texts in (HEADER[:3], ["Q?", "A", "B"])
    )
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in (("t", "table"), ("e", "text"), ("d", "drawing"))
    )
    content = (
        f'<t:table {namespaces} xmlns:x="http://www.w3.org/1999/xlink" t:name="S">'
        f"<t:shapes>{'' if is_in_cell else frame}</t:shapes><t:table-row>{header}</t:table-row>"
        f"<t:table-row>{row}<t:table-cell>{frame if is_in_cell else ''}</t:table-cell>"
        "</t:table-row></t:table>"
    )
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "content.xml": content,
        "Pictures/1.png": build_image(RED),
    }
    result = parse_file(build_zip(files))
    expected = ([RED], []) if is_in_cell else ([], [(None, "pictures_unanchored")])
    assert (list_colors(result), list_issues(result)) == expected


def test_resized_photo_is_upright_padded_and_has_no_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.ImageDescription] = 6, "The answer"
    _, data = resize_picture(build_photo((1600, 800), exif=exif))
    with Image.open(BytesIO(data)) as image:
        assert image.size == (720, 480)
        assert image.getpixel((200, 240)) == pytest.approx((128, 132, 142), abs=3)
    assert b"The answer" not in data
    assert b"The answer" not in resize_picture(build_photo((300, 200), comment="The answer"))[1]


@pytest.mark.parametrize("level", [0, 255])
def test_transparent_logo_contrasts_with_its_background(level):
    logo, buffer = Image.new("RGBA", (90, 60)), BytesIO()
    logo.paste((level, level, level, 255), (0, 0, 20, 20))
    logo.save(buffer, "PNG")
    assert abs(get_center_color(resize_picture(buffer.getvalue())[1])[0] - level) > 100


def test_resizing_is_idempotent_for_random_sizes():
    rng = Random(1)
    for seed in range(8):
        name, data = resize_picture(build_photo((rng.randint(1, 900), rng.randint(1, 900)), seed))
        assert resize_picture(data) == (name, data)


def test_export_keeps_pictures_and_ids_after_an_edit():
    files = {
        "quiz.csv": build_csv("a.jpg", "b.png", "a.jpg", "https://example.org/a.png", ""),
        "a.jpg": build_photo((1000, 900)),
        "b.png": build_image(RED, (3, 2)),
    }
    original = parse_file(build_zip(files))
    workbook = load_workbook(
        BytesIO(build_pack_workbook(original.questions, (), original.pictures))
    )
    workbook.active["C2"] = "Edited"
    workbook.save(buffer := BytesIO())
    result = parse_file(buffer.getvalue())
    assert [question.id for question in result.questions] == [
        question.id for question in original.questions
    ]
    assert (len(result.questions), result.pictures) == (5, original.pictures)
    assert list_issues(result) == [(4, "different_answer")]


@pytest.mark.parametrize(
    ("limit", "value", "expected"),
    [
        ("MAX_PICTURE_QUESTIONS", 2, [(4, "too_many_pictures")]),
        ("MAX_PICTURE_BYTES", 10, [(row, "too_many_pictures") for row in (2, 3, 4)]),
        ("MAX_PICTURE_MEGAPIXELS", 0.001, [(row, "picture_too_large") for row in (2, 3, 4)]),
    ],
)
def test_rows_exceeding_a_picture_limit_are_skipped(monkeypatch, limit, value, expected):
    monkeypatch.setattr(limits, limit, value)
    result = parse_file(build_flag_workbook(3))
    assert (list_issues(result), len(result.questions)) == (expected, 3 - len(expected))
