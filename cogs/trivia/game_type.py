"""The loaded trivia game type, its seats' display names and its message slots."""

from collections.abc import Iterable
from enum import StrEnum

from bot.core.errors import UserFacingError
from bot.games.game import Game
from bot.i18n.translation import _, pgettext, quote_labels
from bot.interactions.context import InteractionContext
from bot.ui.markdown import build_jump_url, escape_markdown, join_non_breaking, truncate_text
from engine.trivia.model.state import Phase, TriviaState
from engine.trivia.views.view import create_view

TriviaGame = Game[TriviaState]

BOARD_SLOT = "board"
ARENA_SLOT_PREFIX = "arena:"
ARENA_THREAD_SLOT_PREFIX = "thread:"
PARENT_SLOT = "parent"
"""The standings message of the game that organizes this one."""
SHORT_NAME_LENGTH = 12
"""Name length at which a short sentence still fits on one line of a phone."""
_MAX_NAME_LENGTH = 32
_COMPUTER_NAMES = ("Axiom", "Cipher", "Helix", "Nova", "Photon", "Quasar", "Tensor", "Vector")


class PauseReason(StrEnum):
    """Why a trivia game is paused; the value is stored in the game state."""

    FORBIDDEN = "forbidden"
    FORBIDDEN_IN_THREAD = "forbidden_in_thread"
    FORBIDDEN_IN_VOICE = "forbidden_in_voice"
    NOT_IN_THREAD = "not_in_thread"
    CHANNEL_GONE = "channel_gone"


ACCESS_PAUSE_REASONS = frozenset(PauseReason) - {PauseReason.CHANNEL_GONE}
"""The pauses that end when the bot regains access to the game's channel."""


def get_display_name(game: TriviaGame, seat: int) -> str:
    """Return the unescaped name of `seat`, for component labels and charts."""
    if participant := game.participants.get(seat):
        return participant.name
    if (table := game.state.table) and seat in table.computer_names:
        return table.computer_names[seat]
    return _COMPUTER_NAMES[
        [player.seat for player in create_view(game.state).list_players()].index(seat)
    ]


def format_seat_name(game: TriviaGame, seat: int, max_length: int = _MAX_NAME_LENGTH) -> str:
    """Return the name of `seat` for message text: truncated, and escaped or marked 🤖."""
    display_name = truncate_text(get_display_name(game, seat), max_length)
    return (
        escape_markdown(display_name)
        if seat in game.participants
        else join_non_breaking("🤖", display_name)
    )


def format_seat_names(game: TriviaGame, seats: Iterable[int]) -> str:
    """Join the formatted names of `seats` with commas."""
    return ", ".join(format_seat_name(game, seat) for seat in seats)


def require_seat(ctx: InteractionContext, game: TriviaGame) -> int:
    """Return the user's seat in `game`; raise `UserFacingError` if they have none."""
    seat = game.find_seat(ctx.user_id)
    if seat is None:
        raise UserFacingError(quote_public_buttons(game, _format_no_seat_message(game)))
    return seat


def _format_no_seat_message(game: TriviaGame) -> str:
    """Return the message that tells a user without a seat how to get one, if they can."""
    view = create_view(game.state)
    if view.phase is Phase.LOBBY:
        return _("You have no seat in this game. Press **Join** to take one.")
    if not game.state.is_over and view.get_board().has_open_seat:
        return _("You have no seat in this game. Press **Take a seat** to replace a computer.")
    if PARENT_SLOT in game.locations:
        template = _("You have no seat at this table. Press **Join** on the [standings]({link}).")
        return template.format(link=build_slot_url(game, PARENT_SLOT))
    return _("You have no seat in this game. You can watch, and join the next one.")


def list_public_labels() -> list[str]:
    """Return the translated labels of the lobby and board buttons that other screens quote."""
    return [_("Join"), _("Begin"), pgettext("verb", "Play"), _("Take a seat")]


def quote_public_buttons(game: TriviaGame, text: str) -> str:
    """Return `text` with the lobby's and board's buttons named as `game` labels them."""
    return quote_labels(text, list_public_labels, game.language)


def build_slot_url(game: TriviaGame, slot: str) -> str:
    """Return the URL of the message in `slot`, or of the game's channel if there is none."""
    return build_jump_url(game.guild_id, *game.locations.get(slot, (game.channel_id,)))


def get_arena_slot(duel_id: int) -> str:
    """Return the key of the duel's arena message in `Game.locations`."""
    return f"{ARENA_SLOT_PREFIX}{duel_id}"
