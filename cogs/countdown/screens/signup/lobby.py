"""A player's screens before the first turn: sign-up and the Pre-Game ballot."""

from functools import partial

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_button,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.pagination import Page, paginate_items
from bot.ui.screen import Component, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext
from cogs.countdown.screens.common.status_lines import format_goal, format_schedule
from cogs.countdown.screens.dashboard import (
    build_more_select,
    build_ready_button,
    build_reminders_button,
    build_unread_button,
    format_project_title,
)
from cogs.countdown.screens.public.game_summary import format_attributes
from cogs.countdown.screens.signup.join import is_accepting_suggestions
from engine.countdown.lifecycle.pregame import is_ballot_contested
from engine.countdown.model.public_state import Candidate, PublicState
from engine.countdown.views.view import get_pending_actions


def render_signup_screen(render_context: RenderContext) -> Screen:
    """Render a seated player's home screen during sign-up."""
    public_state, game_id = render_context.public_state, render_context.game_id
    suggested_names = ", ".join(
        map(escape_markdown, render_context.private_state.suggestions)
    ) or _("none")
    can_suggest = is_accepting_suggestions(render_context)
    can_start_early = not public_state.options.is_daily
    return render_context.build_screen(
        format_project_title(render_context),
        build_text(format_goal(), format_schedule(public_state), render_context.channel_warning),
        build_text(
            format_attributes(render_context),
            _("**Your secret suggestions:** {names}").format(names=suggested_names)
            if can_suggest
            else None,
            format_subtext(_("The creator can start at any time. Ready shows that you are here."))
            if can_start_early
            else None,
        ),
        build_action_row(
            build_ready_button(render_context) if can_start_early else None,
            build_button(_("Start now"), routes.START(game_id))
            if render_context.can_manage
            else None,
            build_button(_("Leave"), routes.LEAVE(game_id), ButtonStyle.danger),
        ),
        build_action_row(
            build_button(_("Suggest attributes"), routes.OPEN_SUGGESTIONS_MODAL(game_id)),
            build_button(_("Past attributes"), routes.PAST_ATTRIBUTES(game_id)),
        )
        if can_suggest
        else None,
        build_action_row(build_reminders_button(render_context)),
        build_more_select(render_context),
    )


def render_pre_game_screen(render_context: RenderContext) -> Screen:
    """Render a seated player's home screen during the Pre-Game, with any ballot."""
    public_state = render_context.public_state
    return render_context.build_screen(
        format_project_title(render_context),
        build_text(format_schedule(public_state), render_context.channel_warning),
        build_text(*format_suggestion_tally(public_state)),
        *(_build_ballot_components(render_context) if is_ballot_contested(public_state) else ()),
        build_text(f"👉 {_format_next_step(render_context)}"),
        build_action_row(
            build_ready_button(render_context),
            build_reminders_button(render_context),
            build_unread_button(render_context),
            render_context.build_thread_button(),
        ),
        build_more_select(render_context),
    )


def _format_next_step(render_context: RenderContext) -> str:
    """Return the prompt to vote or to press Ready, or confirm that the player is ready."""
    if get_pending_actions(render_context.view).ballot:
        return _("Vote for the attributes that you want to compete in.")
    if render_context.own_project.ready:
        return _("You are ready. The first turn will be announced in the channel.")
    return _("Press **Ready** to get to the first turn sooner.")


def format_suggestion_tally(public_state: PublicState) -> list[str | None]:
    """Return lines that list the settled, balloted and other suggested attributes."""
    suggestion_counts = {entry.name: entry.suggested_by for entry in public_state.tally}

    def format_with_count(name: str) -> str:
        """Escape `name` and append its suggestion count if that exceeds 1."""
        return (
            f"{escape_markdown(name)} ×{suggestion_counts[name]}"
            if suggestion_counts.get(name, 0) > 1
            else escape_markdown(name)
        )

    settled_names = ", ".join(format_with_count(entry.name) for entry in public_state.attributes)
    ballot_names = join_within_limit(
        (format_with_count(entry.name) for entry in public_state.tally if entry.on_ballot),
        700,
        ", ",
    )
    other_names = join_within_limit(
        (
            format_with_count(entry.name)
            for entry in public_state.tally
            if not (entry.on_ballot or entry.promoted)
        ),
        300,
        ", ",
    )
    if is_ballot_contested(public_state):
        ballot_template = ngettext(
            "**On the ballot for {count} slot:** {names}",
            "**On the ballot for {count} slots:** {names}",
            public_state.open_slots,
        )
    else:
        ballot_template = _("**Suggested attributes, all accepted:** {names}")
    has_random_slots = public_state.open_slots > sum(
        entry.on_ballot for entry in public_state.tally
    )
    return [
        settled_names and _("**Attributes so far:** {names}").format(names=settled_names),
        ballot_names and ballot_template.format(count=public_state.open_slots, names=ballot_names),
        other_names and _("**Also suggested:** {names}").format(names=other_names),
        format_subtext(_("Chance will fill the remaining attributes."))
        if has_random_slots
        else None,
    ]


def get_ballot_page(public_state: PublicState, page_index: int) -> Page[tuple[int, Candidate]]:
    """Return a page of (tally index, candidate) pairs for the candidates on the ballot."""
    candidates = [
        (index, candidate)
        for index, candidate in enumerate(public_state.tally)
        if candidate.on_ballot
    ]
    return paginate_items(candidates, page_index, MAX_OPTIONS)


def _build_ballot_components(render_context: RenderContext) -> list[Component | None]:
    """Build the player's current votes, the attribute select and its pagination row."""
    public_state = render_context.public_state
    voted_indexes = render_context.private_state.ballot
    page = get_ballot_page(public_state, render_context.page)
    options = [
        build_option(candidate.name, index, selected=index in voted_indexes)
        for index, candidate in page.items
    ]
    voted_names = ", ".join(
        escape_markdown(public_state.tally[index].name) for index in voted_indexes
    ) or _("none")
    ballot_select = build_select(
        routes.CAST_BALLOT(render_context.game_id, page.index),
        options,
        _("Vote for up to {count}").format(count=public_state.open_slots),
        min_values=0,
        max_values=public_state.open_slots,
    )
    return [
        build_text(_("**Your votes:** {names}").format(names=voted_names)),
        build_action_row(ballot_select),
        page.build_pagination_row(partial(routes.SHOW_TAB, render_context.game_id, Tab.HOME)),
    ]
