"""Attributes (§3): ratings, progress, temporary changes and action points."""

from engine.countdown.mechanics.arithmetic import compute_percentage
from engine.countdown.model.enums import LOWEST_ATTRIBUTE, P
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.public_state import Modifier, Project, PublicState
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.turn_report import ActionPoints, ReportEntryType

_CUMULATIVE_STEP_WEIGHTS = [sum(range(2, rating + 1)) for rating in range(P + 1)]
_CUMULATIVE_GROWTH_WEIGHTS = [
    sum((step - 2) ** 2 for step in range(2, rating + 1)) for rating in range(P + 1)
]


def compute_current_ratings(board: PublicState, project: Project) -> list[int]:
    """Return the ratings with each attribute's strongest Boost and Disrupt applied."""
    ratings = project.ratings.copy()
    if not project.modifiers:
        return ratings
    has_temporary_p = False  # A project has at most one.
    for attribute in sorted({modifier.attribute for modifier in project.modifiers}):
        if ratings[attribute] == P:
            continue
        amounts = [
            0,
            *(modifier.amount for modifier in project.modifiers if modifier.attribute == attribute),
        ]
        reaches_p = not has_temporary_p and can_boost_to_p(board, ratings[attribute], max(amounts))
        boosted_rating = P if reaches_p else min(P - 1, ratings[attribute] + max(amounts))
        # A Disrupt applies after the cap, so that any Disrupt ends a temporary P.
        ratings[attribute] = max(1, boosted_rating + min(amounts))
        has_temporary_p = has_temporary_p or ratings[attribute] == P
    return ratings


def can_boost_to_p(board: PublicState, rating: int, tier: int) -> bool:
    """Return True if a Boost of `tier` raises the permanent `rating` to a temporary P."""
    return tier >= board.tuning.post_human_tier and P - tier <= rating < P and not board.is_impeded


def compute_action_points(board: PublicState, project: Project) -> ActionPoints:
    """Return the rating sum and multiplier that give the project's points per turn."""
    ratings = compute_current_ratings(board, project)
    return ActionPoints(sum(ratings), 1 + ratings.count(P))


def add_modifier(project: Project, modifier: Modifier) -> None:
    """Add `modifier` to `project`, unless an equal one is present."""
    if modifier not in project.modifiers:
        project.modifiers.append(modifier)


def compute_base_step_price(tuning: BalanceConfig, rating: int) -> int:
    """Return the progress for the step up to `rating`, without the surcharge for each P."""
    return (
        tuning.step_price * rating - tuning.step_discount + tuning.step_growth * (rating - 2) ** 2
    )


def compute_step_price(board: PublicState, project: Project, rating: int) -> int:
    """Return the progress that `project` needs for the step up to `rating`."""
    tuning = board.tuning
    return compute_percentage(
        compute_base_step_price(tuning, rating),
        100 + tuning.step_surcharge * project.post_human_count,
    )


def compute_rating_value(board: PublicState, rating: int) -> int:
    """Return the total base price of all steps from 1 up to `rating`."""
    tuning = board.tuning
    return (
        tuning.step_price * _CUMULATIVE_STEP_WEIGHTS[rating]
        - tuning.step_discount * (rating - 1)
        + tuning.step_growth * _CUMULATIVE_GROWTH_WEIGHTS[rating]
    )


def compute_missing_progress(context: ProjectContext, attribute: int) -> int:
    """Return the progress still needed for the next rating of `attribute`."""
    price = compute_step_price(
        context.board, context.project, context.project.ratings[attribute] + 1
    )
    return max(0, price - context.private_state.progress[attribute])


def resolve_attribute(context: ProjectContext, attribute: int) -> int:
    """Return the index that `attribute` stands for now.

    `LOWEST_ATTRIBUTE` is the one with the lowest permanent rating. Among equals it is the one
    nearest its next step, unless that step is paid for and blocked by the Impediment.
    """
    if attribute != LOWEST_ATTRIBUTE:
        return attribute
    ratings = context.project.ratings

    def compute_sort_key(index: int) -> tuple[int, bool, int]:
        """Order by rating, then by least missing progress, with none missing last."""
        missing = compute_missing_progress(context, index)
        return ratings[index], not missing, missing

    return min(range(len(ratings)), key=compute_sort_key)


def add_progress(
    context: ProjectContext,
    attribute: int,
    amount: int,
    source: ProgressSource = ProgressSource.OTHER,
) -> None:
    """Add `amount` of progress to `attribute`, and raise its rating as far as that pays.

    The project's statistics count it under `source`.
    """
    context.private_state.statistics.record_progress(source, amount)
    ratings, progress = context.project.ratings, context.private_state.progress
    previous_rating = ratings[attribute]
    progress[attribute] += amount
    while ratings[attribute] < P:
        price = compute_step_price(context.board, context.project, ratings[attribute] + 1)
        if progress[attribute] < price:
            break
        if ratings[attribute] == P - 1 and context.board.is_impeded:
            progress[attribute] = price
            break
        progress[attribute] -= price
        ratings[attribute] += 1
    if ratings[attribute] == P:
        progress[attribute] = 0
    if ratings[attribute] > previous_rating:
        context.private_state.add_report_entry(
            ReportEntryType.RATING_ROSE, attribute=attribute, rating=ratings[attribute]
        )


def refund_rating_value(context: ProjectContext, attribute: int, amount: int) -> None:
    """Restore the ratings that `amount` pays for at base prices, without the P surcharge.

    The rest becomes progress, which the next turn applies: only a turn can grant a P. If
    `attribute` has reached P, the lowest attribute receives the refund.
    """
    tuning, project = context.board.tuning, context.project
    ratings = project.ratings
    if ratings[attribute] == P:
        attribute = ratings.index(min(ratings))
    while ratings[attribute] < P - 1 and amount >= (
        price := compute_base_step_price(tuning, ratings[attribute] + 1)
    ):
        ratings[attribute] += 1
        amount -= price
    context.private_state.progress[attribute] += compute_percentage(
        amount, 100 + tuning.step_surcharge * project.post_human_count
    )


def apply_pending_progress(context: ProjectContext) -> None:
    """Raise ratings with progress that came from a license or that the Impediment blocked."""
    tuning, ratings = context.board.tuning, context.project.ratings
    for attribute, progress in enumerate(context.private_state.progress):
        if progress >= compute_base_step_price(tuning, ratings[attribute] + 1):
            add_progress(context, attribute, 0)


def list_unfinished_attributes(project: Project) -> list[int]:
    """Return the indices of the attributes whose permanent rating is below P."""
    return [attribute for attribute, rating in enumerate(project.ratings) if rating < P]


def add_progress_to_lowest(
    context: ProjectContext,
    amount: int,
    source: ProgressSource,
    entry_type: ReportEntryType,
    **params: int,
) -> None:
    """Add `amount` from `source` to the lowest attribute, and report it as `entry_type`."""
    ratings = context.project.ratings
    attribute = ratings.index(min(ratings))
    if amount and ratings[attribute] < P:
        context.private_state.add_report_entry(
            entry_type, **params, attribute=attribute, amount=amount
        )
        add_progress(context, attribute, amount, source)


def compute_partial_steps(context: ProjectContext) -> int:
    """Return the progress toward all next ratings, in thousandths of a step."""
    board, project = context.board, context.project
    return sum(
        min(999, 1000 * progress // compute_step_price(board, project, rating + 1))
        for rating, progress in zip(project.ratings, context.private_state.progress, strict=True)
        if progress and rating < P
    )


def compute_score(project: Project) -> int:
    """Return the steps taken from 1 toward P, partial ones included, in thousandths of all.

    Each step counts the same. Weighting by price would put nine tenths of the race in its second
    half, because income compounds.
    """
    attribute_count = len(project.ratings)
    steps = 1000 * (sum(project.ratings) - attribute_count) + project.partial_steps
    return steps // ((P - 1) * attribute_count)
