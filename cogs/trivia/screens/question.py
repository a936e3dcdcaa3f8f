"""Question text and answer buttons, shared by every screen that shows a question."""

from collections.abc import Callable, Sequence
from math import ceil

from discord import ButtonStyle

from bot.i18n.translation import N_, _
from bot.ui.components import MAX_MOBILE_LABEL_LENGTH, build_action_rows, build_button, build_text
from bot.ui.markdown import escape_markdown
from bot.ui.screen import Component
from cogs.questions.attribution import format_attribution
from cogs.questions.category_names import translate_category
from cogs.questions.screens.formatting import format_explanation
from engine.trivia.model.question import Difficulty
from engine.trivia.views.view_models import QuestionView

OPTION_LABELS = "ABCD"
DIFFICULTY_LABELS = {
    Difficulty.EASY: N_("Easy"),
    Difficulty.MEDIUM: N_("Medium"),
    Difficulty.HARD: N_("Hard"),
}
_MAX_TWO_COLUMN_LABEL_LENGTH = 15
# Heights on a screen of 390 x 720 pixels, in lines of text.
_CHARACTERS_PER_LINE = 32
_SUBTEXT_CHARACTERS_PER_LINE = 34
_PICTURE_LINES = 9
_BUTTON_ROW_LINES = 2
_AVAILABLE_LINES = 16
_MIN_EXPLANATION_LINES, _MAX_EXPLANATION_LINES = 2, 5


def format_question(question: QuestionView) -> str:
    """Format the category, difficulty and text of `question`."""
    category = escape_markdown(translate_category(question.category))
    return (
        f"-# {category} · {_(DIFFICULTY_LABELS[question.difficulty])}\n**"
        f"{escape_markdown(question.text)}**"
    )


def build_attribution_text(question: QuestionView) -> Component | None:
    """Build the source attribution that ends every screen showing `question`."""
    return build_text(
        f"-# {format_attribution(question.source, translated=question.is_translated)}"
    )


def format_brief_explanation(explanation: str, next_question: QuestionView) -> str | None:
    """Format `explanation`, truncated to the lines that `next_question` leaves on a phone."""
    if not explanation:
        return None
    texts, button_row_count = [next_question.text], 1
    if has_long_options(next_question):
        texts += next_question.options
    else:
        button_row_count = ceil(len(next_question.options) / _count_columns(next_question.options))
    line_count = _AVAILABLE_LINES - (
        sum(ceil(len(text) / _CHARACTERS_PER_LINE) for text in texts)
        + _BUTTON_ROW_LINES * button_row_count
        + _PICTURE_LINES * bool(next_question.picture)
    )
    line_count = min(max(line_count, _MIN_EXPLANATION_LINES), _MAX_EXPLANATION_LINES)
    return format_explanation(explanation, line_count * _SUBTEXT_CHARACTERS_PER_LINE)


def has_long_options(question: QuestionView) -> bool:
    """Return True if the options do not fit a phone as button labels."""
    # Under a picture, there is no room for one button to a row.
    max_length = _MAX_TWO_COLUMN_LABEL_LENGTH if question.picture else MAX_MOBILE_LABEL_LENGTH
    return max(map(len, question.options)) > max_length


def format_options(
    question: QuestionView, suffixes: Sequence[str] = ("",) * len(OPTION_LABELS)
) -> str:
    """Format the options as lines labeled A to D, each followed by its suffix."""
    return "\n".join(
        f"**{letter}** · {escape_markdown(option)}{suffix}"
        for letter, option, suffix in zip(OPTION_LABELS, question.options, suffixes, strict=False)
    )


def build_answer_buttons(
    question: QuestionView,
    build_custom_id: Callable[[int], str],
    *,
    use_letter_labels: bool = False,
    selected_option: int | None = None,
    disabled: bool = False,
) -> list[Component]:
    """Build rows of answer buttons, labeled with the option text or with A to D."""
    labels = OPTION_LABELS[: len(question.options)] if use_letter_labels else question.options
    buttons_per_row = len(OPTION_LABELS) if use_letter_labels else _count_columns(labels)
    return build_action_rows(
        [
            build_button(
                label,
                build_custom_id(option_index),
                ButtonStyle.primary,
                emoji="👉" if option_index == selected_option else None,
                disabled=disabled,
            )
            for option_index, label in enumerate(labels)
        ],
        buttons_per_row,
    )


def _count_columns(labels: Sequence[str]) -> int:
    """Return 2 if every label fits a two-column button layout, otherwise 1."""
    return 2 if max(map(len, labels)) <= _MAX_TWO_COLUMN_LABEL_LENGTH else 1
