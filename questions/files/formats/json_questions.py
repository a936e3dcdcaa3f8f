"""Parses JSON and JSON Lines as a table whose headings are the field names."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import unquote_plus

from engine.trivia.model.question import Source
from questions.files.cells import Cells, MultipartText, Row, decode_entities, normalize_cell
from questions.files.collector import ParseResultBuilder
from questions.files.limits import MAX_COLUMNS, check_cell_count, check_row_count
from questions.files.tabular.header import find_heading_role, normalize_heading
from questions.files.tabular.heading_names import ColumnRole
from questions.files.tabular.rows import add_rows, parse_table, record_columns, resolve_header
from questions.issues import InvalidQuestionError, IssueKind

type _Decoder = Callable[[str], str]

_API_KEYS = {"type", "difficulty", "category", "question", "correct_answer", "incorrect_answers"}
_API_CATEGORY_PATTERN = re.compile(
    "(Entertainment|Science): .+|General Knowledge|Science & Nature|Mythology|Sports|Geography"
    "|History|Politics|Art|Celebrities|Animals|Vehicles"
)
_API_ESCAPED_CHARACTER_PATTERN = re.compile("[\"'<>]")
_BASE64_TYPES = ("bXVsdGlwbGU=", "Ym9vbGVhbg==")
_PERCENT_ENCODED_PATTERN = re.compile(r"[\w.~+-]*+(%[0-9A-F]{2}[\w.~+-]*+)++")
_LIST_ROLES = (ColumnRole.OPTION_LIST, ColumnRole.WRONG_LIST, ColumnRole.WRONG)
_CONTENT_ROLES = (ColumnRole.QUESTION, ColumnRole.ANSWER, ColumnRole.OPTION, *_LIST_ROLES)
_TEXT_KEYS = ("text", "answerText", "answer", "option", "value", "content", "label", "name")
_LINK_KEYS = ("url", "src", "link", "file", "path")
_CORRECT_KEYS = ("correct", "isCorrect", "is_correct", "right", "isRight")
_OPTION_KEY_PATTERN = re.compile(r"(?:[a-z]+[ _]?)??([a-h0-9])", re.IGNORECASE)
_SOURCE_VALUES = tuple(source.value for source in Source)
_MAX_WRAPPER_DEPTH = 5
_OBJECT_LINE_PATTERN = re.compile(r"^\{.*\} *$", re.MULTILINE)
# Keep numbers as strings, so that 1.10 does not become 1.1.
_decode_json = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=str, strict=False
).decode


def parse_json(text: str, builder: ParseResultBuilder) -> None:
    """Parse the JSON `text` and add its questions to `builder`."""
    # Every value follows one of these characters, so oversized input is rejected before parsing.
    check_cell_count(sum(map(text.count, ",[{")))
    items = list(_iterate_items(text))
    check_row_count(len(items))
    if items and all(isinstance(item, list) for _, item in items):
        parse_table([Row(number, _convert_array(item)) for number, item in items], builder)
        return
    # One custom question can resemble an API result by chance, so require a majority.
    api_flags = [_is_likely_api_result(item) for _, item in items]
    is_api_file = 2 * sum(api_flags) > len(items)
    table = _Table()
    for (number, item), is_api_result in zip(items, api_flags, strict=True):
        with builder.open_row(number):
            if isinstance(item, InvalidQuestionError):
                raise item
            table.add_item(number, item, is_opentdb=is_api_file and is_api_result)
    if not table.rows:
        return
    record_columns(table.headings, table.rows, builder)
    header = resolve_header(table.headings, builder)
    if header.key_hints.default_first_position and not header.option_columns:
        # Authors count an array's items from 0 about as often as from 1.
        header = replace(header, key_hints=replace(header.key_hints, default_first_position=None))
    add_rows(table.rows, header, builder)


class _Table:
    """Converts JSON objects to rows, with one column for each distinct field name."""

    def __init__(self) -> None:
        self.headings: Cells = {}
        self.rows: list[Row] = []
        self._indexes_by_name: dict[str, int] = {}
        self._indexes_by_key: dict[str, int | None] = {}

    def add_item(self, number: int, item: Any, *, is_opentdb: bool) -> None:
        """Decode `item` and append it as row `number`, or raise `InvalidQuestionError`.

        Its source is kept only for an export, and is OpenTDB if `is_opentdb`.
        """
        if not isinstance(item, dict) or not item:
            raise InvalidQuestionError(IssueKind.NOT_A_QUESTION)
        decode = _select_decoder(item)
        fields = {}
        for key, value in item.items():
            if type(value) is str:
                fields[key] = normalize_cell(decode(value))
            elif value is not None:
                fields.update(_convert_field(key, value, decode))
        if _is_export(item):
            fields["Option Order"] = fields.pop("order", "")
            fields.pop("credit", None)
            # This column marks the table as an export, even if no row has a fixed order.
            self._get_or_add_column("Option Order")
        elif is_opentdb:
            fields["source"] = Source.OPENTDB.value
        else:
            fields.pop("source", None)
        cells = {
            index: text
            for key, text in fields.items()
            if text and (index := self._get_or_add_column(key)) is not None
        }
        self.rows.append(Row(number, cells))

    def _get_or_add_column(self, key: str) -> int | None:
        """Return `key`'s column index, adding a column if it is new; `None` past `MAX_COLUMNS`."""
        if key not in self._indexes_by_key:
            name = normalize_heading(key)
            if len(self.headings) < MAX_COLUMNS and name not in self._indexes_by_name:
                self._indexes_by_name[name] = len(self.headings)
                self.headings[len(self.headings)] = key
            self._indexes_by_key[key] = self._indexes_by_name.get(name)
        return self._indexes_by_key[key]


@lru_cache(maxsize=1024)
def _find_role(key: str) -> ColumnRole | None:
    """Return the column role of a JSON key, treating `answers` as the option list."""
    return ColumnRole.OPTION_LIST if key.lower() == "answers" else find_heading_role(key)


def _convert_array(values: list[Any]) -> Cells:
    """Convert a JSON array to its non-empty decoded cells, keyed by column index."""
    texts = (_decode_text(value, decode_entities) for value in values[:MAX_COLUMNS])
    return {index: text for index, text in enumerate(texts) if text}


def _convert_field(key: str, value: Any, decode: _Decoder) -> dict[str, str]:
    """Return {heading: cell} for a field whose value is not a string."""
    role = _find_role(key)
    if role is ColumnRole.IMAGE and isinstance(value, dict):
        # An object without a known key yields text that is reported as a missing picture.
        link = next((value[name] for name in _LINK_KEYS if name in value), value)
        return {key: normalize_cell(str(link or ""))}
    try:
        if isinstance(value, list):
            return _convert_list(key, value[:MAX_COLUMNS], decode)
        if isinstance(value, dict) and role is ColumnRole.OPTION_LIST:
            labels = [_OPTION_KEY_PATTERN.fullmatch(name[:20]) for name in value]
            if all(isinstance(flag, bool) for flag in value.values()):
                options = [{"text": name, "correct": flag} for name, flag in value.items()]
                return _convert_list(key, options[:MAX_COLUMNS], decode)
            if not all(labels):
                raise InvalidQuestionError(IssueKind.NOT_A_QUESTION)
            return {
                f"Option {label[1]}": _decode_text(option, decode)
                for label, option in zip(labels, value.values(), strict=True)
                if label
            }
        return {key: _decode_text(value, decode)}
    except InvalidQuestionError:
        # An object of flags named "correct_answers" can accompany the actual answer field.
        if role in _CONTENT_ROLES and not (role is ColumnRole.ANSWER and isinstance(value, dict)):
            raise
        return {}


def _convert_list(key: str, values: list[Any], decode: _Decoder) -> dict[str, str]:
    """Convert a list field to cells by heading, adding the answer from options flagged correct."""
    role = _find_role(key)
    texts = [_decode_text(value, decode) for value in values]
    if role is ColumnRole.QUESTION:
        raise InvalidQuestionError(IssueKind.NOT_A_QUESTION)
    if role is ColumnRole.ANSWER:
        # Several letters or positions are resolved like a sheet's "1,3".
        if len(texts) > 1 and any(len(text) > 1 for text in texts):
            raise InvalidQuestionError(IssueKind.NOT_A_QUESTION)
        return {key: "; ".join(texts)}
    if role is ColumnRole.OPTION_LIST:
        correct_numbers = [
            str(number)
            for number, value in enumerate(values, 1)
            if isinstance(value, dict)
            and any(value.get(flag) in (True, "true", "1") for flag in _CORRECT_KEYS)
        ]
        answer = (
            {"Correct Answer": f"Option {','.join(correct_numbers)}"} if correct_numbers else {}
        )
        return {"Options": MultipartText.from_parts(texts)} | answer
    return {"incorrect_answers" if role in _LIST_ROLES else key: MultipartText.from_parts(texts)}


def _iterate_items(text: str) -> Iterator[tuple[int, Any]]:
    """Yield the numbered items of a JSON document, falling back to JSON Lines."""
    document = _parse_document(text)
    if not isinstance(document, InvalidQuestionError):
        yield from enumerate(_extract_results(document), 1)
        return
    if text.lstrip().startswith("[") or not _OBJECT_LINE_PATTERN.search(text):
        raise document
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    check_row_count(len(lines))
    for number, line in lines:
        for result in _extract_results(_parse_document(line, number)):
            yield number, result


def _parse_document(text: str, first_line: int = 1) -> Any:
    """Return the parsed JSON, or an `InvalidQuestionError` instance if it is invalid."""
    try:
        return _decode_json(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        return InvalidQuestionError(IssueKind.BAD_JSON, line=line, column=error.colno)
    except RecursionError:
        return InvalidQuestionError(IssueKind.BAD_JSON, line=first_line, column=1)


def _extract_results(document: Any) -> list[Any]:
    """Return the items of `document`, which may be nested under wrapper keys of any name."""
    if _is_question(document):
        return [document]
    collections = list(_iterate_collections(document, _MAX_WRAPPER_DEPTH))
    results = [item for items in collections if any(map(_is_question, items)) for item in items]
    if not results and isinstance(document, dict):
        if "response_code" in document:
            return []
        # The field names are unknown, so the host chooses columns from the longest collection.
        results = max(collections, key=len, default=[document])
    results = results or (document if isinstance(document, list) else [document])
    check_row_count(len(results))
    return results


def _iterate_collections(value: Any, depth: int) -> Iterator[list[Any]]:
    """Yield each array or object whose values include objects, without entering questions."""
    if not depth or not isinstance(value, list | dict):
        return
    children = value if isinstance(value, list) else list(value.values())
    check_row_count(len(children))
    if isinstance(value, dict):
        objects = [child for child in children if isinstance(child, dict)]
    else:
        objects = children if any(isinstance(child, dict) for child in children) else []
    if objects:
        yield objects
    if not any(map(_is_question, objects)):
        for child in children:
            yield from _iterate_collections(child, depth - 1)


def _is_question(value: Any) -> bool:
    """Return whether `value` is a dict with question text and at least one other content field."""
    if not isinstance(value, dict):
        return False
    has_text = any(
        _find_role(key) is ColumnRole.QUESTION and not isinstance(field, list)
        for key, field in value.items()
    )
    return has_text and sum(_find_role(key) in _CONTENT_ROLES for key in value) > 1


def _is_likely_api_result(item: Any) -> bool:
    """Return whether `item` has the keys, category and escaping of an OpenTDB API result."""
    # Handwritten JSON usually has the question as its first key; the API never does.
    if not isinstance(item, dict) or item.keys() != _API_KEYS or next(iter(item)) == "question":
        return False
    try:
        category = _decode_text(item["category"], _select_decoder(item))
        return bool(
            _API_CATEGORY_PATTERN.fullmatch(category)
        ) and not _API_ESCAPED_CHARACTER_PATTERN.search(_decode_text(item["question"], str))
    except InvalidQuestionError:
        return False


def _is_export(item: dict[str, Any]) -> bool:
    """Return whether `item` has a known `source` and an `id` or `credit`, as exports do."""
    return item.get("source") in _SOURCE_VALUES and ("id" in item or "credit" in item)


def _select_decoder(item: dict[str, Any]) -> _Decoder:
    """Return the decoder for `item`'s API encoding. The bot's exports need none."""
    if _is_export(item):
        return str
    if item.get("type") in _BASE64_TYPES:
        return _decode_base64
    question = item.get("question")
    if isinstance(question, str) and _PERCENT_ENCODED_PATTERN.fullmatch(question):
        return unquote_plus
    return decode_entities


def _decode_base64(text: str) -> str:
    """Decode Base64 to UTF-8 text; raise `InvalidQuestionError` if it is invalid."""
    try:
        return base64.b64decode(text, validate=True).decode()
    except ValueError as error:
        raise InvalidQuestionError(IssueKind.NOT_A_QUESTION) from error


def _decode_text(value: Any, decode: _Decoder) -> str:
    """Return a scalar, or the text of an object such as `{"text": "Mercury"}`, as a cell."""
    if isinstance(value, dict):
        value = next((value[key] for key in _TEXT_KEYS if key in value), value)
    if isinstance(value, list | dict):
        raise InvalidQuestionError(IssueKind.NOT_A_QUESTION)
    return "" if value is None else normalize_cell(decode(str(value)))
