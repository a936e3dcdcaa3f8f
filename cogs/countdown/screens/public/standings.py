"""Public screens: the standings, one project's details and the game's options."""

from bot.i18n.translation import _
from bot.ui.components import (
    build_action_row,
    build_image,
    build_option,
    build_select,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.screen import Attachment, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.controls import build_help_button, build_join_button
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext, join_lines
from cogs.countdown.screens.common.status_lines import (
    format_challenges,
    format_game_options,
    format_game_title,
    format_goal,
    format_schedule,
)
from cogs.countdown.screens.public.game_recap import format_game_result, format_standings
from cogs.countdown.screens.public.game_summary import format_attributes
from cogs.countdown.screens.seats import format_absence
from cogs.countdown.text.glossary import (
    DOMAIN_TERMS,
    format_domain_rates,
    format_rating,
    format_temporary_rating,
)
from engine.countdown.mechanics.ratings import compute_action_points, compute_current_ratings
from engine.countdown.model.enums import Control, Phase
from engine.countdown.views.results import compute_standings


def render_standings_screen(render_context: RenderContext, chart: Attachment | None) -> Screen:
    """Render the ranked projects, with an optional `chart`."""
    public_state = render_context.public_state
    ranking = compute_standings(render_context.public_state)
    options = [
        build_option(render_context.labels.format_project(standing.seat), standing.seat)
        for standing in ranking
    ]
    return render_context.build_screen(
        f"🏁 {format_game_title(render_context.game_id)}",
        build_text(format_schedule(public_state), *format_challenges(public_state)),
        build_image(chart, format_standings_alt_text(render_context)) if chart else None,
        build_text(join_within_limit(format_standings(render_context), 2700)),
        build_action_row(
            build_select(
                routes.SHOW_PROJECT(render_context.game_id), options, _("Look at a project")
            )
        ),
        build_action_row(
            render_context.build_tab_button(_("Catalogue"), Tab.MATERIALS),
            render_context.build_tab_button(_("Votes"), Tab.VOTES),
            render_context.build_tab_button(_("About"), Tab.ABOUT),
        ),
        build_action_row(
            render_context.build_home_button()
            if render_context.view.context
            else build_join_button(render_context),
            None
            if render_context.view.context
            else render_context.build_tab_button(_("Intelligence"), Tab.INTELLIGENCE),
        ),
        files=[chart] if chart else (),
    )


def format_standings_alt_text(render_context: RenderContext) -> str:
    """Return the alt text of the standings chart."""
    entry_template = _("{place}. {name}, {percent}%")
    entries = [
        entry_template.format(
            place=standing.rank,
            name=render_context.labels.format_project(standing.seat),
            percent=standing.score // 10,
        )
        for standing in compute_standings(render_context.public_state)
    ]
    template = _("A bar chart of how far each project is on the way to victory: {projects}")
    return template.format(projects=join_within_limit(entries, 850, "; "))


def render_project_screen(render_context: RenderContext, seat: int) -> Screen:
    """Render the public ratings, production and innovation levels of `seat`."""
    public_state, names = render_context.public_state, render_context.names
    project = public_state.projects[seat]
    domain_term = DOMAIN_TERMS[public_state.projects[seat].domain]
    ratings = [
        f"`{format_rating(base_rating)}` {names.format_attribute(index)}"
        + format_temporary_rating(base_rating, effective_rating)
        for index, (base_rating, effective_rating) in enumerate(
            zip(project.ratings, compute_current_ratings(public_state, project), strict=True)
        )
    ]
    is_human_controlled = project.control is Control.PERSON
    invention_lines = []
    for heading, amounts in (
        (_("**Production each turn**"), project.production),
        (_("**Innovation levels**"), project.levels),
    ):
        lines = [f"• {names.format_invention(key)}: {amount}" for key, amount in amounts.items()]
        invention_lines += [heading, *lines] if lines else []
    summary = join_lines(
        render_context.format_mention(seat),
        None if is_human_controlled else _("🤖 The computer plays this project."),
        format_absence(public_state, seat),
        format_subtext(
            " · ".join(
                [_(domain_term.name), *format_domain_rates(project.domain, public_state.tuning)]
            )
        ),
        _("**{points} AP** a turn").format(
            points=compute_action_points(public_state, project).total
        ),
        *ratings,
    )
    page = render_context.get_text_page([summary, *invention_lines])
    return render_context.build_screen(
        f"{names.format_project(seat)} {project.domain}",
        build_text(*page.items),
        page.build_pagination_row(
            lambda page_index: routes.SHOW_PROJECT(render_context.game_id, seat, page_index)
        ),
        build_action_row(render_context.build_tab_button(_("Back"), Tab.STANDINGS)),
    )


def render_about_screen(render_context: RenderContext) -> Screen:
    """Render the game's goal, options, Challenges and attributes."""
    public_state = render_context.public_state
    descriptions = [
        join_lines(
            f"**{escape_markdown(attribute.name)}**",
            format_subtext(escape_markdown(attribute.description)),
        )
        for attribute in public_state.attributes
        if attribute.description
    ]
    entries = [
        join_lines(
            format_goal(),
            format_game_result(render_context)
            if public_state.phase is Phase.OVER
            else format_schedule(public_state),
        ),
        join_lines(*format_game_options(public_state.options)),
        *format_challenges(public_state, with_descriptions=True),
        format_attributes(render_context),
        *descriptions,
    ]
    has_home = render_context.view.context or public_state.turn
    return render_context.build_screen(
        format_game_title(render_context.game_id),
        *render_context.build_paged_text(Tab.ABOUT, entries),
        build_action_row(
            render_context.build_home_button() if has_home else None,
            build_join_button(render_context),
            build_help_button(),
        ),
    )
