"""Screens that remove a player-written name from one game or from the guild's history."""

from collections.abc import Sequence
from functools import partial

from bot.i18n.translation import _
from bot.ui.components import (
    MAX_OPTIONS,
    build_action_row,
    build_button,
    build_container_screen,
    build_option,
    build_select,
    build_text,
)
from bot.ui.pagination import paginate_items
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.screens.common.render_context import (
    RenderContext,
    format_success,
)
from engine.countdown.model.commands import Subject


def render_removable_names_screen(render_context: RenderContext) -> Screen:
    """Render a paged select of the names that a moderator can remove."""
    page = paginate_items(
        _build_removable_name_options(render_context), render_context.page, MAX_OPTIONS
    )
    custom_id = routes.REMOVE_NAME(render_context.game_id, page.index)
    return render_context.build_screen(
        _("Remove a name"),
        build_text(
            _("What you pick gets a neutral name and no description. Old posts stay as they are.")
        ),
        build_action_row(build_select(custom_id, page.items, _("Which name?")))
        if page.items
        else None,
        page.build_pagination_row(partial(routes.SHOW_NAMES, render_context.game_id)),
        build_action_row(
            build_history_button(), build_button(_("Back"), routes.MANAGE(render_context.game_id))
        ),
    )


def _build_removable_name_options(render_context: RenderContext) -> list[Component]:
    """Build an option for each name, project's research or offer notes that can be removed."""
    public_state = render_context.public_state
    note_seats = {
        offer.seat
        for offer in render_context.view.license_offers
        if offer.to is None and offer.clauses and offer.clauses.note
    }
    rejected_ids = [result.proposal.id for result in public_state.vote_results if not result.passed]
    invention_ids = [
        *public_state.proposals,
        *public_state.materials,
        *public_state.innovations,
        *rejected_ids,
    ]
    human_projects = [
        project for project in public_state.projects.values() if project.joined_by_person
    ]
    challenges = {
        Subject.DOOMSDAY: public_state.doomsday,
        Subject.IMPEDIMENT: public_state.impediment,
    }
    research_template = _("All research of {project}")
    entries = [
        *(
            (project.name, Subject.PROJECT, project.seat, _("Project"))
            for project in human_projects
        ),
        *(
            (attribute.name, Subject.ATTRIBUTE, index, _("Attribute"))
            for index, attribute in enumerate(public_state.attributes)
        ),
        *(
            (challenge.name, subject, 0, _("Challenge"))
            for subject, challenge in challenges.items()
            if challenge
        ),
        *(
            (
                render_context.labels.format_invention(invention_id),
                Subject.INVENTION,
                invention_id,
                _("Material or innovation"),
            )
            for invention_id in invention_ids
        ),
        *(
            (candidate.name, Subject.CANDIDATE, index, _("Suggested attribute"))
            for index, candidate in enumerate(public_state.tally)
            if not candidate.promoted
        ),
        *(
            (research_template.format(project=project.name), Subject.RESEARCH, project.seat, None)
            for project in human_projects
        ),
        *(
            (
                _("All offer notes of {project}").format(project=project.name),
                Subject.NOTES,
                project.seat,
                None,
            )
            for project in human_projects
            if project.seat in note_seats
        ),
    ]
    return [
        build_option(name, f"{subject}:{subject_id}", description)
        for name, subject, subject_id, description in entries
    ]


def render_attribute_history_screen(
    names: Sequence[str], page_index: int, notice: str | None
) -> Screen:
    """Render a paged select of the attribute `names` of the guild's games, for removal."""
    page = paginate_items(names, page_index, MAX_OPTIONS)
    options = [build_option(name, name) for name in page.items]
    return build_container_screen(
        build_text(
            _("## Attributes of past games"),
            notice and format_success(notice),
            _(
                "The name that you pick is replaced in every game here, "
                "and no new game gets it by chance."
            )
            if options
            else _("This server has none yet."),
        ),
        build_action_row(
            build_select(routes.REMOVE_PAST_ATTRIBUTE(page.index), options, _("Which name?"))
        )
        if options
        else None,
        page.build_pagination_row(routes.SHOW_ATTRIBUTE_HISTORY),
        build_action_row(build_button(_("Back"), routes.MANAGED_GAMES(0))),
    )


def build_history_button() -> Component:
    """Build the button that opens the screen for removing a past attribute."""
    return build_button(_("Remove a past attribute"), routes.SHOW_ATTRIBUTE_HISTORY())
