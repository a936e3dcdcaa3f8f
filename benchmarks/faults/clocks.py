"""Outages of days and wrong system clocks, while the bot runs and between its runs.

After each, a Countdown sign-up, a Countdown turn and a trivia game must have the time that they had
left before it. While Discord's clock is right, a removed guild's data must also stay.
"""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
from sqlalchemy import select

from benchmarks.databases import DatabaseConfig, fetch_rows, provide_database
from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Limits
from benchmarks.faults import shimmed_bot
from benchmarks.faults.environment import FAST_BEHAVIOR
from benchmarks.fixtures.database_seeding import insert_countdown_game
from benchmarks.report import Report, at_least, at_most
from benchmarks.simulated_players import PlayStatistics, TriviaSession
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.database.tables.games import games
from bot.database.tables.outbox import outbox_jobs
from bot.database.tables.preferences import bot_metadata, guild_settings
from bot.games.downtime_monitor import HEARTBEAT_INTERVAL_SECONDS, Heartbeat
from bot.privacy.retention import DELETE_GUILD_JOB
from bot.repositories.settings import GuildSettings, SettingsRepository
from engine.countdown.lifecycle.creation import create_game
from engine.countdown.model.commands import Join
from engine.countdown.model.enums import Domain
from engine.countdown.model.limits import DAY_SECONDS
from engine.countdown.model.settings import Settings
from engine.countdown.rules import RULES
from engine.game import Tick

_YEAR_SECONDS = 365 * DAY_SECONDS
_TIMEOUT_SECONDS = 30
_MAX_TRIVIA_TIMER_SECONDS = 180
_REMOVED_GUILD_ID = 1 << 22


class _Step(NamedTuple):
    """A change of the clocks, to offsets in seconds from the real time."""

    description: str
    system_offset: float
    discord_offset: float
    is_restart: bool


_STEPS = (
    _Step("Restarted a year ahead", _YEAR_SECONDS, 0, is_restart=True),
    _Step("Three days' outage", 3 * DAY_SECONDS, 3 * DAY_SECONDS, is_restart=True),
    _Step("Suspended for a day", 4 * DAY_SECONDS, 4 * DAY_SECONDS, is_restart=False),
    _Step("Set back an hour", 4 * DAY_SECONDS - 3600, 4 * DAY_SECONDS, is_restart=False),
    _Step("Set a year ahead", _YEAR_SECONDS, 4 * DAY_SECONDS, is_restart=False),
    # As behind a proxy that writes its own Date header.
    _Step("Both set back an hour", -3600, -3600, is_restart=False),
    _Step("Both set a year ahead", _YEAR_SECONDS, _YEAR_SECONDS, is_restart=False),
    _Step("Restarted, both corrected", 0, 0, is_restart=True),
    _Step("Restarted, both a year ahead", _YEAR_SECONDS, _YEAR_SECONDS, is_restart=True),
    _Step("Both corrected", 0, 0, is_restart=False),
)


@dataclass(frozen=True)
class BenchmarkConfig(DatabaseConfig):
    """The benchmark's parameters; each is a command-line flag."""

    steps: int = len(_STEPS)


QUICK_CONFIG = BenchmarkConfig(steps=3)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report("Outages and clock jumps")
    async with (
        FakeDiscordServer(Limits(response_timeout_seconds=_TIMEOUT_SECONDS)) as discord,
        provide_database(
            process := shimmed_bot.create_process(discord, directory), config
        ) as database,
    ):
        shimmed_bot.set_clock_offset(process, 0)
        await open_database(database)
        await _insert_countdown_games(discord, database)
        settings = SettingsRepository(database, guild_settings, GuildSettings)
        await settings.upsert_settings(_REMOVED_GUILD_ID, time_zone="UTC")
        session = TriviaSession(discord, FAST_BEHAVIOR, PlayStatistics(), seats=2)
        async with process:
            await session.start_game()
            await _wait_for_deletion_job(database)
            await _wait_for_recovery(database, 0, since=0)
            for step in _STEPS[: config.steps]:
                await _run_step(report, process, database, step)
            report.add_error_metrics(process)
    return report


async def _run_step(report: Report, process: BotProcess, database: Database, step: _Step) -> None:
    """Change the clocks as in `step`, and report the time that each game gained."""
    discord, start_time = process.discord, time.time()
    previous_deadlines = await _load_deadlines(database, discord.date_offset_seconds)
    if step.is_restart:
        process.kill()
    discord.date_offset_seconds = step.discord_offset
    shimmed_bot.set_clock_offset(process, step.system_offset)
    if step.is_restart:
        await process.start()
    await _wait_for_recovery(database, step.discord_offset, since=start_time)
    # A game also gets back the real duration of the step.
    tolerance = round(time.time() - start_time + HEARTBEAT_INTERVAL_SECONDS + 1)
    deadlines = await _load_deadlines(database, step.discord_offset)
    for name, before, after in zip(
        ("sign-up", "turn", "trivia"), previous_deadlines, deadlines, strict=True
    ):
        # Trivia gets back all the time since its last command.
        max_gain = _MAX_TRIVIA_TIMER_SECONDS if name == "trivia" else tolerance
        report.add_metric(
            f"{step.description}: {name} gained s", after - before, at_least(-1), at_most(max_gain)
        )
    if step.system_offset != step.discord_offset:
        rows = await fetch_rows(
            database, select(guild_settings).filter_by(guild_id=_REMOVED_GUILD_ID)
        )
        report.add_metric(f"{step.description}: removed guilds kept", len(rows), at_least(1))


async def _load_deadlines(database: Database, offset: float) -> list[float]:
    """Return each game's deadline in real time, or 0 if it has ended."""
    rows = await fetch_rows(database, select(games.c.deadline).order_by(games.c.id))
    return [row.deadline - offset if row.deadline else 0 for row in rows]


async def _wait_for_deletion_job(database: Database) -> None:
    """Wait until the bot has scheduled the deletion of the removed guild."""
    query = select(outbox_jobs).filter_by(kind=DELETE_GUILD_JOB)
    async with asyncio.timeout(_TIMEOUT_SECONDS):
        while not await fetch_rows(database, query):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def _wait_for_recovery(database: Database, offset: float, since: float) -> None:
    """Wait for a heartbeat after the real time `since`, with every game on the clock `offset`."""
    query = select(bot_metadata.c.value).where(bot_metadata.c.name.startswith("heartbeat"))
    async with asyncio.timeout(_TIMEOUT_SECONDS):
        while not any(  # noqa: ASYNC110
            since < msgspec.json.decode(row.value, type=Heartbeat).running_at - offset < time.time()
            for row in await fetch_rows(database, query)
        ):
            await asyncio.sleep(0.05)


async def _insert_countdown_games(discord: FakeDiscordServer, database: Database) -> None:
    """Insert a game in sign-up and one in its first turn, each due in two days."""
    now = time.time()
    for tick_count in (0, 2):
        state = create_game(Settings(start_at=now + DAY_SECONDS), seed=1, now=now)
        for name in ("Alpha", "Beta"):
            RULES.apply(state, Join(name=name, domain=Domain.COM), now)
        for _ in range(tick_count):
            state.board.due = now
            RULES.apply(state, Tick(), now)
        channel = discord.add_channel(discord.add_guild())
        await insert_countdown_game(database, state, channel, [1, 2], now + 2 * DAY_SECONDS)
