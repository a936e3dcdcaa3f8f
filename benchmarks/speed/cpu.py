"""CPU time per answer of all three bots at the same rate.

The bots are measured alternately. Each value is the process's CPU time in steady state. Rate limits
are disabled, because Red cannot reach this rate within them.
"""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.baselines.bare import BareBotUnderTest
from benchmarks.baselines.red import QUESTION_DELAY_SECONDS, RedBotUnderTest
from benchmarks.bot_under_test import BotUnderTest, LoadSample
from benchmarks.report import Report, at_least, at_most
from benchmarks.singularity_bot import SingularityBotUnderTest


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    rate: int = 150
    rounds: int = 5
    seconds: float = 15
    warm_up: float = 5


QUICK_CONFIG = BenchmarkConfig(rate=40, rounds=1, seconds=5, warm_up=4)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    # Eight players who each answer every 8 s give one answer a second.
    game_counts = {
        RedBotUnderTest: round(config.rate * (QUESTION_DELAY_SECONDS + 0.5)),
        BareBotUnderTest: config.rate,
        SingularityBotUnderTest: config.rate,
    }
    report = Report(f"CPU for each answer, at {config.rate} answers a second")
    async with AsyncExitStack() as stack:
        samples: dict[BotUnderTest, list[LoadSample]] = {
            await stack.enter_async_context(bot_class.run_with_games(directory, count)): []
            for bot_class, count in game_counts.items()
        }
        for _ in range(config.rounds):
            for bot, bot_samples in samples.items():
                bot_samples.append(
                    await bot.measure_load(
                        bot.answer_at_rate(config.rate), config.warm_up, config.seconds
                    )
                )
        for bot, bot_samples in samples.items():
            report.add_rounds(
                f"{bot.name}: CPU ms", [sample.cpu_ms_per_answer for sample in bot_samples]
            )
            rates = [sample.answers_per_second for sample in bot_samples]
            report.add_rounds(f"{bot.name}: answers a second", rates, at_least(0.85 * config.rate))
            report.add_metric(f"{bot.name}: memory MiB", bot.process.memory_mib)
        red, bare, singularity = (
            [sample.cpu_ms_per_answer for sample in bot_samples] for bot_samples in samples.values()
        )
        report.add_ratio(
            "Singularity / Red",
            singularity,
            red,
            at_most(0.4),
            at_most(0.25, required=False),
            key="ratio_to_red",
        )
        report.add_ratio("Singularity / bare", singularity, bare, at_most(1), key="ratio_to_bare")
        report.add_error_metrics(list(samples)[-1].process)
    return report
