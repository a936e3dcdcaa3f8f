"""Deserializes stored games."""

from bot.repositories.games import StoredGame
from engine.documents import UnsupportedFormatError
from engine.game import GameState, Rules


class GameDeserializationError(Exception):
    """A stored game is corrupt, or was written by a newer release."""


def deserialize_state[S: GameState](rules: Rules[S], stored: StoredGame) -> S:
    """Parse the state and its static data, upgrading each from its stored format version.

    Raises `GameDeserializationError` if either is corrupt or has an unknown version.
    """
    try:
        state = rules.state_type.from_stored(stored.row.state, stored.row.format_version)
        if stored.static_data and rules.static_data_type:
            state.set_static_data(stored.static_data.to_static_data(rules.static_data_type))
    except UnsupportedFormatError as error:
        raise GameDeserializationError(str(error)) from None
    except (ValueError, KeyError, TypeError) as error:
        # A validation error would quote the state, which contains players' secrets.
        raise GameDeserializationError(f"its record is damaged ({type(error).__name__})") from None
    return state
