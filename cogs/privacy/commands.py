"""The `/privacy` command and its buttons."""

from dataclasses import dataclass, field

from discord import app_commands

from bot.cog import Cog, Interaction
from bot.core.clock import Clock
from bot.core.errors import StaleComponentError
from bot.core.work_slots import WorkSlots
from bot.database.connection import Database
from bot.games.service import GameService
from bot.i18n.translation import N_
from bot.interactions.context import InteractionContext
from bot.interactions.quotas import DATA_EXPORTS, ERASURES
from bot.privacy.erasure import UserDataEraser
from bot.privacy.export import export_user_data
from bot.repositories.personal_data import count_active_seats
from cogs.privacy import routes, screens

_ERASURE_TIMEOUT_SECONDS = 120
"""How long the handler waits for an erasure to finish in order to confirm it."""


@dataclass(eq=False, kw_only=True)
class PrivacyCog(Cog):
    """Handles `/privacy`, data export and erasure requests."""

    clock: Clock
    database: Database
    game_service: GameService
    eraser: UserDataEraser
    _export_slots: WorkSlots = field(
        init=False, default_factory=lambda: WorkSlots(total_count=2, guild_count=1)
    )

    @app_commands.command(
        name="privacy", description=N_("See, download or delete what is stored about you")
    )
    async def run_privacy_command(self, interaction: Interaction) -> None:
        """Handle `/privacy`: show the privacy overview."""
        await self.show_overview(InteractionContext.from_interaction(interaction))

    @routes.PRIVACY.handler
    async def show_overview(self, ctx: InteractionContext) -> None:
        """Show what the bot stores, with export and erase buttons."""
        await ctx.show_screen(screens.render_privacy_screen(self.game_service.adapters))

    @routes.EXPORT.handler
    async def send_export(self, ctx: InteractionContext) -> None:
        """Consume the user's export quota, and send their stored data as an ephemeral file."""
        ctx.consume_quota(DATA_EXPORTS)
        with await self._export_slots.acquire_slot(ctx.guild_id or ctx.user_id):
            file = await export_user_data(
                self.database, self.game_service.adapters, ctx.user_id, ctx.received_at
            )
        await ctx.send_ephemeral(screens.render_export_screen(file))

    @routes.CONFIRM_ERASURE.handler
    async def confirm_erasure(self, ctx: InteractionContext) -> None:
        """Show the confirmation screen for erasing the user's data."""
        seat_count = await count_active_seats(self.database, ctx.user_id)
        await ctx.show_screen(screens.render_erasure_confirmation_screen(ctx.user_id, seat_count))

    @routes.ERASE.handler
    async def erase_user_data(self, ctx: InteractionContext, confirming_user_id: int) -> None:
        """Consume the user's erasure quota, start erasing their data, and show the progress.

        The message is updated if the erasure finishes within the timeout.
        """
        if confirming_user_id != ctx.user_id:
            raise StaleComponentError
        ctx.consume_quota(ERASURES)
        finished = await self.eraser.request_erasure(ctx.user_id, ctx.guild_id)
        await ctx.show_screen(screens.render_erasure_progress_screen())
        await self.clock.wait_for_event(finished, _ERASURE_TIMEOUT_SECONDS)
        if finished.is_set():
            await ctx.show_screen(screens.render_erasure_complete_screen())
