"""The loaded tournament type, its message slots and its players' display names."""

from bot.games.game import Game
from bot.i18n.translation import _
from bot.ui.markdown import build_jump_url, escape_markdown, join_non_breaking, truncate_text
from engine.tournament.model.state import TournamentState

Night = Game[TournamentState]

CARD_SLOT = "card"
STANDINGS_SLOT = "standings"
RESULTS_SLOT = "results"
_MAX_NAME_LENGTH = 20


def get_player_name(night: Night, seat: int) -> str:
    """Return the unescaped name of `seat`, for the podium."""
    if participant := night.participants.get(seat):
        return participant.name
    computers = [player.seat for player in night.state.players if player.strength]
    if seat not in computers:
        return _("Former player")
    return _("Computer {number}").format(number=computers.index(seat) + 1)


def format_player_name(night: Night, seat: int) -> str:
    """Return the name of `seat` for message text: truncated and escaped, or marked 🤖."""
    name = escape_markdown(truncate_text(get_player_name(night, seat), _MAX_NAME_LENGTH))
    return join_non_breaking("🤖", name) if night.state.get_player(seat).strength else name


def format_table_name(night: Night, table_index: int) -> str:
    """Return the translated name of a table of the current round."""
    if night.state.is_final(table_index):
        return _("The final")
    return _("Table {number}").format(number=table_index + 1)


def build_message_url(night: Night, slot: str) -> str:
    """Return the URL of the message in `slot`, or of the night's channel if there is none."""
    return build_jump_url(night.guild_id, *night.locations.get(slot, (night.channel_id,)))
