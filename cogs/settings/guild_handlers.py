"""The `/settings` command and the handlers that change a guild's settings."""

from dataclasses import dataclass
from typing import Any

import discord
from discord import app_commands

from bot.cog import Cog, Interaction
from bot.database.connection import Database
from bot.games.adapter import AdapterMap
from bot.i18n.translation import N_, _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import (
    find_membership_problem,
    get_channel_type,
    is_bot_absent,
    is_moderator,
    require_moderator,
)
from bot.interactions.route import parse_argument
from bot.interactions.router import InteractionRouter
from bot.question_bank.service import QuestionService
from bot.repositories.settings import GuildSettings, SettingsRepository
from cogs.settings import guild_modals, routes
from cogs.settings.guild_modals import SettingsSection
from cogs.settings.guild_screen import format_permission_status, render_guild_settings_screen
from cogs.settings.locale_fields import ZONE_FIELD_ID, parse_zone, render_zone_suggestions_screen
from cogs.settings.user_handlers import load_user_settings_screen


@dataclass(eq=False, kw_only=True)
class GuildSettingsCog(Cog):
    """Handles `/settings` and the guild settings screen."""

    adapters: AdapterMap
    client: discord.Client
    database: Database
    guild_settings: SettingsRepository[GuildSettings]
    router: InteractionRouter
    question_service: QuestionService

    @app_commands.command(
        name="settings", description=N_("Your language and DMs; for moderators, the server's setup")
    )
    async def run_settings_command(self, interaction: Interaction) -> None:
        """Handle `/settings`: show the guild's settings to a moderator, else the user's own."""
        ctx = InteractionContext.from_interaction(interaction)
        if is_moderator(ctx):
            await self.show_guild_settings(ctx)
        else:
            await ctx.send_ephemeral(await load_user_settings_screen(self.database, ctx))

    @routes.SHOW_GUILD_SETTINGS.handler
    async def show_guild_settings(self, ctx: InteractionContext) -> None:
        """Show a moderator the guild's settings and the bot's permissions in this channel."""
        if problem := find_membership_problem(self.client, ctx):
            permission_status = f"❌ {problem}"
        else:
            permission_status = format_permission_status(
                ctx.channel_id, ctx.bot_permissions, get_channel_type(ctx)
            )
        await ctx.show_screen(
            render_guild_settings_screen(
                ctx.guild_settings,
                self._find_moderated_guild(ctx),
                ctx.received_at,
                permission_status,
                self._get_game_titles(),
            )
        )

    @routes.CHECK_CHANNEL.handler
    async def check_channel_permissions(self, ctx: InteractionContext) -> None:
        """Show a moderator the guild's settings and the bot's permissions in the chosen channel."""
        guild, channel_id = self._find_moderated_guild(ctx), parse_argument(int, ctx.selected_value)
        if is_bot_absent(self.client, ctx):
            await self.show_guild_settings(ctx)
            return
        granted, channel_type = discord.Permissions.none(), discord.ChannelType.text
        if guild and guild.me and (channel := guild.get_channel(channel_id)):
            granted, channel_type = channel.permissions_for(guild.me), channel.type
        permission_status = format_permission_status(channel_id, granted, channel_type.value)
        await ctx.show_screen(
            render_guild_settings_screen(
                ctx.guild_settings,
                guild,
                ctx.received_at,
                permission_status,
                self._get_game_titles(),
            )
        )

    @routes.OPEN_SECTION_MODAL.handler
    async def open_section_modal(self, ctx: InteractionContext, section: SettingsSection) -> None:
        """Open the modal for one `section` of the guild's settings."""
        guild = self._find_moderated_guild(ctx)
        match section:
            case SettingsSection.HOSTS:
                modal = guild_modals.build_hosts_modal(
                    ctx.guild_settings, guild, self._get_game_titles()
                )
            case SettingsSection.CHANNELS:
                modal = guild_modals.build_channels_modal(ctx.guild_settings, guild)
            case SettingsSection.LANGUAGE:
                modal = guild_modals.build_language_modal(ctx.guild_settings)
            case SettingsSection.TRIVIA:
                modal = guild_modals.build_trivia_modal(
                    ctx.guild_settings, self.question_service.list_categories()
                )
        await ctx.send_modal(modal)

    @routes.SUBMIT_SECTION_MODAL.handler
    async def submit_section_modal(self, ctx: InteractionContext, section: SettingsSection) -> None:
        """Save one `section` of the guild's settings; suggest zones if the zone is unknown."""
        match section:
            case SettingsSection.HOSTS:
                changes = guild_modals.parse_hosts_modal(ctx, self._get_game_titles())
            case SettingsSection.CHANNELS:
                changes = guild_modals.parse_channels_modal(ctx)
            case SettingsSection.LANGUAGE:
                changes = guild_modals.parse_language_modal(ctx)
            case SettingsSection.TRIVIA:
                changes = guild_modals.parse_trivia_modal(
                    ctx, self.question_service.list_categories()
                )
        await self._save_settings(ctx, **changes)
        if section is SettingsSection.LANGUAGE and "time_zone" not in changes:
            select_custom_id, retry_custom_id = (
                routes.SELECT_GUILD_ZONE(),
                routes.OPEN_SECTION_MODAL(section),
            )
            back_custom_id = routes.SHOW_GUILD_SETTINGS()
            await ctx.show_screen(
                render_zone_suggestions_screen(
                    ctx.get_text_input(ZONE_FIELD_ID),
                    ctx.received_at,
                    select_custom_id,
                    retry_custom_id,
                    back_custom_id,
                )
            )
        else:
            await self.show_guild_settings(ctx)

    @routes.SELECT_GUILD_ZONE.handler
    async def select_zone(self, ctx: InteractionContext) -> None:
        """Save the time zone selected from the suggestions."""
        await self._save_settings(ctx, time_zone=parse_zone(ctx.selected_value))
        await self.show_guild_settings(ctx)

    async def _save_settings(self, ctx: InteractionContext, **changes: Any) -> None:
        """Require a moderator, save `changes` and reload the context's settings and locale."""
        require_moderator(ctx)
        await self.guild_settings.upsert_settings(ctx.require_guild_id(), **changes)
        await self.router.load_settings_and_locale(ctx)

    def _get_game_titles(self) -> dict[str, str]:
        """Return the translated title, by kind, of each game that a host starts."""
        return {
            kind: _(adapter.title)
            for kind, adapter in self.adapters.items()
            if adapter.help_topic and adapter.help_topic.host_start_points
        }

    def _find_moderated_guild(self, ctx: InteractionContext) -> discord.Guild | None:
        """Require a moderator, and return the guild or None if it is not available yet."""
        require_moderator(ctx)
        guild = self.client.get_guild(ctx.require_guild_id())
        return None if guild is None or guild.unavailable else guild
