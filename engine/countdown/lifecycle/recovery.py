"""Handling of `Recover`: no clock runs in an outage, or follows a jump of the system clock."""

from engine.countdown.lifecycle.schedule import is_deadline_due
from engine.countdown.model import events
from engine.countdown.model.enums import Phase
from engine.countdown.model.limits import DAY_SECONDS, READY_GRACE_SECONDS
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.state import CountdownState
from engine.game import Event, Recover


def recover_game(state: CountdownState, command: Recover, now: float) -> list[Event]:
    """Give the current phase or turn the time that it had left at `command.since`.

    If that is unknown, an overdue sign-up gets one day, and an overdue turn runs without counting
    absences.
    """
    board = state.board
    if state.is_over:
        return []
    due_set_at = board.created_at if board.due_set_at is None else board.due_set_at
    if command.since is None:
        lost_seconds = min(now - due_set_at, 0)
        if board.phase is Phase.SIGN_UP and board.due <= now:
            lost_seconds = now + DAY_SECONDS - board.due
    elif command.since == state.recovered_since:
        lost_seconds = now - due_set_at
    else:
        lost_seconds = now - max(command.since, due_set_at)
    if lost_seconds:
        _shift_deadlines(board, lost_seconds, now)
        state.recovered_since = command.since
    is_overdue = is_deadline_due(state, now)
    state.outage |= is_overdue
    # During sign-up, the summary message shows the deadline.
    if not lost_seconds or is_overdue or board.paused or board.phase is Phase.SIGN_UP:
        return []
    return [events.Extended(turn=board.turn, deadline=board.due)]


def _shift_deadlines(board: PublicState, seconds: float, now: float) -> None:
    """Delay the deadline, early resolution and sign-up times by `seconds`."""
    board.due += seconds
    board.due_set_at = now
    if board.early_at is not None:
        board.early_at = min(board.early_at + seconds, now + READY_GRACE_SECONDS)
    if board.phase is Phase.SIGN_UP:
        board.created_at += seconds  # It times the creator's right to start the game.
        if board.options.start_at is not None:
            board.options = board.options.model_copy(update={"start_at": board.due})
