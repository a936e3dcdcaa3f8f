"""Lobby commands: seats, the question filter and the start of the game."""

from engine.game import Event, RuleViolationError
from engine.strength import Strength
from engine.trivia.mechanics.question_selection import assign_charge_question
from engine.trivia.model.commands import (
    AddComputer,
    Begin,
    ExtendPool,
    Join,
    RemoveComputer,
    SetQuestionFilter,
)
from engine.trivia.model.events import Began, ControlChanged, Joined, Left, SelectionChanged
from engine.trivia.model.question_pool import build_pool, extend_pool
from engine.trivia.model.state import Control, Phase, Seat, TriviaState
from engine.trivia.model.tuning import MAX_SEATS, MIN_SEATS
from engine.trivia.model.violations import ViolationCode


def join_game(state: TriviaState, command: Join, now: float) -> list[Event]:
    """Add a seat for a person."""
    return _add_seat(state, Control.PERSON, Strength.MEDIUM, command.language)


def add_computer(state: TriviaState, command: AddComputer, now: float) -> list[Event]:
    """Add a seat for a computer player of `command.strength`."""
    return _add_seat(state, Control.COMPUTER, command.strength, "en")


def remove_computer(state: TriviaState, command: RemoveComputer, now: float) -> list[Event]:
    """Remove the computer at `command.seat`, or the most recent one if that is None."""
    for seat in reversed(state.seats):
        if seat.by_computer and command.seat in (None, seat.number):
            return remove_seat(state, seat)
    raise RuleViolationError(ViolationCode.NO_COMPUTER)


def remove_seat(state: TriviaState, seat: Seat) -> list[Event]:
    """Remove `seat` from the lobby."""
    state.seats.remove(seat)
    return [Left(seat=seat.number)]


def set_question_filter(state: TriviaState, command: SetQuestionFilter, now: float) -> list[Event]:
    """Store `command.selection` as the game's question filter."""
    state.selection = command.selection
    return [SelectionChanged()]


def find_start_violation(state: TriviaState) -> RuleViolationError | None:
    """Return why the game cannot start with the current seats, or None."""
    if state.tuning.needs_person and all(seat.by_computer for seat in state.seats):
        return RuleViolationError(ViolationCode.NO_PERSON)
    if len(state.seats) < MIN_SEATS:
        return RuleViolationError(
            ViolationCode.TOO_FEW_SEATS, need=MIN_SEATS, have=len(state.seats)
        )
    return None


def begin_game(state: TriviaState, command: Begin, now: float) -> list[Event]:
    """Build the question pool, start play and assign each seat its first question.

    At a tournament table, the computer covers every person's seat until they arrive.
    """
    if violation := find_start_violation(state):
        raise violation
    state.static_data = build_pool(command.batch, state.selection, state.tuning.true_false_share)
    state.phase = Phase.PLAYING
    state.started_at = state.active_at = now
    events: list[Event] = [Began(seats=tuple(seat.number for seat in state.seats))]
    for seat in state.seats:
        seat.active_at = now
        events += assign_charge_question(state, seat, now)
        if state.table and seat.control is Control.PERSON:
            seat.control = Control.AUTOPLAY
            events.append(ControlChanged(seat=seat.number, control=seat.control))
            state.table.absent_seats.append(seat.number)
    return events


def add_questions(state: TriviaState, command: ExtendPool, now: float) -> list[Event]:
    """Add the new questions of `command.batch` to the game's pool."""
    pool = extend_pool(state.pool, command.batch, state.selection, state.tuning.true_false_share)
    # A batch with no new questions means that the bank is exhausted, so do not request more.
    if len(pool.questions) > len(state.pool.questions):
        state.static_data = pool
        state.has_requested_questions = False
    return []


def _add_seat(
    state: TriviaState, control: Control, strength: Strength, language: str
) -> list[Event]:
    """Append a seat and return its Joined event, or raise GAME_FULL at MAX_SEATS."""
    if len(state.seats) >= MAX_SEATS:
        raise RuleViolationError(ViolationCode.GAME_FULL, limit=MAX_SEATS)
    number = state.next_seat_number
    state.next_seat_number += 1
    seat = Seat(number=number, leader=number, control=control, strength=strength, language=language)
    state.seats.append(seat)
    return [Joined(seat=number, computer=seat.by_computer)]
