"""Accepting, declining, withdrawing and expiring deal and license offers."""

from collections.abc import Callable

from engine.countdown.mechanics.deals import accept_deal
from engine.countdown.mechanics.licenses import accept_license, end_license_offer
from engine.countdown.model.commands import Accept, Decline, EndOffer
from engine.countdown.model.contracts import LicenseOffer, Offer
from engine.countdown.model.events import OfferDeclined
from engine.countdown.model.state import CountdownState
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.game import Event, RuleViolationError


def list_open_offers(state: CountdownState) -> list[Offer | LicenseOffer]:
    """Return the open deal offers, then the open license offers."""
    return [*state.offers, *state.license_offers]


def _remove_offer(state: CountdownState, offer: Offer | LicenseOffer) -> None:
    """Delete a deal's `offer` from `state`, or end a license offer."""
    if isinstance(offer, Offer):
        state.offers.remove(offer)
    else:
        end_license_offer(state, offer)


def _get_offer(
    state: CountdownState, offer_id: int, is_permitted: Callable[[Offer | LicenseOffer], bool]
) -> Offer | LicenseOffer:
    """Return the offer with `offer_id`. One that fails `is_permitted` is reported as missing."""
    for offer in list_open_offers(state):
        if offer.id == offer_id and is_permitted(offer):
            return offer
    raise RuleViolationError(ViolationCode.NO_SUCH_OFFER)


def accept_offer(state: CountdownState, command: Accept) -> list[Event]:
    """Accept a deal or license offer that is open to the command's seat."""
    seat = command.seat
    offer = _get_offer(
        state, command.offer, lambda offer: offer.to in (seat, None) and offer.seat != seat
    )
    if isinstance(offer, Offer):
        return accept_deal(state, offer)
    return accept_license(state, offer, seat)


def decline_offer(state: CountdownState, command: Decline) -> list[Event]:
    """Remove an offer made only to the command's seat, and notify its sender."""
    offer = _get_offer(state, command.offer, lambda offer: offer.to == command.seat)
    _remove_offer(state, offer)
    state.private_states[offer.seat].add_capped_report_entry(
        ReportEntryType.OFFER_DECLINED, seat=command.seat
    )
    return [OfferDeclined(seat=command.seat, to=offer.seat, offer=offer.id)]


def end_offer(state: CountdownState, command: EndOffer) -> list[Event]:
    """Withdraw an offer that the command's seat made."""
    offer = _get_offer(state, command.offer, lambda offer: offer.seat == command.seat)
    _remove_offer(state, offer)
    return []


def expire_offers(state: CountdownState) -> None:
    """Remove the directed offers whose last turn has been reached, and notify senders."""
    for offer in list_open_offers(state):
        if (
            offer.to is not None
            and offer.expiry_turn is not None
            and offer.expiry_turn <= state.board.turn
        ):
            _remove_offer(state, offer)
            state.private_states[offer.seat].add_report_entry(
                ReportEntryType.OFFER_LAPSED, seat=offer.to
            )
