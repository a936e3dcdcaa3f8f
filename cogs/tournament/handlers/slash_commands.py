"""The `/tournament` slash commands."""

from dataclasses import dataclass

from discord import app_commands

from bot.cog import Interaction
from bot.i18n.translation import N_
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_host, require_host
from cogs.tournament import routes
from cogs.tournament.handlers.base import TournamentCog
from cogs.tournament.handlers.setup import SetupCog
from cogs.tournament.live_messages import NightMessages
from cogs.tournament.screens.management import render_list_screen, render_management_screen


@dataclass(eq=False, kw_only=True)
class TournamentCommandsCog(TournamentCog):
    """Handles the `/tournament` command group."""

    group = app_commands.Group(
        name="tournament", description=N_("Trivia nights for the whole server"), guild_only=True
    )

    setup_cog: SetupCog
    messages: NightMessages

    @group.command(name="create", description=N_("Announce a tournament in this channel"))
    async def run_create_command(self, interaction: Interaction) -> None:
        """Handle `/tournament create`: show the setup."""
        await self.setup_cog.show_setup(InteractionContext.from_interaction(interaction))

    @group.command(name="list", description=N_("Show the planned and running tournaments"))
    async def run_list_command(self, interaction: Interaction) -> None:
        """Handle `/tournament list`."""
        await self.show_night_list(InteractionContext.from_interaction(interaction))

    @routes.LIST.handler
    async def show_night_list(self, ctx: InteractionContext) -> None:
        """Link to each unfinished night, and repost missing cards."""
        nights = await self.list_nights(ctx.require_guild_id())
        for night in nights:
            self.messages.repost_deleted_messages(night)
        await ctx.send_ephemeral(render_list_screen(nights, is_managing=False))

    @group.command(name="manage", description=N_("Edit, postpone, skip or cancel a tournament"))
    async def run_manage_command(self, interaction: Interaction) -> None:
        """Handle `/tournament manage`: show a night's controls, asking which if there are many."""
        ctx = InteractionContext.from_interaction(interaction)
        nights = [
            night
            for night in await self.list_nights(ctx.require_guild_id())
            if is_host(ctx) or night.was_created_by(ctx.user_id)
        ]
        if not nights:
            require_host(ctx)
        await ctx.send_ephemeral(
            render_management_screen(nights[0])
            if len(nights) == 1
            else render_list_screen(nights, is_managing=True)
        )
