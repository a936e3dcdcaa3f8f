"""Lock the database, fill its disk, make it read-only, and corrupt one game's state."""

import asyncio
import random
import shutil
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.faults.environment import FaultTestEnvironment
from benchmarks.report import Report, at_least, at_most
from benchmarks.simulated_players import TriviaSession

StorageFault = Callable[[FaultTestEnvironment], AbstractContextManager[None]]


class FaultUnsupportedError(Exception):
    """The fault cannot be injected on this machine."""


@dataclass(frozen=True)
class BenchmarkConfig:
    """The scenario's parameters; each is a command-line flag."""

    rounds: int = 3
    tables: int = 8
    seats: int = 3
    seconds: float = 25
    """The duration of each fault, which should exceed a duel question's time limit."""
    last_turn: int = 999
    """After the faults, a moderator ends each Countdown game that reaches this turn."""
    seed: int = 0


QUICK_CONFIG = BenchmarkConfig(rounds=1, tables=2, seats=2, last_turn=2, seconds=0)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report, rng = Report("Database faults"), random.Random(config.seed)
    recovery_count = 0
    async with FaultTestEnvironment.create_environment(report, directory) as environment:
        target_session = environment.add_trivia_session(config.seats)
        target_session.allows_attacks = False
        await environment.start_trivia_game(target_session)
        environment.add_countdown_session(config.seed)
        for fault in _STORAGE_FAULTS * config.rounds:
            while (
                sum(not session.is_over for session in environment.trivia_sessions) < config.tables
            ):
                await environment.start_trivia_game(environment.add_trivia_session(config.seats))
            await asyncio.sleep(rng.uniform(0, config.seconds / 5))
            try:
                await _run_fault(environment, fault, config.seconds)
                recovery_count += 1
            except FaultUnsupportedError as reason:
                report.notes.append(f"Skipped: {reason}")
        await _corrupt_game(environment, target_session)
        target_session.allows_attacks = True
        await environment.finish_all_games(config.last_turn)
        report.add_metric("Outages reported and recovered from", recovery_count, at_least(1))
        environment.check_invariants(expected_error="its record is damaged")
        environment.check_game_endings()
        environment.require_none(
            "Messages posted twice", environment.checker.find_duplicate_posts()
        )
    return report


async def _run_fault(
    environment: FaultTestEnvironment, fault: StorageFault, seconds: float
) -> None:
    environment.statistics.notices.clear()
    with fault(environment), environment.record_outage():
        await environment.wait_until(
            "a save failure notice", lambda: _has_notice(environment, "cannot save")
        )
        await asyncio.sleep(seconds)
        environment.record_unsaved_moves()
    await _wait_for_new_move(environment)


async def _corrupt_game(environment: FaultTestEnvironment, target_session: TriviaSession) -> None:
    """Corrupt the stored state while the bot is stopped; a cached game would overwrite it."""
    game_id, inspector = target_session.game_id, environment.inspector
    with environment.record_outage():
        environment.report.add_metric(
            "Exit status when asked to stop", abs(await environment.bot.stop()), at_most(0)
        )
        [(state,)] = inspector.fetch_rows("SELECT state FROM games WHERE id = ?", game_id)
        inspector.execute_write(
            "UPDATE games SET state = ? WHERE id = ?", state[: len(state) // 2], game_id
        )
        await environment.bot.start()
    await environment.wait_until(
        "a corruption notice", lambda: _has_notice(environment, "cannot be read")
    )
    await environment.start_trivia_game(environment.add_trivia_session(2))
    await _wait_for_new_move(environment)
    inspector.execute_write("UPDATE games SET state = ? WHERE id = ?", state, game_id)


async def _wait_for_new_move(environment: FaultTestEnvironment) -> None:
    initial_count = environment.checker.acknowledged_count
    await environment.wait_until(
        "a new move", lambda: environment.checker.acknowledged_count > initial_count
    )


def _has_notice(environment: FaultTestEnvironment, text: str) -> bool:
    return any(text in notice for notice in environment.statistics.notices)


@contextmanager
def _lock_database(environment: FaultTestEnvironment) -> Iterator[None]:
    with closing(sqlite3.connect(environment.bot.database_path, timeout=30)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def _simulate_full_disk(environment: FaultTestEnvironment) -> Iterator[None]:
    """Limit the process's file size to a value that only its log stays under."""
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        raise FaultUnsupportedError(
            "a full disk, since a running process cannot be given a file-size limit"
        )
    process = psutil.Process(environment.bot.pid)
    soft, hard = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (len(environment.bot.log.encode()) + 150_000, hard))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))


@contextmanager
def _make_read_only(environment: FaultTestEnvironment) -> Iterator[None]:
    """Set the immutable flag, which, unlike the file mode, also affects open files."""
    files = [f"{environment.bot.database_path}{suffix}" for suffix in ("", "-wal")]
    if not shutil.which("chattr"):
        raise FaultUnsupportedError("a read-only database, since there is no chattr")
    try:
        if subprocess.run(["chattr", "+i", *files], capture_output=True).returncode:
            raise FaultUnsupportedError("a read-only database, since chattr +i is not allowed here")
        if _ignores_immutable_flag(environment.bot.directory / "probe"):
            raise FaultUnsupportedError(
                "a read-only database, since open files here ignore chattr +i"
            )
        yield
    finally:
        subprocess.run(["chattr", "-i", *files], capture_output=True)


def _ignores_immutable_flag(path: Path) -> bool:
    with path.open("wb", 0) as probe:
        subprocess.run(["chattr", "+i", path], check=True)
        try:
            return bool(probe.write(b"."))
        except PermissionError:
            return False
        finally:
            subprocess.run(["chattr", "-i", path], check=True)


_STORAGE_FAULTS: list[StorageFault] = [_lock_database, _simulate_full_disk, _make_read_only]
