"""Text that several question screens share."""

from bot.i18n.translation import LANGUAGES, _, ngettext, translate_language_name
from bot.ui.markdown import escape_markdown, truncate_text
from cogs.questions.attribution import format_attributions
from engine.trivia.model.question import (
    MAX_EXPLANATION_LENGTH,
    MAX_OPTION_LENGTH,
    MAX_QUESTION_LENGTH,
    QuestionText,
    Source,
)
from questions.selection.index import AvailabilitySummary, QuestionCounts


def format_question_with_answers(question_text: QuestionText, length_divisor: int = 1) -> str:
    """Format a question above its options, marking the correct one.

    The maximum length of each part is divided by `length_divisor`.
    """
    correct, *incorrect = (
        escape_markdown(truncate_text(answer, MAX_OPTION_LENGTH // length_divisor))
        for answer in question_text.options
    )
    question = escape_markdown(
        truncate_text(question_text.text, MAX_QUESTION_LENGTH // length_divisor)
    )
    lines = [f"**{question}**", f"✅ {correct}", *(f"❌ {option}" for option in incorrect)]
    explanation = format_explanation(
        question_text.explanation, MAX_EXPLANATION_LENGTH // length_divisor
    )
    return "\n".join(filter(None, [*lines, explanation]))


def format_explanation(explanation: str, max_length: int = MAX_EXPLANATION_LENGTH) -> str | None:
    """Format `explanation` as subtext of at most `max_length`, or return None if it is empty."""
    return (
        f"-# 💡 {escape_markdown(truncate_text(explanation, max_length))}" if explanation else None
    )


def format_question_count(count: int) -> str:
    """Format `count` with the word "question" in the correct plural form."""
    return ngettext("{count} question", "{count} questions", count).format(count=count)


def format_content_counts(question_count: int, translation_count: int) -> str:
    """Format the non-zero counts of questions and translations."""
    parts = []
    if question_count:
        parts.append(format_question_count(question_count))
    if translation_count:
        template = ngettext("{count} translation", "{count} translations", translation_count)
        parts.append(template.format(count=translation_count))
    return ", ".join(parts)


def format_languages_and_sources(counts: QuestionCounts) -> str | None:
    """Return subtext with a pack's languages and attribution, or None if it is empty."""
    availability = AvailabilitySummary.from_counts(counts, LANGUAGES)
    if not availability.question_count:
        return None
    languages = ", ".join(
        translate_language_name(code)
        + ("" if count == availability.question_count else f" ({count})")
        for code, count in availability.counts_by_language.items()
        if count
    )
    parts = (
        _("In {languages}").format(languages=languages),
        format_attributions(availability.sources - {Source.PACK}),
    )
    return "-# " + " · ".join(filter(None, parts))
