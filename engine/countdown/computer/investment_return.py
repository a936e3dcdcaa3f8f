"""Estimated return on investments in Breakthrough innovations."""

from typing import NamedTuple

from engine.countdown.computer.economy import (
    EXPECTED_GROWTH_FACTOR,
    GROWTH_PER_TURN,
    ValuationModel,
)
from engine.countdown.mechanics.prices import compute_improve_price, compute_use_price
from engine.countdown.model.limits import MAX_LEVEL

LOOKAHEAD_LEVELS = 3


class InvestmentReturn(NamedTuple):
    """The absolute and relative return of an investment."""

    surplus: float
    """Progress gained minus the outlay's opportunity cost. It selects what to start."""
    value: float
    """Progress per action point of outlay. It sets the funding order."""


class Investment(NamedTuple):
    """An outlay of action points for more uses of an existing or planned innovation."""

    rating: int
    share: int
    unit_cost: float
    outlay: float
    loss: float
    """The progress per turn that its uses would displace."""
    uses: int = 1
    level: int = 1
    delay: int = 0


def compute_return(valuation: ValuationModel, gain: float, outlay: float) -> InvestmentReturn:
    """Return the surplus and rate of spending `outlay` points for `gain` progress."""
    return InvestmentReturn(
        gain - outlay * valuation.progress_per_point * valuation.strategy.investment_cost_weight,
        gain / outlay,
    )


def evaluate_investment(valuation: ValuationModel, investment: Investment) -> InvestmentReturn:
    """Return the best return of `investment` over up to `LOOKAHEAD_LEVELS` improvements."""
    rating, share, unit_cost, outlay, loss, uses, level, delay = investment
    cost_per_use = compute_use_price(valuation.context, rating) * (1 + unit_cost)
    efficiency, best_return = share / cost_per_use, InvestmentReturn(0, 0)
    if efficiency <= valuation.marginal_rates[0][0]:
        return best_return
    for target_level in range(level, min(MAX_LEVEL, level + LOOKAHEAD_LEVELS) + 1):
        if target_level > level:
            outlay += compute_improve_price(valuation.context, rating, target_level)
            uses += 1
        if outlay:
            turns = valuation.compute_payback_turns(delay + outlay / valuation.points)
            total_gain = (
                valuation.compute_reallocation_gain(efficiency, uses * cost_per_use, delay) - loss
            ) * turns
            best_return = max(best_return, compute_return(valuation, total_gain, outlay))
        if uses * cost_per_use > valuation.points * EXPECTED_GROWTH_FACTOR * GROWTH_PER_TURN**delay:
            break
    return best_return
