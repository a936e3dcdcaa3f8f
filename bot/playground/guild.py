"""Creates simulated guilds that contain the bot."""

import discord
import simcord

from bot.interactions.permissions import INVITE_PERMISSIONS
from bot.playground.simcord_patches import SimCordEnvironment


def create_guild(
    environment: SimCordEnvironment, name: str, locale: str
) -> tuple[simcord.GuildHandle, simcord.RoleHandle]:
    """Create a guild that grants `INVITE_PERMISSIONS`; return it and its moderator role."""
    backend = environment.backend
    guild = environment.create_guild(name, preferred_locale=locale)
    bot_role = guild.roles[backend.bot_user.name]
    backend.edit_role(guild.id, bot_role.id, {"permissions": INVITE_PERMISSIONS.value})
    moderator_permissions = discord.Permissions(manage_guild=True, manage_messages=True)
    return guild, guild.create_role("Moderators", permissions=moderator_permissions)
