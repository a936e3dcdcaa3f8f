"""Queue planning: ranks candidate actions and funds them in descending value."""

from collections.abc import Iterator
from dataclasses import replace

from engine.countdown.computer.attribute_priority import choose_target_attribute
from engine.countdown.computer.budget import Budget, CandidateAction
from engine.countdown.computer.economy import ValuationModel
from engine.countdown.computer.investments import list_new_investments, list_started_actions
from engine.countdown.computer.research import assign_name
from engine.countdown.computer.share_rounding import ensure_nonzero_allocations
from engine.countdown.computer.standings_model import StandingsEstimate
from engine.countdown.computer.strategy import STRATEGIES, Style
from engine.countdown.computer.tactics import generate_tactical_actions, plan_spying
from engine.countdown.mechanics.ratings import add_progress, list_unfinished_attributes
from engine.countdown.model.commands import OrderSpec, SetQueue
from engine.countdown.model.enums import (
    LOWEST_ATTRIBUTE,
    Action,
    ActionType,
    Effect,
    MaterialAmounts,
    P,
    Phase,
)
from engine.countdown.model.violations import ViolationCode
from engine.countdown.views.view import View
from engine.game import RuleViolationError
from engine.strength import Strength

_MIN_POINTS_FOR_FALLBACK = 40
"""With fewer action points, a Develop order for spare points takes too large a share."""
_MIN_POINTS_FOR_SLOT = 20
"""From this many action points, one is kept for a standing Breakthrough of its own.

The funded Breakthroughs can then target records, which a standing order would overshoot.
"""
_STANDING_ACTION_TYPES = frozenset({ActionType.SPY, ActionType.PRODUCE, ActionType.PROCURE})
SUGGESTION_STRATEGY = replace(
    STRATEGIES[Strength.HARD], styles=(Style.BROAD,), variation=0, design_probability=0.5
)


def create_player_valuation(view: View) -> ValuationModel:
    """Return the valuation behind the suggested plan and all advice for the viewing player."""
    return ValuationModel(view, SUGGESTION_STRATEGY, StandingsEstimate(view.board))


def suggest_plan(view: View) -> SetQueue:
    """Return a `SetQueue` command with a suggested queue for the viewing player.

    Routine orders have no repeat limit, because the player may skip the next turn. Raises
    `RuleViolationError` outside the main phase.
    """
    if view.board.phase is not Phase.MAIN:
        raise RuleViolationError(ViolationCode.WRONG_PHASE, phase=view.board.phase)
    valuation = create_player_valuation(view)
    budget = _allocate_budget(valuation, slot_points=int(valuation.points >= _MIN_POINTS_FOR_SLOT))
    _reserve_best_innovation(budget)
    standing_actions = _list_standing_actions(budget)
    orders = budget.build_orders(
        _choose_final_action(valuation),
        standing_actions=standing_actions,
        always_append=not standing_actions or valuation.points >= _MIN_POINTS_FOR_FALLBACK,
    )
    orders = _target_lowest_attribute(valuation, orders, standing_actions)
    return SetQueue(
        seat=valuation.seat, turn=view.board.turn, orders=ensure_nonzero_allocations(view, orders)
    )


def _target_lowest_attribute(
    valuation: ValuationModel, orders: tuple[OrderSpec, ...], standing_actions: list[Action]
) -> tuple[OrderSpec, ...]:
    """Return `orders` with each standing Breakthrough targeting `LOWEST_ATTRIBUTE`.

    Skipped turns then cause no early P. Once every rating is at least 9, nothing changes.
    """
    if min(valuation.context.project.ratings) >= P - 1:
        return orders
    return tuple(
        order._replace(action=order.action._replace(attribute=LOWEST_ATTRIBUTE))
        if order.action.kind is ActionType.UTILIZE and order.action in standing_actions
        else order
        for order in orders
    )


def _reserve_best_innovation(budget: Budget) -> None:
    """Queue a Breakthrough and the supply of its materials, to keep a skipped turn productive.

    One that the plan already uses is preferred, then the most efficient.
    """
    valuation = budget.valuation
    innovations = [
        source.innovation
        for source in valuation.progress_sources
        if source.innovation and Effect.DISRUPT not in source.innovation.effects
    ]
    funded_actions = {
        action.innovation: action
        for action, _ in budget.allocations
        if action.kind is ActionType.UTILIZE
    }
    attribute = choose_target_attribute(valuation)
    if innovations and attribute is not None:
        innovation = max(innovations, key=lambda innovation: innovation.id in funded_actions)
        action = funded_actions.get(
            innovation.id, Action(ActionType.UTILIZE, attribute, None, innovation.id)
        )
        if budget.slot_points and min(valuation.context.project.ratings) < P - 1:
            action = action._replace(attribute=LOWEST_ATTRIBUTE)
        budget.reserve_queue_slot(action, innovation.materials)


def _list_standing_actions(budget: Budget) -> list[Action]:
    """Return each innovation's last Breakthrough action, its supply actions and any Spy."""
    innovations = budget.valuation.board.innovations
    uses = {
        innovation.id: action
        for action, _ in budget.allocations
        if action.kind is ActionType.UTILIZE and action.target is None
        if Effect.BREAKTHROUGH in (innovation := innovations[action.innovation or 0]).effects
        # Unlimited uses would move the clock to midnight.
        if Effect.HASTEN not in innovation.effects
    }
    materials = {
        *budget.valuation.demand,
        *(material for innovation_id in uses for material in innovations[innovation_id].materials),
    }
    return [
        *uses.values(),
        *(action for action, _ in budget.allocations if action.kind in _STANDING_ACTION_TYPES),
        *(action for action in budget.supply_allocations if action.material in materials),
    ]


def plan_turn(valuation: ValuationModel) -> tuple[OrderSpec, ...]:
    """Return a computer project's orders for the current turn only."""
    return _allocate_budget(valuation).build_orders(_choose_final_action(valuation))


def _allocate_budget(valuation: ValuationModel, slot_points: int = 0) -> Budget:
    """Fund the best candidates. This adds their progress to `valuation.context`.

    `slot_points` are withheld for `Budget.reserve_queue_slot`.
    """
    budget, assigned_names = Budget(valuation, slot_points), list[str]()
    committed = list_started_actions(valuation)
    started_actions = [candidate.action for candidate in committed]
    ranked = sorted(
        _list_candidates(valuation, committed, dict(budget.stocks)),
        key=lambda candidate: -candidate.value,
    )
    for candidate in ranked:
        # When no points remain, only actions that are in progress stay in the queue.
        if candidate.value <= 1 or not (
            budget.remaining_points or candidate.action in started_actions
        ):
            continue
        if candidate.design:
            candidate.design = assign_name(valuation, candidate.design, assigned_names)
            assigned_names.append(candidate.design.name)
        if not candidate.progress:
            budget.fund_action(candidate)
        elif (
            attribute := _choose_breakthrough_attribute(valuation, budget, candidate)
        ) is not None:
            candidate.action = candidate.action._replace(attribute=attribute)
            if budget.fund_action(candidate):
                add_progress(valuation.context, attribute, candidate.progress)
    return budget


def _list_candidates(
    valuation: ValuationModel, committed: list[CandidateAction], stocks: MaterialAmounts
) -> list[CandidateAction]:
    """List committed, Breakthrough and Spy actions, plus tactics and investments unless idling."""
    strategy = valuation.strategy
    if not strategy.horizon:
        return []
    candidates = [
        *committed,
        *_list_breakthrough_actions(valuation, stocks),
        *plan_spying(valuation),
    ]
    if valuation.rng.random() >= strategy.idle_probability:
        committed_actions = [candidate.action for candidate in committed]
        candidates += [
            candidate
            for candidate in generate_tactical_actions(valuation)
            if candidate.action not in committed_actions
        ]
        candidates += list_new_investments(valuation, committed)
    return candidates


def _list_breakthrough_actions(
    valuation: ValuationModel, stocks: MaterialAmounts
) -> Iterator[CandidateAction]:
    """Yield one candidate per Breakthrough use. Materials in stock count as free."""
    standings = valuation.standings
    rival = next(seat for seat in standings.ranking if seat != valuation.seat)
    available_points = valuation.points * 2.0
    for source in valuation.progress_sources:
        if not (innovation := source.innovation):
            continue
        target = rival if Effect.DISRUPT in innovation.effects else None
        action = Action(ActionType.UTILIZE, None, None, innovation.id, target)
        materials = dict.fromkeys(source.materials, source.use_price)
        for _ in range(source.uses):
            in_stock = all(stocks.get(material, 0) >= source.use_price for material in materials)
            if not in_stock:
                if available_points <= 0:
                    break
                available_points -= source.cost
            for material in materials:
                stocks[material] = stocks.get(material, 0) - source.use_price
            value = innovation.share / source.use_price if in_stock else source.efficiency
            yield CandidateAction(
                value, action, source.use_price, materials, None, True, innovation.share
            )


def _choose_breakthrough_attribute(
    valuation: ValuationModel, budget: Budget, candidate: CandidateAction
) -> int | None:
    """Return the target attribute, reusing an existing order's if the queue is long."""
    if len(budget.allocations) >= 6:
        # An early permanent P would add its surcharge to every other step.
        ratings = valuation.context.project.ratings
        max_rating = max(P - 3, min(ratings) + 1)
        open_attributes = [
            attribute
            for attribute in list_unfinished_attributes(valuation.context.project)
            if ratings[attribute] <= max_rating
        ]
        for action, _ in reversed(budget.allocations):
            is_same_innovation = (
                action.kind is ActionType.UTILIZE
                and action.innovation == candidate.action.innovation
            )
            if is_same_innovation and action.attribute in open_attributes:
                return action.attribute
    return choose_target_attribute(valuation)


def _choose_final_action(valuation: ValuationModel) -> Action:
    """Return the action for the remaining points: Develop, else Overcome, else Guard."""
    attribute = choose_target_attribute(valuation)
    if attribute is not None:
        return Action(ActionType.DEVELOP, attribute)
    if valuation.board.is_impeded:
        return Action(ActionType.OVERCOME)
    return Action(ActionType.GUARD)
