"""The trivia game's part of `/profile`, and the screen of accuracy by category."""

from functools import partial

from bot.games.player_stats import (
    PlayerHistory,
    PlayerResult,
    PlayerStats,
    SuccessCount,
)
from bot.games.presentation import ProfileSection
from bot.i18n.translation import _
from bot.ratings.leaderboard_reader import Profile
from bot.ui.components import build_action_row, build_button, build_container_screen, build_text
from bot.ui.markdown import escape_markdown, truncate_text
from bot.ui.pagination import paginate_items
from bot.ui.screen import Screen
from cogs.profiles.formatting import format_stat_line, format_success_rate
from cogs.profiles.routes import PROFILE
from cogs.questions.category_names import translate_category
from cogs.trivia import routes
from cogs.trivia.rating import MIN_RATED_ANSWERS
from engine.trivia.rules import RULES

_CATEGORIES_PER_PAGE = 15


def build_profile_section(
    user_id: int, history: PlayerHistory, review_game_id: int | None
) -> ProfileSection:
    """Build the totals of `user_id`, and a button for their accuracy by category.

    If `review_game_id` is set, add a button for that game's missed questions.
    """
    stats = history.stats
    return ProfileSection(
        _format_stats(stats),
        [
            build_button(_("Categories"), routes.PROFILE_CATEGORIES(user_id, 0))
            if stats.categories
            else None,
            build_button(_("My missed questions"), routes.REVIEW(review_game_id))
            if review_game_id
            else None,
        ],
        _format_unrated_reason(history.recent[0].result),
    )


def _format_unrated_reason(result: PlayerResult) -> str:
    """Return whether too few own answers, or the lack of a rival, left `result` unrated."""
    if result.stats.answers.total < MIN_RATED_ANSWERS:
        return _("The latest game had too few answers from this player.")
    return _("The latest game had no other person with enough answers.")


def format_player_result(result: PlayerResult) -> str:
    """Format the rank in `result`, if it has one, and the number of correct answers."""
    answers = result.stats.answers
    answers_text = _("{good}/{total} right").format(good=answers.successes, total=answers.total)
    return f"#{result.rank[0]} · {answers_text}" if result.rank else answers_text


def render_categories_screen(user_id: int, profile: Profile, page_index: int) -> Screen:
    """Render one page of the user's trivia accuracy by category."""
    page = paginate_items(
        list(profile.history.stats.categories.items()), page_index, _CATEGORIES_PER_PAGE
    )
    return build_container_screen(
        build_text(
            f"## {escape_markdown(profile.name)}",
            "### " + _("Accuracy by category"),
            *(_format_category_accuracy(*item) for item in page.items),
        ),
        page.build_pagination_row(partial(routes.PROFILE_CATEGORIES, user_id)),
        build_action_row(build_button(_("Back"), PROFILE(user_id, RULES.name))),
    )


def _format_stats(stats: PlayerStats) -> list[str | None]:
    """Format the game, answer, suggestion and duel totals."""
    return [
        format_stat_line("👑", _("Games: {total} · as founder: {good}"), stats.games),
        format_stat_line("🎯", _("Answers: **{percent}** of {total}"), stats.answers),
        format_stat_line("💡", _("Suggestions: **{percent}** of {total}"), stats.suggestions),
        format_stat_line("⚔️", _("Duels won: **{good}** of {total}"), stats.duels),
        format_stat_line("🤖", _("Computer duels won: {good} of {total}"), stats.computer_duels),
    ]


def _format_category_accuracy(category: str, success_count: SuccessCount) -> str:
    name = escape_markdown(truncate_text(translate_category(category), 40))
    return f"**{format_success_rate(success_count)}** {name} ({success_count.total})"
