from collections import Counter

import pytest

from engine.trivia.model.question import Difficulty, Source
from questions.factory import InvalidQuestionError, build_question, compute_question_id
from questions.opentdb.result_format import build_result_object, parse_result_object
from tests.questions.files.file_builders import list_displayed_options


def build_sample_question(text, correct, *wrong, shuffle_index=None):
    return build_question(
        text,
        correct,
        wrong,
        category="X",
        difficulty=Difficulty.EASY,
        source=Source.PACK,
        correct_index=shuffle_index,
    )


def test_question_id_ignores_case_and_spacing_but_not_answer():
    assert compute_question_id(" Who  wrote\tEmma ?", "AUSTEN") == compute_question_id(
        "who wrote emma?", "Austen"
    )
    assert compute_question_id("IRMAK MI İZMİR Mİ?", "x") == compute_question_id(
        "ırmak mı İzmir mi?", "x"
    )
    assert compute_question_id("Which language?", "C#") != compute_question_id(
        "Which language?", "C++"
    )


def test_decomposed_accents_are_composed():
    assert build_sample_question("Who?", "Zoe\u0308", "b").original.options[0] == "Zo\xeb"


def test_invisible_characters_are_removed_but_emoji_are_kept():
    question = build_sample_question(" Sym\xadbol\u200e\xa0 for\n👩\u200d💻? ", "a\x00", "b")
    assert question.original.text == "Symbol for 👩\u200d💻?"
    assert question.original.options == ("a", "b")


@pytest.mark.parametrize(
    "pair", [("True", "False"), ("yes", "NO"), ("Sí", "No"), ("DOĞRU", "YANLIŞ"), ("Evet", "Hayır")]
)
def test_true_is_always_displayed_before_false(pair):
    for correct, wrong in (pair, pair[::-1]):
        question = build_sample_question("Is it?", correct, wrong)
        assert question.is_true_false
        assert tuple(list_displayed_options(question)) == pair


@pytest.mark.parametrize(
    "last_option", ["None of the above", "All of these songs", "Todas las anteriores", "Hiçbiri"]
)
def test_catch_all_option_is_last_and_order_does_not_reveal_answer(last_option):
    choices = ["Oak", "Elm", "Ash", last_option]
    orders = {
        tuple(
            list_displayed_options(
                build_sample_question(
                    "Which?", correct, *(other for other in choices if other != correct)
                )
            )
        )
        for correct in choices
    }
    assert [order[-1] for order in orders] == [last_option]
    index_counts = Counter(
        build_sample_question(f"Tree {n}?", *choices).order.index(0) for n in range(300)
    )
    assert min(index_counts[index] for index in range(3)) > 70


@pytest.mark.parametrize(
    "option",
    ["All Along the Watchtower", "Both were crowdfunded", "None", "1,5", "Salt and pepper"],
)
def test_ordinary_options_have_no_fixed_order(option):
    assert build_sample_question("Which?", "Oak", option, "Elm", shuffle_index=0).order is None


def test_positional_options_keep_original_order():
    question = build_sample_question("Which?", "A and B", "Oak", "Elm", "Neither", shuffle_index=2)
    assert list_displayed_options(question) == ["Oak", "Elm", "A and B", "Neither"]


@pytest.mark.parametrize(
    ("arguments", "expected_kind"),
    [
        (("\xad", "a", "b"), "no_text"),
        (("Q", " ", "b"), "no_answer"),
        (("Q", "a", ""), "no_wrong_option"),
        (("Q", "a", "a "), "repeated_option"),
        (("Q", *"abcde"), "too_many_options"),
        (("Q" * 501, "a", "b"), "question_too_long"),
        (("Q", "a", "b" * 151), "option_too_long"),
    ],
)
def test_invalid_question_error_has_issue_kind(arguments, expected_kind):
    with pytest.raises(InvalidQuestionError) as error:
        build_sample_question(*arguments)
    assert error.value.kind == expected_kind


def test_opentdb_result_is_decoded_exactly_once():
    result = {
        "type": "multiple",
        "difficulty": "hard",
        "category": "Science &amp; Nature",
        "question": "What does &quot;&amp;pi;&quot; show? ",
        "correct_answer": "&pi;",
        "incorrect_answers": ["P&shy;i", "&lt;p&gt;"],
    }
    exported = build_result_object(parse_result_object(result))
    assert exported["question"] == 'What does "&pi;" show?'
    assert [exported["correct_answer"], *exported["incorrect_answers"]] == ["π", "Pi", "<p>"]
    assert (exported["category"], exported["difficulty"]) == ("Science & Nature", "hard")
    assert "CC BY-SA 4.0" in exported["credit"]
    with pytest.raises(InvalidQuestionError):
        parse_result_object(result | {"incorrect_answers": [None]})
