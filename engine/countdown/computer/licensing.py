"""Evaluation, offering, cancellation and revocation of licenses."""

from collections.abc import Iterator

from engine.countdown.computer.deals import OfferAdvice, OfferReason, compute_materials_value
from engine.countdown.computer.economy import ValuationModel, has_harmful_effect
from engine.countdown.computer.promises import review_promises
from engine.countdown.computer.strategy import Style
from engine.countdown.mechanics.licenses import (
    find_license_acceptance_violation,
    find_license_offer_violation,
)
from engine.countdown.mechanics.ratings import (
    can_boost_to_p,
    compute_step_price,
    list_unfinished_attributes,
)
from engine.countdown.model.commands import (
    Accept,
    CancelLicense,
    Decline,
    EndOffer,
    OfferLicense,
    PlayerCommand,
    Revoke,
)
from engine.countdown.model.contracts import LicenseOffer, Terms
from engine.countdown.model.enums import Effect

_LICENSE_TERM_TURNS = 8
_MAX_PAYBACK_TURNS = 3
"""Turns in which a prepaid fee must pay back, because a license can be revoked at any time."""
_FEE_MARGIN_FACTOR = 1.3
_MAX_PUBLIC_OFFERS = 2
_NOT_NEEDED = OfferAdvice(OfferReason.NOT_NEEDED, 0, 0)


def respond_to_licenses(valuation: ValuationModel) -> Iterator[PlayerCommand]:
    """Yield commands that accept the best license, decline bad offers and cancel unused ones."""
    view, seat = valuation.view, valuation.seat
    advice_by_offer = evaluate_license_offers(valuation)
    for offer in list(view.license_offers):
        if not (advice := advice_by_offer.get(offer.id)):
            continue
        if advice.should_accept:
            yield Accept(seat=seat, offer=offer.id)
        elif offer.to == seat and advice.reason is not OfferReason.BETTER_OFFER:
            yield Decline(seat=seat, offer=offer.id)
    for active_license in [
        active_license for active_license in view.licenses if active_license.licensee == seat
    ]:
        has_future_fees = active_license.renews or (
            active_license.until is None and active_license.terms.every_turn
        )
        innovation_id = active_license.innovation
        is_redundant = view.own_context.project.levels.get(
            innovation_id, 0
        ) >= view.own_context.licensed_levels.get(innovation_id, 0)
        is_unused = (
            Effect.BOOST not in view.board.innovations[innovation_id].effects
            and innovation_id not in valuation.active_innovation_ids
        )
        if has_future_fees and (is_redundant or is_unused):
            yield CancelLicense(seat=seat, license_id=active_license.id)


def evaluate_license_offers(valuation: ValuationModel) -> dict[int, OfferAdvice]:
    """Return the project's assessment of each rival license offer, by offer ID.

    Only the most profitable is accepted, because it changes the value of the others.
    """
    advice_by_offer = {
        offer.id: review_promises(valuation, offer, _evaluate_license_offer(valuation, offer))
        for offer in valuation.view.license_offers
        if offer.seat != valuation.seat
    }
    profitable = sorted(
        (item for item in advice_by_offer.items() if item[1].should_accept),
        key=lambda item: item[1].cost - item[1].gain,
    )
    return advice_by_offer | {
        offer_id: advice._replace(reason=OfferReason.BETTER_OFFER)
        for offer_id, advice in profitable[1:]
    }


def _evaluate_license_offer(valuation: ValuationModel, offer: LicenseOffer) -> OfferAdvice:
    """Advise on `offer` by comparing its gain with its fee, given solvency and past offenses."""
    context, board, terms = valuation.view.own_context, valuation.board, offer.terms
    innovation = board.innovations[offer.innovation]
    uses = board.projects[offer.seat].levels[innovation.id] - context.get_effective_level(
        innovation.id
    )
    if uses <= 0 or has_harmful_effect(innovation):
        return _NOT_NEEDED
    gain = 0.0
    if Effect.BREAKTHROUGH in innovation.effects:
        cost = valuation.compute_use_cost(innovation)
        efficiency = innovation.share * (1 + board.tuning.support_percent / 100) / cost
        gain = valuation.compute_reallocation_gain(efficiency, min(uses * cost, valuation.points))
    if (
        Effect.BOOST in innovation.effects
        and valuation.strategy.style is Style.AMPLIFY
        and not valuation.find_cheapest_innovation(Effect.BOOST)
    ):
        ratings = context.project.ratings
        if any(can_boost_to_p(board, rating, innovation.tier) for rating in ratings):
            gain += sum(ratings) * valuation.progress_per_point / 2
    if not gain:
        return _NOT_NEEDED
    fee = (
        compute_materials_value(valuation, terms.materials, is_incoming=False)
        * valuation.progress_per_point
    )
    for attribute, points in terms.attributes.items():
        rating = context.project.ratings[attribute]
        fee += sum(
            compute_step_price(board, context.project, rating - offset) for offset in range(points)
        )
    turns = 1 if terms.every_turn else min(_MAX_PAYBACK_TURNS, terms.turns or _MAX_PAYBACK_TURNS)
    if find_license_acceptance_violation(context, offer):
        reason = OfferReason.CANNOT_SETTLE
    elif gain <= _FEE_MARGIN_FACTOR * fee / turns:
        reason = OfferReason.TOO_EXPENSIVE
    elif fee and context.private_state.offense_counts.get(offer.seat):
        reason = OfferReason.UNTRUSTED
    else:
        reason = OfferReason.PROFITABLE
    return OfferAdvice(reason, round(gain), round(fee / turns))


def offer_licenses(valuation: ValuationModel) -> Iterator[PlayerCommand]:
    """Yield commands that keep the project's best innovations on public offer.

    A per-turn license is revoked if its licensee is about to win, and an offer is ended if its fee
    is no longer in one of the lowest attributes.
    """
    view, standings, seat = valuation.view, valuation.standings, valuation.seat
    context = view.own_context
    for active_license in [
        active_license for active_license in view.licenses if active_license.licensor == seat
    ]:
        if (
            active_license.licensee == standings.leader
            and standings.turns_left < 4
            and active_license.terms.every_turn
        ):
            yield Revoke(seat=seat, license_id=active_license.id)
    # A fee becomes progress in its attribute, which must not overshoot to an early permanent P.
    ratings = context.project.ratings
    low_attributes = [
        attribute
        for attribute in list_unfinished_attributes(context.project)
        if ratings[attribute] <= min(ratings) + 1
    ]
    licensable = [
        innovation
        for innovation in valuation.usable_innovations
        if innovation.creator == seat
        and (Effect.BREAKTHROUGH in innovation.effects or Effect.BOOST in innovation.effects)
        and not find_license_offer_violation(context, innovation.id)
    ]
    ranked = sorted(
        licensable,
        key=lambda innovation: (Effect.BOOST not in innovation.effects, -innovation.share),
    )
    unoffered = {innovation.id: innovation for innovation in ranked[:_MAX_PUBLIC_OFFERS]}
    for offer in [
        offer for offer in view.license_offers if offer.seat == seat and offer.to is None
    ]:
        is_useful = all(attribute in low_attributes for attribute in offer.terms.attributes)
        if not is_useful:
            yield EndOffer(seat=seat, offer=offer.id)
        else:
            unoffered.pop(offer.innovation, None)
    for innovation in unoffered.values():
        attribute = valuation.rng.choice(low_attributes)
        terms = Terms(attributes={attribute: 1}, turns=_LICENSE_TERM_TURNS)
        yield OfferLicense(seat=seat, innovation=innovation.id, terms=terms)
