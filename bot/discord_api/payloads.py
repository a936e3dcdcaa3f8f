"""Reading Discord's raw JSON objects."""

from typing import Any

import discord

EPHEMERAL_FLAG = discord.MessageFlags.ephemeral.flag


def get_member_name(user: dict[str, Any], member: dict[str, Any]) -> str:
    """Return the name that Discord shows for `user`. `member` is empty outside a guild."""
    return str(member.get("nick") or user.get("global_name") or user["username"])
