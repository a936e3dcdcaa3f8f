"""Countdown commands, other than the shared `Tick`, `Recover`, `ErasePlayer` and `Stop`."""

from enum import StrEnum
from typing import NamedTuple

from engine.countdown.model.contracts import Terms
from engine.countdown.model.diplomacy import Clauses, DeclineReason
from engine.countdown.model.enums import (
    Action,
    DealKind,
    Design,
    Domain,
    MaterialAmounts,
    Phase,
    Vote,
)
from engine.countdown.model.seats import VacancyReason
from engine.game import Command


class TurnScopedCommand(Command):
    """A command that can be restricted to one turn."""

    turn: int | None = None
    """If set, the command is rejected in any other turn. The Pre-Game is turn 0."""


class SeatCommand(TurnScopedCommand):
    """A command sent by a seat's player. It counts as that player's activity."""

    seat: int


class PlayerCommand(SeatCommand):
    """A main-phase command, sent by people and by computer projects."""


# Joining and the Pre-Game


class Join(Command):
    """Join as seat `state.next_seat`. Filling the last seat can start the Pre-Game."""

    name: str
    domain: Domain
    suggestions: tuple[str, ...] = ()
    is_creator: bool = False
    """If True, erasing this seat also erases the text that the creator wrote."""
    former_keys: tuple[int, ...] = ()
    """The joining person's keys in `CountdownState.former_players`."""


class Leave(SeatCommand):
    """Withdraw during sign-up."""


class Suggest(SeatCommand):
    """Replace the seat's secret attribute suggestions."""

    names: tuple[str, ...]


class CastBallot(SeatCommand):
    """Replace the seat's Pre-Game votes: indices into `board.tally`, one for each open slot."""

    candidates: tuple[int, ...]


# Presence


class RecordActivity(SeatCommand):
    """Record that the seat's player has opened the game."""


class Ready(SeatCommand):
    """Set or clear the seat's readiness for the next turn or phase."""

    ready: bool = True
    phase: Phase | None = None
    """If set, the command is rejected in any other phase.

    Sign-up and the Pre-Game are both turn 0.
    """


class HandOver(SeatCommand):
    """Enable autoplay for the project."""


class TakeBack(SeatCommand):
    """Disable autoplay and return the project to its player."""


class SetAway(SeatCommand):
    """Enable autoplay until turn `return_turn` opens."""

    return_turn: int


class Resign(SeatCommand):
    """Give up the project, and offer it to the guild if `offers_seat`."""

    offers_seat: bool = False


# Private messages


class SendMessage(SeatCommand):
    """Send `text` to the seats `to`. The caller stores the text."""

    to: tuple[int, ...]
    text: str


class MarkRead(SeatCommand):
    """Record that the seat's player has read the conversation with the key `conversation`."""

    conversation: str


class SetMutedSeats(SeatCommand):
    """Replace the seats whose messages and notes this seat does not receive."""

    muted: tuple[int, ...]


# The queue. Every edit leaves the shares totalling 100.


class OrderSpec(NamedTuple):
    """The specification of one order.

    If `design` is set, `action` is a research action with no subject.
    """

    action: Action
    share: int
    times: int | None = None
    design: Design | None = None


class SetQueue(PlayerCommand):
    """Replace the queue. An action that stays in it keeps its banked points."""

    orders: tuple[OrderSpec, ...]


class AddOrder(PlayerCommand):
    """Append an action, by default with an even share. The others shrink in proportion."""

    action: Action
    share: int | None = None
    times: int | None = None


class StartResearch(PlayerCommand):
    """Design something new and append its research to the queue."""

    design: Design
    share: int | None = None


class RemoveOrder(PlayerCommand):
    """Remove an order. Research keeps its progress; other actions lose banked points."""

    action: Action


class MoveOrder(PlayerCommand):
    """Move the order for `action` to `position` in the queue."""

    action: Action
    position: int
    """The zero-based index in the queue."""


class SetShare(PlayerCommand):
    """Set one order's share, capped so that every other order keeps at least 1%."""

    action: Action
    share: int


class SetShares(PlayerCommand):
    """Set every share exactly, in the queue's order."""

    shares: tuple[int, ...]


class SetTimes(PlayerCommand):
    """Set how many more times the order for `action` executes; None is unlimited."""

    action: Action
    times: int | None


class RetargetOrder(PlayerCommand):
    """Replace an order's action by `new_action`, which must be of the same type.

    The order keeps its index, share, repeat limit and banked points.
    """

    action: Action
    new_action: Action


class UndoEdit(PlayerCommand):
    """Revert the latest queue edit, whose `QueueEdit.id` must be `edit`."""

    edit: int


class AbandonResearch(PlayerCommand):
    """Discard the research for `action`, with its progress and its order."""

    action: Action


class Divulge(PlayerCommand):
    """Reveal research to seat `to`, or to everyone if `to` is None.

    If `action` is None, all research in progress is revealed.
    """

    to: int | None = None
    action: Action | None = None


# Votes and deals


class CastVote(PlayerCommand):
    """Cast or change the seat's vote on an open proposal."""

    proposal: int
    vote: Vote


class OfferDeal(PlayerCommand):
    """Offer a gift, trade or loan to seat `to`."""

    kind: DealKind
    to: int
    give: MaterialAmounts
    take: MaterialAmounts = {}  # noqa: RUF012 - pydantic copies defaults
    due: int | None = None
    """The turn in which a loan is repaid."""
    clauses: Clauses | None = None


class OfferPact(PlayerCommand):
    """Offer seat `to` the promises in `clauses`, without materials."""

    to: int
    clauses: Clauses


class OfferLicense(PlayerCommand):
    """Offer a license, replacing any offer of that innovation to the same recipient."""

    innovation: int
    terms: Terms
    to: int | None = None
    clauses: Clauses | None = None


class Accept(PlayerCommand):
    """Accept a deal or license offer."""

    offer: int


class Decline(PlayerCommand):
    """Decline a deal or license that was offered only to this seat."""

    offer: int
    reason: DeclineReason | None = None


class EndOffer(PlayerCommand):
    """Withdraw the seat's own offer. Licenses taken under it last until their term ends."""

    offer: int


class CancelLicense(PlayerCommand):
    """Stop a license from renewing. A licensee can also end a permanent license."""

    license_id: int


class Revoke(PlayerCommand):
    """End a license immediately, as its licensor."""

    license_id: int
    refund: int = 0
    """The percentage of all fees paid that is returned."""
    message: str = ""


# Commands of the creator and moderators. They need no seat; the caller checks authorization.


class Start(Command):
    """Begin the Pre-Game ahead of time (§1.2)."""


class DescribeAttribute(Command):
    """Set the description of the attribute at index `attribute`."""

    attribute: int
    description: str


class Pause(Command):
    """Pause the game as a moderator. Only `Resume` ends this pause."""


class Resume(Command):
    """Resume a paused game, whatever the pause reason."""


class Extend(TurnScopedCommand):
    """Postpone the deadline, by default by one turn, and clear every seat's readiness."""

    seconds: int | None = None


class Reseat(Command):
    """Record that a different person now plays `seat`."""

    seat: int
    former_keys: tuple[int, ...] = ()
    """That person's keys in `CountdownState.former_players`."""
    is_claim: bool = False
    """Whether that person takes the seat without a moderator."""


class RemovePlayer(Command):
    """Remove the player of `seat`: with the project during sign-up, and otherwise from it."""

    seat: int
    reason: VacancyReason


class OfferSeat(Command):
    """Let any member claim the abandoned `seat`, or withdraw that offer."""

    seat: int
    is_offered: bool = True


class SetSilenced(Command):
    """Bar `seat` from sending messages and notes, or allow it again."""

    seat: int
    is_silenced: bool = True


class Subject(StrEnum):
    """The kind of name that `RemoveName` replaces. Each comment describes its `id`."""

    PROJECT = "project"  # a seat
    ATTRIBUTE = "attribute"  # an index into `board.attributes`
    CANDIDATE = "candidate"  # an index into `board.tally`
    INVENTION = "invention"  # the id of a material, an innovation or a proposal
    RESEARCH = "research"  # a seat, all of whose drafts are renamed
    NOTES = "notes"  # a seat, all of whose offers lose their notes
    DOOMSDAY = "doomsday"
    IMPEDIMENT = "impediment"


class RemoveName(Command):
    """Replace a name with a built-in one and drop its description."""

    subject: Subject
    id: int = 0


class RemoveAttributeName(Command):
    """Replace the attribute `name` wherever the game holds it, if it does."""

    name: str


class EraseText(Command):
    """Replace all text written by the player of `seat`, or by the creator if it is None.

    Control of the seat does not change.
    """

    seat: int | None = None
