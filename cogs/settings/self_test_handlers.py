"""The **Test this channel** button."""

from dataclasses import dataclass, field

import discord

from bot.cog import Cog
from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.core.errors import StaleComponentError, UserFacingError
from bot.discord_api.request_queue import RequestQueue
from bot.discord_api.rest_client import RestClient
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import require_moderator
from bot.messaging.sender import MessageSender
from cogs.settings import routes
from cogs.settings.self_test import SelfTest
from cogs.settings.self_test_report import log_report, render_report_screen

COOLDOWN_SECONDS = 20
"""Per server, after a run: its refused calls count toward the whole bot's invalid request limit."""


@dataclass(eq=False, kw_only=True)
class SelfTestCog(Cog):
    """Handles the Test this channel button."""

    client: discord.Client
    clock: Clock
    tasks: BackgroundTasks
    rest_client: RestClient
    request_queue: RequestQueue
    message_sender: MessageSender
    _busy_guild_ids: set[int] = field(init=False, default_factory=set)

    @routes.TEST_CHANNEL.handler
    async def run_self_test(self, ctx: InteractionContext) -> None:
        """Run the channel self-test for a moderator, unless the guild is in its cooldown."""
        require_moderator(ctx)
        guild_id = ctx.require_guild_id()
        if not ctx.is_on_private_message:
            raise StaleComponentError
        if guild_id in self._busy_guild_ids:
            message = _("A test has just run on this server. Try again in {seconds} seconds.")
            raise UserFacingError(message.format(seconds=COOLDOWN_SECONDS))
        self._busy_guild_ids.add(guild_id)
        try:
            await ctx.defer_response()
            report = await SelfTest(
                ctx,
                clock=self.clock,
                tasks=self.tasks,
                rest_client=self.rest_client,
                request_queue=self.request_queue,
                message_sender=self.message_sender,
            ).run()
        finally:
            self.tasks.start_task(self._release_after_cooldown(guild_id))
        log_report(self.client, ctx, report)
        await ctx.update_message(render_report_screen(self.client, ctx, report))

    async def _release_after_cooldown(self, guild_id: int) -> None:
        """Sleep for the cooldown, then allow the guild to run another self-test."""
        await self.clock.sleep(COOLDOWN_SECONDS)
        self._busy_guild_ids.discard(guild_id)
