"""The live standings of a night, and their full list."""

from collections.abc import Sequence
from functools import partial

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    build_action_row,
    build_button,
    build_container_screen,
    build_separator,
    build_text,
)
from bot.ui.markdown import build_jump_url, format_relative_time, join_non_breaking
from bot.ui.pagination import paginate_items
from bot.ui.screen import Screen
from cogs.tournament import routes
from cogs.tournament.game_type import Night, format_player_name, format_table_name
from cogs.tournament.screens.card import build_join_button, build_leave_button, render_ended_screen
from engine.tournament.mechanics.standings import list_standings
from engine.tournament.model.state import Phase, Player

_LEADER_COUNT = 8
_PLAYERS_PER_PAGE = 16


def render_standings_screen(night: Night) -> Screen:
    """Render the round, a link to each table and the leaders."""
    state = night.state
    if state.is_over:
        return render_ended_screen(night)
    heading = _("Round {number} of {count}").format(
        number=state.round_number, count=state.settings.round_count
    )
    standings = list_standings(state)
    return build_container_screen(
        build_text(f"### 🏆 {heading}", *_format_round_status(night)),
        build_separator(),
        build_text(
            *format_standing_lines(night, standings[:_LEADER_COUNT], 1),
            None if standings else "-# " + _("Points appear as each table finishes."),
            "-# " + _("Late, or missed a round? Press **Join**."),
        ),
        build_action_row(
            build_button(_("My table"), routes.FIND_TABLE(night.id), ButtonStyle.primary),
            build_join_button(night),
            build_leave_button(night),
        ),
        build_action_row(
            build_button(_("Full standings"), routes.STANDINGS(night.id)) if standings else None
        ),
    )


def render_standings_page(night: Night, page_index: int | None, viewer_seat: int | None) -> Screen:
    """Render one private page of the standings, by default the one with `viewer_seat`."""
    standings = list_standings(night.state)
    if page_index is None:
        seats = [player.seat for player in standings]
        page_index = seats.index(viewer_seat) // _PLAYERS_PER_PAGE if viewer_seat in seats else 0
    page = paginate_items(standings, page_index, _PLAYERS_PER_PAGE)
    return build_container_screen(
        build_text(
            "### " + _("Standings"),
            *format_standing_lines(night, page.items, page.index * _PLAYERS_PER_PAGE + 1),
            format_ranking_note(night),
        ),
        page.build_pagination_row(partial(routes.STANDINGS_PAGE, night.id)),
    )


def format_standing_lines(night: Night, players: Sequence[Player], first_rank: int) -> list[str]:
    """Return a line for each of `players`: rank, name, points by round, and a champion's crown."""
    lines = []
    for rank, player in enumerate(players, first_rank):
        line = (
            f"**{rank}.** {format_player_name(night, player.seat)} · {format_points(player.points)}"
        )
        if len(player.results) > 1:
            line += f" ({'+'.join(str(result.points) for result in player.results.values())})"
        lines.append(line + (" 👑" if player.seat == night.state.champion else ""))
    return lines


def format_points(points: int) -> str:
    """Return `points` with its translated unit."""
    return ngettext("{count} pt", "{count} pts", points).format(count=points)


def format_ranking_note(night: Night) -> str:
    """Return the footnote on the tie-breaks, and on the champion's rank if there is a final."""
    note = _("Ties go to more tables won, then total score, then who joined first.")
    if night.state.is_final(0):
        note = _("The final's winner is champion. The rest are ranked by points.") + " " + note
    return f"-# {note}"


def _format_round_status(night: Night) -> list[str]:
    """Format the next round's start during a break, otherwise links to the tables."""
    state = night.state
    if state.phase is Phase.BREAK and state.deadline:
        return [
            _("The next round starts {when}.").format(when=format_relative_time(state.deadline))
        ]
    links = [
        join_non_breaking(
            "✅" if table.is_finished else "▶️", f"[{format_table_name(night, index)}]({url})"
        )
        for index, table in enumerate(state.tables)
        if table.channel_id
        for url in [build_jump_url(night.guild_id, table.channel_id)]
    ]
    if not links:
        return [_("Seating the tables…")]
    return [" · ".join(links), "-# " + _("Open any table to watch it.")]
