"""One server imports files that expand past every limit, while another imports a quiz."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median

import psutil

from benchmarks.databases import DatabaseConfig, provide_database
from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Limits, Permission, Upload
from benchmarks.faults.environment import CONDITION_TIMEOUT_SECONDS
from benchmarks.hostile_files import list_costly_files, list_hostile_files
from benchmarks.question_files import generate_csv
from benchmarks.report import Report, at_least, at_most
from bot.core.worker_process import MAX_CPU_SECONDS

_MAX_CPU_SECONDS = 10
_MAX_MEMORY_MIB = 600
_SAMPLE_INTERVAL_SECONDS = 0.02
_QUIZ = generate_csv(30)


@dataclass(frozen=True)
class BenchmarkConfig(DatabaseConfig):
    """The scenario's parameters; each is a command-line flag."""

    elements: int = 20_000_000
    """The number of XML elements with which a part is padded."""
    costly_files: int = 3
    """How many of the files that only the worker's own limits stop are sent."""


QUICK_CONFIG = BenchmarkConfig(elements=400_000, costly_files=0)


class _WorkerMonitor:
    """Samples the CPU time and resident memory of the bot's child processes."""

    def __init__(self, bot_process: psutil.Process) -> None:
        self._bot_process = bot_process
        self.cpu_seconds_by_process: dict[int, float] = {}
        self.peak_mib = 0.0

    def take_sample(self) -> float:
        """Return the CPU seconds of all child processes so far."""
        for child in self._bot_process.children():
            with suppress(psutil.NoSuchProcess):
                self.cpu_seconds_by_process[child.pid] = sum(child.cpu_times()[:2])
                self.peak_mib = max(self.peak_mib, child.memory_info().rss / 2**20)
        return sum(self.cpu_seconds_by_process.values())

    async def sample_periodically(self) -> None:
        for _ in count():
            self.take_sample()
            await asyncio.sleep(_SAMPLE_INTERVAL_SECONDS)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    hostile_files = list_hostile_files(config.elements) | {
        name: (build_file, MAX_CPU_SECONDS)
        for name, build_file in islice(list_costly_files().items(), config.costly_files)
    }
    report = Report(f"{len(hostile_files)} files past the limits")
    async with (
        FakeDiscordServer(Limits(response_timeout_seconds=CONDITION_TIMEOUT_SECONDS)) as discord,
        provide_database(bot := BotProcess.for_singularity(discord, directory), config),
        bot,
        asyncio.TaskGroup() as task_group,
    ):
        monitor = _WorkerMonitor(psutil.Process(bot.pid))
        task_group.create_task(monitor.sample_periodically())
        import_file = partial(_import_file, discord)
        idle_seconds = []
        busy_seconds, cpu_seconds, unnamed_limits, failed_imports = [], [], [], []
        for name, (build_file, limit) in hostile_files.items():
            data = await asyncio.to_thread(build_file)
            # Starts both workers, as a refusal may end one, so that no time includes their start.
            await asyncio.gather(import_file(_QUIZ), import_file(_QUIZ))
            idle_seconds.append((await import_file(_QUIZ))[1])
            start_cpu_seconds = monitor.take_sample()
            (refusal, _), (preview, seconds) = await asyncio.gather(
                import_file(data), import_file(_QUIZ)
            )
            cpu_seconds.append(monitor.take_sample() - start_cpu_seconds)
            busy_seconds.append(seconds)
            report.notes.append(
                f"{name}: {len(data) / 1000:.0f} kB, {cpu_seconds[-1]:.1f} s of CPU"
            )
            if f"more than {limit} " not in refusal:
                unnamed_limits.append(f"{name}: {refusal}")
            if "30 questions" not in preview:
                failed_imports.append(f"{name}: {preview}")
        task_group.cancel()
    report.require_none("Refusals that do not name the limit", unnamed_limits)
    report.require_none("Failed imports of the other server", failed_imports)
    report.add_metric("Most CPU for a refusal, s", max(cpu_seconds), at_most(_MAX_CPU_SECONDS))
    report.add_metric(
        "Peak memory of a worker, MiB", monitor.peak_mib, at_least(1), at_most(_MAX_MEMORY_MIB)
    )
    report.add_metric(
        "The other server's import time, against idle",
        median(busy_seconds) / median(idle_seconds),
        at_most(2, required=config.elements > QUICK_CONFIG.elements),
    )
    return report


async def _import_file(discord: FakeDiscordServer, data: bytes) -> tuple[str, float]:
    """Return (the text of the bot's reply to importing `data`, the seconds that it took)."""
    # Each import has its own host, who stays within the limit on a member's uploads.
    channel = discord.add_channel(guild := discord.add_guild())
    host = discord.add_user("Host", guild, permissions=Permission.MANAGE_GUILD)
    start = time.perf_counter()
    interaction = await host.run_slash_command(
        channel, "questions import", file=Upload("quiz", data)
    )
    await discord.wait_until(lambda: interaction.message.text, CONDITION_TIMEOUT_SECONDS)
    return interaction.message.text, time.perf_counter() - start
