"""Automatic changes before and after the actions of a turn."""

from collections.abc import Container, Mapping

from engine.countdown.mechanics.arithmetic import compute_trait_adjustment
from engine.countdown.mechanics.deals import collect_loan_repayments
from engine.countdown.mechanics.licenses import collect_license_fees
from engine.countdown.mechanics.ratings import apply_pending_progress
from engine.countdown.model.enums import Trait
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.state import CountdownState
from engine.countdown.model.turn_report import ReportEntryType


def run_upkeep(
    state: CountdownState, materials_by_seat: Mapping[int, Container[int]] = frozendict()
) -> None:
    """Update stocks, collect fees and loan repayments, and apply pending progress.

    A seat in `materials_by_seat` produces only those materials, which makes a forecast cheaper.
    """
    contexts = [state.get_project_context(seat) for seat in state.private_states]
    for context in contexts:
        update_stocks(context, materials_by_seat.get(context.project.seat))
    collect_license_fees(state)
    collect_loan_repayments(state)
    for context in contexts:
        apply_pending_progress(context)


def update_stocks(context: ProjectContext, produced_ids: Container[int] | None = None) -> None:
    """Apply decay and reproduction, and the production of `produced_ids` or else of all."""
    private_state, materials = context.private_state, context.board.materials
    for material, stock in list(private_state.stocks.items()):
        loss = compute_trait_adjustment(stock, materials[material].traits, Trait.UNSTABLE)
        if loss and (change := private_state.add_stock(material, -loss)):
            entry_type = ReportEntryType.REPRODUCED if change > 0 else ReportEntryType.DECAYED
            private_state.add_report_entry(entry_type, material=material, amount=abs(change))
    for material, rating in context.project.production.items():
        if produced_ids is not None and material not in produced_ids:
            continue
        if amount := private_state.add_stock(material, rating):
            private_state.add_report_entry(
                ReportEntryType.YIELDED, material=material, amount=amount
            )


def expire_effects(context: ProjectContext) -> None:
    """Remove the modifiers and shields that end this turn, and obsolete research.

    Doing so at the end of the turn lets players plan with the next turn's actual values.
    """
    turn, project, private_state = context.board.turn, context.project, context.private_state
    project.modifiers = [modifier for modifier in project.modifiers if modifier.until > turn]
    private_state.shields = [shield for shield in private_state.shields if shield.until > turn]
    queued_actions = [order.action for order in private_state.queue]
    private_state.research = [
        research
        for research in private_state.research
        if research.action in queued_actions
        or not (
            research.action.material in project.production
            or research.action.innovation in project.levels
        )
    ]
