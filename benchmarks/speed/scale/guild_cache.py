"""Memory with many guilds of realistic size, after all of them have arrived.

Each channel has a name and two permission overwrites. Nobody plays.
"""

import asyncio
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Permission
from benchmarks.fake_discord.models import generate_snowflake
from benchmarks.report import Report, at_most


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    guilds: int = 10_000
    channels: int = 50
    roles: int = 25


QUICK_CONFIG = BenchmarkConfig(guilds=100)
_SAMPLE_COUNT = 3


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report(
        f"{config.guilds:,} guilds of {config.channels} channels and {config.roles} roles"
    )
    async with FakeDiscordServer() as discord:
        for _ in range(config.guilds):
            guild = discord.add_guild()
            guild.roles = {generate_snowflake(): Permission.EVERYONE for _ in range(config.roles)}
            overwrites = {generate_snowflake(): 1 << 11 for _ in range(2)}
            for index in range(config.channels):
                discord.add_channel(guild, f"channel-{index}").denied_permissions = overwrites
        bare_command = [sys.executable, "-m", "benchmarks.baselines.bare_bot"]
        async with BotProcess.for_singularity(discord, directory / "Singularity") as bot:
            memory_mib = await _measure_memory_mib(bot, config.guilds)
            report.add_metric("Singularity: memory MiB", memory_mib, at_most(300), key="memory_mib")
            report.add_metric("Singularity: CPU s", bot.cpu_seconds)
            report.add_error_metrics(bot)
        async with BotProcess(discord, directory / "bare", bare_command) as bot:
            report.add_metric("bare: memory MiB", await _measure_memory_mib(bot, config.guilds))
    return report


async def _measure_memory_mib(bot: BotProcess, guild_count: int) -> float:
    """Return the highest of a few samples, taken once `bot` has logged `guild_count` guilds."""
    await bot.discord.wait_until(lambda: f"Ready: {guild_count} servers" in bot.log, 300)
    samples = []
    for _ in range(_SAMPLE_COUNT):
        samples.append(bot.memory_mib)
        await asyncio.sleep(0.5)
    return max(samples)
