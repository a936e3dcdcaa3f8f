"""Per-seat views of a game, the only input of screens and computer projects."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.countdown.lifecycle.pregame import is_ballot_contested
from engine.countdown.mechanics.proposed_materials import list_active_research
from engine.countdown.model.contracts import License, LicenseOffer, Loan, Offer
from engine.countdown.model.diplomacy import Promise
from engine.countdown.model.enums import Control, Domain, Phase
from engine.countdown.model.private_state import Disclosure, ProjectContext
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.state import CountdownState
from engine.countdown.model.statistics import ProjectStatistics
from engine.countdown.model.violations import ViolationCode
from engine.game import RuleViolationError


@dataclass(slots=True)
class View:
    """The part of a game that one seat may see.

    It shares its objects with the state, to avoid copying, so callers must not modify it.
    """

    board: PublicState
    context: ProjectContext | None
    """The seat's own context, or None for a spectator."""
    offers: list[Offer]
    """The deal offers made by or to the seat."""
    license_offers: list[LicenseOffer]
    loans: list[Loan]
    licenses: list[License]
    disclosed: dict[int, list[Disclosure]]
    """By seat: the research of .org projects, and research that rivals have divulged."""
    received_promises: list[Promise]
    """The promises that rivals have made to the seat."""
    statistics: dict[int, ProjectStatistics]
    """By seat: only the viewer's own until the game is over."""

    @property
    def own_context(self) -> ProjectContext:
        """The seat's own context. It raises `RuleViolationError` for a spectator."""
        if self.context is None:
            raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)
        return self.context

    @property
    def incoming_offers(self) -> list[Offer | LicenseOffer]:
        """The deal and license offers made only to this seat."""
        offers: list[Offer | LicenseOffer] = [*self.offers, *self.license_offers]
        return [offer for offer in offers if offer.to == self.own_context.project.seat]


def create_view(state: CountdownState, seat: int | None) -> View:
    """Return the view of `seat`, or of a spectator if None; raise for a seat not in the game."""
    board = state.board
    if seat is not None and seat not in board.projects:
        raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)
    disclosed: dict[int, list[Disclosure]] = {}
    for rival, private_state in state.private_states.items():
        for research in list_active_research(board, private_state) if rival != seat else ():
            is_public = research.divulged_to_all or board.projects[rival].domain is Domain.ORG
            if is_public or seat in research.divulged_to:
                disclosure = Disclosure(research.action, research.design, research.progress)
                disclosed.setdefault(rival, []).append(disclosure)
    return View(
        board,
        None if seat is None else state.get_project_context(seat),
        [offer for offer in state.offers if seat in (offer.seat, offer.to)],
        [offer for offer in state.license_offers if offer.to in (None, seat) or offer.seat == seat],
        [loan for loan in state.loans if seat in (loan.lender, loan.borrower)],
        [
            active_license
            for active_license in state.licenses
            if seat in (active_license.licensor, active_license.licensee)
        ],
        disclosed,
        [
            promise
            for private_state in state.private_states.values()
            for promise in private_state.promises
            if promise.beneficiary == seat
        ],
        {
            owner: private_state.statistics
            for owner, private_state in state.private_states.items()
            if owner == seat or board.phase is Phase.OVER
        },
    )


class PendingActions(NamedTuple):
    """The decisions that a player has yet to make. It is falsy if there are none."""

    empty_queue: bool = False
    ballot: bool = False
    votes: tuple[int, ...] = ()
    """Proposals not yet voted on."""
    offers: tuple[int, ...] = ()
    unread_count: int = 0
    """The number of unread private messages."""

    def __bool__(self) -> bool:
        return any(self)


def get_pending_actions(view: View) -> PendingActions:
    """Return the decisions that the viewing player has yet to make."""
    board, context = view.board, view.context
    if not context or context.project.control is not Control.PERSON:
        return PendingActions()
    unread_count = sum(context.private_state.mailbox.unread_counts.values())
    if board.phase is not Phase.MAIN:
        is_vote_needed = board.phase is Phase.PRE_GAME and is_ballot_contested(board)
        return PendingActions(
            ballot=is_vote_needed and not context.private_state.ballot, unread_count=unread_count
        )
    return PendingActions(
        empty_queue=not context.private_state.queue,
        votes=tuple(
            proposal_id
            for proposal_id in board.proposals
            if proposal_id not in context.private_state.votes
        ),
        offers=tuple(offer.id for offer in view.incoming_offers),
        unread_count=unread_count,
    )
