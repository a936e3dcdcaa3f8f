"""Writes packs as workbooks.

Every cell is text, so `007` keeps its zeros and `=1+1` is never evaluated.
"""

from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from typing import Any

lazy from PIL import Image
lazy from xlsxwriter import Workbook  # type: ignore[import-untyped]

from engine.trivia.model.question import MAX_OPTIONS, Difficulty, Question, QuestionText, Source
from questions.factory import build_question
from questions.files.parse_result import Translation
from questions.files.row_identity import format_row_id
from questions.files.stated_order import format_stated_order
from questions.opentdb.result_format import CREDITS

_COLUMN_WIDTH_CHARACTERS = {
    "Question": 60,
    "Correct Answer": 24,
    "Wrong 1": 24,
    "Wrong 2": 24,
    "Wrong 3": 24,
    "Explanation": 40,
    "Picture": 22,
    "Category": 20,
    "Difficulty": 11,
    "Language": 11,
    "Translates": 30,
    "Option Order": 14,
    "Source": 14,
    "Credit": 40,
    "ID": 12,
}
_TEMPLATE_COLUMN_COUNT = list(_COLUMN_WIDTH_CHARACTERS).index("Translates") + 1
_PICTURE_COLUMN = list(_COLUMN_WIDTH_CHARACTERS).index("Picture")
_PICTURE_CELL_PIXELS = (159, 106)
_PICTURE_MARGIN_PIXELS = 3
_DEFAULT_DPI = 96


def build_pack_workbook(
    questions: Iterable[Question],
    translations: Iterable[Translation] = (),
    pictures: Mapping[str, bytes] = frozendict(),
) -> bytes:
    """Return an .xlsx file that parses back to `questions`, `translations` and `pictures`."""
    return _build_workbook(
        _iterate_rows(questions, translations), len(_COLUMN_WIDTH_CHARACTERS), pictures
    )


def build_template_workbook() -> bytes:
    """Return an .xlsx template with one example of each kind of row."""
    example_text = "Which planet is closest to the Sun?"
    examples = [
        build_question(
            text,
            correct_answer,
            incorrect_answers,
            explanation,
            category="Science",
            difficulty=Difficulty.EASY,
            source=Source.PACK,
        )
        for text, explanation, correct_answer, *incorrect_answers in (
            (example_text, "It orbits the Sun in 88 days.", "Mercury", "Venus", "Mars", "Neptune"),
            ("Sound travels faster than light.", "", "False", "True"),
        )
    ]
    spanish_text = QuestionText(
        text="¿Qué planeta está más cerca del Sol?",
        options=("Mercurio", "Venus", "Marte", "Neptuno"),
    )
    return _build_workbook(
        _iterate_rows(examples, [Translation(example_text, "es", spanish_text)]),
        _TEMPLATE_COLUMN_COUNT,
        {},
    )


def _iterate_rows(
    questions: Iterable[Question], translations: Iterable[Translation]
) -> Iterator[list[str]]:
    """Yield the export cells of each question, then those of each translation."""
    translated_texts = {
        (translation.reference, translation.language): translation.question_text
        for translation in translations
    }
    translated_ids = {reference for reference, _ in translated_texts}
    for question in questions:
        is_translated = len(question.wordings) > 1 or question.id in translated_ids
        yield [
            *_build_text_cells(question.original),
            question.picture,
            question.category,
            question.difficulty.value,
            question.language,
            "",
            format_stated_order(question),
            "" if question.source is Source.PACK else question.source.value,
            CREDITS.get(question.source, ""),
            format_row_id(question.id, question.original.options) if is_translated else "",
        ]
        for language, question_text in question.wordings.items():
            if language != question.language:
                translated_texts.setdefault((question.id, language), question_text)
    for (reference, language), question_text in translated_texts.items():
        row_id = format_row_id(reference, question_text.options)
        yield [
            *_build_text_cells(question_text),
            "",
            "",
            "",
            language,
            reference,
            "",
            "",
            "",
            row_id,
        ]


def _build_text_cells(question_text: QuestionText) -> list[str]:
    """Return the text, the options padded to `MAX_OPTIONS`, and the explanation."""
    return [
        question_text.text,
        *question_text.options,
        *[""] * (MAX_OPTIONS - len(question_text.options)),
        question_text.explanation,
    ]


def _build_workbook(
    rows: Iterable[list[str]], column_count: int, pictures: Mapping[str, bytes]
) -> bytes:
    """Return the bytes of an XLSX file with a header, `rows` as text, and embedded pictures."""
    buffer = BytesIO()
    with Workbook(buffer, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Questions")
        sheet.freeze_panes(1, 0)
        text_format = workbook.add_format({"num_format": "@"})
        heading_format = workbook.add_format({"num_format": "@", "bold": True})
        for column, (heading, width) in enumerate(
            list(_COLUMN_WIDTH_CHARACTERS.items())[:column_count]
        ):
            sheet.set_column(column, column, width, text_format)
            sheet.write_string(0, column, heading, heading_format)
        for row_index, row in enumerate(rows, 1):
            for column, text in enumerate(row[:column_count]):
                if text:
                    # XlsxWriter would embed "<r>...</r>" as XML. An import trims the space.
                    cell = f"{text} " if text.endswith("</r>") else text
                    sheet.write_string(row_index, column, cell, text_format)
            # The name stays in the cell, so an import reports the row if it loses its picture.
            if picture := pictures.get(row[_PICTURE_COLUMN]):
                _insert_picture(sheet, row_index, row[_PICTURE_COLUMN], picture)
    return buffer.getvalue()


def _insert_picture(sheet: Any, row_index: int, name: str, data: bytes) -> None:
    """Anchor the picture within the bounds of its cell, so that it moves when rows are sorted."""
    with Image.open(BytesIO(data)) as image:
        scale = min(
            (limit - 2 * _PICTURE_MARGIN_PIXELS) / length
            for limit, length in zip(_PICTURE_CELL_PIXELS, image.size, strict=True)
        )
        # XlsxWriter scales a picture by its resolution.
        scale *= image.info.get("dpi", [0])[0] / _DEFAULT_DPI or 1
    sheet.set_row_pixels(row_index, _PICTURE_CELL_PIXELS[1])
    options = {
        "image_data": BytesIO(data),
        "x_scale": scale,
        "y_scale": scale,
        "x_offset": _PICTURE_MARGIN_PIXELS,
        "y_offset": _PICTURE_MARGIN_PIXELS,
        "object_position": 1,
    }
    sheet.insert_image(row_index, _PICTURE_COLUMN, name, options)
