"""Detects a question file's format from its content and calls the matching parser."""

import re

from questions.files.collector import ParseResultBuilder, RowGate
from questions.files.encoding import decode_text
from questions.files.formats.delimited import find_delimiter, guess_delimiter, parse_delimited
from questions.files.formats.gift import is_gift, parse_gift
from questions.files.formats.json_questions import parse_json
from questions.files.formats.opentriviaqa import is_opentriviaqa, parse_opentriviaqa
from questions.files.formats.plain_text import is_plain_text_quiz, parse_plain_text
from questions.files.garbage_collection import pause_garbage_collection
from questions.files.limits import BYTES_PER_MEGABYTE, MAX_FILE_BYTES, MAX_LINES, MAX_ROWS
from questions.files.parse_result import ParseResult
from questions.files.read_options import DEFAULT_READ_OPTIONS, ReadOptions
from questions.files.workbooks.reader import ZIP_SIGNATURE, is_workbook, parse_workbook
from questions.issues import InvalidQuestionError, IssueKind
lazy from questions.files.pictures.bundle import find_bundle

_UNSUPPORTED_SIGNATURES = (b"%PDF-", b"{\\rtf")
_JSON_START_PATTERN = re.compile(r'(?:\s*+//.*)*+\s*+(\{\s*+["}]|\[\s*+(\[\s*+"|[{\]]))')
# Text pasted from a chat is often inside a Markdown code fence.
_CODE_FENCE_PATTERN = re.compile(r"^```\w* *$", re.MULTILINE)
_YAML_LIST_PATTERN = re.compile(r"^\S.*: *\n *- ", re.MULTILINE)


def parse_questions(
    data: bytes,
    filename: str,
    options: ReadOptions = DEFAULT_READ_OPTIONS,
    admit_row: RowGate | None = None,
) -> ParseResult:
    """Parse a file in any supported format. Invalid input yields issues, not exceptions.

    A large file takes seconds of CPU time, so do not call this on the event loop.
    """
    builder = ParseResultBuilder(options, admit_row)
    with pause_garbage_collection():
        try:
            _parse_by_format(data, filename.lower(), builder)
        except InvalidQuestionError as error:
            return builder.build_rejection(error)
        return builder.build_result()


def _parse_by_format(data: bytes, filename: str, builder: ParseResultBuilder) -> None:
    """Check the size limits, unpack a ZIP bundle, and parse a workbook or text into `builder`."""
    _check_file_size(data)
    if data.startswith(ZIP_SIGNATURE) and (bundle := find_bundle(data)):
        builder.picture_resolver.bundle = bundle
        data, filename = bundle.data, bundle.filename
        _check_file_size(data)
    if data.startswith(_UNSUPPORTED_SIGNATURES):
        raise InvalidQuestionError(IssueKind.UNSUPPORTED_FILE)
    if is_workbook(data):
        parse_workbook(data, builder)
        return
    text = decode_text(data, builder)
    if text.startswith("```"):
        text = _CODE_FENCE_PATTERN.sub("", text)
    if not text.strip():
        raise InvalidQuestionError(IssueKind.EMPTY_FILE)
    if text.count("\n") > MAX_LINES:
        raise InvalidQuestionError(IssueKind.TOO_MANY_ROWS, limit=MAX_ROWS)
    _parse_text(text, filename, builder)


def _check_file_size(data: bytes) -> None:
    """Raise `InvalidQuestionError` if `data` exceeds `MAX_FILE_BYTES`."""
    if len(data) > MAX_FILE_BYTES:
        raise InvalidQuestionError(
            IssueKind.FILE_TOO_LARGE, limit=MAX_FILE_BYTES // BYTES_PER_MEGABYTE
        )


def _parse_text(text: str, filename: str, builder: ParseResultBuilder) -> None:
    """Detect the format from `text`, then `filename`, and parse it into `builder`; reject YAML."""
    if _JSON_START_PATTERN.match(text):
        parse_json(text, builder)
    elif is_opentriviaqa(text):
        parse_opentriviaqa(text, builder)
    elif delimiter := find_delimiter(text):
        parse_delimited(text, delimiter, builder)
    elif is_gift(text):
        parse_gift(text, builder)
    elif is_plain_text_quiz(text):
        parse_plain_text(text, builder)
    elif filename.endswith((".yaml", ".yml")) or _YAML_LIST_PATTERN.search(text[:4096]):
        raise InvalidQuestionError(IssueKind.RED_LIST)
    elif filename.endswith((".json", ".jsonl")):
        parse_json(text, builder)
    else:
        parse_delimited(text, guess_delimiter(text), builder)
