"""Text and tab buttons that profiles and leaderboards share."""

from collections.abc import Callable, Iterable
from typing import Any

from discord import ButtonStyle

from bot.games.adapter import GameAdapter
from bot.games.player_stats import SuccessCount
from bot.games.presentation import Viewer
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.ui.components import build_action_rows, build_button
from bot.ui.markdown import escape_markdown
from bot.ui.screen import Component

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def format_ranked_line(rank: int, name: str, details: str, *, is_own: bool = False) -> str:
    """Format one leaderboard entry. `name` is escaped, and `details` is Markdown."""
    rank_text = _MEDALS.get(rank, f"`{rank}`")
    return f"{rank_text} {escape_markdown(name)} · {details}{' 👈' if is_own else ''}"


def build_tab_button(label: str, custom_id: str, *, is_active: bool) -> Component:
    """Build a tab button.

    The active tab is disabled and gets a placeholder custom ID, which cannot duplicate another
    button's.
    """
    if is_active:
        return build_button(label, f"open:{label}", ButtonStyle.primary, disabled=True)
    return build_button(label, custom_id)


def build_game_tab_rows(
    adapters: Iterable[GameAdapter[Any]],
    active_adapter: GameAdapter[Any],
    build_custom_id: Callable[[str], str],
) -> list[Component]:
    """Build rows with a tab for each of `adapters`. `build_custom_id` takes a game's name."""
    return build_action_rows(
        build_tab_button(
            _(adapter.title),
            build_custom_id(adapter.rules.name),
            is_active=adapter is active_adapter,
        )
        for adapter in adapters
    )


def build_viewer(ctx: InteractionContext) -> Viewer:
    """Return the `Viewer` of a guild interaction."""
    return Viewer(
        guild_id=ctx.require_guild_id(),
        user_id=ctx.user_id,
        now=ctx.received_at,
        time_zone=ctx.guild_settings.time_zone,
    )


def has_leaderboards(adapter: GameAdapter[Any]) -> bool:
    """Return True if `/leaderboard` has a tab for the game of `adapter`."""
    return adapter.is_rated or adapter.has_own_leaderboards


def format_success_rate(success_count: SuccessCount) -> str:
    """Format `success_count` as a whole percentage."""
    # Round down, so that only a perfect record shows as 100%.
    return _("{percent}%").format(percent=100 * success_count.successes // success_count.total)


def format_rating_hint(adapter: GameAdapter[Any]) -> str | None:
    """Return the small-print line on how to get a rating, or None if `adapter` has no hint."""
    return f"-# {_(adapter.rating_hint)}" if adapter.rating_hint else None


def format_stat_line(prefix: str, template: str, success_count: SuccessCount) -> str | None:
    """Fill `{percent}`, `{good}` and `{total}` in `template`, or return None for a total of 0."""
    if not success_count.total:
        return None
    successes, total = success_count
    percent = format_success_rate(success_count)
    return f"{prefix} {template.format(percent=percent, good=successes, total=total)}"
