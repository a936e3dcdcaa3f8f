"""Many concurrent eight-player games, within Discord's rate limits.

Each player answers about every 8 s with 70% accuracy, attacks, duels and suggests. A finished game
is replaced. Games start gradually during the ramp, and measurement starts after it.
"""

import asyncio
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Limits
from benchmarks.faults.database_inspector import DatabaseInspector
from benchmarks.report import Report, at_least, at_most, compute_percentile
from benchmarks.simulated_players import (
    PlayerBehavior,
    PlayStatistics,
    TriviaSession,
    screen_parser,
)
from benchmarks.speed.duel_watch import DuelWatch
from questions.files import parse_questions

LIGHT_LOAD_GAME_COUNT = 20
REQUIRED_GAME_COUNT = 500


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    games: int = REQUIRED_GAME_COUNT
    seconds: float = 17 * 60
    ramp: float = 60
    pace: float = 8
    latency: float = 0
    """Round-trip time to Discord, in seconds."""
    question_file: str = ""
    """A file added to the bundled bank, such as an Open Trivia Database export."""
    shared_edit_limit: int = 0
    """1 makes edits on interaction tokens count toward a channel's 30 follow-ups a minute."""


QUICK_CONFIG = BenchmarkConfig(games=10, seconds=40, ramp=3, pace=3)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report, statistics = Report(f"{config.games} full games at once"), PlayStatistics()
    async with FakeDiscordServer(
        Limits(shared_edit_limit=bool(config.shared_edit_limit))
    ) as discord:
        duel_watch = DuelWatch(discord)
        discord.faults.latency = config.latency
        sessions = [
            TriviaSession(discord, PlayerBehavior(config.pace), statistics)
            for _ in range(config.games)
        ]
        async with BotProcess.for_singularity(
            discord, directory, **_load_question_file(config)
        ) as bot:
            async with asyncio.TaskGroup() as group:
                for index, session in enumerate(sessions):
                    group.create_task(session.play_forever(config.ramp * index / config.games))
                await asyncio.sleep(config.ramp)
                await _measure_resources(report, bot, statistics, config)
                group.cancel()
            for session in sessions:
                session.lag_tracker.record_lag()
            _add_latency_metrics(report, statistics)
            lag_targets = [at_most(3, required=config.games <= LIGHT_LOAD_GAME_COUNT), at_most(8)]
            report.add_metric("Board lag: median s", compute_percentile(statistics.board_lags, 0.5))
            report.add_metric(
                "Board lag: most s", compute_percentile(statistics.board_lags, 1), *lag_targets
            )
            duel_watch.add_results(report, DatabaseInspector(bot.database_path))
            await _add_duel_metrics(report, bot, statistics)
            kb_per_game = (
                bot.database_path.stat().st_size
                / 1000
                / (config.games + statistics.ended_game_count)
            )
            report.add_metric("Database kB for each game begun", kb_per_game)
            report.add_metric(
                "Global 429s", discord.call_log.count_rate_limited("global"), at_most(0)
            )
            report.add_metric("Shared 429s", discord.call_log.count_rate_limited("shared"))
            report.add_metric(
                "Questions not found in the bank", statistics.unknown_question_count, at_most(0)
            )
            report.add_error_metrics(bot)
            report.notes.append(f"Calls: {dict(discord.call_log.calls.most_common())}")
            report.notes += [
                f"Notice shown {count} times: {text}"
                for text, count in statistics.notices.most_common(5)
            ]
    return report


def _load_question_file(config: BenchmarkConfig) -> dict[str, str]:
    """Add the file's answers to the answer key, and return the bot's setting for the file."""
    if not config.question_file:
        return {}
    path = Path(config.question_file).resolve()
    for question in parse_questions(path.read_bytes(), path.name).questions:
        screen_parser.add_known_answer(question.original.text, question.original.options[0])
    return {"QUESTION_FILES": str(path)}


async def _measure_resources(
    report: Report, bot: BotProcess, statistics: PlayStatistics, config: BenchmarkConfig
) -> None:
    call_log, seconds = bot.discord.call_log, config.seconds
    start_request_count = call_log.calls.total()
    interaction_count, start_calls = statistics.interaction_count, call_log.bot_token_calls
    start_time, cpu, own_cpu = time.monotonic(), bot.cpu_seconds, time.process_time()
    memory, lags = [], []
    while time.monotonic() - start_time < seconds:
        due = time.monotonic() + 0.1
        await asyncio.sleep(0.1)
        lags.append(time.monotonic() - due)
        memory.append(bot.memory_mib)
    interaction_count, cpu = statistics.interaction_count - interaction_count, bot.cpu_seconds - cpu
    report.add_metric("Interactions a second", interaction_count / seconds)
    request_count = call_log.calls.total() - start_request_count
    report.add_metric("Calls for each interaction", request_count / interaction_count, at_most(1.4))
    report.add_metric("CPU ms for each interaction", 1000 * cpu / interaction_count)
    report.add_metric("Share of a core: the bot", cpu / seconds)
    report.add_metric(
        "Share of a core: fake server, players", (time.process_time() - own_cpu) / seconds
    )
    report.add_metric("Fake server lag: p99 ms", 1000 * compute_percentile(lags, 0.99))
    report.add_metric(
        "Peak memory MiB", max(memory), at_most(150 if config.games <= REQUIRED_GAME_COUNT else 250)
    )
    tenths = (memory[len(memory) * tenth // 10 - 1] for tenth in range(1, 11))
    report.notes.append("MiB after each tenth: " + " ".join(f"{mib:.0f}" for mib in tenths))
    report.add_metric(
        "Bot-token calls a second", (call_log.bot_token_calls - start_calls) / seconds
    )


def _add_latency_metrics(report: Report, statistics: PlayStatistics) -> None:
    latencies = [latency for route in statistics.latencies.values() for latency in route]
    report.add_metric("Response latency: median ms", 1000 * compute_percentile(latencies, 0.5))
    report.add_metric(
        "Response latency: p99 ms", 1000 * compute_percentile(latencies, 0.99), at_most(100)
    )
    report.add_metric(
        "Response latency: most ms", 1000 * compute_percentile(latencies, 1), at_most(3000)
    )
    for route, samples in sorted(statistics.latencies.items()):
        median, p99 = (1000 * compute_percentile(samples, fraction) for fraction in (0.5, 0.99))
        report.notes.append(
            f"{route:16} {len(samples):8,} presses, ms: {median:.1f} / p99 {p99:.1f}"
        )


async def _add_duel_metrics(report: Report, bot: BotProcess, statistics: PlayStatistics) -> None:
    """Count duels in the database, so that one that was never posted is included."""
    with closing(sqlite3.connect(bot.database_path)) as database:
        query = "SELECT count(*) FROM game_events WHERE type_name = 'DuelStarted'"
        await asyncio.sleep(5)  # for the last attacks to be saved and posted
        (duel_count,) = database.execute(query).fetchone()
    mention_count = len({ping.message for ping in bot.discord.call_log.pings if ping.notifies})
    report.add_metric("Games ended", statistics.ended_game_count)
    report.add_metric("Duels", duel_count, at_least(1))
    # A player who is active on their panel gets no mention, so there is no minimum.
    report.add_metric("Mentions for each duel", mention_count / max(duel_count, 1), at_most(1))
