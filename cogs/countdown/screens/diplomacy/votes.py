"""Screens for open proposals and the results of counted votes."""

from collections import defaultdict
from collections.abc import Mapping
from zlib import crc32

from discord import ButtonStyle

from bot.i18n.translation import N_, _, ngettext
from bot.ui.components import build_action_row, build_button, build_text
from bot.ui.screen import Component, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import (
    ListEntry,
    RenderContext,
    format_subtext,
    join_lines,
)
from cogs.countdown.screens.common.text_height import (
    CONTENT_HEIGHT_PIXELS,
)
from cogs.countdown.screens.public.inventions import format_invention_title, format_specification
from cogs.countdown.text.glossary import VOTE_LABELS, format_advice, format_number
from engine.countdown.computer.advice import advise_votes
from engine.countdown.computer.voting import VoteAdvice, VoteReason
from engine.countdown.mechanics.promises import find_promised_vote
from engine.countdown.model.enums import MaterialDesign, Vote
from engine.countdown.model.public_state import Proposal, VoteResult
from engine.countdown.views.view import View

REASON_TEMPLATES = {
    VoteReason.PROMISED: N_("You promised it."),
    VoteReason.REWARD: N_("It does you no harm."),
    VoteReason.OPEN_SOURCE: N_("It is open source, so you get it free."),
    VoteReason.USEFUL: N_("It beats what you use now, and you could research or license it."),
    VoteReason.HASTENS_CLOCK: N_("It brings midnight closer while you can still win."),
    VoteReason.THREAT: N_("It can Disrupt, and you are a likely target."),
    VoteReason.RETALIATION: N_("Its creator votes No on nearly everything."),
    VoteReason.DUPLICATE: N_("The same design exists, so only its creator gains."),
    VoteReason.HELPS_RIVAL: N_("It helps a rival who is ahead of you."),
}
_MAX_ADVISED_NAMES_LENGTH = 100
_LIST_HEIGHT_PIXELS = CONTENT_HEIGHT_PIXELS - 210
"""Leaves room for the controls of pending votes. It is constant, so a vote moves no page."""


def render_votes_screen(render_context: RenderContext) -> Screen:
    """Render the open proposals, with advice and vote buttons for a seated viewer.

    The newest come first and the viewer's own last, so the first page has the votes to cast. The
    controls that cast them all come last, because a phone opens a message at its end.
    """
    advice = advise_votes(render_context.view)
    proposals = sorted(
        render_context.public_state.proposals.values(),
        key=lambda proposal: (proposal.id not in advice, -proposal.id),
    )
    entries = [
        _build_proposal_entry(render_context, proposal, advice.get(proposal.id))
        for proposal in proposals
    ]
    rule_text = _("More Yes than No brings it into the game. Votes can be changed until the count.")
    bulk_controls = _build_bulk_controls(render_context, advice)
    shows_rule = not (bulk_controls and render_context.public_state.vote_results)
    return render_context.build_screen(
        _("Votes"),
        build_text(format_subtext(rule_text)) if shows_rule else None,
        *render_context.build_paged_entries(
            Tab.VOTES, entries, _("Nothing is up for a vote."), _LIST_HEIGHT_PIXELS
        ),
        *bulk_controls,
        build_action_row(
            render_context.build_tab_button(_("Past votes"), Tab.VOTE_RESULTS),
            render_context.build_home_button(),
        ),
    )


def choose_pending_votes(
    view: View, advice: Mapping[int, VoteAdvice], vote: Vote | None = None
) -> dict[int, Vote]:
    """Return a vote for each proposal in `advice` on which the viewer has not voted.

    A promised vote takes precedence over `vote`, and `vote` over the advice.
    """
    return {
        proposal: find_promised_vote(view.own_context, proposal) or vote or proposal_advice.vote
        for proposal, proposal_advice in advice.items()
        if proposal not in view.own_context.private_state.votes
    }


def compute_votes_checksum(votes: Mapping[int, Vote]) -> int:
    """Return a checksum of `votes`, so that a button casts only what its screen showed."""
    return crc32(" ".join(f"{proposal}:{vote}" for proposal, vote in votes.items()).encode())


def _build_bulk_controls(
    render_context: RenderContext, advice: Mapping[int, VoteAdvice]
) -> list[Component | None]:
    """Build the advice summary and the buttons that cast all pending votes, if any."""
    if not (advised_votes := choose_pending_votes(render_context.view, advice)):
        return []

    def build_bulk_button(label: str, vote: Vote | None, style: ButtonStyle) -> Component:
        """Build a button that casts `vote`, or the advised vote if None, on all pending votes."""
        checksum = compute_votes_checksum(choose_pending_votes(render_context.view, advice, vote))
        custom_id = routes.CAST_VOTES(render_context.game_id, checksum, *filter(None, [vote]))
        return build_button(label, custom_id, style)

    count = len(advised_votes)
    heading = ngettext(
        "**{count} vote to cast.** Advice:", "**{count} votes to cast.** Advice:", count
    )
    names_by_vote: dict[Vote, list[str]] = defaultdict(list)
    for proposal_id, vote in advised_votes.items():
        names_by_vote[vote].append(render_context.names.format_invention(proposal_id))
    return [
        build_text(
            heading.format(count=count),
            *(
                f"-# **{_(label)}:** {join_within_limit(names, _MAX_ADVISED_NAMES_LENGTH, ', ')}"
                for vote, label in VOTE_LABELS.items()
                if (names := names_by_vote[vote])
            ),
        ),
        build_action_row(build_bulk_button(_("Vote as advised"), None, ButtonStyle.success)),
        build_action_row(
            build_bulk_button(_("All for"), Vote.YES, ButtonStyle.secondary),
            build_bulk_button(_("All against"), Vote.NO, ButtonStyle.secondary),
        )
        if count > 1
        else None,
    ]


def _format_advice(render_context: RenderContext, proposal: Proposal, advice: VoteAdvice) -> str:
    """Format what `proposal` means for the viewer, and the advised vote with its reason."""
    meanings = []
    if isinstance(proposal.design, MaterialDesign):
        meanings.append(_("You could buy it, and build innovations on it."))
    if advice.progress_per_point is not None:
        template = _("It would give you {new} progress an AP; your best now gives {old}.")
        meanings.append(
            template.format(
                new=format_number(advice.progress_per_point),
                old=format_number(advice.current_progress_per_point),
            )
        )
    if advice.is_free and advice.reason is not VoteReason.OPEN_SOURCE:
        meanings.append(_(REASON_TEMPLATES[VoteReason.OPEN_SOURCE]))
    reward_text = _("Counted in turn {turn}. If it passes, a Yes earns you {reward} progress.")
    meanings.append(reward_text.format(turn=proposal.closes, reward=advice.reward))
    return join_lines(
        format_subtext(" ".join(meanings)),
        format_advice(advice.vote, REASON_TEMPLATES[advice.reason]),
    )


def _build_proposal_entry(
    render_context: RenderContext, proposal: Proposal, advice: VoteAdvice | None
) -> ListEntry:
    """Build a proposal's description, with advice and vote buttons if the viewer can vote."""
    project_context = render_context.view.context
    description = join_lines(
        format_invention_title(render_context, proposal.design.name, proposal.creator),
        format_specification(render_context, proposal.design),
    )
    closing_text = format_subtext(_("Counted in turn {turn}.").format(turn=proposal.closes))
    if not project_context:
        return ListEntry(join_lines(description, closing_text))
    if proposal.creator == project_context.project.seat:
        return ListEntry(
            join_lines(
                description, f"{closing_text} {_('You always vote Yes on your own proposal.')}"
            )
        )
    if not advice:  # The game is over.
        return ListEntry(description)
    current_vote = project_context.private_state.votes.get(proposal.id)
    buttons = [
        build_button(
            _(label),
            routes.VOTE(render_context.game_id, proposal.id, vote, render_context.page),
            ButtonStyle.primary if vote is current_vote else ButtonStyle.secondary,
            emoji="✅" if vote is current_vote else None,
        )
        for vote, label in VOTE_LABELS.items()
    ]
    return ListEntry(
        join_lines(description, _format_advice(render_context, proposal, advice)), buttons
    )


def render_vote_results_screen(render_context: RenderContext) -> Screen:
    """Render the counted votes, newest first."""
    entries = [
        _format_vote_result(render_context, result)
        for result in reversed(render_context.public_state.vote_results)
    ]
    return render_context.build_screen(
        _("Past votes"),
        *render_context.build_paged_text(
            Tab.VOTE_RESULTS, entries, _("No vote has been counted yet.")
        ),
        build_action_row(render_context.build_tab_button(_("Back"), Tab.VOTES)),
    )


def _format_vote_result(render_context: RenderContext, result: VoteResult) -> str:
    """Format the proposal's title, its outcome and which projects voted each way."""
    proposal = result.proposal
    template = (
        _("🎉 Voted in, {yes} to {no}") if result.passed else _("❌ Voted down, {yes} to {no}")
    )
    seats_by_label = zip(
        VOTE_LABELS.values(), (result.yes, result.no, result.abstained), strict=True
    )
    return join_lines(
        format_invention_title(render_context, proposal.design.name, proposal.creator),
        _("❌ The same design was voted down first")
        if result.is_barred
        else template.format(yes=len(result.yes), no=len(result.no)),
        *(
            f"-# {_(label)}: {render_context.names.format_projects(seats, 1400)}"
            for label, seats in seats_by_label
            if seats
        ),
    )
