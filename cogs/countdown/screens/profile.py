"""Countdown's part of `/profile`."""

from bot.games.player_stats import (
    PlayerResult,
    PlayerStats,
)
from bot.games.presentation import ProfileSection
from bot.i18n.translation import _
from cogs.profiles.formatting import format_stat_line


def build_profile_section(stats: PlayerStats) -> ProfileSection:
    """Build the number of wins, in total and by domain."""
    return ProfileSection(
        [
            format_stat_line("🏆", _("Games: won {good} of {total}"), stats.games),
            "### " + _("Results by domain"),
            *(
                format_stat_line(f"**{domain}** ·", _("won {good} of {total}"), success_count)
                for domain, success_count in stats.domains.items()
            ),
        ]
    )


def format_player_result(result: PlayerResult) -> str:
    """Format the final rank and the domain in `result`."""
    assert result.rank is not None
    rank, project_count = result.rank
    return _("#{place} of {count} ({domain})").format(
        place=rank, count=project_count, domain=next(iter(result.stats.domains))
    )
