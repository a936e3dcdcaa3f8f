"""The `/profile` command."""

import asyncio
from dataclasses import dataclass
from typing import Any

import discord
from discord import app_commands

from bot.cog import Cog, Interaction
from bot.core.errors import StaleComponentError
from bot.games.adapter import AdapterMap, GameAdapter
from bot.games.presentation import ProfileSection
from bot.i18n.translation import N_
from bot.interactions.context import InteractionContext
from bot.interactions.quotas import COMPUTATIONS
from bot.ratings.leaderboard_reader import LeaderboardReader
from bot.ui.screen import Screen
from cogs.profiles import routes
from cogs.profiles.formatting import build_viewer
from cogs.profiles.profile_screens import (
    render_empty_profile_screen,
    render_profile_screen,
)
lazy from cogs.profiles.rating_chart import render_rating_chart


@dataclass(eq=False, kw_only=True)
class ProfilesCog(Cog):
    """Handles profiles."""

    adapters: AdapterMap
    leaderboards: LeaderboardReader

    @app_commands.command(name="profile", description=N_("Your rating and record on this server"))
    @app_commands.describe(player=N_("Someone else's"))
    @app_commands.guild_only()
    async def run_profile_command(
        self, interaction: Interaction, player: discord.User | None = None
    ) -> None:
        """Handle `/profile`: show the profile of `player`, by default the user's own."""
        ctx = InteractionContext.from_interaction(interaction)
        user_id = player.id if player else ctx.user_id
        tabs = [adapter for adapter in self.adapters.values() if adapter.has_profile]
        for adapter in tabs:
            if screen := await self._load_profile_screen(ctx, user_id, adapter):
                break
        else:
            screen = render_empty_profile_screen(user_id, tabs[0], self.adapters)
        await ctx.show_screen(screen)

    @routes.PROFILE.handler
    async def show_profile(self, ctx: InteractionContext, user_id: int, kind: str) -> None:
        """Show the profile of `user_id` for game type `kind` in this guild."""
        adapter = self.adapters.get(kind)
        if adapter is None or not adapter.has_profile:
            raise StaleComponentError
        await ctx.show_screen(
            await self._load_profile_screen(ctx, user_id, adapter)
            or render_empty_profile_screen(user_id, adapter, self.adapters)
        )

    async def _load_profile_screen(
        self, ctx: InteractionContext, user_id: int, adapter: GameAdapter[Any]
    ) -> Screen | None:
        """Render the profile of `user_id` with its chart, or return None if it has no data.

        A rendered profile consumes the viewer's computation quota.
        """
        viewer = build_viewer(ctx)
        profile = await self.leaderboards.load_profile(viewer.guild_id, adapter.rules.name, user_id)
        history = profile.history if profile else None
        section = await adapter.load_profile_section(viewer, user_id, history)
        if profile is None and section is None:
            return None
        ctx.consume_quota(COMPUTATIONS)
        trend = history.trend if history else ()
        chart_png = await asyncio.to_thread(_render_chart_lazily, trend) if trend else None
        return render_profile_screen(
            user_id, adapter, self.adapters, profile, section or ProfileSection(()), chart_png
        )


def _render_chart_lazily(trend: tuple[int, ...]) -> bytes:
    """Render the rating chart, resolving the lazy Pillow import in the calling thread."""
    return render_rating_chart(trend)
