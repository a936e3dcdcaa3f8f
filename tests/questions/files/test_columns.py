import json

import pytest

from questions.files.read_options import ColumnMapping, KeyConvention
from tests.questions.files.file_builders import (
    build_csv,
    build_xlsx,
    list_issues,
    list_options,
    parse_content,
)

EXPECTED = ([("Ruby", "Jade", "Opal")], [])
GEMS = ["Jade", "Ruby", "Opal"]


def summarize_result(result):
    return list_options(result), list_issues(result)


@pytest.mark.parametrize(
    "header",
    [
        "Question;Bonne réponse;Mauvaise réponse 1;Mauvaise réponse 2;Explication",
        "Frage;Richtige Antwort;Falsche Antwort 1;Falsche Antwort 2;Erklärung",
        "Domanda;Risposta corretta;Risposta errata 1;Risposta errata 2;Spiegazione",
        "Pergunta;Resposta correta;Errada 1;Errada 2;Explicação",
        "Vraag;Juiste antwoord;Fout 1;Fout 2;Uitleg",
        "Pytanie;Poprawna odpowiedź;Błędna 1;Błędna 2;Wyjaśnienie",
        "Вопрос;Правильный ответ;Неверный 1;Неверный 2;Пояснение",
        "Question;Correct Answer Key;Incorrect Answers;;Explanation",
    ],
)
def test_headings_are_recognized_in_european_languages(header):
    result = parse_content(f"{header}\nRed gem?;Ruby;Jade;Opal;Chromium.\n")
    assert summarize_result(result) == EXPECTED
    assert result.questions[0].original.explanation == "Chromium."


@pytest.mark.parametrize("serialize", [build_csv, build_xlsx])
@pytest.mark.parametrize(
    "cell",
    [
        "Jade|Ruby|Opal",
        "Jade; Ruby; Opal;",
        "Jade, Ruby, Opal",
        "Jade\nRuby\nOpal",
        "['Jade', \"Ruby\", 'Opal']",
        "A) Jade B) Ruby C) Opal",
        "a. Jade\nb. Ruby\nc. Opal",
    ],
)
def test_options_in_one_cell_are_split(cell, serialize):
    rows = [["Question", "Choices", "Answer"], ["Red gem?", cell, "B"]]
    assert summarize_result(parse_content(serialize(rows))) == EXPECTED


def test_thousands_separator_in_option_list_is_reported():
    result = parse_content('Question,Answer,Incorrect Answers\nHow many?,5,"1,000"')
    assert summarize_result(result) == ([], [(2, "ambiguous_list")])


def test_unparsed_option_references_are_not_taken_as_answer_text():
    result = parse_content("Question,A,B,C,Answer\nOne?,x,y,z,Option two\nTwo?,x,y,z,B - why")
    assert summarize_result(result) == (
        [],
        [(2, "answer_not_an_option"), (3, "answer_not_an_option")],
    )


def test_extra_comma_in_option_list_is_reported():
    cells = ["a, b, c", "d, e, f", "Paris, Texas, Rome, Oslo"]
    rows = [[f"Which {n}?", cell, "C"] for n, cell in enumerate(cells)]
    result = parse_content(build_csv([["Question", "Options", "Answer"], *rows]))
    assert list_issues(result) == [(4, "ambiguous_list")]


@pytest.mark.parametrize(
    "text",
    [
        "Question,A,B,C,Answer\nRed gem?,A) Jade,B) Ruby,C) Opal,Ruby",
        "Question,A,B,C,Answer\nRed gem?,1. Jade,2. Ruby,3. Opal,2. Ruby",
        "Question,Answer,Wrong 1,Wrong 2\nRed gem?,(b) Ruby,(a) Jade,(c) Opal",
        "Question,Answer,Wrong 1,Wrong 2\nRed gem?,Rub&#121;,Jade&nbsp;,Opal",
    ],
)
def test_labels_and_entities_are_removed(text):
    assert summarize_result(parse_content(text)) == EXPECTED


@pytest.mark.parametrize(
    "row",
    [
        ["Who?", "A. Lincoln", "G. Bush", "B. Obama"],
        ["Which one?", "A. Lincoln", "B. Obama"],
        ["How much?", "1.5", "2.5", "3.5"],
        ["Score?", "1 - 0", "2 - 0", "3 - 0"],
        ["Which?", "R&regular", "Q&notes;", "AT&T"],
        ["Which HTML entity is a space?", "&nbsp;", "&amp;", "&lt;"],
    ],
)
def test_text_resembling_label_or_entity_is_literal(row):
    result = parse_content(build_csv([["Question", "Answer", "Wrong 1", "Wrong 2"], row]))
    assert list_options(result) == [tuple(row[1:])]


@pytest.mark.parametrize(
    "fields",
    [
        {"options": GEMS, "answer": "Ruby"},
        {"choices": GEMS, "correctIndex": 1},
        {"answers": GEMS, "correct": "B"},
        {"options": GEMS, "answer": ["Ruby"]},
        {"options": dict(zip("ABC", GEMS, strict=True)), "answer": "B"},
        {"answers": {"answer_a": "Jade", "answer_b": "Ruby", "answer_c": "Opal", "answer_d": None}}
        | {"correct_answers": {"answer_b_correct": "true"}, "correct_answer": "answer_b"},
        {"answers": [{"text": gem, "isCorrect": gem == "Ruby"} for gem in GEMS]},
        {"A": "Jade", "B": "Ruby", "C": "Opal", "Respuesta": "b", "tags": [{"a": []}]},
        {"correct_answer": "Ruby", "incorrect_answers": GEMS[::2], "answer": "x", "options": GEMS},
        {"question": {"text": "Red gem?"}, "correctAnswer": "Ruby", "distractors": GEMS[::2]},
    ],
)
@pytest.mark.parametrize(
    "wrap",
    [
        lambda item: [item],
        lambda item: {"meta": {"year": 1}, "quiz": {"rounds": [{"title": "One", "items": [item]}]}},
        lambda item: {"q1": item},
    ],
)
def test_json_shapes_yield_same_question(fields, wrap):
    result = parse_content(json.dumps(wrap({"question": "Red gem?"} | fields)))
    issues = [(None, "first_position_assumed")] if "correctIndex" in fields else []
    assert summarize_result(result) == (EXPECTED[0], issues)


@pytest.mark.parametrize(
    "content",
    [
        "Kysymys\tEka\tToka\tKolmas\tOikea\nRed gem?\tJade\tRuby\tOpal\tRuby",
        build_xlsx([["Title"], ["v", "w", "x", "y", "z"], ["Red gem?", *GEMS, "B"]]),
        json.dumps({"x": [{"k": "Red gem?", "l": "Jade", "m": "Ruby", "n": "Opal", "o": "B"}]}),
        json.dumps([["v", "w", "x", "y", "z"], ["Red gem?", *GEMS, "Ruby"]]),
    ],
    ids=["tsv", "xlsx", "objects", "arrays"],
)
def test_unknown_headings_offer_columns_and_accept_mapping(content):
    result = parse_content(content)
    assert list_issues(result) == [(None, "no_header")]
    assert [column.example for column in result.layout.columns][:4] == ["Red gem?", *GEMS]
    assert (
        summarize_result(parse_content(content, columns=ColumnMapping(0, 4, (1, 2, 3)))) == EXPECTED
    )


def test_table_without_header_or_answer_column_accepts_mapping():
    mapping = ColumnMapping(0, None, (1, 2, 3), has_header=False)
    result = parse_content(
        "Red gem?,Ruby,Jade,Opal", columns=mapping, key_convention=KeyConvention.FIRST
    )
    assert summarize_result(result) == EXPECTED
