"""Voting decisions, for computer projects and as advice to players."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from engine.countdown.computer.doomsday import can_afford_hasten
from engine.countdown.computer.economy import ValuationModel
from engine.countdown.mechanics.designs import compute_innovation_stats, is_same_design
from engine.countdown.mechanics.promises import find_promised_vote
from engine.countdown.model.commands import CastVote
from engine.countdown.model.enums import Domain, Effect, InnovationDesign, Vote
from engine.countdown.model.public_state import Proposal, PublicState

_MAX_TOLERATED_STRENGTH_RATIO = 2.0
"""A top-two project that is stronger than the voter by more than this factor gets a No."""
_GIFT_MEMORY_TURNS = 5
"""The number of turns for which a gift influences votes."""


class VoteReason(StrEnum):
    """The deciding reason for a vote."""

    PROMISED = "promised"  # The voter promised this vote in a deal.

    # Yes
    REWARD = "reward"  # It does the voter no harm, and Yes earns progress.
    OPEN_SOURCE = "open_source"  # The voter gets the innovation free.
    USEFUL = "useful"  # It beats what the voter uses now, and can be researched or licensed.

    # No
    HASTENS_CLOCK = "hastens_clock"  # It brings midnight closer while the voter can still win.
    THREAT = "threat"  # It Disrupts, and the voter is a likely target.
    RETALIATION = "retaliation"  # Its creator votes No on nearly everything.
    DUPLICATE = "duplicate"  # The same design exists, so only its creator gains.
    HELPS_RIVAL = "helps_rival"  # Its creator is ahead of the voter and would gain more.


_YES_REASONS = frozenset({VoteReason.REWARD, VoteReason.OPEN_SOURCE, VoteReason.USEFUL})


class VoteAdvice(NamedTuple):
    """What a rival's proposal means for one project, and how it should vote."""

    vote: Vote
    reason: VoteReason
    reward: int
    """The progress that Yes earns if the proposal passes."""
    is_free: bool
    """Whether the project gets the innovation as open source."""
    progress_per_point: float | None
    """The project's progress per action point from using it. None without a Breakthrough."""
    current_progress_per_point: float
    """The same figure for the project's best current source. Develop gives 1."""


def generate_votes(valuation: ValuationModel) -> Iterator[CastVote]:
    """Yield a vote on each rival proposal that closes this turn.

    Voting at the last opportunity uses the most information.
    """
    board, seat = valuation.board, valuation.seat
    for proposal in board.proposals.values():
        if proposal.creator != seat and proposal.closes <= board.turn:
            vote = evaluate_proposal(valuation, proposal).vote
            yield CastVote(seat=seat, proposal=proposal.id, vote=vote)


def evaluate_proposal(valuation: ValuationModel, proposal: Proposal) -> VoteAdvice:
    """Return the project's assessment of a rival's open `proposal`."""
    board, design, efficiency = valuation.board, proposal.design, None
    is_free = False
    if isinstance(design, InnovationDesign):
        is_free = board.projects[proposal.creator].domain is Domain.ORG
        if Effect.BREAKTHROUGH in design.effects:
            rating, share, _ = compute_innovation_stats(
                board, design.materials, len(design.effects)
            )
            efficiency = valuation.build_progress_source(
                design.materials, rating, share, 1, None
            ).efficiency
    current_efficiency = max(
        [1, *(source.efficiency for source in valuation.progress_sources if source.innovation)]
    )
    reason = _find_objection(valuation, proposal, is_free)
    if reason is None:
        is_useful = (efficiency or 0) > current_efficiency
        reason = VoteReason.USEFUL if is_useful else VoteReason.REWARD
        reason = VoteReason.OPEN_SOURCE if is_free else reason
    vote = Vote.YES if reason in _YES_REASONS else Vote.NO
    if promised_vote := find_promised_vote(valuation.view.own_context, proposal.id):
        vote, reason = promised_vote, VoteReason.PROMISED
    return VoteAdvice(vote, reason, proposal.reward, is_free, efficiency, current_efficiency)


def _find_objection(
    valuation: ValuationModel, proposal: Proposal, is_free: bool
) -> VoteReason | None:
    """Return a reason to oppose `proposal`, or None; `is_free` skips duplicate and rival tests."""
    board, standings, seat = valuation.board, valuation.standings, valuation.seat
    design, creator = proposal.design, proposal.creator
    effects = design.effects if isinstance(design, InnovationDesign) else ()
    if Effect.HASTEN in effects and not can_afford_hasten(board, standings, seat):
        return VoteReason.HASTENS_CLOCK
    if Effect.DISRUPT in effects and seat in standings.ranking[:2]:
        return VoteReason.THREAT
    if _usually_votes_no(board, creator):
        return VoteReason.RETALIATION
    if is_free:
        return None
    if _is_duplicate(board, proposal):
        return VoteReason.DUPLICATE
    private_state = valuation.view.own_context.private_state
    offense_count = min(3, private_state.offense_counts.get(creator, 0))
    tolerance = _MAX_TOLERATED_STRENGTH_RATIO - 0.05 * offense_count
    last_gift_turn = private_state.last_gift_turns.get(creator, -_GIFT_MEMORY_TURNS)
    if board.turn - last_gift_turn < _GIFT_MEMORY_TURNS:
        tolerance += 0.3
    if (
        creator in standings.ranking[:2]
        and standings.compute_strength_ratio(creator, seat) > tolerance
    ):
        return VoteReason.HELPS_RIVAL
    return None


def _is_duplicate(board: PublicState, proposal: Proposal) -> bool:
    """Return True if an introduced invention or an earlier open proposal has the same design."""
    design = proposal.design
    earlier_designs = [other.design for other in board.proposals.values() if other.id < proposal.id]
    if isinstance(design, InnovationDesign):
        innovations = (*board.innovations.values(), *earlier_designs)
        return any(is_same_design(design, other) for other in innovations)
    return any(
        not isinstance(other, InnovationDesign)
        and (other.power, set(other.traits)) == (design.power, set(design.traits))
        for other in (*board.materials.values(), *earlier_designs)
    )


def _usually_votes_no(board: PublicState, seat: int) -> bool:
    """Return True if `seat` has voted No at least 3 times, and over 4 times per Yes.

    A rejection by 3 or more projects does not count. Otherwise one turn with many duplicates
    would make all projects retaliate against each other for the rest of the game.
    """
    no_count = sum(
        seat in result.no and (result.passed or len(result.no) < 3) for result in board.vote_results
    )
    return no_count >= 3 and no_count > 4 * sum(
        seat in result.yes and seat != result.proposal.creator for result in board.vote_results
    )
