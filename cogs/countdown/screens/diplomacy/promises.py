"""Text and selects for the notes and promises on offers."""

from functools import partial

from bot.i18n.translation import _, ngettext
from bot.ui.components import MAX_OPTIONS, build_action_row, build_option, build_select
from bot.ui.markdown import escape_markdown
from bot.ui.pagination import paginate_items
from bot.ui.screen import Component
from cogs.countdown import routes
from cogs.countdown.drafts import OfferDraft, OfferType, PromiseField
from cogs.countdown.screens.common.render_context import (
    RenderContext,
    format_subtext,
    format_warning,
    join_lines,
)
from cogs.countdown.text.glossary import VOTE_LABELS
from engine.countdown.model.diplomacy import Clauses, Promise, PromisedVote
from engine.countdown.model.enums import Vote
from engine.countdown.model.limits import MAX_TRUCE_TURNS
from engine.countdown.turn.breaches import would_break_promise

NO_PROMISE_OPTION = "none"
_PROMISABLE_VOTES = (Vote.YES, Vote.NO)
_PROPOSALS_PER_PAGE = (MAX_OPTIONS - 1) // len(_PROMISABLE_VOTES)


def format_clauses(
    render_context: RenderContext, clauses: Clauses | None, sender: int
) -> str | None:
    """Format the promises and note of an offer by `sender`; a muted project's note is omitted."""
    if not clauses:
        return None
    context = render_context.view.own_context
    own_vote, other_vote = clauses.sender_vote, clauses.recipient_vote
    if sender != context.project.seat:
        own_vote, other_vote = other_vote, own_vote
    shows_note = clauses.note and sender not in context.private_state.mailbox.muted_seats
    return join_lines(
        f"🕊️ {_format_truce_length(clauses.truce_turns)}" if clauses.truce_turns else None,
        _format_vote(render_context, _("🗳️ You promise {vote} on {proposal}."), own_vote),
        _format_vote(render_context, _("🗳️ They promise {vote} on {proposal}."), other_vote),
        f"✉️ “{escape_markdown(clauses.note)}”" if shows_note else None,
    )


def list_promise_lines(render_context: RenderContext) -> list[str]:
    """Return one text for each truce and promised vote that involves the viewer."""
    context, lines = render_context.view.own_context, []
    for promise in context.private_state.promises:
        project = render_context.names.format_project(promise.beneficiary)
        template = _("🗳️ You promised **{project}** {vote} on {proposal}.")
        lines.append(
            join_lines(
                _format_vote(render_context, template, promise.vote, project=project)
                or _("🕊️ You have a truce with **{project}** through turn {turn}.").format(
                    project=project, turn=promise.until
                ),
                _format_breach_warning(render_context, promise),
            )
        )
    for promise in render_context.view.received_promises:
        template = _("🗳️ **{project}** promised you {vote} on {proposal}.")
        project = render_context.names.format_project(promise.promisor)
        if line := _format_vote(render_context, template, promise.vote, project=project):
            lines.append(line)
    return lines


def format_first_breach_warning(render_context: RenderContext) -> str | None:
    """Return a warning if the viewer's orders or votes would break a promise, otherwise None."""
    promises = render_context.private_state.promises
    return next(filter(None, map(partial(_format_breach_warning, render_context), promises)), None)


def format_promise_hint() -> str | None:
    """Return the explanation of what promises do."""
    return format_subtext(
        _(
            "A truce rules out espionage and Disrupts. "
            "Promises can be broken, but the other side is told."
        )
    )


def build_promise_selects(
    render_context: RenderContext, offer_type: OfferType, offer_draft: OfferDraft
) -> list[Component | None]:
    """Build the selects for the truce and each side's vote, with a page of the open proposals."""
    public_state, clauses = render_context.public_state, offer_draft.clauses or Clauses()
    page = paginate_items(
        list(public_state.proposals.values()), render_context.page, _PROPOSALS_PER_PAGE
    )

    def build_row(
        field: PromiseField, options: list[Component], placeholder: str
    ) -> Component | None:
        """Build a select row of "No promise" and `options`, or None if `options` is empty."""
        custom_id = routes.SET_PROMISE(render_context.game_id, offer_type, field, page.index)
        no_promise = build_option(_("No promise"), NO_PROMISE_OPTION)
        return (
            build_action_row(build_select(custom_id, [no_promise, *options], placeholder))
            if options
            else None
        )

    def build_vote_options(
        voter: int | None, selected: PromisedVote | None, template: str
    ) -> list[Component]:
        """Build an option per promisable vote on each proposal on the page not by `voter`."""
        return [
            build_option(
                template.format(vote=_(VOTE_LABELS[vote]), proposal=proposal.design.name),
                f"{proposal.id}:{vote}",
                selected=selected == PromisedVote(proposal.id, vote),
            )
            for proposal in page.items
            if proposal.creator != voter
            for vote in _PROMISABLE_VOTES
        ]

    truce_options = [
        build_option(_format_truce_length(turns), turns, selected=turns == clauses.truce_turns)
        for turns in range(1, MAX_TRUCE_TURNS + 1)
    ]
    own_seat = render_context.own_seat
    own_options = build_vote_options(own_seat, clauses.sender_vote, _("You: {vote} on {proposal}"))
    other_options = build_vote_options(
        offer_draft.to, clauses.recipient_vote, _("They: {vote} on {proposal}")
    )
    return [
        build_row(PromiseField.TRUCE, truce_options, _("Add a truce…")),
        build_row(PromiseField.SENDER_VOTE, own_options, _("Promise your vote…")),
        build_row(PromiseField.RECIPIENT_VOTE, other_options, _("Ask for their vote…")),
        page.build_pagination_row(
            partial(routes.SHOW_PROMISES, render_context.game_id, offer_type)
        ),
    ]


def _format_truce_length(turns: int) -> str:
    return ngettext("A truce for {count} turn", "A truce for {count} turns", turns).format(
        count=turns
    )


def _format_vote(
    render_context: RenderContext, template: str, promised: PromisedVote | None, **params: str
) -> str | None:
    """Fill `template` with the promised vote and proposal; return None without a promise."""
    if not promised:
        return None
    proposal = render_context.names.format_invention(promised.proposal)
    return template.format(vote=_(VOTE_LABELS[promised.vote]), proposal=proposal, **params)


def _format_breach_warning(render_context: RenderContext, promise: Promise) -> str | None:
    """Return a warning if the player's vote or orders would break `promise`, else None."""
    if not would_break_promise(render_context.view.own_context, promise):
        return None
    if promise.vote:
        template = _("Your vote breaks your promise to {project}.")
    else:
        template = _("An order of yours would break your truce with {project}.")
    return format_warning(
        template.format(project=render_context.names.format_project(promise.beneficiary))
    )
