import base64
import json
from urllib.parse import quote, quote_plus

import pytest

from questions.opentdb.result_format import build_result_object, parse_result_object
from tests.questions.files.file_builders import (
    list_displayed_options,
    list_issues,
    list_options,
    parse_content,
)

RESULT = {
    "type": "multiple",
    "difficulty": "hard",
    "category": "Science &amp; Nature",
    "question": "What does &quot;&amp;pi;&quot; show?",
    "correct_answer": "&pi;",
    "incorrect_answers": ["&amp;lt;", "1+1", "None of the above"],
}
OTHER_RESULT = RESULT | {"question": "And this?"}


def to_json_lines(*items):
    return "\n".join(map(json.dumps, items))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"response_code": 0, "results": [RESULT, OTHER_RESULT]}, indent=2),
        json.dumps([RESULT, OTHER_RESULT]),
        to_json_lines(RESULT, OTHER_RESULT),
        to_json_lines({"results": [RESULT]}, {"results": [OTHER_RESULT]}),
    ],
)
def test_opentdb_json_file_parses_like_api_response(text):
    result = parse_content(text)
    assert (result.questions, result.issues) == (
        [parse_result_object(RESULT), parse_result_object(OTHER_RESULT)],
        [],
    )


@pytest.mark.parametrize(
    "encode", [quote, quote_plus, lambda text: base64.b64encode(text.encode()).decode()]
)
def test_opentdb_url_and_base64_encodings_are_decoded(encode):
    decoded = build_result_object(parse_result_object(RESULT))
    item = {key: encode(decoded[key]) for key in RESULT if key != "incorrect_answers"}
    item["incorrect_answers"] = list(map(encode, decoded["incorrect_answers"]))
    assert parse_content(to_json_lines(item)).questions == [parse_result_object(RESULT)]


def test_json_export_round_trips_without_second_decoding():
    questions = [
        parse_result_object(RESULT),
        *parse_content("Question,A,B,C,Answer,Language\n¿&amp;?,x,y,A y B,B,es").questions,
    ]
    assert parse_content(to_json_lines(*map(build_result_object, questions))).questions == questions


@pytest.mark.parametrize(
    "item",
    [
        RESULT | {"category": "Office party"},
        RESULT | {"question": "What's Sam's desk called?"},
        {"question": "Which?"} | RESULT,
        {"Question": "Which?", "correctAnswer": "a", "incorrectAnswers": ["b"]},
    ],
)
def test_custom_json_is_not_credited_to_opentdb(item):
    assert [question.source for question in parse_content(to_json_lines(item)).questions] == [
        "pack"
    ]


def test_json_values_are_literal_and_invalid_lines_are_reported():
    result = parse_content(
        '{"question": "Q", "correct_answer": 1.10, "incorrect_answers": [true, "R&regular"]}\n'
        '\n{"question": "Cut\n[7]\n'
        '{"question": "Which?", "correct_answer": ["ab", "cd"], "incorrect_answers": ["b"]}\n'
    )
    assert list_options(result) == [("1.10", "True", "R&regular")]
    assert list_issues(result) == [(3, "bad_json"), (4, "not_a_question"), (5, "not_a_question")]


def test_opentriviaqa_format_is_parsed():
    text = (
        "\n#Q Who says this?\r\nA café is no place to sleep.\r\n^ A waiter\n"
        "A A cook\nB A waiter\n\n"
        "#Q Which are trees?\n^ All of these\nA Oak\nB All of these\nC Elm\n\n"
        "#Q Lost?\n^ Yes\nA Maybe\nB No\n\n"
        "#Q Unmarked?\nA Yes\nB No\n"
    )
    result = parse_content(text.encode("cp1252"))
    first, second = result.questions
    assert first.original.text == "Who says this? A café is no place to sleep."
    assert (first.original.options, first.source) == (("A waiter", "A cook"), "opentriviaqa")
    assert list_displayed_options(second)[-1] == "All of these"
    assert list_issues(result) == [
        (None, "encoding_inferred"),
        (14, "answer_not_an_option"),
        (19, "no_answer"),
    ]


@pytest.mark.parametrize(("prefix", "expected_row"), [("", 1), ("\n", 2), ("```\n", 2)])
def test_plain_text_first_question_without_options_is_reported(prefix, expected_row):
    result = parse_content(f"{prefix}Who wrote it?\n\nWhich?\nA. One\nB. Two\nANSWER: B\n")
    assert list_options(result) == [("Two", "One")]
    assert list_issues(result) == [(expected_row, "not_multiple_choice")]
