from dataclasses import replace
from io import BytesIO

from hypothesis import given, reject, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from engine.trivia.model.question import Difficulty, QuestionText, Source
from questions.factory import InvalidQuestionError, build_question
from questions.files import Translation, build_pack_workbook, build_template_workbook
from tests.questions.files.file_builders import list_issues, parse_content

HEADER = "Question,Answer,Wrong 1,Wrong 2,Language,Translates\n"
EDGE_CASE_STRINGS = [
    "007",
    "=1+1",
    "TRUE",
    "False",
    "#N/A",
    "@me",
    "-1",
    "'a",
    "&amp;",
    "A and B",
    "Neither",
]
text_strategy = st.sampled_from(EDGE_CASE_STRINGS) | st.text(min_size=1, max_size=12)


def test_translation_references_original_by_text_or_id():
    result = parse_content(
        HEADER
        + "¿Cuál?,sol,luna,,Spanish,which?\n"
        + "Which?,sun,moon,,,\n"
        + "Hangi?,bir,iki,üç,TR,0123456789abcdef\n"
    )
    assert result.translations == [
        Translation(
            result.questions[0].id, "es", QuestionText(text="¿Cuál?", options=("sol", "luna")), 2
        ),
        Translation(
            "0123456789abcdef", "tr", QuestionText(text="Hangi?", options=("bir", "iki", "üç")), 4
        ),
    ]
    assert result.issues == []


def test_invalid_translations_are_reported():
    result = parse_content(
        HEADER
        + "Which?,sun,moon\nWho?,a,b\nWho?,c,d\n"
        + "¿Cuál?,sol,luna,mar,es,Which?\n"
        + "¿Cuál?,sol,luna,,,Which?\n"
        + "What?,sun,moon,,en,Which?\n"
        + "¿Quién?,a,b,,es,Who?\n"
        + "Hangi?,a,b,,tr,Which?\n" * 2
    )
    assert [translation.row for translation in result.translations] == [9]
    assert list_issues(result) == [
        (4, "different_answer"),
        (5, "translation_options"),
        (6, "translation_language"),
        (7, "translation_language"),
        (8, "ambiguous_original"),
        (10, "duplicate"),
    ]


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    text=text_strategy,
    options=st.lists(text_strategy, min_size=2, max_size=4, unique=True),
    category=st.sampled_from(EDGE_CASE_STRINGS),
    difficulty=st.sampled_from(Difficulty),
    source=st.sampled_from(Source),
    language=st.sampled_from(["en", "tr"]),
    correct_index=st.sampled_from([None, 0, 1]),
)
def test_pack_export_round_trips(text, options, **details):
    try:
        question = build_question(text, options[0], options[1:], **details)
    except InvalidQuestionError:
        reject()
    translations = [
        Translation(question.id, "es", question.original),
        Translation("0000000000000e12", "tr", question.original),
    ]
    result = parse_content(build_pack_workbook([question], translations))
    assert (result.questions, result.issues) == ([question], [])
    assert [replace(translation, row=None) for translation in result.translations] == translations


def test_export_includes_embedded_translations():
    [question] = parse_content(HEADER + "Which?,sun,moon").questions
    spanish = QuestionText(text="¿Cuál?", options=("sol", "luna"))
    bilingual = question.model_copy(update={"wordings": question.wordings | {"es": spanish}})
    assert parse_content(build_pack_workbook([bilingual])).translations == [
        Translation(question.id, "es", spanish, 3)
    ]


def test_export_uses_text_cells_and_includes_credit():
    questions = parse_content("#Q =1+1\n^ 007\nA 007\nB TRUE\nC #N/A\n").questions
    sheet = load_workbook(BytesIO(build_pack_workbook(questions))).active
    cells = [cell for cell in sheet[2] if cell.value is not None]
    assert [cell.value for cell in cells[:4]] == ["=1+1", "007", "TRUE", "#N/A"]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert "CC BY-SA 4.0" in cells[-1].value


def test_template_imports_without_issues_and_has_text_columns():
    result = parse_content(build_template_workbook())
    assert (len(result.questions), len(result.translations), result.issues) == (2, 1, [])
    assert (
        load_workbook(BytesIO(build_template_workbook()))
        .active.column_dimensions["B"]
        .number_format
        == "@"
    )
