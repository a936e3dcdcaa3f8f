from collections import Counter

import pytest

from bot.i18n.translation import LANGUAGES, use_language
from bot.question_bank import Pack
from bot.question_bank.packs.editor import MAX_NAME_LENGTH, MAX_PACKS, ImportPreview, SavedPack
from bot.question_bank.packs.recent_files import UploadedFile
from bot.question_bank.reports import ReportedQuestion
from cogs.questions.screens import reports
from cogs.questions.screens.import_preview import render_import_preview_screen
from cogs.questions.screens.packs import (
    render_pack_deletion_screen,
    render_pack_list_screen,
    render_pack_saved_screen,
    render_pack_screen,
)
from cogs.questions.terms import render_terms_screen
from engine.trivia.model.question import (
    MAX_EXPLANATION_LENGTH,
    MAX_OPTION_LENGTH,
    MAX_QUESTION_LENGTH,
    Difficulty,
    Source,
)
from questions.factory import build_question
from questions.files.encoding import OFFERED_ENCODINGS
from questions.files.parse_result import ColumnSample, FileLayout
from questions.files.read_options import ReadOptions
from tests.harness.limits import find_limit_violation

COMPONENTS_V2 = 1 << 15


@pytest.mark.parametrize("language", LANGUAGES)
def test_question_screens_fit_with_maximum_length_escaped_text(language):
    correct, *wrong = (mark * MAX_OPTION_LENGTH for mark in "*_~|")
    question = build_question(
        "*" * MAX_QUESTION_LENGTH,
        correct,
        wrong,
        category="*" * 60,
        difficulty=Difficulty.EASY,
        source=Source.OPENTDB,
    )
    name = "*" * MAX_NAME_LENGTH
    counts = Counter({(frozenset(["en"]), source): 25_000 for source in Source})
    packs = [Pack(n, name, 100_000, 20_000, 2**31 - n, counts) for n in range(MAX_PACKS)]
    issues = ["*" * 400] * 30
    layout = FileLayout(
        "cp1252",
        dict.fromkeys(OFFERED_ENCODINGS, "*" * 200),
        [ColumnSample(index, "*" * 100, "*" * 100) for index in range(64)],
        is_key_uncertain=True,
    )
    file = UploadedFile(1, name, "quiz.csv", None, ReadOptions(), layout)
    wording = question.original.model_copy(update={"explanation": "*" * MAX_EXPLANATION_LENGTH})
    translated = question.model_copy(update={"wordings": dict.fromkeys(LANGUAGES, wording)})
    report_case = ReportedQuestion(translated, 1000, 1, 1000, ("es", "tr"))
    with use_language(language):
        screens = [
            render_import_preview_screen(
                ImportPreview(
                    1, name, packs[0], counts, 20_000, [question] * 3, issues, issues, issues, file
                ),
                "en",
                "tr",
            ),
            render_pack_list_screen(packs, "news " * 10),
            render_pack_screen(packs[0]),
            render_pack_saved_screen(SavedPack(packs[0], 100, 100)),
            render_pack_deletion_screen(packs[0]),
            reports.render_reported_question_screen(report_case, language, "news " * 10),
            reports.render_retired_question_screen(report_case, language),
            render_terms_screen(),
        ]
    for screen in screens:
        message = {"flags": COMPONENTS_V2, "components": screen.components}
        assert find_limit_violation("POST", "/channels/1/messages", message) is None
