"""Planned absences, and seats that lose their player and get a new one."""

from engine.countdown.lifecycle import presence
from engine.countdown.mechanics.clauses import remove_notes
from engine.countdown.model import commands, events
from engine.countdown.model.diplomacy import Mailbox
from engine.countdown.model.enums import Control, Phase
from engine.countdown.model.limits import ABSENT_AFTER_TURNS, MAX_AWAY_TURNS
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.seats import FormerPlayer, VacancyReason
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import (
    Violation,
    ViolationCode,
    check_range,
    create_violation,
    raise_if_violation,
)
from engine.game import Event, RuleViolationError

_FIRST_FORMER_PLAYER_KEY = -2
"""Keys count down from here, so that they differ from every seat and from the creator's key."""


def apply_control_command(
    state: CountdownState,
    command: commands.HandOver | commands.TakeBack | commands.SetAway | commands.Resign,
) -> list[Event]:
    """Apply a player's choice to resign, be away, use autoplay or take their project back.

    It replaces any earlier choice, and withdraws an offer of the seat.
    """
    board, seat = state.board, command.seat
    if isinstance(command, commands.Resign):
        return vacate_seat(state, seat, VacancyReason.RESIGNED, is_offered=command.offers_seat)
    if isinstance(command, commands.SetAway):
        first_turn = max(1, board.turn)
        check_range("return_turn", command.return_turn, first_turn + 1, first_turn + MAX_AWAY_TURNS)
    new_events: list[Event] = []
    if seat in board.offered_seats:
        new_events.append(events.SeatOfferChanged(seat=seat, is_offered=False))
    clear_absence(board, seat)
    if isinstance(command, commands.TakeBack):
        return new_events + presence.disable_autoplay(board.projects[seat])
    if isinstance(command, commands.SetAway):
        board.return_turns[seat] = command.return_turn
    return new_events + presence.enable_autoplay(board.projects[seat])


def clear_absence(board: PublicState, seat: int) -> None:
    """Remove the return turn, vacancy and public offer of `seat`."""
    board.return_turns.pop(seat, None)
    board.vacancies.pop(seat, None)
    board.offered_seats = tuple(other for other in board.offered_seats if other != seat)


def process_returns(state: CountdownState) -> list[Event]:
    """Return each project whose planned absence ends with the opening of this turn."""
    board = state.board
    returning = [seat for seat, turn in board.return_turns.items() if turn <= board.turn]
    for seat in returning:
        clear_absence(board, seat)
        presence.disable_autoplay(board.projects[seat])
        # The planned absence must not count toward an automatic handover.
        state.private_states[seat].inactive_turns = 0
    return [events.AbsenceEnded(seat=seat) for seat in returning]


def vacate_seat(
    state: CountdownState, seat: int, reason: VacancyReason, *, is_offered: bool
) -> list[Event]:
    """Give the project at `seat` to the computer, and clear its player's personal state.

    The player is gone for `reason`. If `is_offered`, any member may then claim the seat.
    """
    project = presence.get_human_project(state.board, seat)
    new_events = _release_player(state, seat, was_removed=reason is VacancyReason.REMOVED)
    project.control, project.ready = Control.COMPUTER, False
    state.board.vacancies[seat] = reason
    if is_offered:
        state.board.offered_seats += (seat,)
    return [*new_events, events.SeatVacated(seat=seat, reason=reason)]


def list_recently_inactive_seats(state: CountdownState) -> list[int]:
    """Return the seats whose player has been inactive for 1 to `ABSENT_AFTER_TURNS` turns."""
    return [
        project.seat
        for project in state.board.human_projects
        if 1 <= state.private_states[project.seat].inactive_turns <= ABSENT_AFTER_TURNS
    ]


def is_seat_abandoned(board: PublicState, seat: int) -> bool:
    """Return True if a person founded the project at `seat` and is gone or inactive."""
    project = board.projects[seat]
    return project.joined_by_person and project.control in (Control.ABSENT, Control.COMPUTER)


def set_seat_offered(board: PublicState, command: commands.OfferSeat) -> list[Event]:
    """Offer an abandoned seat to the server, or withdraw that offer."""
    seat = command.seat
    if seat not in board.projects:
        raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)
    if command.is_offered and not is_seat_abandoned(board, seat):
        raise RuleViolationError(ViolationCode.SEAT_NOT_ABANDONED)
    if command.is_offered == (seat in board.offered_seats):
        return []
    board.offered_seats = tuple(sorted(set(board.offered_seats) ^ {seat}))
    return [events.SeatOfferChanged(seat=seat, is_offered=command.is_offered)]


def find_former_seat_violation(
    state: CountdownState, former_keys: tuple[int, ...], seat: int | None
) -> Violation | None:
    """Return why a person cannot take `seat`, or a new seat if it is None.

    `former_keys` are that person's keys in `state.former_players`. Whoever has held a seat knows
    its secrets, and so can take no other.
    """
    for key in former_keys:
        if (former_seat := state.former_players[key].seat) != seat:
            return create_violation(ViolationCode.HELD_ANOTHER_SEAT, seat=former_seat)
    return None


def can_claim_seat(state: CountdownState, former_keys: tuple[int, ...], seat: int) -> bool:
    """Return True if `seat` is offered, or is vacant and the claimant left it voluntarily.

    A claimant whom a moderator removed, and has not seated again, can claim no seat.
    """
    board = state.board
    was_removed = former_keys and state.former_players[min(former_keys)].was_removed
    if was_removed or find_former_seat_violation(state, former_keys, seat):
        return False
    is_returning = (
        board.vacancies.get(seat) in (VacancyReason.RESIGNED, VacancyReason.DEPARTED)
        and _find_last_player_key(state, seat) in former_keys
    )
    return board.phase is not Phase.OVER and (is_returning or seat in board.offered_seats)


def fill_seat(state: CountdownState, command: commands.Reseat, now: float) -> list[Event]:
    """Give `command.seat` to a new player, by a moderator's choice or by that player's claim.

    Releases any current player, clears the seat's absence, and resets its mailbox for a newcomer.
    """
    board, seat = state.board, command.seat
    if seat not in board.projects:
        raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)
    project = board.projects[seat]
    if not project.joined_by_person:
        raise RuleViolationError(ViolationCode.NOT_A_HUMAN_SEAT)
    raise_if_violation(find_former_seat_violation(state, command.former_keys, seat))
    if command.is_claim and not can_claim_seat(state, command.former_keys, seat):
        raise RuleViolationError(ViolationCode.SEAT_NOT_OFFERED)
    new_events = [] if project.control is Control.COMPUTER else _release_player(state, seat)
    clear_absence(board, seat)
    project.control = Control.PERSON
    if not command.former_keys:
        state.private_states[seat].mailbox = Mailbox()
    new_events += presence.reassign_seat(state, seat, now)
    return [*new_events, events.SeatClaimed(seat=seat)] if command.is_claim else new_events


def _find_last_player_key(state: CountdownState, seat: int) -> int | None:
    """Return the `former_players` key of the last player to leave `seat`, or None."""
    return min(
        (key for key, former in state.former_players.items() if former.seat == seat), default=None
    )


def _release_player(state: CountdownState, seat: int, *, was_removed: bool = False) -> list[Event]:
    """Clear the player's personal state, and record that they held `seat` after sign-up."""
    board = state.board
    clear_absence(board, seat)
    remove_notes(state, seat)
    state.private_states[seat].mailbox.unread_counts.clear()
    if state.creator_seat == seat:
        state.creator_seat = None
    if board.phase is Phase.SIGN_UP:
        return []
    key = _FIRST_FORMER_PLAYER_KEY - len(state.former_players)
    state.former_players[key] = FormerPlayer(seat, board.proposals_made, was_removed)
    return [events.PlayerReleased(seat=seat, key=key)]
