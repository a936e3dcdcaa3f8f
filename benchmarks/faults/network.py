"""Play through gateway drops, outages, a suspended process, 429s, 5xx, resets and latency."""

import asyncio
import itertools
import math
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.fake_discord import Fault
from benchmarks.faults.environment import FaultTestEnvironment, has_open_duel_question
from benchmarks.report import Report, at_least
from bot.games.live_message import MAX_LAG_SECONDS


@dataclass(frozen=True)
class BenchmarkConfig:
    """The scenario's parameters; each is a command-line flag."""

    interruptions: int = 18
    tables: int = 8
    seats: int = 3
    spoilt: float = 0.1
    """The fraction of requests that fail or are slow, throughout the run."""
    duel_seconds: int = 20
    last_turn: int = 999
    """After the faults, a moderator ends each Countdown game that reaches this turn."""
    seed: int = 0


QUICK_CONFIG = BenchmarkConfig(
    interruptions=4, tables=3, seats=2, last_turn=2, spoilt=0.05, duel_seconds=7
)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report = Report(f"Network faults in {config.spoilt:.0%} of requests")
    is_injecting = True
    async with FaultTestEnvironment.create_environment(report, directory) as environment:
        faults, call_log = environment.discord.faults, environment.discord.call_log
        faults.rng, faults.latency = random.Random(config.seed), 0.03
        faults.add_random_faults(config.spoilt)
        for _ in range(config.tables):
            environment.start_task(
                environment.play_trivia_while(
                    config.seats, lambda: is_injecting, duel_seconds=config.duel_seconds
                )
            )
        environment.add_countdown_session(config.seed)
        for interrupt in itertools.islice(itertools.cycle(_INTERRUPTIONS), config.interruptions):
            await environment.wait_until(
                "a duel", lambda: any(map(has_open_duel_question, environment.trivia_sessions))
            )
            with environment.record_outage():
                await interrupt(environment, config.duel_seconds + 1)
                await environment.wait_until(
                    "a reconnection", lambda: environment.discord.gateway.connected_shards
                )
        is_injecting = False
        await environment.finish_all_games(config.last_turn)
        report.add_metric("Faults injected", call_log.injected_fault_count, at_least(1))
        report.add_metric("Sessions resumed", call_log.resume_count, at_least(1))
        report.add_metric("New sessions", call_log.identify_count - 1, at_least(1))
        environment.check_invariants()
        environment.check_game_endings()
        environment.require_none(
            "Messages posted twice", environment.checker.find_duplicate_posts()
        )
    return report


async def _drop_connections(environment: FaultTestEnvironment, _seconds: float) -> None:
    environment.discord.gateway.drop_connections()


async def _request_reconnect(environment: FaultTestEnvironment, _seconds: float) -> None:
    call_log = environment.discord.call_log
    session_count = call_log.resume_count + call_log.identify_count
    environment.discord.gateway.request_reconnect()
    await environment.wait_until(
        "a new connection", lambda: call_log.resume_count + call_log.identify_count > session_count
    )


async def _disable_gateway(environment: FaultTestEnvironment, seconds: float) -> None:
    gateway = environment.discord.gateway
    gateway.is_down = True
    gateway.drop_connections(resumable=False)
    await asyncio.sleep(seconds)
    gateway.is_down = False


async def _stall_gateway(environment: FaultTestEnvironment, _seconds: float) -> None:
    await environment.discord.gateway.stall_connections()


async def _fail_all_requests(environment: FaultTestEnvironment, seconds: float) -> None:
    pending = environment.discord.faults.pending
    pending.insert(0, fault := Fault("reset", times=math.inf))
    await asyncio.sleep(seconds)
    pending.remove(fault)


async def _suspend_process(environment: FaultTestEnvironment, seconds: float) -> None:
    """Simulate a laptop's sleep or a virtual machine's migration."""
    process = psutil.Process(environment.bot.pid)
    process.suspend()
    # A shorter suspension could end just after a deadline, which the bot treats as lag.
    await asyncio.sleep(seconds + MAX_LAG_SECONDS)
    process.resume()


_INTERRUPTIONS: list[Callable[[FaultTestEnvironment, float], Awaitable[None]]] = [
    _drop_connections,
    _request_reconnect,
    _fail_all_requests,
    _disable_gateway,
    _suspend_process,
    _stall_gateway,
]
