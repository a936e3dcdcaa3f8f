"""Validation and derived values of designs (§5.1, §5.3, §5.4, §6.1)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.countdown.mechanics.arithmetic import (
    TRAIT_PERCENT,
    compute_percentage,
    divide_half_up,
    scale_price,
)
from engine.countdown.mechanics.proposed_materials import get_material_design, is_proposed
from engine.countdown.mechanics.ratings import compute_current_ratings
from engine.countdown.mechanics.text_validation import clean_description, clean_name, is_name_taken
from engine.countdown.model.enums import (
    OPPOSITE_BONUS,
    TIERED_EFFECTS,
    Design,
    Effect,
    InnovationDesign,
    MaterialDesign,
    Trait,
)
from engine.countdown.model.limits import (
    MAX_EFFECTS,
    MAX_INNOVATIONS,
    MAX_LINKED_MATERIALS,
    MAX_MATERIALS,
    MAX_POWER,
    MAX_REJECTED_INNOVATIONS,
)
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.public_state import Innovation, PublicState
from engine.countdown.model.violations import (
    Violation,
    ViolationCode,
    check_range,
    create_violation,
    raise_if_violation,
)
from engine.game import RuleViolationError

type DesignKey = tuple[frozenset[int], frozenset[Effect]]


class InnovationStats(NamedTuple):
    """An innovation's rating, magnitude per effect (`share`) and tier."""

    rating: int
    share: int
    tier: int


def compute_innovation_rating(board: PublicState, materials: Sequence[int]) -> int:
    """Return the mean power of `materials`, rounded up, plus their count."""
    total_power = sum(get_material_design(board, material).power for material in materials)
    return -(-total_power // len(materials)) + len(materials)


def compute_innovation_stats(
    board: PublicState, materials: Sequence[int], effect_count: int
) -> InnovationStats:
    """Return the stats of an innovation with `materials` and `effect_count` effects."""
    tuning = board.tuning
    rating = compute_innovation_rating(board, materials)
    magnitude = tuning.magnitude * rating**2
    share = divide_half_up(
        compute_percentage(magnitude, compute_potency(board, materials)), effect_count
    )
    # A tier is too coarse for 20%, so potency changes a tiered effect's duration or seconds.
    tier = 1 + divide_half_up(magnitude, effect_count) // tuning.tier_size
    return InnovationStats(rating, share, min(tuning.top_tier, tier))


def compute_potency(board: PublicState, materials: Sequence[int]) -> int:
    """Return the effectiveness in percent that the Potent and Weak `materials` give."""
    traits = [
        trait for material in materials for trait in get_material_design(board, material).traits
    ]
    return 100 + TRAIT_PERCENT * (traits.count(Trait.POTENT) - traits.count(Trait.WEAK))


def compute_effect_turns(board: PublicState, materials: Sequence[int], effect: Effect) -> int:
    """Return the duration of a Boost or Disrupt that is made from `materials`.

    Each Potent or Weak material changes it by a rounded 20%, and by at least one turn.
    """
    turns = board.tuning.boost_turns if effect is Effect.BOOST else board.tuning.disrupt_turns
    potent_count = (compute_potency(board, materials) - 100) // TRAIT_PERCENT
    return max(1, turns + potent_count * scale_price(turns, TRAIT_PERCENT))


def build_design_key(design: InnovationDesign | Innovation) -> DesignKey:
    """Return a key that is equal for the same materials and effects, in any order."""
    return frozenset(design.materials), frozenset(design.effects)


def is_same_design(first: InnovationDesign | Innovation, second: Design | Innovation) -> bool:
    """Return True if `second` is an innovation with the same design key as `first`."""
    return not isinstance(second, MaterialDesign) and (
        build_design_key(first) == build_design_key(second)
    )


def find_rejection_violation(board: PublicState, design: Design) -> Violation | None:
    """Return a violation if `design` is an innovation that was voted down (§6.1.3)."""
    if isinstance(design, InnovationDesign):
        for proposal in board.list_rejected_innovations():
            if is_same_design(design, proposal.design):
                return create_violation(ViolationCode.VOTED_DOWN, proposal=proposal.id)
    return None


def find_rejection_limit_violation(context: ProjectContext) -> Violation | None:
    """Return a violation if the project has had `MAX_REJECTED_INNOVATIONS` voted down."""
    seat, results = context.project.seat, context.board.vote_results
    rejection_count = sum(
        result.is_rejected_innovation for result in results if result.proposal.creator == seat
    )
    if rejection_count >= MAX_REJECTED_INNOVATIONS:
        return create_violation(ViolationCode.TOO_MANY_REJECTIONS, limit=MAX_REJECTED_INNOVATIONS)
    return None


def compute_max_power(context: ProjectContext) -> int:
    """Return the highest material power that the project may research."""
    return min(MAX_POWER, max(compute_current_ratings(context.board, context.project)))


def find_effect_violation(board: PublicState, effect: Effect) -> Violation | None:
    """Return a violation if `effect` needs a Challenge that is not active, else None."""
    if effect in (Effect.HASTEN, Effect.DELAY) and not board.doomsday:
        return create_violation(ViolationCode.NO_DOOMSDAY_CLOCK)
    if effect is Effect.BREACH and not board.is_impeded:
        return create_violation(ViolationCode.NO_IMPEDIMENT)
    return None


def find_invention_limit_violation(board: PublicState, kind: type[Design]) -> Violation | None:
    """Return a violation if the game is at its limit for designs of type `kind`.

    Open proposals count toward the limit.
    """
    introduced, limit = (
        (len(board.materials), MAX_MATERIALS)
        if kind is MaterialDesign
        else (len(board.innovations), MAX_INNOVATIONS)
    )
    proposed = sum(isinstance(proposal.design, kind) for proposal in board.proposals.values())
    return (
        create_violation(ViolationCode.CATALOG_FULL, limit=limit)
        if introduced + proposed >= limit
        else None
    )


def validate_material_design(context: ProjectContext, power: int, traits: Sequence[Trait]) -> None:
    """Raise `RuleViolationError` unless the project may design `power` with `traits`."""
    check_range("power", power, 1, MAX_POWER)
    if power > (limit := compute_max_power(context)):
        raise RuleViolationError(ViolationCode.POWER_TOO_HIGH, limit=limit)
    _check_distinct("traits", traits)
    for limitation, bonus in OPPOSITE_BONUS.items():
        if limitation in traits and bonus in traits:
            raise RuleViolationError(ViolationCode.TRAITS_CLASH, first=limitation, second=bonus)
    limitations = sum(trait in OPPOSITE_BONUS for trait in traits)
    if limitations != (bonuses := len(traits) - limitations):
        raise RuleViolationError(
            ViolationCode.TRAITS_UNBALANCED, limitations=limitations, bonuses=bonuses
        )


def validate_innovation_design(
    board: PublicState, materials: Sequence[int], effects: Sequence[Effect]
) -> None:
    """Raise `RuleViolationError` unless `materials` and `effects` form a valid design."""
    check_range("materials", len(materials), 1, MAX_LINKED_MATERIALS)
    check_range("effects", len(effects), 1, MAX_EFFECTS)
    _check_distinct("materials", materials)
    _check_distinct("effects", effects)
    if not all(
        material in board.materials or is_proposed(board, material) for material in materials
    ):
        raise RuleViolationError(ViolationCode.NO_SUCH_MATERIAL)
    if len(tiered_effects := [effect for effect in effects if effect in TIERED_EFFECTS]) > 1:
        raise RuleViolationError(
            ViolationCode.EFFECTS_CLASH, first=tiered_effects[0], second=tiered_effects[1]
        )
    for effect in effects:
        raise_if_violation(find_effect_violation(board, effect))
    design = InnovationDesign("", "", tuple(materials), tuple(effects))
    raise_if_violation(find_rejection_violation(board, design))


def validate_design(context: ProjectContext, design: Design) -> Design:
    """Return `design` with normalized text, or raise `RuleViolationError`.

    Its name is not compared with rivals' private research, which would reveal that research.
    """
    name, description = clean_name(design.name), clean_description(design.description)
    if isinstance(design, InnovationDesign):
        validate_innovation_design(context.board, design.materials, design.effects)
        raise_if_violation(find_rejection_limit_violation(context))
    else:
        validate_material_design(context, design.power, design.traits)
    raise_if_violation(find_invention_limit_violation(context.board, type(design)))
    for proposal in context.board.list_rejected_innovations():
        if is_name_taken(name, [proposal.design.name]):
            raise RuleViolationError(ViolationCode.VOTED_DOWN, proposal=proposal.id)
    if is_name_taken(name, list_used_names(context)):
        raise RuleViolationError(ViolationCode.NAME_TAKEN)
    return replace(design, name=name, description=description)


def list_used_names(context: ProjectContext) -> list[str]:
    """Return the names of all public inventions and of the project's own drafts."""
    draft_names = [
        research.design.name for research in context.private_state.research if research.design
    ]
    return context.board.list_invention_names() + draft_names


def _check_distinct(field: str, choices: Sequence[object]) -> None:
    """Raise a REPEATED_CHOICE violation for `field` if `choices` contains a duplicate."""
    if len(set(choices)) < len(choices):
        raise RuleViolationError(ViolationCode.REPEATED_CHOICE, field=field)
