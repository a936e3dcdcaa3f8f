"""Text that the daily quiz's screens, posts and leaderboards share."""

from datetime import date

lazy from babel.dates import format_skeleton
lazy from babel.numbers import format_decimal

from bot.i18n.translation import _, current_language, ngettext
from bot.repositories.daily import RankingEntry
from bot.ui.markdown import join_non_breaking
from cogs.profiles.formatting import format_ranked_line
from engine.daily.attempt import RecordedAnswer, Score
from engine.daily.quiz import QUESTION_COUNT


def format_title(day: int) -> str:
    """Return the name of the quiz of `day`, an ordinal."""
    day_text = format_skeleton("MMMd", date.fromordinal(day), locale=current_language.get())
    return f"📅 {_('Daily quiz')} · {day_text}"


def format_seconds(seconds: float) -> str:
    """Format `seconds` to one decimal, with its unit."""
    number = format_decimal(seconds, "0.0", locale=current_language.get())
    return join_non_breaking(*_("{seconds} s").format(seconds=number).split())


def format_daily_score(score: Score) -> str:
    """Format the correct answers of `score`, and their time if there are any."""
    count_text = f"**{score.correct_count}/{QUESTION_COUNT}**"
    if not score.correct_count:
        return count_text
    return f"{count_text} · {format_seconds(score.duration_ms / 1000)}"


def format_outcome_marks(answers: list[RecordedAnswer]) -> str:
    """Return one emoji for each question. They reveal neither a question nor an option."""
    marks = [
        "✅" if answer.is_correct else "⏱️" if answer.pick is None else "❌" for answer in answers
    ]
    return "".join(marks) + "▫️" * (QUESTION_COUNT - len(marks))


def format_streak(streak: int) -> str | None:
    """Return the line for a `streak` of that many days, or None if it is 0."""
    template = ngettext("Streak: **{count} day**", "Streak: **{count} days**", streak)
    return "🔥 " + template.format(count=streak) if streak else None


def format_own_rank(rank: int, player_count: int) -> str:
    """Return the sentence that states the user's `rank` among `player_count`."""
    return _("You are number **{rank}** of {count}.").format(rank=rank, count=player_count)


def format_ranking_entry(entry: RankingEntry, user_id: int | None = None) -> str:
    """Format `entry`, with a mark if it belongs to `user_id`."""
    return format_ranked_line(
        entry.rank, entry.name, format_daily_score(entry.score), is_own=entry.user_id == user_id
    )
