"""Screens that show reported and retired questions, one per page."""

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext, translate_language_name
from bot.interactions.route import Route
from bot.question_bank.reports import ReportedQuestion
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_separator,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.pagination import Page
from bot.ui.screen import Component, Screen
from cogs.questions import routes
from cogs.questions.attribution import format_question_attribution
from cogs.questions.category_names import translate_category
from cogs.questions.pictures import build_question_picture
from cogs.questions.screens.formatting import format_question_with_answers
from engine.trivia.model.question import Question

_MAX_WORDINGS_LENGTH = 3000


def render_reported_question_screen(
    reported_question: ReportedQuestion | None, language: str, status_text: str | None = None
) -> Screen:
    """Render a reported question with Retire and Keep buttons, or the empty state."""
    heading = "## " + _("Reported questions")
    switch_button = build_button(_("See retired"), routes.RETIRED(0))
    if reported_question is None:
        empty_text = _(
            "There are no open reports. Players report a question with one press in a game."
        )
        return build_container_screen(
            _build_status_text(status_text),
            build_text(heading, empty_text),
            build_action_row(switch_button),
            color=Color.MUTED,
        )
    reporters_template = ngettext(
        "{count} player reported this one.",
        "{count} players reported this one.",
        reported_question.reporter_count,
    )
    route_args = reported_question.index, reported_question.question.id
    return build_container_screen(
        _build_status_text(status_text),
        build_text(heading, reporters_template.format(count=reported_question.reporter_count)),
        *_build_question_components(reported_question, language),
        build_text(_("Retire it, and no new game on this server will ask it.")),
        build_action_row(
            build_button(_("Retire"), routes.RETIRE(*route_args), ButtonStyle.danger),
            build_button(_("Keep it"), routes.DISMISS(*route_args), ButtonStyle.success),
            switch_button,
        ),
        _build_pagination_row(reported_question, routes.REPORTED),
        color=Color.WARNING,
    )


def render_retired_question_screen(
    reported_question: ReportedQuestion | None, language: str, status_text: str | None = None
) -> Screen:
    """Render a retired question with a restore button, or the empty state."""
    heading = "## " + _("Retired questions")
    switch_button = build_button(_("See reports"), routes.REPORTED(0))
    if reported_question is None:
        empty_text = _("This server has no retired questions.")
        return build_container_screen(
            _build_status_text(status_text),
            build_text(heading, empty_text),
            build_action_row(switch_button),
            color=Color.MUTED,
        )
    restore_button = build_button(
        _("Bring back"),
        routes.RESTORE(reported_question.index, reported_question.question.id),
        ButtonStyle.success,
    )
    return build_container_screen(
        _build_status_text(status_text),
        build_text(heading),
        *_build_question_components(reported_question, language),
        build_action_row(restore_button, switch_button),
        _build_pagination_row(reported_question, routes.RETIRED),
        color=Color.MUTED,
    )


def render_report_notice_screen(question_count: int, host_role_id: int | None) -> Screen:
    """Render the public notice of open reports, which names no question and no player."""
    template = ngettext(
        "Hosts: players reported {count} question.",
        "Hosts: players reported {count} questions.",
        question_count,
    )
    mention = f" <@&{host_role_id}>" if host_role_id else ""
    screen = build_container_screen(
        build_text(f"🚩 {template.format(count=question_count)}{mention}"),
        build_action_row(build_button(_("See reports"), routes.REPORTED(0))),
        color=Color.WARNING,
    )
    screen.mentioned_role_ids = (host_role_id,) if host_role_id else ()
    return screen


def _build_status_text(status_text: str | None) -> Component | None:
    return build_text(status_text and f"-# {status_text}")


def _build_question_components(
    reported_question: ReportedQuestion, language: str
) -> list[Component | None]:
    """Build the question's wordings in the reported languages, its picture and attribution."""
    question = reported_question.question
    languages = [code for code in reported_question.languages if code in question.wordings]
    languages = languages or [language if language in question.wordings else question.language]
    subtext = (
        f"-# {escape_markdown(translate_category(question.category))} · "
        f"{format_question_attribution(question, languages[0])}"
    )
    return [
        build_separator(),
        *map(build_text, _format_wordings(question, languages)),
        build_question_picture(question.picture),
        build_text(subtext),
        build_separator(),
    ]


def _format_wordings(question: Question, reported_languages: list[str]) -> list[str]:
    """Format the wordings in `reported_languages`, then the original if they are translations."""
    codes = list(dict.fromkeys([*reported_languages, question.language]))
    blocks = [format_question_with_answers(question.wordings[code]) for code in codes]
    if len(codes) == 1:
        return blocks
    if sum(map(len, blocks)) > _MAX_WORDINGS_LENGTH:
        blocks = [
            format_question_with_answers(question.wordings[code], len(codes)) for code in codes
        ]
    templates = (
        _("Reported in {language}") if code in reported_languages else _("Original, in {language}")
        for code in codes
    )
    return [
        f"-# {template.format(language=translate_language_name(code))}\n{block}"
        for template, code, block in zip(templates, codes, blocks, strict=True)
    ]


def _build_pagination_row(reported_question: ReportedQuestion, route: Route) -> Component | None:
    return Page(
        [reported_question], reported_question.index, reported_question.total_count
    ).build_pagination_row(route)
