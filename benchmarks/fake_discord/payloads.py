"""Builders of Discord's JSON payloads."""

from functools import cache

from benchmarks.fake_discord.models import (
    BOT_ID,
    DM,
    PRIVATE_THREAD,
    VOICE,
    Channel,
    Guild,
    Json,
    User,
)

PAST_TIMESTAMP = "2024-01-01T00:00:00+00:00"


@cache
def build_user(user: User) -> Json:
    """Return the payload of `user`."""
    return {
        "id": str(user.id),
        "username": f"user{user.id % 100_000}",
        "global_name": user.name,
        "discriminator": "0",
        "avatar": None,
        "public_flags": 0,
        "bot": user.is_bot,
    }


def build_member(guild: Guild, user: User) -> Json:
    """Return the member payload of `user` in `guild`."""
    role_ids = [user.id] if user.id in guild.granted_permissions else []
    role_ids += guild.bot_role_ids if user.is_bot else []
    return {
        "user": build_user(user),
        "roles": [str(role_id) for role_id in role_ids],
        "joined_at": PAST_TIMESTAMP,
        "nick": None,
        "avatar": None,
        "deaf": False,
        "mute": False,
        "pending": False,
        "flags": 0,
    }


def build_role(role_id: int, name: str, permissions: int) -> Json:
    """Return a role payload."""
    return {"id": str(role_id), "name": name, "permissions": str(permissions), "position": 0}


def build_channel(channel: Channel) -> Json:
    """Return the payload of a text channel, thread or DM channel."""
    data: Json = {"id": str(channel.id), "type": channel.type, "flags": 0}
    if channel.type == DM or channel.guild is None:
        recipient = {"id": str(min(channel.members)), "username": channel.name}
        return data | {"recipients": [recipient | {"discriminator": "0", "avatar": None}]}
    data |= {"guild_id": str(channel.guild.id), "name": channel.name}
    if channel.type == VOICE:
        data |= {"bitrate": 64_000, "user_limit": 0}
    if channel.parent is None:
        overwrites = [
            {"id": str(member_id), "type": 1, "allow": "0", "deny": str(denied)}
            for member_id, denied in channel.denied_permissions.items()
        ]
        return data | {"position": 0, "parent_id": None, "permission_overwrites": overwrites}
    return data | {
        "parent_id": str(channel.parent.id),
        "owner_id": str(BOT_ID),
        "message_count": len(channel.messages),
        "member_count": len(channel.members),
        "thread_metadata": {
            "archived": channel.archived,
            "locked": channel.locked,
            "auto_archive_duration": 1440,
            "archive_timestamp": PAST_TIMESTAMP,
        },
    }


def build_guild(guild: Guild, *, include_members: bool) -> Json:
    """Return the payload of `guild`. Without `include_members`, only the bot is listed."""
    channels = [
        channel
        for channel in guild.channels.values()
        if channel.type != PRIVATE_THREAD or channel.is_visible_to(guild.members[BOT_ID])
    ]
    return {
        "id": str(guild.id),
        "name": guild.name,
        "owner_id": "1",
        "preferred_locale": guild.locale,
        "joined_at": PAST_TIMESTAMP,
        "large": False,
        "member_count": len(guild.members),
        "members": [
            build_member(guild, member)
            for member in guild.members.values()
            if include_members or member.is_bot
        ],
        "roles": [
            build_role(guild.id, "@everyone", guild.everyone_permissions),
            *(
                build_role(user_id, "Granted", permissions)
                for user_id, permissions in guild.granted_permissions.items()
            ),
            *(
                build_role(role_id, "Role", permissions)
                for role_id, permissions in guild.roles.items()
            ),
        ],
        "channels": [build_channel(channel) for channel in channels if not channel.parent],
        "threads": [
            build_channel(channel)
            for channel in channels
            if channel.parent and not channel.archived
        ],
        "emojis": [],
        "stickers": [],
        "features": [],
    }


def build_application(bot: User) -> Json:
    """Return the application payload of `bot`."""
    return {
        "id": str(bot.id),
        "name": bot.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": {"id": "1", "username": "owner", "discriminator": "0", "avatar": None},
        "verify_key": "",
        "flags": 0,
    }
