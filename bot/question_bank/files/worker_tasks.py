"""CPU-heavy parsing and writing of question files. Call with `run_in_subprocess`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from bot.core.worker_process import extend_limits
from bot.i18n.translation import DEFAULT_LANGUAGE, _, use_language
from bot.question_bank.files.import_budget import ImportBudget
from bot.question_bank.files.issue_messages import format_located_issue
from engine.trivia.model.compact_question import CompactQuestion
from engine.trivia.model.question import Question, QuestionText
from questions.categories import normalize_category
from questions.files.garbage_collection import pause_garbage_collection
from questions.files.parse_result import FileLayout
from questions.files.read_options import DEFAULT_READ_OPTIONS, ReadOptions
from questions.revisions import find_successors, has_aligned_options
from questions.selection.index import QuestionCounts, count_by_language_and_source
from questions.translation_matching import (
    MatchResult,
    SerializedTranslation,
    add_translations,
    group_by_question,
    match_translations,
)
lazy from questions.files import (
    Translation,
    build_pack_workbook,
    build_template_workbook,
    parse_questions,
)


@dataclass
class ParsedFile:
    """A file's questions, in a form that is cheap to pass between processes."""

    questions: dict[str, str]
    """JSON bodies by question ID, including the file's translations of them."""
    counts: QuestionCounts
    translations: list[SerializedTranslation]
    """Translations of questions that are not in the file."""
    errors: list[str]
    warnings: list[str]
    assumptions: list[str] = field(default_factory=list)
    """Warnings about the whole file, which `ReadOptions` can override."""
    layout: FileLayout = field(default_factory=FileLayout)
    pictures: dict[str, bytes] = field(default_factory=dict)
    """The stored pictures, by name."""
    duel_question_count: int = 0
    picture_question_count: int = 0


def preload_parsers() -> None:
    """Import the parsers and load the encoding detector, by parsing a minimal file."""
    parse_question_file(b"Question,Answer\nCaf\xc3\xa9,True", "", DEFAULT_LANGUAGE)


@pause_garbage_collection()
def parse_question_file(
    data: bytes, filename: str, language: str, options: ReadOptions = DEFAULT_READ_OPTIONS
) -> ParsedFile:
    """Parse a question file with `options`, and format its errors and warnings in `language`."""
    parse_result = parse_questions(data, filename, options, ImportBudget().admit_row)
    translations = [
        SerializedTranslation(
            translation.reference,
            translation.language,
            translation.question_text.model_dump_json(exclude_defaults=True),
            translation.row,
        )
        for translation in parse_result.translations
    ]
    texts_by_question = group_by_question(translations)
    compact_questions = []
    for question in _pop_items(parse_result.questions):
        compact_question = CompactQuestion.from_question(normalize_category(question))
        compact_questions.append(
            add_translations(compact_question, texts_by_question[compact_question.id])
            if compact_question.id in texts_by_question
            else compact_question
        )
    bodies = {compact_question.id: compact_question.body for compact_question in compact_questions}
    with use_language(language):
        return ParsedFile(
            bodies,
            count_by_language_and_source(compact_questions),
            [translation for translation in translations if translation.reference not in bodies],
            errors=[
                format_located_issue(issue) for issue in parse_result.issues if not issue.is_warning
            ],
            warnings=[
                format_located_issue(issue)
                for issue in parse_result.issues
                if issue.is_warning and issue.row
            ],
            assumptions=[
                format_located_issue(issue)
                for issue in parse_result.issues
                if issue.is_warning and not issue.row
            ],
            layout=parse_result.layout,
            pictures=parse_result.pictures,
            duel_question_count=sum(question.is_duel_eligible for question in compact_questions),
            picture_question_count=sum(bool(question.picture) for question in compact_questions),
        )


def parse_operator_file(data: bytes, filename: str) -> ParsedFile:
    """Parse a file from the operator, which has the worker's extended limits from the start."""
    extend_limits()
    return parse_question_file(data, filename, DEFAULT_LANGUAGE)


@pause_garbage_collection()
def relink_translations(parsed_file: ParsedFile, old_bodies: list[str]) -> ParsedFile:
    """Move the translations that name a question in `old_bodies` to its corrected version."""
    extend_limits()
    old = {question.id: question for question in map(CompactQuestion.from_json, old_bodies)}
    removed = [question for key, question in old.items() if key not in parsed_file.questions]
    matched = match_translations(parsed_file.translations, removed).matched
    texts_by_question = group_by_question(matched)
    if not texts_by_question:
        return parsed_file
    originals = {key: old[key].to_question() for key in texts_by_question}
    added = (body for key, body in parsed_file.questions.items() if key not in old)
    successors = find_successors(originals.values(), map(Question.model_validate_json, added))
    linked_ids = set()
    for key, successor in successors.items():
        if has_aligned_options(originals[key], successor):
            before = CompactQuestion.from_json(parsed_file.questions[successor.id])
            after = add_translations(before, texts_by_question[key])
            parsed_file.questions[successor.id] = after.body
            parsed_file.counts += count_by_language_and_source([after])
            parsed_file.counts -= count_by_language_and_source([before])
            linked_ids.add(key)
    linked = {item[1:] for item in matched if item.reference in linked_ids}
    parsed_file.translations = [item for item in parsed_file.translations if item[1:] not in linked]
    return parsed_file


def format_match_errors(match_result: MatchResult) -> list[str]:
    """Return an error message for each translation that could not be matched."""
    orphan_template = _(
        "Row {row}: The question that it translates is not in this file or in the bank."
    )
    return [
        *map(format_located_issue, match_result.issues),
        *(orphan_template.format(row=orphan.row) for orphan in match_result.unmatched),
    ]


@pause_garbage_collection()
def build_pack_file(
    bodies: Iterable[str], translations: Iterable[SerializedTranslation], pictures: dict[str, bytes]
) -> bytes:
    """Return an .xlsx file of the JSON `bodies`, `translations` and `pictures`."""
    extend_limits()
    return build_pack_workbook(
        map(Question.model_validate_json, bodies),
        (
            Translation(
                translation.reference,
                translation.language,
                QuestionText.model_validate_json(translation.text_json),
            )
            for translation in translations
        ),
        pictures,
    )


def build_template_file() -> bytes:
    """Return the .xlsx template for a new pack."""
    return build_template_workbook()


def _pop_items[T](items: list[T]) -> Iterator[T]:
    """Yield `items` in order while removing them, so that each is freed after use."""
    items.reverse()
    while items:
        yield items.pop()
