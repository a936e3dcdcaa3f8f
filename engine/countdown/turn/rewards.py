"""Progress that is granted at the end of a turn: rewards for licenses and records."""

from engine.countdown.mechanics.arithmetic import compute_percentage
from engine.countdown.mechanics.ratings import add_progress_to_lowest, compute_rating_value
from engine.countdown.model.enums import Effect
from engine.countdown.model.state import CountdownState
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.turn.action_effects import ExecutionResult


def grant_license_rewards(state: CountdownState, executions: dict[int, ExecutionResult]) -> None:
    """Reward both parties of each license for the Breakthroughs that it made possible.

    The licensor gains `royalty_percent` of their progress, and the licensee `support_percent`. Uses
    within the licensee's own level earn nothing. A project's total is capped at
    `license_cap_percent` of its rating sum, so that it does not grow with the project count.
    """
    board, tuning = state.board, state.board.tuning
    remaining_caps = {
        seat: compute_percentage(execution.report.points.ratings, tuning.license_cap_percent)
        for seat, execution in executions.items()
    }
    for active_license in state.licenses:
        innovation = board.innovations[active_license.innovation]
        licensor, licensee = active_license.licensor, active_license.licensee
        own_level = board.projects[licensee].levels.get(innovation.id, 0)
        use_count = executions[licensee].use_counts.get(innovation.id, 0) - own_level
        if use_count <= 0 or Effect.BREAKTHROUGH not in innovation.effects:
            continue
        for seat, other_seat, rate, entry_type in (
            (licensor, licensee, tuning.royalty_percent, ReportEntryType.ROYALTY),
            (licensee, licensor, tuning.support_percent, ReportEntryType.LICENSE_SUPPORT),
        ):
            reward = compute_percentage(use_count * innovation.share, rate)
            reward = min(reward, remaining_caps[seat])
            remaining_caps[seat] -= reward
            add_progress_to_lowest(
                executions[seat].context,
                reward,
                ProgressSource.LICENSES,
                entry_type,
                seat=other_seat,
                innovation=innovation.id,
            )


def grant_record_rewards(state: CountdownState, previous_ratings: dict[int, list[int]]) -> None:
    """Reward each step above the attribute's highest rating in `previous_ratings`.

    The reward is `record_reward_percent` of the step's base price, and earns no further reward.
    """
    board = state.board
    records = [max(column) for column in zip(*previous_ratings.values(), strict=True)]
    for seat, project in board.projects.items():
        value = sum(
            compute_rating_value(board, rating) - compute_rating_value(board, record)
            for rating, record in zip(project.ratings, records, strict=True)
            if rating > record
        )
        if reward := compute_percentage(value, board.tuning.record_reward_percent):
            add_progress_to_lowest(
                state.get_project_context(seat),
                reward,
                ProgressSource.RECORDS,
                ReportEntryType.RECORD_REWARD,
            )
