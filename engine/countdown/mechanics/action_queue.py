"""Queue edits (§4.1). Each edit validates the complete new queue before storing it."""

from collections.abc import Sequence

from engine.countdown.mechanics.action_validation import (
    find_action_violation,
    find_rival_violation,
    find_structure_violation,
)
from engine.countdown.mechanics.arithmetic import apportion_total
from engine.countdown.mechanics.designs import validate_design
from engine.countdown.mechanics.proposed_materials import find_awaited_material
from engine.countdown.mechanics.text_validation import is_name_taken
from engine.countdown.model import commands
from engine.countdown.model.commands import OrderSpec
from engine.countdown.model.enums import (
    RESEARCH_ACTIONS,
    Action,
    ActionType,
    Design,
    InnovationDesign,
    MaterialDesign,
)
from engine.countdown.model.events import ResearchDivulged
from engine.countdown.model.limits import MAX_QUEUE_LENGTH, MAX_REPETITIONS, MAX_RESEARCH
from engine.countdown.model.private_state import Order, PrivateState, ProjectContext, Research
from engine.countdown.model.state import CountdownState
from engine.countdown.model.violations import (
    Violation,
    ViolationCode,
    check_range,
    create_violation,
    raise_if_violation,
)
from engine.game import Event, RuleViolationError


def build_research_order(design: Design, share: int) -> OrderSpec:
    """Return the order that researches the new `design` with `share`."""
    kind = (
        ActionType.RESEARCH_MATERIAL
        if isinstance(design, MaterialDesign)
        else ActionType.RESEARCH_INNOVATION
    )
    return OrderSpec(Action(kind), share, design=design)


def find_queue_violation(queued_actions: Sequence[Action], action: Action) -> Violation | None:
    """Return why `action` cannot be added to `queued_actions`, or None."""
    if action in queued_actions:
        return create_violation(ViolationCode.ALREADY_QUEUED)
    if len(queued_actions) >= MAX_QUEUE_LENGTH:
        return create_violation(ViolationCode.QUEUE_FULL, limit=MAX_QUEUE_LENGTH)
    if action.kind is ActionType.RESEARCH_MATERIAL and any(
        queued.kind is action.kind for queued in queued_actions
    ):
        return create_violation(ViolationCode.ONE_MATERIAL_AT_A_TIME)
    return None


def replace_queue(context: ProjectContext, specs: Sequence[OrderSpec]) -> None:
    """Validate `specs` and store them as the project's queue.

    Actions that stay keep their banked points, and new research is registered. On
    `RuleViolationError` nothing changes.
    """
    private_state = context.private_state
    banked_points = {order.action: order.banked for order in private_state.queue}
    actions: list[Action] = []
    new_research: list[Research] = []
    for spec in specs:
        action, design = spec.action, None
        check_range("share", spec.share, 1, 100)
        if spec.times is not None:
            check_range("times", spec.times, 1, MAX_REPETITIONS)
        if spec.design:
            design = validate_design(context, spec.design)
            if is_name_taken(
                design.name, (research.design.name for research in new_research if research.design)
            ):
                raise RuleViolationError(ViolationCode.NAME_TAKEN)
            action = build_research_order(design, 0).action._replace(
                draft=private_state.serial + len(new_research) + 1
            )
        # Turn resolution removes a queued action that has become invalid.
        elif action not in banked_points:
            raise_if_violation(
                find_structure_violation(context, action) or find_action_violation(context, action)
            )
        raise_if_violation(find_queue_violation(actions, action))
        actions.append(action)
        if action.kind in RESEARCH_ACTIONS and not private_state.find_research(action):
            new_research.append(Research(action, design))
    if specs and (total := sum(spec.share for spec in specs)) != 100:
        raise RuleViolationError(ViolationCode.SHARES_NOT_100, total=total)
    retained_research = [
        research
        for research in private_state.research
        if research.design or research.progress or research.begun or research.action in actions
    ]
    if new_research and len(retained_research) + len(new_research) > MAX_RESEARCH:
        raise RuleViolationError(ViolationCode.TOO_MUCH_RESEARCH, limit=MAX_RESEARCH)
    private_state.serial += len(new_research)
    private_state.research = retained_research + new_research
    private_state.queue = [
        Order(action, spec.share, spec.times, banked_points.get(action, 0))
        for action, spec in zip(actions, specs, strict=True)
    ]


def _list_order_specs(private_state: PrivateState) -> list[OrderSpec]:
    return [OrderSpec(order.action, order.share, order.times) for order in private_state.queue]


def _get_order_index(private_state: PrivateState, action: Action) -> int:
    """Return the queue index of `action`, or raise a NOT_QUEUED violation."""
    for index, order in enumerate(private_state.queue):
        if order.action == action:
            return index
    raise RuleViolationError(ViolationCode.NOT_QUEUED)


def _replace_shares(specs: Sequence[OrderSpec], shares: Sequence[int]) -> list[OrderSpec]:
    return [spec._replace(share=share) for spec, share in zip(specs, shares, strict=True)]


def _scale_shares(specs: Sequence[OrderSpec], total: int) -> list[OrderSpec]:
    """Return `specs` with their shares scaled proportionally to sum to `total`."""
    return (
        _replace_shares(specs, apportion_total([spec.share for spec in specs], total))
        if specs
        else []
    )


def _insert_order(
    other_specs: Sequence[OrderSpec], index: int, spec: OrderSpec, share: int | None
) -> list[OrderSpec]:
    """Return the specs with `spec` inserted at `share` (default: equal), rescaled to 100."""
    if share is None:
        share = 100 // (len(other_specs) + 1)
    check_range("share", share, 1, 100)
    share = min(share, 100 - len(other_specs)) if other_specs else 100
    specs = _scale_shares(other_specs, 100 - share)
    specs.insert(index, spec._replace(share=share))
    return specs


def set_queue(context: ProjectContext, command: commands.SetQueue) -> None:
    """Replace the project's queue with `command.orders`."""
    replace_queue(context, command.orders)


def add_order(context: ProjectContext, command: commands.AddOrder) -> None:
    """Add an order, reducing the other shares in proportion."""
    _add_order(context, OrderSpec(command.action, 0, command.times), command.share)


def start_research(context: ProjectContext, command: commands.StartResearch) -> None:
    """Add an order that researches `command.design`, reducing the other shares."""
    _add_order(context, build_research_order(command.design, 0), command.share)


def _add_order(context: ProjectContext, spec: OrderSpec, share: int | None) -> None:
    """Append `spec`, or insert it before the active orders if it awaits a vote.

    A waiting order passes its points on, and at the end of the queue they would be lost.
    """
    specs = _list_order_specs(context.private_state)
    materials = spec.design.materials if isinstance(spec.design, InnovationDesign) else ()
    index = len(specs)
    if find_awaited_material(context, spec.action) or any(
        material not in context.board.materials for material in materials
    ):
        active_indices = [
            index
            for index, queued in enumerate(specs)
            if not find_awaited_material(context, queued.action)
        ]
        index = min(active_indices, default=index)
    replace_queue(context, _insert_order(specs, index, spec, share))


def retarget_order(context: ProjectContext, command: commands.RetargetOrder) -> None:
    """Give the order for `command.action` the action `command.new_action`, of the same kind.

    The order keeps its position, share and banked points.
    """
    private_state = context.private_state
    index = _get_order_index(private_state, command.action)
    if command.new_action.kind is not command.action.kind:
        raise RuleViolationError(ViolationCode.MALFORMED_ACTION)
    specs, banked_points = _list_order_specs(private_state), private_state.queue[index].banked
    specs[index] = specs[index]._replace(action=command.new_action)
    replace_queue(context, specs)
    private_state.queue[index].banked = banked_points


def remove_order(
    context: ProjectContext, command: commands.RemoveOrder | commands.AbandonResearch
) -> None:
    """Remove the order for `command.action`, and scale the other shares to total 100."""
    specs = _list_order_specs(context.private_state)
    del specs[_get_order_index(context.private_state, command.action)]
    replace_queue(context, _scale_shares(specs, 100))


def move_order(context: ProjectContext, command: commands.MoveOrder) -> None:
    """Move the order for `command.action` to `command.position`."""
    specs = _list_order_specs(context.private_state)
    spec = specs.pop(_get_order_index(context.private_state, command.action))
    check_range("position", command.position, 0, len(specs))
    specs.insert(command.position, spec)
    replace_queue(context, specs)


def set_share(context: ProjectContext, command: commands.SetShare) -> None:
    """Set one order's share, and scale the others so that the total is 100."""
    specs, index = (
        _list_order_specs(context.private_state),
        _get_order_index(context.private_state, command.action),
    )
    spec = specs.pop(index)
    replace_queue(context, _insert_order(specs, index, spec, command.share))


def set_shares(context: ProjectContext, command: commands.SetShares) -> None:
    """Set all shares from `command.shares`, which must match the queue's length."""
    if len(command.shares) != len(context.private_state.queue):
        raise RuleViolationError(ViolationCode.QUEUE_CHANGED)
    replace_queue(
        context, _replace_shares(_list_order_specs(context.private_state), command.shares)
    )


def set_times(context: ProjectContext, command: commands.SetTimes) -> None:
    """Set the repeat limit of the order for `command.action`."""
    specs, index = (
        _list_order_specs(context.private_state),
        _get_order_index(context.private_state, command.action),
    )
    specs[index] = specs[index]._replace(times=command.times)
    replace_queue(context, specs)


def abandon_research(context: ProjectContext, command: commands.AbandonResearch) -> None:
    """Delete the research for `command.action`, and its order if it is queued."""
    private_state = context.private_state
    if not private_state.find_research(command.action):
        raise RuleViolationError(ViolationCode.NO_SUCH_RESEARCH)
    if any(order.action == command.action for order in private_state.queue):
        remove_order(context, command)
    private_state.research = [
        research for research in private_state.research if research.action != command.action
    ]


def divulge_research(state: CountdownState, command: commands.Divulge) -> list[Event]:
    """Reveal the selected research to `command.to`, or to everyone if that is None."""
    context = state.get_project_context(command.seat)
    if command.to is not None:
        raise_if_violation(find_rival_violation(context, command.to))
    selected = [
        research
        for research in context.private_state.research
        if command.action in (None, research.action)
    ]
    if not selected:
        raise RuleViolationError(ViolationCode.NO_SUCH_RESEARCH)
    undisclosed = [
        research
        for research in selected
        if not research.divulged_to_all and command.to not in research.divulged_to
    ]
    for research in undisclosed:
        if command.to is None:
            research.divulged_to_all = True
        else:
            research.divulged_to += (command.to,)
    return [ResearchDivulged(seat=command.seat, to=command.to)] if undisclosed else []
