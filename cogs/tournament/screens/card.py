"""The public card of a night, and the notices that link to it."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.i18n.translation import N_, _, ngettext, pgettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_link_button,
    build_text,
)
from bot.ui.markdown import escape_markdown, format_date_time, format_relative_time
from bot.ui.screen import Component, Screen
from cogs.help.routes import HELP
from cogs.questions.category_names import translate_category
from cogs.tournament import routes
from cogs.tournament.game_type import (
    CARD_SLOT,
    RESULTS_SLOT,
    STANDINGS_SLOT,
    Night,
    build_message_url,
    format_player_name,
)
from cogs.trivia.game_type import TriviaGame
from cogs.trivia.screens.board import build_play_button
from cogs.trivia.screens.question import DIFFICULTY_LABELS
from engine.tournament.model.settings import MAX_PLAYERS, TournamentSettings
from engine.tournament.model.state import AbortCause, EndReason, Phase, PlayerStatus

_MAX_LISTED_NAMES = 24
_MAX_LISTED_CATEGORIES = 4
_END_MESSAGES = {
    EndReason.FINISHED: N_("The tournament is over."),
    EndReason.CANCELED: N_("This tournament was cancelled."),
    EndReason.SKIPPED: N_("This night was skipped."),
    EndReason.TOO_FEW_PLAYERS: N_("This night was called off: too few people played."),
    EndReason.MISSED: N_("This night was called off: I was offline at its start."),
    EndReason.ABORTED: N_("This night was called off."),
}
_ABORT_MESSAGES = {
    AbortCause.TOO_FEW_QUESTIONS: N_(
        "Round {number} could not start: I have too few questions for its tables. "
        "Please tell whoever runs this bot."
    ),
    AbortCause.INTERNAL_ERROR: N_(
        "Round {number} could not start: an error of mine kept its tables from opening. "
        "Please tell whoever runs this bot."
    ),
}


def format_heading() -> str:
    """Return the heading of a night's public messages."""
    return "### 🏆 " + _("Singularity tournament")


def render_card_screen(night: Night) -> Screen:
    """Render the sign-up card, which later links to the standings and then to the results."""
    state = night.state
    if state.is_over:
        return render_ended_screen(night)
    if state.phase is not Phase.SIGNUP:
        return build_container_screen(
            build_text(format_heading(), _("It has begun. Latecomers are welcome.")),
            build_action_row(
                build_join_button(night),
                build_link_button(_("Standings"), build_message_url(night, STANDINGS_SLOT)),
            ),
        )
    role_id = state.settings.role_id
    return build_container_screen(
        build_text(
            format_heading(),
            f"<@&{role_id}>" if role_id else None,
            *format_settings(state.settings, state.starts_at),
        ),
        build_text(*_format_players(night)),
        build_action_row(
            build_join_button(night),
            build_leave_button(night),
            build_button(_("Start now"), routes.START(night.id), ButtonStyle.primary),
        ),
        build_action_row(build_button(_("How to play"), HELP("tournament"))),
    )


def render_ended_screen(night: Night) -> Screen:
    """Render why the night ended, with a link to any results."""
    state = night.state
    assert state.end_reason is not None
    return build_container_screen(
        build_text(
            format_heading(),
            f"-# {format_date_time(state.starts_at)}",
            _(_END_MESSAGES[state.end_reason]),
            _(_ABORT_MESSAGES[state.abort_cause]).format(number=state.round_number)
            if state.abort_cause
            else None,
            format_champion(night),
        ),
        build_action_row(
            build_link_button(_("See the results"), build_message_url(night, RESULTS_SLOT))
            if state.end_reason is EndReason.FINISHED
            else None
        ),
        color=Color.MUTED,
    )


def render_notice_screen(night: Night, text: str, user_ids: Sequence[int]) -> Screen:
    """Render `text`, which notifies `user_ids`, with a link to the card."""
    return build_container_screen(
        build_text(f"🏆 {text}", _format_mentions(user_ids)),
        build_action_row(
            build_link_button(_("Open tournament"), build_message_url(night, CARD_SLOT))
        ),
        mentioned_user_ids=user_ids,
    )


def render_moved_screen(table: TriviaGame, user_ids: Sequence[int]) -> Screen:
    """Render the notice that calls `user_ids` to their `table` in the night's channel."""
    text = _("I lost your table's thread, so the game has moved here.")
    return build_container_screen(
        build_text(text, _format_mentions(user_ids)),
        build_action_row(build_play_button(table)),
        mentioned_user_ids=user_ids,
    )


def format_champion(night: Night) -> str | None:
    """Return the line that names the champion, or None if the night has none."""
    if night.state.champion is None:
        return None
    name = format_player_name(night, night.state.champion)
    return "👑 " + _("Champion: **{name}**").format(name=name)


def format_settings(settings: TournamentSettings, starts_at: float) -> list[str | None]:
    """Return the lines that describe a night with `settings`, starting at `starts_at`."""
    rounds_template = ngettext(
        "{count} round of up to {minutes} minutes",
        "{count} rounds of up to {minutes} minutes",
        settings.round_count,
    )
    fill_template = _("Computers fill it to {count} players")
    return [
        f"🗓️ {format_date_time(starts_at)} ({format_relative_time(starts_at)})",
        "🔁 " + _("Every week") if settings.is_weekly else None,
        "⏱️ " + rounds_template.format(count=settings.round_count, minutes=settings.round_minutes),
        "❓ " + _format_questions(settings),
        "🤖 " + fill_template.format(count=settings.fill_count) if settings.fill_count else None,
    ]


def format_player_count(night: Night) -> str:
    """Return the number of players who have signed up, and the maximum."""
    player_count = len(night.state.list_players(PlayerStatus.ACTIVE))
    return _("Players: {count} of {most}").format(count=player_count, most=MAX_PLAYERS)


def build_join_button(night: Night) -> Component:
    """Build the button that signs up, or finds a latecomer a seat."""
    return build_button(_("Join"), routes.JOIN(night.id), ButtonStyle.success)


def build_leave_button(night: Night) -> Component:
    """Build the button that withdraws from the night."""
    return build_button(pgettext("a game", "Leave"), routes.LEAVE(night.id))


def _format_mentions(user_ids: Sequence[int]) -> str:
    """Format the mentions of `user_ids` as one line of small text."""
    return "-# " + " ".join(f"<@{user_id}>" for user_id in user_ids)


def _format_questions(settings: TournamentSettings) -> str:
    """Format the question filter's packs, categories and difficulty as one line."""
    question_filter = settings.question_filter
    topics = [escape_markdown(translate_category(name)) for name in question_filter.categories]
    if len(topics) > _MAX_LISTED_CATEGORIES:
        topics[_MAX_LISTED_CATEGORIES:] = ["…"]
    if question_filter.packs:
        topics.insert(0, _("This server's packs"))
    difficulty = question_filter.difficulty
    level = _(DIFFICULTY_LABELS[difficulty]) if difficulty else pgettext("difficulty", "Mixed")
    difficulty_text = _("Difficulty: {level}").format(level=level)
    return f"{', '.join(topics) or _('Categories: all')} · {difficulty_text}"


def _format_players(night: Night) -> list[str | None]:
    """Format the player count, a capped list of active names and the waiting list size."""
    players = night.state.list_players(PlayerStatus.ACTIVE)
    names = [format_player_name(night, player.seat) for player in players[:_MAX_LISTED_NAMES]]
    if len(players) > len(names):
        names.append(f"+{len(players) - len(names)}")
    waiting_count = len(night.state.list_players(PlayerStatus.WAITING))
    return [
        f"**{format_player_count(night)}**",
        "-# " + (", ".join(names) or _("Press **Join** to take a seat.")),
        _("Waiting list: {count}").format(count=waiting_count) if waiting_count else None,
    ]
