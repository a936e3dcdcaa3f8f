"""Selection of the attribute that receives the next progress."""

from engine.countdown.computer.economy import ValuationModel
from engine.countdown.computer.strategy import Style
from engine.countdown.mechanics.ratings import (
    compute_base_step_price,
    compute_missing_progress,
    list_unfinished_attributes,
)
from engine.countdown.model.enums import Effect, P


def choose_target_attribute(valuation: ValuationModel) -> int | None:
    """Return the attribute to develop next, or None if none can take more progress.

    All attributes are raised to `strategy.base_rating` first. Then, except in the broad style, one
    is advanced for its multiplier, and then the lowest is raised. Each permanent P increases the
    price of other steps, so the remaining steps to P come last.
    """
    context, strategy = valuation.context, valuation.strategy
    ratings, progress, is_impeded = (
        context.project.ratings,
        context.private_state.progress,
        context.board.is_impeded,
    )
    candidates = list_unfinished_attributes(context.project)
    if is_impeded:
        candidates = [
            a for a in candidates if ratings[a] < P - 1 or compute_missing_progress(context, a)
        ]
    if not candidates:
        return None
    lowest = min(candidates, key=lambda a: (ratings[a], -progress[a]))
    target_rating = P - 1 if is_impeded else P
    if strategy.style is Style.AMPLIFY:
        boost = valuation.find_cheapest_innovation(Effect.BOOST)
        target_rating = P - (boost.tier if boost else context.board.tuning.post_human_tier)
    if strategy.boosts_all and (below_threshold := [a for a in candidates if ratings[a] < P - 1]):
        return max(below_threshold, key=lambda a: (ratings[a], progress[a]))
    if (
        strategy.style is not Style.BROAD
        and ratings[lowest] >= strategy.base_rating
        and max(ratings) < target_rating
    ):
        return max(candidates, key=lambda a: (ratings[a], progress[a]))
    if ratings[lowest] < P - 1:
        return _choose_cheapest_step(valuation, candidates) if valuation.seeks_records else lowest
    boosted = {modifier.attribute for modifier in context.project.modifiers if modifier.amount > 0}
    return min(candidates, key=lambda a: (a in boosted, -progress[a]))


def _choose_cheapest_step(valuation: ValuationModel, candidates: list[int]) -> int:
    """Return the attribute below 9 whose next step costs least, net of any record reward."""
    context, records = valuation.context, valuation.standings.records
    tuning, ratings = context.board.tuning, context.project.ratings

    def compute_net_price(attribute: int) -> float:
        """Return the next step's price less any record reward and existing progress."""
        price = compute_base_step_price(tuning, ratings[attribute] + 1)
        is_record = ratings[attribute] >= records[attribute]
        reward = is_record * price * tuning.record_reward_percent / 100
        return price - reward - context.private_state.progress[attribute]

    return min((a for a in candidates if ratings[a] < P - 1), key=compute_net_price)
