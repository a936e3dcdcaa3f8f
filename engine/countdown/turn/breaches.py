"""Detection and reporting of broken truces and promised votes."""

from collections.abc import Mapping

from engine.countdown.mechanics.promises import find_truce
from engine.countdown.model.diplomacy import Promise, PromisedVote
from engine.countdown.model.enums import Action, Vote
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.public_state import VoteResult
from engine.countdown.model.state import CountdownState
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.turn.action_effects import get_target_seat


def breaks_truce(context: ProjectContext, action: Action) -> bool:
    """Return True if `action` attacks a project with which this project has a truce."""
    promises = context.private_state.promises
    return bool(promises and find_truce(promises, get_target_seat(context, action)))


def would_break_promise(context: ProjectContext, promise: Promise) -> bool:
    """Return True if the project's present votes or queue would break its own `promise`."""
    private_state = context.private_state
    if promise.vote:
        return private_state.votes.get(promise.vote.proposal, Vote.ABSTAIN) is not promise.vote.vote
    return any(
        get_target_seat(context, order.action) == promise.beneficiary
        for order in private_state.queue
    )


def settle_promises(
    state: CountdownState, attempts: Mapping[int, list[Action]], vote_results: list[VoteResult]
) -> None:
    """Report this turn's kept votes and breaches, and remove the promises that have ended.

    `attempts` holds the hostile actions that each seat paid for. An attempt breaks a truce even
    if it fails, and the breach releases the other side.
    """
    results = {result.proposal.id: result for result in vote_results}
    broken_truces = []
    for seat, private_state in state.private_states.items():
        for promise in private_state.promises:
            if not promise.vote:
                context = state.get_project_context(seat)
                attacked = [get_target_seat(context, action) for action in attempts[seat]]
                if promise.beneficiary in attacked:
                    broken_truces.append({seat, promise.beneficiary})
                    _report_breach(
                        state, promise, ReportEntryType.BROKE_TRUCE, ReportEntryType.TRUCE_BROKEN
                    )
            elif result := results.get(promise.vote.proposal):
                _settle_vote(state, promise, promise.vote, result)
    for seat, private_state in state.private_states.items():
        private_state.promises = [
            promise
            for promise in private_state.promises
            if promise.until > state.board.turn
            and (promise.vote or {seat, promise.beneficiary} not in broken_truces)
        ]


def _settle_vote(
    state: CountdownState, promise: Promise, promised: PromisedVote, result: VoteResult
) -> None:
    """Report the promised vote as kept, or as a breach, according to `result`."""
    voters = {Vote.YES: result.yes, Vote.NO: result.no, Vote.ABSTAIN: result.abstained}
    if promise.promisor in voters[promised.vote]:
        state.private_states[promise.beneficiary].add_report_entry(
            ReportEntryType.VOTE_PROMISE_KEPT, seat=promise.promisor, proposal=promised.proposal
        )
    else:
        _report_breach(
            state,
            promise,
            ReportEntryType.BROKE_VOTE_PROMISE,
            ReportEntryType.VOTE_PROMISE_BROKEN,
            proposal=promised.proposal,
        )


def _report_breach(
    state: CountdownState,
    promise: Promise,
    promisor_entry: ReportEntryType,
    beneficiary_entry: ReportEntryType,
    **params: int,
) -> None:
    """Report the broken `promise` to both parties and record an offense by the promisor."""
    beneficiary_state = state.private_states[promise.beneficiary]
    beneficiary_state.add_report_entry(beneficiary_entry, seat=promise.promisor, **params)
    beneficiary_state.record_offense(promise.promisor)
    state.private_states[promise.promisor].add_report_entry(
        promisor_entry, seat=promise.beneficiary, **params
    )
