"""Matches imported translations to their original questions, and applies them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from engine.trivia.model.compact_question import CompactQuestion
from questions.issues import ImportIssue, IssueKind
from questions.normalization import fold_case


class SerializedTranslation(NamedTuple):
    """A translation whose text is stored as JSON, to save memory."""

    reference: str
    """The original's ID or, until it is matched, possibly its text."""
    language: str
    text_json: str
    """A serialized `QuestionText`."""
    row: int | None = None


class MatchResult(NamedTuple):
    """The outcome of matching translations to their originals."""

    matched: list[SerializedTranslation]
    issues: list[ImportIssue]
    unmatched: list[SerializedTranslation]
    """The translations whose original was not found."""


def match_translations(
    translations: Sequence[SerializedTranslation], questions: Iterable[CompactQuestion]
) -> MatchResult:
    """Find each translation's original in `questions`, and validate it against that."""
    references = {fold_case(translation.reference) for translation in translations}
    originals = defaultdict(list)
    for question in questions if translations else ():
        fields = msgspec.json.decode(question.body)
        language = fields.get("language", "en")
        question_text = fields["wordings"][language]
        for reference in references.intersection([question.id, fold_case(question_text["text"])]):
            originals[reference].append((question.id, language, len(question_text["options"])))

    result = MatchResult([], [], [])
    first_rows: dict[tuple[str, str], int] = {}
    for translation in translations:
        candidates = originals[fold_case(translation.reference)]
        if not candidates:
            result.unmatched.append(translation)
            continue
        question_id, language, option_count = candidates[0]
        row = translation.row
        if len(candidates) > 1:
            result.issues.append(ImportIssue(IssueKind.AMBIGUOUS_ORIGINAL, row))
        elif translation.language == language:
            result.issues.append(ImportIssue(IssueKind.TRANSLATION_LANGUAGE, row))
        elif len(msgspec.json.decode(translation.text_json)["options"]) != option_count:
            result.issues.append(
                ImportIssue(IssueKind.TRANSLATION_OPTIONS, row, {"count": option_count})
            )
        elif first_row := first_rows.get((question_id, translation.language)):
            result.issues.append(ImportIssue(IssueKind.DUPLICATE, row, {"first": first_row}))
        else:
            first_rows[question_id, translation.language] = row or 0
            result.matched.append(translation._replace(reference=question_id))
    return result


def group_by_question(translations: Iterable[SerializedTranslation]) -> dict[str, dict[str, str]]:
    """Return {question ID: {language: text JSON}}. Among duplicates, the last wins."""
    texts_by_question: dict[str, dict[str, str]] = {}
    for translation in translations:
        texts_by_question.setdefault(translation.reference, {})[translation.language] = (
            translation.text_json
        )
    return texts_by_question


def add_translations(
    question: CompactQuestion, texts_by_language: Mapping[str, str]
) -> CompactQuestion:
    """Return a copy of `question` with `texts_by_language` added.

    Texts in the original language, or with a different number of options, are ignored.
    """
    fields = msgspec.json.decode(question.body)
    original_language = fields.get("language", "en")
    option_count = len(fields["wordings"][original_language]["options"])
    for language, text_json in texts_by_language.items():
        question_text = msgspec.json.decode(text_json)
        if language != original_language and len(question_text["options"]) == option_count:
            fields["wordings"][language] = question_text
    return CompactQuestion.from_json_interned(msgspec.json.encode(fields).decode()).with_difficulty(
        question.difficulty
    )
