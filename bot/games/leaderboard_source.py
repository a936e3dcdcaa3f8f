"""The interface of an object that provides a game's own leaderboards, with their export."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from bot.games.presentation import LeaderboardOption, LeaderboardPage, Viewer


class LeaderboardSheet(NamedTuple):
    """A whole leaderboard for a spreadsheet. Its text is not escaped."""

    headings: Sequence[str]
    """One for each of a row's values."""
    rows: Sequence[tuple[int, str, int, Sequence[float | None]]]
    """(Rank, name, user ID, values) of each entry."""


class LeaderboardSource(Protocol):
    """The leaderboard hooks of `GameAdapter`, which another extension may provide for a game."""

    async def list_leaderboards(self, viewer: Viewer) -> Sequence[LeaderboardOption]:
        """Return the leaderboards in the viewer's guild, newest first."""

    async def load_leaderboard_page(self, viewer: Viewer, key: str, page: int) -> LeaderboardPage:
        """Return the 0-based `page` of the leaderboard `key`."""

    async def export_leaderboard(self, viewer: Viewer, key: str) -> LeaderboardSheet:
        """Return every entry of the leaderboard `key`."""
