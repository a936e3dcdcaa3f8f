"""The entry point of the Countdown engine: validates and dispatches commands."""

from engine.countdown.lifecycle import (
    absence,
    erasure,
    pregame,
    presence,
    recovery,
    schedule,
    signup,
)
from engine.countdown.mechanics import messages
from engine.countdown.mechanics.clauses import remove_notes
from engine.countdown.mechanics.move_dispatch import apply_player_command
from engine.countdown.mechanics.text_validation import clean_description
from engine.countdown.model import commands, events
from engine.countdown.model.enums import Control, Ending, PauseReason, Phase
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.seats import VacancyReason
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import ViolationCode, raise_if_violation
from engine.countdown.tick import handle_tick
from engine.game import Command, ErasePlayer, Event, Recover, Rules, RuleViolationError, Stop, Tick

_RUNNING_PHASES = (Phase.PRE_GAME, Phase.MAIN)
_UNFINISHED_PHASES = (Phase.SIGN_UP, *_RUNNING_PHASES)
_ALLOWED_PHASES: dict[type[Command], tuple[Phase, ...]] = {
    commands.Leave: (Phase.SIGN_UP,),
    commands.Suggest: (Phase.SIGN_UP,),
    commands.CastBallot: (Phase.PRE_GAME,),
    commands.Ready: _UNFINISHED_PHASES,
    commands.HandOver: _RUNNING_PHASES,
    commands.TakeBack: _RUNNING_PHASES,
    commands.SetAway: _RUNNING_PHASES,
    commands.Resign: _RUNNING_PHASES,
    commands.SendMessage: _RUNNING_PHASES,
    commands.SetMutedSeats: (*_RUNNING_PHASES, Phase.OVER),
    commands.OfferSeat: _RUNNING_PHASES,
    commands.RemovePlayer: _UNFINISHED_PHASES,
    commands.Pause: _RUNNING_PHASES,
    commands.Resume: _RUNNING_PHASES,
    commands.Extend: _RUNNING_PHASES,
    commands.Reseat: _UNFINISHED_PHASES,
    commands.DescribeAttribute: _UNFINISHED_PHASES,
    Stop: _UNFINISHED_PHASES,
}


def apply_command(state: CountdownState, command: Command, now: float) -> list[Event]:
    """Apply `command` to `state` in place at time `now`, and return the events.

    Raise `RuleViolationError`, leaving `state` unchanged, if the rules reject it.
    """
    board = state.board
    if isinstance(command, Tick):
        return handle_tick(state, now)
    if isinstance(command, Recover):
        return recovery.recover_game(state, command, now)
    _check_phase_and_turn(board, command)
    if isinstance(command, commands.SeatCommand):
        new_events = _apply_seat_command(state, command)
        schedule.restart_idle_timeout(board, now)
        if command.seat in board.projects and not state.is_over:
            new_events += presence.record_activity(state, command.seat, now)
    elif isinstance(command, commands.RemoveName | commands.EraseText | commands.DescribeAttribute):
        _apply_text_command(state, command)
        new_events = [events.TextChanged()]
    else:
        new_events = _apply_game_command(state, command, now)
    return new_events + schedule.update_early_deadline(board, now)


def _check_phase_and_turn(board: PublicState, command: Command) -> None:
    """Raise WRONG_PHASE or STALE_TURN if `command` does not fit the current phase or turn."""
    phases = (
        (Phase.MAIN,)
        if isinstance(command, commands.PlayerCommand)
        else _ALLOWED_PHASES.get(type(command))
    )
    if phases and board.phase not in phases:
        raise RuleViolationError(ViolationCode.WRONG_PHASE, phase=board.phase)
    if isinstance(command, commands.TurnScopedCommand) and command.turn not in (None, board.turn):
        raise RuleViolationError(ViolationCode.STALE_TURN, turn=board.turn)
    if isinstance(command, commands.Ready) and command.phase not in (None, board.phase):
        raise RuleViolationError(ViolationCode.WRONG_PHASE, phase=board.phase)


def _apply_seat_command(state: CountdownState, command: commands.SeatCommand) -> list[Event]:
    """Check that a human seat may issue `command`, then apply it and return its events."""
    board, seat = state.board, command.seat
    project = presence.get_human_project(board, seat)
    if (
        isinstance(command, commands.PlayerCommand | commands.Ready)
        and project.control is not Control.PERSON
    ):
        raise RuleViolationError(ViolationCode.AUTOPLAY_ACTIVE)
    if isinstance(command, commands.Revoke) and command.message.strip():
        messages.check_may_write(state, seat)
    match command:
        case commands.PlayerCommand():
            return apply_player_command(state, command)
        case commands.Leave():
            return signup.leave_game(state, seat)
        case commands.HandOver() | commands.TakeBack() | commands.SetAway() | commands.Resign():
            return absence.apply_control_command(state, command)
        case commands.SendMessage():
            return messages.send_message(state, command)
        case commands.MarkRead() | commands.SetMutedSeats():
            messages.update_mailbox(state, command)
        case commands.Ready():
            if board.paused and command.ready:
                raise RuleViolationError(ViolationCode.PAUSED)
            project.ready = command.ready
        case commands.Suggest():
            state.private_states[seat].suggestions = pregame.validate_suggestions(
                board, command.names
            )
        case commands.CastBallot():
            pregame.cast_ballot(state, command)
    return []


def _apply_game_command(state: CountdownState, command: Command, now: float) -> list[Event]:
    """Apply a join, start, scheduling, moderation or erasure command; raise for any other."""
    board = state.board
    match command:
        case commands.Join():
            return signup.join_game(state, command, now)
        case commands.Start():
            raise_if_violation(signup.find_start_violation(board, now))
            return signup.begin_pre_game(state, now)
        case commands.Pause():
            return schedule.pause_game(board, PauseReason.MODERATOR, now)
        case commands.Resume():
            return schedule.resume_game(board, now)
        case commands.Extend():
            return schedule.extend_deadline(board, command, now)
        case commands.Reseat():
            return absence.fill_seat(state, command, now)
        case commands.RemovePlayer() | commands.OfferSeat() | commands.SetSilenced():
            return _moderate_seat(state, command)
        case commands.RemoveAttributeName():
            return (
                [events.TextChanged()] if erasure.remove_attribute_name(state, command.name) else []
            )
        case ErasePlayer():
            return _erase_player(state, command.seat)
        case Stop():
            return schedule.end_game(board, Ending.STOPPED)
    raise RuleViolationError(ViolationCode.UNKNOWN_COMMAND)


def _apply_text_command(
    state: CountdownState,
    command: commands.RemoveName | commands.EraseText | commands.DescribeAttribute,
) -> None:
    """Remove a name, set an attribute description, or erase the creator's or a seat's text."""
    board = state.board
    if isinstance(command, commands.RemoveName):
        erasure.remove_name(state, command)
    elif isinstance(command, commands.DescribeAttribute):
        if not 0 <= command.attribute < len(board.attributes):
            raise RuleViolationError(ViolationCode.NO_SUCH_ATTRIBUTE)
        board.attributes[command.attribute].description = clean_description(command.description)
    elif command.seat is None:
        erasure.erase_creator_text(state)
    elif command.seat in board.projects:
        erasure.erase_seat_text(state, command.seat)
    else:
        raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)


def _moderate_seat(
    state: CountdownState,
    command: commands.RemovePlayer | commands.OfferSeat | commands.SetSilenced,
) -> list[Event]:
    """Offer the seat, silence or unsilence it, or remove its player, as `command` specifies."""
    if isinstance(command, commands.OfferSeat):
        return absence.set_seat_offered(state.board, command)
    presence.get_human_project(state.board, command.seat)
    if isinstance(command, commands.SetSilenced):
        state.private_states[command.seat].mailbox.is_silenced = command.is_silenced
        if command.is_silenced:
            remove_notes(state, command.seat)
        return []
    if state.board.phase is Phase.SIGN_UP:
        return signup.leave_game(state, command.seat)
    is_offered = command.reason is VacancyReason.DEPARTED and not state.is_practice
    return absence.vacate_seat(state, command.seat, command.reason, is_offered=is_offered)


def _erase_player(state: CountdownState, seat: int) -> list[Event]:
    """Erase the text of the player of `seat`, and give their project to the computer.

    During sign-up the project is removed instead. A game left without players ends. This never
    raises, so an erasure can be retried.
    """
    if former_player := state.former_players.get(seat):
        erasure.erase_seat_text(state, former_player.seat)
        return [events.TextChanged()]
    project = state.board.projects.get(seat)
    if not project:
        if state.creator_seat == seat:
            erasure.erase_creator_text(state)
        return []
    if project.control is Control.COMPUTER:
        return []
    erasure.erase_seat_text(state, seat)
    if state.board.phase is Phase.SIGN_UP:
        return [*signup.leave_game(state, seat), events.TextChanged()]
    absence.clear_absence(state.board, seat)
    project.control, project.ready = Control.COMPUTER, False
    new_events: list[Event] = [events.HandedOver(seat=seat, for_good=True), events.TextChanged()]
    if not state.board.human_projects and not state.is_over:
        new_events += schedule.end_game(state.board, Ending.ABANDONED)
    return new_events


RULES = Rules(name="countdown", state_type=CountdownState, apply=apply_command, has_slow_ticks=True)
