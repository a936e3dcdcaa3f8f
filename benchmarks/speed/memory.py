"""Memory and CPU growth over many consecutive games.

A few sessions play quickly and concurrently, each starting a new game after its last. Memory is
sampled after each tenth of the games, and may grow by at most a tenth.
"""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Limits
from benchmarks.report import Report, at_most
from benchmarks.simulated_players import PlayerBehavior, PlayStatistics, TriviaSession


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    games: int = 600
    tables: int = 30
    seats: int = 2
    pace: float = 0.5


QUICK_CONFIG = BenchmarkConfig(games=40, tables=10, seats=2, pace=0.3)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report, statistics = (
        Report(f"{config.games} games of {config.seats}, one after another"),
        PlayStatistics(),
    )
    # Games at this speed would hit rate limits that real games do not.
    async with FakeDiscordServer(Limits(rates={})) as discord:
        behavior = PlayerBehavior(config.pace, accuracy=0.85)
        sessions = [
            TriviaSession(discord, behavior, statistics, config.seats) for _ in range(config.tables)
        ]
        async with (
            BotProcess.for_singularity(discord, directory) as bot,
            asyncio.TaskGroup() as group,
        ):
            for session in sessions:
                group.create_task(session.play_forever())
            samples = [
                await _sample_after_games(config.games * tenth // 10, bot, statistics)
                for tenth in range(1, 11)
            ]
            group.cancel()
            memory, costs = zip(*samples, strict=True)
            report.add_metric("Memory MiB after a tenth", memory[0])
            report.add_metric("Memory MiB at the end", memory[-1])
            report.add_metric("End / first tenth", memory[-1] / memory[0], at_most(1.1))
            report.notes.append("MiB after each tenth: " + " ".join(f"{mib:.1f}" for mib in memory))
            report.notes.append("CPU ms per click: " + " ".join(f"{cost:.2f}" for cost in costs))
            report.add_error_metrics(bot)
    return report


async def _sample_after_games(
    game_count: int, bot: BotProcess, statistics: PlayStatistics
) -> tuple[float, float]:
    """Wait until `game_count` games have ended; return (MiB, CPU ms per interaction)."""
    start_count, start_cpu = statistics.interaction_count, bot.cpu_seconds
    await bot.discord.wait_until(
        lambda: (
            statistics.ended_game_count >= game_count and statistics.interaction_count > start_count
        ),
        3600,
    )
    return bot.memory_mib, 1000 * (bot.cpu_seconds - start_cpu) / (
        statistics.interaction_count - start_count
    )
