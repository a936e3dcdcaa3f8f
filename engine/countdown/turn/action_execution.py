"""Execution of one project's queue (§4.1).

This modifies only the project and its private state. Effects on other projects are returned in
`ExecutionResult`, so projects are independent here and forecasts can run the same code.
"""

from collections.abc import Container

from engine.countdown.mechanics.action_validation import (
    find_action_violation,
    find_material_shortage,
)
from engine.countdown.mechanics.prices import (
    compute_action_price,
    compute_required_materials,
    compute_stabilize_price,
)
from engine.countdown.mechanics.proposed_materials import (
    find_awaited_material,
    find_rejected_material,
)
from engine.countdown.mechanics.ratings import (
    add_progress,
    compute_action_points,
    compute_missing_progress,
    resolve_attribute,
)
from engine.countdown.model.enums import (
    RESEARCH_ACTIONS,
    Action,
    ActionType,
    P,
)
from engine.countdown.model.private_state import Order, ProjectContext
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.turn_report import OrderResult, OrderStatus, Report, ReportEntryType
from engine.countdown.model.violations import ViolationCode, create_violation
from engine.countdown.turn.action_effects import (
    ExecutionResult,
    apply_action,
    consume_materials,
    find_blocking_violation,
)

_SUPPLY_ENTRY_TYPES = {
    ActionType.PRODUCE: ReportEntryType.PRODUCED,
    ActionType.PROCURE: ReportEntryType.PROCURED,
}


def allocate_points(points: int, shares: list[int]) -> list[int]:
    """Split `points` by the percentages `shares`; the last part gets the remainder."""
    parts = [points * share // 100 for share in shares]
    if parts:
        parts[-1] += points - sum(parts)
    return parts


def execute_queue(context: ProjectContext) -> ExecutionResult:
    """Spend the project's action points on its queue for one turn, and return the result.

    Invalid and finished orders are removed from the queue.
    """
    private_state = context.private_state
    report = Report(context.board.turn, compute_action_points(context.board, context.project))
    execution = ExecutionResult(context, report)
    results = {}
    for order in private_state.queue:
        result = results[order.action] = OrderResult(order.action, order.share)
        if violation := find_action_violation(context, order.action):
            result.status, result.violation = OrderStatus.INVALID, violation
    report.order_results = list(results.values())
    _remove_orders(context, _list_actions(report, OrderStatus.INVALID))
    unused_points = 0 if private_state.queue else report.points.total
    parts = allocate_points(report.points.total, [order.share for order in private_state.queue])
    for order, part in zip(private_state.queue, parts, strict=True):
        result = results[order.action]
        result.share, result.allotted, result.inherited = order.share, part, unused_points
        unused_points = _execute_order(execution, order, result)
    report.lost = unused_points
    _remove_orders(context, _list_actions(report, OrderStatus.FINISHED))
    return execution


def remove_rejected_orders(context: ProjectContext) -> None:
    """Remove the orders and research that waited for a material that was voted down."""
    private_state = context.private_state
    research_by_action = {research.action: research for research in private_state.research}
    rejected_materials = {
        action: material
        for action in (*research_by_action, *(order.action for order in private_state.queue))
        if (
            material := find_rejected_material(
                context.board, action, research_by_action.get(action)
            )
        )
    }
    if not rejected_materials:
        return
    _remove_orders(context, rejected_materials)
    private_state.research = [
        research for research in private_state.research if research.action not in rejected_materials
    ]
    for material in dict.fromkeys(rejected_materials.values()):
        private_state.add_report_entry(ReportEntryType.AWAITED_REJECTED, material=material)


def _list_actions(report: Report, status: OrderStatus) -> list[Action]:
    """List the actions of the orders in `report` whose result has `status`."""
    return [result.action for result in report.order_results if result.status is status]


def _remove_orders(context: ProjectContext, actions: Container[Action]) -> None:
    """Remove the orders for `actions`. Each share goes to the next order, else the last."""
    remaining_orders, freed_share = [], 0
    for order in context.private_state.queue:
        if order.action in actions:
            freed_share += order.share
        else:
            order.share, freed_share = order.share + freed_share, 0
            remaining_orders.append(order)
    if remaining_orders:
        remaining_orders[-1].share += freed_share
    context.private_state.queue = remaining_orders


def _execute_order(execution: ExecutionResult, order: Order, result: OrderResult) -> int:
    """Execute `order`, fill in `result` and return the points passed to the next order."""
    kind = order.action.kind
    result.banked_before = order.banked
    available_points = order.banked + result.allotted + result.inherited
    if awaited := find_awaited_material(execution.context, order.action):
        turn = execution.context.board.proposals[awaited].closes
        result.violation = create_violation(
            ViolationCode.AWAITING_VOTE, material=awaited, turn=turn
        )
        result.banked = order.banked
    elif kind is ActionType.DEVELOP:
        _execute_develop(execution.context, order, result, available_points)
        execution.progress += result.spent
    elif kind in RESEARCH_ACTIONS:
        _execute_research(execution, order.action, result, available_points)
    elif kind in (ActionType.GUARD, ActionType.OVERCOME):
        _spend_all_points(execution, order, result, available_points)
    elif kind in _SUPPLY_ENTRY_TYPES:
        _execute_supply_action(execution, order, result, available_points)
    else:
        _execute_priced_action(execution, order, result, available_points)
    if order.times is not None:
        order.times -= result.execution_count
        if order.times <= 0:
            result.status = OrderStatus.FINISHED
    if result.status is OrderStatus.FINISHED:
        result.banked, result.violation = 0, None
    elif result.violation:
        result.status = OrderStatus.WAITING
    order.banked = result.banked
    result.passed = available_points - result.spent - result.banked
    return result.passed


def _execute_develop(
    context: ProjectContext, order: Order, result: OrderResult, available_points: int
) -> None:
    """Spend up to `available_points` on attribute progress, recording the outcome in `result`."""
    ratings = context.project.ratings
    while result.execution_count != order.times:
        attribute = resolve_attribute(context, order.action.attribute or 0)
        if (previous_rating := ratings[attribute]) == P:
            break
        missing = compute_missing_progress(context, attribute)
        amount = min(missing, available_points - result.spent)
        result.spent += amount
        add_progress(context, attribute, amount, ProgressSource.DEVELOP)
        if ratings[attribute] == previous_rating:
            if amount == missing and attribute != resolve_attribute(
                context, order.action.attribute or 0
            ):
                continue  # The Impediment blocks this step, but not another attribute.
            result.violation = (
                create_violation(ViolationCode.IMPEDED) if amount == missing else None
            )
            return
        result.execution_count += ratings[attribute] - previous_rating
    result.status = OrderStatus.FINISHED


def _execute_research(
    execution: ExecutionResult, action: Action, result: OrderResult, available_points: int
) -> None:
    """Advance research, consuming materials at start and completion, and grant its outcome."""
    context, private_state = execution.context, execution.context.private_state
    research = private_state.find_research(action)
    assert research, "a queued research action must have a Research entry"
    payment = compute_required_materials(context, action)
    if not research.begun:
        if not available_points:
            return
        if violation := find_material_shortage(private_state, payment):
            result.violation = violation
            return
        consume_materials(context, payment)
        research.begun = True
    total_price = compute_action_price(context, action)
    result.spent = min(available_points, total_price - research.progress)
    research.progress += result.spent
    if research.progress < total_price:
        return
    if violation := find_material_shortage(private_state, payment):
        result.violation = violation
        return
    consume_materials(context, payment)
    private_state.research.remove(research)
    result.execution_count, result.status = 1, OrderStatus.FINISHED
    if research.design:
        execution.designs.append(research.design)
    elif action.material is not None:
        context.project.learn_material(action.material)
    elif action.innovation is not None:
        context.project.levels[action.innovation] = 1


def _spend_all_points(
    execution: ExecutionResult, order: Order, result: OrderResult, available_points: int
) -> None:
    """Spend the points on the impediment (up to its remainder) for OVERCOME, else on guarding."""
    impediment = execution.context.board.impediment
    if order.action.kind is ActionType.OVERCOME and impediment:
        result.spent = max(
            0, min(available_points, impediment.remaining - execution.overcome_points)
        )
        execution.overcome_points += result.spent
    else:
        result.spent = available_points
        execution.guard_points += available_points
    result.execution_count = int(result.spent > 0)


def _execute_supply_action(
    execution: ExecutionResult, order: Order, result: OrderResult, available_points: int
) -> None:
    """Execute a Produce or Procure order, and report its total yield in one entry."""
    private_state, material = execution.context.private_state, order.action.material or 0
    previous_stock = private_state.stocks.get(material, 0)
    _execute_priced_action(execution, order, result, available_points)
    if amount := private_state.stocks.get(material, 0) - previous_stock:
        entry_type = _SUPPLY_ENTRY_TYPES[order.action.kind]
        private_state.add_report_entry(entry_type, material=material, amount=amount)


def _execute_priced_action(
    execution: ExecutionResult, order: Order, result: OrderResult, available_points: int
) -> None:
    """Execute the order's action as often as `available_points` and its limits allow."""
    context, action = execution.context, order.action
    while result.execution_count != order.times:
        if find_action_violation(context, action):
            result.status = OrderStatus.FINISHED
            return
        if violation := find_blocking_violation(execution, action, result.execution_count):
            result.violation = violation
            result.banked = 0 if result.execution_count else order.banked
            return
        if action.kind is ActionType.STABILIZE:
            unit_price = compute_stabilize_price(context.board, execution.stabilize_count)
        else:
            unit_price = compute_action_price(context, action)
        if available_points - result.spent < unit_price:
            result.banked = available_points - result.spent
            return
        result.spent += unit_price
        result.execution_count += 1
        apply_action(execution, action)
