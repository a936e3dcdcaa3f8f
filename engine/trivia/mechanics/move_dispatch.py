"""Dispatch of player commands, for both people and computer players."""

from collections.abc import Callable
from typing import Any

from engine.game import Event
from engine.trivia.mechanics import attacks, charge, duels, seats
from engine.trivia.model.commands import (
    Answer,
    Attack,
    CancelAttack,
    Commit,
    PlayerCommand,
    Ready,
    RecordActivity,
    Suggest,
)
from engine.trivia.model.state import Seat, TriviaState

_HANDLERS: dict[
    type[PlayerCommand], Callable[[TriviaState, Seat, Any, float, bool], list[Event]]
] = {
    Answer: charge.answer_charge_question,
    Attack: attacks.declare_attack,
    CancelAttack: attacks.cancel_attack,
    Ready: duels.mark_ready,
    Commit: duels.commit_answer,
    Suggest: duels.suggest_answer,
    RecordActivity: seats.refresh_language,
}
PLAYER_COMMAND_TYPES = tuple(_HANDLERS)


def apply_player_command(
    state: TriviaState, seat: Seat, command: PlayerCommand, now: float, by_computer: bool
) -> list[Event]:
    """Dispatch `command` for `seat` to its handler, and return the events."""
    return _HANDLERS[type(command)](state, seat, command, now, by_computer)


def apply_human_command(state: TriviaState, command: PlayerCommand, now: float) -> list[Event]:
    """Apply a person's `command`, and mark that person as active."""
    seat = seats.get_human_seat(state, command.seat)
    events = apply_player_command(state, seat, command, now, by_computer=False)
    return seats.record_activity(state, seat, now) + events
