"""The state of negotiations: the clauses of offers, promises and mailboxes."""

from dataclasses import dataclass, field
from enum import StrEnum

from engine.countdown.model.enums import Vote


@dataclass(frozen=True, slots=True)
class PromisedVote:
    """A vote on an open proposal that one party to an offer would promise."""

    proposal: int
    vote: Vote


@dataclass(frozen=True, slots=True)
class Clauses:
    """The optional note and promises that an offer carries."""

    note: str = ""
    truce_turns: int = 0
    """The duration of a mutual truce, counted from the turn of acceptance; 0 for none."""
    sender_vote: PromisedVote | None = None
    recipient_vote: PromisedVote | None = None

    @property
    def has_promises(self) -> bool:
        """Whether the clauses include a truce or a promised vote."""
        return bool(self.truce_turns or self.sender_vote or self.recipient_vote)


@dataclass(frozen=True, slots=True)
class Promise:
    """An obligation of `promisor` to `beneficiary`. The rules report a breach, but allow it."""

    promisor: int
    beneficiary: int
    until: int
    """The last turn of a truce, or the turn in which the vote is counted."""
    vote: PromisedVote | None = None
    """None for a truce."""


class DeclineReason(StrEnum):
    """Why a computer project declined an offer."""

    CANNOT_SETTLE = "cannot_settle"
    NOT_NEEDED = "not_needed"
    TOO_EXPENSIVE = "too_expensive"
    SENDER_LEADS = "sender_leads"
    SENDER_OFFENDED = "sender_offended"
    VOTE_REFUSED = "vote_refused"
    COUNTER_OFFER = "counter_offer"


@dataclass(slots=True)
class Mailbox:
    """One project's counters and settings for private messages.

    The texts are stored outside the game state, so that their number does not affect its size.
    """

    unread_counts: dict[str, int] = field(default_factory=dict)
    """By conversation key."""
    muted_seats: tuple[int, ...] = ()
    is_silenced: bool = False
    """Whether a moderator has barred the project from sending messages and notes."""
    sent_turn: int = 0
    sent_count: int = 0
    """The number of messages sent in `sent_turn`."""
