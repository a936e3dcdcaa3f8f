"""A computer project's responses to people: reasons, counter-offers and promises."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.countdown.computer.deals import OfferReason, evaluate_deal
from engine.countdown.computer.economy import ValuationModel
from engine.countdown.computer.licensing import evaluate_license_offers
from engine.countdown.computer.promises import find_promise_objection
from engine.countdown.model.commands import Accept, Decline, OfferDeal, PlayerCommand
from engine.countdown.model.contracts import LicenseOffer, Offer
from engine.countdown.model.diplomacy import DeclineReason
from engine.countdown.model.enums import DealKind, MaterialAmounts

_DECLINE_REASONS = {
    OfferReason.TOO_EXPENSIVE: DeclineReason.TOO_EXPENSIVE,
    OfferReason.CANNOT_SETTLE: DeclineReason.CANNOT_SETTLE,
    OfferReason.HELPS_LEADER: DeclineReason.SENDER_LEADS,
    OfferReason.UNTRUSTED: DeclineReason.SENDER_OFFENDED,
    OfferReason.VOTE_UNPAID: DeclineReason.VOTE_REFUSED,
}


def review_responses(
    valuation: ValuationModel, commands: Iterable[PlayerCommand]
) -> Iterator[PlayerCommand]:
    """Yield `commands`, with each response to a person's offer completed.

    An `Accept` becomes a `Decline` if the offer's promises are unacceptable. Otherwise a pact is
    always accepted. A `Decline` gets a reason, and is followed by a counter-offer if a smaller
    trade would be acceptable.
    """
    for command in commands:
        if isinstance(command, Accept | Decline) and (
            offer := _find_offer(valuation, command.offer)
        ):
            if objection := find_promise_objection(valuation, offer):
                reason = _DECLINE_REASONS[objection]
                yield Decline(seat=valuation.seat, offer=offer.id, reason=reason)
                continue
            if isinstance(offer, Offer) and offer.is_pact:
                yield Accept(seat=valuation.seat, offer=offer.id)
                continue
            if isinstance(command, Decline):
                yield from _decline_offer(valuation, offer)
                continue
        yield command


def decline_unevaluated_licenses(valuation: ValuationModel) -> Iterator[Decline]:
    """Yield a `Decline` for each license offered to a project whose strategy takes none."""
    for offer in valuation.view.license_offers:
        if offer.to == valuation.seat:
            yield Decline(seat=valuation.seat, offer=offer.id)


def _find_offer(valuation: ValuationModel, offer_id: int) -> Offer | LicenseOffer | None:
    """Return the offer with `offer_id` if a person's project made it to this seat."""
    for offer in valuation.view.incoming_offers:
        if offer.id == offer_id and valuation.board.projects[offer.seat].joined_by_person:
            return offer
    return None


def _decline_offer(
    valuation: ValuationModel, offer: Offer | LicenseOffer
) -> Iterator[PlayerCommand]:
    """Yield a Decline command with its reason, then a counteroffer if one can be built."""
    counter_offer = _build_counter_offer(valuation, offer) if isinstance(offer, Offer) else None
    reason = DeclineReason.COUNTER_OFFER if counter_offer else _choose_reason(valuation, offer)
    yield Decline(seat=valuation.seat, offer=offer.id, reason=reason)
    if counter_offer:
        yield counter_offer


def _choose_reason(valuation: ValuationModel, offer: Offer | LicenseOffer) -> DeclineReason:
    """Return the decline reason matching the evaluation of `offer`, by default NOT_NEEDED."""
    if isinstance(offer, Offer):
        advice = evaluate_deal(valuation, offer)
    else:
        advice = evaluate_license_offers(valuation)[offer.id]
    return _DECLINE_REASONS.get(advice.reason, DeclineReason.NOT_NEEDED)


def _build_counter_offer(valuation: ValuationModel, offer: Offer) -> OfferDeal | None:
    """Return the reverse of trade `offer` with the most that the project would pay, or None."""
    if offer.kind is not DealKind.TRADE:
        return None
    stocks = valuation.view.own_context.private_state.stocks

    def scale_payment(percentage: int) -> MaterialAmounts:
        """Return `percentage` of each requested amount capped at its stock, omitting zeros."""
        return {
            material: reduced
            for material, amount in offer.take.items()
            if (reduced := min(amount, stocks.get(material, 0)) * percentage // 100)
        }

    def is_acceptable(percentage: int) -> bool:
        """Return whether to accept the offer with its payment scaled to `percentage`."""
        return evaluate_deal(
            valuation, replace(offer, take=scale_payment(percentage))
        ).should_accept

    percentage = 100 - bisect_left(range(100, 0, -1), True, key=is_acceptable)
    if not (payment := scale_payment(percentage)):
        return None
    return OfferDeal(
        seat=valuation.seat, kind=DealKind.TRADE, to=offer.seat, give=payment, take=offer.give
    )
