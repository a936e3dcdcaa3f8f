"""The daily quiz's introduction, result and public posts, none of which shows a question."""

from dataclasses import dataclass

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext, pgettext
from bot.repositories.daily import RankingEntry
from bot.ui.components import (
    build_action_row,
    build_button,
    build_channel_select,
    build_container_screen,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown, format_relative_time
from bot.ui.modals import build_modal, build_modal_field
from bot.ui.screen import Component, Screen
from cogs.daily import routes
from cogs.daily.calendars import Calendar
from cogs.daily.formatting import (
    format_daily_score,
    format_outcome_marks,
    format_own_rank,
    format_ranking_entry,
    format_streak,
    format_title,
)
from cogs.daily.leaderboards import TODAY_KEY, YESTERDAY_KEY, build_play_button
from cogs.daily.question_screens import Attempt
from cogs.profiles.routes import GAME_LEADERBOARD
from cogs.settings.locale_fields import format_zone_with_time
from engine.daily.attempt import ATTEMPT_RULES

CHANNEL_FIELD_ID, HOUR_FIELD_ID = "channel", "hour"
DISABLED_OPTION = "off"
LEADER_COUNT = 3
_DEFAULT_POST_HOUR = 9


@dataclass(frozen=True, kw_only=True)
class DaySummary:
    """One day's standing, as one user sees it."""

    calendar: Calendar
    user_id: int
    streak: int
    player_count: int
    is_moderator: bool


def render_introduction_screen(summary: DaySummary) -> Screen:
    """Render the screen from which a user starts today's quiz."""
    state = summary.calendar.state
    closing_text = _("It closes {when}.").format(when=format_relative_time(state.closes_at))
    return build_container_screen(
        build_text(
            f"## {format_title(state.day)}",
            _("Five questions, from easy to hard. You have one try, and 30 seconds for each."),
            format_streak(summary.streak),
            f"-# {_format_player_count(summary.player_count)} {closing_text}",
        ),
        build_action_row(
            build_button(_("Start the quiz"), routes.START(), ButtonStyle.success),
            _build_leaderboard_button(TODAY_KEY),
        ),
        *_build_post_controls(summary),
    )


def render_result_screen(
    attempt: Attempt, summary: DaySummary, rank: int, leaders: list[RankingEntry]
) -> Screen:
    """Render the finished `attempt`, its `rank`, and the `leaders` of its day."""
    state, calendar_state = attempt.state, summary.calendar.state
    is_today = state.day == calendar_state.day
    next_text = _("The next quiz opens {when}.").format(
        when=format_relative_time(calendar_state.closes_at)
    )
    return build_container_screen(
        build_text(
            f"## {format_title(state.day)}",
            _format_result(attempt),
            format_streak(summary.streak),
            format_own_rank(rank, summary.player_count),
        ),
        build_text(
            *(format_ranking_entry(entry, summary.user_id) for entry in leaders),
            f"-# {next_text}" if is_today else None,
        ),
        build_action_row(
            build_button(
                pgettext("post a result", "Share"), routes.SHARE(attempt.id), ButtonStyle.primary
            ),
            build_button(_("Answers"), routes.REVIEW(attempt.id, 0)),
            _build_leaderboard_button(TODAY_KEY if is_today else YESTERDAY_KEY),
        ),
        None if is_today else build_action_row(build_play_button()),
        *_build_post_controls(summary),
    )


def render_shared_result_screen(attempt: Attempt, name: str, streak: int) -> Screen:
    """Render the public result of the finished `attempt` of the player `name`."""
    return build_container_screen(
        build_text(
            f"**{escape_markdown(name)}** · {format_title(attempt.state.day)}",
            _format_result(attempt),
            format_streak(streak),
        ),
        build_action_row(build_play_button()),
    )


def render_daily_post_screen(day: int, winners: list[RankingEntry], player_count: int) -> Screen:
    """Render the announcement of `day`, with the `winners` of the previous day's `player_count`."""
    heading = ngettext(
        "Yesterday's best, of {count} player", "Yesterday's best, of {count} players", player_count
    )
    return build_container_screen(
        build_text(
            f"## {format_title(day)}",
            _("Five questions, from easy to hard. You have one try, and 30 seconds for each."),
        ),
        build_text(f"**{heading.format(count=player_count)}**", *map(format_ranking_entry, winners))
        if winners
        else None,
        build_action_row(build_play_button(), _build_leaderboard_button(TODAY_KEY)),
    )


def build_post_modal(calendar: Calendar, channel_ids: list[int], now: float) -> Component:
    """Build the modal for the daily post, with `channel_ids` preselected."""
    post_hour = calendar.state.post_hour
    selected_hour = _DEFAULT_POST_HOUR if post_hour is None else post_hour
    options = [
        build_option(_("Do not post"), DISABLED_OPTION),
        *(
            build_option(f"{hour:02}:00", hour, selected=hour == selected_hour)
            for hour in range(24)
        ),
    ]
    return build_modal(
        _("Daily post"),
        routes.SUBMIT_POST_MODAL(),
        build_modal_field(
            _("Channel"),
            build_channel_select(CHANNEL_FIELD_ID, selected_ids=channel_ids, min_values=0),
        ),
        build_modal_field(
            _("Hour"),
            build_select(HOUR_FIELD_ID, options),
            format_zone_with_time(calendar.state.time_zone, now),
        ),
    )


def _build_leaderboard_button(key: str) -> Component:
    return build_button(_("Leaderboard"), GAME_LEADERBOARD(ATTEMPT_RULES.name, 0, key))


def _build_post_controls(summary: DaySummary) -> list[Component | None]:
    """Build the daily post status and settings button, for moderators only."""
    if not summary.is_moderator:
        return []
    status_text = None
    if next_post_at := summary.calendar.state.next_post_at:
        status_text = "-# " + _("I post the quiz in {channel} every day, next {when}.").format(
            channel=f"<#{summary.calendar.channel_id}>", when=format_relative_time(next_post_at)
        )
    return [
        build_text(status_text),
        build_action_row(build_button(_("Daily post"), routes.OPEN_POST_MODAL(), emoji="⚙️")),
    ]


def _format_result(attempt: Attempt) -> str:
    """Format the attempt's outcome marks and score."""
    state = attempt.state
    return f"{format_outcome_marks(state.answers)} {format_daily_score(state.compute_score())}"


def _format_player_count(player_count: int) -> str:
    """Format how many have played today, or an invitation to be the first."""
    if not player_count:
        return _("Be the first today.")
    template = ngettext("{count} person has played.", "{count} people have played.", player_count)
    return template.format(count=player_count)
