"""Season tables, as the tournament's leaderboards in `/leaderboard`."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.errors import StaleComponentError
from bot.games.leaderboard_source import LeaderboardSheet
from bot.games.presentation import LeaderboardOption, LeaderboardPage, Viewer
from bot.i18n.translation import _
from bot.ratings.leaderboard_reader import ENTRIES_PER_PAGE
from bot.repositories.seasons import SeasonRepository, SeasonTable
from cogs.seasons.formatting import format_progress, format_standing, get_local_date


@dataclass(eq=False, kw_only=True)
class SeasonLeaderboards:
    """A `LeaderboardSource` whose keys are season numbers."""

    repository: SeasonRepository

    async def list_leaderboards(self, viewer: Viewer) -> Sequence[LeaderboardOption]:
        """Return one option for each of the guild's seasons, newest first."""
        return [
            LeaderboardOption(str(season.number), season.name)
            for season in await self.repository.list_seasons(viewer.guild_id)
        ]

    async def load_leaderboard_page(self, viewer: Viewer, key: str, page: int) -> LeaderboardPage:
        """Return the 0-based `page` of the table of season `key`."""
        table = await self._load_table(viewer, key)
        start, end = page * ENTRIES_PER_PAGE, (page + 1) * ENTRIES_PER_PAGE
        footer = f"-# {format_progress(table)}"
        for standing in table.standings:
            if standing.user_id == viewer.user_id:
                own_rank_text = _("You are number **{rank}** of {count}.").format(
                    rank=standing.rank, count=len(table.standings)
                )
                footer = f"{own_rank_text}\n{footer}"
        return LeaderboardPage(
            [format_standing(standing, viewer.user_id) for standing in table.standings[start:end]],
            len(table.standings) > end,
            footer,
        )

    async def export_leaderboard(self, viewer: Viewer, key: str) -> LeaderboardSheet:
        """Return the table of season `key`, with a column for each night."""
        table = await self._load_table(viewer, key)
        dates = [str(get_local_date(night.started_at, viewer.time_zone)) for night in table.nights]
        return LeaderboardSheet(
            [_("Points"), _("Dropped points"), _("Nights played"), _("Nights won"), *dates],
            [
                (
                    standing.rank,
                    standing.name,
                    standing.user_id,
                    [
                        standing.points,
                        standing.dropped_points,
                        standing.night_count,
                        standing.title_count,
                        *standing.night_points,
                    ],
                )
                for standing in table.standings
            ],
        )

    async def _load_table(self, viewer: Viewer, key: str) -> SeasonTable:
        """Load the standings of season number `key`; raise StaleComponentError if unknown."""
        season = await self.repository.find_season(viewer.guild_id, int(key))
        if season is None:
            raise StaleComponentError
        return await self.repository.load_table(season)
