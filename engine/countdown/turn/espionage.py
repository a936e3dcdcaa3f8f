"""Espionage and Disrupts, which resolve after every project's own actions."""

from engine.countdown.mechanics.arithmetic import compute_percentage
from engine.countdown.mechanics.designs import compute_effect_turns
from engine.countdown.mechanics.prices import compute_attack_strength
from engine.countdown.mechanics.proposed_materials import list_active_research
from engine.countdown.mechanics.ratings import add_modifier, add_progress_to_lowest
from engine.countdown.model.enums import RESEARCH_ACTIONS, Action, ActionType, Effect, P
from engine.countdown.model.limits import MAX_SPY_REPORTS
from engine.countdown.model.private_state import Disclosure, ProjectContext, SpyReport
from engine.countdown.model.public_state import Modifier
from engine.countdown.model.state import CountdownState
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.turn_report import OrderResult, ReportEntryType
from engine.countdown.turn.action_effects import ExecutionResult, get_target_seat

_FAILURE_ENTRY_TYPES = {
    ActionType.SPY: (ReportEntryType.FAILED_TO_SPY, ReportEntryType.CAUGHT_SPYING),
    ActionType.STEAL: (ReportEntryType.FAILED_TO_STEAL, ReportEntryType.CAUGHT_STEALING),
    ActionType.SABOTAGE: (ReportEntryType.FAILED_TO_SABOTAGE, ReportEntryType.CAUGHT_SABOTAGING),
    ActionType.PIRATE: (ReportEntryType.FAILED_TO_PIRATE, ReportEntryType.CAUGHT_PIRATING),
    ActionType.UTILIZE: (ReportEntryType.FAILED_TO_DISRUPT, ReportEntryType.CAUGHT_DISRUPTING),
}


def compute_success_probability(tuning: BalanceConfig, strength: int, defense: int) -> float:
    """Return `strength / (strength + defense)`, capped at `tuning.best_odds` percent."""
    return min(tuning.best_odds / 100, strength / (strength + defense))


def resolve_hostile_attempts(state: CountdownState, executions: dict[int, ExecutionResult]) -> int:
    """Resolve all attempts in random order; return how many move the Doomsday Clock.

    `state.board` must be unchanged since the start of the turn, when the attempts were priced.
    """
    attempts = [
        (execution.context, action)
        for execution in executions.values()
        for action in execution.attempts
    ]
    if not attempts:
        return 0
    rng = state.create_turn_rng("hostile")
    rng.shuffle(attempts)
    strike_count = 0
    spied_targets: dict[int, list[ExecutionResult]] = {}
    for context, action in attempts:
        defender = executions[get_target_seat(context, action) or 0]
        target = defender.context
        defense = defender.guard_points + sum(
            shield.amount for shield in target.private_state.shields
        )
        probability = compute_success_probability(
            state.board.tuning, compute_attack_strength(state.board, action), defense
        )
        if rng.random() < probability:
            strike_count += _apply_successful_attempt(context, defender, action)
            if action.kind is ActionType.SPY:
                spied_targets.setdefault(context.project.seat, []).append(defender)
        else:
            attacker_entry, defender_entry = _FAILURE_ENTRY_TYPES[action.kind]
            context.private_state.add_report_entry(attacker_entry, seat=target.project.seat)
            target.private_state.add_report_entry(defender_entry, seat=context.project.seat)
            target.private_state.record_offense(context.project.seat)
    for seat, targets in spied_targets.items():
        _copy_progress(executions[seat], max(targets, key=lambda target: target.progress))
    return strike_count


def _copy_progress(spy: ExecutionResult, target: ExecutionResult) -> None:
    """Give `spy` a part of the progress of `target`, which loses none.

    The cap by the rating sum of `spy` keeps a trailing project from gaining the most.
    """
    tuning = spy.context.board.tuning
    amount = min(
        compute_percentage(target.progress, tuning.spy_copy_percent),
        compute_percentage(spy.report.points.ratings, tuning.spy_cap_percent),
    )
    add_progress_to_lowest(
        spy.context,
        amount,
        ProgressSource.ESPIONAGE,
        ReportEntryType.COPIED,
        seat=target.context.project.seat,
    )


def _apply_successful_attempt(
    context: ProjectContext, defender: ExecutionResult, action: Action
) -> bool:
    """Apply `action`, and return True if it moves the Doomsday Clock."""
    target = defender.context
    seat = target.project.seat
    if action.kind is ActionType.SPY:
        _apply_spy(context, target, defender.report.order_results)
    elif action.kind is ActionType.STEAL and action.material is not None:
        _apply_steal(context, target, action.material)
    elif action.material is not None:
        return _apply_sabotage(context, target, action.material)
    elif action.kind is ActionType.PIRATE and action.innovation is not None:
        context.project.levels.setdefault(action.innovation, 1)
        context.private_state.add_report_entry(
            ReportEntryType.PIRATED, seat=seat, innovation=action.innovation
        )
    elif action.innovation is not None and action.attribute is not None:
        return _apply_disrupt(context, target, action.attribute, action.innovation)
    return False


def _apply_spy(context: ProjectContext, target: ProjectContext, results: list[OrderResult]) -> None:
    """Store a spy report of the target's stocks, orders and, unless isolated, research."""
    seat, private_state, reports = (
        target.project.seat,
        target.private_state,
        context.private_state.spy_reports,
    )
    is_isolated = context.board.is_isolated(seat)
    hidden_types = RESEARCH_ACTIONS | {ActionType.IMPROVE} if is_isolated else frozenset()
    reports.pop(seat, None)
    reports[seat] = SpyReport(
        context.board.turn,
        dict(private_state.stocks),
        [
            (result.action, result.share)
            for result in results
            if result.action.kind not in hidden_types
        ],
        None
        if is_isolated
        else [
            Disclosure(research.action, research.design, research.progress)
            for research in list_active_research(context.board, private_state)
        ],
    )
    if len(reports) > MAX_SPY_REPORTS:
        del reports[next(iter(reports))]
    context.private_state.add_report_entry(ReportEntryType.SPIED, seat=seat)


def _apply_steal(context: ProjectContext, target: ProjectContext, material: int) -> None:
    """Move up to one batch of `material` from `target` to the attacker and report it."""
    available = min(context.board.tuning.batch, target.private_state.stocks.get(material, 0))
    amount = context.private_state.add_stock(material, available)
    context.private_state.add_report_entry(
        ReportEntryType.STOLE, seat=target.project.seat, material=material, amount=amount
    )
    if amount:
        target.private_state.add_stock(material, -amount)
        target.private_state.add_report_entry(
            ReportEntryType.LOST_STOCK, material=material, amount=amount
        )


def _apply_sabotage(context: ProjectContext, target: ProjectContext, material: int) -> bool:
    """Lower the `target`'s production of `material` by 1. Return False if it was already 0."""
    production = target.project.production
    amount = min(1, production[material])
    production[material] -= amount
    context.private_state.add_report_entry(
        ReportEntryType.SABOTAGED, seat=target.project.seat, material=material, amount=amount
    )
    if amount:
        target.private_state.add_report_entry(
            ReportEntryType.LOST_PRODUCTION, material=material, rating=production[material]
        )
    return bool(amount)


def _apply_disrupt(
    context: ProjectContext, target: ProjectContext, attribute: int, innovation: int
) -> bool:
    """Temporarily lower the target's `attribute` unless it is P; return whether it did."""
    board = context.board
    amount = 0 if target.project.ratings[attribute] == P else board.innovations[innovation].tier
    context.private_state.add_report_entry(
        ReportEntryType.DISRUPTED, seat=target.project.seat, attribute=attribute, amount=amount
    )
    if amount:
        materials = board.innovations[innovation].materials
        until = board.turn + compute_effect_turns(board, materials, Effect.DISRUPT)
        add_modifier(target.project, Modifier(attribute, -amount, until))
        target.private_state.add_report_entry(
            ReportEntryType.LOST_RATING, attribute=attribute, amount=amount, until=until
        )
    return bool(amount)
