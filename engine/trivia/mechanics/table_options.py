"""The rules of `TableOptions`: reserved seats, the start gate and the time limit."""

from engine.game import Event, RuleViolationError
from engine.trivia.mechanics import seats
from engine.trivia.mechanics.game_over import end_game
from engine.trivia.model.commands import ReassignSeat, TakeSeat
from engine.trivia.model.events import GateOpened, OvertimeStarted
from engine.trivia.model.state import Control, EndReason, Seat, TableOptions, TriviaState
from engine.trivia.model.violations import ViolationCode


def find_clock_deadline(state: TriviaState) -> float | None:
    """Return when the start gate opens or, after that, when the time limit is reached."""
    table = state.table
    if table is None or table.is_overtime:
        return None
    duration = table.start_timeout if state.is_gated else table.time_limit
    return None if duration is None else state.started_at + duration


def advance_clock(state: TriviaState, table: TableOptions, now: float) -> list[Event]:
    """Record arrivals, open the start gate, and enforce the time limit of a running game."""
    table.absent_seats = [
        number
        for number in table.absent_seats
        if state.get_seat(number).control is Control.AUTOPLAY
    ]
    deadline = find_clock_deadline(state)
    is_due = deadline is not None and deadline <= now
    if state.is_gated:
        return _open_gate(state, table, now) if is_due or not table.absent_seats else []
    events: list[Event] = []
    if is_due:
        table.is_overtime, state.attack_queue = True, []
        events.append(OvertimeStarted())
    if table.is_overtime and not state.duels:
        events += end_game(state, EndReason.TIME_UP)
    return events


def list_reassignable_seats(state: TriviaState) -> list[Seat]:
    """Return the seats that `ReassignSeat` may take: no-shows' first, lone models before others."""
    table = state.table
    if table is None or table.is_overtime or state.is_over:
        return []
    absent_seats = [] if state.is_gated else [state.get_seat(seat) for seat in table.absent_seats]
    absent_seats.sort(key=lambda seat: len(state.list_members(seat.number)) != 1)
    return absent_seats + seats.list_open_seats(state)


def reassign_seat(state: TriviaState, command: ReassignSeat, now: float) -> list[Event]:
    """Give the first reassignable seat to a latecomer."""
    seat = next(iter(list_reassignable_seats(state)), None)
    if seat is None:
        raise RuleViolationError(ViolationCode.NO_OPEN_SEAT)
    seat.control = Control.HANDED_OVER
    return seats.take_seat(state, TakeSeat(seat=seat.number, language=command.language), now)


def take_unreserved_seat(state: TriviaState, command: TakeSeat, now: float) -> list[Event]:
    """Apply `command`, unless the game's seats are reserved."""
    if state.table:
        raise RuleViolationError(ViolationCode.NO_OPEN_SEAT)
    return seats.take_seat(state, command, now)


def _open_gate(state: TriviaState, table: TableOptions, now: float) -> list[Event]:
    """Start the table's clock, reset the game and seat timestamps to `now`; emit GateOpened."""
    table.has_clock_started = True
    state.started_at = state.active_at = now
    for seat in state.seats:
        seat.active_at = seat.presented_at = now
    return [GateOpened()]
