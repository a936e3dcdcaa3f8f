import pytest

from tests.questions.files.file_builders import (
    build_csv,
    build_xlsx,
    list_issues,
    list_options,
    parse_content,
)

# "2" is both a position and another option's text; only the headings disambiguate it.
KAHOOT = [
    [],
    [None, "Quiz template"],
    [None, "Add questions, and choose the correct answers."],
    [
        None,
        "Question - max 120 characters",
        *(f"Answer {n} - max 75 characters" for n in range(1, 5)),
        "Time limit (sec) – 5, 10 or 20 secs",
        "Correct answer(s) - choose at least one",
    ],
    [1, "Two squared?", 2, 4, 8, None, 20, 2.0],
    *([n] for n in range(2, 101)),
]
QUIZIZZ = [
    [
        "Question Text",
        "Question Type",
        *(f"Option {n}" for n in range(1, 6)),
        "Correct Answer",
        "Time in seconds",
        "Image Link",
        "Answer explanation",
    ],
    ["Text of the question\n(required)", "Question Type\n(default is Multiple Choice)", "Text"],
    ["Two squared?", "Multiple Choice", 2, 4, 8, None, None, 2, 30, None, "It is 2 × 2."],
]
BLOOKET = [
    ["Blooket\nImport Template", *[None] * 7],
    [
        "Question #",
        "Question Text",
        "Answer 1",
        "Answer 2",
        "Answer 3\n(Optional)",
        "Answer 4\n(Optional)",
        "Time Limit (sec)\n(Max: 300 seconds)",
        "Correct Answer(s)\n(Only include Answer #)",
    ],
    [1, "Two squared?", 2, 4, 8, None, 20, 2],
    [2, None, None, None, None, None, 20, None],
]
GIMKIT = [
    ["Gimkit Spreadsheet Import Template"],
    ["Question", "Correct Answer", "Incorrect Answer 1", "Incorrect Answer 2 (Optional)"],
    ["Two squared?", 4, 2, 8],
]
SPANISH = [
    ["Pregunta", "Opción A", "Opción B", "Opción C", "Respuesta"],
    ["Two squared?", 2, 4, 8, "b"],
]
TURKISH = [["SORU", "DOĞRU CEVAP", "YANLIŞ 1", "YANLIŞ 2"], ["Two squared?", 4, 2, 8]]
SHUFFLED = [["Questions"], ["c", "CORRECT", "a", "question:", "b"], [8, "B", 2, "Two squared?", 4]]


@pytest.mark.parametrize("serialize", [build_csv, build_xlsx])
@pytest.mark.parametrize("rows", [KAHOOT, QUIZIZZ, BLOOKET, GIMKIT, SPANISH, TURKISH, SHUFFLED])
def test_every_layout_yields_same_question(rows, serialize):
    result = parse_content(serialize(rows))
    assert list_options(result) == [("4", "2", "8")]
    assert result.questions[0].original.text == "Two squared?"
    assert result.issues == []


@pytest.mark.parametrize("key", ["2,4", "2, 4", 2.4])
def test_multiple_correct_answers_keep_only_first(key):
    result = parse_content(build_xlsx([*KAHOOT[:4], [1, "A prime?", 4, 5, 6, 7, 20, key]]))
    assert list_options(result) == [("5", "4", "6")]
    assert list_issues(result) == [(5, "several_right")]
    assert result.issues[0].is_warning


def test_row_with_only_correct_answers_is_reported():
    result = parse_content(build_xlsx([*KAHOOT[:4], [1, "A prime?", 2, 3, 5, 7, 20, "1,2,3,4"]]))
    assert (list_options(result), list_issues(result)) == ([], [(5, "all_right")])


def test_unsupported_quizizz_rows_are_adapted_or_reported():
    rows = [
        QUIZIZZ[0],
        ["Last vowel?", "Multiple Choice", *"aeiou", 5],
        ["Like it?", "Poll", "Yes", "No"],
        ["Spell it", "Fill-in-the-Blank", "grey", "gray", None, None, None, 1],
        ["Whose flag?", "Checkbox", "Peru", "Chad", None, None, None, 1, 20, "flag.png"],
    ]
    result = parse_content(build_csv(rows))
    assert list_options(result) == [("u", "a", "e", "i")]
    assert list_issues(result) == [
        (2, "options_dropped"),
        (3, "unplayable_type"),
        (4, "unplayable_type"),
        (5, "picture_not_found"),
    ]


def test_every_row_is_imported_or_reported():
    result = parse_content(
        "Question,Answer,Wrong 1,Wrong 2,Difficulty,Language,Category\n"
        "Fine?,a,b,,Difícil,Español,Arte\n"
        "\n"
        ",a,b\n"
        "No key?,,b\n"
        "Alone?,a\n"
        "FINE?,A,c\n"
        "Twice?,a,a,b\n"
        f"Odd?,a,b,,brutal,Klingon,{'c' * 61}\n"
        "One, two, three, four?,a,b,c,easy\n"
        "Ice floats.,TRUE\n"
    )
    assert list_options(result) == [("a", "b")] * 3 + [("TRUE", "FALSE")]
    first = result.questions[0]
    assert (first.difficulty, first.language, first.category) == ("hard", "es", "Arte")
    assert list_issues(result) == [
        (4, "no_text"),
        (5, "no_answer"),
        (6, "no_wrong_option"),
        (7, "duplicate"),
        (8, "repeat_dropped"),
        (9, "unknown_difficulty"),
        (9, "unknown_language"),
        (9, "category_shortened"),
        (10, "extra_cells"),
    ]
    assert {issue.row for issue in result.issues if issue.is_warning} == {8, 9}


@pytest.mark.parametrize(
    ("content", "expected_kind"),
    [
        (b"", "empty_file"),
        (b" \r\n", "empty_file"),
        (b"%PDF-1.7\nQuestion,Answer", "unsupported_file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "unsupported_file"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "unsupported_file"),
        (b"PK\x03\x04 cut short", "damaged_workbook"),
        (b"Capital of Peru?,Lima,Quito\n", "no_header"),
        (b"Question,A,B\nWhich?,x,y\n", "no_answer_column"),
        (b"Question,Answer\nWhich?,x\n", "no_option_columns"),
        (b"Question,A,B,Answer,Correct\nWhich?,x,y,A,B\n", "repeated_column"),
        (b"Question,A,B,Answer\n", "no_questions"),
        (b"AUTHOR: me\nCapital of Peru?:\n- Lima\n- City of Kings\n", "red_list"),
        (b'[{"question": "Cut', "bad_json"),
        (b'// note\n[{"question": "Which?"}]', "bad_json"),
        (b"Which? {stray ~a =b}\n\n{~" * 75_001, "too_many_rows"),
        (b"[" * 100_000, "cell_too_long"),
        (b'{"a":' * 100_000, "bad_json"),
        (b'{"response_code":5,"result":[]}', "no_questions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_file_yields_one_issue_with_cause(content, expected_kind):
    result = parse_content(content)
    assert (result.questions, list_issues(result)) == ([], [(None, expected_kind)])
