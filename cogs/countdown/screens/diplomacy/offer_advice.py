"""Advice on the offers that the viewer may accept."""

from collections.abc import Iterable, Mapping

from bot.i18n.translation import N_, _
from cogs.countdown.screens.common.render_context import format_subtext, join_lines
from cogs.countdown.text.glossary import format_advice
from engine.countdown.computer.advice import advise_offers
from engine.countdown.computer.deals import OfferAdvice, OfferReason
from engine.countdown.model.contracts import LicenseOffer, Offer
from engine.countdown.model.enums import Vote
from engine.countdown.views.view import View

REASON_TEMPLATES = {
    OfferReason.PROFITABLE: N_("You gain more than it costs."),
    OfferReason.ACCEPTABLE_PACT: N_("These promises cost you little."),
    OfferReason.TOO_EXPENSIVE: N_("It costs too much for what you gain."),
    OfferReason.NOT_NEEDED: N_("You have no use for it now."),
    OfferReason.CANNOT_SETTLE: N_("You cannot settle your side now."),
    OfferReason.HELPS_LEADER: N_("It helps the leader for too small a gain."),
    OfferReason.UNTRUSTED: N_("That project has wronged you before."),
    OfferReason.BETTER_OFFER: N_("Another licence on offer is better."),
    OfferReason.VOTE_UNPAID: N_("It pays too little for the vote it asks of you."),
}


def list_public_offers(view: View) -> list[LicenseOffer]:
    """Return the licenses that rivals offer to everyone."""
    seat = view.own_context.project.seat
    return [offer for offer in view.license_offers if offer.to is None and offer.seat != seat]


def filter_advised_offers(
    offers: Iterable[LicenseOffer], advice: Mapping[int, OfferAdvice]
) -> list[LicenseOffer]:
    """Return those of `offers` that `advice`, by offer ID, recommends."""
    return [offer for offer in offers if offer.id in advice and advice[offer.id].should_accept]


def count_advised_public_offers(view: View) -> int:
    """Return how many licenses on offer to everyone the viewer is advised to take."""
    offers = list_public_offers(view)
    return len(filter_advised_offers(offers, advise_offers(view))) if offers else 0


def format_offer_advice(offer: Offer | LicenseOffer, advice: OfferAdvice | None) -> str | None:
    """Format `advice` on `offer`, or return None if there is no advice."""
    if not advice:
        return None
    if isinstance(offer, Offer):
        value_template = _("Worth about {gain} progress to you, at a cost of {cost}.")
    else:
        value_template = _("Worth about {gain} progress a turn to you, at a cost of {cost}.")
    return join_lines(
        format_subtext(value_template.format(gain=advice.gain, cost=advice.cost))
        if advice.gain > 0
        else None,
        format_advice(
            Vote.YES if advice.should_accept else Vote.NO, REASON_TEMPLATES[advice.reason]
        ),
    )
