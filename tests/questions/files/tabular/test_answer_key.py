import random

import pytest

from questions.files.read_options import KeyConvention
from tests.questions.files.file_builders import (
    build_csv,
    list_displayed_options,
    list_issues,
    list_options,
    parse_content,
)

HEADER = ["Question", "A", "B", "C", "D", "Answer"]
CITIES = ["Lima", "Quito", "Rome", "Oslo"]


def parse_rows(*rows, header=HEADER):
    return parse_content(
        build_csv([header, *([f"Question {n}?", *row] for n, row in enumerate(rows))])
    )


def list_correct_answers(result):
    return [choices[0] for choices in list_options(result)]


@pytest.mark.parametrize(
    "key", ["B", "b", "B)", "(b)", "2", "2.0", "２", "Quito", "QUITO", "Option B", "B) Quito"]
)
def test_answer_key_accepts_letter_number_or_text(key):
    result = parse_rows([*CITIES, key], [*CITIES, 4])
    assert (list_correct_answers(result), result.issues) == (["Quito", "Oslo"], [])


@pytest.mark.parametrize("key", ["E", "5", "Paris", "A) Quito", "2.5", "Quito; Paris", "-1"])
def test_answer_key_matching_no_option_is_reported(key):
    assert list_issues(parse_rows([*CITIES, key])) == [(2, "answer_not_an_option")]


@pytest.mark.parametrize("row", [[2, 4, 6, 8, 2], ["O", "A", "B", "AB", "A"]])
def test_ambiguous_answer_key_is_reported(row):
    assert list_issues(parse_rows(row)) == [(2, "ambiguous_answer")]


@pytest.mark.parametrize(("other_key", "expected"), [("Rome", "2"), ("3", "4")])
def test_consistent_column_style_resolves_ambiguous_key(other_key, expected):
    assert list_correct_answers(parse_rows([2, 4, 6, 8, 2], [*CITIES, other_key])) == [
        expected,
        "Rome",
    ]


def test_mixed_column_style_does_not_resolve_ambiguous_key():
    result = parse_rows([2, 4, 6, 8, 2], [*CITIES, "Rome"], [*CITIES, 4], [2, 4, 6, 8, "Option 2"])
    assert list_correct_answers(result) == ["Rome", "Oslo", "4"]
    assert list_issues(result) == [(2, "ambiguous_answer")]


def test_heading_allowing_text_does_not_resolve_ambiguous_key():
    result = parse_rows([2, 4, 6, 8, 2], header=[*HEADER[:-1], "Answer (number or text)"])
    assert list_issues(result) == [(2, "ambiguous_answer")]


def test_number_in_text_style_column_is_not_read_as_position():
    assert list_issues(parse_rows([*CITIES, "Rome"], [5, 6, 7, 8, 2])) == [(3, "ambiguous_answer")]
    assert list_correct_answers(parse_rows([5, 6, 7, 8, 2])) == ["6"]


@pytest.mark.parametrize(
    ("heading", "keys", "expected"),
    [
        ("Answer", [0, 2], ["Lima", "Rome"]),
        ("Correct Answer Number", [1, 0, 3], ["Quito", "Lima", "Oslo"]),
        ("Correct Answer Number", [1, 4], ["Lima", "Oslo"]),
        ("Correct (0-3)", [1, 2], ["Quito", "Rome"]),
        ("Answer 0-3", [1, 2], ["Quito", "Rome"]),
        ("Answer (zero-based)", [3], ["Oslo"]),
        ("Correct (1-4)", [1, 2], ["Lima", "Quito"]),
    ],
)
def test_first_position_is_settled_by_heading_or_rows(heading, keys, expected):
    result = parse_rows(*([*CITIES, key] for key in keys), header=[*HEADER[:-1], heading])
    assert (list_correct_answers(result), result.issues) == (expected, [])


@pytest.mark.parametrize(
    ("heading", "keys"), [("Answer", [0, 4, 2]), ("Answer (1-4)", [0, 2]), ("Answer (0-3)", [4, 2])]
)
def test_contradictory_first_position_rejects_rows_and_offers_choice(heading, keys):
    result = parse_rows(*([*CITIES, key] for key in keys), header=[*HEADER[:-1], heading])
    assert (result.questions, result.layout.is_key_uncertain) == ([], True)
    assert {kind for _, kind in list_issues(result)} == {"counts_from_zero"}


def test_unproven_first_position_is_reported():
    result = parse_rows([*CITIES, 2])
    assert list_correct_answers(result) == ["Quito"]
    assert list_issues(result) == [(None, "first_position_assumed")]


@pytest.mark.parametrize(
    ("convention", "expected"),
    [("from-0", "6"), ("from-1", "4"), ("text", "2"), ("first", "8")],
)
def test_chosen_convention_overrides_inference(convention, expected):
    data = build_csv([HEADER, ["Which?", 8, 4, 6, 2, 2]])
    result = parse_content(data, key_convention=KeyConvention(convention))
    assert (list_correct_answers(result), result.issues) == ([expected], [])


def test_answer_beside_only_wrong_options_is_never_a_position():
    rows = [["Lima", "Rome", "Oslo", "Quito"], ["Red", "Tan", "Blue", "Gold"], [5, 7, 9, 2]]
    result = parse_rows(*rows, ["X", "Y", "Z", "B"], [1, 3, 5, 40], header=[*HEADER[:4], "Answer"])
    assert list_correct_answers(result) == ["Quito", "Gold", "2", "B", "40"]
    assert list_issues(result) == [(None, "answers_separate")]


def test_mostly_unmatched_answers_beside_four_options_reject_letters():
    result = parse_rows([*CITIES, "Bern"], [*CITIES, "Riga"], [*CITIES, "C"])
    assert (result.questions, list_issues(result)[-1]) == ([], (4, "ambiguous_answer"))


@pytest.mark.parametrize("first_position", [0, 1])
def test_positional_file_yields_wrong_key_only_with_reported_assumption(first_position):
    rng = random.Random(first_position)
    for _ in range(300):
        rows = [rng.sample([*"012345", *CITIES], 4) for _ in range(rng.randint(2, 8))]
        indexes = [rng.randrange(4) for _ in rows]
        pairs = list(zip(rows, indexes, strict=True))
        result = parse_rows(*([*row, index + first_position] for row, index in pairs), [*CITIES, 2])
        expected = {f"Question {n}?": row[index] for n, (row, index) in enumerate(pairs)}
        if (None, "first_position_assumed") not in list_issues(result):
            for question in result.questions:
                answer = question.original.options[0]
                assert expected.get(question.original.text, answer) == answer


def test_key_is_case_sensitive_if_options_differ_only_by_case():
    assert list_correct_answers(parse_rows(["CO", "Co", "Cb", "", "Co"])) == ["Co"]
    assert list_issues(parse_rows(["CO", "Co", "Cb", "", "co"])) == [(2, "answer_not_an_option")]


def test_blank_option_does_not_shift_letters():
    result = parse_rows(["Lima", "", "Rome", "Oslo", "C"], ["Lima", "", "Rome", "Oslo", "B"])
    assert (list_correct_answers(result), list_issues(result)) == (
        ["Rome"],
        [(3, "answer_not_an_option")],
    )


def test_positional_options_keep_order_or_row_is_reported():
    row = ["Lima", "Quito", "A and B", "Oslo"]
    result = parse_rows([*row, "C"], ["", "Lima", "Quito", "B and C", "D"])
    assert [list_displayed_options(question) for question in result.questions] == [row]
    assert list_issues(result) == [(3, "positions_lost")]


@pytest.mark.parametrize("style", ["text", "letter", "position"])
def test_single_style_file_never_yields_wrong_answer(style):
    rng = random.Random(style)
    for _ in range(150):
        rows, expected = [], {}
        for n in range(rng.randint(1, 5)):
            choices = rng.sample([*"01234ABCD", "12", "1,2", "Lima"], 4)
            index = rng.randrange(4)
            key = {"text": choices[index], "letter": "ABCD"[index], "position": index + 1}[style]
            rows.append([*choices, key])
            expected[f"Question {n}?"] = choices[index]
        result = parse_rows(*rows)
        for question in result.questions:
            assert question.original.options[0] == expected[question.original.text]
        assert len(result.questions) + sum(not issue.is_warning for issue in result.issues) == len(
            rows
        )
        unambiguous_key = {"text": "Quito", "letter": "B", "position": 2}[style]
        assert list_correct_answers(parse_rows(*rows, [*CITIES, unambiguous_key])) == [
            *expected.values(),
            "Quito",
        ]
