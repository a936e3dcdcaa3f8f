"""Creation and lookup of promised votes and truces."""

from collections.abc import Iterable

from engine.countdown.model.diplomacy import Clauses, Promise
from engine.countdown.model.enums import Vote
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.state import CountdownState


def create_promises(state: CountdownState, sender: int, recipient: int, clauses: Clauses) -> None:
    """Record the promises of an accepted offer, and cast the promised votes.

    A promise replaces an earlier one between the same seats on the same subject, but a truce is
    never shortened.
    """
    board = state.board
    for promisor, beneficiary, vote in (
        (sender, recipient, clauses.sender_vote),
        (recipient, sender, clauses.recipient_vote),
    ):
        private_state, new_promises = state.private_states[promisor], []
        if clauses.truce_turns:
            truce = find_truce(private_state.promises, beneficiary)
            until = max(board.turn + clauses.truce_turns - 1, truce.until if truce else 0)
            new_promises.append(Promise(promisor, beneficiary, until))
        if vote:
            private_state.votes[vote.proposal] = vote.vote
            closes = board.proposals[vote.proposal].closes
            new_promises.append(Promise(promisor, beneficiary, closes, vote))
        by_subject = {
            (promise.beneficiary, promise.vote and promise.vote.proposal): promise
            for promise in (*private_state.promises, *new_promises)
        }
        private_state.promises = list(by_subject.values())


def find_promised_vote(context: ProjectContext, proposal: int) -> Vote | None:
    """Return the vote that the project has promised on `proposal`, or None."""
    for promise in reversed(context.private_state.promises):
        if promise.vote and promise.vote.proposal == proposal:
            return promise.vote.vote
    return None


def find_truce(promises: Iterable[Promise], seat: int | None) -> Promise | None:
    """Return the truce with `seat` among one project's `promises`, or None."""
    return next(
        (promise for promise in promises if promise.beneficiary == seat and not promise.vote), None
    )
