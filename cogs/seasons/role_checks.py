"""Decides whether a role is safe as a champion role, and who may choose it."""

import discord

from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.interactions.permissions import INVITE_PERMISSIONS
from bot.repositories.settings import GuildSettings

MODERATOR_PERMISSIONS = discord.Permissions.elevated() | discord.Permissions(
    manage_nicknames=True,
    manage_events=True,
    mention_everyone=True,
    view_audit_log=True,
    view_guild_insights=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
    pin_messages=True,
)


def find_role_problem(guild: discord.Guild, role_id: int, settings: GuildSettings) -> str | None:
    """Return why the bot must not or cannot give out `role_id`, or None if it can."""
    role = guild.get_role(role_id)
    if role is None:
        return _("That role no longer exists.")
    if role.is_default() or role.managed:
        return _("Discord lets nobody give out {role}. Choose another role.").format(
            role=role.mention
        )
    if role_id == settings.host_role or _has_moderator_permissions(role):
        template = _(
            "{role} carries a moderator's or a host's powers, on the server or in a channel. "
            "A champion role must have none."
        )
        return template.format(role=role.mention)
    if not guild.me.guild_permissions.manage_roles:
        url = discord.utils.oauth_url(
            guild.me.id,
            permissions=INVITE_PERMISSIONS | discord.Permissions(manage_roles=True),
            guild=guild,
        )
        template = _(
            "For a champion role I need **Manage Roles**. Someone with Manage Server can "
            "[grant it]({link})."
        )
        return template.format(link=url)
    if role >= guild.me.top_role:
        template = _("Drag my role above {role} in the server's settings, so that I can give it.")
        return template.format(role=role.mention)
    return None


def find_choice_problem(ctx: InteractionContext, guild: discord.Guild, role_id: int) -> str | None:
    """Return why the interaction's user may not choose `role_id`, or None if they may."""
    role = guild.get_role(role_id)
    if role and not _can_grant_role(ctx, role):
        template = _(
            "You can choose only a role that you could give yourself: that takes **Manage Roles**, "
            "and a role above {role}."
        )
        return template.format(role=role.mention)
    return find_role_problem(guild, role_id, ctx.guild_settings)


def _has_moderator_permissions(role: discord.Role) -> bool:
    """Return whether `role` grants a moderator permission, guild-wide or in any channel."""
    # By default @everyone may mention everyone, so a role that copies it adds nothing.
    baseline = role.guild.default_role.permissions & discord.Permissions(mention_everyone=True)
    granted = role.permissions & ~baseline
    for channel in role.guild.channels:
        granted |= channel.overwrites_for(role).pair()[0]
    return bool((granted & MODERATOR_PERMISSIONS).value)


def _can_grant_role(ctx: InteractionContext, role: discord.Role) -> bool:
    """Return whether the user owns the guild, or can manage roles and outranks `role`."""
    guild = role.guild
    if ctx.user_id == guild.owner_id:
        return True
    # Not `ctx.permissions`: in a channel, the same bit only allows editing its overwrites.
    own_roles = [guild.default_role, *filter(None, map(guild.get_role, ctx.role_ids))]
    return role < max(own_roles) and any(
        own_role.permissions.manage_roles or own_role.permissions.administrator
        for own_role in own_roles
    )
