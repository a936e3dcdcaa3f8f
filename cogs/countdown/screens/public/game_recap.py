"""The recap of a finished game, and its story with the full standings."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.i18n.translation import N_, _, ngettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_image,
    build_text,
)
from bot.ui.markdown import join_non_breaking
from bot.ui.screen import Attachment, Screen
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.render_context import RenderContext, join_lines
from cogs.countdown.screens.common.status_lines import format_game_title
from cogs.countdown.screens.common.text_height import (
    BUTTON_ROW_HEIGHT_PIXELS,
    CONTENT_HEIGHT_PIXELS,
    estimate_height,
    fit_lines,
)
from cogs.countdown.screens.public.honors import format_players_honors
from cogs.countdown.text.glossary import format_doomsday_clock, format_percent
from engine.countdown.model.enums import Ending
from engine.countdown.views.results import (
    Milestone,
    MilestoneType,
    Standing,
    compute_standings,
    list_milestones,
)

_CHART_HEIGHT_PIXELS = 196
_MIN_STANDINGS_HEIGHT_PIXELS = 110
_ENDING_TEMPLATES = {
    Ending.MIDNIGHT: N_("🕛 {clock} struck midnight in turn {turn}. Nobody wins."),
    Ending.DISSOLVED: N_("The game did not begin in time, and has dissolved."),
    Ending.STOPPED: N_("The game was ended early, with no winner."),
    Ending.ABANDONED: N_("The game was abandoned, with no winner."),
    Ending.TURN_LIMIT: N_("The game reached its last turn, {turn}, with no winner."),
}
_MILESTONE_TEMPLATES = {
    MilestoneType.FIRST_MATERIAL: N_("{project} made the first material, {subject}."),
    MilestoneType.FIRST_INNOVATION: N_("{project} made the first innovation, {subject}."),
    MilestoneType.GREATEST_INNOVATION: N_("{project} made the greatest innovation, {subject}."),
    MilestoneType.TOOK_LEAD: N_("{project} took the lead."),
    MilestoneType.IMPEDIMENT_FELL: N_("{impediment} fell."),
    MilestoneType.FIRST_P: N_("{project} was the first to reach P, in {subject}."),
    MilestoneType.CLOSEST_TO_MIDNIGHT: N_("{clock} peaked at {subject}."),
    MilestoneType.WON: N_("{project} reached the Singularity."),
}


def format_game_result(render_context: RenderContext) -> str:
    """Return the sentence that names the winners or says why there are none."""
    public_state = render_context.public_state
    if public_state.ending in _ENDING_TEMPLATES:
        return _(_ENDING_TEMPLATES[public_state.ending]).format(
            turn=public_state.turn, **render_context.names.format_challenge_params()
        )
    return ngettext(
        "🏆 **{names}** reached the Singularity in turn {turn}.",
        "🏆 **{names}** reached the Singularity together in turn {turn}.",
        len(public_state.winners),
    ).format(
        names=render_context.names.format_projects(public_state.winners), turn=public_state.turn
    )


def format_standings(render_context: RenderContext) -> list[str]:
    """Return one line for each project, by rank."""
    return [
        _format_standing(render_context, standing)
        for standing in compute_standings(render_context.public_state)
    ]


def _format_standing(render_context: RenderContext, standing: Standing) -> str:
    """Format one project's rank, name, player and progress."""
    seat, progress = standing.seat, format_percent(standing.score)
    parts = [
        f"`{standing.rank}` **{render_context.names.format_project(seat)}** {standing.domain}",
        render_context.format_mention(seat) or "🤖",
        join_non_breaking(progress, "·", standing.post_human_count, "P")
        if standing.post_human_count
        else progress,
    ]
    return " ".join(parts)


def render_recap_screen(
    render_context: RenderContext, chart: Attachment | None, mentioned_user_ids: Sequence[int] = ()
) -> Screen:
    """Render a finished game's result, `chart` of scores, standings and players' honors.

    The standings and honors are cut to fit a phone, and the buttons lead to the rest.
    """
    result_text = join_lines(render_context.format_notice(), format_game_result(render_context))
    closing_text = join_lines(
        format_own_result(render_context),
        " ".join(f"<@{user_id}>" for user_id in mentioned_user_ids),
    )
    free_height = (
        CONTENT_HEIGHT_PIXELS
        - _CHART_HEIGHT_PIXELS * bool(chart)
        - 2 * BUTTON_ROW_HEIGHT_PIXELS
        - estimate_height(result_text, closing_text)
    )
    honor_lines = fit_lines(
        format_players_honors(render_context), free_height - _MIN_STANDINGS_HEIGHT_PIXELS
    )
    standing_lines = fit_lines(
        format_standings(render_context),
        max(free_height - estimate_height(*honor_lines), _MIN_STANDINGS_HEIGHT_PIXELS),
    )
    alt_text = _("A chart of the leading projects' progress, turn by turn. The standings follow.")
    return build_container_screen(
        build_text(f"## 🌌 {format_game_title(render_context.game_id)}", result_text),
        build_image(chart, alt_text) if chart else None,
        build_text(*standing_lines),
        build_text(*honor_lines, closing_text),
        build_action_row(
            render_context.build_tab_button(_("Progress"), Tab.PROGRESS_SOURCES),
            render_context.build_tab_button(_("Honours"), Tab.HONORS),
            render_context.build_tab_button(_("Story"), Tab.STORY),
        ),
        build_action_row(
            build_button(_("Practise alone"), routes.START_PRACTICE(), ButtonStyle.primary),
            build_button(_("Find a game"), routes.GUILD_GAMES()),
        ),
        color=Color.SUCCESS if render_context.public_state.winners else Color.MUTED,
        files=[chart] if chart else (),
        mentioned_user_ids=mentioned_user_ids,
    )


def render_story_screen(render_context: RenderContext) -> Screen:
    """Render a finished game's milestones, followed by its full standings."""
    leader_line, *other_lines = format_standings(render_context)
    lines = [
        *(
            _format_milestone(render_context, milestone)
            for milestone in list_milestones(render_context.public_state)
        ),
        join_lines(_("**Final standings**"), leader_line),
        *other_lines,
    ]
    return render_context.build_screen(
        _("The story"),
        *render_context.build_paged_text(
            Tab.STORY, lines, max_height_pixels=CONTENT_HEIGHT_PIXELS - 2 * BUTTON_ROW_HEIGHT_PIXELS
        ),
        build_action_row(
            render_context.build_tab_button(_("Catalogue"), Tab.MATERIALS),
            render_context.build_tab_button(_("Last report"), Tab.REPORT)
            if render_context.view.context
            else None,
            render_context.build_home_button(),
        ),
    )


def format_own_result(render_context: RenderContext) -> str | None:
    """Format the viewer's win or final rank; return None for a spectator."""
    if not (context := render_context.view.context):
        return None
    public_state, seat = render_context.public_state, context.project.seat
    if seat in public_state.winners:
        return _("🏆 **You won.**")
    rank = render_context.compute_own_rank()
    return _("**You finished in place {place} of {count}.**").format(
        place=rank, count=len(public_state.projects)
    )


def _format_milestone(render_context: RenderContext, milestone: Milestone) -> str:
    """Format `milestone` as a bullet line that begins with its turn."""
    names, subject = render_context.names, ""
    if milestone.subject is not None:
        subject_formatters = {
            MilestoneType.FIRST_P: names.format_attribute,
            MilestoneType.CLOSEST_TO_MIDNIGHT: format_doomsday_clock,
        }
        subject = subject_formatters.get(milestone.kind, names.format_invention)(milestone.subject)
    project = "" if milestone.seat is None else names.format_project(milestone.seat)
    description = _(_MILESTONE_TEMPLATES[milestone.kind]).format(
        project=project, subject=subject, **names.format_challenge_params()
    )
    return f"• **{_('Turn {turn}').format(turn=milestone.turn)}** {description}"
