"""The end of a trivia game."""

from engine.game import Event
from engine.trivia.model.events import Ended
from engine.trivia.model.state import EndReason, Phase, TriviaState


def end_game(state: TriviaState, reason: EndReason) -> list[Event]:
    """End the game for `reason`. Active duels and queued attacks are discarded."""
    state.phase = Phase.OVER
    state.end_reason = reason
    state.paused = None
    state.duels = []
    state.attack_queue = []
    return [Ended(reason=reason, winners=list_winners(state))]


def list_winners(state: TriviaState) -> tuple[int, ...]:
    """Return all seats if the game was won, and otherwise an empty tuple."""
    is_won = state.end_reason is EndReason.WON
    return tuple(seat.number for seat in state.seats if is_won)
