"""Startup time with many finished and active games, compared with the bare bot.

Two times are measured from process launch: discord.py's ready event, which follows the last guild
by two seconds, and the earlier, stricter first response to a panel rendered before the bot was
killed.

Active eight-player games are started through the fake server. Finished games are copies of one
two-player game. Both bots are in one guild per active game.
"""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.baselines.bare import BareBotUnderTest
from benchmarks.bot_under_test import BotUnderTest
from benchmarks.fixtures.database_seeding import copy_game
from benchmarks.report import Report, at_most
from benchmarks.simulated_players import PlayerBehavior, start_sessions
from benchmarks.singularity_bot import SingularityBotUnderTest


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    finished: int = 10_000
    running: int = 1000
    rounds: int = 5


QUICK_CONFIG = BenchmarkConfig(finished=1000, running=20, rounds=2)
_READY_LOG_TEXT = "Ready: "


class StartupTimes(NamedTuple):
    """Seconds from process launch to the ready event and to the first graded answer."""

    ready_seconds: float
    first_answer_seconds: float


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report(
        f"Start-up with {config.finished:,} finished and {config.running:,} running games"
    )
    async with (
        BareBotUnderTest.run_with_games(directory, config.running) as bare,
        SingularityBotUnderTest.run_with_games(directory, 0) as singularity,
    ):
        [session] = await start_sessions(
            singularity.discord, 1, PlayerBehavior(answer_seconds=0.2, accuracy=0.8), seats=2
        )
        await session.play_game()
        await singularity.start_games(config.running)
        await singularity.process.stop()
        bare.process.kill()
        copy_game(singularity.process.database_path, session.game_id, config.finished - 1)
        times: dict[BotUnderTest, list[StartupTimes]] = {bare: [], singularity: []}
        for _ in range(config.rounds):
            for bot, samples in times.items():
                samples.append(await _time_startup(bot))
        for bot, samples in times.items():
            report.add_rounds(
                f"{bot.name}: ready after s", [sample.ready_seconds for sample in samples]
            )
            report.add_rounds(
                f"{bot.name}: first answer after s",
                [sample.first_answer_seconds for sample in samples],
            )
        bare_times, singularity_times = (
            [sample.ready_seconds for sample in samples] for samples in times.values()
        )
        report.add_ratio("Ready: Singularity / bare", singularity_times, bare_times, at_most(2))
        bare_times, singularity_times = (
            [sample.first_answer_seconds for sample in samples] for samples in times.values()
        )
        report.add_ratio(
            "First answer: Singularity / bare",
            singularity_times,
            bare_times,
            at_most(2.5),
            at_most(2, required=False),
            key="ratio_to_bare",
        )
        report.add_error_metrics(singularity.process)
    return report


async def _time_startup(bot: BotUnderTest) -> StartupTimes:
    ready_count = bot.process.log.count(_READY_LOG_TEXT)
    start_time, start_count = time.monotonic(), bot.answer_count
    await bot.process.start()
    async with asyncio.timeout(60):
        while bot.answer_count == start_count:
            await bot.answer_once()
        answer_seconds = time.monotonic() - start_time
        await bot.discord.wait_until(
            lambda: bot.process.log.count(_READY_LOG_TEXT) > ready_count, 60
        )
    ready_seconds = time.monotonic() - start_time
    bot.process.kill()
    return StartupTimes(ready_seconds, answer_seconds)
