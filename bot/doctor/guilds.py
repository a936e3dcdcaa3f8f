"""Checks of the bot's permissions in its guilds and their allowed channels."""

from collections.abc import AsyncIterator
from typing import Any

import discord

from bot.config.settings import Settings
from bot.core.errors import OperatorError
from bot.database.connection import Database
from bot.database.schema import get_latest_revision, read_stored_revision
from bot.database.tables.preferences import guild_settings
from bot.doctor.result import CheckResult
from bot.interactions import permissions
from bot.repositories.settings import GuildSettings, SettingsRepository


async def _load_allowed_channels(
    settings: Settings, guild_ids: list[int]
) -> dict[int, tuple[int, ...]]:
    """Return the channel IDs chosen in /settings, for each of `guild_ids` that has any."""
    database = Database(settings.database_url)
    try:
        if database.path and not database.path.exists():
            return {}
        with database.translate_errors():
            async with database.open_connection() as connection:
                revision = await connection.run_sync(read_stored_revision)
            if revision is None:
                return {}
            if revision != get_latest_revision():
                raise OperatorError(f"{database} is not migrated yet.")
            repository = SettingsRepository(database, guild_settings, GuildSettings)
            return {
                guild_id: channel_ids
                for guild_id in guild_ids
                if (channel_ids := (await repository.get_settings(guild_id)).channels)
            }
    finally:
        await database.close()


async def check_allowed_channels(
    settings: Settings, client: discord.Client, guilds: list[Any]
) -> AsyncIterator[CheckResult]:
    """Check the bot's permissions, overwrites included, in each channel chosen in /settings."""
    try:
        allowed = await _load_allowed_channels(settings, [int(guild["id"]) for guild in guilds])
    except OperatorError:
        yield CheckResult("note", "Allowed channels were not checked: see the Database line above.")
        return
    assert client.user is not None
    passed_count = 0
    for guild_id, channel_ids in allowed.items():
        try:
            guild = await client.fetch_guild(guild_id, with_counts=False)
            bot_member = await guild.fetch_member(client.user.id)
            channels = {channel.id: channel for channel in await guild.fetch_channels()}
        except (discord.NotFound, discord.Forbidden) as error:
            yield CheckResult(
                "note", f"The channels of server {guild_id} were not checked: {error}"
            )
            continue
        for channel_id in channel_ids:
            if result := _check_channel(bot_member, channel_id, channels.get(channel_id)):
                yield result
            else:
                passed_count += 1
    if passed_count:
        total_count = sum(map(len, allowed.values()))
        summary = f"{passed_count:,} of {total_count:,}"
        yield CheckResult("ok", f"Allowed channels that grant every permission: {summary}.")


def _check_channel(
    bot_member: discord.Member, channel_id: int, channel: discord.abc.GuildChannel | None
) -> CheckResult | None:
    """Return a result if the allowed channel is missing or lacks permissions, otherwise `None`."""
    guild_name = bot_member.guild.name
    if channel is None:
        return CheckResult(
            "FAIL",
            f"Allowed channel {channel_id} of {guild_name!r} is deleted or hidden from the bot. "
            "A moderator can grant View Channel there, or choose the channels again in /settings.",
        )
    granted = channel.permissions_for(bot_member)
    required = permissions.list_missing_permissions(
        granted, permissions.get_required_permissions(channel.type.value)
    )
    optional = permissions.list_missing_permissions(
        granted, permissions.get_thread_permissions(channel.type.value)
    )
    if not (required or optional):
        return None
    return CheckResult(
        "FAIL" if required else "note",
        f"#{channel.name} ({channel_id}) in {guild_name!r} does not grant "
        f"{', '.join(required + optional)}, so "
        f"{'no game starts' if required else 'duels get no threads'} there. "
        "Allow that for the bot under Edit Channel, Permissions.",
    )


def check_guild_permissions(guild: Any, invite_url: str) -> CheckResult | None:
    """Return a result that names the permissions missing in `guild`, or `None` if it has all."""
    granted = discord.Permissions(int(guild["permissions"]))
    missing_required = permissions.list_missing_permissions(
        granted, permissions.REQUIRED_PERMISSIONS
    )
    missing_names = missing_required + permissions.list_missing_permissions(
        granted, permissions.THREAD_PERMISSIONS
    )
    if not missing_names:
        return None
    return CheckResult(
        "FAIL" if missing_required else "note",
        f"{guild['name']!r} does not grant {', '.join(missing_names)}, so "
        f"{'games start' if missing_required else 'duels get threads'} only in channels that do. "
        f"Someone with Manage Server can grant it here: {invite_url}&guild_id={guild['id']}",
    )
