"""The controls with which a host chooses a file's encoding, key convention and columns."""

from collections.abc import Collection

from bot.i18n.translation import _
from bot.question_bank.packs.recent_files import UploadedFile
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_button,
    build_option,
    build_select,
)
from bot.ui.modals import build_modal, build_modal_field, build_radio_group
from bot.ui.screen import Component
from cogs.questions import routes
from questions.files.encoding import OFFERED_ENCODINGS
from questions.files.read_options import KeyConvention, format_column_letter

AUTOMATIC_VALUE = "auto"
QUESTION_FIELD, ANSWER_FIELD, OPTIONS_FIELD = "question", "answer", "options"
HEADER_FIELD, KEY_FIELD = "header", "key"
_MAX_OPTION_COLUMNS = 8


def build_encoding_row(file: UploadedFile) -> Component | None:
    """Return a select that shows the file's words in each encoding, or None if it is certain."""
    options = [
        build_option(
            OFFERED_ENCODINGS.get(codec, codec),
            codec,
            words,
            emoji="🔤",
            selected=codec == file.layout.encoding,
        )
        for codec, words in file.layout.encoding_samples.items()
    ]
    if not options:
        return None
    return build_action_row(build_select(routes.SET_ENCODING(file.token), options))


def build_key_row(file: UploadedFile) -> Component | None:
    """Return a select for the key convention, or None if the file leaves no doubt."""
    if not file.layout.is_key_uncertain:
        return None
    return build_action_row(
        build_select(
            routes.SET_KEY_CONVENTION(file.token),
            _build_key_options(file.options.key_convention),
            _("Answer format"),
        )
    )


def build_columns_button(file: UploadedFile) -> Component | None:
    """Return the button that opens the columns modal, or None if the file has no table."""
    if len(file.layout.columns) < 2:
        return None
    return build_button(_("Choose columns"), routes.OPEN_COLUMNS(file.token))


def build_columns_modal(file: UploadedFile) -> Component:
    """Return the modal that assigns roles to the columns, prefilled with the current ones."""
    mapping = file.layout.mapping
    has_header = not mapping or mapping.has_header

    def build_column_select(
        name: str, selected: Collection[int | None], min_values: int, max_values: int
    ) -> Component:
        """Build a select of the file's columns, labeled by letter and heading or example."""
        options = [
            build_option(
                f"{format_column_letter(column.column_index)} · {column.heading or column.example}",
                column.column_index,
                column.example,
                selected=column.column_index in list(selected)[:max_values],
            )
            for column in file.layout.columns[:MAX_OPTIONS]
        ]
        return build_select(name, options, min_values=min_values, max_values=max_values)

    return build_modal(
        _("Choose columns"),
        routes.SUBMIT_COLUMNS(file.token),
        build_modal_field(
            _("The question"),
            build_column_select(QUESTION_FIELD, [mapping.question] if mapping else [], 1, 1),
        ),
        build_modal_field(
            _("The right answer"),
            build_column_select(ANSWER_FIELD, [mapping.answer] if mapping else [], 0, 1),
            _("Leave it empty if the first option is always right."),
        ),
        build_modal_field(
            _("The options"),
            build_column_select(
                OPTIONS_FIELD, mapping.options if mapping else [], 0, _MAX_OPTION_COLUMNS
            ),
        ),
        build_modal_field(
            _("How is the right answer given?"),
            build_select(KEY_FIELD, _build_key_options(file.options.key_convention), min_values=0),
        ),
        build_modal_field(
            _("The first row holds"),
            build_radio_group(
                HEADER_FIELD,
                [
                    build_option(_("Column names"), 1, selected=has_header),
                    build_option(_("A question"), 0, selected=not has_header),
                ],
            ),
        ),
    )


def _build_key_options(selected: KeyConvention | None) -> list[Component]:
    """Build an option for each answer key convention and one for automatic detection."""
    labels = {
        KeyConvention.FROM_ONE: _("A number: 1 is the first option"),
        KeyConvention.FROM_ZERO: _("A number: 0 is the first option"),
        KeyConvention.LETTER: _("A letter: A is the first option"),
        KeyConvention.TEXT: _("The text of one of the options"),
        KeyConvention.SEPARATE: _("Text; all the options are wrong"),
        KeyConvention.FIRST: _("The first option is always right"),
    }
    return [
        *(
            build_option(label, convention.value, selected=convention is selected)
            for convention, label in labels.items()
        ),
        build_option(_("Work it out from the file"), AUTOMATIC_VALUE),
    ]
