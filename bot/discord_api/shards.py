"""Tracks which shards this process owns, and which are connected."""

import asyncio

import discord

from bot.config.settings import Settings
from bot.core.background_tasks import BackgroundTasks
from bot.discord_api.gateway_monitor import GatewayMonitor


class ShardTracker:
    """Maps guilds to shards, and tracks shard ownership and connectivity."""

    def __init__(self, client: discord.AutoShardedClient, settings: Settings) -> None:
        self._client = client
        self._owned_shard_ids = frozenset(settings.shard_ids)
        self._connected_shard_ids: set[int] = set()
        self._monitors: dict[int, GatewayMonitor] = {}
        self._tasks = BackgroundTasks()
        self.owned_fraction = (
            len(self._owned_shard_ids) / (settings.shard_count or 1)
            if self._owned_shard_ids
            else 1.0
        )
        """The fraction of all shards that this process owns."""

    async def close(self) -> None:
        """Stop monitoring the gateway connections."""
        await self._tasks.close()

    def get_shard_id(self, guild_id: int) -> int:
        """Return the ID of the shard that serves `guild_id`."""
        return (guild_id >> 22) % (self._client.shard_count or 1)

    def owns_guild(self, guild_id: int) -> bool:
        """Return True if this process runs the guild's shard."""
        return not self._owned_shard_ids or self.get_shard_id(guild_id) in self._owned_shard_ids

    def is_connected(self, guild_id: int) -> bool:
        """Return True if the guild's shard is connected in this process."""
        return self.get_shard_id(guild_id) in self._connected_shard_ids

    async def is_unresponsive(self, guild_id: int) -> bool:
        """Probe the guild's gateway connection, and return True if it does not respond.

        `is_connected` takes several seconds to reflect a dead connection.
        """
        monitor = self._monitors.get(self.get_shard_id(guild_id))
        return monitor is not None and not await monitor.probe()

    def find_transport(self, guild_id: int | None) -> asyncio.Transport | None:
        """Return the transport of the guild's gateway connection (shard 0's for a DM), if open."""
        monitor = self._monitors.get(self.get_shard_id(guild_id or 0))
        return monitor.transport if monitor and not monitor.transport.is_closing() else None

    def list_offline_shards(self) -> list[int]:
        """Return the sorted IDs of the owned shards that are not connected."""
        return sorted(
            set(self._owned_shard_ids or range(self._client.shard_count or 1))
            - self._connected_shard_ids
        )

    def mark_connected(self, shard_id: int) -> None:
        """Record that the shard has connected or resumed, and restart its `GatewayMonitor`."""
        self._connected_shard_ids.add(shard_id)
        self._stop_monitor(shard_id)
        if monitor := GatewayMonitor.attach(self._client, shard_id):
            self._monitors[shard_id] = monitor
            self._tasks.start_task(monitor.run())

    def mark_disconnected(self, shard_id: int) -> None:
        """Record that the shard has disconnected, and stop its `GatewayMonitor`."""
        self._connected_shard_ids.discard(shard_id)
        self._stop_monitor(shard_id)

    def _stop_monitor(self, shard_id: int) -> None:
        """Stop the shard's `GatewayMonitor`, if it has one, which fails its pending probes."""
        if monitor := self._monitors.get(shard_id):
            monitor.stop()
