"""The list of models that a leader can attack."""

from collections.abc import Sequence
from itertools import groupby

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_action_rows,
    build_button,
    build_container_screen,
    build_separator,
    build_text,
)
from bot.ui.markdown import truncate_text
from bot.ui.screen import Component, Screen
from cogs.trivia import routes
from cogs.trivia.game_type import (
    SHORT_NAME_LENGTH,
    TriviaGame,
    format_seat_name,
    format_seat_names,
    get_display_name,
)
from engine.trivia.views.view_models import TargetView


def render_targets_screen(
    game: TriviaGame, targets: Sequence[TargetView], status_text: str | None, *, can_attack: bool
) -> Screen:
    """Render an attack button for each of `targets`, grouped by what the duel would win."""
    sorted_targets = sorted(targets, key=lambda target: (-target.stake, target.leader))
    components: list[Component | None] = []
    # Single models share one heading, so that seven rivals fit on a phone's screen.
    for _leader, target_group in groupby(
        sorted_targets, lambda target: target.leader if target.stake > 1 else None
    ):
        group = list(target_group)
        components += [
            build_separator(),
            build_text(
                _format_group_title(game, group[0], targets),
                f"-# {format_duel_terms(group[0].stake, group[0].length)}",
            ),
            *build_action_rows(
                [_build_attack_button(game, target, can_attack) for target in group], 2
            ),
        ]
    return build_container_screen(
        build_text(
            "### " + _("Pick a rival"),
            "-# " + _("An attack spends all your charge. Beat a leader to take their whole swarm."),
            "-# " + _("If either side is in a duel, your attack waits and then starts by itself."),
        ),
        *components,
        build_separator(),
        build_text(status_text and f"ℹ️ {status_text}"),
        build_action_row(build_button(_("Back to questions"), routes.PLAY(game.id))),
        color=Color.WARNING,
    )


def _format_group_title(game: TriviaGame, first: TargetView, targets: Sequence[TargetView]) -> str:
    """Format the leader and swarm of a target group, or the heading for single models."""
    if first.stake == 1:
        return f"**{_('One model, with no help')}**"
    swarm = [target.seat for target in targets if target.leader == first.seat != target.seat]
    return f"👑 **{format_seat_name(game, first.seat)}** + {format_seat_names(game, swarm)}"


def _build_attack_button(game: TriviaGame, target: TargetView, can_attack: bool) -> Component:
    """Build the button that attacks `target`, labeled "Wait for" if it is busy."""
    label_template = _("Wait for {name}") if target.is_busy else _("Attack {name}")
    return build_button(
        label_template.format(
            name=truncate_text(get_display_name(game, target.seat), SHORT_NAME_LENGTH)
        ),
        routes.ATTACK(game.id, target.seat),
        ButtonStyle.secondary if target.is_busy else ButtonStyle.danger,
        disabled=not can_attack,
    )


def format_duel_terms(stake: int, question_count: int) -> str:
    """Format the number of models at `stake` and the duel's number of questions."""
    return ngettext(
        "{stake} model at stake, {length} questions",
        "{stake} models at stake, {length} questions",
        stake,
    ).format(stake=stake, length=question_count)
