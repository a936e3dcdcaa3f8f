"""Forecasts of a queue, computed from a view with the turn resolution code.

A forecast assumes that rivals only pay their debts and that no vote is counted.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.countdown.mechanics.action_queue import replace_queue
from engine.countdown.mechanics.proposed_materials import (
    find_awaited_material,
    list_active_research,
)
from engine.countdown.model.commands import OrderSpec
from engine.countdown.model.contracts import License, Loan
from engine.countdown.model.enums import Action, MaterialAmounts
from engine.countdown.model.limits import MAX_STOCK
from engine.countdown.model.private_state import Order, PrivateState, ProjectContext, Research
from engine.countdown.model.state import CountdownState
from engine.countdown.model.turn_report import OrderResult, OrderStatus, Report
from engine.countdown.turn.action_execution import execute_queue
from engine.countdown.turn.upkeep import expire_effects, run_upkeep
from engine.countdown.views.view import View

FORECAST_HORIZON_TURNS = 30


class OrderForecast(NamedTuple):
    """The forecast for one order. A turn beyond the forecast horizon is None."""

    result: OrderResult
    """Its allocation and outcome in the next turn."""
    first_done_turn: int | None
    """The turn of its next execution; for Develop, of the next rating."""
    finish_turn: int | None
    """The turn in which it leaves the queue."""


@dataclass(slots=True)
class Forecast:
    """The predicted outcome of a project's queue."""

    report: Report
    """The next turn's report."""
    orders: list[OrderForecast]
    ratings: list[int]
    """The ratings after the next turn. `stocks` refers to the same time."""
    stocks: MaterialAmounts


def forecast_queue(view: View, horizon: int = FORECAST_HORIZON_TURNS) -> Forecast:
    """Return the next turn's outcome, and when each order completes within `horizon` turns."""
    seat, state = view.own_context.project.seat, _create_sandbox_state(view)
    report = _run_sandbox_turn(state, seat)
    result = Forecast(
        report,
        [],
        state.board.projects[seat].ratings.copy(),
        dict(state.private_states[seat].stocks),
    )
    first_done: dict[Action, int] = {}
    finishes: dict[Action, int] = {}
    for remaining in reversed(range(horizon)):
        for order_result in report.order_results:
            if order_result.execution_count:
                first_done.setdefault(order_result.action, report.turn)
            if order_result.status in (OrderStatus.FINISHED, OrderStatus.INVALID):
                finishes[order_result.action] = report.turn
        if not remaining or not state.private_states[seat].queue:
            break
        report = _run_sandbox_turn(state, seat)
    result.orders = [
        OrderForecast(
            order_result, first_done.get(order_result.action), finishes.get(order_result.action)
        )
        for order_result in result.report.order_results
    ]
    return result


def _list_debts(
    loans: Iterable[Loan], licenses: Iterable[License]
) -> list[tuple[int, int, MaterialAmounts]]:
    """Return (creditor, debtor, materials owed) for each of `loans` and `licenses`."""
    return [
        *((loan.lender, loan.borrower, loan.outstanding) for loan in loans),
        *((item.licensor, item.licensee, item.terms.materials) for item in licenses),
    ]


def _create_sandbox_state(view: View) -> CountdownState:
    """Return a state in which only the viewer acts and its debtors can always pay."""
    own_state, board = view.own_context.private_state, view.board
    private_states: dict[int, PrivateState] = {}
    for creditor, debtor, materials in _list_debts(view.loans, view.licenses):
        for seat in (creditor, debtor):
            private_states.setdefault(seat, PrivateState([0] * len(own_state.progress)))
        private_states[debtor].stocks.update(dict.fromkeys(materials, MAX_STOCK // 2))
    private_states[view.own_context.project.seat] = PrivateState(
        own_state.progress.copy(),
        stocks=own_state.stocks.copy(),
        queue=[
            Order(order.action, order.share, order.times, order.banked) for order in own_state.queue
        ],
        research=[
            Research(research.action, research.design, research.progress, research.begun)
            for research in own_state.research
        ],
        serial=own_state.serial,
        clock_remainder=own_state.clock_remainder,
    )
    board = replace(
        board,
        projects=board.projects | {seat: board.projects[seat].copy() for seat in private_states},
        doomsday=copy(board.doomsday),
        impediment=copy(board.impediment),
    )
    loans = [replace(loan) for loan in view.loans]
    licenses = [
        replace(active_license, paid_materials={}, paid_progress={})
        for active_license in view.licenses
    ]
    return CountdownState(
        seed=0, board=board, private_states=private_states, loans=loans, licenses=licenses
    )


def simulate_upkeep(view: View) -> ProjectContext:
    """Return a scratch copy of the viewer's context after the next turn's upkeep.

    It omits the orders and research that await a vote, so it refers only to introduced materials.
    """
    state = _create_sandbox_state(view)
    run_upkeep(state)
    context = state.get_project_context(view.own_context.project.seat)
    private_state = context.private_state
    private_state.queue = [
        order for order in private_state.queue if not find_awaited_material(context, order.action)
    ]
    private_state.research = list_active_research(context.board, private_state)
    return context


def simulate_turn(view: View, orders: Sequence[OrderSpec]) -> Report:
    """Return the report that the next turn would produce if the queue were `orders`."""
    seat, state = view.own_context.project.seat, _create_sandbox_state(view)
    replace_queue(state.get_project_context(seat), orders)
    return _run_sandbox_turn(state, seat)


def _run_sandbox_turn(state: CountdownState, seat: int) -> Report:
    """Run upkeep and only this seat's queue, advance `state` a turn, and return the report."""
    board = state.board
    # A rival's other stocks cannot affect the viewer.
    outstanding_materials = {rival: set[int]() for rival in state.private_states}
    for creditor, debtor, materials in _list_debts(state.loans, state.licenses):
        outstanding_materials[creditor].update(materials)
        outstanding_materials[debtor].update(materials)
    del outstanding_materials[seat]
    run_upkeep(state, outstanding_materials)
    context = state.get_project_context(seat)
    execution = execute_queue(context)
    expire_effects(context)
    execution.report.entries, context.private_state.pending_entries = (
        context.private_state.pending_entries,
        [],
    )
    if clock := board.doomsday:
        clock.advance_turn(execution.clock_change, execution.stabilize_count)
    if (impediment := board.impediment) and execution.overcome_points:
        impediment.remaining -= execution.overcome_points
        impediment.fell = None if impediment.remaining else board.turn
    board.turn += 1
    return execution.report
