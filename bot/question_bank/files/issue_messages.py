"""Translated messages for the issues found in question files."""

from bot.i18n.translation import _
from questions.issues import ImportIssue, IssueKind

_MAX_QUOTE_LENGTH = 60


def format_located_issue(issue: ImportIssue) -> str:
    """Return the issue's message, prefixed with its sheet and row.

    The result quotes the file, so escape it before sending it to Discord.
    """
    message = format_issue(issue)
    if issue.sheet and issue.row:
        template = _("Sheet {sheet}, row {row}: {problem}")
    elif issue.sheet:
        template = _("Sheet {sheet}: {problem}")
    elif issue.row:
        template = _("Row {row}: {problem}")
    else:
        return message
    return template.format(sheet=_truncate_value(issue.sheet or ""), row=issue.row, problem=message)


def format_issue(issue: ImportIssue) -> str:
    """Return the issue's message in the current language, without its location."""
    details = {name: _truncate_value(value) for name, value in issue.details.items()}
    for get_templates in (
        _get_warning_templates,
        _get_row_error_templates,
        _get_file_error_templates,
    ):
        if template := get_templates().get(issue.kind):
            return template.format(**details)
    raise LookupError(issue.kind)


def _truncate_value(value: str | int) -> str:
    """Convert `value` to a string of at most `_MAX_QUOTE_LENGTH` characters, with an ellipsis."""
    text = str(value)
    return text if len(text) <= _MAX_QUOTE_LENGTH else f"{text[: _MAX_QUOTE_LENGTH - 1]}…"


def _get_file_error_templates() -> dict[IssueKind, str]:
    return {
        IssueKind.EMPTY_FILE: _("The file is empty."),
        IssueKind.FILE_TOO_LARGE: _("The file is larger than {limit} MB. Split it up."),
        IssueKind.UNPACKED_TOO_LARGE: _(
            "The workbook unpacks to more than {limit} MB. Split it up, or save it as CSV."
        ),
        IssueKind.TOO_MANY_ROWS: _("The file has more than {limit} rows. Split it up."),
        IssueKind.TOO_MANY_CELLS: _("The file has more than {limit} cells. Split it up."),
        IssueKind.TOO_MUCH_TEXT: _(
            "The cells hold more than {limit} characters in all. Split the file up."
        ),
        IssueKind.CELL_TOO_LONG: _("A cell or line has more than {limit} characters. Shorten it."),
        IssueKind.TOO_MUCH_MARKUP: _(
            "The workbook has more than {limit} pieces of formatting. Save it as CSV."
        ),
        IssueKind.TOO_MANY_PARTS: _("The workbook holds more than {limit} files. Save it as CSV."),
        IssueKind.TOO_MANY_SHEETS: _("The workbook has more than {limit} sheets. Split it up."),
        IssueKind.UNSUPPORTED_FILE: _(
            "This kind of file cannot be read. Save it as .xlsx or CSV, without a password."
        ),
        IssueKind.DAMAGED_WORKBOOK: _(
            "The workbook is damaged or incomplete. Save it again as .xlsx or CSV."
        ),
        IssueKind.BAD_JSON: _("The JSON is not valid at line {line}, column {column}."),
        IssueKind.RED_LIST: _(
            "This looks like a Red-DiscordBot YAML list. Those have no wrong options, "
            "so they cannot be played with buttons."
        ),
        IssueKind.NO_HEADER: _(
            "No header row was found. Choose the columns, or add a row that names them: "
            "Question, Correct Answer, Wrong 1, Wrong 2, Wrong 3."
        ),
        IssueKind.NO_ANSWER_COLUMN: _(
            "No column says which answer is right. Choose it, or add one headed Correct Answer."
        ),
        IssueKind.NO_OPTION_COLUMNS: _(
            "There are no wrong options. Give each its own column: Wrong 1, Wrong 2, Wrong 3."
        ),
        IssueKind.REPEATED_COLUMN: _(
            "The columns “{first}” and “{second}” mean the same. Rename or remove one."
        ),
        IssueKind.SEVERAL_QUESTION_FILES: _(
            "The ZIP file holds both “{first}” and “{second}”. Keep one question file in it."
        ),
        IssueKind.PICTURES_UNANCHORED: _(
            "I cannot tell which rows its pictures belong to. Save it as .xlsx."
        ),
        IssueKind.NO_QUESTIONS: _("The file has no questions in it."),
        IssueKind.SHEET_SKIPPED: _("It has no header row, so it was skipped."),
    }


def _get_row_error_templates() -> dict[IssueKind, str]:
    return {
        IssueKind.NO_TEXT: _("The question is missing."),
        IssueKind.NO_ANSWER: _("The right answer is missing."),
        IssueKind.NO_WRONG_OPTION: _("It needs at least one wrong option."),
        IssueKind.TOO_MANY_OPTIONS: _("It has {count} options; the most is {limit}."),
        IssueKind.QUESTION_TOO_LONG: _(
            "The question has {length} characters; the most is {limit}."
        ),
        IssueKind.OPTION_TOO_LONG: _("An option has {length} characters; the most is {limit}."),
        IssueKind.REPEATED_OPTION: _("The option “{option}” appears twice."),
        IssueKind.ANSWER_NOT_AN_OPTION: _("The answer “{answer}” is not one of the options."),
        IssueKind.AMBIGUOUS_ANSWER: _(
            "The answer “{answer}” is ambiguous: it could be an option's text or its position. "
            "Write it like “Option 2” or “Option B”."
        ),
        IssueKind.COUNTS_FROM_ZERO: _(
            "The answers could count from 0 or from 1. Choose how the right answer is given."
        ),
        IssueKind.ALL_RIGHT: _("Every option is marked right; it needs a wrong one."),
        IssueKind.SEVERAL_KEYS: _("It has more than one ^ line. Is a #Q missing?"),
        IssueKind.UNPLAYABLE_TYPE: _("A “{value}” question cannot be played with buttons."),
        IssueKind.EXTRA_CELLS: _(
            "It has more cells than the header. Put quotation marks around any text "
            "that holds a comma or a semicolon."
        ),
        IssueKind.CELL_ERROR: _(
            "A cell shows the error {value}. If you mean that text, type an apostrophe before it."
        ),
        IssueKind.NOT_A_QUESTION: _(
            "It needs a question, its options and one right answer, all as text."
        ),
        IssueKind.DUPLICATE: _("It repeats row {first}."),
        IssueKind.DUPLICATE_IN_SHEET: _("It repeats row {first} of sheet {name}."),
        IssueKind.UNDECODABLE: _(
            "It has a character that is not valid {encoding}. "
            "Retype it, or choose another encoding."
        ),
        IssueKind.AMBIGUOUS_LIST: _("A comma may be part of an option. Put | between the options."),
        IssueKind.SEVERAL_MARKED: _(
            "More than one option is marked right. Add a line such as “ANSWER: B”."
        ),
        IssueKind.NOT_MULTIPLE_CHOICE: _("It is not a multiple-choice or True/False question."),
        IssueKind.BAD_ORDER: _("The option order must name each of the {count} options once."),
        IssueKind.POSITIONS_LOST: _(
            "An option names others by their places, and leaving one out would move them."
        ),
        IssueKind.TRANSLATION_LANGUAGE: _(
            "A translation needs a language (en, es or tr) other than its original's."
        ),
        IssueKind.TRANSLATION_OPTIONS: _("A translation needs its original's {count} options."),
        IssueKind.BAD_PICTURE_LINK: _(
            "The picture link “{value}” must be an https address of up to {limit} characters."
        ),
        IssueKind.PICTURE_NOT_FOUND: _(
            "The picture “{value}” is missing. Zip it with the sheet, or place it in the row."
        ),
        IssueKind.PICTURE_AMBIGUOUS: _(
            "Several files are called “{value}”. Write the folder and the full name."
        ),
        IssueKind.PICTURE_UNREADABLE: _(
            "Its picture is damaged, or is not a PNG, JPEG, GIF, WebP or BMP."
        ),
        IssueKind.PICTURE_TOO_LARGE: _("Its picture has more than {limit} megapixels."),
        IssueKind.PICTURE_WITHOUT_QUESTION: _(
            "It has a picture but no question. Move the picture into its question's row."
        ),
        IssueKind.SEVERAL_PICTURES: _("It has several pictures, and a question can show one."),
        IssueKind.TOO_MANY_PICTURES: _(
            "A pack holds {count} pictures, or {limit} MB of them. Split the file up."
        ),
        IssueKind.RESOURCES_EXHAUSTED: _(
            "A file gets {count} seconds and {limit} MB of memory. Put this row in another."
        ),
        IssueKind.AMBIGUOUS_ORIGINAL: _(
            "Several questions have the text that it translates. Give the original's id instead."
        ),
    }


def _get_warning_templates() -> dict[IssueKind, str]:
    return {
        IssueKind.SEVERAL_RIGHT: _(
            "Several answers are right. “{answer}” was kept and the other right ones dropped."
        ),
        IssueKind.OPTIONS_DROPPED: _(
            "Only {limit} options fit. The right one and the first wrong ones were kept."
        ),
        IssueKind.REPEAT_DROPPED: _("An option appears twice; it was kept once."),
        IssueKind.UNKNOWN_DIFFICULTY: _(
            "The difficulty “{value}” is not easy, medium or hard, so it counts as medium."
        ),
        IssueKind.UNKNOWN_LANGUAGE: _(
            "The language “{value}” is not en, es or tr. The question is shown as written."
        ),
        IssueKind.CATEGORY_SHORTENED: _("The category was cut to {limit} characters."),
        IssueKind.EXPLANATION_SHORTENED: _("The explanation was cut to {limit} characters."),
        IssueKind.ORDER_IGNORED: _("The option order does not fit the options, so it was ignored."),
        IssueKind.DIFFERENT_ANSWER: _(
            "Row {first} asks the same question, but its answer is “{answer}”."
        ),
        IssueKind.DIFFERENT_ANSWER_IN_SHEET: _(
            "Row {first} of sheet {name} asks the same question, but its answer is “{answer}”."
        ),
        IssueKind.ORIGINAL_ANSWER_CHANGED: _(
            "The original's right answer is now “{answer}”. Check this translation."
        ),
        IssueKind.ENCODING_INFERRED: _(
            "I guessed the encoding {encoding}. If these words look wrong, choose another: {words}"
        ),
        IssueKind.FIRST_POSITION_ASSUMED: _(
            "No row shows whether the answers count from 0 or from 1. "
            "I took {first} as the first option."
        ),
        IssueKind.ANSWERS_SEPARATE: _(
            "The answers are not among the options, so I took all the options as wrong ones."
        ),
    }
