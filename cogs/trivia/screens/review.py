"""The questions that a player answered in a finished game, a few to a page."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    MAX_TEXT_LENGTH,
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_section,
    build_separator,
    build_text,
)
from bot.ui.markdown import escape_markdown, truncate_text
from bot.ui.pagination import paginate_items
from bot.ui.screen import Screen
from cogs.questions.attribution import format_question_attribution
from cogs.questions.category_names import translate_category
from cogs.questions.pictures import build_question_picture
from cogs.questions.reporting import build_report_button
from cogs.questions.screens.formatting import format_explanation
from cogs.trivia import routes
from engine.trivia.model.question import Question

_MAX_QUESTIONS_PER_PAGE = 5
_MAX_PICTURES_PER_PAGE = 2
_MAX_PAGE_LENGTH = MAX_TEXT_LENGTH - 200


class ReviewEntry(NamedTuple):
    """One question of the review, formatted with the player's answer."""

    question_id: str
    text: str
    picture: str


def build_review_entry(question: Question, pick: int | None, language: str) -> ReviewEntry:
    """Format `question` in `language`. `pick` is 0 if right, and None after a timeout."""
    question_text = question.get_translation(language)
    category = escape_markdown(truncate_text(translate_category(question.category), 60))
    pick_text = None
    if pick is None:
        pick_text = "⏱️ " + _("Your time ran out.")
    elif pick:
        pick_text = "❌ " + _("You said: {answer}").format(
            answer=escape_markdown(question_text.options[pick])
        )
    lines = [
        f"**{escape_markdown(question_text.text)}**",
        f"✅ {escape_markdown(question_text.options[0])}",
        pick_text,
        format_explanation(question_text.explanation),
        f"-# {category} · {format_question_attribution(question, language)}",
    ]
    return ReviewEntry(question.id, "\n".join(filter(None, lines)), question.picture)


def render_review_screen(
    game_id: int, entries: Sequence[ReviewEntry], page_index: int, *, shows_all: bool = False
) -> Screen:
    """Render one page of `entries`: the missed questions, or with `shows_all`, every one."""
    switch_row = build_action_row(
        build_button(
            _("Only missed") if shows_all else _("All my questions"),
            routes.REVIEW_PAGE(game_id, 0, not shows_all),
        )
    )
    if not entries:
        return build_container_screen(
            build_text("🎯 " + _("You missed nothing in this game.")),
            switch_row,
            color=Color.SUCCESS,
        )
    page = paginate_items(_split_into_pages(entries), page_index, 1)
    title_template = (
        ngettext("You played {count} question", "You played {count} questions", len(entries))
        if shows_all
        else ngettext("You missed {count} question", "You missed {count} questions", len(entries))
    )
    return build_container_screen(
        build_text("### " + title_template.format(count=len(entries))),
        *(
            component
            for entry in page.items[0]
            for component in (
                build_separator(),
                build_question_picture(entry.picture),
                build_section(build_report_button(entry.question_id), entry.text),
            )
        ),
        page.build_pagination_row(lambda index: routes.REVIEW_PAGE(game_id, index, shows_all)),
        switch_row,
    )


def _split_into_pages(entries: Iterable[ReviewEntry]) -> list[list[ReviewEntry]]:
    """Split `entries` into pages within the question, picture and text length limits."""
    pages: list[list[ReviewEntry]] = [[]]
    for entry in entries:
        page = [*pages[-1], entry]
        if (
            len(page) > _MAX_QUESTIONS_PER_PAGE
            or sum(bool(item.picture) for item in page) > _MAX_PICTURES_PER_PAGE
            or sum(len(item.text) for item in page) > _MAX_PAGE_LENGTH
        ):
            pages.append([])
        pages[-1].append(entry)
    return pages
