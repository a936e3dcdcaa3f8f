"""Renders charts in a worker thread, importing Pillow on first use."""

import asyncio

from bot.ui.screen import Attachment
from engine.countdown.model.enums import Phase
from engine.countdown.model.public_state import PublicState
from engine.countdown.views.progress_sources import list_progress_breakdowns
from engine.countdown.views.rating_rows import list_rating_rows
from engine.countdown.views.view import View
lazy from cogs.countdown.screens.common.charts import (
    render_progress_sources_chart,
    render_recap_chart,
    render_standings_chart,
)
lazy from cogs.countdown.screens.common.ratings_chart import render_ratings_chart


async def render_game_chart(public_state: PublicState) -> Attachment | None:
    """Render the standings chart, or the recap chart once the game is over.

    Return None if the game has no history yet.
    """
    return (
        await asyncio.to_thread(_render_chart_attachment, public_state)
        if public_state.history
        else None
    )


async def render_ratings_attachment(view: View) -> Attachment:
    """Render the picture of the viewer's ratings."""
    rows = list_rating_rows(view)
    # The lambda defers the lazy import to the worker thread.
    return await asyncio.to_thread(lambda: Attachment("ratings.png", render_ratings_chart(rows)))


async def render_progress_sources_attachment(view: View) -> Attachment | None:
    """Render the chart of the sources of progress, or return None if none were recorded."""
    if not (breakdowns := list_progress_breakdowns(view)):
        return None
    return await asyncio.to_thread(
        lambda: Attachment("sources.png", render_progress_sources_chart(view.board, breakdowns))
    )


def _render_chart_attachment(public_state: PublicState) -> Attachment:
    """Render the recap chart if the game is over, otherwise the standings chart."""
    if public_state.phase is Phase.OVER:
        return Attachment("story.png", render_recap_chart(public_state))
    return Attachment("race.png", render_standings_chart(public_state))
