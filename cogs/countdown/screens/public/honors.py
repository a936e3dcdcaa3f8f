"""The honors, and the sources of each project's progress in a finished game."""

from bot.i18n.translation import N_, _
from bot.ui.components import build_action_row, build_image
from bot.ui.markdown import join_non_breaking
from bot.ui.screen import Attachment, Screen
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext, join_lines
from cogs.countdown.screens.common.text_height import (
    BUTTON_ROW_HEIGHT_PIXELS,
    CONTENT_HEIGHT_PIXELS,
)
from cogs.countdown.text.glossary import SOURCE_LABELS, GlossaryTerm, format_percent
from engine.countdown.views.honors import SPRINT_TURNS, Honor, HonorType, list_honors
from engine.countdown.views.progress_sources import ProgressBreakdown, list_progress_breakdowns

_SOURCES_CHART_HEIGHT_PIXELS = 240
"""The typical height of the chart, which grows with the number of projects."""
HONOR_TERMS = {
    HonorType.SPRINTER: GlossaryTerm(
        N_("Sprinter"), N_("Most ground gained in the last {turns} turns"), "🏃"
    ),
    HonorType.INVENTOR: GlossaryTerm(N_("Inventor"), N_("Most inventions voted in"), "🧪"),
    HonorType.VISIONARY: GlossaryTerm(N_("Visionary"), N_("The highest-rated innovation"), "💡"),
    HonorType.INDUSTRIALIST: GlossaryTerm(N_("Industrialist"), N_("Most production a turn"), "🏭"),
    HonorType.DEALMAKER: GlossaryTerm(N_("Dealmaker"), N_("Most turns with a deal struck"), "🤝"),
    HonorType.SPYMASTER: GlossaryTerm(N_("Spymaster"), N_("Most espionage that succeeded"), "🔭"),
    HonorType.GUARDIAN: GlossaryTerm(
        N_("Guardian"), N_("Most AP spent against the Challenges"), "🛡️"
    ),
}


def render_honors_screen(render_context: RenderContext) -> Screen:
    """Render each honor with its current holders and the viewer's own value."""
    entries = [_format_honor(render_context, honor) for honor in list_honors(render_context.view)]
    intro = _("Given when the game ends, to any project but the winner.")
    return render_context.build_screen(
        _("Honours"),
        *render_context.build_paged_text(Tab.HONORS, [f"-# {intro}", *entries]),
        build_action_row(render_context.build_home_button()),
    )


def format_players_honors(render_context: RenderContext) -> list[str]:
    """Return one line for each honor that a person's project holds."""
    return [
        _format_holders(render_context, honor)
        for honor in list_honors(render_context.view)
        if not render_context.user_ids.keys().isdisjoint(honor.holders)
    ]


def _format_holders(render_context: RenderContext, honor: Honor) -> str:
    """Format the honor's name with its holders and best value, or "secret" or "nobody"."""
    term = HONOR_TERMS[honor.kind]
    if honor.holders:
        names = render_context.names.format_projects(honor.holders, 120)
        holders = f"{names} ({_format_value(honor, honor.best_value)})"
    else:
        holders = _("secret until the end") if honor.is_secret else _("nobody")
    return f"{term.emoji} **{_(term.name)}:** {holders}"


def _format_honor(render_context: RenderContext, honor: Honor) -> str:
    """Format the honor's holders, its description and the viewer's own value."""
    parts = [_(HONOR_TERMS[honor.kind].description).format(turns=SPRINT_TURNS)]
    if honor.own_value is not None:
        parts.append(_("you: {value}").format(value=_format_value(honor, honor.own_value)))
    return join_lines(_format_holders(render_context, honor), format_subtext(" · ".join(parts)))


def _format_value(honor: Honor, value: int) -> str:
    """Format `value` as a percentage for the Sprinter honor, otherwise as an integer."""
    return format_percent(value * 10) if honor.kind is HonorType.SPRINTER else str(value)


def render_progress_sources_screen(
    render_context: RenderContext, chart: Attachment | None = None
) -> Screen:
    """Render the sources of progress of every project that the viewer may see.

    `chart` shows them all, and the figures below it are paged, with the viewer's own first.
    """
    context = render_context.view.context
    breakdowns = sorted(
        list_progress_breakdowns(render_context.view),
        key=lambda breakdown: not (context and breakdown.seat == context.project.seat),
    )
    alt_text = _("A chart of where each project's progress came from. The figures follow.")
    return render_context.build_screen(
        _("Progress"),
        build_image(chart, alt_text) if chart else None,
        *render_context.build_paged_text(
            Tab.PROGRESS_SOURCES,
            [_format_breakdown(render_context, breakdown) for breakdown in breakdowns],
            _("No progress has been recorded."),
            max_height_pixels=CONTENT_HEIGHT_PIXELS
            - BUTTON_ROW_HEIGHT_PIXELS
            - _SOURCES_CHART_HEIGHT_PIXELS * bool(chart),
        ),
        build_action_row(render_context.build_home_button()),
        files=[chart] if chart else (),
    )


def _format_breakdown(render_context: RenderContext, breakdown: ProgressBreakdown) -> str:
    """Format a project's total progress and the amount from each source."""
    parts = [
        join_non_breaking(_(SOURCE_LABELS[source]), amount)
        for source, amount in breakdown.amounts.items()
    ]
    return join_lines(
        _("**{project}**: {amount} progress").format(
            project=render_context.names.format_project(breakdown.seat), amount=breakdown.total
        ),
        format_subtext(" + ".join(parts)),
        format_subtext(_("Counted from turn {turn}.").format(turn=breakdown.first_turn))
        if breakdown.first_turn
        else None,
    )
