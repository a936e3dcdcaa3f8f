"""Screens for a finished trivia game."""

from discord import ButtonStyle

from bot.i18n.translation import N_, _, ngettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_image,
    build_link_button,
    build_separator,
    build_text,
)
from bot.ui.screen import Attachment, Screen
from cogs.trivia import routes
from cogs.trivia.game_type import (
    TriviaGame,
    build_slot_url,
    format_seat_name,
    format_seat_names,
    get_display_name,
)
from cogs.trivia.routes import REVIEW
from cogs.trivia.screens.scores import format_ranking
from cogs.trivia.screens.table_status import build_parent_link
from engine.trivia.model.state import EndReason
from engine.trivia.views.view_models import Award, GameSummary

RESULTS_SLOT = "finale"

_NO_WINNER_MESSAGES = {
    EndReason.TIME_UP: N_("Time is up. The table is ranked by models held, then by score."),
    EndReason.STOPPED: N_("The game was stopped."),
    EndReason.LAPSED: N_("The lobby closed, because nobody began the game."),
    EndReason.ABANDONED: N_("The game ended, because nobody was playing."),
    EndReason.PAUSED_TOO_LONG: N_("The game ended, because it was paused for too long."),
}


def render_game_over_screen(game: TriviaGame, summary: GameSummary) -> Screen:
    """Render the final content of the board and panels, with a link to any results."""
    was_played = bool(summary.timeline)
    return build_container_screen(
        build_text("### " + _("Game over"), _format_game_result(game, summary)),
        build_action_row(
            build_link_button(_("See the results"), build_slot_url(game, RESULTS_SLOT)),
            build_parent_link(game),
        )
        if was_played
        else None,
        color=Color.MUTED,
    )


def render_results_screen(game: TriviaGame, summary: GameSummary, timeline_png: bytes) -> Screen:
    """Render the final results: the ranking, awards and the timeline chart."""
    image = Attachment("timeline.png", timeline_png)
    minutes = max(1, round(summary.seconds / 60))
    duration_text = ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes)
    duels_template = ngettext("{count} duel", "{count} duels", len(summary.duels))
    return build_container_screen(
        build_text(
            "## " + (_("Singularity achieved") if summary.winners else _("Game over")),
            _format_game_result(game, summary),
            f"-# {duration_text} · {duels_template.format(count=len(summary.duels))}",
        ),
        build_text(
            *format_ranking(
                game,
                summary.ranking,
                has_podium=bool(summary.winners) or summary.reason is EndReason.TIME_UP,
            ),
            "-# " + _("Founder first, then by score.") if summary.winners else None,
        ),
        build_separator(),
        build_text(
            None
            if summary.founder is None
            else "👑 "
            + _("Founder: {names}").format(names=format_seat_name(game, summary.founder)),
            _format_award(game, "🎯 " + _("Best accuracy: {names}"), summary.best_accuracy),
            _format_award(game, "⚔️ " + _("Most duels won: {names}"), summary.most_duels_won),
            _format_award(game, "💡 " + _("Best suggester: {names}"), summary.best_suggester),
        ),
        build_image(image, _format_timeline_alt_text(game, summary)),
        build_action_row(
            build_parent_link(game)
            or build_button(_("Rematch"), routes.REMATCH(game.id), ButtonStyle.success),
            build_button(_("My missed questions"), REVIEW(game.id)),
        ),
        color=Color.SUCCESS if summary.winners else Color.MUTED,
        files=[image],
    )


def _format_game_result(game: TriviaGame, summary: GameSummary) -> str:
    """Format the winning collective's founder, or why the game had no winner."""
    if summary.founder is None:
        return _(_NO_WINNER_MESSAGES[summary.reason])
    template = _("The collective of **{founder}** holds every model.")
    return template.format(founder=format_seat_name(game, summary.founder))


def _format_award(game: TriviaGame, template: str, award: Award | None) -> str | None:
    """Fill `template` with the winners' names and append the score; None without `award`."""
    if award is None:
        return None
    return (
        f"{template.format(names=format_seat_names(game, award.seats))} ("
        f"{award.score}/{award.attempt_count})"
    )


def _format_timeline_alt_text(game: TriviaGame, summary: GameSummary) -> str:
    """Describe the timeline chart as a sentence for each successful attack."""
    takeovers = [
        _("{attacker} took {defender}.").format(
            attacker=get_display_name(game, duel.attacker),
            defender=get_display_name(game, duel.defender),
        )
        for duel in summary.duels
        if duel.attacker_won
    ]
    return " ".join([_("A chart of who held whom over time."), *takeovers])
