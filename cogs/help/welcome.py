"""Posts a welcome message once when the bot joins a guild."""

import logging
from dataclasses import dataclass

import discord

from bot.cog import Cog
from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.rest_client import API_ERRORS
from bot.games.adapter import AdapterMap
from bot.i18n.translation import use_language
from bot.messaging.sender import MessageSender
from bot.repositories.settings import GuildSettings, SettingsRepository
from cogs.help.screens import render_welcome_screen

log = logging.getLogger(__name__)


@dataclass(eq=False, kw_only=True)
class WelcomeCog(Cog):
    """Posts the welcome message in new guilds."""

    adapters: AdapterMap
    guild_settings: SettingsRepository[GuildSettings]
    message_sender: MessageSender

    @Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Post the welcome message in `guild`; log a warning on failure."""
        channel = _find_welcome_channel(guild)
        if channel is None:
            return
        try:
            settings = await self.guild_settings.get_settings(guild.id)
            with use_language(settings.get_public_language(guild.preferred_locale.value)):
                screen = render_welcome_screen(self.adapters)
            idempotency_key = repr(("welcome", guild.id, guild.me.joined_at))
            await self.message_sender.send_message(channel.id, screen, idempotency_key)
        except (DatabaseUnavailableError, *API_ERRORS) as error:
            log.warning("Failed to post the welcome message in guild %d: %r", guild.id, error)


def _find_welcome_channel(guild: discord.Guild) -> discord.TextChannel | None:
    """Return the best text channel that the bot can post in, or None.

    Prefer the system channel, then the first channel in which @everyone can post.
    """
    if guild.me is None:
        return None
    writable_channels = [
        channel
        for channel in (guild.system_channel, *guild.text_channels)
        if channel and not channel.is_news() and channel.permissions_for(guild.me).send_messages
    ]
    public_channels = (
        channel
        for channel in writable_channels
        if channel is guild.system_channel
        or channel.permissions_for(guild.default_role).send_messages
    )
    return next(public_channels, writable_channels[0] if writable_channels else None)
