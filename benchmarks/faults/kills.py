"""Kill the bot process repeatedly during play.

Kills happen at random times and at the worst ones: when an acknowledgment or a public message
reaches Discord, in a duel, at a daily quiz's answer, while a Countdown turn resolves, and during
startup. `tournament_kills` covers tournaments and seasons.
"""

import asyncio
import itertools
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import Channel, Message
from benchmarks.faults.environment import (
    CONDITION_TIMEOUT_SECONDS,
    FAST_BEHAVIOR,
    FaultTestEnvironment,
    has_open_duel_question,
)
from benchmarks.report import Report, at_least
from benchmarks.simulated_players import screen_parser
from benchmarks.simulated_players.daily_player import play_daily_quiz
from cogs.daily import routes as daily_routes
from cogs.trivia.routes import LEAVE

_KILL_TRIGGERS: list[Callable[[Message], object]] = [
    lambda message: message.ephemeral_recipient,
    screen_parser.is_duel_question,
    lambda message: daily_routes.REPORT.name in screen_parser.group_components_by_route(message),
    lambda message: not message.ephemeral_recipient and not message.data["edited_timestamp"],
]
_TURN_TRIGGER = "a turn"
_TRIGGER_TIMEOUT_SECONDS = 3


@dataclass(frozen=True)
class BenchmarkConfig:
    """The scenario's parameters; each is a command-line flag."""

    kills: int = 200
    tables: int = 8
    seats: int = 3
    campaigns: int = 3
    daily_players: int = 4
    """Members who play the daily quiz at once. A new member replaces each who finishes."""
    last_turn: int = 999
    """After the faults, a moderator ends each Countdown game that reaches this turn."""
    seed: int = 0


QUICK_CONFIG = BenchmarkConfig(
    kills=6, tables=2, seats=2, campaigns=1, daily_players=2, last_turn=2
)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report, rng = Report(f"{config.kills} kills"), random.Random(config.seed)
    kill_count = duel_kill_count = 0
    triggers = itertools.cycle([*_KILL_TRIGGERS, _TURN_TRIGGER, None])
    async with FaultTestEnvironment.create_environment(report, directory) as environment:
        for _ in range(config.tables):
            environment.start_task(
                environment.play_trivia_while(config.seats, lambda: kill_count < config.kills)
            )
        daily_channel = environment.discord.add_channel(environment.discord.add_guild())
        daily_tasks = [
            environment.start_task(
                _play_daily_while(
                    environment, daily_channel, rng, lambda: kill_count < config.kills
                )
            )
            for _ in range(config.daily_players)
        ]
        await environment.wait_until(
            "a duel", lambda: any(map(has_open_duel_question, environment.trivia_sessions))
        )
        while kill_count < config.kills:
            while (
                sum(not session.is_over for session in environment.countdown_sessions)
                < config.campaigns
            ):
                environment.add_countdown_session(rng.getrandbits(32))
            if (trigger := next(triggers)) is _TURN_TRIGGER:
                await _wait_for_turn_resolution(environment, rng)
            duel_kill_count += await _kill_on_trigger(
                environment, trigger if callable(trigger) else None
            )
            kill_count += 1
            environment.record_unsaved_moves()
            with environment.record_outage():
                if kill_count % 10 == 3 and kill_count < config.kills:
                    environment.bot.spawn_process()
                    await asyncio.sleep(rng.uniform(0, 1.5))
                    environment.bot.kill()
                    kill_count += 1
                await environment.bot.start()
            await asyncio.sleep(rng.uniform(0, 3))
        await environment.finish_all_games(config.last_turn)
        await asyncio.wait(daily_tasks, timeout=CONDITION_TIMEOUT_SECONDS)
        attempts = environment.inspector.fetch_rows(
            "SELECT game_id, correct_count FROM daily_attempts"
        )
        report.add_metric("Daily quizzes played", len(attempts), at_least(config.daily_players))
        environment.require_none(
            "Of those, not finished",
            (f"game {game_id}" for game_id, score in attempts if score is None),
        )
        report.add_metric("Kills during a duel", duel_kill_count, at_least(1))
        environment.check_invariants()
        environment.check_game_endings()
        # A lobby is an interaction response, for which Discord accepts no nonce.
        duplicates = environment.checker.find_duplicate_posts()
        lobbies = [
            subject for subject in duplicates if screen_parser.get_route_name(subject) == LEAVE.name
        ]
        report.add_metric("Lobbies posted again", len(lobbies))
        environment.require_none("Other messages posted twice", set(duplicates) - set(lobbies))
    return report


async def _play_daily_while(
    environment: FaultTestEnvironment,
    channel: Channel,
    rng: random.Random,
    condition: Callable[[], bool],
) -> None:
    """Have one new member after another play the daily quiz while `condition()` is true."""
    assert channel.guild
    while condition():
        client = environment.discord.add_user("Member", channel.guild)
        await play_daily_quiz(client, channel, rng, FAST_BEHAVIOR.answer_seconds)


async def _wait_for_turn_resolution(environment: FaultTestEnvironment, rng: random.Random) -> None:
    """Sleep until just after the next deadline, when a turn is being resolved and saved."""
    now = time.time()
    deadlines = [
        due for session in environment.countdown_sessions if (due := session.deadline or 0) > now
    ]
    await asyncio.sleep(min(deadlines, default=now) - now + rng.uniform(0, 0.05))


async def _kill_on_trigger(
    environment: FaultTestEnvironment, trigger: Callable[[Message], object] | None
) -> bool:
    """Kill the bot during the request that matches `trigger`; return True if in a duel."""

    def kill_if_triggered(message: Message) -> None:
        if trigger and trigger(message):
            environment.bot.kill()

    remove_listener = environment.discord.add_message_listener(None, kill_if_triggered)
    with suppress(TimeoutError):
        await environment.discord.wait_until(
            lambda: not environment.bot.is_running, _TRIGGER_TIMEOUT_SECONDS if trigger else 0
        )
    remove_listener()
    environment.bot.kill()
    return any(session.has_duel for session in environment.trivia_sessions)
