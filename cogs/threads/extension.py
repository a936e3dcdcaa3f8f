"""Extension entry point for the thread cache's listener."""

import discord

from bot.client import SingularityBot
from bot.discord_api.library_hooks import evict_thread
from bot.interactions.permissions import requires_membership


async def evict_inaccessible_thread(thread: discord.Thread) -> None:
    """Drop a private `thread` that removed the bot: discord.py would keep it cached."""
    if requires_membership(thread):
        evict_thread(thread)


async def setup(bot: SingularityBot) -> None:
    """Register the listener that evicts inaccessible threads from the cache."""
    bot.add_listener(evict_inaccessible_thread, "on_thread_remove")
