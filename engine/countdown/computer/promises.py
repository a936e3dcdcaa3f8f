"""Evaluation of the truce and promised votes that an offer carries."""

from engine.countdown.computer.deals import OfferAdvice, OfferReason, compute_materials_value
from engine.countdown.computer.economy import ValuationModel
from engine.countdown.computer.voting import evaluate_proposal
from engine.countdown.mechanics.promises import find_promised_vote
from engine.countdown.model.contracts import LicenseOffer, Offer
from engine.countdown.model.diplomacy import PromisedVote
from engine.countdown.model.enums import Vote

_VOTE_PRICE_FACTOR = 2
"""The price of a vote against the project's preference, as a multiple of the proposal's reward."""


def review_promises(
    valuation: ValuationModel, offer: Offer | LicenseOffer, advice: OfferAdvice
) -> OfferAdvice:
    """Return `advice`, which values the goods in `offer`, corrected for the offer's promises."""
    if objection := find_promise_objection(valuation, offer):
        return advice._replace(reason=objection)
    if isinstance(offer, Offer) and offer.is_pact:
        return advice._replace(reason=OfferReason.ACCEPTABLE_PACT)
    return advice


def find_promise_objection(
    valuation: ValuationModel, offer: Offer | LicenseOffer
) -> OfferReason | None:
    """Return a reason to decline the promises in `offer`, or None if there is none."""
    if not (offer.clauses and offer.clauses.has_promises):
        return None
    if valuation.view.own_context.private_state.offense_counts.get(offer.seat):
        return OfferReason.UNTRUSTED
    if offer.clauses.truce_turns and _is_leading(valuation, offer.seat):
        return OfferReason.HELPS_LEADER
    vote = offer.clauses.recipient_vote
    if vote and not _is_vote_acceptable(valuation, offer, vote):
        return OfferReason.VOTE_UNPAID
    return None


def _is_leading(valuation: ValuationModel, seat: int) -> bool:
    """Return True if `seat` is the leader and is ahead of this project, not tied with it."""
    standings = valuation.standings
    return seat == standings.leader and standings.compute_strength_ratio(seat, valuation.seat) > 1


def _is_vote_acceptable(
    valuation: ValuationModel, offer: Offer | LicenseOffer, promised: PromisedVote
) -> bool:
    """Return True if the project would cast `promised` anyway, or `offer` pays for it."""
    view, proposal = valuation.view, valuation.board.proposals[promised.proposal]
    if earlier_vote := find_promised_vote(view.own_context, proposal.id):
        return earlier_vote is promised.vote
    if evaluate_proposal(valuation, proposal).vote is promised.vote:
        return True
    returned = offer.clauses.sender_vote if offer.clauses else None
    if (
        returned
        and returned.vote is Vote.YES
        and valuation.board.proposals[returned.proposal].creator == valuation.seat
    ):
        return True
    if isinstance(offer, LicenseOffer):
        return False
    surplus = compute_materials_value(
        valuation, offer.give, is_incoming=True
    ) - compute_materials_value(valuation, offer.take, is_incoming=False)
    return surplus >= _VOTE_PRICE_FACTOR * max(1, proposal.reward)
