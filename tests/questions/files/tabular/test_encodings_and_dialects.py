import random

import pytest

from tests.questions.files.file_builders import (
    build_csv,
    build_xlsx,
    list_issues,
    list_options,
    parse_content,
)

HEADER = ["Question", "Correct Answer", "Wrong 1", "Wrong 2"]
ROWS = [
    HEADER,
    ["Who wrote “Jane Eyre”, in 1847?", "Brontë", "Zola; Émile", 'A "Lady"'],
    ["¿Qué número lleva Bond?", "007", "1.10", "3:16"],
]
OPTIONS = [("Brontë", "Zola; Émile", 'A "Lady"'), ("007", "1.10", "3:16")]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_csv_delimiter_and_encoding_are_detected(delimiter, encoding):
    rows = [["Pub quiz, round 1; by Zoë"], [], [""] * 4, *ROWS, [""] * 4]
    result = parse_content(build_csv(rows, delimiter, encoding))
    expected_issues = [(None, "encoding_inferred")] if encoding == "cp1252" else []
    assert (list_options(result), list_issues(result)) == (OPTIONS, expected_issues)
    assert result.questions == parse_content(build_csv(ROWS)).questions


@pytest.mark.parametrize(
    ("encoding", "row"),
    [
        ("cp1254", ["En uzun ırmak hangisi?", "Kızılırmak", "Fırat", "Yeşilırmak"]),
        ("cp1254", ["City?", "İzmir", "Ankara", "Bursa"]),
        ("cp1252", ["Town?", "Tromsø", "Århus", "Oslo"]),
        ("cp1252", ["Price?", "€5", "£5", "$5"]),
        ("cp1251", ["Столица России?", "Москва", "Тверь", "Омск"]),
    ],
)
def test_windows_encoding_is_detected_in_small_file(encoding, row):
    assert list_options(parse_content(build_csv([HEADER, row], encoding=encoding))) == [
        tuple(row[1:])
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_encoding_is_detected_from_last_row_of_long_file(encoding):
    filler = [[f"{'Very ' * 80}long {n}?", "a", "b"] for n in range(600)]
    result = parse_content(
        build_csv([HEADER, *filler, ["Where?", "Bogotá", "Lima"]], encoding=encoding)
    )
    assert list_options(result)[-1] == ("Bogotá", "Lima")


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\r\nQuestion;Answer;Wrong\r\nWhich?;a;b",
        "Question,Answer,Wrong\rWhich?,a,b\r",
        'question , answer , wrong\n"Which,\nthen?", "a", b\n',
        "Question,Answer,Wrong\nWhich?,a,b,,\nQuestion,Answer,Wrong\n",
        "Question,Answer,Wrong 1,Wrong 2（Optional）\nWhich?,a,,b\n",
        "```csv\nQuestion,Answer,Wrong\nWhich?,a,b\n```\n",
        "| Question | Answer | Wrong |\n|---|---|:---:|\n| Which? | a | b |\n",
    ],
)
def test_hand_written_and_pasted_tables_are_parsed(text):
    result = parse_content(text)
    assert (list_options(result), result.issues) == ([("a", "b")], [])


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1254", "Erdoğan"), ("cp1250", "Łódź"), ("mac-roman", "Don’t")]
)
def test_inferred_encoding_is_reported_with_words_and_can_be_chosen(encoding, word):
    data = build_csv([HEADER, ["Which one?", word, "other"]], encoding=encoding)
    result = parse_content(data)
    [issue] = result.issues
    assert (issue.kind, issue.details["words"]) == ("encoding_inferred", list_options(result)[0][0])
    assert result.layout.encoding_samples[encoding] == word
    result = parse_content(data, encoding=encoding)
    assert (list_options(result), result.issues) == ([(word, "other")], [])


def test_stray_byte_in_utf8_is_reported_and_affects_only_its_row():
    data = build_csv([HEADER, ["Which?", "Niño", "b"]]) + b"Isn\x92t it?,a,b\r\n"
    assert parse_content(data).layout.encoding_samples["utf-8"].startswith("Niño")
    assert list_issues(parse_content(data))[0] == (None, "encoding_inferred")
    result = parse_content(data, encoding="utf-8")
    assert (list_options(result), list_issues(result)) == ([("Niño", "b")], [(3, "undecodable")])


@pytest.mark.parametrize("cell", ['"Is ""Jaws" a film?"', '"Is "Jaws" a film?"'])
def test_quoted_cell_with_undoubled_quotes_loses_only_outer_quotes(cell):
    [question] = parse_content(f"Question,Answer,Wrong\n{cell},a,b\n").questions
    assert question.original.text == 'Is "Jaws" a film?'


def test_unbalanced_quotes_are_literal_and_lose_no_rows():
    result = parse_content(
        'Question,Answer,Wrong\n"Help" is by?,"Lennon, J",b\n"Unclosed?,a,b\nA 7" single?,a,b\n'
    )
    texts = [question.original.text for question in result.questions]
    assert texts == ['"Help" is by?', '"Unclosed?', 'A 7" single?']
    assert list_options(result)[0] == ("Lennon, J", "b")


def test_row_numbers_match_spreadsheet_rows():
    assert list_issues(parse_content(build_csv([["Two\nlines"], [], HEADER, ["Alone?", "a"]]))) == [
        (4, "no_wrong_option")
    ]


@pytest.mark.parametrize(
    "sample",
    [
        build_csv(ROWS),
        build_xlsx(ROWS),
        b'[{"question":"Q?","correct_answer":"a","incorrect_answers":["b"],"type":"boolean"}]',
        b"#Q Which?\n^ a\nA a\nB b\n",
    ],
    ids=["csv", "xlsx", "json", "text"],
)
def test_corrupt_file_yields_questions_or_issues_without_exception(sample):
    rng = random.Random(5)
    for _ in range(100):
        corrupted = bytearray(sample)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(corrupted))
            corrupted[start : start + rng.randint(0, 3)] = rng.choice(
                [b'"', b",", b"\n", b"[", b"{", b"^", b"\0", b"\xff", b""]
            )
        result = parse_content(bytes(corrupted))
        assert result.questions or result.issues
