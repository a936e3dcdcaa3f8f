"""The messages with a finished night's podium and full results."""

from itertools import batched

from bot.i18n.translation import _
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_image,
    build_text,
)
from bot.ui.screen import Attachment, Screen
from cogs.tournament import routes
from cogs.tournament.game_type import Night, get_player_name
from cogs.tournament.screens.card import format_champion, format_heading
from cogs.tournament.screens.standings import (
    format_points,
    format_ranking_note,
    format_standing_lines,
)
from engine.tournament.mechanics.standings import list_standings

_PODIUM_PLAYER_COUNT = 3
_LINES_PER_MESSAGE = 44
"""128 players take three messages, each within Discord's text limit with the longest names."""


def list_podium_entries(night: Night) -> list[tuple[str, str]]:
    """Return the unescaped name and formatted points of the best players."""
    return [
        (get_player_name(night, player.seat), format_points(player.points))
        for player in list_standings(night.state)[:_PODIUM_PLAYER_COUNT]
    ]


def render_result_list_screens(night: Night) -> list[Screen]:
    """Render every player's result, in as many messages as they need."""
    lines = [
        "### " + _("Tournament results"),
        *format_standing_lines(night, list_standings(night.state), 1),
        format_ranking_note(night),
    ]
    return [
        build_container_screen(build_text(*batch), color=Color.SUCCESS)
        for batch in batched(lines, _LINES_PER_MESSAGE, strict=False)
    ]


def render_podium_screen(night: Night, podium_png: bytes) -> Screen:
    """Render the champion and the podium picture."""
    image = Attachment("podium.png", podium_png)
    podium_text = ", ".join(
        f"{rank}. {name}" for rank, (name, _points) in enumerate(list_podium_entries(night), 1)
    )
    return build_container_screen(
        build_text(format_heading(), format_champion(night)),
        build_image(image, _("The podium: {names}").format(names=podium_text)),
        build_action_row(build_button(_("Full standings"), routes.STANDINGS(night.id))),
        color=Color.SUCCESS,
        files=[image],
    )
