"""A game's public summary message, and the lists of games."""

from typing import Any

from discord import ButtonStyle

from bot.i18n.translation import _, ngettext
from bot.ui.components import (
    Color,
    build_action_row,
    build_button,
    build_container_screen,
    build_text,
)
from bot.ui.markdown import escape_markdown
from bot.ui.pagination import Page
from bot.ui.screen import Component, Screen
from bot.ui.truncation import join_within_limit
from cogs.countdown import routes
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.controls import build_help_button, build_join_button
from cogs.countdown.screens.common.render_context import RenderContext, format_subtext
from cogs.countdown.screens.common.status_lines import (
    format_challenges,
    format_game_options,
    format_game_title,
    format_goal,
    format_schedule,
)
from cogs.countdown.screens.public.game_recap import format_game_result
from cogs.countdown.screens.seats import build_claim_button
from engine.countdown.lifecycle.signup import count_enrolled_players
from engine.countdown.model.enums import Phase
from engine.countdown.model.public_state import Project

GAMES_PER_PAGE = 5


def render_summary_screen(render_context: RenderContext) -> Screen:
    """Render the game's public summary: options, players and entry buttons."""
    public_state = render_context.public_state
    heading = f"## 🌌 {format_game_title(render_context.game_id)}"
    if public_state.phase is Phase.OVER:
        results_button = (
            render_context.build_tab_button(_("Results"), Tab.STANDINGS)
            if public_state.turn
            else None
        )
        return build_container_screen(
            build_text(heading, format_game_result(render_context)),
            build_action_row(results_button),
            color=Color.MUTED,
        )
    is_signup_open = public_state.phase is Phase.SIGN_UP
    return build_container_screen(
        build_text(
            heading,
            format_goal(),
            format_schedule(public_state) if is_signup_open else _("The game is under way."),
        ),
        build_text(*format_game_options(public_state.options)),
        build_text(
            format_attributes(render_context),
            *(format_challenges(public_state, with_descriptions=True) if is_signup_open else ()),
        ),
        build_text(
            _format_player_count(render_context),
            join_within_limit(
                (
                    _format_player_line(render_context, project)
                    for project in public_state.human_projects
                ),
                1200,
            ),
        ),
        build_public_buttons(render_context),
        build_action_row(
            build_help_button(),
            build_button(_("Start now"), routes.START(render_context.game_id))
            if is_signup_open
            else None,
            render_context.build_thread_button(),
        ),
    )


def build_public_buttons(render_context: RenderContext) -> Component | None:
    """Build the row of Join and Claim (where possible), Play and Watch buttons."""
    is_signup_open = render_context.public_state.phase is Phase.SIGN_UP
    return build_action_row(
        build_join_button(render_context),
        build_claim_button(render_context) if render_context.public_state.offered_seats else None,
        render_context.build_tab_button(
            _("Play"), Tab.HOME, ButtonStyle.secondary if is_signup_open else ButtonStyle.primary
        ),
        render_context.build_tab_button(_("Watch"), Tab.STANDINGS),
    )


def format_attributes(render_context: RenderContext) -> str:
    """Format the game's attribute names and the number of slots still open."""
    public_state = render_context.public_state
    names = ", ".join(escape_markdown(attribute.name) for attribute in public_state.attributes)
    if not public_state.open_slots:
        return _("**Attributes:** {names}").format(names=names)
    if not names:
        return ngettext(
            "**Attributes:** {count}, suggested by the players",
            "**Attributes:** {count}, suggested by the players",
            public_state.open_slots,
        ).format(count=public_state.open_slots)
    return ngettext(
        "**Attributes:** {names}, and {count} more from the players",
        "**Attributes:** {names}, and {count} more from the players",
        public_state.open_slots,
    ).format(names=names, count=public_state.open_slots)


def _format_player_count(render_context: RenderContext) -> str:
    public_state = render_context.public_state
    return _("**Players: {count}/{seats}**").format(
        count=count_enrolled_players(public_state), seats=public_state.options.seats
    )


def _format_player_line(render_context: RenderContext, project: Project) -> str:
    """Format a project's name, domain and mention, with a ready mark during sign-up."""
    is_ready = project.ready and render_context.public_state.phase is Phase.SIGN_UP
    parts = [
        render_context.names.format_project(project.seat),
        project.domain,
        render_context.format_mention(project.seat),
    ]
    return "• " + " ".join(filter(None, parts)) + (" ✅" if is_ready else "")


def render_guild_games_screen(
    page: Page[Any],
    render_contexts: list[tuple[RenderContext, int]],
    has_finished_games: bool = False,
) -> Screen:
    """Render a page of the guild's games from (render context, channel ID) pairs."""
    components: list[Component | None] = []
    for render_context, channel_id in render_contexts:
        heading = (
            f"**{format_game_title(render_context.game_id)}** <#"
            f"{channel_id}> · {_format_player_count(render_context)}"
        )
        components += [
            build_text(heading, format_subtext(format_schedule(render_context.public_state))),
            build_public_buttons(render_context),
        ]
    if not components:
        components = [build_text(_("No game is open here. Create one with `/countdown create`."))]
    return build_container_screen(
        build_text(_("## Countdown on this server")),
        *components,
        page.build_pagination_row(routes.GUILD_GAMES),
        build_action_row(
            build_button(_("Practise alone"), routes.START_PRACTICE()),
            build_button(_("Past games"), routes.FINISHED_GAMES()) if has_finished_games else None,
        ),
    )


def render_user_games_screen(
    page: Page[Any], render_contexts: list[RenderContext], *, are_finished: bool = False
) -> Screen:
    """Render a page of the user's running or finished games, each with a button that opens it."""
    components: list[Component | None] = []
    for render_context in render_contexts:
        name = format_game_title(render_context.game_id)
        project_name = (
            render_context.names.format_project(render_context.view.context.project.seat)
            if render_context.view.context
            else None
        )
        components += [
            build_text(
                f"**{name}** · {project_name}" if project_name else f"**{name}**",
                format_subtext(
                    format_game_result(render_context)
                    if are_finished
                    else format_schedule(render_context.public_state)
                ),
            ),
            build_action_row(render_context.build_tab_button(name, Tab.HOME, ButtonStyle.primary)),
        ]
    return build_container_screen(
        build_text(f"## {_('Past games')}" if are_finished else _("## Your games")),
        *components,
        page.build_pagination_row(routes.FINISHED_GAMES if are_finished else routes.USER_GAMES),
    )
