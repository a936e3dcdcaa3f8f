"""Calls a second on the bot's token, when Discord is distant and the queue is never empty.

The bot joins many guilds at once, and owes each a welcome message.
"""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import BotProcess, FakeDiscordServer
from benchmarks.report import Report, at_least, at_most

_GLOBAL_LIMIT_PER_SECOND = 50
_WARM_UP_SECONDS = 3


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    latency: float = 0.3
    """Round-trip time to Discord, in seconds."""
    seconds: float = 30


QUICK_CONFIG = BenchmarkConfig(seconds=4)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report(f"Calls on the bot's token at {1000 * config.latency:.0f} ms of latency")
    async with FakeDiscordServer() as discord:
        call_log, discord.faults.latency = discord.call_log, config.latency
        async with BotProcess.for_singularity(discord, directory) as bot:
            await discord.wait_until(lambda: "Ready: " in bot.log, 60)
            for _ in range(int(_GLOBAL_LIMIT_PER_SECOND * (config.seconds + 2 * _WARM_UP_SECONDS))):
                guild = discord.add_guild()
                discord.add_channel(guild)
                discord.gateway.send_guild_create(guild)  # Now with a channel to post in.
            await asyncio.sleep(_WARM_UP_SECONDS)
            start_count, start_time = call_log.bot_token_calls, time.monotonic()
            await asyncio.sleep(config.seconds)
            rate = (call_log.bot_token_calls - start_count) / (time.monotonic() - start_time)
            report.add_metric("Bot-token calls a second", rate, at_least(46))
            report.add_metric("Global 429s", call_log.count_rate_limited("global"), at_most(0))
            report.add_error_metrics(bot)
    return report
