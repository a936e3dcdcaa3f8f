"""The parts of a game's screens that depend on its `TableOptions`."""

from bot.i18n.translation import _
from bot.ui.components import build_link_button
from bot.ui.markdown import format_relative_time
from bot.ui.screen import Component
from cogs.trivia.game_type import PARENT_SLOT, TriviaGame, build_slot_url
from engine.trivia.mechanics.table_options import find_clock_deadline


def format_heading(game: TriviaGame) -> str:
    """Return the board's heading: the table's title, or the name of the game."""
    return f"## {game.state.table.title if game.state.table else 'Singularity'}"


def list_awaited_user_ids(game: TriviaGame) -> list[int]:
    """Return the users for whom the start gate is waiting."""
    table = game.state.table
    seats = table.absent_seats if table and game.state.is_gated else []
    return [game.participants[seat].user_id for seat in seats if seat in game.participants]


def format_clock_status(game: TriviaGame) -> str | None:
    """Return a sentence on the start gate or the time limit, or None if neither applies."""
    state = game.state
    if state.table and state.table.is_overtime:
        return "⏱️ " + _("Time is up. Running duels finish.")
    deadline = find_clock_deadline(state)
    if deadline is None or state.paused:
        return None
    template = (
        _("Starts when everyone is here, or {when}.") if state.is_gated else _("Time is up {when}.")
    )
    return "⏱️ " + template.format(when=format_relative_time(deadline))


def format_awaited_players(game: TriviaGame) -> str | None:
    """Return the line that mentions the awaited players, or None if there are none."""
    mentions = " ".join(f"<@{user_id}>" for user_id in list_awaited_user_ids(game))
    return _("{names}: press **Play**!").format(names=mentions) if mentions else None


def build_parent_link(game: TriviaGame) -> Component | None:
    """Build the link to the standings that the table belongs to, if it belongs to any."""
    if PARENT_SLOT not in game.locations:
        return None
    return build_link_button(_("Standings"), build_slot_url(game, PARENT_SLOT))
