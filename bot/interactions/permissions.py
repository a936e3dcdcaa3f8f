"""Permission checks for users who start or manage games, and for the bot itself."""

import discord

from bot.core.errors import UserFacingError
from bot.i18n.translation import N_, _, ngettext
from bot.interactions.context import InteractionContext

MAX_PRACTICE_GAMES_PER_GUILD = 500

REQUIRED_PERMISSIONS = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "attach_files": N_("Attach Files"),
}
THREAD_PERMISSIONS = {
    "create_public_threads": N_("Create Public Threads"),
    "send_messages_in_threads": N_("Send Messages in Threads"),
}
INVITE_PERMISSIONS = discord.Permissions(
    **dict.fromkeys(REQUIRED_PERMISSIONS | THREAD_PERMISSIONS, True)
)

_THREAD_CHANNEL_TYPES = {
    discord.ChannelType.news_thread.value,
    discord.ChannelType.public_thread.value,
    discord.ChannelType.private_thread.value,
}
_VOICE_CHANNEL_TYPES = {discord.ChannelType.voice.value, discord.ChannelType.stage_voice.value}
_VOICE_PERMISSIONS = {"connect": N_("Connect")}


def build_invite_url(application_id: int) -> str:
    """Return the OAuth2 URL that adds the bot to a guild with `INVITE_PERMISSIONS`."""
    return discord.utils.oauth_url(application_id, permissions=INVITE_PERMISSIONS)


def is_moderator(ctx: InteractionContext) -> bool:
    """Return True if the user has Administrator, Manage Server or Manage Messages."""
    permissions = ctx.permissions
    return permissions.administrator or permissions.manage_guild or permissions.manage_messages


def is_host(ctx: InteractionContext) -> bool:
    """Return True if the user is a moderator or has the guild's host role."""
    role_id = ctx.guild_settings.host_role
    # The @everyone role has the guild's ID, and Discord omits it from a member's roles.
    return is_moderator(ctx) or (role_id is not None and role_id in (*ctx.role_ids, ctx.guild_id))


def can_start_game(ctx: InteractionContext, kind: str, *, practice: bool = False) -> bool:
    """Return True if the user's role lets them start a game, or a `practice` game, of `kind`."""
    guild_settings = ctx.guild_settings
    return (
        kind in guild_settings.open_games or (practice and guild_settings.practice) or is_host(ctx)
    )


def require_moderator(ctx: InteractionContext) -> None:
    """Raise `UserFacingError` unless the user is a moderator."""
    if not is_moderator(ctx):
        raise UserFacingError(_("Only someone with Manage Server or Manage Messages can do that."))


def require_host(ctx: InteractionContext) -> None:
    """Raise `UserFacingError` unless the user is a moderator or has the host role."""
    if not is_host(ctx):
        raise UserFacingError(_format_host_required(ctx))


def _format_host_required(ctx: InteractionContext) -> str:
    """Return the sentence that names who may act as a host in this guild."""
    if role_id := ctx.guild_settings.host_role:
        message = _("Ask a moderator, or someone with the {role} role, to do that.")
        return message.format(role=f"<@&{role_id}>")
    return _("Ask a moderator (someone with Manage Server or Manage Messages) to do that.")


def can_write_in_channel(ctx: InteractionContext) -> bool:
    """Return True if the user may send messages in this channel or thread."""
    permissions, is_thread = ctx.permissions, get_channel_type(ctx) in _THREAD_CHANNEL_TYPES
    return permissions.administrator or (
        permissions.send_messages_in_threads if is_thread else permissions.send_messages
    )


def is_allowed_channel(ctx: InteractionContext) -> bool:
    """Return True if the guild allows games everywhere, in this channel or in its parent."""
    channel_ids = ctx.guild_settings.channels
    return not channel_ids or not {ctx.channel_id, ctx.parent_id}.isdisjoint(channel_ids)


def format_allowed_channels(ctx: InteractionContext) -> str:
    """Return the mentions of the channels in which the guild allows games."""
    return " ".join(f"<#{channel_id}>" for channel_id in ctx.guild_settings.channels)


def require_allowed_channel(ctx: InteractionContext) -> None:
    """Raise `UserFacingError` unless the guild's settings allow games in this channel."""
    if not is_allowed_channel(ctx):
        message = _("Games on this server start in {channels}.")
        raise UserFacingError(message.format(channels=format_allowed_channels(ctx)))


def require_can_start_game(
    client: discord.Client,
    ctx: InteractionContext,
    kind: str,
    active_game_count: int,
    *,
    practice: bool = False,
    is_own_rematch: bool = False,
) -> None:
    """Raise `UserFacingError` unless the user can start another game of `kind` in this channel.

    Checks the user's role, the guild's allowed channels, `active_game_count` against the guild's
    limit, and the bot's permissions. A `practice` game needs no host role if the guild allows
    practice games, and a rematch of a game that the user played never does. Hosted and practice
    games have separate limits, and `active_game_count` counts only those like the new one.
    """
    ctx.require_guild_id()
    guild_settings = ctx.guild_settings
    if not (is_own_rematch or can_start_game(ctx, kind, practice=practice)):
        hint = _("`/help` shows what you can play by yourself.")
        raise UserFacingError(f"{_format_host_required(ctx)} {hint}")
    require_allowed_channel(ctx)
    if practice and active_game_count >= MAX_PRACTICE_GAMES_PER_GUILD:
        raise UserFacingError(
            _("This server has too many practice games right now. Try again later.")
        )
    if not practice and active_game_count >= guild_settings.games_at_once:
        message = ngettext(
            "This server allows {count} game at once. End one, or raise that in `/settings`.",
            "This server allows {count} games at once. End one, or raise that in `/settings`.",
            guild_settings.games_at_once,
        )
        raise UserFacingError(message.format(count=guild_settings.games_at_once))
    require_bot_permissions(client, ctx)


def get_channel_type(ctx: InteractionContext) -> int:
    """Return Discord's numeric type of the interaction's channel."""
    return int(ctx.payload["channel"].get("type", 0))


def list_missing_permissions(granted: discord.Permissions, required: dict[str, str]) -> list[str]:
    """Return the translated names of the `required` permissions that `granted` lacks."""
    if granted.administrator:
        return []
    return [_(name) for flag, name in required.items() if not getattr(granted, flag)]


def get_required_permissions(channel_type: int) -> dict[str, str]:
    """Return the untranslated name, by flag, of each permission required in `channel_type`."""
    if channel_type in _VOICE_CHANNEL_TYPES:
        return REQUIRED_PERMISSIONS | _VOICE_PERMISSIONS
    if channel_type not in _THREAD_CHANNEL_TYPES:
        return REQUIRED_PERMISSIONS
    required = REQUIRED_PERMISSIONS | {
        "send_messages_in_threads": THREAD_PERMISSIONS["send_messages_in_threads"]
    }
    del required["send_messages"]
    return required


def get_thread_permissions(channel_type: int) -> dict[str, str]:
    """Return the optional permissions for threads: none if `channel_type` cannot have threads."""
    return (
        {} if channel_type in _THREAD_CHANNEL_TYPES | _VOICE_CHANNEL_TYPES else THREAD_PERMISSIONS
    )


def requires_membership(thread: discord.Thread) -> bool:
    """Return whether the bot can access `thread` only as one of its members."""
    parent, bot_member = thread.parent, thread.guild.me
    is_manager = parent and bot_member and parent.permissions_for(bot_member).manage_threads
    return thread.is_private() and not is_manager


def is_bot_absent(client: discord.Client, ctx: InteractionContext) -> bool:
    """Return whether the server installed the commands without the `bot` scope."""
    # READY lists every guild that the bot is a member of, before any interaction arrives.
    return ctx.guild_id is not None and client.get_guild(ctx.guild_id) is None


def format_bot_absent(client: discord.Client, ctx: InteractionContext) -> str:
    """Return the cause and remedy of an install without the `bot` scope."""
    message = _(
        "Only my commands were added to this server, so I am not a member and cannot post. "
        "Someone with Manage Server can [add me properly]({link})."
    )
    link = build_invite_url(client.application_id or 0)
    return message.format(link=f"{link}&guild_id={ctx.guild_id}")


def format_missing_permissions(names: list[str]) -> str:
    """Return a request for the permissions in `names`, which are already translated."""
    message = _("I need these permissions in this channel: {names}.")
    return message.format(names=", ".join(f"**{name}**" for name in names))


def find_membership_problem(client: discord.Client, ctx: InteractionContext) -> str | None:
    """Return the cause and remedy if the bot is outside the server or the private thread.

    The interaction's `app_permissions` reveals neither.
    """
    if is_bot_absent(client, ctx):
        return format_bot_absent(client, ctx)
    is_private_thread = get_channel_type(ctx) == discord.ChannelType.private_thread.value
    # The gateway sends a private thread only to a bot that can access it.
    if not is_private_thread or client.get_channel(ctx.channel_id):
        return None
    parent = client.get_channel(ctx.parent_id or 0)
    if not isinstance(parent, discord.TextChannel) or not parent.guild.me:
        return None
    granted = parent.permissions_for(parent.guild.me)
    if granted.manage_threads or not granted.view_channel:
        return None
    message = _("I am not in this private thread. Mention {bot} here to add me, then try again.")
    return message.format(bot=parent.guild.me.mention)


def require_bot_permissions(client: discord.Client, ctx: InteractionContext) -> None:
    """Raise `UserFacingError` naming any permissions the bot lacks in the channel."""
    if problem := find_membership_problem(client, ctx):
        raise UserFacingError(problem)
    if missing_names := list_missing_permissions(
        ctx.bot_permissions, get_required_permissions(get_channel_type(ctx))
    ):
        raise UserFacingError(format_missing_permissions(missing_names))
