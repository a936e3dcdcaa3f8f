"""The `/help` command and its navigation."""

from dataclasses import dataclass

from discord import app_commands

from bot.cog import Cog, Interaction
from bot.core.errors import StaleComponentError
from bot.games.adapter import AdapterMap
from bot.i18n.translation import N_
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import can_start_game
from bot.ui.screen import Screen
from cogs.help import routes
from cogs.help.screens import render_contents_screen, render_help_page_screen
from cogs.help.topics import collect_topics


@dataclass(eq=False, kw_only=True)
class HelpCog(Cog):
    """Handles `/help` and the help buttons on other screens."""

    adapters: AdapterMap

    @app_commands.command(
        name="help", description=N_("Learn the games, and practise against the computer")
    )
    async def show_help(self, interaction: Interaction) -> None:
        """Handle `/help`: show the list of topics."""
        await self.show_contents(InteractionContext.from_interaction(interaction))

    @routes.CONTENTS.handler
    async def show_contents(self, ctx: InteractionContext) -> None:
        """Show the list of help topics."""
        await ctx.show_screen(render_contents_screen(self.adapters))

    @routes.HELP.handler
    async def open_topic(
        self, ctx: InteractionContext, topic_key: str, page_index: int = 0
    ) -> None:
        """Send a page of the topic `topic_key` as a new ephemeral message."""
        # The button may be on a player's dashboard, which must not be replaced.
        await ctx.send_ephemeral(self._render_page(ctx, topic_key, page_index))

    @routes.PAGE.handler
    async def show_page(self, ctx: InteractionContext, topic_key: str, page_index: int) -> None:
        """Replace the current help screen with a page of the topic `topic_key`."""
        await ctx.show_screen(self._render_page(ctx, topic_key, page_index))

    def _render_page(self, ctx: InteractionContext, topic_key: str, page_index: int) -> Screen:
        """Render a help topic's page; raise StaleComponentError for an unknown `topic_key`."""
        topic = collect_topics(self.adapters).get(topic_key)
        if topic is None:
            raise StaleComponentError
        return render_help_page_screen(
            topic_key,
            topic,
            page_index,
            is_in_guild=bool(ctx.guild_id),
            can_practice=_can_practice(ctx, topic_key),
            guild_language=ctx.guild_language,
        )


def _can_practice(ctx: InteractionContext, kind: str) -> bool:
    return bool(ctx.guild_id) and can_start_game(ctx, kind, practice=True)
