"""Rules of private messages: who may write to whom, how much, and who receives them.

A conversation is a set of seats. The caller stores each text for the `recipients` of its
`MessageSent` event.
"""

from collections.abc import Iterable

from engine.countdown.mechanics.text_validation import clean_private_message
from engine.countdown.model import commands, events
from engine.countdown.model.enums import Control
from engine.countdown.model.limits import MAX_CONVERSATION_RECIPIENTS, MAX_MESSAGES_PER_TURN
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import ViolationCode, check_range
from engine.game import Event, RuleViolationError


def build_conversation_key(seats: Iterable[int]) -> str:
    """Return the key of the conversation between `seats`, whatever their order."""
    return ".".join(map(str, sorted(set(seats))))


def parse_conversation_key(key: str) -> tuple[int, ...]:
    """Return the seats of the conversation `key`; raise `ValueError` if it is malformed."""
    return tuple(map(int, key.split(".")))


def list_possible_recipients(board: PublicState, seat: int) -> list[int]:
    """Return the seats that `seat` can write to: the other projects that a person owns."""
    return [project.seat for project in board.human_projects if project.seat != seat]


def send_message(state: CountdownState, command: commands.SendMessage) -> list[Event]:
    """Validate `command`, and count it as sent and as unread by each recipient.

    A project that has muted the sender is not a recipient, and the sender cannot detect that.
    """
    board, seat, addressees = state.board, command.seat, set(command.to)
    check_range("recipients", len(addressees), 1, MAX_CONVERSATION_RECIPIENTS)
    if seat in addressees or not addressees <= board.projects.keys():
        raise RuleViolationError(ViolationCode.NO_SUCH_RIVAL)
    # A group continues after one of its players has left.
    if addressees.isdisjoint(list_possible_recipients(board, seat)):
        raise RuleViolationError(ViolationCode.NOT_A_HUMAN_SEAT)
    check_may_write(state, seat)
    clean_private_message(command.text)
    return deliver_message(state, seat, addressees)


def check_may_write(state: CountdownState, seat: int) -> None:
    """Raise `RuleViolationError` if `seat` is silenced or has reached the limit per turn."""
    mailbox = state.private_states[seat].mailbox
    if mailbox.is_silenced:
        raise RuleViolationError(ViolationCode.SILENCED)
    if mailbox.sent_turn == state.board.turn and mailbox.sent_count >= MAX_MESSAGES_PER_TURN:
        raise RuleViolationError(ViolationCode.TOO_MANY_MESSAGES, limit=MAX_MESSAGES_PER_TURN)


def deliver_message(state: CountdownState, seat: int, addressees: set[int]) -> list[Event]:
    """Count one validated message from `seat` to `addressees`, and return its event."""
    board, mailbox = state.board, state.private_states[seat].mailbox
    if mailbox.sent_turn != board.turn:
        mailbox.sent_turn, mailbox.sent_count = board.turn, 0
    mailbox.sent_count += 1
    key = build_conversation_key({seat, *addressees})
    recipients = tuple(
        addressee
        for addressee in sorted(addressees)
        if board.projects[addressee].control is not Control.COMPUTER
        and seat not in state.private_states[addressee].mailbox.muted_seats
    )
    for recipient in recipients:
        unread_counts = state.private_states[recipient].mailbox.unread_counts
        unread_counts[key] = unread_counts.get(key, 0) + 1
    return [events.MessageSent(seat=seat, conversation=key, recipients=recipients)]


def update_mailbox(
    state: CountdownState, command: commands.MarkRead | commands.SetMutedSeats
) -> None:
    """Clear the seat's unread count of one conversation, or replace its muted seats."""
    mailbox = state.private_states[command.seat].mailbox
    if isinstance(command, commands.MarkRead):
        mailbox.unread_counts.pop(command.conversation, None)
    elif command.seat in command.muted or not set(command.muted) <= state.board.projects.keys():
        raise RuleViolationError(ViolationCode.NO_SUCH_RIVAL)
    else:
        mailbox.muted_seats = tuple(sorted(set(command.muted)))
