"""Private turn reports and the public digest."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import Field, PlainSerializer

from engine.countdown.model.enums import Action, DealKind, MaterialAmounts
from engine.countdown.model.violations import Violation


class ReportEntryType(StrEnum):
    """The type of a report entry.

    Each comment lists the entry's `params`. `seat` is always the other project. Entries for
    deals, fees, repayments and refunds also have a `Transfer`.
    """

    # Upkeep
    DECAYED = "decayed"  # material, amount
    REPRODUCED = "reproduced"  # material, amount
    YIELDED = "yielded"  # material, amount: automatic production
    FEE_PAID = "fee_paid"  # seat, innovation
    FEE_RECEIVED = "fee_received"  # seat, innovation
    LICENSE_UNPAID = (
        "licence_unpaid"  # seat, innovation: it ended because its fee could not be paid
    )
    LICENSE_EXPIRED = "licence_expired"  # seat, innovation
    LOAN_PAID = "loan_paid"  # seat
    LOAN_COLLECTED = "loan_collected"  # seat
    OFFER_LAPSED = "offer_lapsed"  # seat

    # The project's own actions
    RATING_ROSE = "rating_rose"  # attribute, rating
    PRODUCED = "produced"  # material, amount
    PROCURED = "procured"  # material, amount
    MATERIALS_SPENT = "materials_spent"  # material, amount: on research or utilization
    BREAKTHROUGH = "breakthrough"  # attribute, amount
    BOOSTED = "boosted"  # attribute, amount, until
    SHIELDED = "shielded"  # amount, until
    CLOCK_MOVED = "clock_moved"  # amount: negative if the clock moved back
    BREACHED = "breached"  # amount
    PROPOSED = "proposed"  # proposal
    # proposal: its name was already taken, so a number was appended
    RENAMED = "renamed"

    # Hostile actions
    SPIED = "spied"  # seat
    COPIED = "copied"  # seat, attribute, amount: progress from a Spy
    STOLE = "stole"  # seat, material, amount
    SABOTAGED = "sabotaged"  # seat, material, amount
    PIRATED = "pirated"  # seat, innovation
    DISRUPTED = "disrupted"  # seat, attribute, amount (0 against a permanent P)
    FAILED_TO_SPY = "failed_to_spy"  # seat
    FAILED_TO_STEAL = "failed_to_steal"  # seat
    FAILED_TO_SABOTAGE = "failed_to_sabotage"  # seat
    FAILED_TO_PIRATE = "failed_to_pirate"  # seat
    FAILED_TO_DISRUPT = "failed_to_disrupt"  # seat
    CAUGHT_SPYING = "caught_spying"  # seat
    CAUGHT_STEALING = "caught_stealing"  # seat
    CAUGHT_SABOTAGING = "caught_sabotaging"  # seat
    CAUGHT_PIRATING = "caught_pirating"  # seat
    CAUGHT_DISRUPTING = "caught_disrupting"  # seat
    LOST_STOCK = "lost_stock"  # material, amount
    LOST_PRODUCTION = "lost_production"  # material, rating: what is left
    LOST_RATING = "lost_rating"  # attribute, amount, until

    # Votes and Challenges
    INTRODUCED = "introduced"  # proposal
    REJECTED = "rejected"  # proposal
    FIRST_STOCK = "first_stock"  # material, amount: for its introduction (§5.3)
    AWAITED_REJECTED = "awaited_rejected"  # material: what waited for it was removed
    VOTE_REWARD = "vote_reward"  # proposal, attribute, amount
    RECORD_REWARD = "record_reward"  # attribute, amount: for ratings that no project had
    ROYALTY = "royalty"  # seat, innovation, attribute, amount
    LICENSE_SUPPORT = "license_support"  # seat, innovation, attribute, amount
    OPEN_SOURCE = "open_source"  # innovation: gained at level 1
    IMPEDIMENT_REWARD = "impediment_reward"  # attribute, amount

    # Promises
    VOTE_PROMISE_KEPT = "vote_promise_kept"  # seat, proposal
    VOTE_PROMISE_BROKEN = "vote_promise_broken"  # seat, proposal
    BROKE_VOTE_PROMISE = "broke_vote_promise"  # seat, proposal
    TRUCE_BROKEN = "truce_broken"  # seat
    BROKE_TRUCE = "broke_truce"  # seat

    # A computer project's reason, after `OFFER_DECLINED`; each has the param `seat`
    DECLINED_CANNOT_SETTLE = "declined_cannot_settle"
    DECLINED_NOT_NEEDED = "declined_not_needed"
    DECLINED_TOO_EXPENSIVE = "declined_too_expensive"
    DECLINED_SENDER_LEADS = "declined_sender_leads"
    DECLINED_SENDER_OFFENDED = "declined_sender_offended"
    DECLINED_VOTE_REFUSED = "declined_vote_refused"
    DECLINED_COUNTER_OFFER = "declined_counter_offer"

    # Between turns
    OFFER_ACCEPTED = "offer_accepted"  # seat
    DEAL_TAKEN = "deal_taken"  # seat
    OFFER_DECLINED = "offer_declined"  # seat
    PACT_ACCEPTED = "pact_accepted"  # seat
    LICENSE_SOLD = "licence_sold"  # seat, innovation
    LICENSE_TAKEN = "license_taken"  # seat, innovation
    LICENSE_REFUNDED = "license_refunded"  # seat, innovation, refund: in percent
    LICENSE_CANCELED = "licence_cancelled"  # seat, innovation
    LICENSE_REVOKED = "licence_revoked"  # seat, innovation, refund: in percent


@dataclass(slots=True)
class Transfer:
    """The signed changes that an exchange with another project made to this one."""

    stocks: MaterialAmounts = field(default_factory=dict)
    ratings: dict[int, int] = field(default_factory=dict)
    """By attribute index, as is `progress`."""
    progress: dict[int, int] = field(default_factory=dict)
    deal: DealKind | None = None
    outstanding: Annotated[MaterialAmounts, Field(alias="owed")] = field(default_factory=dict)
    """The materials of a loan that are still to be repaid."""


class ReportEntry(NamedTuple):
    """One item of a turn report, with the values for its message."""

    kind: ReportEntryType
    params: dict[str, int]
    transfer: Transfer | None = None


def _serialize_entries(entries: list[ReportEntry]) -> list[tuple[object, ...]]:
    """Omit each missing `transfer`, so that most entries are stored as [kind, params]."""
    return [entry[:] if entry.transfer else entry[:2] for entry in entries]


ReportEntries = Annotated[list[ReportEntry], PlainSerializer(_serialize_entries)]


class ActionPoints(NamedTuple):
    """A project's action points for one turn (§4.1)."""

    ratings: int
    """The sum of the current ratings."""
    multiplier: int

    @property
    def total(self) -> int:
        """The points from ratings, times the multiplier."""
        return self.ratings * self.multiplier


class OrderStatus(StrEnum):
    """The state of an order after a turn."""

    CONTINUES = "continues"
    WAITING = "waiting"
    """It stays queued but was blocked this turn; `OrderResult.violation` says why."""
    FINISHED = "finished"
    INVALID = "invalid"
    """It was removed before it received points; `OrderResult.violation` says why."""


@dataclass(slots=True)
class OrderResult:
    """One order's outcome in a turn.

    Invariant: banked_before + allotted + inherited = spent + banked + passed.
    """

    action: Action
    share: int
    allotted: int = 0
    inherited: int = 0
    """The points that the preceding order could not use."""
    banked_before: int = 0
    spent: int = 0
    banked: int = 0
    passed: int = 0
    execution_count: Annotated[int, Field(alias="done")] = 0
    """The number of executions; for Develop, the ratings gained."""
    status: OrderStatus = OrderStatus.CONTINUES
    violation: Annotated[Violation | None, Field(alias="obstacle")] = None

    @property
    def net_points(self) -> int:
        """The part of the turn's points that it kept; negative if it released banked points.

        Over a report, these and `Report.lost` add up to the turn's points.
        """
        return self.allotted + self.inherited - self.passed


@dataclass(slots=True)
class Report:
    """One project's private report of a turn."""

    turn: int
    points: ActionPoints
    order_results: Annotated[list[OrderResult], Field(alias="lines")] = field(default_factory=list)
    lost: int = 0
    """Action points that no action could use."""
    entries: Annotated[ReportEntries, Field(alias="notes")] = field(default_factory=list)


class RatingChange(NamedTuple):
    """An increase of a project's permanent rating in a turn."""

    seat: int
    attribute: int
    before: int
    after: int


class Digest(NamedTuple):
    """The public summary of a turn. Its IDs are proposal IDs, which inventions keep."""

    turn: int
    rating_changes: tuple[RatingChange, ...]
    leaders: tuple[int, ...]
    proposed: tuple[int, ...]
    introduced: tuple[int, ...]
    rejected: tuple[int, ...]
    post_human_began: bool
    clock: int | None
    clock_moved: int
    impediment: int | None
    impediment_fell: bool
