"""Conversion of ranked candidate actions into a queue."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from engine.countdown.computer.economy import ValuationModel
from engine.countdown.model.commands import OrderSpec
from engine.countdown.model.enums import Action, ActionType, Design, MaterialAmounts, Trait
from engine.countdown.model.limits import MAX_QUEUE_LENGTH, MAX_REPETITIONS
from engine.countdown.turn.breaches import breaks_truce

URGENT_VALUE = 1000.0


@dataclass(slots=True)
class CandidateAction:
    """An action that the planner may fund, with its estimated value and price."""

    value: float
    """Progress per action point. Develop has the value 1."""
    action: Action
    price: int
    materials: MaterialAmounts = field(default_factory=dict)
    design: Design | None = None
    allows_partial_funding: bool = False
    """Whether to allocate points to it even if they do not cover its price."""
    progress: int = 0
    """The progress that it adds to an attribute, which is chosen when it is funded."""


@dataclass(slots=True)
class _Allocation:
    """The action points and executions that are planned for one order."""

    points: int = 0
    times: int = 0
    is_short: bool = False
    """Whether it received fewer points than its price."""


class Budget:
    """Allocates one turn's action points and material stocks to candidate actions."""

    def __init__(self, valuation: ValuationModel, slot_points: int = 0) -> None:
        self.valuation = valuation
        self.slot_points = slot_points
        """The points kept for the action of `reserve_queue_slot`."""
        self.reserved_points = int(
            valuation.points * valuation.strategy.develop_share + valuation.rng.random()
        )
        """The points kept for the final action. Random rounding preserves the mean share."""
        self.remaining_points = valuation.points - self.reserved_points - slot_points
        self.stocks = dict(valuation.context.private_state.stocks)
        if valuation.standings.turns_left > 4:
            for material_id, material in (
                valuation.board.materials.items() if valuation.strategy.reserved_stock else ()
            ):
                if Trait.SELF_REPRODUCING in material.traits and material_id in valuation.demand:
                    self._reserve_stock(material_id)
        self.banked = {
            order.action: order.banked for order in valuation.context.private_state.queue
        }
        self.supply_allocations: dict[Action, _Allocation] = {}
        self.allocations: dict[tuple[Action, Design | None], _Allocation] = {}

    def _reserve_stock(self, material: int) -> None:
        """Subtract `strategy.reserved_stock` from the usable stock, down to minus one batch."""
        valuation, stock = self.valuation, self.stocks.get(material, 0)
        self.stocks[material] = max(
            -valuation.board.tuning.batch, stock - valuation.strategy.reserved_stock
        )

    def _get_supply_action(self, material: int) -> Action:
        """Return a PRODUCE action if the project can produce `material`, else PROCURE."""
        return Action(
            ActionType.PRODUCE
            if self.valuation.can_produce_material(material)
            else ActionType.PROCURE,
            None,
            material,
        )

    def fund_action(self, candidate: CandidateAction) -> bool:
        """Allocate points to `candidate` and to the materials that it lacks.

        Return True if it is fully funded and so will execute this turn. Nothing is allocated if it
        would break a truce or fill the queue, or if it needs full funding and points are lacking.
        """
        valuation, batch = self.valuation, self.valuation.board.tuning.batch
        if breaks_truce(valuation.view.own_context, candidate.action):
            return False
        purchases = []
        for material, required in candidate.materials.items():
            if (shortfall := required - self.stocks.get(material, 0)) > 0:
                supply_action, batches = self._get_supply_action(material), -(-shortfall // batch)
                price = batches * valuation.batch_prices[material] - self.banked.get(
                    supply_action, 0
                )
                purchases.append((supply_action, material, batches, max(0, price)))
        action_price = max(0, candidate.price - self.banked.get(candidate.action, 0))
        total = action_price + sum(purchase[-1] for purchase in purchases)
        key = (candidate.action, candidate.design)
        new_order_count = (key not in self.allocations) + sum(
            purchase[0] not in self.supply_allocations for purchase in purchases
        )
        if (
            len(self.allocations) + len(self.supply_allocations) + new_order_count
            >= MAX_QUEUE_LENGTH
        ):
            return False
        if total > self.remaining_points and not candidate.allows_partial_funding:
            return False
        is_covered = total <= self.remaining_points
        for supply_action, material, batches, price in purchases:
            self._allocate_points(
                self.supply_allocations.setdefault(supply_action, _Allocation()),
                supply_action,
                price,
                batches,
            )
            self.stocks[material] = self.stocks.get(material, 0) + batches * batch
        for material, required in candidate.materials.items():
            self.stocks[material] -= required
        if is_covered or not candidate.progress:
            self._allocate_points(
                self.allocations.setdefault(key, _Allocation()), candidate.action, action_price, 1
            )
        return is_covered

    def _allocate_points(
        self, allocation: _Allocation, action: Action, price: int, times: int
    ) -> None:
        """Move up to `price` of `remaining_points` to `allocation`, and add `times` executions.

        The points banked for `action` are removed from `banked`, so that they count only once.
        """
        paid = min(price, self.remaining_points)
        self.remaining_points -= paid
        self.banked.pop(action, None)
        allocation.points += paid
        allocation.times += times
        allocation.is_short |= paid < price

    def reserve_queue_slot(self, action: Action, materials: Iterable[int]) -> None:
        """Queue `action` and then the supply of `materials`, even if no points remain for them.

        In that order, the share of a finished order pays for uses first and for materials second.
        """
        supply_actions = [
            supply_action
            for supply_action in map(self._get_supply_action, materials)
            if supply_action not in self.supply_allocations
        ]
        allocations = self.allocations | {
            (queued, None): self.allocations.get((queued, None), _Allocation())
            for queued in (action, *supply_actions)
        }
        if len(allocations) + len(self.supply_allocations) < MAX_QUEUE_LENGTH:
            self.allocations = allocations
            allocations[action, None].points += self.slot_points

    def _move_unfinished_purchase_last(
        self,
        allocations: dict[tuple[Action, Design | None], _Allocation],
        standing_actions: Container[Action],
    ) -> None:
        """Move the first standing purchase that cannot afford a batch to the end of the dict."""
        for action, allocation in self.supply_allocations.items():
            price = self.valuation.batch_prices[action.material or 0]
            if action in standing_actions and allocation.is_short and allocation.points < price:
                allocations[action, None] = allocations.pop((action, None))
                return

    def build_orders(
        self,
        final_action: Action,
        *,
        standing_actions: Container[Action] = (),
        always_append: bool = False,
    ) -> tuple[OrderSpec, ...]:
        """Return the supply orders, then the funded actions in funding order.

        Orders for `standing_actions` get no repeat limit. `final_action` is appended if points
        remain, nothing is funded or `always_append` is set.
        """
        allocations = {
            (action, None): allocation for action, allocation in self.supply_allocations.items()
        } | self.allocations
        if always_append or self.remaining_points or self.reserved_points or not allocations:
            allocations.pop((final_action, None), None)
            allocations[final_action, None] = _Allocation()
        else:
            self._move_unfinished_purchase_last(allocations, standing_actions)
        points, orders, free_share, surplus_points = self.valuation.points, [], 100, 0
        for position, ((action, design), allocation) in enumerate(allocations.items(), 1):
            max_share = free_share - (len(allocations) - position)
            share = max(1, min(max_share, -(-100 * (allocation.points - surplus_points) // points)))
            share = free_share if position == len(allocations) else share
            is_standing = action in standing_actions
            # A standing order banks its rounding surplus, except a Spy, which runs once a turn.
            spends_all_points = (
                is_standing and action.kind is not ActionType.SPY
            ) or action.kind in (
                ActionType.GUARD,
                ActionType.OVERCOME,
            )
            surplus_points = (
                0
                if spends_all_points
                else max(0, surplus_points + points * share // 100 - allocation.points)
            )
            free_share -= share
            times = 0 if is_standing else min(MAX_REPETITIONS, allocation.times)
            orders.append(OrderSpec(action, share, times or None, design))
        return tuple(orders)
