"""The ranking of a table, and what each member has added to a shared bar."""

from collections.abc import Sequence

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    build_action_row,
    build_button,
    build_container_screen,
    build_separator,
    build_text,
)
from bot.ui.screen import Component, Screen
from cogs.trivia import routes
from cogs.trivia.game_type import TriviaGame, format_seat_name
from engine.trivia.mechanics.ranking import Standing
from engine.trivia.model.state import Control
from engine.trivia.views.view import View, create_view
from engine.trivia.views.view_models import ContributionView

_MEDAL_BY_RANK = {1: "🥇", 2: "🥈", 3: "🥉"}


def render_scores_screen(game: TriviaGame, view: View, *, is_host: bool, has_panel: bool) -> Screen:
    """Render the live scores, and the contributions that the viewer may see.

    With `has_panel`, a button returns to the viewer's questions.
    """
    contributions = view.list_contributions(is_host=is_host)
    collective_texts = [
        _build_contribution_text(game, collective.leader, contributions)
        for collective in view.get_board().collectives
        if len(collective.members) > 1
    ]
    return build_container_screen(
        build_text("### " + _("Scores"), *format_ranking(game, view.list_scores())),
        build_text(
            "-# "
            + _(
                "Right answer +1, wrong −1. Point in a duel +{point}, duel won +{win}, "
                "right suggestion +{suggestion}."
            ).format(
                point=view.tuning.duel_point_bonus,
                win=view.tuning.duel_win_bonus,
                suggestion=view.tuning.suggestion_bonus,
            )
        ),
        build_separator() if any(collective_texts) else None,
        *collective_texts,
        build_text(
            "-# " + _("A host can give a player's seat to the computer with `/trivia unseat`.")
        )
        if any(collective_texts)
        else None,
        build_action_row(build_button(_("Back to questions"), routes.PLAY(game.id)))
        if has_panel
        else None,
    )


def build_scores_button(game: TriviaGame, *, disabled: bool = False) -> Component:
    """Build the button that shows the live scores."""
    return build_button(_("Scores"), routes.SCORES(game.id), disabled=disabled)


def format_ranking(
    game: TriviaGame, standings: Sequence[Standing], *, has_podium: bool = False
) -> list[str]:
    """Return one line per standing. With `has_podium`, ranks 1 to 3 are headings with a medal."""
    absent_seats = {
        player.seat
        for player in create_view(game.state).list_players()
        if player.control in (Control.AUTOPLAY, Control.HANDED_OVER)
        and player.seat in game.participants
    }
    lines = []
    for standing in standings:
        name = format_seat_name(game, standing.seat)
        medal = _MEDAL_BY_RANK.get(standing.rank) if has_podium else None
        parts = [f"### {medal} {name}" if medal else f"**#{standing.rank}** {name}"]
        parts.append(format_points(standing.score))
        if standing.model_count > 1:
            template = ngettext("{count} model", "{count} models", standing.model_count)
            parts.append("👑" if has_podium else template.format(count=standing.model_count))
        if standing.seat in absent_seats:
            parts.append(_("away"))
        lines.append(" · ".join(parts))
    return lines


def format_points(points: int, *, has_plus_sign: bool = False) -> str:
    """Format `points` with a typographic minus sign, and optionally a plus sign if positive."""
    return f"{points:{'+' if has_plus_sign and points else ''}}".replace("-", "−")


def _build_contribution_text(
    game: TriviaGame, leader: int, contributions: Sequence[ContributionView]
) -> Component | None:
    """List the net charge of each member under `leader`, highest first; None if empty."""
    members = [contribution for contribution in contributions if contribution.leader == leader]
    if not members:
        return None
    title = _("Charge added for {leader}").format(leader=format_seat_name(game, leader))
    return build_text(
        f"⚡ **{title}**",
        *(
            f"{format_seat_name(game, member.seat)} · "
            f"**{format_points(member.net_count, has_plus_sign=True)}** · "
            f"✅ {member.correct_count} ❌ {member.wrong_count}"
            for member in sorted(members, key=lambda member: -member.net_count)
        ),
    )
