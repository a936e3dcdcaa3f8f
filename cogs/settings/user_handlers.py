"""Handlers that change a user's own settings."""

from dataclasses import dataclass
from typing import Any

from bot.cog import Cog
from bot.core.time_zones import find_zone
from bot.database.connection import Database
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import is_moderator
from bot.interactions.router import InteractionRouter
from bot.repositories.countdown.subscribers import SubscriberRepository
from bot.repositories.settings import SettingsRepository, UserSettings
from bot.ui.screen import Screen
from cogs.settings import routes
from cogs.settings.dm_preferences import (
    DmType,
    save_dm_setting,
    save_subscription,
)
from cogs.settings.locale_fields import (
    ZONE_FIELD_ID,
    parse_language,
    parse_zone,
    render_zone_suggestions_screen,
    require_valid_option,
)
from cogs.settings.user_screens import (
    HOURS,
    NO_QUIET_HOURS_OPTION,
    QUIET_END_FIELD_ID,
    QUIET_START_FIELD_ID,
    build_time_modal,
    render_user_settings_screen,
)


@dataclass(eq=False, kw_only=True)
class UserSettingsCog(Cog):
    """Handles the user settings screen."""

    database: Database
    user_settings: SettingsRepository[UserSettings]
    router: InteractionRouter

    @routes.OPEN_USER_SETTINGS.handler
    async def open_settings(self, ctx: InteractionContext) -> None:
        """Send the user's settings as a new ephemeral message."""
        # The button may be on a report or dashboard, which must not be replaced.
        await ctx.send_ephemeral(await load_user_settings_screen(self.database, ctx))

    @routes.SHOW_USER_SETTINGS.handler
    async def show_settings(self, ctx: InteractionContext) -> None:
        """Replace the current screen with the user's settings."""
        await ctx.show_screen(await load_user_settings_screen(self.database, ctx))

    @routes.SELECT_USER_LANGUAGE.handler
    async def select_language(self, ctx: InteractionContext) -> None:
        """Save the selected language."""
        await self._save_and_show_settings(ctx, language=parse_language(ctx.selected_value))

    @routes.SET_DMS.handler
    async def set_dms_enabled(
        self, ctx: InteractionContext, dm_type: DmType, is_enabled: bool
    ) -> None:
        """Enable or disable DMs of `dm_type`. Enabling also clears `dms_closed`."""
        await save_dm_setting(self.user_settings, ctx, dm_type, is_enabled)
        await self.show_settings(ctx)

    @routes.SET_SUBSCRIPTION.handler
    async def set_subscription(self, ctx: InteractionContext, is_enabled: bool) -> None:
        """Enable or disable the user's new-game DMs for this guild."""
        guild_id, subscribers = ctx.require_guild_id(), SubscriberRepository(self.database)
        await save_subscription(self.user_settings, subscribers, ctx, guild_id, is_enabled)
        await self.show_settings(ctx)

    @routes.RETRY_DMS.handler
    async def retry_dms(self, ctx: InteractionContext) -> None:
        """Clear `dms_closed`, so that the bot attempts DMs again."""
        await self._save_and_show_settings(ctx, dms_closed=False)

    @routes.OPEN_TIME_MODAL.handler
    async def open_time_modal(self, ctx: InteractionContext) -> None:
        """Open the modal for the user's time zone and quiet hours."""
        await ctx.send_modal(build_time_modal(ctx.user_settings))

    @routes.SUBMIT_TIME_MODAL.handler
    async def submit_time_modal(self, ctx: InteractionContext) -> None:
        """Save the quiet hours and time zone; show suggestions if the zone is unknown."""
        zone_query, quiet_hours = ctx.get_text_input(ZONE_FIELD_ID), _parse_quiet_hours(ctx)
        zone = find_zone(zone_query)
        if zone or not zone_query:
            await self._save_and_show_settings(ctx, time_zone=zone, quiet_hours=quiet_hours)
            return
        await self.user_settings.upsert_settings(ctx.user_id, quiet_hours=quiet_hours)
        custom_ids = (
            routes.SELECT_USER_ZONE(),
            routes.OPEN_TIME_MODAL(),
            routes.SHOW_USER_SETTINGS(),
        )
        await ctx.show_screen(
            render_zone_suggestions_screen(zone_query, ctx.received_at, *custom_ids)
        )

    @routes.SELECT_USER_ZONE.handler
    async def select_zone(self, ctx: InteractionContext) -> None:
        """Save the time zone selected from the suggestions."""
        await self._save_and_show_settings(ctx, time_zone=parse_zone(ctx.selected_value))

    async def _save_and_show_settings(self, ctx: InteractionContext, **changes: Any) -> None:
        """Save `changes` and the user's locale, reload their language, and show their settings."""
        await self.user_settings.upsert_settings(
            ctx.user_id, discord_locale=ctx.payload.get("locale"), **changes
        )
        await self.router.load_settings_and_locale(ctx)
        await ctx.show_screen(await load_user_settings_screen(self.database, ctx))


async def load_user_settings_screen(database: Database, ctx: InteractionContext) -> Screen:
    """Load the user's subscription status and render their settings screen."""
    subscribed = None
    if ctx.guild_id:
        subscribed = await SubscriberRepository(database).is_subscribed(ctx.guild_id, ctx.user_id)
    return render_user_settings_screen(
        ctx.user_settings, ctx.received_at, is_subscribed=subscribed, is_moderator=is_moderator(ctx)
    )


def _parse_quiet_hours(ctx: InteractionContext) -> tuple[int, int] | None:
    """Return the submitted start and end hours, or None if disabled or equal."""
    start, end = ctx.get_text_input(QUIET_START_FIELD_ID), ctx.get_text_input(QUIET_END_FIELD_ID)
    if start in (NO_QUIET_HOURS_OPTION, end):
        return None
    return int(require_valid_option(start, HOURS)), int(require_valid_option(end, HOURS))
