"""Validation of actions (§4.1), when they are queued and again in each turn."""

from engine.countdown.mechanics.designs import (
    find_effect_violation,
    find_invention_limit_violation,
    find_rejection_violation,
)
from engine.countdown.mechanics.proposed_materials import AWAITING_ACTIONS, is_proposed
from engine.countdown.mechanics.ratings import resolve_attribute
from engine.countdown.model.enums import (
    ATTRIBUTE_EFFECTS,
    ESPIONAGE_ACTIONS,
    LOWEST_ATTRIBUTE,
    PRODUCTION_ACTIONS,
    Action,
    ActionType,
    Domain,
    Effect,
    MaterialAmounts,
    P,
)
from engine.countdown.model.limits import MAX_LEVEL, MAX_STOCK
from engine.countdown.model.private_state import PrivateState, ProjectContext
from engine.countdown.model.public_state import Innovation, PublicState
from engine.countdown.model.violations import Violation, ViolationCode, create_violation

_REQUIRED_FIELDS = {
    ActionType.DEVELOP: {"attribute"},
    ActionType.RESEARCH_MATERIAL: {"material"},
    ActionType.RESEARCH_INNOVATION: {"innovation"},
    ActionType.IMPROVE: {"innovation"},
    ActionType.RAISE_PRODUCTION: {"material"},
    ActionType.PRODUCE: {"material"},
    ActionType.PROCURE: {"material"},
    ActionType.UTILIZE: {"innovation"},
    ActionType.SPY: {"target"},
    ActionType.STEAL: {"target", "material"},
    ActionType.SABOTAGE: {"target", "material"},
    ActionType.PIRATE: {"innovation"},
}
_BARRED_TO_EDU = ESPIONAGE_ACTIONS | PRODUCTION_ACTIONS


def get_required_fields(board: PublicState, action: Action) -> set[str]:
    """Return the names of the fields that `action` must set.

    They depend on its type and, for Utilize, on the innovation's effects.
    """
    if action.draft is not None and action.kind in (
        ActionType.RESEARCH_MATERIAL,
        ActionType.RESEARCH_INNOVATION,
    ):
        return {"draft"}
    fields = set(_REQUIRED_FIELDS.get(action.kind, ()))
    if action.kind is ActionType.UTILIZE and action.innovation in board.innovations:
        effects = board.innovations[action.innovation].effects
        if not ATTRIBUTE_EFFECTS.isdisjoint(effects):
            fields.add("attribute")
        if Effect.DISRUPT in effects:
            fields.add("target")
    return fields


def find_structure_violation(context: ProjectContext, action: Action) -> Violation | None:
    """Return a violation if `action` has the wrong fields or refers to unknown objects.

    An action that passes this check passes it for the rest of the game, unless its material is
    voted down, which removes its order.
    """
    board = context.board
    if action.attribute == LOWEST_ATTRIBUTE:
        if action.target is not None:  # A Disrupt names the rival's attribute too.
            return create_violation(ViolationCode.NO_SUCH_ATTRIBUTE)
    elif action.attribute is not None and not 0 <= action.attribute < len(board.attributes):
        return create_violation(ViolationCode.NO_SUCH_ATTRIBUTE)
    if action.material is not None and not (
        action.material in board.materials
        or (action.kind in AWAITING_ACTIONS and is_proposed(board, action.material))
    ):
        return create_violation(ViolationCode.NO_SUCH_MATERIAL)
    if action.innovation is not None and action.innovation not in board.innovations:
        return create_violation(ViolationCode.NO_SUCH_INNOVATION)
    if action.target is not None and (violation := find_rival_violation(context, action.target)):
        return violation
    set_fields = {
        name for name, value in zip(action._fields, action, strict=True) if value is not None
    }
    if set_fields - {"kind"} != get_required_fields(board, action):
        return create_violation(ViolationCode.MALFORMED_ACTION)
    return None


def find_rival_violation(context: ProjectContext, seat: int) -> Violation | None:
    """Return a violation unless `seat` is another project in the game."""
    if seat == context.project.seat or seat not in context.board.projects:
        return create_violation(ViolationCode.NO_SUCH_RIVAL)
    return None


def find_action_type_violation(context: ProjectContext, kind: ActionType) -> Violation | None:
    """Return why the project can take no action of type `kind`, or None."""
    if kind in _BARRED_TO_EDU and context.project.domain is Domain.EDU:
        return create_violation(ViolationCode.DOMAIN_BARRED, domain=Domain.EDU.value)
    if kind is ActionType.STABILIZE and not context.board.doomsday:
        return create_violation(ViolationCode.NO_DOOMSDAY_CLOCK)
    if kind is ActionType.OVERCOME and not context.board.is_impeded:
        return create_violation(ViolationCode.NO_IMPEDIMENT)
    return None


def find_action_violation(context: ProjectContext, action: Action) -> Violation | None:
    """Return why the project cannot take the well-formed `action`, or None."""
    if violation := find_action_type_violation(context, action.kind):
        return violation
    if action.innovation is not None:
        return _find_innovation_violation(
            context, action, context.board.innovations[action.innovation]
        )
    if action.material is not None:
        return _find_material_violation(context, action, action.material)
    if action.draft is not None:
        research = context.private_state.find_research(action)
        if not research or not research.design:
            return create_violation(ViolationCode.NO_SUCH_RESEARCH)
        return find_rejection_violation(
            context.board, research.design
        ) or find_invention_limit_violation(context.board, type(research.design))
    return _find_attribute_violation(context, action.attribute)


def _find_attribute_violation(context: ProjectContext, attribute: int | None) -> Violation | None:
    """Return ALREADY_POST_HUMAN if the resolved `attribute` is rated P, else None."""
    if attribute is None:
        return None
    attribute = resolve_attribute(context, attribute)
    if context.project.ratings[attribute] == P:
        return create_violation(ViolationCode.ALREADY_POST_HUMAN, attribute=attribute)
    return None


def _find_material_violation(
    context: ProjectContext, action: Action, material: int
) -> Violation | None:
    """Return a violation if `material` is already known, unknown or cannot be sabotaged."""
    proposal = context.board.proposals.get(material)
    is_known = material in context.project.production or (
        proposal is not None and proposal.creator == context.project.seat
    )
    if action.kind is ActionType.RESEARCH_MATERIAL and is_known:
        return create_violation(ViolationCode.ALREADY_KNOWN)
    if action.kind in PRODUCTION_ACTIONS and not is_known:
        return create_violation(ViolationCode.MATERIAL_NOT_KNOWN, material=material)
    if action.kind is ActionType.SABOTAGE and action.target is not None:
        production = context.board.projects[action.target].production.get(material)
        return None if production else create_violation(ViolationCode.NOTHING_TO_SABOTAGE)
    return None


def _find_innovation_violation(
    context: ProjectContext, action: Action, innovation: Innovation
) -> Violation | None:
    """Return any embargo, knowledge, level, license or use violation of `action`, else None."""
    level = context.project.levels.get(innovation.id, 0)
    if (
        not level
        and (turn := find_open_source_turn(context, innovation))
        and turn > context.board.turn
    ):
        return create_violation(ViolationCode.EMBARGOED, turn=turn)
    if action.kind is ActionType.UTILIZE:
        return _find_utilize_violation(context, action, innovation)
    if action.kind is ActionType.IMPROVE:
        if not level:
            return create_violation(ViolationCode.INNOVATION_NOT_KNOWN, innovation=innovation.id)
        return (
            create_violation(ViolationCode.MAX_LEVEL_REACHED, limit=MAX_LEVEL)
            if level >= MAX_LEVEL
            else None
        )
    if level:
        return create_violation(ViolationCode.ALREADY_KNOWN)
    can_pirate = context.project.domain is Domain.X or innovation.id in context.licensed_levels
    if action.kind is ActionType.PIRATE and not can_pirate:
        return create_violation(ViolationCode.NEEDS_LICENSE, innovation=innovation.id)
    return None


def _find_utilize_violation(
    context: ProjectContext, action: Action, innovation: Innovation
) -> Violation | None:
    """Return a violation for an unknown innovation, unusable sole effect or attribute at P."""
    if not context.get_effective_level(innovation.id):
        return create_violation(ViolationCode.INNOVATION_NOT_KNOWN, innovation=innovation.id)
    if len(innovation.effects) == 1 and (
        violation := find_effect_violation(context.board, innovation.effects[0])
    ):
        return violation
    if Effect.DISRUPT in innovation.effects:
        return None
    return _find_attribute_violation(context, action.attribute)


def find_open_source_turn(context: ProjectContext, innovation: Innovation) -> int | None:
    """Return the first turn in which the project gets `innovation` free.

    Return None if its creator is not a .org project.
    """
    if context.board.projects[innovation.creator].domain is not Domain.ORG:
        return None
    embargo = context.board.tuning.embargo_turns if context.project.domain is Domain.GOV else 0
    return innovation.turn + 1 + embargo


def find_material_shortage(
    private_state: PrivateState, materials: MaterialAmounts
) -> Violation | None:
    """Return a violation for the first of `materials` that is not in stock, or None."""
    for material, required in materials.items():
        if (available := private_state.stocks.get(material, 0)) < required:
            return create_violation(
                ViolationCode.SHORT_OF_MATERIAL, material=material, need=required, have=available
            )
    return None


def find_stock_overflow(
    private_state: PrivateState, materials: MaterialAmounts
) -> Violation | None:
    """Return a violation if adding `materials` would exceed `MAX_STOCK`, else None."""
    for material, amount in materials.items():
        if private_state.get_remaining_capacity(material) < amount:
            return create_violation(ViolationCode.STOCK_FULL, material=material, limit=MAX_STOCK)
    return None
