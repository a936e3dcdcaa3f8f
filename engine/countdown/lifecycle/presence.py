"""Control of seats and handling of inactive players."""

from engine.countdown.lifecycle.schedule import end_game, pause_game, resume_game
from engine.countdown.model import events
from engine.countdown.model.enums import Control, Ending, PauseReason
from engine.countdown.model.limits import ABSENT_AFTER_TURNS, DESERTED_AFTER_TURNS
from engine.countdown.model.public_state import Project, PublicState
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import ViolationCode
from engine.game import Event, RuleViolationError


def get_human_project(board: PublicState, seat: int) -> Project:
    """Return the project at `seat`; raise `RuleViolationError` unless a person owns it."""
    if seat not in board.projects:
        raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)
    if board.projects[seat].control is Control.COMPUTER:
        raise RuleViolationError(ViolationCode.NOT_A_HUMAN_SEAT)
    return board.projects[seat]


def record_activity(state: CountdownState, seat: int, now: float) -> list[Event]:
    """Mark the player of `seat` as active, and resume the game if it is deserted."""
    private_state = state.private_states[seat]
    private_state.is_active_this_turn, private_state.inactive_turns = True, 0
    if state.board.paused is PauseReason.DESERTED:
        return resume_game(state.board, now)
    return []


def enable_autoplay(project: Project) -> list[Event]:
    """Give control of `project` to the computer until its player takes it back."""
    if project.control is Control.AUTOPLAY:
        return []
    project.control, project.ready = Control.AUTOPLAY, False
    return [events.HandedOver(seat=project.seat)]


def disable_autoplay(project: Project) -> list[Event]:
    """Return control of `project` to its player."""
    if project.control is Control.PERSON:
        return []
    project.control = Control.PERSON
    return [events.TakenBack(seat=project.seat)]


def reassign_seat(state: CountdownState, seat: int, now: float) -> list[Event]:
    """Reset control, readiness and creator status of `seat` for a new player."""
    project = get_human_project(state.board, seat)
    project.control, project.ready = Control.PERSON, False
    if state.creator_seat == seat:
        state.creator_seat = None
    return [events.Reseated(seat=seat), *record_activity(state, seat, now)]


def count_unplayed_turn(state: CountdownState, seat: int) -> None:
    """Count the turn that is about to run, if the player of `seat` took no part in it."""
    project = state.board.projects[seat]
    if project.control is not Control.PERSON:
        project.computer_turns += 1
    elif not state.private_states[seat].is_active_this_turn and not state.outage:
        project.unattended_turns += 1


def _hand_over_if_absent(project: Project, inactive_turns: int) -> list[Event]:
    """Mark `project` ABSENT at ABSENT_AFTER_TURNS inactive turns, or warn one turn earlier."""
    if inactive_turns >= ABSENT_AFTER_TURNS:
        project.control = Control.ABSENT
        return [events.HandedOver(seat=project.seat, absent=True)]
    if inactive_turns == ABSENT_AFTER_TURNS - 1:
        return [events.AbsenceWarned(seat=project.seat)]
    return []


def process_absences(state: CountdownState) -> list[Event]:
    """Update inactivity counts after a turn, and enable autoplay for absent players.

    A player is warned one turn before. If all players are inactive, pause the game, or end
    it if no person owns a project.
    """
    board = state.board
    new_events: list[Event] = []
    for project in board.projects.values():
        private_state = state.private_states[project.seat]
        if not private_state.is_active_this_turn and not state.outage:
            private_state.inactive_turns += 1
        private_state.is_active_this_turn = False
        if project.control is Control.PERSON and board.options.auto_handover and not state.outage:
            new_events += _hand_over_if_absent(project, private_state.inactive_turns)
    human_seats = [seat for seat, project in board.projects.items() if project.joined_by_person]
    if any(
        state.private_states[seat].inactive_turns < DESERTED_AFTER_TURNS for seat in human_seats
    ):
        return new_events
    if not board.human_projects:
        return end_game(board, Ending.ABANDONED)
    for seat in human_seats:
        # Otherwise a resumed game would pause again after one turn.
        state.private_states[seat].inactive_turns = 0
    return new_events + pause_game(board, PauseReason.DESERTED)
