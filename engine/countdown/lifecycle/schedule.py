"""Deadlines, readiness, pauses and extensions."""

from datetime import datetime, time, timedelta
from math import inf
from zoneinfo import ZoneInfo

from engine.countdown.model import commands, events
from engine.countdown.model.enums import Control, Ending, PauseReason, Phase
from engine.countdown.model.limits import (
    MAX_EXTENSION_SECONDS,
    PRACTICE_IDLE_TIMEOUT_SECONDS,
    READY_GRACE_SECONDS,
)
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.settings import Options
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import ViolationCode, check_range
from engine.game import Event, RuleViolationError

_BRIEF_PAUSE_TURN_FRACTION = 1 / 24
"""One hour of a daily turn: adding more could move its deadline into the night."""


def compute_next_deadline(options: Options, now: float) -> float:
    """Return the deadline of a turn that starts at `now`.

    A daily turn ends at the first `options.deadline_hour` that is at least half a day away.
    """
    if options.practice:
        return now + PRACTICE_IDLE_TIMEOUT_SECONDS
    if not options.is_daily:
        return now + options.turn_seconds
    zone, hour = ZoneInfo(options.time_zone), time(options.deadline_hour)
    earliest = now + options.turn_seconds / 2
    day = datetime.fromtimestamp(earliest, zone).date()
    while (deadline := datetime.combine(day, hour, zone).timestamp()) < earliest:
        day += timedelta(days=1)
    return deadline


def open_turn(board: PublicState, now: float) -> None:
    """Set the deadline of a turn that starts at `now`, and clear all readiness."""
    board.due, board.due_set_at = compute_next_deadline(board.options, now), now
    _clear_readiness(board)


def restart_idle_timeout(board: PublicState, now: float) -> None:
    """Count a running practice game's idle timeout from `now`. Other games are unchanged."""
    if board.options.practice and board.phase in (Phase.PRE_GAME, Phase.MAIN):
        board.due = compute_next_deadline(board.options, now)


def _clear_readiness(board: PublicState) -> None:
    """Mark every project as not ready and cancel the early resolution time."""
    board.early_at = None
    for project in board.projects.values():
        project.ready = False


def list_unready_seats(board: PublicState) -> list[int]:
    """Return the seats that a person controls and that are not ready."""
    return [
        project.seat
        for project in board.projects.values()
        if project.control is Control.PERSON and not project.ready
    ]


def update_early_deadline(board: PublicState, now: float) -> list[Event]:
    """Set the early deadline if every active player is ready, and otherwise clear it."""
    allows_early_turn = board.phase is Phase.PRE_GAME or (
        board.phase is Phase.MAIN and board.options.runs_on_ready
    )
    has_active_player = any(
        project.control is Control.PERSON for project in board.projects.values()
    )
    if (
        allows_early_turn
        and has_active_player
        and not board.paused
        and not list_unready_seats(board)
    ):
        if board.early_at is not None:
            return []
        board.early_at = min(
            board.due, now + (READY_GRACE_SECONDS if len(board.human_projects) > 1 else 0)
        )
        return [events.EarlyTurnAnnounced(turn=board.turn, at=board.early_at)]
    if board.early_at is None:
        return []
    board.early_at = None
    return [events.EarlyTurnCalledOff(turn=board.turn)]


def pause_game(board: PublicState, reason: PauseReason, now: float | None = None) -> list[Event]:
    """Pause the game for `reason`; raise `RuleViolationError` if that changes nothing.

    `now` is the time of a moderator's pause, from which `resume_game` measures its duration.
    """
    # A moderator's pause replaces any other, which could otherwise end automatically.
    if board.paused in (reason, PauseReason.MODERATOR):
        raise RuleViolationError(ViolationCode.PAUSED)
    board.paused_at = None if board.paused else now
    board.paused, board.early_at = reason, None
    return [events.Paused(reason=reason)]


def resume_game(board: PublicState, now: float) -> list[Event]:
    """End the pause, clear every Ready, and move the deadline only if players need the time.

    The deadline stays if the time left is at least the pause's duration, or half a turn. Otherwise
    a brief pause is added to it, and a longer one is followed by a new deadline.
    """
    if not board.paused:
        raise RuleViolationError(ViolationCode.NOT_PAUSED)
    duration = inf if board.paused_at is None else now - board.paused_at
    board.paused = board.paused_at = None
    _clear_readiness(board)
    turn_seconds = board.options.turn_seconds
    if board.options.practice:
        restart_idle_timeout(board, now)
    elif board.due - now < min(duration, turn_seconds / 2):
        if duration <= turn_seconds * _BRIEF_PAUSE_TURN_FRACTION:
            board.due = max(board.due, now - duration) + duration
        else:
            board.due = compute_next_deadline(board.options, now)
    return [events.Resumed(deadline=board.due)]


def extend_deadline(board: PublicState, command: commands.Extend, now: float) -> list[Event]:
    """Postpone the deadline by `command.seconds` or one turn, and clear all readiness."""
    if board.paused:
        raise RuleViolationError(ViolationCode.PAUSED)
    start = max(board.due, now)
    if command.seconds is None:
        board.due = compute_next_deadline(board.options, start)
    else:
        check_range("seconds", command.seconds, 1, MAX_EXTENSION_SECONDS)
        board.due = start + command.seconds
    board.due_set_at = now
    _clear_readiness(board)
    return [events.Extended(turn=board.turn, deadline=board.due)]


def end_game(board: PublicState, ending: Ending) -> list[Event]:
    """End the game for the reason `ending`, and return the final event."""
    board.phase, board.ending, board.paused, board.early_at = Phase.OVER, ending, None, None
    if ending is Ending.DISSOLVED:
        return [events.Dissolved()]
    return [events.Ended(ending=ending, winners=board.winners, turn=board.turn)]


def is_deadline_due(state: CountdownState, now: float) -> bool:
    """Return True if the game has a deadline at or before `now`."""
    return state.deadline is not None and state.deadline <= now
