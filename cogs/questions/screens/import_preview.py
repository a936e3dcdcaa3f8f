"""The preview of an uploaded question file, shown before it is saved."""

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext, translate_language_name
from bot.question_bank.packs.editor import ImportPreview
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_file,
    build_separator,
    build_text,
)
from bot.ui.markdown import escape_markdown, truncate_text
from bot.ui.screen import Attachment, Component, Screen
from cogs.questions import routes
from cogs.questions.pictures import build_question_picture
from cogs.questions.screens.formatting import (
    format_content_counts,
    format_languages_and_sources,
)
from cogs.questions.screens.read_options import (
    build_columns_button,
    build_encoding_row,
    build_key_row,
)
from engine.trivia.model.question import MAX_OPTIONS, Question
from engine.trivia.model.question_pool import MIN_POOL_QUESTIONS
from questions.selection.index import AvailabilitySummary, QuestionCounts

_MAX_SAMPLE_TEXT_LENGTH = 120
_MAX_SAMPLE_OPTION_LENGTH = 40
_MAX_INLINE_ASSUMPTIONS = 2
_MAX_INLINE_ERRORS = 3
_MAX_INLINE_WARNINGS = 2
_MAX_ISSUE_LENGTH = 170
_MAX_ATTACHED_ISSUES = 20_000


def render_import_preview_screen(
    preview: ImportPreview, language: str, guild_language: str
) -> Screen:
    """Render an upload's contents, sample questions, issues, read options and a Save button."""
    issue_file = _build_issue_file(preview)
    files = [issue_file] if issue_file else []
    issue_components = [*_build_issue_components(preview), *map(build_file, files)]
    option_components = [
        build_text(
            *(
                f"❓ {_format_issue(issue)}"
                for issue in preview.assumptions[:_MAX_INLINE_ASSUMPTIONS]
            )
        ),
        build_encoding_row(preview.file),
        build_key_row(preview.file),
    ]
    columns_button = build_columns_button(preview.file)
    if preview.draft_id is None:
        needs_choice = columns_button or preview.file.layout.is_key_uncertain
        title = (
            _("How should I read this file?")
            if needs_choice
            else _("Nothing in this file can be played")
        )
        return build_container_screen(
            build_text(f"## {title}"),
            *issue_components,
            *option_components,
            build_action_row(columns_button, build_button(_("Get a template"), routes.TEMPLATE())),
            color=Color.WARNING if needs_choice else Color.ERROR,
            files=files,
        )
    # Issues and choices take the place of samples, so that the screen fits a phone.
    sample_count = max(1, len(preview.samples) - bool(issue_components) - any(option_components))
    samples = _build_samples(preview.samples[:sample_count], language)
    return build_container_screen(
        build_text(
            "## " + escape_markdown(preview.name),
            _("Ready to save: {contents}.").format(
                contents=format_content_counts(preview.counts.total(), preview.translation_count)
            ),
            _format_picture_count(preview),
            _format_replacement_notice(preview),
            _format_lost_translations(preview),
            _format_standalone_warning(preview),
            format_languages_and_sources(preview.counts),
            _format_language_hint(preview, guild_language),
        ),
        build_separator() if samples else None,
        *samples,
        build_separator() if issue_components or any(option_components) else None,
        *option_components,
        *issue_components,
        build_action_row(
            build_button(
                _("Replace pack") if preview.replaced_pack else _("Save pack"),
                routes.SAVE_DRAFT(preview.draft_id),
                ButtonStyle.success,
            ),
            build_button(_("Cancel"), routes.CANCEL_DRAFT(preview.draft_id)),
            columns_button,
        ),
        color=Color.WARNING if preview.errors or preview.assumptions else Color.BRAND,
        files=files,
    )


def _build_samples(questions: list[Question], language: str) -> list[Component | None]:
    """Build the samples up to the first with a picture, which fills the rest of a phone."""
    components = []
    for question in questions:
        components.append(build_text(_format_sample(question, language)))
        if question.picture:
            return [*components, build_question_picture(question.picture)]
    return components


def _format_picture_count(preview: ImportPreview) -> str | None:
    count = preview.picture_question_count
    template = ngettext("{count} has a picture.", "{count} have a picture.", count)
    return f"🖼️ {template.format(count=count)}" if count else None


def _format_standalone_warning(preview: ImportPreview) -> str | None:
    """Explain why a game cannot use only this pack, or return None if it can."""
    question_count = preview.counts.total()
    if question_count and not preview.duel_question_count:
        return "ℹ️ " + _(
            "This pack cannot be played alone: duels need a question with {count} options."
        ).format(count=MAX_OPTIONS)
    if 0 < question_count < MIN_POOL_QUESTIONS:
        return "ℹ️ " + _(
            "This pack cannot be played alone: a game needs at least {count} questions."
        ).format(count=MIN_POOL_QUESTIONS)
    return None


def _format_lost_translations(preview: ImportPreview) -> str | None:
    """Return a warning if replacing the pack reduces its translation count, else None."""
    if (pack := preview.replaced_pack) is None:
        return None
    count = (pack.translation_count + _count_own_translations(pack.counts)) - (
        preview.translation_count + _count_own_translations(preview.counts)
    )
    template = ngettext(
        "The pack will have {count} translation fewer.",
        "The pack will have {count} translations fewer.",
        count,
    )
    return f"⚠️ {template.format(count=count)}" if count > 0 else None


def _count_own_translations(counts: QuestionCounts) -> int:
    """Count the wordings beyond the first language of each question."""
    return sum((len(languages) - 1) * count for (languages, _source), count in counts.items())


def _format_sample(question: Question, language: str) -> str:
    """Format `question` with its options on one line, in their fixed order if they have one."""
    question_text = question.get_translation(language)
    options = (
        ("❌\N{NO-BREAK SPACE}" if index else "✅\N{NO-BREAK SPACE}")
        + escape_markdown(truncate_text(question_text.options[index], _MAX_SAMPLE_OPTION_LENGTH))
        for index in question.order or range(len(question_text.options))
    )
    text = escape_markdown(truncate_text(question_text.text, _MAX_SAMPLE_TEXT_LENGTH))
    return f"**{text}**\n{'  '.join(options)}"


def _format_issue(issue: str) -> str:
    """Truncate `issue` and escape its Markdown."""
    return escape_markdown(truncate_text(issue, _MAX_ISSUE_LENGTH))


def _format_replacement_notice(preview: ImportPreview) -> str | None:
    """Format what the import replaces, or return None for a new pack."""
    existing_pack = preview.replaced_pack
    if existing_pack is None:
        return None
    contents = format_content_counts(existing_pack.question_count, existing_pack.translation_count)
    return _("This replaces what the pack holds now ({contents}).").format(contents=contents)


def _format_language_hint(preview: ImportPreview, guild_language: str) -> str | None:
    """Suggest reimporting in a non-English `guild_language` if no question is in it."""
    availability = AvailabilitySummary.from_counts(preview.counts, [guild_language])
    if (
        guild_language == "en"
        or not availability.question_count
        or availability.counts_by_language[guild_language]
    ):
        return None
    hint = _("If they are written in {language}, send the file again and pick that language.")
    return "-# " + hint.format(language=translate_language_name(guild_language))


def _build_issue_components(preview: ImportPreview) -> list[Component]:
    """Build the error and warning lists, or a single text for a lone fatal error."""
    errors_heading, warnings_heading = _format_issue_headings(preview)
    if preview.draft_id is None and len(preview.errors) == 1 and not preview.warnings:
        return [block] if (block := build_text(_format_issue(preview.errors[0]))) else []
    blocks = (
        _build_issue_block(f"⚠️ **{errors_heading}**", preview.errors, _MAX_INLINE_ERRORS),
        _build_issue_block(f"✏️ **{warnings_heading}**", preview.warnings, _MAX_INLINE_WARNINGS),
    )
    return [block for block in blocks if block]


def _format_issue_headings(preview: ImportPreview) -> tuple[str, str]:
    """Return the headings of the errors and of the warnings, with their counts."""
    return (
        _("Left out ({count})").format(count=len(preview.errors)),
        _("Kept, with a change ({count})").format(count=len(preview.warnings)),
    )


def _build_issue_block(heading: str, issues: list[str], max_count: int) -> Component | None:
    """List up to `max_count` issues under `heading`, noting any overflow; None if empty."""
    if not issues:
        return None
    lines = [f"- {_format_issue(issue)}" for issue in issues[:max_count]]
    if len(issues) > max_count:
        lines.append("-# " + _("The rest are in the file below."))
    return build_text(heading, *lines)


def _build_issue_file(preview: ImportPreview) -> Attachment | None:
    """Return a text file of the issues, or None if the screen shows them all in full."""
    inline_issues = (
        preview.assumptions[:_MAX_INLINE_ASSUMPTIONS]
        + preview.errors[:_MAX_INLINE_ERRORS]
        + preview.warnings[:_MAX_INLINE_WARNINGS]
    )
    is_complete = len(inline_issues) == len(preview.assumptions) + len(preview.errors) + len(
        preview.warnings
    )
    if is_complete and all(len(issue) <= _MAX_ISSUE_LENGTH for issue in inline_issues):
        return None
    lines = list(preview.assumptions)
    for heading, issues in zip(
        _format_issue_headings(preview), (preview.errors, preview.warnings), strict=True
    ):
        if issues:
            lines += [heading, *issues[:_MAX_ATTACHED_ISSUES]]
            if len(issues) > _MAX_ATTACHED_ISSUES:
                lines.append(
                    _("Only the first {count} are listed.").format(count=_MAX_ATTACHED_ISSUES)
                )
            lines.append("")
    return Attachment("problems.txt", "\n".join(lines).encode())
