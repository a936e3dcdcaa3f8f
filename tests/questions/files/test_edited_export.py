from io import BytesIO

import pytest
from openpyxl import load_workbook

from questions.files import build_pack_workbook
from tests.questions.files.file_builders import (
    list_displayed_options,
    list_issues,
    parse_content,
    serialize_workbook,
)

SOURCE = """Question,A,B,C,D,Answer,Explanation,Language,Translates
Which are trees?,Oak,Elm,Ash,All of the above,D,,,
Ice sinks.,True,False,,,A,,,
Which are red?,Ruby,Garnet,A and B,Jade,C,,,
Wich is a star?,Sun,Moon,Mars,,A,It shines.,,
¿Cuál es una estrella?,Sol,Luna,Marte,,A,Brilla.,es,Wich is a star?
"""


def import_edited(**values_by_cell):
    original = parse_content(SOURCE)
    data = build_pack_workbook(original.questions, original.translations)
    workbook = load_workbook(BytesIO(data))
    for cell, value in values_by_cell.items():
        workbook.active[cell] = value
    return parse_content(serialize_workbook(workbook))


def test_unedited_export_keeps_explanations_in_each_language():
    result = import_edited()
    assert (result.questions, result.issues) == (parse_content(SOURCE).questions, [])
    assert result.questions[3].original.explanation == "It shines."
    assert result.translations[0].question_text.explanation == "Brilla."


@pytest.mark.parametrize("legacy_cells", [{}, {"L2": "2 3 4 1", "L3": "1 2"}])
def test_corrected_catch_all_and_true_false_rows_keep_natural_order(legacy_cells):
    result = import_edited(B2="Oak", C2="All of the above", B3="False", C3="True", **legacy_cells)
    trees, ice, *_ = result.questions
    assert (trees.original.options[0], ice.original.options[0]) == ("Oak", "False")
    assert list_displayed_options(trees)[-1] == "All of the above"
    assert list_displayed_options(ice) == ["True", "False"]


def test_row_with_changed_option_count_is_kept_despite_numeric_order():
    result = import_edited(E2=None, L2="2 3 4 1", D3="Sometimes", L3="1 2")
    assert [len(question.original.options) for question in result.questions] == [3, 3, 4, 3]
    assert list_issues(result) == [(2, "order_ignored"), (3, "order_ignored")]


def test_positional_row_keeps_order_after_swap_and_rewrite():
    question = import_edited(B4="Rubies", C4="A and B", E4="Emerald").questions[2]
    assert question.original.options[0] == "Rubies"
    assert list_displayed_options(question) == ["Rubies", "Garnet", "A and B", "Emerald"]


@pytest.mark.parametrize(
    ("cells", "expected_options", "expected_issues"),
    [
        ({"A5": "Which is a star?"}, ("Sol", "Luna", "Marte"), []),
        ({"A5": "Which orbits us?", "B5": "Moon", "C5": "Sun"}, ("Luna", "Sol", "Marte"), []),
        ({"B5": "Mars", "D5": "Sun", "B6": "Marte", "D6": "Sol"}, ("Marte", "Luna", "Sol"), []),
        ({"B5": "Vega"}, ("Sol", "Luna", "Marte"), [(6, "original_answer_changed")]),
    ],
)
def test_translation_follows_edited_original(cells, expected_options, expected_issues):
    result = import_edited(**cells)
    [translation] = result.translations
    assert translation.reference == result.questions[3].id
    assert translation.question_text.options == expected_options
    assert list_issues(result) == expected_issues


def test_export_round_trips_labels_entities_and_xml():
    text = '[{"question": "<r>x</r>", "correct_answer": "A) &amp;", "incorrect_answers": ["B) y"], '
    questions = parse_content(text + '"source": "pack", "id": "1"}]').questions
    assert questions[0].original.options == ("A) &amp;", "B) y")
    assert parse_content(build_pack_workbook(questions)).questions == questions


def test_long_explanation_is_truncated_with_warning():
    result = import_edited(F5="word " * 100)
    assert len(result.questions[3].original.explanation) == 300
    assert list_issues(result) == [(5, "explanation_shortened")]
