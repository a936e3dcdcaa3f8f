"""Start a full tournament with rate limits on, and time its first questions and its clicks.

The channel has no threads yet, and the host starts early, so none was prepared.
"""

import asyncio
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.faults.environment import CONDITION_TIMEOUT_SECONDS, FaultTestEnvironment
from benchmarks.report import Report, at_least, at_most, compute_percentile
from benchmarks.simulated_players import PlayerBehavior
from benchmarks.simulated_players.night_session import NightSession


@dataclass(frozen=True)
class BenchmarkConfig:
    """The scenario's parameters; each is a command-line flag."""

    players: int = 128
    seconds: float = 150
    """How long to play after every player has had a question."""
    answer_seconds: float = 8


QUICK_CONFIG = BenchmarkConfig(players=12, seconds=1, answer_seconds=0.5)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report = Report(f"A tournament of {config.players}")
    async with FaultTestEnvironment.create_environment(report, directory) as environment:
        discord, behavior = environment.discord, PlayerBehavior(config.answer_seconds)
        night = NightSession(discord, behavior, config.players, environment.start_task)
        await night.announce_night()
        card, game_id = await night.fill_night(CONDITION_TIMEOUT_SECONDS)
        started_at, start_cpu_seconds = time.monotonic(), environment.bot.cpu_seconds
        await night.start_night(card, game_id)
        with suppress(TimeoutError):
            await discord.wait_until(lambda: len(night.first_question_times) == config.players, 90)
        report.add_metric(
            "CPU seconds of the start", environment.bot.cpu_seconds - start_cpu_seconds
        )
        await asyncio.sleep(config.seconds)

        boards = [table.board for table in night.tables.values() if table.board]
        last_board_at = max((board.created_at for board in boards), default=math.inf)
        report.add_metric("Seconds until the last mention", last_board_at - started_at)
        last_question_at = max(
            night.first_question_times.get(user.user.id, math.inf) for user in night.users
        )
        report.add_metric(
            "Seconds until every player has a question", last_question_at - started_at, at_most(30)
        )
        report.add_metric(
            "Tables outside a thread",
            sum(board.channel is night.channel for board in boards),
            at_most(0),
        )
        report.add_metric("Duels shown", sum(len(table.arenas) for table in night.tables.values()))
        latencies = [value for values in night.statistics.latencies.values() for value in values]
        report.add_metric("Clicks", len(latencies), at_least(2 * config.players))
        report.add_metric("Response time, p99 (s)", compute_percentile(latencies, 0.99))
        report.add_metric("Response time, maximum (s)", max(latencies), at_most(3))
        report.add_error_metrics(environment.bot)
    return report
