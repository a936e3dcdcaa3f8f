"""Advice on votes and offers, for screens. Computer projects decide with the same code."""

from engine.countdown.computer.deals import OfferAdvice, evaluate_deal
from engine.countdown.computer.licensing import evaluate_license_offers
from engine.countdown.computer.planner import create_player_valuation
from engine.countdown.computer.promises import review_promises
from engine.countdown.computer.voting import VoteAdvice, evaluate_proposal
from engine.countdown.model.enums import Phase
from engine.countdown.views.view import View


def advise_votes(view: View) -> dict[int, VoteAdvice]:
    """Return the advice on each rival's open proposal, by proposal ID.

    The result is empty for a spectator and outside the main phase.
    """
    if not view.context or view.board.phase is not Phase.MAIN or not view.board.proposals:
        return {}
    valuation = create_player_valuation(view)
    return {
        proposal.id: evaluate_proposal(valuation, proposal)
        for proposal in view.board.proposals.values()
        if proposal.creator != valuation.seat
    }


def advise_offers(view: View) -> dict[int, OfferAdvice]:
    """Return the advice on each offer that the seat may accept, by offer ID.

    That includes licenses on offer to everyone. An acceptance changes the advice on the other
    offers and the suggested plan. The result is empty for a spectator and outside the main phase.
    """
    has_offers = view.offers or view.license_offers
    if not view.context or view.board.phase is not Phase.MAIN or not has_offers:
        return {}
    valuation = create_player_valuation(view)
    return evaluate_license_offers(valuation) | {
        offer.id: review_promises(valuation, offer, evaluate_deal(valuation, offer))
        for offer in view.offers
        if offer.to == valuation.seat
    }
