"""Balance parameters. Each game stores a copy, so a release cannot change it."""

from engine.countdown.model.enums import Domain
from engine.game import FrozenModel


class DomainRates(FrozenModel):
    """A domain's prices, in percent of the base price."""

    research: int = 100
    production: int = 100
    utilization: int = 100
    espionage: int = 100


class BalanceConfig(FrozenModel):
    """All numbers that affect the balance of a Countdown game."""

    step_price: int = 10
    """The step to rating n costs n times this much progress, less `step_discount`."""
    step_discount: int = 15
    step_growth: int = 4
    """The step to rating n also costs (n - 2) squared times this much progress."""
    step_surcharge: int = 35
    """Percent added to every step for each permanent P that the project holds."""
    record_reward_percent: int = 100
    """The percentage of a step's base price that the first project to take it gets back."""
    material_research_offset: int = 0
    improve_percent: int = 50
    raise_offset: int = 2
    batch: int = 10
    """The points that one Produce, Procure or Steal yields."""
    batch_price: int = 8
    batch_price_per_power: int = 2
    procure_percent: int = 180
    spy_price: int = 5
    spy_copy_percent: int = 55
    """The percentage of its target's progress in that turn that a successful Spy copies."""
    spy_cap_percent: int = 550
    """The most that a Spy copies, in percent of the sum of the spying project's ratings."""
    pirate_percent: int = 50
    best_odds: int = 90
    stabilize_price: int = 10
    stabilize_rise: int = 4

    use_offset: int = 3
    """One use of an innovation has the base price of its rating plus this."""
    magnitude: int = 5
    """One use of an innovation has this magnitude for each point of its rating squared."""
    tier_size: int = 120
    top_tier: int = 4
    post_human_tier: int = 2
    """The lowest tier of a Boost that can give a temporary P."""
    boost_turns: int = 3
    disrupt_turns: int = 3
    shield_turns: int = 3
    shield_percent: int = 20

    vote_reward_percent: int = 25
    royalty_percent: int = 10
    """The percentage of the progress made under a license that the licensor also gains."""
    support_percent: int = 25
    """The percentage of the progress made under a license that the licensee gains in addition."""
    license_cap_percent: int = 250
    """The most that a turn's royalties and support total, in percent of the sum of the ratings."""
    embargo_turns: int = 3
    offer_turns: int = 3
    clock_per_strike: int = 1
    clock_per_p: int = 3
    """The seconds added each time the highest count of permanent Ps in the game rises by 1."""
    clock_per_first_p: int = 1
    """The seconds added for each project's first permanent P."""
    hasten_reward_percent: int = 25
    """The progress for a turn's Hasten, in percent of the clock's seconds squared."""
    impediment_per_project: int = 100
    impediment_reward_percent: int = 50

    rates: dict[Domain, DomainRates] = {  # noqa: RUF012 - pydantic copies defaults
        Domain.COM: DomainRates(),
        Domain.ORG: DomainRates(research=26),
        Domain.MIL: DomainRates(utilization=82),
        Domain.EDU: DomainRates(research=60, utilization=55),
        Domain.GOV: DomainRates(research=105, production=105, utilization=82),
        Domain.NET: DomainRates(espionage=40),
        Domain.X: DomainRates(research=125, espionage=80),
    }
