"""Evaluation and creation of gift, trade and loan offers."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from engine.countdown.computer.economy import ValuationModel
from engine.countdown.mechanics.action_validation import find_material_shortage, find_stock_overflow
from engine.countdown.mechanics.deals import find_deal_violation, find_emergent_gain_violation
from engine.countdown.model.commands import Accept, Decline, OfferDeal, PlayerCommand
from engine.countdown.model.contracts import Offer
from engine.countdown.model.enums import DealKind, Effect, MaterialAmounts

_UNUSED_STOCK_VALUE = 0.2
"""The value of a material that the project does not need, as a fraction of its price."""
_LOAN_DISCOUNT_FACTOR = 0.93
_LOAN_TURNS = 4
_LEADER_PREMIUM_FACTOR = 1.3
_OFFER_INTERVAL_TURNS = 3
"""Turns between a project's offers, to limit the notifications that people get."""


class OfferReason(StrEnum):
    """The deciding reason for the response to an offer."""

    PROFITABLE = "profitable"
    ACCEPTABLE_PACT = "acceptable_pact"  # It has only promises, and no objection applies.
    TOO_EXPENSIVE = "too_expensive"  # The gain does not cover the cost with a margin.
    NOT_NEEDED = "not_needed"  # The project has no use for what is offered.
    CANNOT_SETTLE = "cannot_settle"  # The rules would reject the acceptance now.
    HELPS_LEADER = "helps_leader"  # The gain is too small to justify helping the leader.
    UNTRUSTED = "untrusted"  # The sender has an offense on record.
    BETTER_OFFER = "better_offer"  # Another license is more profitable, so it comes first.
    VOTE_UNPAID = "vote_unpaid"  # It asks for a vote against the preference, and pays too little.


class OfferAdvice(NamedTuple):
    """What a deal or license offer is worth to one project."""

    reason: OfferReason
    gain: int
    """The estimated gain in progress: in total for a deal, and per turn for a license."""
    cost: int
    """The estimated cost, in the same unit as `gain`."""

    @property
    def should_accept(self) -> bool:
        """Whether the offer should be accepted."""
        return self.reason in (OfferReason.PROFITABLE, OfferReason.ACCEPTABLE_PACT)


def compute_materials_value(
    valuation: ValuationModel, materials: MaterialAmounts, is_incoming: bool
) -> float:
    """Return the value of `materials` in action points.

    Only the amount that three turns of demand would consume counts at full price. `is_incoming`
    says whether the project would receive them or give them away.
    """
    total = 0.0
    for material, amount in materials.items():
        stock = valuation.view.own_context.private_state.stocks.get(material, 0) - (
            0 if is_incoming else amount
        )
        needed = max(0, min(amount, 3 * valuation.demand.get(material, 0) - max(0, stock)))
        unused_value = 0 if is_incoming else _UNUSED_STOCK_VALUE * (amount - needed)
        total += valuation.compute_unit_cost([material]) * (needed + unused_value)
    return total


def respond_to_deals(valuation: ValuationModel) -> Iterator[PlayerCommand]:
    """Yield an `Accept` or `Decline` for the deals offered to the project.

    At most one offer with a cost is accepted, because it changes the value of the others.
    """
    seat, has_paid = valuation.seat, False
    for offer in [offer for offer in valuation.view.offers if offer.to == seat]:
        if not evaluate_deal(valuation, offer).should_accept:
            yield Decline(seat=seat, offer=offer.id)
        elif not (offer.take and has_paid):
            has_paid = has_paid or bool(offer.take)
            yield Accept(seat=seat, offer=offer.id)


def evaluate_deal(valuation: ValuationModel, offer: Offer) -> OfferAdvice:
    """Return the project's assessment of a gift, trade or loan that is offered to it."""
    board, private_state = valuation.board, valuation.view.own_context.private_state
    price = compute_materials_value(valuation, offer.take, is_incoming=False)
    if offer.due is not None:
        repayment_value = sum(
            valuation.compute_unit_cost([material]) * amount
            for material, amount in offer.take.items()
        )
        price = repayment_value * _LOAN_DISCOUNT_FACTOR ** min(8, offer.due - board.turn)
    gain = compute_materials_value(valuation, offer.give, is_incoming=True)
    if (
        find_emergent_gain_violation(board, offer)
        or find_stock_overflow(private_state, offer.give)
        or (offer.kind is DealKind.TRADE and find_material_shortage(private_state, offer.take))
    ):
        reason = OfferReason.CANNOT_SETTLE
    elif gain < price:
        reason = OfferReason.TOO_EXPENSIVE if gain else OfferReason.NOT_NEEDED
    elif offer.seat == valuation.standings.leader and gain < price * _LEADER_PREMIUM_FACTOR:
        reason = OfferReason.HELPS_LEADER
    else:
        reason = OfferReason.PROFITABLE
    rate = valuation.progress_per_point
    return OfferAdvice(reason, round(gain * rate), round(price * rate))


def offer_deals(valuation: ValuationModel) -> Iterator[PlayerCommand]:
    """Yield at most one offer of surplus stock.

    A trade is preferred, then a loan, then a gift that may influence a vote.
    """
    view, board, seat = valuation.view, valuation.board, valuation.seat
    private_state, batch = view.own_context.private_state, board.tuning.batch
    if (board.turn + private_state.strategy_seed) % _OFFER_INTERVAL_TURNS or any(
        offer.seat == seat for offer in view.offers
    ):
        return
    for material, stock in private_state.stocks.items():
        surplus = min(2 * batch, int(stock - valuation.demand.get(material, 0)))
        if surplus < 3:
            continue
        consumers = [
            rival
            for rival in valuation.standings.ranking[1:]
            if _uses_material(valuation, rival, material)
        ]
        if consumers := [rival for rival in consumers if rival != seat]:
            offer = _build_best_offer(valuation, valuation.rng.choice(consumers), material, surplus)
            if offer and not (
                find_deal_violation(view.own_context, offer.kind, offer.to)
                or find_emergent_gain_violation(board, offer)
            ):
                yield offer
                return


def _uses_material(valuation: ValuationModel, seat: int, material: int) -> bool:
    """Return True if one of the two best Breakthroughs of `seat` consumes `material`."""
    board = valuation.board
    known = [board.innovations[innovation_id] for innovation_id in board.projects[seat].levels]
    breakthroughs = [
        innovation for innovation in known if Effect.BREAKTHROUGH in innovation.effects
    ]
    return any(
        material in innovation.materials
        for innovation in sorted(breakthroughs, key=lambda innovation: -innovation.share)[:2]
    )


def _build_best_offer(
    valuation: ValuationModel, to: int, material: int, surplus: int
) -> OfferDeal | None:
    """Build the first applicable offer of the surplus (trade, loan, gift), or return None."""
    board, seat, give = valuation.board, valuation.seat, {material: surplus}
    for needed_material in valuation.demand:
        if needed_material != material and board.projects[to].production.get(needed_material):
            fair_amount = (
                surplus
                * valuation.compute_unit_cost([material])
                / valuation.compute_unit_cost([needed_material])
            )
            take = {needed_material: max(1, min(board.tuning.batch - 1, int(fair_amount / 2)))}
            return OfferDeal(seat=seat, kind=DealKind.TRADE, to=to, give=give, take=take)
    if material in valuation.demand and valuation.standings.turns_left > _LOAN_TURNS + 1:
        repayment, due = {material: surplus + max(1, surplus // 5)}, board.turn + _LOAN_TURNS
        return OfferDeal(seat=seat, kind=DealKind.LOAN, to=to, give=give, take=repayment, due=due)
    if (
        valuation.pending_designs
        and surplus >= board.tuning.batch
        and material not in valuation.demand
    ):
        return OfferDeal(seat=seat, kind=DealKind.GIFT, to=to, give=give)
    return None
