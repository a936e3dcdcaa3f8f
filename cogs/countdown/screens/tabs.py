"""Selects the screen for a tab according to the viewer and the game's phase."""

from collections.abc import Callable

from bot.ui.screen import Screen
from cogs.countdown.routes import Tab
from cogs.countdown.screens.common.chart_loader import (
    render_game_chart,
    render_progress_sources_attachment,
    render_ratings_attachment,
)
from cogs.countdown.screens.common.render_context import RenderContext
from cogs.countdown.screens.dashboard import render_dashboard_screen
from cogs.countdown.screens.diplomacy.deals import render_deals_screen, render_license_offers_screen
from cogs.countdown.screens.diplomacy.votes import render_vote_results_screen, render_votes_screen
from cogs.countdown.screens.direct_messages import render_dm_settings_screen
from cogs.countdown.screens.orders.action_picker import render_action_types_screen
from cogs.countdown.screens.orders.queue import render_queue_screen
from cogs.countdown.screens.orders.ratings import render_ratings_screen
from cogs.countdown.screens.orders.research import render_research_list_screen
from cogs.countdown.screens.orders.turn_report import render_report_screen
from cogs.countdown.screens.public.game_recap import render_recap_screen, render_story_screen
from cogs.countdown.screens.public.honors import (
    render_honors_screen,
    render_progress_sources_screen,
)
from cogs.countdown.screens.public.inventions import (
    render_innovations_screen,
    render_intelligence_screen,
    render_materials_screen,
)
from cogs.countdown.screens.public.standings import render_about_screen, render_standings_screen
from cogs.countdown.screens.seats import render_away_screen
from cogs.countdown.screens.signup.lobby import render_pre_game_screen, render_signup_screen
from engine.countdown.model.enums import Phase

ScreenRenderer = Callable[[RenderContext], Screen]

_PUBLIC_RENDERERS: dict[Tab, ScreenRenderer] = {
    Tab.ABOUT: render_about_screen,
    Tab.MATERIALS: render_materials_screen,
    Tab.INNOVATIONS: render_innovations_screen,
    Tab.VOTE_RESULTS: render_vote_results_screen,
    Tab.HONORS: render_honors_screen,
    Tab.VOTES: render_votes_screen,
    Tab.INTELLIGENCE: render_intelligence_screen,
}
_PLAYER_RENDERERS: dict[Tab, ScreenRenderer] = {
    Tab.REPORT: render_report_screen,
    Tab.DMS: render_dm_settings_screen,
}
_MAIN_PHASE_RENDERERS: dict[Tab, ScreenRenderer] = {
    Tab.RATINGS: render_ratings_screen,
    Tab.QUEUE: render_queue_screen,
    Tab.ACTIONS: render_action_types_screen,
    Tab.RESEARCH: render_research_list_screen,
    Tab.DEALS: render_deals_screen,
    Tab.LICENSE_OFFERS: render_license_offers_screen,
    Tab.AWAY: render_away_screen,
}
_EARLY_PHASE_RENDERERS: dict[Phase, ScreenRenderer] = {
    Phase.SIGN_UP: render_signup_screen,
    Phase.PRE_GAME: render_pre_game_screen,
}


async def render_tab(render_context: RenderContext, tab: Tab) -> Screen:
    """Render `tab`, or a fallback screen if it does not apply to this viewer or phase."""
    public_state, is_seated = render_context.public_state, render_context.view.context is not None
    if tab in _PUBLIC_RENDERERS:
        return _PUBLIC_RENDERERS[tab](render_context)
    if tab is Tab.PROGRESS_SOURCES:
        sources_chart = await render_progress_sources_attachment(render_context.view)
        return render_progress_sources_screen(render_context, sources_chart)
    if tab is Tab.STORY and public_state.phase is Phase.OVER and public_state.history:
        return render_story_screen(render_context)
    if is_seated and tab in _PLAYER_RENDERERS:
        return _PLAYER_RENDERERS[tab](render_context)
    if is_seated and tab not in (Tab.STANDINGS, Tab.STORY):
        if public_state.phase is Phase.PRE_GAME and tab is Tab.AWAY:
            return render_away_screen(render_context)
        if public_state.phase in _EARLY_PHASE_RENDERERS:
            return _EARLY_PHASE_RENDERERS[public_state.phase](render_context)
        if public_state.phase is Phase.MAIN and tab is Tab.HOME:
            chart = await render_ratings_attachment(render_context.localized_view)
            return render_dashboard_screen(render_context, chart)
        if public_state.phase is Phase.MAIN:
            return _MAIN_PHASE_RENDERERS[tab](render_context)
    if not public_state.history:
        return render_about_screen(render_context)
    game_chart = await render_game_chart(public_state)
    if public_state.phase is not Phase.OVER:
        return render_standings_screen(render_context, game_chart)
    return render_recap_screen(render_context, game_chart)
