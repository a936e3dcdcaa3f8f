import pytest

from tests.questions.files.file_builders import (
    list_displayed_options,
    list_issues,
    list_options,
    parse_content,
)

EXPECTED = [("Largest planet?", ("Jupiter", "Mars", "Venus")), ("Red gem?", ("Ruby", "Jade"))]


@pytest.mark.parametrize(
    "text",
    [
        (
            "Largest planet?\nA. Mars\nB. Jupiter\nC. Venus\nANSWER: B\n\n"
            "Red gem?\nA. Ruby\nB. Jade\nANSWER: A"
        ),
        (
            "Largest planet?\na) Mars\nb) Jupiter\nc) Venus\nAnswer:b\n"
            "Red gem?\na) Ruby\nb) Jade\nCevap: Ruby"
        ),
        (
            "Night quiz\n\n1. Largest\nplanet?\n\nA) Mars\n*B) Jupiter\nC) Venus\n2. "
            "Red gem?\nA) Ruby *\nB) Jade"
        ),
        "Largest planet?\nMars\nJupiter*\nVenus\n\n\nRed gem?\n*Ruby\nJade\n",
        "Q: Largest planet?\n* Mars\n* **Jupiter**\n* Venus\n\nQ: Red gem?\n- Ruby ✅\n- Jade",
        "Largest planet?\n1) Mars\n2) Jupiter (correct)\n3) Venus\n\nRed gem?\n1) Ruby*\n2) Jade",
        "// note\n::One:: Largest planet? {~Mars =Jupiter ~Venus}\nRed gem?{=Ruby ~Jade}",
        (
            "[html]<p>Largest planet?</p>{\n~%-50%Mars#No\n\n~%100%Jupiter\n~Venus\n}\n\n"
            "Red gem? {\n=Ruby\n~Jade}"
        ),
    ],
)
def test_typed_formats_yield_same_questions(text):
    result = parse_content(text)
    parsed = [(question.original.text, question.original.options) for question in result.questions]
    assert (parsed, result.issues) == (EXPECTED, [])


def test_aiken_keeps_wrapped_option_star_order_and_explanation():
    text = "Which?\nA. A*\nB. Depth\nfirst\nC. A and B\nANSWER: C\nExplanation: Both search."
    [question] = parse_content(text).questions
    assert list_displayed_options(question) == ["A*", "Depth first", "A and B"]
    assert question.original.explanation == "Both search."


def test_plain_text_reports_each_invalid_block_by_line():
    result = parse_content(
        "One?\nx*\ny\n\nTwo?\nx\ny\n\nThree?\nx*\ny*\nz\n\nFour?\nA. x\nB. y\nANSWER: D"
    )
    assert list_options(result) == [("x", "y")]
    assert list_issues(result) == [
        (5, "no_answer"),
        (9, "several_marked"),
        (14, "answer_not_an_option"),
    ]


def test_gift_reads_escapes_blanks_and_feedback_and_reports_other_types():
    result = parse_content(
        "$CATEGORY: $course$/top/Maths\n\n"
        "Is 1 \\= \\{1\\}? {F}\n\n"
        "Two is {~odd =even#It halves.} and prime.\n\n"
        "Which holds? {\n=1+1=2\n~1+1=3\n####Count them.\n}\n\n"
        "Name it {=two =2}\n\nHow many? {#3:1}\n\nMatch {=a -> b =c -> d}\n\nDiscuss {}"
    )
    texts = [question.original for question in result.questions]
    assert [(text.text, text.options, text.explanation) for text in texts] == [
        ("Is 1 = {1}?", ("False", "True"), ""),
        ("Two is _____ and prime.", ("even", "odd"), "It halves."),
        ("Which holds?", ("1+1=2", "1+1=3"), "Count them."),
    ]
    assert {question.category for question in result.questions} == {"Maths"}
    assert list_issues(result) == [(line, "not_multiple_choice") for line in (13, 15, 17, 19)]
