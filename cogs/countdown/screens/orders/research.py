"""Screens for resuming, divulging and abandoning unfinished research."""

from discord import ButtonStyle

from bot.i18n.translation import _
from bot.ui.components import build_action_row, build_button, build_option, build_select, build_text
from bot.ui.markdown import format_progress_bar
from bot.ui.screen import Component, Screen
from cogs.countdown import routes
from cogs.countdown.routes import Tab, encode_action
from cogs.countdown.screens.common.controls import EVERYONE_OPTION, build_rival_options
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext, join_lines
from cogs.countdown.screens.orders.action_picker import build_design_button
from cogs.countdown.screens.orders.queue import format_action_price
from cogs.countdown.screens.public.inventions import format_specification
from engine.countdown.mechanics.prices import compute_action_price
from engine.countdown.model.enums import Action, ActionType, Domain
from engine.countdown.model.private_state import Research
from engine.countdown.views.action_options import find_new_design_violation


def render_research_list_screen(render_context: RenderContext) -> Screen:
    """Render unfinished research, with selects to open or divulge it and new-design buttons."""
    active_research = render_context.private_state.research
    options = [
        build_option(
            render_context.format_order(research.action, render_context.labels),
            encode_action(research.action),
        )
        for research in active_research
    ]
    action_types = (ActionType.RESEARCH_MATERIAL, ActionType.RESEARCH_INNOVATION)
    entries = [_format_research_progress(render_context, research) for research in active_research]
    return render_context.build_screen(
        _("Your research"),
        *render_context.build_paged_text(
            Tab.RESEARCH, entries, _("You have no research under way.")
        ),
        build_action_row(
            build_select(routes.SHOW_RESEARCH(render_context.game_id), options, _("Open one…"))
        )
        if options
        else None,
        _build_audience_select(
            render_context, routes.DIVULGE(render_context.game_id), _("Divulge all of it to…")
        )
        if options
        else None,
        build_action_row(
            *(
                build_design_button(render_context, action_type)
                for action_type in action_types
                if not find_new_design_violation(render_context.view, action_type)
            )
        ),
        build_action_row(render_context.build_home_button()),
    )


def render_research_detail_screen(render_context: RenderContext, action: Action) -> Screen:
    """Render the research of `action`, or the research list if there is none."""
    research = render_context.private_state.find_research(action)
    if not research:
        return render_research_list_screen(render_context)
    route_args = (render_context.game_id, encode_action(action))
    if research.divulged_to_all or render_context.own_project.domain is Domain.ORG:
        visibility_text = _("Everyone can see this research.")
    elif research.divulged_to:
        visibility_text = _("Divulged to: {names}").format(
            names=render_context.names.format_projects(research.divulged_to)
        )
    else:
        visibility_text = _("It is secret, unless a spy finds it.")
    return render_context.build_screen(
        _("Your research"),
        build_text(
            _format_research_progress(render_context, research),
            format_specification(render_context, research.design) if research.design else None,
            format_action_price(render_context, action),
            format_subtext(visibility_text),
        ),
        _build_audience_select(render_context, routes.DIVULGE(*route_args), _("Divulge it to…")),
        build_action_row(
            None
            if render_context.find_order(action)
            else build_button(_("Resume"), routes.SELECT_ACTION(*route_args), ButtonStyle.primary),
            build_button(_("Abandon"), routes.ABANDON(*route_args), ButtonStyle.danger),
            render_context.build_tab_button(_("Back"), Tab.RESEARCH),
        ),
    )


def _build_audience_select(
    render_context: RenderContext, custom_id: str, placeholder: str
) -> Component | None:
    """Build a select row that offers Everyone and each rival."""
    return build_action_row(
        build_select(
            custom_id,
            [build_option(_("Everyone"), EVERYONE_OPTION), *build_rival_options(render_context)],
            placeholder,
        )
    )


def _format_research_progress(render_context: RenderContext, research: Research) -> str:
    total_cost = compute_action_price(render_context.view.own_context, research.action)
    status_text = (
        _("in your queue") if render_context.find_order(research.action) else _("set aside")
    )
    return join_lines(
        f"**{render_context.format_order(research.action)}**",
        (
            f"{format_progress_bar(research.progress, total_cost, 5)} "
            f"{research.progress}/{total_cost} · {status_text}"
        ),
    )
