"""Answers per second within Discord's rate limits, compared with Red.

Players answer correctly and as fast as possible, in enough games to saturate either bot. The bots
are measured alternately.
"""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.baselines.red import RedBotUnderTest
from benchmarks.fake_discord import Limits
from benchmarks.report import Report, at_least
from benchmarks.singularity_bot import MaxRateSingularityBot


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    games: int = 150
    at_once: int = 64
    rounds: int = 3
    seconds: float = 20
    warm_up: float = 10


QUICK_CONFIG = BenchmarkConfig(games=70, rounds=1, seconds=6, warm_up=4)
RED_MAX_ANSWERS_PER_SECOND = 50 / 3
"""Red needs three requests per answer; its 429s under load would inflate the ratio."""


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report("Answers a second inside the rate limits")
    async with (
        RedBotUnderTest.run_with_games(directory, config.games) as red,
        MaxRateSingularityBot.run_with_games(directory, config.games) as singularity,
    ):
        concurrencies = {red: config.games, singularity: config.at_once}
        rates: dict[object, list[float]] = {red: [], singularity: []}
        for bot in concurrencies:
            bot.discord.limits.rates = Limits().rates
        for _ in range(config.rounds):
            for bot, concurrency in concurrencies.items():
                sample = await bot.measure_load(
                    bot.answer_at_max_rate(concurrency), config.warm_up, config.seconds
                )
                rates[bot].append(sample.answers_per_second)
        for bot in concurrencies:
            report.add_rounds(f"{bot.name}: answers a second", rates[bot])
            report.add_metric(
                f"{bot.name}: global 429s", bot.discord.call_log.count_rate_limited("global")
            )
        targets = at_least(20), at_least(30, required=False)
        red_best_rate = max(RED_MAX_ANSWERS_PER_SECOND, *rates[red])
        report.add_rounds(
            "Singularity / Red at its best",
            [rate / red_best_rate for rate in rates[singularity]],
            *targets,
        )
        report.add_error_metrics(singularity.process)
    return report
