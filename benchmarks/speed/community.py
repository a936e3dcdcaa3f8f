"""Latency of the daily quiz's controls and of a season's table, in a small and a large guild.

The large guild has three days of attempts by every member, and one long season, inserted directly.
The same measured members play a whole quiz in both guilds, which share one bot process.
"""

import asyncio
import time
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from statistics import fmean

import discord
from sqlalchemy import delete, select, tuple_

from benchmarks.fake_discord import BotProcess, Channel, FakeDiscordServer, UserClient
from benchmarks.fake_discord.models import Message
from benchmarks.report import Report, at_most
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.database.tables.daily import daily_attempts, daily_players
from bot.database.tables.games import games
from bot.database.tables.seasons import season_nights, seasons
from bot.database.tables.tournaments import tournament_results
from bot.question_bank.packs.batching import insert_in_batches
from cogs.daily import routes
from cogs.daily.calendars import RETENTION_DAYS
from cogs.daily.leaderboards import STREAKS_KEY
from cogs.profiles.routes import GAME_LEADERBOARD, PROFILE
from engine.daily.calendar import compute_day
from engine.daily.quiz import QUESTION_COUNT
from engine.seasons.season import Season

_MAX_LATENCY_MS = 100
_WEEK_SECONDS = 7 * 86_400


@dataclass(frozen=True)
class BenchmarkConfig:
    """The size of the large guild; each field is a command-line flag."""

    members: int = 5_000
    nights: int = 52
    night_players: int = 128
    measured_members: int = 30


QUICK_CONFIG = BenchmarkConfig(members=200, nights=8, night_players=24, measured_members=2)


class _Stopwatch:
    """Collects the latency and the bot's CPU time of one guild's interactions, by label."""

    def __init__(self, process: BotProcess, channel: Channel) -> None:
        self._process = process
        self._channel = channel
        self.latencies_ms: defaultdict[str, list[float]] = defaultdict(list)
        self.cpu_times_ms: defaultdict[str, list[float]] = defaultdict(list)

    async def time_interaction(
        self, label: str, client: UserClient, name: str, message: Message | None = None
    ) -> Message:
        """Send the custom ID `name` from `message`, or else run the command `name`."""
        cpu_before, started = self._process.cpu_seconds, time.perf_counter()
        if message:
            response = await client.click_unchecked(message, name)
        else:
            response = await client.run_slash_command(self._channel, name)
        self.latencies_ms[label].append(1000 * (time.perf_counter() - started))
        self.cpu_times_ms[label].append(1000 * (self._process.cpu_seconds - cpu_before))
        if not response.message or not response.message.enabled_components:
            raise RuntimeError(f"{name} did not show a screen")
        return response.message


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report(f"{config.members:,} members a day, and a season of {config.nights} nights")
    async with FakeDiscordServer() as server:
        process = BotProcess.for_singularity(server, directory)
        small_guild, large_guild = server.add_guild(), server.add_guild()
        database = Database(f"sqlite+aiosqlite:///{process.database_path}")
        await open_database(database)
        await _insert_attempts(database, large_guild.id, config.members)
        await _insert_season(database, large_guild.id, config)
        await _insert_season(database, small_guild.id, BenchmarkConfig(24, 2, 24))
        stopwatches = {
            name: (guild, _Stopwatch(process, server.add_channel(guild)))
            for name, guild in (("small", small_guild), ("large", large_guild))
        }
        permissions = discord.Permissions(send_messages=True).value
        async with process:
            await asyncio.sleep(1)  # Let startup work finish.
            for index in range(config.measured_members):
                for guild, stopwatch in stopwatches.values():
                    client = server.add_user(f"Member {index}", guild, permissions=permissions)
                    await _delete_one_result(database, guild.id)
                    await _use_controls(stopwatch, client)
            report.add_error_metrics(process)
        await database.close()
    for label in stopwatches["large"][1].latencies_ms:
        for name, (_guild, stopwatch) in stopwatches.items():
            latencies = stopwatch.latencies_ms[label]
            report.add_rounds(f"{label}, {name}: ms", latencies, at_most(_MAX_LATENCY_MS))
            report.add_metric(f"{label}, {name}: CPU ms", fmean(stopwatch.cpu_times_ms[label]))
    return report


async def _use_controls(stopwatch: _Stopwatch, client: UserClient) -> None:
    message = await stopwatch.time_interaction("/daily", client, "daily")
    await stopwatch.time_interaction("Start", client, routes.START(), message)
    for index in range(QUESTION_COUNT):
        for label in ("Answer", "Next question" if index + 1 < QUESTION_COUNT else "Result"):
            custom_id = next(iter(message.enabled_components))
            await stopwatch.time_interaction(label, client, custom_id, message)
    for label, custom_id in (
        ("Share", next(iter(message.enabled_components))),
        ("Ranking", GAME_LEADERBOARD("daily", 0, "today")),
        ("Ranking page 400", GAME_LEADERBOARD("daily", 399, "today")),
        ("Streaks", GAME_LEADERBOARD("daily", 0, STREAKS_KEY)),
        ("Profile", PROFILE(client.user.id, "daily")),
        ("Season table, recomputed", GAME_LEADERBOARD("tournament", 0, 1)),
    ):
        await stopwatch.time_interaction(label, client, custom_id, message)
    await stopwatch.time_interaction("/season, cached", client, "season")


async def _delete_one_result(database: Database, guild_id: int) -> None:
    """Delete one of the guild's results, as an erasure does, so that its table is recomputed."""
    key = tournament_results.primary_key
    first_row = select(*key).filter_by(guild_id=guild_id).limit(1).correlate(None)
    async with database.begin_transaction() as connection:
        await connection.execute(delete(tournament_results).where(tuple_(*key).in_(first_row)))


async def _insert_attempts(database: Database, guild_id: int, member_count: int) -> None:
    rng, now = Random(1), time.time()
    today = compute_day(now, "UTC")
    players = [
        {"guild_id": guild_id, "user_id": user_id, "name": f"Player {user_id}"}
        for user_id in range(1, member_count + 1)
    ]
    attempts = [
        player
        | {"day": today - age, "game_id": age * member_count + number}
        | {"correct_count": rng.randint(0, QUESTION_COUNT), "duration_ms": 100 * rng.randrange(900)}
        for age in range(RETENTION_DAYS)
        for number, player in enumerate(players, 1)
    ]
    game = {"guild_id": guild_id, "kind": "daily", "channel_id": 1, "language": "en"}
    game |= {"version": 1, "format_version": 1, "state": "{}", "created_at": now, "ended_at": now}
    await insert_in_batches(database, games, (game | {"id": row["game_id"]} for row in attempts))
    await insert_in_batches(database, daily_attempts, attempts)
    totals = {"last_day": today, "best_streak": 99}
    await insert_in_batches(
        database, daily_players, (row | totals | {"streak": rng.randint(3, 99)} for row in players)
    )


async def _insert_season(database: Database, guild_id: int, config: BenchmarkConfig) -> None:
    rng, starts_at = Random(1), time.time() - config.nights * _WEEK_SECONDS
    season = Season(
        guild_id=guild_id,
        number=1,
        name="Season",
        starts_at=starts_at,
        night_limit=config.nights + 1,
        drop_count=1,
        channel_id=1,
    )
    await insert_in_batches(database, seasons, [asdict(season)])
    nights = [{"guild_id": guild_id, "game_id": index} for index in range(config.nights)]
    await insert_in_batches(
        database,
        season_nights,
        (night | {"started_at": starts_at + night["game_id"] * _WEEK_SECONDS} for night in nights),
    )
    results = (
        night
        | {"user_id": user_id, "name": f"Player {user_id}", "ended_at": starts_at, "rank": rank}
        | {"points": rng.randint(2, 20), "player_count": config.night_players}
        | {"is_champion": rank == 1}
        for night in nights
        for rank, user_id in enumerate(rng.sample(range(config.members), config.night_players), 1)
    )
    await insert_in_batches(database, tournament_results, results)
