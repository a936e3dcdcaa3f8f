"""Strategy parameters of computer projects. Strengths differ only in decision quality."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from engine.countdown.model.enums import Trait
from engine.rng import create_rng
from engine.strength import Strength

_ON_DEMAND_TRAITS = (Trait.POTENT, Trait.RENEWABLE, Trait.DIFFICULT, Trait.UNSTABLE)
_AUTO_PRODUCTION_TRAITS = (Trait.POTENT, Trait.EASY, Trait.VOLATILE, Trait.UNSTABLE)
SELF_REPRODUCING_TRAITS = (Trait.POTENT, Trait.SELF_REPRODUCING, Trait.VOLATILE, Trait.DIFFICULT)
_SIMPLE_TRAIT_SETS = ((Trait.POTENT, Trait.DIFFICULT), (Trait.POTENT, Trait.UNSTABLE))
_WEAK_TRAIT_SETS = ((), (Trait.EASY, Trait.WEAK), (Trait.RENEWABLE, Trait.UNSTABLE))


class Style(StrEnum):
    """The order in which a project raises its attributes, and how it multiplies its points."""

    AMPLIFY = "amplify"
    """Raise one attribute to 8, and keep it at a temporary P with a Boost."""
    RUSH = "rush"
    """Raise one attribute to a permanent P first. It never Boosts."""
    BROAD = "broad"
    """Always raise the lowest attribute, and so pay no surcharge until the end. It never Boosts."""


@dataclass(frozen=True, slots=True)
class Strategy:
    """The parameters that control a computer project's decisions."""

    horizon: float
    """The turns within which an investment must pay back. With 0 it only Develops."""
    error: float
    """The maximum relative error added to its investment estimates."""
    idle_probability: float
    """The probability that it starts nothing new in a turn."""
    trait_sets: tuple[tuple[Trait, ...], ...]
    """The trait combinations that it considers for a new material."""
    base_rating: int
    """The rating to which it raises every attribute before it advances one."""
    styles: tuple[Style, ...]
    """The styles from which a project's `strategy_seed` selects one."""
    attack_probability: float
    """The probability that it considers attacking the leader in a turn."""
    investment_cost_weight: float = 1
    """The multiplier on the opportunity cost of an investment."""
    production_weight: float = 1
    """The multiplier on the value of automatic production."""
    boosts_all: bool = False
    """Whether it Boosts every attribute within reach of P, and not just one."""
    reserved_stock: int = 0
    """The points of a Self-Reproducing material that it keeps in stock to grow."""
    variation: float = 0
    """The amount of random variation between projects with this strategy."""
    design_probability: float = 0.5
    """The probability that it considers a new Breakthrough or material in a turn.

    Below 1, rivals often see each other's proposals before they duplicate them.
    """
    develop_share: float = 0
    """The mean share of its points that it spends on Develop, whatever else would pay more."""
    record_probability: float = 0
    """The probability that it counts the reward for a record in a turn's choice of attributes."""
    spy_probability: float = 1
    """The probability that it considers a Spy in a turn."""
    makes_deals: bool = True
    """Whether it offers and accepts deals and licenses."""
    uses_espionage: bool = True
    """Whether it may Spy, Steal, Sabotage, Pirate and Guard."""

    @property
    def style(self) -> Style:
        """The style of a strategy that `randomize_strategy` returned."""
        return self.styles[0]


STRATEGIES = {
    Strength.EASY: Strategy(
        horizon=4,
        error=0.8,
        idle_probability=0.5,
        trait_sets=_WEAK_TRAIT_SETS + _SIMPLE_TRAIT_SETS,
        base_rating=7,
        styles=(Style.BROAD,),
        attack_probability=0.1,
        variation=0.3,
        develop_share=0.2,
        spy_probability=0.25,
    ),
    Strength.MEDIUM: Strategy(
        horizon=8,
        error=0.3,
        idle_probability=0.1,
        trait_sets=(
            *_SIMPLE_TRAIT_SETS,
            _ON_DEMAND_TRAITS,
            _AUTO_PRODUCTION_TRAITS,
            SELF_REPRODUCING_TRAITS,
        ),
        base_rating=3,
        styles=tuple(Style),
        attack_probability=0.2,
        variation=0.2,
        develop_share=0.04,
        record_probability=0.35,
    ),
    Strength.HARD: Strategy(
        horizon=5.5,
        error=0.15,
        idle_probability=0,
        trait_sets=(_ON_DEMAND_TRAITS,),
        base_rating=3,
        styles=tuple(Style),
        attack_probability=0.7,
        investment_cost_weight=1.5,
        production_weight=0.5,
        variation=0.3,
        design_probability=0.7,
        record_probability=1,
    ),
}


@lru_cache(maxsize=1024)
def randomize_strategy(strategy: Strategy, strategy_seed: int) -> Strategy:
    """Return `strategy` with a variation that is determined by `strategy_seed`."""
    rng = create_rng(strategy_seed, "style")
    record_spread = min(strategy.record_probability, 1 - strategy.record_probability)
    return replace(
        strategy,
        horizon=strategy.horizon * (1 + rng.uniform(-strategy.variation, strategy.variation)),
        base_rating=strategy.base_rating + round(rng.uniform(-4, 4) * strategy.variation),
        develop_share=strategy.develop_share * rng.uniform(0, 2),
        styles=(rng.choice(strategy.styles),),
        record_probability=strategy.record_probability + record_spread * rng.uniform(-1, 1),
    )
