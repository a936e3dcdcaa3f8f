"""The `/leaderboard` command: its pages, posting one to the channel, and its export."""

import asyncio
from dataclasses import dataclass, replace

from discord import app_commands

from bot.cog import Cog, Interaction
from bot.core.errors import StaleComponentError
from bot.games.adapter import AdapterMap
from bot.games.leaderboard_source import LeaderboardSource
from bot.games.presentation import LeaderboardOption, LeaderboardPage
from bot.i18n.translation import N_, use_language
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_host, require_host
from bot.interactions.quotas import FILE_TRANSFERS
from bot.ratings.leaderboard_reader import LeaderboardKey, LeaderboardReader
from bot.ui.screen import Attachment
from cogs.profiles import routes
from cogs.profiles.formatting import build_viewer, has_leaderboards
from cogs.profiles.leaderboard_screen import (
    LeaderboardTabs,
    render_export_screen,
    render_game_leaderboard_screen,
    render_leaderboard_screen,
    render_posted_leaderboard_screen,
)
from cogs.profiles.rating_leaderboards import (
    RATING_KEY_PREFIX,
    RatingLeaderboards,
    build_rating_option,
    get_current_season,
)
from cogs.profiles.sharing import require_can_share
from cogs.profiles.spreadsheet import build_leaderboard_workbook

_MAX_PAGE_INDEX = 100_000
"""Keeps the row offset of a page from a custom ID within a 32-bit integer."""


@dataclass(eq=False, kw_only=True)
class LeaderboardCog(Cog):
    """Handles the leaderboards of ratings, and those that games compute themselves."""

    adapters: AdapterMap
    leaderboards: LeaderboardReader

    @app_commands.command(name="leaderboard", description=N_("This server's best players"))
    @app_commands.guild_only()
    async def run_leaderboard_command(self, interaction: Interaction) -> None:
        """Handle `/leaderboard`: show the leaderboard of the first game that the user played."""
        ctx = InteractionContext.from_interaction(interaction)
        kinds = [kind for kind, adapter in self.adapters.items() if has_leaderboards(adapter)]
        played_kinds = await self.leaderboards.list_played_kinds(
            ctx.require_guild_id(), kinds, ctx.user_id
        )
        kind = next((kind for kind in kinds if kind in played_kinds), kinds[0])
        await self._show_leaderboard(ctx, kind, False, 0)

    @routes.LEADERBOARD.handler
    async def show_leaderboard_page(
        self, ctx: InteractionContext, kind: str, is_monthly: bool, page: int
    ) -> None:
        """Show one `page` of the monthly or all-time leaderboard."""
        await self._show_leaderboard(ctx, kind, is_monthly, page)

    @routes.OWN_RANK.handler
    async def show_own_rank(self, ctx: InteractionContext, kind: str, is_monthly: bool) -> None:
        """Show the leaderboard page that contains the user."""
        await self._show_leaderboard(ctx, kind, is_monthly, None)

    @routes.GAME_LEADERBOARD.handler
    async def show_game_leaderboard(
        self, ctx: InteractionContext, kind: str, page: int, key: str
    ) -> None:
        """Show one `page` of the leaderboard `key` of game type `kind`."""
        tabs = await self._load_tabs(ctx, kind)
        option = _get_option(tabs, key)
        content, page = await self._load_page(tabs, option, page)
        await ctx.show_screen(render_game_leaderboard_screen(tabs, option, content, page))

    @routes.SELECT_LEADERBOARD.handler
    async def select_leaderboard(self, ctx: InteractionContext, kind: str) -> None:
        """Show the first page of the selected leaderboard of game type `kind`."""
        await self.show_game_leaderboard(ctx, kind, 0, ctx.selected_value)

    @routes.POST_LEADERBOARD.handler
    async def post_leaderboard(
        self, ctx: InteractionContext, kind: str, page: int, key: str
    ) -> None:
        """Post one `page` of the leaderboard `key` in the channel, in the guild's language."""
        require_can_share(ctx)
        with use_language(ctx.guild_language):
            tabs = await self._load_tabs(ctx, kind)
            # No entry belongs to user 0, so the page has no personal mark or footer.
            tabs = replace(tabs, viewer=replace(tabs.viewer, user_id=0))
            option = _get_option(tabs, key)
            content, _page = await self._load_page(tabs, option, page)
            screen = render_posted_leaderboard_screen(tabs, option, content)
        await ctx.send_public(screen)

    @routes.EXPORT_LEADERBOARD.handler
    async def export_leaderboard(self, ctx: InteractionContext, kind: str, key: str) -> None:
        """Consume a host's file quota, and send them the leaderboard `key` as a spreadsheet."""
        require_host(ctx)
        tabs = await self._load_tabs(ctx, kind)
        option = _get_option(tabs, key)
        if not tabs.can_export(option):
            raise StaleComponentError
        ctx.consume_quota(FILE_TRANSFERS)
        sheet = await self._get_source(tabs, option).export_leaderboard(tabs.viewer, key)
        name = f"{kind}-{key.removeprefix(RATING_KEY_PREFIX).replace(':', '-')}.xlsx"
        file = Attachment(name, await asyncio.to_thread(build_leaderboard_workbook, sheet))
        await ctx.send_ephemeral(render_export_screen(tabs, option, file))

    async def _load_tabs(self, ctx: InteractionContext, kind: str) -> LeaderboardTabs:
        """Load the leaderboard options of game `kind`; raise StaleComponentError if it has none."""
        adapter, viewer = self.adapters.get(kind), build_viewer(ctx)
        if adapter is None or not has_leaderboards(adapter):
            raise StaleComponentError
        options, tab_options = list(await adapter.list_leaderboards(viewer)), []
        if adapter.is_rated:
            options += await RatingLeaderboards(self.leaderboards, kind).list_leaderboards(viewer)
            tab_options = [
                build_rating_option(get_current_season(viewer, is_monthly=is_monthly))
                for is_monthly in (False, True)
            ]
        return LeaderboardTabs(viewer, adapter, self.adapters, options, tab_options, is_host(ctx))

    def _get_source(self, tabs: LeaderboardTabs, option: LeaderboardOption) -> LeaderboardSource:
        """Return the rating leaderboards for a rating option, otherwise the game adapter."""
        if option.key.startswith(RATING_KEY_PREFIX):
            return RatingLeaderboards(self.leaderboards, tabs.adapter.rules.name)
        return tabs.adapter

    async def _load_page(
        self, tabs: LeaderboardTabs, option: LeaderboardOption, page: int
    ) -> tuple[LeaderboardPage, int]:
        """Return `page` of `option` and its index, or the first if `page` is out of range."""
        page, source = min(max(page, 0), _MAX_PAGE_INDEX), self._get_source(tabs, option)
        content = await source.load_leaderboard_page(tabs.viewer, option.key, page)
        if page and not content.lines:
            return await self._load_page(tabs, option, 0)
        return content, page

    async def _show_leaderboard(
        self, ctx: InteractionContext, kind: str, is_monthly: bool, page: int | None
    ) -> None:
        """Show the ratings of game type `kind`, or its first own leaderboard if it is unrated."""
        tabs = await self._load_tabs(ctx, kind)
        if tabs.adapter.is_rated:
            season = get_current_season(tabs.viewer, is_monthly=is_monthly)
            leaderboard = await self.leaderboards.load_leaderboard(
                LeaderboardKey(tabs.viewer.guild_id, kind, season), page, ctx.user_id
            )
            screen = render_leaderboard_screen(tabs, leaderboard, is_monthly)
        else:
            option, content = next(iter(tabs.options), None), LeaderboardPage(())
            if option:
                content, _page = await self._load_page(tabs, option, 0)
            screen = render_game_leaderboard_screen(tabs, option, content, 0)
        await ctx.show_screen(screen)


def _get_option(tabs: LeaderboardTabs, key: str) -> LeaderboardOption:
    """Return the leaderboard option with `key`, or raise StaleComponentError."""
    for option in (*tabs.tab_options, *tabs.options):
        if option.key == key:
            return option
    raise StaleComponentError
