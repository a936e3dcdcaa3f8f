"""Start and stop trivia games, delete them, and measure the database after each step."""

import stat
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import func, select, text

from benchmarks.databases import DatabaseConfig, provide_database
from benchmarks.fake_discord import BotProcess, FakeDiscordServer
from benchmarks.faults.environment import FAST_BEHAVIOR
from benchmarks.report import Report, at_most
from benchmarks.simulated_players import PlayStatistics, TriviaSession
from bot.database.connection import Database
from bot.database.tables.games import games, static_data_fragments
from bot.repositories.deletion import DataDeleter

MAX_GAME_KB = 30
_SQLITE_SIZES = text(
    "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY tbl_name"
)
_POSTGRESQL_SIZES = text("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables")


@dataclass(frozen=True)
class BenchmarkConfig(DatabaseConfig):
    """The scenario's parameters; each is a command-line flag."""

    games: int = 100


QUICK_CONFIG = BenchmarkConfig(games=6)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report = Report("Disk use")
    async with (
        FakeDiscordServer() as discord,
        provide_database(bot := BotProcess.for_singularity(discord, directory), config) as database,
        bot,
    ):
        # The first game is not measured: it makes PostgreSQL allocate each table's first pages.
        await _start_and_stop_game(discord)
        initial_sizes, initial_file_bytes = (
            await _measure_tables(database),
            await _measure_file(database),
        )
        for _ in range(config.games):
            await _start_and_stop_game(discord)
        sizes = await _measure_tables(database)
        question_bytes = sizes.pop(static_data_fragments.name)
        game_bytes = sum(size - initial_sizes[name] for name, size in sizes.items())
        report.add_metric(
            "A stopped game, kB", game_bytes / config.games / 1000, at_most(MAX_GAME_KB)
        )
        report.add_metric("Questions shared by all games", await _count_questions(database))
        report.add_metric("Those questions, kB", question_bytes / 1000)
        report.add_error_metrics(bot)
        if database.path:
            report.add_metric(
                "Files that others can access", _count_exposed_files(database.path), at_most(0)
            )
            report.add_metric("File with the games, kB", await _measure_file(database) / 1000)
        await bot.stop()

        deleter = DataDeleter(database)
        async with database.open_connection() as connection:
            game_ids = list(await connection.scalars(select(games.c.id)))
        await deleter.delete_games(game_ids)
        await deleter.delete_unreferenced_data()
        report.add_metric(
            "Questions left without games", await _count_questions(database), at_most(0)
        )
        if database.path:
            report.add_metric(
                "File without them, kB",
                await _measure_file(database) / 1000,
                at_most(initial_file_bytes / 1000),
            )
    return report


async def _start_and_stop_game(discord: FakeDiscordServer) -> None:
    session = TriviaSession(discord, FAST_BEHAVIOR, PlayStatistics(), seats=2)
    await session.start_game()
    host = session.users[0]
    await host.run_slash_command(session.channel, "trivia stop")
    await host.wait_for_message(session.channel, lambda message: "is stopped" in message.text)


async def _measure_tables(database: Database) -> dict[str, int]:
    """Return the bytes of each table, including its indexes."""
    async with database.open_connection() as connection:
        rows = await connection.execute(_SQLITE_SIZES if database.is_sqlite else _POSTGRESQL_SIZES)
        return {name: int(size) for name, size in rows}


async def _measure_file(database: Database) -> int:
    await DataDeleter(database).truncate_wal()
    return database.path.stat().st_size if database.path else 0


async def _count_questions(database: Database) -> int:
    async with database.open_connection() as connection:
        return await connection.scalar(select(func.count()).select_from(static_data_fragments)) or 0


def _count_exposed_files(path: Path) -> int:
    return sum(
        bool(file.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO))
        for file in path.parent.glob(f"{path.name}*")
    )
