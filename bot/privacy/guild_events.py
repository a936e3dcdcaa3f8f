"""Tracks the bot's guild membership, which determines how long guild data is retained."""

from contextlib import suppress
from dataclasses import dataclass, field

import discord
from discord.ext.commands import Cog

from bot.database.connection import DatabaseUnavailableError
from bot.privacy.retention import RetentionPolicy


@dataclass(eq=False, kw_only=True)
class GuildEventsCog(Cog):
    """Applies the retention policy when the bot joins or leaves guilds."""

    client: discord.Client
    retention: RetentionPolicy
    _guilds_at_disconnect: dict[int, list[discord.Guild]] = field(init=False, default_factory=dict)

    @Cog.listener("on_guild_join")
    @Cog.listener("on_guild_available")
    @Cog.listener("on_guild_remove")
    async def on_guild_membership_event(self, guild: discord.Guild) -> None:
        """Schedule or cancel deletion of the data of `guild`, according to membership."""
        self.retention.stale_guild_ids.discard(guild.id)
        # The daily retention sweep compensates for a failure here.
        with suppress(DatabaseUnavailableError):
            await self.retention.update_guild_deletion(guild.id)

    @Cog.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        """Record the shard's cached guilds, for comparison after it reconnects."""
        self._guilds_at_disconnect[shard_id] = [
            guild for guild in self.client.guilds if guild.shard_id == shard_id
        ]

    @Cog.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        """Mark as stale each cached guild that the new session did not list.

        discord.py replaces the guild objects that a new session lists and keeps the others cached.
        """
        for guild in self._guilds_at_disconnect.pop(shard_id, []):
            if self.client.get_guild(guild.id) is guild:
                self.retention.stale_guild_ids.add(guild.id)

    @Cog.listener()
    async def on_shard_ready(self, _shard: int) -> None:
        """Apply the retention policy to every guild."""
        with suppress(DatabaseUnavailableError):
            await self.retention.update_all_guild_deletions()
