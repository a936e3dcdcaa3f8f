"""The modal in which a moderator schedules the daily post."""

from dataclasses import dataclass

import discord

from bot.cog import GameCog
from bot.core.errors import StaleComponentError, UserFacingError
from bot.games.transaction import GameTransaction
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import (
    format_missing_permissions,
    get_required_permissions,
    list_missing_permissions,
    require_moderator,
)
from bot.interactions.route import parse_argument
from cogs.daily import routes, screens
from cogs.daily.calendars import CalendarService
from cogs.daily.play_handlers import DailyCog
from cogs.settings.locale_fields import require_valid_option
from engine.daily.calendar import CalendarState, SetPostHour


@dataclass(eq=False, kw_only=True)
class DailyPostCog(GameCog):
    """Handles the daily post's modal. The post goes to the calendar's channel."""

    client: discord.Client
    calendars: CalendarService
    daily_cog: DailyCog

    @routes.OPEN_POST_MODAL.handler
    async def open_post_modal(self, ctx: InteractionContext) -> None:
        """Show a moderator the modal for the post's channel and hour."""
        require_moderator(ctx)
        calendar = await self.calendars.open_calendar(ctx)
        channel_id = ctx.channel_id if calendar.state.post_hour is None else calendar.channel_id
        guild = self.client.get_guild(calendar.guild_id)
        # A thread or a deleted channel is not a valid default of the select.
        default_ids = [channel_id] if guild and guild.get_channel(channel_id) else []
        await ctx.send_modal(screens.build_post_modal(calendar, default_ids, ctx.received_at))

    @routes.SUBMIT_POST_MODAL.handler
    async def submit_post_modal(self, ctx: InteractionContext) -> None:
        """Store the post's channel and hour, or disable it, and show today's quiz again."""
        require_moderator(ctx)
        calendar = await self.calendars.open_calendar(ctx)
        hour_text = ctx.get_text_input(screens.HOUR_FIELD_ID)
        hour, channel_id = None, calendar.channel_id
        if hour_text != screens.DISABLED_OPTION:
            hour = int(require_valid_option(hour_text, range(24)))
            channel_id = self._parse_channel_id(ctx)

        def set_schedule(transaction: GameTransaction[CalendarState]) -> None:
            """Set the daily post's hour and channel."""
            transaction.apply_command(SetPostHour(hour=hour))
            transaction.set_channel(channel_id)

        await self.game_service.run_transaction(calendar, set_schedule)
        await self.daily_cog.open_quiz(ctx)

    def _parse_channel_id(self, ctx: InteractionContext) -> int:
        """Return the modal's channel, or raise `UserFacingError` if the bot cannot post there."""
        channel_text = ctx.get_text_input(screens.CHANNEL_FIELD_ID)
        if not channel_text:
            raise UserFacingError(_("Choose the channel for the daily post."))
        guild = self.client.get_guild(ctx.require_guild_id())
        channel = guild.get_channel(parse_argument(int, channel_text)) if guild else None
        if channel is None:
            raise StaleComponentError
        if missing_names := list_missing_permissions(
            channel.permissions_for(channel.guild.me), get_required_permissions(channel.type.value)
        ):
            raise UserFacingError(f"{channel.mention}: {format_missing_permissions(missing_names)}")
        return channel.id
