"""The help contents, help pages and welcome message."""

from collections.abc import Callable
from functools import partial

from discord import ButtonStyle
lazy from babel.lists import format_list

from bot.games.adapter import AdapterMap
from bot.games.presentation import HelpTopic
from bot.i18n.translation import _, current_language, quote_labels
from bot.ui.components import (
    build_action_row,
    build_action_rows,
    build_button,
    build_container_screen,
    build_section,
    build_separator,
    build_text,
)
from bot.ui.pagination import paginate_items
from bot.ui.screen import Component, Screen
from cogs.help import routes
from cogs.help.topics import HOSTING_TOPIC_KEY, collect_game_topics, collect_topics

_MAX_TOPIC_SECTIONS = 3
"""More sections, each with its own button, would not fit one phone screen."""
_MAX_TOPIC_SUMMARIES = 5
"""With more topics, only their headings fit."""
_COMPACT_BUTTONS_PER_ROW = 2


def render_contents_screen(adapters: AdapterMap) -> Screen:
    """Render the list of help topics for the games of `adapters`."""
    return build_container_screen(
        build_text("## " + _("Games about the Singularity")),
        *_build_topic_list(adapters, collect_topics(adapters), lambda key: routes.PAGE(key, 0)),
        build_text(
            "-# `/profile` · `/leaderboard` · `/settings` · `/privacy` · `/terms`",
        ),
    )


def render_help_page_screen(
    key: str,
    topic: HelpTopic,
    page_index: int,
    *,
    is_in_guild: bool,
    can_practice: bool,
    guild_language: str,
) -> Screen:
    """Render one page of `topic`.

    Its practice button is shown if `can_practice`, and its shortcut button if `is_in_guild`.
    Public buttons are quoted in `guild_language`, and in the reader's own, which solo games use.
    """
    page = paginate_items(topic.pages, page_index, 1)
    (help_page,) = page.items
    return build_container_screen(
        build_text(
            f"## {help_page.emoji} {_(help_page.title)}",
            *(
                quote_labels(
                    f"- {_(point)}", topic.list_public_labels, guild_language, keep_own=True
                )
                for point in help_page.bullet_points
            ),
        ),
        page.build_pagination_row(partial(routes.PAGE, key)),
        build_action_row(
            build_button(_("Practise now"), topic.practice_custom_id, ButtonStyle.success)
            if can_practice and topic.practice_custom_id
            else None,
            build_button(_(topic.shortcut.label), topic.shortcut.custom_id, ButtonStyle.success)
            if is_in_guild and topic.shortcut
            else None,
            build_button(_("All topics"), routes.CONTENTS()),
        ),
    )


def render_welcome_screen(adapters: AdapterMap) -> Screen:
    """Render the message that the bot posts when it joins a guild."""
    topics = collect_game_topics(adapters)
    host_commands = [
        f"`/{command}`"
        for name, topic in topics.items()
        if topic.host_start_points and (command := adapters[name].start_command)
    ]
    template = _("A moderator starts one with {commands}, and can let others do so in `/settings`.")
    return build_container_screen(
        build_text("## " + _("Hello! I host these games.")),
        *_build_topic_list(adapters, topics, routes.HELP),
        build_text(
            template.format(commands=format_list(host_commands, "or", current_language.get()))
        )
        if host_commands
        else None,
    )


def _build_topic_list(
    adapters: AdapterMap, topics: dict[str, HelpTopic], build_custom_id: Callable[[str], str]
) -> list[Component | None]:
    """Build a section for each of `topics`, or a compact list if there are too many."""

    def build_topic_button(key: str, label: str) -> Component:
        style = ButtonStyle.secondary if key == HOSTING_TOPIC_KEY else ButtonStyle.primary
        return build_button(_(label), build_custom_id(key), style)

    if len(topics) > _MAX_TOPIC_SECTIONS:
        buttons = (
            build_topic_button(key, adapters[key].title if key in adapters else topic.button_label)
            for key, topic in topics.items()
        )
        return [
            build_text(
                *(
                    f"{_format_heading(topic)}\n-# {_(topic.summary)}"
                    if len(topics) <= _MAX_TOPIC_SUMMARIES
                    else _format_heading(topic)
                    for topic in topics.values()
                )
            ),
            *build_action_rows(buttons, _COMPACT_BUTTONS_PER_ROW),
        ]
    components: list[Component | None] = []
    for key, topic in topics.items():
        button = build_topic_button(key, topic.button_label)
        components += (
            build_section(button, _format_heading(topic), _(topic.summary)),
            build_separator(),
        )
    return components


def _format_heading(topic: HelpTopic) -> str:
    return f"{topic.emoji} **{_(topic.heading)}**"
