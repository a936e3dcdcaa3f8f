"""Changes that a server's administrator makes, with the gateway events that Discord sends."""

from benchmarks.fake_discord import payloads
from benchmarks.fake_discord.gateway import GUILDS
from benchmarks.fake_discord.models import (
    PRIVATE_THREAD,
    Channel,
    Guild,
    Json,
    User,
    generate_snowflake,
)
from benchmarks.fake_discord.server import FakeDiscordServer


def install_without_bot_scope(discord: FakeDiscordServer) -> Guild:
    """Return a guild that authorized `applications.commands` only: no GUILD_CREATE is sent."""
    guild = Guild("Commands only", generate_snowflake(), is_commands_only=True)
    discord.guilds[guild.id] = guild
    return guild


def create_private_thread(discord: FakeDiscordServer, parent: Channel, creator: User) -> Channel:
    """Return a private thread that the bot has not joined, and so receives no event for."""
    assert parent.guild
    thread = Channel("private", PRIVATE_THREAD, parent.guild, parent, members={creator.id})
    discord.channels[thread.id] = parent.guild.channels[thread.id] = thread
    return thread


def add_bot_to_thread(discord: FakeDiscordServer, thread: Channel) -> None:
    """Make the bot a member of `thread`, and dispatch THREAD_CREATE."""
    thread.members.add(discord.bot.id)
    discord.gateway.dispatch_event(
        thread.guild, "THREAD_CREATE", payloads.build_channel(thread), GUILDS
    )


def remove_bot_from_thread(discord: FakeDiscordServer, thread: Channel) -> None:
    """Remove the bot from `thread`, and dispatch THREAD_MEMBERS_UPDATE."""
    assert thread.guild
    thread.members.remove(discord.bot.id)
    event: Json = {
        "id": str(thread.id),
        "guild_id": str(thread.guild.id),
        "member_count": len(thread.members),
        "removed_member_ids": [str(discord.bot.id)],
    }
    discord.gateway.dispatch_event(thread.guild, "THREAD_MEMBERS_UPDATE", event, GUILDS)


def create_role(discord: FakeDiscordServer, guild: Guild, permissions: int) -> int:
    """Create a role that has no members, and return its ID."""
    role_id = generate_snowflake()
    guild.roles[role_id] = permissions
    event = {"guild_id": str(guild.id), "role": payloads.build_role(role_id, "Role", permissions)}
    discord.gateway.dispatch_event(guild, "GUILD_ROLE_CREATE", event, GUILDS)
    return role_id


def assign_role_to_bot(discord: FakeDiscordServer, guild: Guild, role_id: int) -> None:
    """The only event is GUILD_MEMBER_UPDATE, which needs no intent for the bot's own member."""
    guild.bot_role_ids.append(role_id)
    event = payloads.build_member(guild, discord.bot) | {"guild_id": str(guild.id)}
    discord.gateway.dispatch_event(guild, "GUILD_MEMBER_UPDATE", event)
