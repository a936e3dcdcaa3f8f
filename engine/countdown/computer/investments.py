"""Evaluation of research, improvement and production against immediate spending."""

from collections.abc import Iterator

from engine.countdown.computer.budget import URGENT_VALUE, CandidateAction
from engine.countdown.computer.economy import (
    EXPECTED_GROWTH_FACTOR,
    ValuationModel,
    has_harmful_effect,
)
from engine.countdown.computer.investment_return import (
    LOOKAHEAD_LEVELS,
    Investment,
    InvestmentReturn,
    compute_return,
    evaluate_investment,
)
from engine.countdown.computer.research import (
    build_candidate,
    build_design_candidate,
    can_start_design,
    compute_research_cost,
    find_cheapest_copy_action,
    has_research_capacity,
    is_new_design,
)
from engine.countdown.mechanics.action_validation import find_action_violation
from engine.countdown.mechanics.arithmetic import (
    compute_percentage,
    compute_trait_adjustment,
    scale_price,
)
from engine.countdown.mechanics.designs import compute_innovation_stats, compute_max_power
from engine.countdown.mechanics.prices import (
    compute_action_price,
    compute_material_research_base,
    compute_procure_price,
    compute_produce_price,
    compute_use_price,
    get_domain_rates,
)
from engine.countdown.model.enums import (
    RESEARCH_ACTIONS,
    Action,
    ActionType,
    Design,
    Domain,
    Effect,
    InnovationDesign,
    MaterialDesign,
    Trait,
)
from engine.countdown.model.limits import MAX_LEVEL, MAX_LINKED_MATERIALS, VOTING_TURNS

_MULTI_TURN_ACTION_TYPES = frozenset(
    {ActionType.IMPROVE, ActionType.RAISE_PRODUCTION, ActionType.PIRATE}
)
_MAX_EVALUATED_INNOVATIONS = 5
"""How many of the strongest innovations are evaluated, besides those in use."""
_OPEN_SOURCE_SURPLUS_FACTOR = 0.4
"""Scales a .org project's surplus from inventing, because its rivals get the result free."""
_LICENSE_NET_YIELD = 0.7
"""The fraction of a license's yield that its holder is assumed to keep after fees."""

_InvestmentOption = tuple[InvestmentReturn, Action | Design]


def list_started_actions(valuation: ValuationModel) -> list[CandidateAction]:
    """Return candidates for the queued investments that are already in progress.

    Research that needs materials gets the highest priority.
    """
    context, candidates = valuation.context, []
    for order in context.private_state.queue:
        kind = order.action.kind
        is_started = kind in RESEARCH_ACTIONS or (kind in _MULTI_TURN_ACTION_TYPES and order.banked)
        if is_started and not find_action_violation(context, order.action):
            candidate = build_candidate(valuation, order.action, 1.5 * valuation.progress_per_point)
            if candidate.materials:
                candidate.value = URGENT_VALUE
            candidates.append(candidate)
    return candidates


def list_new_investments(
    valuation: ValuationModel, committed: list[CandidateAction]
) -> list[CandidateAction]:
    """Return the best new Breakthrough and production investments.

    Actions that are already in `committed` are excluded. If those cost over half of the turn's
    points, only production investments are returned.
    """
    committed_actions = [candidate.action for candidate in committed]
    candidates = [
        candidate
        for candidate in _list_production_upgrades(valuation)
        if candidate.action not in committed_actions
    ]
    if sum(candidate.price for candidate in committed) > valuation.points / 2:
        return candidates
    can_research_material = has_research_capacity(valuation) and all(
        action.kind is not ActionType.RESEARCH_MATERIAL for action in committed_actions
    )
    error, uniform = valuation.strategy.error, valuation.rng.uniform
    options = [
        (estimate.surplus * (1 + uniform(-error, error)), estimate.value, choice)
        for estimate, choice in _iterate_investment_options(valuation, can_research_material)
        if estimate.surplus > 0 and choice not in committed_actions
    ]
    options.sort(key=lambda option: option[0])
    # Materials and innovations are researched concurrently, so take the best of each.
    best = {_is_material_research(choice): (choice, value) for _, value, choice in options}
    for choice, value in best.values():
        if isinstance(choice, Action):
            candidates.append(build_candidate(valuation, choice, value))
        else:
            candidates.append(build_design_candidate(valuation, choice, value))
    return candidates


def _is_material_research(choice: Action | Design) -> bool:
    """Return whether `choice` researches an existing material or designs a new one."""
    if isinstance(choice, Action):
        return choice.kind is ActionType.RESEARCH_MATERIAL
    return isinstance(choice, MaterialDesign)


def _list_production_upgrades(valuation: ValuationModel) -> list[CandidateAction]:
    """List the two best RAISE_PRODUCTION candidates for materials produced below demand."""
    candidates = []
    point_value = (
        valuation.progress_per_point
        * valuation.compute_payback_turns(1)
        * valuation.strategy.production_weight
    )
    for material, demand in valuation.demand.items():
        if (
            valuation.can_produce_material(material)
            and valuation.context.project.production[material] < demand
        ):
            action = Action(ActionType.RAISE_PRODUCTION, None, material)
            saving = valuation.compute_unit_cost([material]) * point_value
            candidates.append(
                build_candidate(
                    valuation, action, saving / compute_action_price(valuation.context, action)
                )
            )
    return sorted(candidates, key=lambda candidate: -candidate.value)[:2]


def _iterate_supply_options(
    valuation: ValuationModel, materials: tuple[int, ...], can_research_material: bool
) -> Iterator[tuple[float, int, Action | None]]:
    """Yield (unit cost, research price, research action) per way to obtain `materials`."""
    unit_cost = valuation.compute_unit_cost(materials)
    yield unit_cost, 0, None
    unknown_material = next(
        (
            material_id
            for material_id in materials
            if not valuation.can_produce_material(material_id)
        ),
        None,
    )
    if unknown_material and can_research_material and valuation.can_produce:
        material = valuation.board.materials[unknown_material]
        action = Action(ActionType.RESEARCH_MATERIAL, None, unknown_material)
        produce_cost = compute_produce_price(valuation.context, material.power, material.traits)
        saving = (
            valuation.batch_prices[unknown_material] - produce_cost
        ) / valuation.board.tuning.batch
        yield unit_cost - saving, compute_action_price(valuation.context, action), action


def _iterate_investment_options(
    valuation: ValuationModel, can_research_material: bool
) -> Iterator[_InvestmentOption]:
    """Yield options for existing innovations, material research and, at random, new designs."""
    yield from _evaluate_existing_innovations(valuation, can_research_material)
    if can_research_material:
        yield from _evaluate_material_research(valuation)
    if valuation.rng.random() >= valuation.strategy.design_probability:
        return
    if can_start_design(valuation, InnovationDesign):
        yield from _evaluate_new_innovations(valuation, can_research_material)
    if can_research_material and can_start_design(valuation, MaterialDesign):
        yield from _evaluate_new_materials(valuation)


def _evaluate_existing_innovations(
    valuation: ValuationModel, can_research_material: bool
) -> Iterator[_InvestmentOption]:
    """Yield options to improve or copy an innovation, or to research its material."""
    context = valuation.context
    innovations = [
        innovation
        for innovation in valuation.board.innovations.values()
        if Effect.BREAKTHROUGH in innovation.effects and not has_harmful_effect(innovation)
    ]
    innovations.sort(key=lambda innovation: -innovation.share / len(innovation.materials))
    for index, innovation in enumerate(innovations):
        if (
            index >= _MAX_EVALUATED_INNOVATIONS
            and innovation.id not in valuation.active_innovation_ids
        ):
            continue
        rating, share, level = (
            innovation.rating,
            innovation.share,
            context.project.levels.get(innovation.id, 0),
        )
        uses, is_active = (
            context.get_effective_level(innovation.id),
            innovation.id in valuation.active_innovation_ids,
        )
        if not is_active and share * (uses + LOOKAHEAD_LEVELS + 1) < valuation.displacement_cost:
            continue
        loss, added_uses = (0.0, 0) if is_active else (valuation.displacement_cost, uses)
        # It is licensed, and an own copy would only replace the licensed uses.
        if is_active and not level:
            cost_per_use = valuation.compute_use_cost(innovation)
            efficiency = share * (1 + valuation.board.tuning.support_percent / 100) / cost_per_use
            loss = (
                valuation.compute_reallocation_gain(efficiency, uses * cost_per_use)
                * _LICENSE_NET_YIELD
            )
        for unit_cost, outlay, research_action in _iterate_supply_options(
            valuation, innovation.materials, can_research_material and not is_active
        ):
            if share <= valuation.marginal_rates[0][0] * compute_use_price(context, rating) * (
                1 + unit_cost
            ):
                continue
            if level and level >= uses and (research_action or level < MAX_LEVEL):
                investment = Investment(rating, share, unit_cost, outlay, loss, added_uses, level)
                yield (
                    evaluate_investment(valuation, investment),
                    research_action or Action(ActionType.IMPROVE, None, None, innovation.id),
                )
            elif not level and (copy_option := find_cheapest_copy_action(valuation, innovation)):
                investment = Investment(rating, share, unit_cost, outlay + copy_option[0], loss)
                yield evaluate_investment(valuation, investment), research_action or copy_option[1]


def _evaluate_material_research(valuation: ValuationModel) -> Iterator[_InvestmentOption]:
    """Yield options to research a material that the project currently procures."""
    for material, demand in valuation.demand.items():
        for unit_cost, outlay, research_action in _iterate_supply_options(
            valuation, (material,), can_research_material=True
        ):
            if research_action:
                saved = (
                    valuation.compute_unit_cost([material]) - unit_cost
                ) * demand / EXPECTED_GROWTH_FACTOR + unit_cost
                gain = saved * valuation.progress_per_point * valuation.compute_payback_turns(1)
                yield compute_return(valuation, gain, outlay), research_action


def _evaluate_new_innovations(
    valuation: ValuationModel, can_research_material: bool
) -> Iterator[_InvestmentOption]:
    """Yield the return and first step of new Breakthrough designs on high-power materials."""
    board = valuation.board
    surplus_factor = (
        _OPEN_SOURCE_SURPLUS_FACTOR if valuation.context.project.domain is Domain.ORG else 1
    )
    ranked = sorted(
        board.materials.values(),
        key=lambda material: (-material.power, Trait.POTENT not in material.traits),
    )
    known_materials = [
        material.id for material in ranked if material.id in valuation.context.project.production
    ]
    material_sets = dict.fromkeys(
        (material_id,)
        for material_id in (*known_materials[:2], *(material.id for material in ranked[:2]))
    )
    for materials in (
        *material_sets,
        *(
            tuple(known_materials[:count])
            for count in range(2, MAX_LINKED_MATERIALS + 1)
            if known_materials[count - 1 :]
        ),
    ):
        design = InnovationDesign("", "", materials, (Effect.BREAKTHROUGH,))
        if not is_new_design(valuation, design):
            continue
        rating, share, _ = compute_innovation_stats(board, materials, 1)
        for unit_cost, outlay, research_action in _iterate_supply_options(
            valuation, materials, can_research_material
        ):
            total = outlay + compute_research_cost(valuation, rating, unit_cost)
            investment = Investment(
                rating, share, unit_cost, total, valuation.displacement_cost, delay=VOTING_TURNS
            )
            surplus, value = evaluate_investment(valuation, investment)
            yield InvestmentReturn(surplus * surplus_factor, value), research_action or design


def _evaluate_new_materials(valuation: ValuationModel) -> Iterator[_InvestmentOption]:
    """Yield material designs, each valued together with an innovation that uses it."""
    context, board, tuning = valuation.context, valuation.board, valuation.board.tuning
    proposed_powers = {
        proposal.creator: proposal.design.power
        for proposal in board.proposals.values()
        if isinstance(proposal.design, MaterialDesign)
    }
    if valuation.seat in proposed_powers:
        return
    max_power = max(
        [0, *proposed_powers.values(), *(material.power for material in board.materials.values())]
    )
    traits, limit = (
        valuation.rng.choice(valuation.strategy.trait_sets),
        compute_max_power(valuation.view.own_context),
    )
    for power in range(limit, 0, -2):
        if power <= max_power and not valuation.strategy.reserved_stock:
            return
        rating = power + 1
        share = compute_percentage(
            tuning.magnitude * rating**2, 100 - compute_trait_adjustment(100, traits, Trait.WEAK)
        )
        batch_price = compute_procure_price(tuning, power, traits)
        if valuation.can_produce:
            batch_price = compute_produce_price(context, power, traits)
        unit_cost = batch_price / tuning.batch
        outlay = scale_price(
            compute_material_research_base(tuning, power), get_domain_rates(context).research
        )
        total = outlay + compute_research_cost(valuation, rating, unit_cost)
        investment = Investment(
            rating, share, unit_cost, total, valuation.displacement_cost, delay=2 * VOTING_TURNS + 1
        )
        yield evaluate_investment(valuation, investment), MaterialDesign("", "", power, traits)
