"""The `singularity questions check` command."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
lazy import msgspec

from bot.cli.app import questions
from bot.core.errors import OperatorError
from questions.files.read_options import (
    ColumnMapping,
    KeyConvention,
    ReadOptions,
    format_column_letter,
)
lazy from bot.question_bank.files.issue_messages import format_issue, format_located_issue
lazy from questions.files import ParseResult, parse_questions
lazy from questions.files.limits import MAX_COLUMNS, MAX_FILE_BYTES
lazy from questions.opentdb.result_format import build_result_object


@questions.command(name="check")
def check_question_file(
    file: Annotated[Path, typer.Argument(help="A spreadsheet, CSV, JSON or text file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the full result as JSON.")] = False,
    encoding: Annotated[
        str | None, typer.Option(help="The encoding of a text file, such as cp1254 or mac-roman.")
    ] = None,
    key: Annotated[
        KeyConvention | None, typer.Option(help="How the correct option is identified.")
    ] = None,
    question_column: Annotated[
        str | None, typer.Option(help="The question's column, as a letter or a number from 1.")
    ] = None,
    answer_column: Annotated[str | None, typer.Option(help="The correct answer's column.")] = None,
    option_columns: Annotated[
        str | None, typer.Option(help="The options' columns, such as B,C,D,E.")
    ] = None,
    header: Annotated[
        bool, typer.Option(help="Whether the chosen columns start with a header row.")
    ] = True,
    language: Annotated[
        Literal["en", "es", "tr"] | None, typer.Option(help="The language of rows that state none.")
    ] = None,
) -> None:
    """Parse a question file as an import would, and list its problems by row."""
    if encoding:
        try:
            b"a".decode(encoding, "replace")
        except LookupError, UnicodeError:
            raise OperatorError(f"--encoding: unknown text encoding {encoding!r}") from None
    columns = None
    if question_column:
        columns = ColumnMapping(
            _parse_column(question_column),
            _parse_column(answer_column) if answer_column else None,
            tuple(map(_parse_column, option_columns.split(","))) if option_columns else (),
            header,
        )
        if not columns.is_valid:
            raise OperatorError("a column is named more than once")
    elif answer_column or option_columns or not header:
        raise OperatorError("the other column options require --question-column")
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise OperatorError(f"cannot read {file}: {error.strerror}") from error
    parse_result = parse_questions(data, file.name, ReadOptions(encoding, key, columns, language))
    typer.echo(_format_json_report(parse_result) if as_json else _format_text_report(parse_result))
    if not (parse_result.questions or parse_result.translations):
        raise typer.Exit(1)


def _parse_column(name: str) -> int:
    """Convert a column letter or 1-based number to a 0-based index, or raise `OperatorError`."""
    for index in range(MAX_COLUMNS):
        if name.strip().upper() in (format_column_letter(index), str(index + 1)):
            return index
    raise OperatorError(f"column {name!r} is not a letter or a number from 1 to {MAX_COLUMNS}")


def _list_hints(parse_result: ParseResult) -> list[str]:
    """Return lines that name the flags which resolve the file's ambiguities."""
    layout = parse_result.layout
    hints = [f"--encoding {codec}: {words}" for codec, words in layout.encoding_samples.items()]
    if layout.is_key_uncertain:
        hints.append(f"--key takes one of: {', '.join(KeyConvention)}")
    if layout.columns and not (parse_result.questions or parse_result.translations):
        hints.append("--question-column, --answer-column and --option-columns take these letters:")
        hints += [
            f"{format_column_letter(column.column_index)}: {column.heading} | {column.example}"
            for column in layout.columns
        ]
    return [f"hint   {hint}" for hint in hints]


def _format_text_report(parse_result: ParseResult) -> str:
    """Format the issues, hints and totals, replacing characters that stdout cannot encode."""
    lines = [
        f"{'note' if issue.is_warning else 'error':5}  {format_located_issue(issue)}"
        for issue in parse_result.issues
    ]
    warning_count = sum(issue.is_warning for issue in parse_result.issues)
    counts = {
        "playable question": len(parse_result.questions),
        "translation": len(parse_result.translations),
        "error": len(parse_result.issues) - warning_count,
        "note": warning_count,
    }
    totals = (f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())
    report = "\n".join([*lines, *_list_hints(parse_result), ", ".join(totals)])
    # The report quotes the file, whose characters the terminal's encoding may not support.
    return report.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding)


def _format_json_report(parse_result: ParseResult) -> bytes:
    """Serialize the questions, translations and issues as indented JSON."""
    translations = [
        {
            "translates": translation.reference,
            "language": translation.language,
            "question": translation.question_text.text,
            "correct_answer": translation.question_text.options[0],
            "incorrect_answers": translation.question_text.options[1:],
            "explanation": translation.question_text.explanation,
        }
        for translation in parse_result.translations
    ]
    issues = [
        {
            "row": issue.row,
            "sheet": issue.sheet,
            "kind": issue.kind,
            "kept": issue.is_warning,
            "message": format_issue(issue),
        }
        for issue in parse_result.issues
    ]
    results = [build_result_object(question) for question in parse_result.questions]
    report = {"questions": results, "translations": translations, "problems": issues}
    return msgspec.json.format(msgspec.json.encode(report))
