"""Latency of `/profile` and `/leaderboard` after many games, compared with after ten.

Two bot processes are measured alternately. The games and their results are inserted directly.
The requesting user has played ten games and ranks last, which is the worst case. The required ratio
is at most 1.15.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks.fake_discord import BotProcess, Channel, FakeDiscordServer, UserClient
from benchmarks.fixtures.database_seeding import insert_ratings
from benchmarks.report import Report, at_most, compute_percentile
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.database.tables.games import games, seats
from bot.question_bank.packs.batching import insert_in_batches

_BASELINE_GAME_COUNT = 10
_SEATS_PER_GAME = 4


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    games: int = 100_000
    players: int = 5_000
    rounds: int = 7
    commands: int = 150


QUICK_CONFIG = BenchmarkConfig(games=2_000, players=200, rounds=2, commands=30)


@dataclass(frozen=True, eq=False)
class _SeededGuild:
    process: BotProcess
    channel: Channel
    client: UserClient

    async def time_command_ms(self, command: str) -> float:
        started = time.perf_counter()
        response = await self.client.run_slash_command(self.channel, command)
        elapsed_ms = 1000 * (time.perf_counter() - started)
        if not response.message or "**900**" not in response.message.text:
            raise RuntimeError(f"/{command} did not show the rating")
        return elapsed_ms


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report(f"Answers after {config.games:,} games of {config.players:,} players")
    async with (
        _run_seeded_guild(directory / "few", _BASELINE_GAME_COUNT, 12) as few,
        _run_seeded_guild(directory / "many", config.games, config.players) as many,
    ):
        for command in ("profile", "leaderboard"):
            rounds = [
                await _measure_round(command, config.commands, few, many)
                for _ in range(config.rounds)
            ]
            for unit in ("ms", "CPU ms"):
                early, late = (
                    [results[guild, unit] for results in rounds] for guild in (few, many)
                )
                report.add_rounds(f"/{command} after ten: {unit}", early)
                report.add_rounds(f"/{command} after many: {unit}", late)
                report.add_ratio(f"/{command}, many / ten: {unit}", late, early, at_most(1.15))
        report.add_error_metrics(many.process)
    return report


async def _measure_round(
    command: str, count: int, *guilds: _SeededGuild
) -> dict[tuple[_SeededGuild, str], float]:
    """Return each guild's median latency and mean CPU time, keyed by (guild, unit)."""
    cpu_before = {guild: guild.process.cpu_seconds for guild in guilds}
    latencies: dict[_SeededGuild, list[float]] = {guild: [] for guild in guilds}
    for index in range(count):
        # Alternate the order: the second request competes with the first one's trailing work.
        for guild in guilds[::-1] if index % 2 else guilds:
            latencies[guild].append(await guild.time_command_ms(command))
    results = {}
    for guild in guilds:
        results[guild, "ms"] = compute_percentile(latencies[guild], 0.5)
        results[guild, "CPU ms"] = 1000 * (guild.process.cpu_seconds - cpu_before[guild]) / count
    return results


@asynccontextmanager
async def _run_seeded_guild(
    directory: Path, game_count: int, player_count: int
) -> AsyncIterator[_SeededGuild]:
    async with FakeDiscordServer() as discord:
        guild = discord.add_guild()
        channel, client = discord.add_channel(guild), discord.add_user("Ann", guild)
        process = BotProcess.for_singularity(discord, directory)
        database = Database(f"sqlite+aiosqlite:///{process.database_path}")
        await open_database(database)
        user_ids = [client.user.id, *range(1, player_count)]
        await _insert_games(database, guild.id, user_ids, game_count)
        await insert_ratings(database, guild.id, user_ids[:1], _BASELINE_GAME_COUNT, 900, 900)
        games_per_player = min(100, game_count * _SEATS_PER_GAME // player_count)
        await insert_ratings(database, guild.id, user_ids[1:], games_per_player, 901, 2000)
        await database.close()
        async with process:
            await asyncio.sleep(3)  # Let startup work finish.
            yield _SeededGuild(process, channel, client)


async def _insert_games(
    database: Database, guild_id: int, user_ids: list[int], game_count: int
) -> None:
    rng, now, ids = Random(1), time.time(), range(1, game_count + 1)
    game = {"guild_id": guild_id, "kind": "trivia", "channel_id": 1, "language": "en"}
    game |= {"version": 1, "format_version": 1, "state": "{}", "created_at": now, "ended_at": now}
    await insert_in_batches(database, games, (game | {"id": game_id} for game_id in ids))
    seat_defaults = {"name": "Player", "language": "en"}
    assignments = (
        (game_id, *seat)
        for game_id in ids
        for seat in enumerate(rng.sample(user_ids, _SEATS_PER_GAME))
    )
    rows = (seat_defaults | {"game_id": g, "seat": s, "user_id": u} for g, s, u in assignments)
    await insert_in_batches(database, seats, rows)
