"""Converts parsed rows of any file format to questions, translations and issues."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from engine.trivia.model.question import (
    MAX_EXPLANATION_LENGTH,
    MAX_OPTIONS,
    Difficulty,
    Question,
    Source,
)
from questions.factory import build_question, build_question_text, with_option_order, with_picture
from questions.files.labels import find_opposite_answer, parse_difficulty, parse_language
from questions.files.limits import MAX_CATEGORY_LENGTH
from questions.files.parse_result import FileLayout, ParseResult, Translation
from questions.files.pictures.resolver import PictureResolver
from questions.files.read_options import ReadOptions
from questions.files.row_identity import find_exported_indexes, is_answer_rewritten, parse_row_id
from questions.files.stated_order import parse_stated_order
from questions.issues import ImportIssue, InvalidQuestionError, IssueKind
from questions.normalization import fold_case
from questions.option_order import refers_to_positions

REPLACEMENT_CHARACTER = "\ufffd"
_KEY_ISSUE_KINDS = {
    IssueKind.AMBIGUOUS_ANSWER,
    IssueKind.ANSWER_NOT_AN_OPTION,
    IssueKind.ANSWERS_SEPARATE,
    IssueKind.COUNTS_FROM_ZERO,
    IssueKind.FIRST_POSITION_ASSUMED,
}
DEFAULT_CATEGORY = "Trivia"

type RowGate = Callable[[int, int], None]
"""Called before each row with the counts of accepted rows and of pictures.

It rejects the row by raising `InvalidQuestionError`.
"""


@dataclass(slots=True)
class RawQuestion:
    """One row of a question file, with normalized whitespace but not yet validated."""

    text: str
    options: list[str]
    correct_indexes: tuple[int, ...] = (0,)
    """Indexes into `options`."""
    is_ordered: bool = False
    """Whether `options` is in the author's intended display order."""
    explanation: str = ""
    category: str = ""
    difficulty: str = ""
    language: str = ""
    translates: str = ""
    option_order: str = ""
    row_id: str = ""
    """The ID cell, by which a translation in the same file can refer to the row."""
    source: Source = Source.PACK
    picture: str = ""
    """A link, or the name of a file in the same archive."""


@dataclass(slots=True)
class _RowContext:
    """The location of a row, and the warnings to report if it is accepted."""

    number: int
    sheet: str | None
    warnings: list[ImportIssue] = field(default_factory=list)

    def add_warning(self, kind: IssueKind, **details: str | int) -> None:
        """Append a warning of `kind` for this row."""
        self.warnings.append(
            ImportIssue(kind, self.number, details, is_warning=True, sheet=self.sheet)
        )


class ParseResultBuilder:
    """Validates rows one at a time and accumulates a `ParseResult`."""

    def __init__(self, options: ReadOptions, admit_row: RowGate | None = None) -> None:
        self.options = options
        self._admit_row = admit_row
        self.layout = FileLayout()
        self.lossy_encoding: str | None = None
        """The encoding's name, if some of the file's bytes are invalid in it."""
        self.sheet: str | None = None
        self.picture_resolver = PictureResolver()
        self._current_row = _RowContext(0, None)
        self._questions: dict[str, Question] = {}
        self._first_rows: dict[str | tuple[str, str], tuple[str | None, int]] = {}
        self._ids_by_prompt: dict[str, str] = {}
        self._row_ids: dict[str, str] = {}
        self._translations: list[tuple[Translation, _RowContext, str]] = []
        self._issues: list[ImportIssue] = []

    @contextmanager
    def open_row(self, number: int) -> Iterator[None]:
        """Process row `number` in the block, recording `InvalidQuestionError` as an issue."""
        self._current_row = _RowContext(number, self.sheet)
        try:
            yield
        except InvalidQuestionError as error:
            self._issues.append(ImportIssue(error.kind, number, error.details, sheet=self.sheet))

    def skip_sheet(self, name: str, cause: InvalidQuestionError) -> None:
        """Record that the sheet `name` was skipped because of `cause`."""
        self._issues.append(ImportIssue(cause.kind, details=cause.details, sheet=name))

    def add_file_warning(self, kind: IssueKind, **details: str | int) -> None:
        """Record an assumption about the whole file or the current sheet."""
        self._issues.append(ImportIssue(kind, None, details, is_warning=True, sheet=self.sheet))

    def add_question(self, raw_question: RawQuestion) -> None:
        """Validate and add a question, with its picture and warnings, or a translation.

        Call this inside `open_row`, which records the `InvalidQuestionError` of a rejected row.
        """
        if self._admit_row:
            self._admit_row(
                len(self._questions) + len(self._translations), len(self.picture_resolver.pictures)
            )
        if not raw_question.text:
            raise InvalidQuestionError(IssueKind.NO_TEXT)
        if self.lossy_encoding and REPLACEMENT_CHARACTER in "".join(
            [
                raw_question.text,
                *raw_question.options,
                raw_question.explanation,
                raw_question.category,
            ]
        ):
            raise InvalidQuestionError(IssueKind.UNDECODABLE, encoding=self.lossy_encoding)
        if len(raw_question.explanation) > MAX_EXPLANATION_LENGTH:
            self._current_row.add_warning(
                IssueKind.EXPLANATION_SHORTENED, limit=MAX_EXPLANATION_LENGTH
            )
        correct_answer, incorrect_answers, correct_index = self._choose_options(raw_question)
        if raw_question.translates:
            language = (
                parse_language(raw_question.language)
                if raw_question.language
                else self.options.language
            )
            if language is None:
                raise InvalidQuestionError(IssueKind.TRANSLATION_LANGUAGE)
            question_text = build_question_text(
                raw_question.text, correct_answer, incorrect_answers, raw_question.explanation
            )
            translation = Translation(
                str(raw_question.translates), language, question_text, self._current_row.number
            )
            self._translations.append((translation, self._current_row, raw_question.row_id))
            return
        question = self._build_question(
            raw_question, correct_answer, incorrect_answers, correct_index
        )
        resolver = self.picture_resolver
        if (raw_question.picture or resolver.anchored_pictures) and (
            picture := resolver.resolve_picture(self._current_row.number, raw_question.picture)
        ):
            question = with_picture(question, picture)
        self._require_unique(question.id)
        self._questions[question.id] = question
        self._report_different_answer(question)
        if raw_question.row_id:
            self._row_ids[question.id] = raw_question.row_id
        self._issues += self._current_row.warnings

    def build_result(self) -> ParseResult:
        """Link translations to their originals and return the result, with sorted issues."""
        translations = self._link_translations()
        if not (
            self._questions or translations or any(not issue.is_warning for issue in self._issues)
        ):
            self._issues.append(ImportIssue(IssueKind.NO_QUESTIONS))
        self._issues.sort(key=lambda issue: (issue.sheet or "", issue.row or 0))
        self.layout.is_key_uncertain |= any(
            issue.kind in _KEY_ISSUE_KINDS for issue in self._issues
        )
        return ParseResult(
            list(self._questions.values()),
            translations,
            self._issues,
            self.layout,
            self.picture_resolver.pictures,
        )

    def build_rejection(self, cause: InvalidQuestionError) -> ParseResult:
        """Return the result for a file that is rejected as a whole because of `cause`."""
        return ParseResult(
            issues=[ImportIssue(cause.kind, details=cause.details)], layout=self.layout
        )

    def _require_unique(self, identity: str | tuple[str, str]) -> None:
        """Record the current row under `identity`; raise `InvalidQuestionError` for a duplicate."""
        if identity in self._first_rows:
            sheet, number = self._first_rows[identity]
            if sheet is None:
                raise InvalidQuestionError(IssueKind.DUPLICATE, first=number)
            raise InvalidQuestionError(IssueKind.DUPLICATE_IN_SHEET, first=number, name=sheet)
        self._first_rows[identity] = self.sheet, self._current_row.number

    def _report_different_answer(self, question: Question) -> None:
        """Warn if an earlier row has the same text and picture but another question ID."""
        prompt = fold_case(question.original.text) + question.picture
        first_id = self._ids_by_prompt.setdefault(prompt, question.id)
        if first_id == question.id:
            return
        sheet, number = self._first_rows[first_id]
        answer = self._questions[first_id].original.options[0]
        if sheet is None:
            self._current_row.add_warning(IssueKind.DIFFERENT_ANSWER, first=number, answer=answer)
        else:
            self._current_row.add_warning(
                IssueKind.DIFFERENT_ANSWER_IN_SHEET, first=number, answer=answer, name=sheet
            )

    def _choose_options(self, raw_question: RawQuestion) -> tuple[str, list[str], int | None]:
        """Return (correct answer, up to three incorrect ones, correct index or None).

        Adds a row warning for each kind of dropped option. Raises `InvalidQuestionError`.
        """
        options = raw_question.options
        correct_answer = options[raw_question.correct_indexes[0]]
        if not correct_answer:
            raise InvalidQuestionError(IssueKind.NO_ANSWER)
        correct_answers = {options[index] for index in raw_question.correct_indexes}
        non_empty = list(filter(None, options))
        incorrect_answers = [
            option for option in dict.fromkeys(non_empty) if option not in correct_answers
        ]
        if len(correct_answers) > 1:
            if not incorrect_answers:
                raise InvalidQuestionError(IssueKind.ALL_RIGHT)
            self._current_row.add_warning(IssueKind.SEVERAL_RIGHT, answer=correct_answer)
        if len(correct_answers) + len(incorrect_answers) < len(non_empty):
            self._current_row.add_warning(IssueKind.REPEAT_DROPPED)
        if len(incorrect_answers) >= MAX_OPTIONS:
            del incorrect_answers[MAX_OPTIONS - 1 :]
            self._current_row.add_warning(IssueKind.OPTIONS_DROPPED, limit=MAX_OPTIONS)
        if not incorrect_answers and (opposite := find_opposite_answer(correct_answer)):
            return correct_answer, [opposite], None
        if not raw_question.is_ordered:
            return correct_answer, incorrect_answers, None
        correct_index = options.index(correct_answer)
        displayed = [
            *incorrect_answers[:correct_index],
            correct_answer,
            *incorrect_answers[correct_index:],
        ]
        if displayed == options[: len(displayed)]:
            return correct_answer, incorrect_answers, correct_index
        if refers_to_positions(displayed):
            raise InvalidQuestionError(IssueKind.POSITIONS_LOST)
        return correct_answer, incorrect_answers, None

    def _build_question(
        self,
        raw_question: RawQuestion,
        correct_answer: str,
        incorrect_answers: list[str],
        correct_index: int | None,
    ) -> Question:
        """Build a question with its option order; warn of invalid metadata and use defaults."""
        difficulty = parse_difficulty(raw_question.difficulty)
        if raw_question.difficulty and not difficulty:
            self._current_row.add_warning(
                IssueKind.UNKNOWN_DIFFICULTY, value=raw_question.difficulty
            )
        language = parse_language(raw_question.language)
        if raw_question.language and not language:
            self._current_row.add_warning(IssueKind.UNKNOWN_LANGUAGE, value=raw_question.language)
        if len(raw_question.category) > MAX_CATEGORY_LENGTH:
            self._current_row.add_warning(IssueKind.CATEGORY_SHORTENED, limit=MAX_CATEGORY_LENGTH)
        # The other sources are in English.
        default_language = self.options.language if raw_question.source is Source.PACK else None
        question = build_question(
            raw_question.text,
            correct_answer,
            incorrect_answers,
            raw_question.explanation,
            category=raw_question.category[:MAX_CATEGORY_LENGTH] or DEFAULT_CATEGORY,
            difficulty=difficulty or Difficulty.MEDIUM,
            source=raw_question.source,
            language=language or default_language or "en",
            correct_index=correct_index,
        )
        if not raw_question.option_order or question.is_true_false:
            return question
        options = question.original.options
        if order := parse_stated_order(raw_question.option_order, options):
            return with_option_order(question, order)
        if refers_to_positions(options):
            raise InvalidQuestionError(IssueKind.BAD_ORDER, count=len(options))
        self._current_row.add_warning(IssueKind.ORDER_IGNORED)
        return question

    def _link_translations(self) -> list[Translation]:
        """Return the valid translations, linked to any originals in the file; record the issues."""
        if not self._translations:
            return []
        originals: defaultdict[str, list[Question]] = defaultdict(list)
        for question in self._questions.values():
            references = {question.id, fold_case(question.original.text)}
            stated_id = fold_case(parse_row_id(self._row_ids.get(question.id, ""))[0])
            # A copied row repeats the ID of its source, whose unchanged text still owns it.
            if stated_id and stated_id not in self._questions:
                references.add(stated_id)
            for reference in references:
                originals[reference].append(question)
        linked = []
        for translation, row, row_id in self._translations:
            self.sheet = row.sheet
            with self.open_row(row.number):
                resolved = _resolve_reference(
                    translation, originals.get(fold_case(translation.reference), [])
                )
                self._require_unique((fold_case(resolved.reference), resolved.language))
                linked.append(self._align_options(resolved, row, row_id))
                self._issues += row.warnings
        return linked

    def _align_options(
        self, translation: Translation, row: _RowContext, row_id: str
    ) -> Translation:
        """Return an exported `translation` with its options reordered like its original's.

        Adds a warning to `row` if only the original's correct answer was rewritten.
        """
        if not (original_row_id := self._row_ids.get(translation.reference)):
            return translation
        original_options = self._questions[translation.reference].original.options
        options = translation.question_text.options
        if is_answer_rewritten(original_row_id, original_options) and not is_answer_rewritten(
            row_id, options
        ):
            row.add_warning(IssueKind.ORIGINAL_ANSWER_CHANGED, answer=original_options[0])
        indexes = find_exported_indexes(original_row_id, original_options)
        if not indexes or find_exported_indexes(row_id, options) != sorted(indexes):
            return translation
        changes = {"options": tuple(options[index] for index in indexes)}
        return replace(
            translation, question_text=translation.question_text.model_copy(update=changes)
        )


def _resolve_reference(translation: Translation, originals: list[Question]) -> Translation:
    """Point `translation` at its original's ID, if any; raise if ambiguous or incompatible."""
    if not originals:
        return translation
    if len(originals) > 1:
        raise InvalidQuestionError(IssueKind.AMBIGUOUS_ORIGINAL)
    [question] = originals
    if translation.language == question.language:
        raise InvalidQuestionError(IssueKind.TRANSLATION_LANGUAGE)
    option_count = len(question.original.options)
    if len(translation.question_text.options) != option_count:
        raise InvalidQuestionError(IssueKind.TRANSLATION_OPTIONS, count=option_count)
    return replace(translation, reference=question.id)
