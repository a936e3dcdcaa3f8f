"""Times the operator's commands against the fake Discord and a fake Open Trivia Database."""

import asyncio
import os
import subprocess
import sys
import time
from collections import defaultdict

from benchmarks.fake_discord import BotProcess
from benchmarks.fake_opentdb import CATEGORY_IDS, FakeOpenTDB, generate_results
from benchmarks.question_files import generate_csv
from benchmarks.speed.controls.guild_data import BenchmarkConfig
from benchmarks.speed.controls.ui_crawler import Timing

_REPEATED_COMMANDS = (
    "--help",
    "setup",
    "doctor",
    "backup copy.jsonl.gz --overwrite",
    "restore copy.jsonl.gz --overwrite",
    "questions check quiz.csv",
    "questions export --source bundled",
    "simulate trivia --games 1",
    "simulate countdown --games 1",
)
_SYNC_COMMAND = "questions sync"
"""It runs once, because a repetition would have nothing to download."""


async def time_cli_commands(bot: BotProcess, config: BenchmarkConfig) -> dict[str, list[Timing]]:
    """Run each command in the directory of the stopped `bot`; return the timings by command."""
    (bot.directory / "quiz.csv").write_bytes(generate_csv(config.rows))
    category_size = config.downloads // len(CATEGORY_IDS)
    results = [result for name in CATEGORY_IDS for result in generate_results(name, category_size)]
    timings = defaultdict(list)
    async with FakeOpenTDB(results).run_server() as opentdb:
        # The real API's five seconds between requests would hide the command's own time.
        environment = bot.environment | {"OPENTDB_URL": opentdb.url, "OPENTDB_INTERVAL": "0.001"}
        for line in (*_REPEATED_COMMANDS * config.rounds, _SYNC_COMMAND):
            timing = await asyncio.to_thread(_time_command, bot, line, environment)
            timings[f"singularity {line}"].append(timing)
    return timings


def _time_command(bot: BotProcess, line: str, environment: dict[str, str]) -> Timing:
    start_time, start_cpu_seconds = time.monotonic(), _get_children_cpu_seconds()
    process = subprocess.run(
        [sys.executable, "-m", "bot", *line.split()],
        cwd=bot.directory,
        env=environment,
        input=bot.discord.token,  # Only `setup` reads it.
        capture_output=True,
        text=True,
    )
    if process.returncode:
        raise RuntimeError(f"`{line}` failed:\n{process.stdout[-2000:]}{process.stderr[-2000:]}")
    return Timing(time.monotonic() - start_time, _get_children_cpu_seconds() - start_cpu_seconds)


def _get_children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
