"""Votes on new materials and innovations (§5.1.2, §6.1.3)."""

from dataclasses import replace

from engine.countdown.mechanics.action_validation import find_open_source_turn
from engine.countdown.mechanics.arithmetic import compute_percentage
from engine.countdown.mechanics.designs import compute_innovation_stats, find_rejection_violation
from engine.countdown.mechanics.prices import compute_design_base_price
from engine.countdown.mechanics.ratings import add_progress_to_lowest
from engine.countdown.mechanics.text_validation import choose_unique_name
from engine.countdown.model.commands import CastVote
from engine.countdown.model.enums import Design, MaterialDesign, Vote
from engine.countdown.model.limits import MAX_VOTE_RESULTS, VOTING_TURNS
from engine.countdown.model.private_state import ProjectContext
from engine.countdown.model.public_state import Innovation, Material, Proposal, VoteResult
from engine.countdown.model.state import CountdownState
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.game import RuleViolationError


def cast_vote(context: ProjectContext, command: CastVote) -> None:
    """Record the project's vote on another project's open proposal."""
    proposal = context.board.proposals.get(command.proposal)
    if not proposal:
        raise RuleViolationError(ViolationCode.NO_SUCH_PROPOSAL)
    if proposal.creator == command.seat:
        raise RuleViolationError(ViolationCode.OWN_PROPOSAL)
    context.private_state.votes[proposal.id] = command.vote


def create_proposal(context: ProjectContext, design: Design) -> int:
    """Open a vote on `design`, renaming it if its name is taken; return the proposal ID."""
    board = context.board
    board.proposals_made += 1
    proposal_id = board.proposals_made
    name = choose_unique_name([design.name], board.list_invention_names())
    reward = compute_percentage(
        compute_design_base_price(board, design), board.tuning.vote_reward_percent
    )
    board.proposals[proposal_id] = Proposal(
        proposal_id,
        context.project.seat,
        replace(design, name=name),
        board.turn + VOTING_TURNS,
        reward,
    )
    context.private_state.votes[proposal_id] = Vote.YES
    context.private_state.add_report_entry(ReportEntryType.PROPOSED, proposal=proposal_id)
    if name != design.name:
        context.private_state.add_report_entry(ReportEntryType.RENAMED, proposal=proposal_id)
    return proposal_id


def resolve_votes(state: CountdownState) -> list[VoteResult]:
    """Close the proposals due this turn, and store and return their results.

    Each creator gets a report entry. A proposal that passes is introduced, and its Yes voters are
    rewarded.
    """
    board = state.board
    results = []
    for proposal in [
        open_proposal
        for open_proposal in board.proposals.values()
        if open_proposal.closes <= board.turn
    ]:
        del board.proposals[proposal.id]
        seats_by_vote: dict[Vote, list[int]] = {vote: [] for vote in Vote}
        for seat, private_state in state.private_states.items():
            seats_by_vote[private_state.votes.pop(proposal.id, Vote.ABSTAIN)].append(seat)
        yes, no, abstained = map(tuple, seats_by_vote.values())
        is_barred = len(yes) > len(no) and bool(find_rejection_violation(board, proposal.design))
        result = VoteResult(proposal, yes, no, abstained, is_barred)
        results.append(result)
        entry_type = ReportEntryType.INTRODUCED if result.passed else ReportEntryType.REJECTED
        state.private_states[proposal.creator].add_report_entry(entry_type, proposal=proposal.id)
        if result.passed:
            _introduce_invention(state.get_project_context(proposal.creator), proposal)
            for seat in result.yes:
                if seat != proposal.creator:
                    add_progress_to_lowest(
                        state.get_project_context(seat),
                        proposal.reward,
                        ProgressSource.VOTES,
                        ReportEntryType.VOTE_REWARD,
                        proposal=proposal.id,
                    )
    all_results = board.vote_results + results
    first_recent_index = len(all_results) - max(MAX_VOTE_RESULTS, len(results))
    board.vote_results = [
        result
        for index, result in enumerate(all_results)
        if index >= first_recent_index or result.is_rejected_innovation
    ]
    return results


def _introduce_invention(context: ProjectContext, proposal: Proposal) -> None:
    """Add the proposed invention and teach it to its creator, with one unit if a material."""
    board, design, proposal_id = context.board, proposal.design, proposal.id
    common_fields = (proposal_id, proposal.creator, board.turn, design.name, design.description)
    if isinstance(design, MaterialDesign):
        board.materials[proposal_id] = Material(*common_fields, design.power, design.traits)
        context.project.learn_material(proposal_id)
        context.private_state.add_stock(proposal_id, 1)
        context.private_state.add_report_entry(
            ReportEntryType.FIRST_STOCK, material=proposal_id, amount=1
        )
    else:
        stats = compute_innovation_stats(board, design.materials, len(design.effects))
        board.innovations[proposal_id] = Innovation(
            *common_fields, design.materials, design.effects, *stats
        )
        context.project.levels[proposal_id] = 1


def grant_open_source_innovations(context: ProjectContext, turn: int) -> None:
    """Grant level 1 in each .org innovation that is free by `turn` (§2.1.2, §2.1.5)."""
    levels = context.project.levels
    for innovation in context.board.innovations.values():
        if (
            innovation.id not in levels
            and (first_free_turn := find_open_source_turn(context, innovation))
            and first_free_turn <= turn
        ):
            levels[innovation.id] = 1
            context.private_state.add_report_entry(
                ReportEntryType.OPEN_SOURCE, innovation=innovation.id
            )
