"""The daily quiz's leaderboards and profile section, from its own tables."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.core.errors import StaleComponentError
from bot.games.leaderboard_source import LeaderboardSheet
from bot.games.player_stats import SuccessCount
from bot.games.presentation import LeaderboardOption, LeaderboardPage, ProfileSection, Viewer
from bot.i18n.translation import _, ngettext
from bot.ratings.leaderboard_reader import ENTRIES_PER_PAGE
from bot.repositories.daily import DailyRepository
from bot.ui.components import build_button
from bot.ui.screen import Component
from cogs.daily import routes
from cogs.daily.calendars import CalendarService
from cogs.daily.formatting import (
    format_daily_score,
    format_own_rank,
    format_ranking_entry,
    format_streak,
)
from cogs.profiles.formatting import format_ranked_line, format_stat_line
from engine.daily.calendar import CalendarState, compute_streak
from engine.daily.quiz import QUESTION_COUNT

TODAY_KEY, YESTERDAY_KEY, STREAKS_KEY = "today", "yesterday", "streaks"


def build_play_button() -> Component:
    """Build the button that opens today's quiz, from any message."""
    return build_button(_("Play today's quiz"), routes.OPEN(), ButtonStyle.success)


@dataclass(eq=False, kw_only=True)
class DailyLeaderboards:
    """The daily quiz's `LeaderboardSource`, which also loads its part of `/profile`."""

    calendars: CalendarService
    repository: DailyRepository

    async def list_leaderboards(self, viewer: Viewer) -> list[LeaderboardOption]:
        """Return the rankings of today and yesterday, and that of streaks."""
        labels = {TODAY_KEY: _("Today"), YESTERDAY_KEY: _("Yesterday"), STREAKS_KEY: _("Streaks")}
        return [LeaderboardOption(key, label) for key, label in labels.items()]

    async def export_leaderboard(self, viewer: Viewer, key: str) -> LeaderboardSheet:
        """Return every entry of the leaderboard `key`."""
        guild_id, calendar = viewer.guild_id, await self.calendars.find_calendar(viewer.guild_id)
        if calendar is None:
            raise StaleComponentError
        if key == STREAKS_KEY:
            streaks = await self.repository.list_streaks(guild_id, calendar.state.required_day)
            return LeaderboardSheet(
                [_("Days")], [(row.rank, row.name, row.user_id, [row.streak]) for row in streaks]
            )
        entries = await self.repository.list_ranking(
            guild_id, _get_day(calendar.state, viewer, key)
        )
        return LeaderboardSheet(
            [_("Right answers"), _("Seconds")],
            [
                (rank, name, user_id, [score.correct_count, score.duration_ms / 1000])
                for rank, user_id, name, score in entries
            ],
        )

    async def load_leaderboard_page(self, viewer: Viewer, key: str, page: int) -> LeaderboardPage:
        """Return the 0-based `page` of the leaderboard `key`."""
        lines: list[str] = []
        footer = None
        if calendar := await self.calendars.find_calendar(viewer.guild_id):
            if key == STREAKS_KEY:
                lines, footer = await self._load_streaks(viewer, calendar.state, page)
            else:
                day = _get_day(calendar.state, viewer, key)
                lines, footer = await self._load_ranking(viewer, day, page)
        return LeaderboardPage(
            lines[:ENTRIES_PER_PAGE], len(lines) > ENTRIES_PER_PAGE, footer, [build_play_button()]
        )

    async def load_profile_section(self, viewer: Viewer, user_id: int) -> ProfileSection | None:
        """Return the streak and totals of `user_id`, or None if they never played."""
        player = await self.repository.load_player(viewer.guild_id, user_id)
        calendar = await self.calendars.find_calendar(viewer.guild_id) if player.last_day else None
        if calendar is None:
            return None
        score = await self.repository.find_score(
            viewer.guild_id, calendar.state.get_current_day(viewer.now), user_id
        )
        best_template = ngettext(
            "Longest streak: {count} day", "Longest streak: {count} days", player.best_streak
        )
        return ProfileSection(
            [
                format_streak(compute_streak(player.streak, player.last_day, calendar.state)),
                "🏆 " + best_template.format(count=player.best_streak),
                score and f"📅 {_('Today')}: {format_daily_score(score)}",
                format_stat_line(
                    "🎯",
                    _("Right answers: **{percent}** ({good} of {total})"),
                    SuccessCount(player.correct_count, QUESTION_COUNT * player.quiz_count),
                ),
                format_stat_line(
                    "💯",
                    _("Perfect quizzes: **{good}** of {total}"),
                    SuccessCount(player.perfect_count, player.quiz_count),
                ),
            ],
            [build_play_button()],
        )

    async def _load_ranking(
        self, viewer: Viewer, day: int, page: int
    ) -> tuple[list[str], str | None]:
        """Return a page of ranking lines (plus one lookahead) and the viewer's rank footer."""
        guild_id, footer = viewer.guild_id, None
        entries = await self.repository.list_ranking(
            guild_id, day, page * ENTRIES_PER_PAGE, ENTRIES_PER_PAGE + 1
        )
        if score := await self.repository.find_score(guild_id, day, viewer.user_id):
            footer = format_own_rank(
                await self.repository.compute_rank(guild_id, day, score),
                await self.repository.count_finished(guild_id, day),
            )
        return [format_ranking_entry(entry, viewer.user_id) for entry in entries], footer

    async def _load_streaks(
        self, viewer: Viewer, calendar: CalendarState, page: int
    ) -> tuple[list[str], str | None]:
        """Return a page of streak lines (plus one lookahead) and the viewer's streak footer."""
        entries = await self.repository.list_streaks(
            viewer.guild_id, calendar.required_day, page * ENTRIES_PER_PAGE, ENTRIES_PER_PAGE + 1
        )
        player = await self.repository.load_player(viewer.guild_id, viewer.user_id)
        lines = [
            format_ranked_line(
                entry.rank,
                entry.name,
                f"🔥 **{entry.streak}**",
                is_own=entry.user_id == viewer.user_id,
            )
            for entry in entries
        ]
        return lines, format_streak(compute_streak(player.streak, player.last_day, calendar))


def _get_day(calendar: CalendarState, viewer: Viewer, key: str) -> int:
    """Return the current day number, or the previous one if `key` is YESTERDAY_KEY."""
    return calendar.get_current_day(viewer.now) - (1 if key == YESTERDAY_KEY else 0)
