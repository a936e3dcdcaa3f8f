"""A game's rating leaderboards by key: all time, this month and every earlier month."""

from dataclasses import dataclass
from datetime import date

lazy from babel.dates import format_skeleton

from bot.games.leaderboard_source import LeaderboardSheet
from bot.games.presentation import LeaderboardOption, LeaderboardPage, Viewer
from bot.i18n.translation import _, current_language, ngettext
from bot.ratings.leaderboard_reader import (
    Leaderboard,
    LeaderboardEntry,
    LeaderboardKey,
    LeaderboardReader,
)
from bot.ratings.skill import ALL_TIME_SEASON, get_monthly_season
from cogs.profiles.formatting import format_ranked_line

RATING_KEY_PREFIX = "rating:"
"""Precedes the ratings' season in a key. A game's own keys must not begin with it."""


def build_rating_option(season: str) -> LeaderboardOption:
    """Return the option for `season`, which is `ALL_TIME_SEASON` or a month such as 2031-04."""
    if season == ALL_TIME_SEASON:
        label = _("All time")
    else:
        month = date.fromisoformat(f"{season}-01")
        label = format_skeleton("yMMMM", month, locale=current_language.get())
    return LeaderboardOption(RATING_KEY_PREFIX + season, label)


def get_current_season(viewer: Viewer, *, is_monthly: bool) -> str:
    """Return the viewer's current month if `is_monthly`, or else `ALL_TIME_SEASON`."""
    return get_monthly_season(viewer.now, viewer.time_zone) if is_monthly else ALL_TIME_SEASON


def build_rating_page(leaderboard: Leaderboard, user_id: int) -> LeaderboardPage:
    """Format `leaderboard`, with a mark on the entry of `user_id` and their rank as the footer."""
    footer = None
    if own_entry := leaderboard.user_entry:
        template = _("You are number **{place}**, with **{rating}**.")
        footer = template.format(place=own_entry.rank, rating=own_entry.rating)
    lines = [_format_entry(entry, user_id) for entry in leaderboard.entries]
    return LeaderboardPage(lines, leaderboard.has_more, footer)


@dataclass(frozen=True)
class RatingLeaderboards:
    """A `LeaderboardSource` for the ratings of the game type `kind`."""

    reader: LeaderboardReader
    kind: str

    async def list_leaderboards(self, viewer: Viewer) -> list[LeaderboardOption]:
        """Return an option for each past month with ratings, newest first."""
        current_month = get_current_season(viewer, is_monthly=True)
        months = await self.reader.list_months_before(viewer.guild_id, self.kind, current_month)
        return list(map(build_rating_option, months))

    async def load_leaderboard_page(self, viewer: Viewer, key: str, page: int) -> LeaderboardPage:
        """Return the 0-based `page` of the leaderboard `key`."""
        leaderboard = await self.reader.load_leaderboard(
            self._parse_key(viewer, key), page, viewer.user_id
        )
        if leaderboard.page != page:
            return LeaderboardPage(())
        return build_rating_page(leaderboard, viewer.user_id)

    async def export_leaderboard(self, viewer: Viewer, key: str) -> LeaderboardSheet:
        """Return every entry of the leaderboard `key`."""
        return LeaderboardSheet(
            [_("Skill rating"), _("Rated games")],
            [
                (entry.rank, entry.name, entry.user_id, [entry.rating, entry.game_count])
                for entry in await self.reader.list_entries(self._parse_key(viewer, key))
            ],
        )

    def _parse_key(self, viewer: Viewer, key: str) -> LeaderboardKey:
        """Return the `LeaderboardKey` of the option `key` in the viewer's guild."""
        return LeaderboardKey(viewer.guild_id, self.kind, key.removeprefix(RATING_KEY_PREFIX))


def _format_entry(entry: LeaderboardEntry, user_id: int) -> str:
    """Format a ranked line with the rating and game count, marked if it is `user_id`'s."""
    games_text = ngettext("{count} game", "{count} games", entry.game_count)
    details = f"**{entry.rating}** · {games_text.format(count=entry.game_count)}"
    return format_ranked_line(entry.rank, entry.name, details, is_own=entry.user_id == user_id)
