"""Resets discord.py's gateway reconnect backoff."""

from contextlib import suppress
from typing import Any

import discord

from bot.discord_api.rest_client import API_ERRORS
from bot.discord_api.session_limits import compute_start_delay


async def reset_reconnect_backoff(client: discord.AutoShardedClient, shard_id: int) -> None:
    """Reset a connected shard's backoff, unless the daily session quota is low.

    discord.py doubles the delay after each failure, up to 17 minutes, and does not reset it on
    success.
    """
    backoff: Any = getattr(getattr(client.get_shard(shard_id), "_parent", None), "_backoff", None)
    if backoff and backoff._exp:
        with suppress(*API_ERRORS, discord.GatewayNotFound):
            limits = await client.fetch_session_start_limits()
            if not compute_start_delay(limits, client.shard_count or 1):
                backoff._exp = 0
