"""Points a baseline bot's discord.py at the fake server. Runs in the baseline's process."""

import os

import discord
import yarl
from discord.gateway import DiscordWebSocket


def override_endpoints() -> str:
    """Override discord.py's URLs from the environment, and return the bot token."""
    discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
    return os.environ["DISCORD_TOKEN"]
