"""Candidate actions that acquire materials and innovations, and naming of designs."""

from collections.abc import Iterable
from itertools import chain, combinations

from engine.countdown.computer.budget import CandidateAction
from engine.countdown.computer.economy import ValuationModel, is_suitable_for
from engine.countdown.mechanics.action_validation import find_action_violation
from engine.countdown.mechanics.arithmetic import scale_price
from engine.countdown.mechanics.designs import (
    build_design_key,
    compute_innovation_rating,
    compute_innovation_stats,
    find_invention_limit_violation,
    find_rejection_limit_violation,
    list_used_names,
)
from engine.countdown.mechanics.prices import (
    compute_action_price,
    compute_design_base_price,
    compute_required_materials,
    get_domain_rates,
)
from engine.countdown.mechanics.text_validation import choose_unique_name
from engine.countdown.model.enums import (
    Action,
    ActionType,
    Design,
    Effect,
    InnovationDesign,
    MaterialDesign,
    P,
)
from engine.countdown.model.limits import MAX_RESEARCH
from engine.countdown.model.public_state import Innovation

_PIRACY_RISK_FACTOR = 1.3


def build_candidate(valuation: ValuationModel, action: Action, value: float) -> CandidateAction:
    """Return a candidate for `action`, whose subject exists or is being researched."""
    context = valuation.context
    research = context.private_state.find_research(action)
    remaining_price = compute_action_price(context, action) - (research.progress if research else 0)
    payment_count = (not research or not research.begun) + (remaining_price <= valuation.points)
    materials = {
        material: amount * payment_count
        for material, amount in compute_required_materials(context, action).items()
        if payment_count
    }
    return CandidateAction(value, action, remaining_price, materials, allows_partial_funding=True)


def build_design_candidate(
    valuation: ValuationModel, design: Design, value: float
) -> CandidateAction:
    """Return a candidate that researches `design`, which is named once it is selected."""
    research_price = scale_price(
        compute_design_base_price(valuation.board, design),
        get_domain_rates(valuation.context).research,
    )
    if isinstance(design, MaterialDesign):
        return CandidateAction(
            value,
            Action(ActionType.RESEARCH_MATERIAL),
            research_price,
            {},
            design,
            allows_partial_funding=True,
        )
    amount = compute_innovation_rating(valuation.board, design.materials) * (
        1 + (research_price <= valuation.points)
    )
    materials = dict.fromkeys(design.materials, amount)
    return CandidateAction(
        value,
        Action(ActionType.RESEARCH_INNOVATION),
        research_price,
        materials,
        design,
        allows_partial_funding=True,
    )


def has_research_capacity(valuation: ValuationModel) -> bool:
    """Return True if more research can start, with a margin for the rest of the plan."""
    return len(valuation.context.private_state.research) + 5 <= MAX_RESEARCH


def can_start_design(valuation: ValuationModel, kind: type[Design]) -> bool:
    """Return True if the project should consider a new design of type `kind`.

    It does not when a limit is reached, or within four turns of its second failed vote in a row.
    """
    board = valuation.board
    if not has_research_capacity(valuation) or find_invention_limit_violation(board, kind):
        return False
    if kind is InnovationDesign and find_rejection_limit_violation(valuation.context):
        return False
    recent_results = [
        result for result in board.vote_results if result.proposal.creator == valuation.seat
    ][-2:]
    was_rejected_twice = len(recent_results) == 2 and not any(
        result.passed for result in recent_results
    )
    return not was_rejected_twice or board.turn - recent_results[-1].proposal.closes > 4


def is_new_design(valuation: ValuationModel, design: InnovationDesign) -> bool:
    """Return True unless `design` is introduced, up for a vote, rejected or being researched."""
    return build_design_key(design) not in valuation.known_design_keys


def compute_research_cost(valuation: ValuationModel, rating: int, unit_cost: float) -> float:
    """Return the action points to research an innovation, including both payments."""
    return (
        scale_price(rating**2, get_domain_rates(valuation.context).research)
        + 2 * rating * unit_cost
    )


def find_cheapest_copy_action(
    valuation: ValuationModel, innovation: Innovation
) -> tuple[float, Action] | None:
    """Return (cost, action) for the cheaper of pirating and researching `innovation`.

    Return None if neither is possible.
    """
    context, options = valuation.context, []
    pirate_action = Action(ActionType.PIRATE, None, None, innovation.id)
    if valuation.can_use_espionage and not find_action_violation(context, pirate_action):
        options.append(
            (compute_action_price(context, pirate_action) * _PIRACY_RISK_FACTOR, pirate_action)
        )
    research_action = Action(ActionType.RESEARCH_INNOVATION, None, None, innovation.id)
    if has_research_capacity(valuation) and not find_action_violation(context, research_action):
        unit_cost = valuation.compute_unit_cost(innovation.materials)
        options.append(
            (compute_research_cost(valuation, innovation.rating, unit_cost), research_action)
        )
    return min(options, default=None)


def plan_effect_acquisition(
    valuation: ValuationModel, effect: Effect, value: float, max_cost: float
) -> list[CandidateAction]:
    """Return the cheapest candidate that copies or invents an innovation with `effect`.

    The list is empty if it would cost over `max_cost` points or one is already in progress.
    """
    board = valuation.board
    queued_innovations = [
        order.action.innovation for order in valuation.context.private_state.queue
    ]
    if not board.materials or any(effect in design.effects for design in valuation.pending_designs):
        return []
    options: list[tuple[float, CandidateAction]] = []
    for innovation in board.innovations.values():
        if is_suitable_for(board, innovation, effect):
            if innovation.id in queued_innovations:
                return []
            if copy_option := find_cheapest_copy_action(valuation, innovation):
                options.append(
                    (
                        copy_option[0] + valuation.compute_use_cost(innovation),
                        build_candidate(valuation, copy_option[1], value),
                    )
                )
    if can_start_design(valuation, InnovationDesign) and (
        design := _find_cheapest_new_design(valuation, effect)
    ):
        rating = compute_innovation_rating(board, design.materials)
        unit_cost = valuation.compute_unit_cost(design.materials)
        delayed_cost = 1.5 * (
            compute_research_cost(valuation, rating, unit_cost) + rating * (1 + unit_cost)
        )
        options.append((delayed_cost, build_design_candidate(valuation, design, value)))
    outlay, candidate = min(options, key=lambda option: option[0], default=(0, None))
    return [candidate] if candidate and outlay <= max_cost else []


def _find_cheapest_new_design(valuation: ValuationModel, effect: Effect) -> InnovationDesign | None:
    """Return the cheapest new design that is suitable for `effect`, or None.

    It has one material, or two for a Boost that is nearly usable and whose tier needs both.
    """
    board = valuation.board
    min_tier = board.tuning.post_human_tier if effect is Effect.BOOST else 1
    materials = sorted(board.materials, key=valuation.batch_prices.__getitem__)
    material_sets: Iterable[tuple[int, ...]] = combinations(materials, 1)
    if effect is Effect.BOOST and max(valuation.context.project.ratings) >= P - 1 - min_tier:
        material_sets = chain(material_sets, combinations(materials, 2))
    for material_set in material_sets:
        design = InnovationDesign("", "", material_set, (effect,))
        tier = compute_innovation_stats(board, design.materials, 1).tier
        if tier >= min_tier and is_new_design(valuation, design):
            return design
    return None


def assign_name(valuation: ValuationModel, design: Design, taken_names: list[str]) -> Design:
    """Return `design` with a generated name that is neither in use nor in `taken_names`."""
    rng, taken_names = valuation.rng, taken_names + list_used_names(valuation.context)
    vocabulary = valuation.context.board.effective_vocabulary
    if isinstance(design, MaterialDesign):
        name = choose_unique_name(
            (vocabulary.generate_material_name(rng) for _ in range(5)), taken_names
        )
        return MaterialDesign(name, "", design.power, design.traits)
    candidate_names = (
        vocabulary.generate_innovation_name(rng, design.effects[0]) for _ in range(5)
    )
    return InnovationDesign(
        choose_unique_name(candidate_names, taken_names), "", design.materials, design.effects
    )
