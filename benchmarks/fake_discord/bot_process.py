"""Runs a bot as a child process that can be killed and restarted."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import psutil

from benchmarks.fake_discord.server import FakeDiscordServer

PROJECT_ROOT = Path(__file__).parents[2]
_INHERITED_VARIABLES = ("PATH", "LANG", "SYSTEMROOT", "LD_LIBRARY_PATH")
_CPUCLOCK_SCHED = 2
"""With the process ID, it forms the clock ID that `clock_getcpuclockid` returns on Linux."""


class BotProcess:
    """A bot process. `directory` is its working directory and HOME, to isolate its settings."""

    def __init__(
        self,
        discord: FakeDiscordServer,
        directory: Path,
        command: Sequence[str],
        settings: Mapping[str, str] | None = None,
    ) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        self.discord = discord
        self.directory = directory
        self.command = command
        self.environment = {
            name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ
        } | {
            "HOME": str(directory),
            "PYTHONPATH": str(PROJECT_ROOT),
            "DISCORD_TOKEN": discord.token,
            "DISCORD_API_URL": discord.api_url,
            "DISCORD_GATEWAY_URL": discord.gateway_url,
            "DATABASE_URL": f"sqlite:///{self.database_path}",
            **(settings or {}),
            "OPENTDB_SYNC": "false",
        }
        self._log_path = directory / "bot.log"
        self._child: subprocess.Popen[bytes] | None = None

    @classmethod
    def for_singularity(cls, discord: FakeDiscordServer, directory: Path, **settings: str) -> Self:
        """Create a `BotProcess` that runs this project's bot with the environment `settings`."""
        return cls(discord, directory, [sys.executable, "-m", "bot", "run"], settings)

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self.kill()

    @property
    def database_path(self) -> Path:
        """The path of the bot's SQLite file."""
        return self.directory / "bot.db"

    @property
    def log(self) -> str:
        """The output of the process over all its runs."""
        return self._log_path.read_text(encoding="utf-8")

    @property
    def is_running(self) -> bool:
        """Whether the process has started and not exited."""
        return self._child is not None and self._child.poll() is None

    @property
    def cpu_seconds(self) -> float:
        """User and system time of all its threads, since it was last started."""
        if sys.platform == "linux":
            # The process's CPU-time clock counts nanoseconds, whereas /proc counts 10 ms ticks.
            return time.clock_gettime(~self.pid << 3 | _CPUCLOCK_SCHED)
        times = self._psutil_process.cpu_times()
        return times.user + times.system

    @property
    def memory_mib(self) -> float:
        """The resident set size of the process."""
        return self._psutil_process.memory_info().rss / 2**20

    def spawn_process(self) -> None:
        """Start the process without waiting for it."""
        with self._log_path.open("ab") as log:
            self._child = subprocess.Popen(
                self.command,
                cwd=self.directory,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.pid = self._child.pid
        self._psutil_process = psutil.Process(self.pid)

    async def start(self, shard_count: int = 1, timeout_seconds: float = 120) -> None:
        """Start the process and wait until `shard_count` shards have identified."""
        call_log = self.discord.call_log
        expected_identifies = call_log.identify_count + shard_count
        self.spawn_process()
        try:
            await self.discord.wait_until(
                lambda: call_log.identify_count >= expected_identifies or not self.is_running,
                timeout_seconds,
            )
        except BaseException:
            self.kill()
            raise
        if not self.is_running:
            raise RuntimeError(f"The bot exited during startup:\n{self.log[-4000:]}")

    def kill(self) -> None:
        """Send SIGKILL and wait for the process to exit."""
        if self._child:
            self._child.kill()
            self._child.wait()

    async def stop(self, timeout_seconds: float = 30) -> int:
        """Send SIGTERM and return the exit code."""
        if self._child is None:
            raise RuntimeError("The bot was never started.")
        self._child.terminate()
        return await asyncio.to_thread(self._child.wait, timeout_seconds)

    async def restart(self) -> None:
        """Kill the process and start it again."""
        self.kill()
        await self.start()
