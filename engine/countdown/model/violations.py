"""Reasons why a command is rejected or an action cannot execute."""

from enum import StrEnum
from typing import Any, NamedTuple

from engine.game import RuleViolationError


class ViolationCode(StrEnum):
    """A rule violation. Each comment lists its details, which hold no rival's secrets."""

    # Any command
    UNKNOWN_COMMAND = "unknown_command"
    WRONG_PHASE = "wrong_phase"  # phase: the current one
    STALE_TURN = "stale_turn"  # turn: the current one
    NO_SUCH_SEAT = "no_such_seat"
    AUTOPLAY_ACTIVE = "computer_plays"  # The player must disable autoplay first.
    NOT_A_HUMAN_SEAT = "not_a_persons_seat"
    OUT_OF_RANGE = "out_of_range"  # field, low, high

    # Text; `field` is "name", "description" or "message"
    TEXT_EMPTY = "text_empty"  # field
    TEXT_TOO_LONG = "text_too_long"  # field, limit
    TEXT_NOT_PLAIN = (
        "text_not_plain"  # field: it has a line break, a hidden character, a link or "<"
    )
    NAME_TAKEN = "name_taken"

    # Setting up
    UNKNOWN_TIME_ZONE = "unknown_time_zone"
    BAD_START_DATE = "bad_start_date"  # earliest, latest
    TOO_MANY_ATTRIBUTES = "too_many_attributes"  # limit: of names, suggestions or ballot choices
    TOO_FEW_PROJECTS = "too_few_projects"  # a game needs one person and two projects
    TOO_MANY_PROJECTS = "too_many_projects"  # count, limit: seats plus computer projects
    GAME_FULL = "game_full"  # limit
    NO_LATE_STARTS = "no_late_starts"
    DOMAIN_NOT_ALLOWED = "domain_not_allowed"  # allowed
    TOO_EARLY_TO_START = (
        "too_early_to_start"  # at: when the game starts, or the creator may start it
    )
    NOT_ON_BALLOT = "not_on_ballot"

    # Seats
    HELD_ANOTHER_SEAT = "held_another_seat"  # seat: the one held before
    SEAT_NOT_ABANDONED = "seat_not_abandoned"
    SEAT_NOT_OFFERED = "seat_not_offered"

    # Messages and promises
    SILENCED = "silenced"
    TOO_MANY_MESSAGES = "too_many_messages"  # limit: per turn
    PROMISE_NEEDS_RECIPIENT = "promise_needs_recipient"
    PROMISE_ON_OWN_PROPOSAL = "promise_on_own_proposal"  # seat: the proposal's creator
    EMPTY_PACT = "empty_pact"

    # Time
    PAUSED = "paused"
    NOT_PAUSED = "not_paused"  # or paused for another reason than the one given

    # Queues
    QUEUE_FULL = "queue_full"  # limit
    ALREADY_QUEUED = "already_queued"
    NOT_QUEUED = "not_queued"
    SHARES_NOT_100 = "shares_not_100"  # total
    QUEUE_CHANGED = "queue_changed"  # the shares given do not match the queue
    CANNOT_UNDO = "cannot_undo"
    AWAITING_VOTE = "awaiting_vote"  # material, turn: when its vote is counted
    ONE_MATERIAL_AT_A_TIME = "one_material_at_a_time"
    TOO_MUCH_RESEARCH = "too_much_research"  # limit

    # Actions
    MALFORMED_ACTION = "malformed_action"  # it lacks a field that its kind takes, or has another
    NO_SUCH_ATTRIBUTE = "no_such_attribute"
    NO_SUCH_MATERIAL = "no_such_material"
    NO_SUCH_INNOVATION = "no_such_innovation"
    NO_SUCH_RESEARCH = "no_such_research"
    NO_SUCH_RIVAL = "no_such_rival"
    DOMAIN_BARRED = "domain_barred"  # domain
    ALREADY_POST_HUMAN = "already_post_human"  # attribute
    ALREADY_KNOWN = "already_known"
    MATERIAL_NOT_KNOWN = "material_not_known"  # material
    INNOVATION_NOT_KNOWN = "innovation_not_known"  # innovation
    MAX_LEVEL_REACHED = "top_level"  # limit
    NEEDS_LICENSE = "needs_licence"  # innovation
    EMBARGOED = "embargoed"  # turn: the first in which a .gov may use this .org innovation
    NOTHING_TO_SABOTAGE = "nothing_to_sabotage"
    NO_DOOMSDAY_CLOCK = "no_doomsday_clock"
    NO_IMPEDIMENT = "no_impediment"  # there is none, or it has fallen

    # Reasons why a queued action receives no more action points this turn
    SHORT_OF_MATERIAL = "short_of_material"  # material, need, have; also rejects a deal
    USE_LIMIT_REACHED = "used_up"  # limit: times a turn
    STOCK_FULL = "stock_full"  # material, limit; also rejects a deal
    IMPEDED = "impeded"  # the step to P is paid for, and waits for the Impediment to fall
    CLOCK_AT_START = "clock_at_start"

    # Designs
    POWER_TOO_HIGH = "power_too_high"  # limit: the project's highest attribute
    TRAITS_UNBALANCED = "traits_unbalanced"  # limitations, bonuses: how many of each
    TRAITS_CLASH = "traits_clash"  # first, second
    REPEATED_CHOICE = "repeated_choice"  # field: "traits", "materials" or "effects"
    EFFECTS_CLASH = "effects_clash"  # first, second
    CATALOG_FULL = "catalogue_full"  # limit
    VOTED_DOWN = "voted_down"  # proposal: a rejected innovation with the same name or design
    TOO_MANY_REJECTIONS = "too_many_rejections"  # limit

    # Votes
    NO_SUCH_PROPOSAL = "no_such_proposal"
    OWN_PROPOSAL = "own_proposal"

    # Deals and licenses
    NO_SUCH_OFFER = "no_such_offer"
    NO_SUCH_LICENSE = "no_such_licence"
    TOO_MANY_OFFERS = "too_many_offers"  # limit
    INVALID_DEAL_SIDES = (
        "lopsided_deal"  # kind: a gift asks nothing back; a trade or loan has two sides
    )
    EMERGENT_ISOLATED = "emergent_isolated"  # seat: a .net before the Post-Human stage
    EMERGENT_GAIN = "emergent_gain"  # seat: an isolated .net that would get more than it gives
    OTHER_CANNOT_SETTLE = "other_cannot_settle"
    NOT_THE_CREATOR = "not_the_creator"
    ALREADY_LICENSED = "already_licensed"
    SHORT_OF_RATING = (
        "short_of_rating"  # attribute: it is P, would fall below 1, or cannot cover a refund
    )
    # The license does not renew, so it expires anyway.
    NOTHING_TO_CANCEL = "nothing_to_cancel"


class Violation(NamedTuple):
    """A violation code and its details, as a value instead of an exception."""

    reason: ViolationCode
    details: dict[str, Any]


def create_violation(reason: ViolationCode, **details: Any) -> Violation:
    """Return a `Violation` with the code `reason` and the keyword `details`."""
    return Violation(reason, details)


def raise_if_violation(violation: Violation | None) -> None:
    """Raise `RuleViolationError` for `violation`, unless it is None."""
    if violation:
        raise RuleViolationError(violation.reason, **violation.details)


def check_range(field: str, value: float, low: float, high: float) -> None:
    """Raise `RuleViolationError` naming `field` unless `low <= value <= high`."""
    if not low <= value <= high:
        raise RuleViolationError(ViolationCode.OUT_OF_RANGE, field=field, low=low, high=high)
