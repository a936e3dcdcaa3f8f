"""The limits and effects of one execution of an action, on the executing project alone."""

from dataclasses import dataclass, field

from engine.countdown.mechanics.action_validation import (
    find_material_shortage,
    find_stock_overflow,
)
from engine.countdown.mechanics.arithmetic import divide_half_up
from engine.countdown.mechanics.designs import compute_effect_turns, compute_potency
from engine.countdown.mechanics.prices import (
    compute_hasten_reward,
    compute_required_materials,
    compute_shield_strength,
)
from engine.countdown.mechanics.ratings import (
    add_modifier,
    add_progress,
    add_progress_to_lowest,
    compute_missing_progress,
    resolve_attribute,
)
from engine.countdown.model.enums import (
    ESPIONAGE_ACTIONS,
    TIERED_EFFECTS,
    Action,
    ActionType,
    Design,
    Effect,
    MaterialAmounts,
    P,
)
from engine.countdown.model.private_state import ProjectContext, Shield
from engine.countdown.model.public_state import Innovation, Modifier
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.turn_report import Report, ReportEntryType
from engine.countdown.model.violations import Violation, ViolationCode, create_violation

_CLOCK_EFFECTS = frozenset({Effect.HASTEN, Effect.DELAY})


@dataclass(slots=True)
class ExecutionResult:
    """The report of one project's queue, and its effects on the rest of the game."""

    context: ProjectContext
    report: Report
    guard_points: int = 0
    attempts: list[Action] = field(default_factory=list)
    designs: list[Design] = field(default_factory=list)
    use_counts: dict[int, int] = field(default_factory=dict)
    stabilize_count: int = 0
    clock_change: int = 0
    has_moved_clock: bool = False
    """Whether an innovation has moved the clock, which a project can do once per turn."""
    overcome_points: int = 0
    progress: int = 0
    """The progress from Develop and Breakthroughs, of which a Spy copies a part."""


def get_target_seat(context: ProjectContext, action: Action) -> int | None:
    """Return the seat that `action` attacks, which for Pirate is the creator, or None."""
    if action.kind is ActionType.PIRATE and action.innovation is not None:
        return context.board.innovations[action.innovation].creator
    return action.target


def consume_materials(context: ProjectContext, materials: MaterialAmounts) -> None:
    """Deduct `materials` from the project's stocks and add a report entry for each."""
    for material, amount in materials.items():
        context.private_state.add_stock(material, -amount)
        context.private_state.add_report_entry(
            ReportEntryType.MATERIALS_SPENT, material=material, amount=amount
        )


def find_blocking_violation(
    execution: ExecutionResult, action: Action, execution_count: int
) -> Violation | None:
    """Return a use limit, no-effect, stock or clock violation that blocks one more execution."""
    context, kind = execution.context, action.kind
    if kind is ActionType.UTILIZE and action.innovation is not None:
        if execution.use_counts.get(action.innovation, 0) >= (
            level := context.get_effective_level(action.innovation)
        ):
            return create_violation(ViolationCode.USE_LIMIT_REACHED, limit=level)
        effects = context.board.innovations[action.innovation].effects
        if (execution_count and TIERED_EFFECTS.issuperset(effects)) or (
            execution.has_moved_clock and _CLOCK_EFFECTS.issuperset(effects)
        ):
            return create_violation(ViolationCode.USE_LIMIT_REACHED, limit=1)
        return _find_no_effect_violation(execution, action, effects) or find_material_shortage(
            context.private_state, compute_required_materials(context, action)
        )
    if kind in ESPIONAGE_ACTIONS and _has_attempted(execution, action):
        return create_violation(ViolationCode.USE_LIMIT_REACHED, limit=1)
    if (
        kind in (ActionType.PRODUCE, ActionType.PROCURE, ActionType.STEAL)
        and action.material is not None
    ):
        return find_stock_overflow(context.private_state, {action.material: 1})
    clock = context.board.doomsday
    if kind is ActionType.STABILIZE and clock and clock.seconds + execution.clock_change <= 0:
        return create_violation(ViolationCode.CLOCK_AT_START)
    return None


def _find_no_effect_violation(
    execution: ExecutionResult, action: Action, effects: tuple[Effect, ...]
) -> Violation | None:
    """Return a violation if a use would cost points and change nothing."""
    context = execution.context
    if effects == (Effect.DISRUPT,) and _has_attempted(execution, action):
        return create_violation(ViolationCode.USE_LIMIT_REACHED, limit=1)
    if effects == (Effect.BREAKTHROUGH,) and context.board.is_impeded:
        attribute = resolve_attribute(context, action.attribute or 0)
        is_capped = context.project.ratings[attribute] == P - 1 and not compute_missing_progress(
            context, attribute
        )
        return create_violation(ViolationCode.IMPEDED) if is_capped else None
    return None


def _has_attempted(execution: ExecutionResult, action: Action) -> bool:
    """Return whether this execution already has an attempt of the same type on the same target."""
    seat = get_target_seat(execution.context, action)
    return any(
        attempt.kind is action.kind and get_target_seat(execution.context, attempt) == seat
        for attempt in execution.attempts
    )


def apply_action(execution: ExecutionResult, action: Action) -> None:
    """Apply one execution of `action`; espionage is only recorded as an attempt."""
    context, kind = execution.context, action.kind
    if kind in ESPIONAGE_ACTIONS:
        execution.attempts.append(action)
    elif action.material is not None:
        if kind is ActionType.RAISE_PRODUCTION:
            context.project.production[action.material] += 1
        else:
            context.private_state.add_stock(action.material, context.board.tuning.batch)
    elif action.innovation is None:
        execution.stabilize_count += 1
        execution.clock_change -= 1
    elif kind is ActionType.IMPROVE:
        context.project.levels[action.innovation] += 1
    else:
        execution.use_counts[action.innovation] = execution.use_counts.get(action.innovation, 0) + 1
        consume_materials(context, compute_required_materials(context, action))
        innovation = context.board.innovations[action.innovation]
        if action.attribute is not None:  # All effects of one use get the same attribute.
            action = action._replace(attribute=resolve_attribute(context, action.attribute))
        for effect in innovation.effects:
            _apply_effect(execution, action, innovation, effect)


def _apply_effect(
    execution: ExecutionResult, action: Action, innovation: Innovation, effect: Effect
) -> None:
    """Apply one `effect` of an innovation use; Disrupt is only recorded as an attempt."""
    context, private_state, board = (
        execution.context,
        execution.context.private_state,
        execution.context.board,
    )
    attribute, share, tier = action.attribute or 0, innovation.share, innovation.tier
    if effect is Effect.BREAKTHROUGH:
        private_state.add_report_entry(
            ReportEntryType.BREAKTHROUGH, attribute=attribute, amount=share
        )
        add_progress(context, attribute, share, ProgressSource.INNOVATIONS)
        execution.progress += share
    elif effect is Effect.BOOST:
        until = board.turn + compute_effect_turns(board, innovation.materials, effect)
        add_modifier(context.project, Modifier(attribute, tier, until))
        private_state.add_report_entry(
            ReportEntryType.BOOSTED, attribute=attribute, amount=tier, until=until
        )
    elif effect is Effect.DISRUPT:
        if not _has_attempted(execution, action):
            execution.attempts.append(action)
    elif effect is Effect.SHIELD:
        until = board.turn + board.tuning.shield_turns - 1
        private_state.shields.append(
            shield := Shield(compute_shield_strength(board.tuning, share), until)
        )
        private_state.add_report_entry(ReportEntryType.SHIELDED, amount=shield.amount, until=until)
    elif effect in _CLOCK_EFFECTS:
        if not execution.has_moved_clock:
            _move_clock(execution, innovation, effect)
    elif board.impediment and (
        amount := min(share, board.impediment.remaining - execution.overcome_points)
    ):
        execution.overcome_points += amount
        private_state.add_report_entry(ReportEntryType.BREACHED, amount=amount)


def _move_clock(execution: ExecutionResult, innovation: Innovation, effect: Effect) -> None:
    """Apply a Hasten, which also earns progress, or a Delay, and add a report entry.

    The fraction of a second carries over to the project's next one.
    """
    context, private_state = execution.context, execution.context.private_state
    potency = compute_potency(context.board, innovation.materials)
    direction = 1 if effect is Effect.HASTEN else -1
    hundredths = direction * innovation.tier * potency + private_state.clock_remainder
    seconds = divide_half_up(hundredths, 100)
    private_state.clock_remainder = hundredths - 100 * seconds
    execution.has_moved_clock = True
    execution.clock_change += seconds
    private_state.add_report_entry(ReportEntryType.CLOCK_MOVED, amount=seconds)
    if effect is Effect.HASTEN:
        # Nobody wins at midnight, so this reward is the only incentive to Hasten.
        reward = compute_hasten_reward(context.board, potency)
        add_progress_to_lowest(
            context, reward, ProgressSource.CHALLENGES, ReportEntryType.BREAKTHROUGH
        )
