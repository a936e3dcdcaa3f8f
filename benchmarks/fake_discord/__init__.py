"""A fake Discord server on loopback, for testing a real bot process.

    async with FakeDiscordServer() as discord:
        async with BotProcess.for_singularity(discord, directory) as bot:
            channel = discord.add_channel(discord.add_guild())
            ann = discord.add_user("Ann", channel.guild)
            response = await ann.run_slash_command(channel, "help")

It follows Discord's documentation, and published observations for undocumented behavior.
"""

from benchmarks.fake_discord.bot_process import BotProcess
from benchmarks.fake_discord.fault_injection import Fault
from benchmarks.fake_discord.interactions import InitialResponse
from benchmarks.fake_discord.messages import Upload
from benchmarks.fake_discord.models import Channel, Guild, Message, Permission
from benchmarks.fake_discord.rate_limits import Limits, Rate
from benchmarks.fake_discord.server import FakeDiscordServer
from benchmarks.fake_discord.user_client import InvalidUserActionError, UserClient

__all__ = [
    "BotProcess",
    "Channel",
    "FakeDiscordServer",
    "Fault",
    "Guild",
    "InitialResponse",
    "InvalidUserActionError",
    "Limits",
    "Message",
    "Permission",
    "Rate",
    "Upload",
    "UserClient",
]
