"""Offers with clauses: wraps the rules of deals and licenses with notes and promises."""

from dataclasses import replace

from engine.countdown.mechanics import deals, licenses, offers
from engine.countdown.mechanics.action_validation import find_rival_violation
from engine.countdown.mechanics.messages import check_may_write, deliver_message
from engine.countdown.mechanics.promises import create_promises
from engine.countdown.mechanics.text_validation import clean_message
from engine.countdown.model import commands, events
from engine.countdown.model.contracts import LicenseOffer, Offer
from engine.countdown.model.diplomacy import Clauses, DeclineReason
from engine.countdown.model.enums import DealKind
from engine.countdown.model.limits import MAX_OFFERS, MAX_TRUCE_TURNS
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.state import CountdownState
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode, check_range, raise_if_violation
from engine.game import Event, RuleViolationError

_DECLINE_ENTRY_TYPES = {
    DeclineReason.CANNOT_SETTLE: ReportEntryType.DECLINED_CANNOT_SETTLE,
    DeclineReason.NOT_NEEDED: ReportEntryType.DECLINED_NOT_NEEDED,
    DeclineReason.TOO_EXPENSIVE: ReportEntryType.DECLINED_TOO_EXPENSIVE,
    DeclineReason.SENDER_LEADS: ReportEntryType.DECLINED_SENDER_LEADS,
    DeclineReason.SENDER_OFFENDED: ReportEntryType.DECLINED_SENDER_OFFENDED,
    DeclineReason.VOTE_REFUSED: ReportEntryType.DECLINED_VOTE_REFUSED,
    DeclineReason.COUNTER_OFFER: ReportEntryType.DECLINED_COUNTER_OFFER,
}


def make_offer(
    state: CountdownState, command: commands.OfferDeal | commands.OfferLicense | commands.OfferPact
) -> list[Event]:
    """Validate `command` and record its offer with its clauses.

    A note to one project is also a private message, so that its recipient can report it.
    """
    seat, clauses = command.seat, _validate_clauses(state, command)
    if isinstance(command, commands.OfferLicense):
        new_events = licenses.offer_license(state, command)
        offer: Offer | LicenseOffer = state.license_offers[-1]
    else:
        new_events = (
            deals.offer_deal(state, command)
            if isinstance(command, commands.OfferDeal)
            else _offer_pact(state, command)
        )
        offer = state.offers[-1]
    if clauses:
        offer.clauses = clauses
        for vote in filter(None, (clauses.sender_vote, clauses.recipient_vote)):
            # A promise needs an open vote.
            closes = state.board.proposals[vote.proposal].closes
            offer.expiry_turn = min(offer.expiry_turn or closes, closes)
        if clauses.note and command.to is not None:
            new_events += deliver_message(state, seat, {command.to})
    return new_events


def accept_offer(state: CountdownState, command: commands.Accept) -> list[Event]:
    """Accept an offer that is open to the command's seat, and record its promises."""
    offer = _find_offer(state, command.offer)
    if isinstance(offer, Offer) and offer.is_pact and offer.to == command.seat:
        state.offers.remove(offer)
        state.private_states[offer.seat].add_capped_report_entry(
            ReportEntryType.PACT_ACCEPTED, seat=offer.to
        )
        new_events: list[Event] = [
            events.DealStruck(seat=offer.to, to=offer.seat, offer=offer.id, kind=offer.kind)
        ]
    else:
        new_events = offers.accept_offer(state, command)
    if offer and offer.clauses:
        create_promises(state, offer.seat, command.seat, offer.clauses)
    return new_events


def decline_offer(state: CountdownState, command: commands.Decline) -> list[Event]:
    """Decline an offer, and report `command.reason`, if there is one, to its sender."""
    offer = _find_offer(state, command.offer)
    new_events = offers.decline_offer(state, command)
    if offer and command.reason:
        state.private_states[offer.seat].add_capped_report_entry(
            _DECLINE_ENTRY_TYPES[command.reason], seat=command.seat
        )
    return new_events


def remove_notes(state: CountdownState, seat: int) -> None:
    """Remove the notes from the open offers of `seat`."""
    for offer in offers.list_open_offers(state):
        if offer.seat == seat and offer.clauses:
            offer.clauses = replace(offer.clauses, note="")


def _find_offer(state: CountdownState, offer_id: int) -> Offer | LicenseOffer | None:
    return next((offer for offer in offers.list_open_offers(state) if offer.id == offer_id), None)


def _validate_clauses(
    state: CountdownState, command: commands.OfferDeal | commands.OfferLicense | commands.OfferPact
) -> Clauses | None:
    """Return `command.clauses` with a normalized note, or None if they are empty."""
    if not command.clauses:
        return None
    clauses = replace(command.clauses, note=clean_message(command.clauses.note))
    if clauses.note:
        check_may_write(state, command.seat)
    if clauses.has_promises:
        if command.to is None:
            raise RuleViolationError(ViolationCode.PROMISE_NEEDS_RECIPIENT)
        check_range("truce_turns", clauses.truce_turns, 0, MAX_TRUCE_TURNS)
        for voter, vote in (
            (command.seat, clauses.sender_vote),
            (command.to, clauses.recipient_vote),
        ):
            if vote:
                _check_voter(state.board, voter, vote.proposal)
    return clauses if clauses.note or clauses.has_promises else None


def _check_voter(board: PublicState, voter: int, proposal: int) -> None:
    """Raise RuleViolationError unless `proposal` is open and `voter` is not its creator."""
    if proposal not in board.proposals:
        raise RuleViolationError(ViolationCode.NO_SUCH_PROPOSAL)
    if board.proposals[proposal].creator == voter:
        raise RuleViolationError(ViolationCode.PROMISE_ON_OWN_PROPOSAL, seat=voter)


def _offer_pact(state: CountdownState, command: commands.OfferPact) -> list[Event]:
    """Validate a promises-only offer and store it as a trade without materials."""
    board, seat = state.board, command.seat
    raise_if_violation(find_rival_violation(state.get_project_context(seat), command.to))
    if not command.clauses.has_promises:
        raise RuleViolationError(ViolationCode.EMPTY_PACT)
    if sum(offer.seat == seat for offer in state.offers) >= MAX_OFFERS:
        raise RuleViolationError(ViolationCode.TOO_MANY_OFFERS, limit=MAX_OFFERS)
    offer_id, expiry_turn = (
        state.generate_contract_id(seat),
        board.offer_expiry_turn,
    )
    state.offers.append(
        Offer(offer_id, DealKind.TRADE, seat, command.to, {}, {}, None, expiry_turn)
    )
    return [events.DealOffered(seat=seat, to=command.to, offer=offer_id, kind=DealKind.TRADE)]
