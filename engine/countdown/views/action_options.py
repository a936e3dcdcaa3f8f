"""The actions available to a project and their prices, for menus and design forms."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from engine.countdown.mechanics import prices
from engine.countdown.mechanics.action_queue import find_queue_violation
from engine.countdown.mechanics.action_validation import (
    find_action_type_violation,
    find_action_violation,
    find_material_shortage,
    get_required_fields,
)
from engine.countdown.mechanics.arithmetic import scale_price
from engine.countdown.mechanics.designs import (
    compute_effect_turns,
    compute_innovation_stats,
    compute_potency,
    find_invention_limit_violation,
    find_rejection_limit_violation,
    validate_innovation_design,
    validate_material_design,
)
from engine.countdown.mechanics.proposed_materials import AWAITING_ACTIONS, list_material_ids
from engine.countdown.model.enums import (
    LOWEST_ATTRIBUTE,
    RESEARCH_ACTIONS,
    Action,
    ActionType,
    Effect,
    InnovationDesign,
    MaterialAmounts,
    MaterialDesign,
    Trait,
)
from engine.countdown.model.limits import MAX_RESEARCH
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.violations import Violation, ViolationCode, create_violation
from engine.countdown.views.view import View


class ActionOption(NamedTuple):
    """An action with its price and any reason why it is unavailable."""

    action: Action
    price: int
    """Action points for one execution; see `compute_action_price`."""
    materials: MaterialAmounts
    """For each use, or for each of the two payments of research."""
    violation: Violation | None
    """Why it cannot be queued, or None if it can."""
    shortage: Violation | None
    """The missing material, if it can be queued but current stocks do not cover it."""


class ActionTypeSummary(NamedTuple):
    """The availability and lowest price of one action type."""

    kind: ActionType
    min_price: int | None
    """The lowest price among its possible actions; None if only a new design is possible."""
    violation: Violation | None
    """Why no action of this type can be queued, or None if one can."""


def build_action_option(
    view: View, action: Action, replaced_action: Action | None = None
) -> ActionOption:
    """Return the price and availability of the well-formed `action`.

    The order for `replaced_action` is treated as absent from the queue.
    """
    context = view.own_context
    queued_actions = [
        order.action for order in context.private_state.queue if order.action != replaced_action
    ]
    violation = find_action_violation(context, action) or find_queue_violation(
        queued_actions, action
    )
    materials = prices.compute_required_materials(context, action)
    price = prices.compute_action_price(context, action)
    return ActionOption(
        action,
        price,
        materials,
        violation,
        find_material_shortage(context.private_state, materials),
    )


def list_action_options(view: View, kind: ActionType, **field_filters: int) -> list[ActionOption]:
    """Return an option for every action of type `kind`, whether available or not.

    `field_filters` restricts fields of the action, as in `target=3`.
    """
    return [
        build_action_option(view, action)
        for action in _iterate_actions(view.own_context, kind, field_filters)
    ]


def list_action_type_summaries(view: View) -> list[ActionTypeSummary]:
    """Return the lowest price, or the violation, of every action type."""
    return [_summarize_action_type(view, kind) for kind in ActionType]


def find_new_design_violation(view: View, kind: ActionType) -> Violation | None:
    """Return why no new design of research type `kind` can be started, or None."""
    context = view.own_context
    is_material = kind is ActionType.RESEARCH_MATERIAL
    if not is_material and not list_material_ids(context.board):
        return create_violation(ViolationCode.NO_SUCH_MATERIAL)
    if not is_material and (violation := find_rejection_limit_violation(context)):
        return violation
    if len(context.private_state.research) >= MAX_RESEARCH:
        return create_violation(ViolationCode.TOO_MUCH_RESEARCH, limit=MAX_RESEARCH)
    limit_violation = find_invention_limit_violation(
        context.board, MaterialDesign if is_material else InnovationDesign
    )
    return limit_violation or find_queue_violation(
        [order.action for order in context.private_state.queue], Action(kind)
    )


def _summarize_action_type(view: View, kind: ActionType) -> ActionTypeSummary:
    """Return the lowest price of a valid action of `kind`, or any violation preventing one."""
    context = view.own_context
    if violation := find_action_type_violation(context, kind):
        return ActionTypeSummary(kind, None, violation)
    queued_actions = [order.action for order in context.private_state.queue]
    min_prices: dict[tuple[int | None, ...], int] = {}
    for action in _iterate_actions(context, kind, {}):
        subject = (action.material, action.innovation)
        if kind in (ActionType.STEAL, ActionType.UTILIZE) and subject in min_prices:
            continue  # The price is the same for every target and attribute.
        if action_violation := find_action_violation(context, action) or find_queue_violation(
            queued_actions, action
        ):
            violation = (
                action_violation
                if not violation or action_violation.reason in _PREFERRED_VIOLATION_CODES
                else violation
            )
        else:
            price = prices.compute_action_price(context, action)
            min_prices[subject] = min(price, min_prices.get(subject, price))
    if min_prices:
        return ActionTypeSummary(kind, min(min_prices.values()), None)
    if kind in RESEARCH_ACTIONS:
        return ActionTypeSummary(kind, None, find_new_design_violation(view, kind))
    takes_innovation = "innovation" in get_required_fields(context.board, Action(kind))
    default_code = (
        ViolationCode.NO_SUCH_INNOVATION if takes_innovation else ViolationCode.NO_SUCH_MATERIAL
    )
    return ActionTypeSummary(kind, None, violation or create_violation(default_code))


_PREFERRED_VIOLATION_CODES = (
    ViolationCode.QUEUE_FULL,
    ViolationCode.ALREADY_QUEUED,
    ViolationCode.NEEDS_LICENSE,
)


def list_field_values(context: ProjectContext, kind: ActionType) -> dict[str, Sequence[int]]:
    """Return the possible values of each `Action` field, for actions of type `kind`."""
    board = context.board
    return {
        "innovation": list(board.innovations),
        "target": [seat for seat in board.projects if seat != context.project.seat],
        "material": list_material_ids(board) if kind in AWAITING_ACTIONS else list(board.materials),
        "attribute": [LOWEST_ATTRIBUTE, *range(len(board.attributes))],
    }


def _iterate_actions(
    context: ProjectContext, kind: ActionType, field_filters: dict[str, int]
) -> Iterator[Action]:
    """Yield each action of `kind` matching `field_filters`, without checking for violations."""
    board, ranges = context.board, list_field_values(context, kind)
    for name, value in field_filters.items():
        ranges[name] = [value] if value in ranges[name] else []
    if not field_filters:
        yield from (
            research.action
            for research in context.private_state.research
            if research.design and research.action.kind is kind
        )
    if kind is ActionType.UTILIZE:
        partial_actions = [
            Action(kind, innovation=innovation_id) for innovation_id in ranges.pop("innovation")
        ]
    else:
        partial_actions = [Action(kind)]
    for partial_action in partial_actions:
        fields = get_required_fields(board, partial_action)
        names = [name for name in ranges if name in fields]
        for values in product(*(ranges[name] for name in names)):
            action = partial_action._replace(**dict(zip(names, values, strict=True)))  # type: ignore[arg-type]
            if action.attribute != LOWEST_ATTRIBUTE or action.target is None:
                yield action


class MaterialPreview(NamedTuple):
    """A material design's prices for one project, in action points."""

    research: int
    raise_production: int
    """The price of raising production from 1 to 2."""
    produce: int
    procure: int
    batch: int
    """The points that one Produce or Procure yields."""


def preview_material(view: View, power: int, traits: Sequence[Trait] = ()) -> MaterialPreview:
    """Return the prices of a material with `power` and `traits` for the viewing project.

    Raise `RuleViolationError` if the design is invalid.
    """
    context, tuning = view.own_context, view.board.tuning
    validate_material_design(context, power, traits)
    rates = prices.get_domain_rates(context)
    return MaterialPreview(
        scale_price(prices.compute_material_research_base(tuning, power), rates.research),
        prices.compute_raise_production_price(tuning, rates.production, power, traits, 2),
        prices.compute_produce_price(context, power, traits),
        prices.compute_procure_price(tuning, power, traits),
        tuning.batch,
    )


class EffectMagnitude(NamedTuple):
    """The size of one effect for one use."""

    size: float
    """Progress, ratings, defense, seconds or Impediment points. Only seconds are fractional."""
    turns: int | None = None
    """The duration of a Boost or Disrupt."""


class InnovationPreview(NamedTuple):
    """An innovation design's rating, prices and effect magnitudes for one project."""

    rating: int
    research: int
    """The research price, in action points."""
    payment: MaterialAmounts
    """The materials paid twice: when research starts and before the vote."""
    use: int
    """Action points for one use, and as many points of each material."""
    effects: dict[Effect, EffectMagnitude]


def preview_innovation(
    view: View, materials: Sequence[int], effects: Sequence[Effect]
) -> InnovationPreview:
    """Return the rating, prices and magnitudes of an innovation design.

    Raise `RuleViolationError` if `materials` and `effects` do not form a valid design.
    """
    context = view.own_context
    validate_innovation_design(view.board, materials, effects)
    rating = compute_innovation_stats(view.board, materials, len(effects)).rating
    return InnovationPreview(
        rating,
        scale_price(rating**2, prices.get_domain_rates(context).research),
        dict.fromkeys(materials, rating),
        prices.compute_use_price(context, rating),
        compute_effect_magnitudes(view, materials, effects),
    )


def compute_effect_magnitudes(
    view: View, materials: Sequence[int], effects: Sequence[Effect]
) -> dict[Effect, EffectMagnitude]:
    """Return the magnitude of each of `effects` for one use of the innovation."""
    board = view.board
    _, share, tier = compute_innovation_stats(board, materials, len(effects))

    def compute_magnitude(effect: Effect) -> EffectMagnitude:
        """Return the size of `effect`, with the duration of a Boost or Disrupt."""
        match effect:
            case Effect.BOOST | Effect.DISRUPT:
                return EffectMagnitude(tier, compute_effect_turns(board, materials, effect))
            case Effect.HASTEN | Effect.DELAY:
                return EffectMagnitude(tier * compute_potency(board, materials) / 100)
            case Effect.SHIELD:
                return EffectMagnitude(prices.compute_shield_strength(board.tuning, share))
        return EffectMagnitude(share)

    return {effect: compute_magnitude(effect) for effect in effects}
