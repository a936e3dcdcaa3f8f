"""The base class of benchmarked bots, and load generation."""

import asyncio
import random
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Limits

AnswerCallback = Callable[[], Awaitable[None]]
"""Submits one answer, and returns when the player can submit the next."""


class LoadSample(NamedTuple):
    """The answers, wall time and CPU time of one measurement."""

    answer_count: int
    seconds: float
    cpu_seconds: float

    @property
    def answers_per_second(self) -> float:
        """The throughput in wall-clock time."""
        return self.answer_count / self.seconds

    @property
    def cpu_ms_per_answer(self) -> float:
        """The bot's mean CPU time for one answer."""
        return 1000 * self.cpu_seconds / self.answer_count


class BotUnderTest(ABC):
    """A bot process with simulated players who each submit one answer at a time."""

    name: str

    def __init__(self, discord: FakeDiscordServer, directory: Path) -> None:
        self.discord = discord
        self.process = self.create_process(directory)
        self.answer_count = 0
        """The number of answers that the bot has graded and responded to."""
        self.idle_players: asyncio.Queue[AnswerCallback] = asyncio.Queue()

    @abstractmethod
    def create_process(self, directory: Path) -> BotProcess:
        """Return the process, not yet started, that runs the bot in `directory`."""

    @abstractmethod
    async def start_games(self, game_count: int) -> None:
        """Start games in separate guilds, and put their players' callbacks in `idle_players`."""

    @classmethod
    @asynccontextmanager
    async def run_with_games(cls, directory: Path, game_count: int) -> AsyncIterator[Self]:
        """Run the bot with `game_count` started games and no rate limits."""
        async with FakeDiscordServer(Limits(rates={})) as discord:
            bot = cls(discord, directory / cls.name)
            async with bot.process:
                await bot.start_games(game_count)
                yield bot

    async def measure_load(
        self, load: Coroutine[Any, Any, None], warm_up_seconds: float, seconds: float
    ) -> LoadSample:
        """Run `load`, and measure it for `seconds` after `warm_up_seconds`.

        Measuring in steady state counts the work that follows a response exactly once.
        """
        load_task = asyncio.create_task(load)
        try:
            await asyncio.sleep(warm_up_seconds)
            start_count, start_time, start_cpu = (
                self.answer_count,
                time.monotonic(),
                self.process.cpu_seconds,
            )
            await asyncio.sleep(seconds)
            if load_task.done():
                load_task.result()
            if self.answer_count == start_count:
                raise RuntimeError(f"{self.name} graded no answers:\n{self.process.log[-3000:]}")
            cpu_seconds = self.process.cpu_seconds - start_cpu
            return LoadSample(
                self.answer_count - start_count, time.monotonic() - start_time, cpu_seconds
            )
        finally:
            load_task.cancel()

    async def answer_at_rate(self, rate: float) -> None:
        """Submit `rate` answers per second as a Poisson process, regardless of latency."""
        rng, due = random.Random(0), time.monotonic()
        async with asyncio.TaskGroup() as task_group:
            while True:
                due += rng.expovariate(rate)
                await asyncio.sleep(due - time.monotonic())
                task_group.create_task(self._run_callback(await self.idle_players.get()))

    async def answer_at_max_rate(self, concurrency: int) -> None:
        """Submit answers continuously from `concurrency` workers."""

        async def run_worker() -> None:
            while True:
                await self.answer_once()

        await asyncio.gather(*(run_worker() for _ in range(concurrency)))

    async def answer_once(self) -> None:
        """Submit one answer as the next idle player."""
        await self._run_callback(await self.idle_players.get())

    async def _run_callback(self, callback: AnswerCallback) -> None:
        async def answer_and_requeue() -> None:
            await callback()
            self.idle_players.put_nowait(callback)

        # Shielded, because cancellation at the end of a round would drop the player from the queue.
        await asyncio.shield(answer_and_requeue())


async def gather_limited[T](jobs: Iterable[Awaitable[T]], concurrency: int = 8) -> list[T]:
    """Await `jobs`, at most `concurrency` at a time, and return their results in order."""
    semaphore = asyncio.Semaphore(concurrency)

    async def run_job(job: Awaitable[T]) -> T:
        async with semaphore:
            return await job

    return await asyncio.gather(*map(run_job, jobs))
