"""Resolution of one turn, from upkeep to the Doomsday Clock."""

from collections import Counter

from engine.countdown.mechanics.arithmetic import compute_percentage
from engine.countdown.mechanics.licenses import expire_licenses
from engine.countdown.mechanics.offers import expire_offers
from engine.countdown.mechanics.ratings import (
    add_progress,
    apply_pending_progress,
    compute_partial_steps,
    compute_score,
    list_unfinished_attributes,
)
from engine.countdown.mechanics.vetting import (
    create_proposal,
    grant_open_source_innovations,
    resolve_votes,
)
from engine.countdown.model.enums import Ending, P
from engine.countdown.model.limits import MAX_TURNS, MIDNIGHT_SECONDS
from engine.countdown.model.public_state import PostHumanRecord, PublicState, Snapshot
from engine.countdown.model.state import CountdownState, LateJoinTotals
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.turn_report import Digest, RatingChange, ReportEntryType
from engine.countdown.turn.action_effects import ExecutionResult
from engine.countdown.turn.action_execution import execute_queue, remove_rejected_orders
from engine.countdown.turn.breaches import settle_promises
from engine.countdown.turn.espionage import resolve_hostile_attempts
from engine.countdown.turn.rewards import grant_license_rewards, grant_record_rewards
from engine.countdown.turn.statistics import record_report
from engine.countdown.turn.upkeep import expire_effects, run_upkeep


def resolve_turn(state: CountdownState) -> Digest:
    """Resolve the current turn and return its digest; set `board.ending` if it is the last."""
    board = state.board
    previous_ratings = {seat: project.ratings.copy() for seat, project in board.projects.items()}
    was_post_human = board.is_post_human
    run_upkeep(state)
    executions = _execute_all_queues(state)
    strike_count = resolve_hostile_attempts(state, executions)
    for seat, execution in executions.items():
        board.projects[seat] = execution.context.project
    impediment_fell = _apply_impediment_damage(state, executions)
    proposed = [
        create_proposal(execution.context, design)
        for execution in executions.values()
        for design in execution.designs
    ]
    vote_results = resolve_votes(state)
    attempts = {seat: execution.attempts for seat, execution in executions.items()}
    settle_promises(state, attempts, vote_results)
    grant_license_rewards(state, executions)
    grant_record_rewards(state, previous_ratings)
    rating_changes = _list_rating_changes(board, previous_ratings)
    new_records = [
        PostHumanRecord(board.turn, change.seat, change.attribute)
        for change in rating_changes
        if change.after == P
    ]
    board.post_human_records += new_records
    board.winners = tuple(
        seat for seat, project in board.projects.items() if not list_unfinished_attributes(project)
    )
    clock_change = (
        0
        if board.winners
        else _advance_doomsday_clock(board, executions, strike_count, previous_ratings)
    )
    board.ending = _find_ending(board)
    _finalize_turn(state, executions)
    board.history.append(snapshot := create_snapshot(board))
    best_score = max(snapshot.scores.values())
    board.digest = Digest(
        turn=board.turn,
        rating_changes=tuple(rating_changes),
        leaders=tuple(
            seat for seat, seat_score in snapshot.scores.items() if seat_score == best_score
        ),
        proposed=tuple(proposed),
        introduced=tuple(result.proposal.id for result in vote_results if result.passed),
        rejected=tuple(result.proposal.id for result in vote_results if not result.passed),
        post_human_began=board.is_post_human and not was_post_human,
        clock=snapshot.clock,
        clock_moved=clock_change,
        impediment=snapshot.impediment,
        impediment_fell=impediment_fell,
    )
    return board.digest


def _execute_all_queues(state: CountdownState) -> dict[int, ExecutionResult]:
    """Execute each queue on a copy of its project, so all see the start-of-turn state."""
    seats = state.list_seats_by_tie_break()
    state.create_turn_rng("order").shuffle(seats)
    executions = {}
    for seat in seats:
        context = state.get_project_context(seat)
        context.project = context.project.copy()
        executions[seat] = execute_queue(context)
    return executions


def _list_rating_changes(
    board: PublicState, previous_ratings: dict[int, list[int]]
) -> list[RatingChange]:
    """List the ratings that increased since `previous_ratings`, omitting decreases."""
    return [
        RatingChange(seat, attribute, previous_ratings[seat][attribute], rating)
        for seat, project in board.projects.items()
        for attribute, rating in enumerate(project.ratings)
        if rating > previous_ratings[seat][attribute]
    ]


def _apply_impediment_damage(state: CountdownState, executions: dict[int, ExecutionResult]) -> bool:
    """Apply this turn's contributions, and return True if the Impediment fell."""
    board, impediment = state.board, state.board.impediment
    if not impediment or not board.is_impeded:
        return False
    for execution in executions.values():
        execution.context.private_state.overcome += execution.overcome_points
        impediment.remaining = max(0, impediment.remaining - execution.overcome_points)
    if impediment.remaining:
        return False
    impediment.fell = board.turn
    for execution in executions.values():
        context = execution.context
        if reward := compute_percentage(
            context.private_state.overcome, board.tuning.impediment_reward_percent
        ):
            highest = max(
                list_unfinished_attributes(context.project), key=context.project.ratings.__getitem__
            )
            context.private_state.add_report_entry(
                ReportEntryType.IMPEDIMENT_REWARD, attribute=highest, amount=reward
            )
            add_progress(context, highest, reward, ProgressSource.CHALLENGES)
        apply_pending_progress(context)
    return True


def _advance_doomsday_clock(
    board: PublicState,
    executions: dict[int, ExecutionResult],
    strike_count: int,
    previous_ratings: dict[int, list[int]],
) -> int:
    """Apply the turn's clock changes plus one second, and return the net change in seconds."""
    clock, tuning = board.doomsday, board.tuning
    if not clock:
        return 0
    previous_seconds = clock.seconds
    change = sum(execution.clock_change for execution in executions.values())
    change += strike_count * tuning.clock_per_strike + _compute_post_human_seconds(
        board, previous_ratings
    )
    clock.advance_turn(change, sum(execution.stabilize_count for execution in executions.values()))
    return clock.seconds - previous_seconds


def _compute_post_human_seconds(board: PublicState, previous_ratings: dict[int, list[int]]) -> int:
    """Return the seconds that this turn's permanent Ps add to the Doomsday Clock.

    Counting every P would make midnight certain in a large game and impossible in a small one.
    """
    counts = [project.post_human_count for project in board.projects.values()]
    previous_counts = [ratings.count(P) for ratings in previous_ratings.values()]
    first_p_count = previous_counts.count(0) - counts.count(0)
    return (
        first_p_count * board.tuning.clock_per_first_p
        + (max(counts) - max(previous_counts)) * board.tuning.clock_per_p
    )


def _find_ending(board: PublicState) -> Ending | None:
    """Return VICTORY, MIDNIGHT or TURN_LIMIT, in that priority, or None if play continues."""
    if board.winners:
        return Ending.VICTORY
    if board.doomsday and board.doomsday.seconds >= MIDNIGHT_SECONDS:
        return Ending.MIDNIGHT
    return Ending.TURN_LIMIT if board.turn >= MAX_TURNS else None


def _finalize_turn(state: CountdownState, executions: dict[int, ExecutionResult]) -> None:
    """Expire licenses, offers and effects; store reports, statistics and late-join totals."""
    expire_licenses(state)
    expire_offers(state)
    production: Counter[int] = Counter()
    stocks: Counter[int] = Counter()
    for execution in executions.values():
        context, private_state = execution.context, execution.context.private_state
        grant_open_source_innovations(context, state.board.turn + 1)
        remove_rejected_orders(context)
        expire_effects(context)
        context.project.partial_steps = compute_partial_steps(context)
        execution.report.entries, private_state.pending_entries = private_state.pending_entries, []
        private_state.report = execution.report
        private_state.edits.clear()
        record_report(private_state.statistics, execution.report)
        if state.board.options.late_starts:
            production.update(context.project.production)
            stocks.update(private_state.stocks)
    if state.board.options.late_starts:
        columns = zip(*(project.ratings for project in state.board.projects.values()), strict=True)
        ratings = [sum(column) for column in columns]
        state.late_join_totals = LateJoinTotals(
            len(executions), ratings, dict(production), dict(stocks)
        )


def create_snapshot(board: PublicState) -> Snapshot:
    """Return the current scores and Challenge values."""
    return Snapshot(
        board.turn,
        {seat: compute_score(project) for seat, project in board.projects.items()},
        board.doomsday.seconds if board.doomsday else None,
        board.impediment.remaining if board.impediment else None,
    )
