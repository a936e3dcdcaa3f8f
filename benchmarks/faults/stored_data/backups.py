"""Back up and restore a large database, and interrupt a backup with each signal."""

import random
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.databases import DatabaseConfig, connect_to_database, provide_database
from benchmarks.fake_discord import BotProcess, FakeDiscordServer
from benchmarks.faults.stored_data.helpers import (
    CLI_COMMAND,
    run_command,
    start_command,
    wait_for_open_file,
)
from benchmarks.report import Report, at_most
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.database.tables.games import game_events, game_static_data, games

MAX_MEMORY_MIB = 150
_STATE_BYTES = 200_000
_BLOB_BYTES = 8 * 2**20
_EVENTS_PER_GAME = 300
# A process's peak memory starts from that of its parent, so the parent must be small.
_MEASURE_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
"""


@dataclass(frozen=True)
class BenchmarkConfig(DatabaseConfig):
    """The scenario's parameters; each is a command-line flag."""

    games: int = 1500
    """Synthetic games, each with a 200 kB state and 300 events."""
    blobs: int = 25
    """How many of them also have a binary value of 8 MiB."""
    signals: str = "SIGKILL,SIGTERM,SIGINT"


QUICK_CONFIG = BenchmarkConfig(games=60, blobs=5, signals="SIGKILL,SIGTERM")


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report = Report("Backup and restore")
    (output_directory := directory / "backups").mkdir()
    path = output_directory / "backup.jsonl.gz"
    async with (
        FakeDiscordServer() as discord,
        provide_database(bot := BotProcess.for_singularity(discord, directory), config) as database,
    ):
        await open_database(database)
        await _insert_games(database, config)
        expected_bytes = await _count_blob_bytes(database)
        for name in config.signals.split(","):
            process = await start_command(bot, *CLI_COMMAND, "backup", path)
            await wait_for_open_file(process, output_directory)
            process.send_signal(signal.Signals[name])
            await process.communicate()
            report.add_metric(
                f"Files left by {name}", len(list(output_directory.iterdir())), at_most(0)
            )
        await _measure_command(report, bot, "backup", path, "--overwrite")
        report.add_metric("Backup file, MiB", path.stat().st_size / 2**20)
        await _measure_command(report, bot, "restore", path, "--overwrite")
        async with connect_to_database(bot) as restored_database:
            lost_bytes = expected_bytes - await _count_blob_bytes(restored_database)
    report.add_metric("Binary bytes lost", abs(lost_bytes), at_most(0))
    return report


async def _insert_games(database: Database, config: BenchmarkConfig) -> None:
    rng = random.Random(0)
    game = {"kind": "synthetic", "guild_id": 1, "channel_id": 1, "language": "en", "version": 1}
    game |= {"created_at": 0, "format_version": 1}
    for index in range(config.games):
        async with database.begin_transaction() as connection:
            game_id = await connection.scalar(
                games.insert().returning(games.c.id),
                game | {"state": rng.randbytes(_STATE_BYTES // 2).hex()},
            )
            event = {"game_id": game_id, "event_index": 0, "created_at": 0, "data": "x" * 100}
            await connection.execute(
                game_events.insert(),
                [event | {"version": version} for version in range(_EVENTS_PER_GAME)],
            )
            blob = rng.randbytes(_BLOB_BYTES if index >= config.games - config.blobs else 16)
            await connection.execute(
                game_static_data.insert(), {"game_id": game_id, "data": "{}", "digests": blob}
            )


async def _count_blob_bytes(database: Database) -> int:
    async with database.open_connection() as connection:
        query = select(func.sum(func.length(game_static_data.c.digests)))
        return int(await connection.scalar(query) or 0)


async def _measure_command(report: Report, bot: BotProcess, name: str, *arguments: object) -> None:
    output = await run_command(
        bot, sys.executable, "-c", _MEASURE_SCRIPT, *CLI_COMMAND, name, *arguments
    )
    memory_mib, cpu_seconds = map(float, output.splitlines()[-1].split())
    report.add_metric(f"{name}: peak memory, MiB", memory_mib, at_most(MAX_MEMORY_MIB))
    report.add_metric(f"{name}: CPU, s", cpu_seconds)
