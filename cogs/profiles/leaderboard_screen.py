"""A guild's leaderboard for one game type."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.games.adapter import AdapterMap, GameAdapter
from bot.games.presentation import LeaderboardOption, LeaderboardPage, Viewer
from bot.i18n.translation import _, pgettext
from bot.ratings.leaderboard_reader import Leaderboard
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_action_rows,
    build_button,
    build_container_screen,
    build_file,
    build_option,
    build_select,
    build_separator,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.screen import Attachment, Component, Screen
from cogs.profiles import routes
from cogs.profiles.formatting import (
    build_game_tab_rows,
    build_tab_button,
    format_rating_hint,
    has_leaderboards,
)
from cogs.profiles.rating_leaderboards import RATING_KEY_PREFIX, build_rating_page

_OPTIONS_PER_WINDOW = MAX_OPTIONS - 2
"""Leaves room for the two options that lead to the neighboring windows."""


@dataclass(frozen=True)
class LeaderboardTabs:
    """The leaderboards that a viewer can switch to from those of one game."""

    viewer: Viewer
    adapter: GameAdapter[Any]
    adapters: AdapterMap
    options: Sequence[LeaderboardOption]
    """Those of the select: the leaderboards that `adapter` computes itself, and past months."""
    tab_options: Sequence[LeaderboardOption]
    """All time and this month, in that order, or nothing for an unrated game."""
    is_host: bool

    def can_export(self, option: LeaderboardOption) -> bool:
        """Return True if `option` has a spreadsheet."""
        return option.key.startswith(RATING_KEY_PREFIX) or self.adapter.exports_leaderboards


def render_leaderboard_screen(
    tabs: LeaderboardTabs, leaderboard: Leaderboard, is_monthly: bool
) -> Screen:
    """Render one page of the ratings `leaderboard`, highlighting the viewer's entry."""
    kind, content = tabs.adapter.rules.name, build_rating_page(leaderboard, tabs.viewer.user_id)

    def build_page_id(page: int) -> str:
        """Build the custom ID of the button that opens `page`."""
        return routes.LEADERBOARD(kind, is_monthly, page)

    is_user_on_other_page = (
        leaderboard.user_entry is not None and leaderboard.user_entry not in leaderboard.entries
    )
    pagination_row = build_action_row(
        build_button("◀", build_page_id(leaderboard.page - 1), disabled=not leaderboard.page),
        build_button(_("Find me"), routes.OWN_RANK(kind, is_monthly))
        if is_user_on_other_page
        else None,
        build_button("▶", build_page_id(leaderboard.page + 1), disabled=not leaderboard.has_more),
    )
    period_text = (
        _("This month. Everyone starts afresh on the 1st.") if is_monthly else _("All time")
    )
    return build_container_screen(
        _build_heading(tabs.adapter, period_text),
        build_text(*content.lines) or build_text(_("Nobody is here yet.")),
        build_separator(),
        build_text(content.footer or format_rating_hint(tabs.adapter)),
        pagination_row if leaderboard.page or leaderboard.has_more else None,
        *_build_navigation_rows(tabs, is_monthly=is_monthly),
        _build_action_row(tabs, tabs.tab_options[is_monthly], content, leaderboard.page),
    )


def render_game_leaderboard_screen(
    tabs: LeaderboardTabs, option: LeaderboardOption | None, content: LeaderboardPage, page: int
) -> Screen:
    """Render `content`, the 0-based `page` of `option`, which is None if the game lists none."""
    pagination_row = None
    if option and (page or content.has_more):
        kind = tabs.adapter.rules.name
        pagination_row = build_action_row(
            build_button(
                "◀", routes.GAME_LEADERBOARD(kind, page - 1, option.key), disabled=not page
            ),
            build_button(
                "▶",
                routes.GAME_LEADERBOARD(kind, page + 1, option.key),
                disabled=not content.has_more,
            ),
        )
    return build_container_screen(
        _build_heading(tabs.adapter, escape_markdown(option.label) if option else None),
        build_text(*content.lines) or build_text(_("Nobody is here yet.")),
        build_separator(),
        build_text(content.footer if content.lines else format_rating_hint(tabs.adapter)),
        pagination_row,
        *build_action_rows(content.buttons),
        *_build_navigation_rows(tabs, active_option=option),
        _build_action_row(tabs, option, content, page),
    )


def render_posted_leaderboard_screen(
    tabs: LeaderboardTabs, option: LeaderboardOption, content: LeaderboardPage
) -> Screen:
    """Render `content`, a page of `option`, for the channel. Its button opens a private copy."""
    custom_id = routes.GAME_LEADERBOARD(tabs.adapter.rules.name, 0, option.key)
    return build_container_screen(
        _build_heading(tabs.adapter, escape_markdown(option.label)),
        build_text(*content.lines, content.footer) or build_text(_("Nobody is here yet.")),
        build_action_row(build_button(_("Full standings"), custom_id)),
    )


def render_export_screen(
    tabs: LeaderboardTabs, option: LeaderboardOption, file: Attachment
) -> Screen:
    """Render the message that delivers `file`, the spreadsheet of `option`."""
    return build_container_screen(
        _build_heading(tabs.adapter, escape_markdown(option.label)), build_file(file), files=[file]
    )


def _build_heading(adapter: GameAdapter[Any], subtitle: str | None) -> Component | None:
    """Build the title of the game's leaderboard, with `subtitle` in small text."""
    return build_text(
        "## " + _("{game} leaderboard").format(game=_(adapter.title)), subtitle and f"-# {subtitle}"
    )


def _build_navigation_rows(
    tabs: LeaderboardTabs,
    *,
    is_monthly: bool = False,
    active_option: LeaderboardOption | None = None,
) -> list[Component | None]:
    """Build the rating period tabs, the leaderboard select and the game tabs that apply."""
    adapter, kind = tabs.adapter, tabs.adapter.rules.name
    rows = []
    if adapter.is_rated:
        is_all_time = not is_monthly and active_option is None
        rows.append(
            build_action_row(
                build_tab_button(
                    _("All time"), routes.LEADERBOARD(kind, False, 0), is_active=is_all_time
                ),
                build_tab_button(
                    _("This month"), routes.LEADERBOARD(kind, True, 0), is_active=is_monthly
                ),
            )
        )
    if any(option != active_option for option in tabs.options):
        select_options = _build_select_options(tabs.options, active_option)
        rows.append(
            build_action_row(
                build_select(
                    routes.SELECT_LEADERBOARD(kind), select_options, _("Other leaderboards")
                )
            )
        )
    rows += build_game_tab_rows(
        filter(has_leaderboards, tabs.adapters.values()),
        adapter,
        lambda other_kind: routes.LEADERBOARD(other_kind, is_monthly, 0),
    )
    return rows


def _build_select_options(
    options: Sequence[LeaderboardOption], active_option: LeaderboardOption | None
) -> list[Component]:
    """Build the window of `options` that contains `active_option`, with links to the others."""
    index = options.index(active_option) if active_option in options else 0
    start = index - index % _OPTIONS_PER_WINDOW
    end = start + _OPTIONS_PER_WINDOW
    return [
        *([build_option(_("Newer…"), options[start - 1].key)] if start else []),
        *(
            build_option(option.label, option.key, selected=option == active_option)
            for option in options[start:end]
        ),
        *([build_option(_("Older…"), options[end].key)] if end < len(options) else []),
    ]


def _build_action_row(
    tabs: LeaderboardTabs, option: LeaderboardOption | None, content: LeaderboardPage, page: int
) -> Component | None:
    """Build the row of My profile, Share and Export buttons, each where it applies."""
    kind, buttons = tabs.adapter.rules.name, []
    if tabs.adapter.has_profile:
        buttons.append(build_button(_("My profile"), routes.PROFILE(tabs.viewer.user_id, kind)))
    if option and content.lines:
        post_id = routes.POST_LEADERBOARD(kind, page, option.key)
        buttons.append(build_button(pgettext("post a result", "Share"), post_id))
        if tabs.is_host and tabs.can_export(option):
            buttons.append(build_button(_("Export"), routes.EXPORT_LEADERBOARD(kind, option.key)))
    return build_action_row(*buttons)
