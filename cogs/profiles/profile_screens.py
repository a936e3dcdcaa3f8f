"""Screens for a player's statistics in one game type and guild."""

from functools import partial
from typing import Any

from bot.games.adapter import AdapterMap, GameAdapter
from bot.games.player_stats import (
    PastGame,
    PlayerHistory,
)
from bot.games.presentation import ProfileSection
from bot.i18n.translation import _, ngettext
from bot.ratings.leaderboard_reader import Profile
from bot.ui.components import (
    build_action_rows,
    build_button,
    build_container_screen,
    build_image,
    build_text,
)
from bot.ui.markdown import escape_markdown, format_relative_time
from bot.ui.screen import Attachment, Component, Screen
from cogs.profiles import routes
from cogs.profiles.formatting import build_game_tab_rows, format_rating_hint, has_leaderboards


def render_empty_profile_screen(
    user_id: int, adapter: GameAdapter[Any], adapters: AdapterMap
) -> Screen:
    """Render the profile of a user who has finished no game of `adapter`."""
    template = _("{player} has not finished a game of {game} on this server.")
    return build_container_screen(
        build_text(
            template.format(player=f"<@{user_id}>", game=_(adapter.title)),
            format_rating_hint(adapter),
        ),
        *_build_tab_rows(user_id, adapter, adapters),
    )


def render_profile_screen(
    user_id: int,
    adapter: GameAdapter[Any],
    adapters: AdapterMap,
    profile: Profile | None,
    section: ProfileSection,
    chart_png: bytes | None,
) -> Screen:
    """Render a user's rating, the game's own `section`, and the recent games.

    `profile` is None if the user has no recorded result, so that only `section` has data.
    """
    history = profile.history if profile else PlayerHistory()
    image = Attachment("rating.png", chart_png) if chart_png else None
    name = escape_markdown(profile.name) if profile else f"<@{user_id}>"
    leaderboard_button = build_button(
        _("Leaderboard"), routes.LEADERBOARD(adapter.rules.name, False, 0)
    )
    return build_container_screen(
        build_text(f"## {name}", *_format_rating_lines(adapter, profile, section)),
        build_image(image, _format_trend_alt_text(history.trend)) if image else None,
        build_text(
            *section.lines,
            f"**{_('Recent games')}**" if history.recent else None,
            *(f"-# {_format_past_game(adapter, game)}" for game in history.recent),
        ),
        *build_action_rows(
            [leaderboard_button if has_leaderboards(adapter) else None, *section.buttons]
        ),
        *_build_tab_rows(user_id, adapter, adapters),
        files=[image] if image else [],
    )


def _build_tab_rows(
    user_id: int, adapter: GameAdapter[Any], adapters: AdapterMap
) -> list[Component]:
    """Build a tab for each game that has a profile, with `adapter` active."""
    tabs = (other for other in adapters.values() if other.has_profile)
    return build_game_tab_rows(tabs, adapter, partial(routes.PROFILE, user_id))


def _format_rating_lines(
    adapter: GameAdapter[Any], profile: Profile | None, section: ProfileSection
) -> list[str | None]:
    """Format the rating and rank, or why there is none; return [] for an unrated game."""
    if not adapter.is_rated:
        return []
    entry = profile.leaderboard_entry if profile else None
    if entry is None:
        recent_games = profile.history.recent if profile else ()
        was_cut_short = bool(recent_games) and recent_games[0].result.ended_early
        reason = _("The latest game was cut short.") if was_cut_short else section.unrated_reason
        return [
            _("No {game} rating yet").format(game=_(adapter.title)),
            reason and f"-# {reason}",
            format_rating_hint(adapter),
        ]
    rank_template = ngettext(
        "Number {place} here · {count} rated game",
        "Number {place} here · {count} rated games",
        entry.game_count,
    )
    return [
        _("{game} rating: **{rating}**").format(game=_(adapter.title), rating=entry.rating),
        "-# " + rank_template.format(place=entry.rank, count=entry.game_count),
    ]


def _format_trend_alt_text(trend: tuple[int, ...]) -> str:
    """Describe the first, last, best and worst rating in `trend`, for the chart's alt text."""
    template = _(
        "The rating went from {first} to {last}. Its best was {best}, and its worst {worst}."
    )
    return template.format(first=trend[0], last=trend[-1], best=max(trend), worst=min(trend))


def _format_past_game(adapter: GameAdapter[Any], game: PastGame) -> str:
    """Format the player's result, the rating change or why there is none, and the end time."""
    rating_text = None
    if game.rating_change is not None:
        rating_text = f"**{game.rating_change:+}**".replace("-", "−")
    elif game.result.ended_early:
        rating_text = _("cut short")
    elif adapter.is_rated:
        rating_text = _("not rated")
    parts = (
        adapter.format_player_result(game.result),
        rating_text,
        format_relative_time(game.ended_at),
    )
    return " · ".join(filter(None, parts))
