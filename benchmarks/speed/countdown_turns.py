"""Many Countdown games with the same deadline, under concurrent interactions.

Each game has six humans, three computer projects and its own guild. The games are snapshots of one
game at each turn, inserted before the bot starts. Meanwhile, players of other games open their
dashboards and request plans, and trivia players answer questions.
"""

import asyncio
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, cycle
from pathlib import Path

from sqlalchemy import select

from benchmarks.bot_under_test import gather_limited
from benchmarks.databases import DatabaseConfig, provide_database, wait_for_no_rows
from benchmarks.fake_discord import Channel, FakeDiscordServer, Message, UserClient
from benchmarks.faults import shimmed_bot
from benchmarks.fixtures.database_seeding import (
    HUMAN_PLAYER_COUNT,
    insert_countdown_game,
    simulate_turn_snapshots,
)
from benchmarks.report import Report, at_least, at_most, compute_percentile
from benchmarks.simulated_players import PlayerBehavior, PlayStatistics, TriviaSession
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.database.tables.games import games
from cogs.countdown import routes
from cogs.trivia import routes as trivia_routes
from engine.countdown.model.limits import DAY_SECONDS
from engine.countdown.model.state import CountdownState
from engine.countdown.rules import RULES

_ANSWER_INTERVAL_SECONDS = 0.1


@dataclass(frozen=True)
class BenchmarkConfig(DatabaseConfig):
    """The benchmark's parameters; each is a command-line flag."""

    games: int = 1000
    pressers: int = 5
    warning: int = 30
    """Seconds from inserting the games to their deadline, in which the bot must start."""
    idle_answers: int = 40
    """Trivia answers before the deadline, whose latency is the baseline."""
    sync_delay_ms: int = 0


QUICK_CONFIG = BenchmarkConfig(games=40, pressers=2, warning=10, idle_answers=3)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report, states = (
        Report(f"{config.games:,} Countdown games due at once"),
        simulate_turn_snapshots(),
    )
    async with (
        FakeDiscordServer() as discord,
        provide_database(
            process := shimmed_bot.create_process(discord, directory, config.sync_delay_ms),
            config,
            config.sync_delay_ms,
        ) as database,
    ):
        channels = [
            discord.add_channel(discord.add_guild()) for _ in range(config.games + config.pressers)
        ]
        active_users = {
            channel: discord.add_user("Presser", channel.guild)
            for channel in channels[config.games :]
        }
        trivia = TriviaSession(discord, PlayerBehavior(accuracy=1), PlayStatistics(), seats=2)
        await open_database(database)
        due = time.time() + config.warning
        await _insert_games(database, channels, active_users, states, due)
        due_channels = set(channels[: config.games])
        post_delays: dict[Channel, float] = {}

        def record_post(message: Message) -> None:
            if message.channel in due_channels:
                post_delays.setdefault(message.channel, time.time() - due)

        discord.add_message_listener(None, record_post)
        async with process:
            await trivia.start_game()
            answer_latencies = trivia.statistics.latencies[trivia_routes.ANSWER.name]
            await _answer_trivia(trivia, range(config.idle_answers))
            idle_latency = compute_percentile(answer_latencies, 0.5)
            answer_latencies.clear()
            if time.time() > due:
                raise RuntimeError("The bot was not ready by the deadline: raise --warning.")
            await asyncio.sleep(due - time.time())
            start_cpu, latencies = process.cpu_seconds, list[float]()
            tasks = [
                asyncio.create_task(_send_interactions(*pair, latencies))
                for pair in active_users.items()
            ]
            tasks.append(asyncio.create_task(_answer_trivia(trivia, count())))
            due_games = select(games.c.id).filter_by(kind=RULES.name, ended_at=None)
            await wait_for_no_rows(
                database, due_games.where(games.c.deadline <= due).limit(1), 600, 0.5
            )
            report.add_metric("All resolved and saved after s", time.time() - due, at_most(60))
            await discord.wait_until(lambda: len(post_delays) == config.games, 600)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            report.add_metric(
                "Last digest posted after s", max(post_delays.values()), at_most(60, required=False)
            )
            cpu_ms_per_game = 1000 * (process.cpu_seconds - start_cpu) / config.games
            report.add_metric("CPU ms for each game, interactions included", cpu_ms_per_game)
            report.add_metric("Concurrent interactions", len(latencies))
            report.add_metric(
                "Response latency, median ms", 1000 * compute_percentile(latencies, 0.5)
            )
            report.add_metric(
                "Response latency, p99 ms", 1000 * compute_percentile(latencies, 0.99)
            )
            _add_trivia_metrics(report, idle_latency, answer_latencies)
            report.add_metric("Memory, MiB", process.memory_mib)
            report.add_metric(
                "Global 429s", discord.call_log.count_rate_limited("global"), at_most(0)
            )
            report.add_error_metrics(process)
    return report


async def _insert_games(
    database: Database,
    channels: list[Channel],
    active_users: dict[Channel, UserClient],
    states: list[CountdownState],
    due: float,
) -> None:
    async def insert_game(index: int, channel: Channel, state: CountdownState) -> None:
        if channel in active_users:
            user_ids: Sequence[int] = [active_users[channel].user.id]
            state, game_due = states[len(states) * 2 // 3], due + DAY_SECONDS
        else:
            user_ids, game_due = range(100 * index + 1, 100 * index + 1 + HUMAN_PLAYER_COUNT), due
        await insert_countdown_game(database, state, channel, user_ids, game_due)

    # Concurrently, so that the inserts share the syncs of a slow PostgreSQL server.
    await gather_limited(map(insert_game, count(), channels, cycle(states)), concurrency=10)


async def _answer_trivia(session: TriviaSession, answer_numbers: Iterable[int]) -> None:
    """Answer one question for each of `answer_numbers`, with the players taking turns."""
    for _number, player in zip(answer_numbers, cycle(session.players)):
        await player.answer_question()
        await asyncio.sleep(_ANSWER_INTERVAL_SECONDS)


def _add_trivia_metrics(report: Report, idle_latency: float, latencies: list[float]) -> None:
    """Add the `latencies` of trivia answers during the turns, against the idle median."""
    median_latency = compute_percentile(latencies, 0.5)
    report.add_metric("Trivia answers meanwhile", len(latencies), at_least(1))
    report.add_metric("Trivia answer, idle median ms", 1000 * idle_latency)
    report.add_metric("Trivia answer, median ms", 1000 * median_latency)
    report.add_metric("Trivia answer, p99 ms", 1000 * compute_percentile(latencies, 0.99))
    report.add_metric(
        "Trivia answer, median against idle",
        median_latency / idle_latency,
        at_most(2, required=False),
    )


async def _send_interactions(channel: Channel, client: UserClient, latencies: list[float]) -> None:
    while True:
        response = await client.run_slash_command(channel, "countdown play")
        latencies.append(response.latency_seconds)
        await asyncio.sleep(1)
        custom_ids = response.message.enabled_components if response.has_message else ()
        if plan := next(
            (
                custom_id
                for custom_id in custom_ids
                if custom_id.startswith(routes.SUGGEST_PLAN.name)
            ),
            None,
        ):
            latencies.append((await client.click_component(response.message, plan)).latency_seconds)
        await asyncio.sleep(1)
