"""The tournament's section of `/profile`."""

from bot.games.presentation import ProfileSection
from bot.i18n.translation import _
from bot.repositories.tournaments import NightResult, TournamentRecord
from cogs.tournament.screens.standings import format_points

RECENT_RESULT_COUNT = 5


def build_profile_section(record: TournamentRecord) -> ProfileSection:
    """Build the totals and the latest nights of `record`."""
    totals = _("Titles: **{titles}** · Nights: **{nights}** · Points: **{points}**").format(
        titles=record.title_count, nights=record.night_count, points=record.points
    )
    return ProfileSection([totals, *map(_format_result, record.recent_results)])


def _format_result(result: NightResult) -> str:
    """Format a night's date, rank and points, with a crown for the champion."""
    rank = _("#{rank} of {count}").format(rank=result.rank, count=result.player_count)
    crown = " 👑" if result.is_champion else ""
    return f"<t:{int(result.ended_at)}:d> · {rank} · {format_points(result.points)}{crown}"
