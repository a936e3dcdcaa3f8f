"""Action prices. A base price is a .com project's price before material traits."""

from collections.abc import Sequence

from engine.countdown.mechanics.arithmetic import (
    compute_percentage,
    compute_trait_adjustment,
    scale_price,
)
from engine.countdown.mechanics.designs import compute_innovation_rating
from engine.countdown.mechanics.proposed_materials import get_material_design
from engine.countdown.mechanics.ratings import compute_missing_progress, resolve_attribute
from engine.countdown.model.enums import (
    Action,
    ActionType,
    Design,
    Domain,
    MaterialAmounts,
    MaterialDesign,
    Trait,
)
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.public_state import Innovation, PublicState
from engine.countdown.model.tuning import BalanceConfig, DomainRates


def get_domain_rates(context: ProjectContext) -> DomainRates:
    """Return the price percentages of the project's domain."""
    return context.board.tuning.rates[context.project.domain]


def compute_material_research_base(tuning: BalanceConfig, power: int) -> int:
    """Return the base price of researching a material with `power`."""
    return (power + tuning.material_research_offset) ** 2


def compute_design_base_price(board: PublicState, design: Design) -> int:
    """Return the base price of researching `design`."""
    if isinstance(design, MaterialDesign):
        return compute_material_research_base(board.tuning, design.power)
    return compute_innovation_rating(board, design.materials) ** 2


def compute_batch_base_price(tuning: BalanceConfig, power: int) -> int:
    """Return the base price of one batch of a material with `power`."""
    return tuning.batch_price + tuning.batch_price_per_power * power


def _compute_batch_price(tuning: BalanceConfig, power: int, traits: Sequence[Trait]) -> int:
    """Return the base price of one batch, adjusted for the Volatile or Renewable trait."""
    base_price = compute_batch_base_price(tuning, power)
    return base_price + compute_trait_adjustment(base_price, traits, Trait.VOLATILE)


def compute_produce_price(context: ProjectContext, power: int, traits: Sequence[Trait]) -> int:
    """Return the project's price to produce one batch with `power` and `traits`."""
    return scale_price(
        _compute_batch_price(context.board.tuning, power, traits),
        get_domain_rates(context).production,
    )


def compute_procure_price(tuning: BalanceConfig, power: int, traits: Sequence[Trait]) -> int:
    """Return the price to procure one batch with `power` and `traits`, in any domain."""
    return scale_price(_compute_batch_price(tuning, power, traits), tuning.procure_percent)


def compute_raise_production_price(
    tuning: BalanceConfig, rate: int, power: int, traits: Sequence[Trait], target_rating: int
) -> int:
    """Return the price of the production step to `target_rating`, at `rate` percent."""
    base_price = target_rating * (power + tuning.raise_offset)
    return scale_price(
        base_price + compute_trait_adjustment(base_price, traits, Trait.DIFFICULT), rate
    )


def compute_improve_price(context: ProjectContext, rating: int, target_level: int) -> int:
    """Return the project's price to raise an innovation of `rating` to `target_level`."""
    return scale_price(
        scale_price(target_level * rating**2, context.board.tuning.improve_percent),
        get_domain_rates(context).research,
    )


def compute_use_price(context: ProjectContext, rating: int) -> int:
    """Return the action points for one use of an innovation of `rating`.

    A use also consumes this many points of each linked material.
    """
    domain, rates = context.project.domain, context.board.tuning.rates
    base_price = rating + context.board.tuning.use_offset
    price = scale_price(base_price, rates[domain].utilization)
    if domain is not Domain.EDU:
        return price
    # Its discount is "significant" (§2.1.4), so it exceeds the plain ones after rounding too.
    plain_rate = min(rates[Domain.MIL].utilization, rates[Domain.GOV].utilization)
    return max(1, min(price, scale_price(base_price, plain_rate) - 1))


def compute_shield_strength(tuning: BalanceConfig, share: int) -> int:
    """Return the defense that a Shield effect of magnitude `share` gives."""
    return compute_percentage(share, tuning.shield_percent)


def compute_stabilize_price(board: PublicState, bought_this_turn: int = 0) -> int:
    """Return the price of the next Stabilize, which rises with each second bought."""
    bought = bought_this_turn + (board.doomsday.bought if board.doomsday else 0)
    return board.tuning.stabilize_price + board.tuning.stabilize_rise * bought


def compute_hasten_reward(board: PublicState, potency: int = 100) -> int:
    """Return the progress for a Hasten of any tier. It grows as midnight approaches."""
    clock_seconds = board.doomsday.seconds if board.doomsday else 0
    reward = compute_percentage(clock_seconds**2, board.tuning.hasten_reward_percent)
    return compute_percentage(reward, potency)


def compute_attack_strength(board: PublicState, action: Action) -> int:
    """Return the strength that is compared with the target's defense.

    For espionage this is the base price of `action`; a Disrupt derives it from its magnitude.
    """
    tuning = board.tuning
    if action.innovation is not None:
        innovation = board.innovations[action.innovation]
        if action.kind is ActionType.PIRATE:
            return scale_price(innovation.rating**2, tuning.pirate_percent)
        return compute_shield_strength(tuning, innovation.share) or 1
    if action.material is None or action.target is None:
        return tuning.spy_price
    material = board.materials[action.material]
    if action.kind is ActionType.STEAL:
        return compute_batch_base_price(tuning, material.power)
    target = board.projects[action.target]
    rate, production_rating = (
        tuning.rates[target.domain].production,
        target.production.get(material.id, 0),
    )
    return compute_raise_production_price(
        tuning, rate, material.power, material.traits, production_rating
    )


def compute_action_price(context: ProjectContext, action: Action) -> int:
    """Return the action points for one execution of `action`, ignoring banked points.

    `action` must be valid. For Develop this is the progress missing for the next step; for Guard
    and Overcome it is 1.
    """
    board, kind = context.board, action.kind
    if kind is ActionType.DEVELOP and action.attribute is not None:
        return compute_missing_progress(context, resolve_attribute(context, action.attribute))
    if kind in (ActionType.SPY, ActionType.STEAL, ActionType.SABOTAGE, ActionType.PIRATE):
        return scale_price(
            compute_attack_strength(board, action), get_domain_rates(context).espionage
        )
    if action.material is not None:
        return _compute_material_action_price(context, kind, action.material)
    if action.innovation is not None:
        return _compute_innovation_action_price(context, kind, board.innovations[action.innovation])
    if (research := context.private_state.find_research(action)) and research.design:
        return scale_price(
            compute_design_base_price(board, research.design), get_domain_rates(context).research
        )
    return compute_stabilize_price(board) if kind is ActionType.STABILIZE else 1


def _compute_material_action_price(
    context: ProjectContext, kind: ActionType, material_id: int
) -> int:
    """Return the point price to produce, procure, raise production of or research a material."""
    tuning, material = context.board.tuning, get_material_design(context.board, material_id)
    if kind is ActionType.PRODUCE:
        return compute_produce_price(context, material.power, material.traits)
    if kind is ActionType.PROCURE:
        return compute_procure_price(tuning, material.power, material.traits)
    if kind is ActionType.RAISE_PRODUCTION:
        target_rating = context.project.production.get(material_id, 0) + 1
        return compute_raise_production_price(
            tuning,
            get_domain_rates(context).production,
            material.power,
            material.traits,
            target_rating,
        )
    return scale_price(
        compute_material_research_base(tuning, material.power), get_domain_rates(context).research
    )


def _compute_innovation_action_price(
    context: ProjectContext, kind: ActionType, innovation: Innovation
) -> int:
    """Return the point price to utilize, improve or otherwise learn `innovation`, by `kind`."""
    if kind is ActionType.UTILIZE:
        return compute_use_price(context, innovation.rating)
    if kind is ActionType.IMPROVE:
        return compute_improve_price(
            context, innovation.rating, context.project.levels.get(innovation.id, 0) + 1
        )
    return scale_price(innovation.rating**2, get_domain_rates(context).research)


def compute_required_materials(context: ProjectContext, action: Action) -> MaterialAmounts:
    """Return the materials for one use, or for each of the two research payments."""
    if action.kind not in (ActionType.UTILIZE, ActionType.RESEARCH_INNOVATION):
        return {}
    if action.innovation is not None:
        innovation = context.board.innovations[action.innovation]
        rating = innovation.rating
        amount = compute_use_price(context, rating) if action.kind is ActionType.UTILIZE else rating
        return dict.fromkeys(innovation.materials, amount)
    research = context.private_state.find_research(action)
    if not research or not research.design or isinstance(research.design, MaterialDesign):
        return {}
    materials = research.design.materials
    return dict.fromkeys(materials, compute_innovation_rating(context.board, materials))
