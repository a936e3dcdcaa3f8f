"""Valuation of a project's action points and materials in units of progress."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from engine.countdown.computer.standings_model import StandingsEstimate
from engine.countdown.computer.strategy import Strategy, randomize_strategy
from engine.countdown.mechanics.arithmetic import compute_percentage
from engine.countdown.mechanics.designs import DesignKey, build_design_key, compute_innovation_stats
from engine.countdown.mechanics.prices import (
    compute_procure_price,
    compute_produce_price,
    compute_use_price,
)
from engine.countdown.mechanics.ratings import compute_action_points
from engine.countdown.model.enums import Domain, Effect, InnovationDesign
from engine.countdown.model.public_state import Innovation, PublicState
from engine.countdown.views.forecast import simulate_upkeep
from engine.countdown.views.view import View
from engine.rng import create_rng

EXPECTED_GROWTH_FACTOR = 1.5
"""Near-future action points as a multiple of current ones, used to value investments."""
GROWTH_PER_TURN = 1.1
_DISCOUNT_FACTOR = 0.95
_MAX_PROGRESS_SOURCES = 3
_HARMFUL_EFFECTS = frozenset({Effect.DISRUPT, Effect.HASTEN})


class ProgressSource(NamedTuple):
    """An innovation that converts action points into progress."""

    efficiency: float
    """Progress for each action point, materials included."""
    cost: float
    """Action points for one use, materials included."""
    uses: int
    use_price: int
    materials: tuple[int, ...]
    innovation: Innovation | None
    """None while it is being researched or voted on."""


class ValuationModel:
    """Estimates the progress that one project gets from its points and materials.

    `context` is a scratch copy of the project after the next upkeep.
    """

    def __init__(self, view: View, strategy: Strategy, standings: StandingsEstimate) -> None:
        self.view, self.standings = view, standings
        self.strategy = randomize_strategy(strategy, view.own_context.private_state.strategy_seed)
        self.rng = create_rng(view.own_context.private_state.strategy_seed, view.board.turn)
        self.seeks_records = self.rng.random() < self.strategy.record_probability
        self.context = context = simulate_upkeep(view)
        self.board, self.seat = context.board, context.project.seat
        self.points = compute_action_points(self.board, context.project).total
        self.can_produce = context.project.domain is not Domain.EDU
        self.batch_prices = {
            material_id: self._compute_batch_price(material_id)
            for material_id in self.board.materials
        }
        self.usable_innovations = [
            innovation
            for innovation in self.board.innovations.values()
            if context.get_effective_level(innovation.id)
        ]
        self.pending_designs = self._list_pending_designs()
        # The queue has capacity to supply and use only a few sources, so the lowest-yielding ones
        # are unused.
        expected_points = self.points * EXPECTED_GROWTH_FACTOR
        sources = sorted(
            self._iterate_progress_sources(),
            key=lambda source: -source.efficiency * min(source.cost * source.uses, expected_points),
        )
        self.progress_sources = sorted(
            sources[:_MAX_PROGRESS_SOURCES], key=lambda source: -source.efficiency
        )
        self._allocate_expected_points()

    @cached_property
    def known_design_keys(self) -> set[DesignKey]:
        """The innovations that are introduced, up for a vote, rejected or visibly in research."""
        board = self.board
        proposals = (*board.proposals.values(), *board.list_rejected_innovations())
        disclosures = [item for items in self.view.disclosed.values() for item in items]
        designs = [item.design for item in proposals] + [item.design for item in disclosures]
        return {
            build_design_key(design)
            for design in (*board.innovations.values(), *designs, *self.pending_designs)
            if isinstance(design, Innovation | InnovationDesign)
        }

    @property
    def can_use_espionage(self) -> bool:
        """Whether both the domain and the strategy allow espionage."""
        return self.strategy.uses_espionage and self.context.project.domain is not Domain.EDU

    def can_produce_material(self, material: int) -> bool:
        """Return True if the project knows `material` and its domain allows production."""
        return self.can_produce and material in self.context.project.production

    def _compute_batch_price(self, material_id: int) -> int:
        """Return the lower of the procure price and, if available, the produce price."""
        material = self.board.materials[material_id]
        procure_cost = compute_procure_price(self.board.tuning, material.power, material.traits)
        if not self.can_produce_material(material_id):
            return procure_cost
        return min(
            procure_cost, compute_produce_price(self.context, material.power, material.traits)
        )

    def compute_unit_cost(self, materials: Iterable[int]) -> float:
        """Return the action points needed for one point of each of `materials`."""
        return (
            sum([self.batch_prices[material] for material in materials]) / self.board.tuning.batch
        )

    def _list_pending_designs(self) -> list[InnovationDesign]:
        """List the seat's innovation designs that are in queued research or open proposals."""
        private_state = self.context.private_state
        queued_actions = [order.action for order in private_state.queue]
        designs = [
            research.design
            for research in private_state.research
            if research.action in queued_actions
        ]
        designs += [
            proposal.design
            for proposal in self.board.proposals.values()
            if proposal.creator == self.seat
        ]
        return [design for design in designs if isinstance(design, InnovationDesign)]

    def build_progress_source(
        self,
        materials: tuple[int, ...],
        rating: int,
        share: int,
        uses: int,
        innovation: Innovation | None,
    ) -> ProgressSource:
        """Return the cost and efficiency of an innovation with these values."""
        price = compute_use_price(self.context, rating)
        cost = price * (1 + self.compute_unit_cost(materials))
        return ProgressSource(share / cost, cost, uses, price, materials, innovation)

    def _iterate_progress_sources(self) -> Iterable[ProgressSource]:
        """Yield a source per usable (non-Hasten) or pending Breakthrough innovation."""
        for innovation in self.usable_innovations:
            if (
                Effect.BREAKTHROUGH in innovation.effects
                and Effect.HASTEN not in innovation.effects
            ):
                uses = self.context.get_effective_level(innovation.id)
                licensed_uses = uses - self.context.project.levels.get(innovation.id, 0)
                support = self.board.tuning.support_percent * licensed_uses // uses
                share = compute_percentage(innovation.share, 100 + support)
                yield self.build_progress_source(
                    innovation.materials, innovation.rating, share, uses, innovation
                )
        for design in self.pending_designs:
            if Effect.BREAKTHROUGH in design.effects:
                rating, share, _ = compute_innovation_stats(
                    self.board, design.materials, len(design.effects)
                )
                yield self.build_progress_source(design.materials, rating, share, 2, None)

    def _allocate_expected_points(self) -> None:
        """Allocate the expected points to the best sources first, and the rest to Develop.

        This sets `marginal_rates`, `demand`, `active_innovation_ids`, `displacement_cost` and
        `progress_per_point`.
        """
        remaining_points = self.points * EXPECTED_GROWTH_FACTOR
        self.marginal_rates: list[tuple[float, float]] = []
        self.demand: dict[int, float] = {}
        self.active_innovation_ids: set[int] = set()
        yields = []
        for source in self.progress_sources:
            if remaining_points <= 0 or source.efficiency <= 1:
                break
            spent = min(remaining_points, source.cost * source.uses)
            remaining_points -= spent
            self.marginal_rates.append((source.efficiency, spent))
            yields.append((source.efficiency - 1) * spent)
            if source.innovation:
                self.active_innovation_ids.add(source.innovation.id)
            for material in source.materials:
                required = spent / source.cost * source.use_price
                self.demand[material] = self.demand.get(material, 0) + required
        self.displacement_cost = (
            min(yields) if len(yields) == _MAX_PROGRESS_SOURCES and remaining_points > 0 else 0
        )
        """The progress per turn that is lost when a new source displaces one from the queue."""
        if remaining_points > 0:
            self.marginal_rates.append((1, remaining_points))
        self.progress_per_point = sum(rate * spent for rate, spent in self.marginal_rates) / (
            self.points * EXPECTED_GROWTH_FACTOR
        )
        """The mean progress per action point."""
        self.marginal_rates.reverse()

    def compute_reallocation_gain(self, efficiency: float, points: float, delay: int = 0) -> float:
        """Return the progress per turn gained by moving `points` to a use with `efficiency`.

        The least productive points move first. `delay` is the number of turns until the move.
        """
        total = 0.0
        for rate, spent in self.marginal_rates:
            spent *= GROWTH_PER_TURN**delay
            if rate >= efficiency or points <= 0:
                break
            total += (efficiency - rate) * min(spent, points)
            points -= spent
        return total

    def compute_payback_turns(self, delay: float) -> float:
        """Return the discounted number of turns for a gain that starts after `delay` turns."""
        turns = max(0, min(self.strategy.horizon, self.standings.turns_left - delay))
        return float(turns * _DISCOUNT_FACTOR**delay)

    def find_cheapest_innovation(self, effect: Effect) -> Innovation | None:
        """Return the cheapest usable innovation that is suitable for `effect`, or None."""
        candidates = [
            innovation
            for innovation in self.usable_innovations
            if is_suitable_for(self.board, innovation, effect)
        ]
        return min(candidates, key=self.compute_use_cost, default=None)

    def compute_use_cost(self, innovation: Innovation) -> float:
        """Return the action points for one use of `innovation`, including its materials."""
        return compute_use_price(self.context, innovation.rating) * (
            1 + self.compute_unit_cost(innovation.materials)
        )


def has_harmful_effect(innovation: Innovation | InnovationDesign) -> bool:
    """Return True if `innovation` has the Disrupt or Hasten effect."""
    return not _HARMFUL_EFFECTS.isdisjoint(innovation.effects)


def is_suitable_for(board: PublicState, innovation: Innovation, effect: Effect) -> bool:
    """Return True if `innovation` has `effect` and no harmful side effect.

    A Boost is suitable only if its tier can give a temporary P.
    """
    if effect is Effect.BOOST and innovation.tier < board.tuning.post_human_tier:
        return False
    return effect in innovation.effects and (
        effect in _HARMFUL_EFFECTS or not has_harmful_effect(innovation)
    )
