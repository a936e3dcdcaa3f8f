"""The CPU cost of an answer late in a game, compared with early.

Two bot processes are measured alternately. One has new games; the other's games have had duels and
the answers of a long game. The required ratio is at most 1.15.
"""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from benchmarks.report import Report, at_most
from benchmarks.simulated_players import PlayerBehavior
from benchmarks.singularity_bot import MaxRateSingularityBot


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    games: int = 40
    duels: int = 4
    answers: int = 1000
    rate: int = 150
    rounds: int = 5
    seconds: float = 5


QUICK_CONFIG = BenchmarkConfig(games=5, duels=1, answers=300, rate=50, rounds=2, seconds=3)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report(f"An answer after {config.answers} others and {config.duels} duels")
    async with MaxRateSingularityBot.run_with_games(directory / "late", config.games) as late:
        await _advance_to_late_game(late, config)
        async with MaxRateSingularityBot.run_with_games(directory / "early", config.games) as early:
            costs: dict[MaxRateSingularityBot, list[float]] = {early: [], late: []}
            for _ in range(config.rounds):
                for bot, samples in costs.items():
                    sample = await bot.measure_load(
                        bot.answer_at_rate(config.rate), 1, config.seconds
                    )
                    samples.append(sample.cpu_ms_per_answer)
        report.add_rounds("Early: CPU ms", costs[early])
        report.add_rounds("Late: CPU ms", costs[late])
        report.add_ratio("Late / early", costs[late], costs[early], at_most(1.15))
        report.add_error_metrics(late.process)
    return report


async def _advance_to_late_game(bot: MaxRateSingularityBot, config: BenchmarkConfig) -> None:
    def are_duels_complete() -> bool:
        for session in bot.sessions:
            session.allows_attacks = len(session.announced_duels) < config.duels
        return not any(session.allows_attacks or session.has_duel for session in bot.sessions)

    # All answers are correct, so the defender wins every duel on a tie and no game ends.
    for session in bot.sessions:
        session.behavior = PlayerBehavior(answer_seconds=1, accuracy=1)
    async with asyncio.TaskGroup() as group:
        for session in bot.sessions:
            group.create_task(session.play_game())
        await bot.discord.wait_until(are_duels_complete, 3600)
        group.cancel()
    answer_task = asyncio.create_task(bot.answer_at_max_rate(16))
    await bot.discord.wait_until(
        lambda: bot.sessions[0].statistics.graded_count >= config.games * config.answers, 3600
    )
    answer_task.cancel()
