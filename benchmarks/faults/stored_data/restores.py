"""Erase a user during a backup, restore an older backup, and press a button of a lost game."""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import MetaData, select

from benchmarks.databases import DatabaseConfig, connect_to_database, provide_database
from benchmarks.fake_discord import BotProcess, Channel, FakeDiscordServer, Message, UserClient
from benchmarks.faults.environment import CONDITION_TIMEOUT_SECONDS, FAST_BEHAVIOR
from benchmarks.faults.stored_data.helpers import (
    CLI_COMMAND,
    run_command,
)
from benchmarks.report import Report, at_least, at_most
from benchmarks.simulated_players import PlayStatistics, TriviaSession
from bot.database.schema import run_schema_change
from bot.database.tables import load_metadata
from bot.database.tables.games import seats
from cogs.privacy.routes import ERASE
from cogs.trivia.routes import JOIN, START_PRACTICE

_NAME = "Zenqira"
_WARNING = "no complete log of erasures"


@dataclass(frozen=True)
class BenchmarkConfig(DatabaseConfig):
    """The scenario's parameters; each is a command-line flag."""

    seconds: float = 20
    """How long a backup's snapshot stays open during the erasure."""


QUICK_CONFIG = BenchmarkConfig(seconds=1)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report, backup_path = Report("Erasure and restore"), directory / "backup.jsonl"
    async with (
        FakeDiscordServer() as discord,
        provide_database(bot := BotProcess.for_singularity(discord, directory), config),
        bot,
    ):
        session = TriviaSession(discord, FAST_BEHAVIOR, PlayStatistics(), seats=2)
        channel, host = session.channel, session.users[0]
        user = discord.add_user(_NAME, channel.guild)
        help_message = await _run_slash_command(user, channel, "help")
        await user.click_unchecked(help_message, START_PRACTICE())
        await user.wait_for_message(channel, lambda message: "has begun" in message.text)
        await run_command(bot, *CLI_COMMAND, "backup", backup_path)

        await _erase_during_backup(report, bot, user, channel, config.seconds)
        assert channel.guild
        threads = [thread for thread in channel.guild.channels.values() if thread.parent]
        report.add_metric("Practice threads", len(threads), at_least(1))
        report.add_metric(
            "Of those, with the name", sum(_NAME in thread.name for thread in threads), at_most(0)
        )

        lost_lobby = await _run_slash_command(host, channel, "trivia start")
        (lost_button,) = (key for key in lost_lobby.enabled_components if key.startswith(JOIN.name))
        await bot.stop()
        output = await run_command(bot, *CLI_COMMAND, "restore", backup_path, "--overwrite")
        report.add_metric("Warnings when the log survives", output.count(_WARNING), at_most(0))
        report.add_metric(
            "Rows that the backup brought back", await _count_rows(bot, user), at_least(1)
        )
        await bot.start()
        deadline = time.monotonic() + CONDITION_TIMEOUT_SECONDS
        while (row_count := await _count_rows(bot, user)) and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        report.add_metric("Of those, left after the start", row_count, at_most(0))

        await bot.stop()
        await _drop_all_tables(bot)
        output = await run_command(bot, *CLI_COMMAND, "restore", backup_path)
        report.add_metric("Warnings when the log is lost", output.count(_WARNING), at_least(1))
        await bot.start()
        await _run_slash_command(host, channel, "trivia start")
        guest = session.users[1]
        await guest.click_unchecked(lost_lobby, lost_button)
        await guest.wait_for_message(
            channel, lambda message: message.ephemeral_recipient or guest.user.name in message.body
        )
        async with connect_to_database(bot) as database, database.open_connection() as connection:
            rows = (await connection.execute(select(seats).filter_by(user_id=guest.user.id))).all()
        report.add_metric("New games joined by a lost game's button", len(rows), at_most(0))
        report.add_error_metrics(bot)
    return report


async def _run_slash_command(client: UserClient, channel: Channel, name: str) -> Message:
    """Run a slash command, and return its response once that has a button."""
    response = await client.run_slash_command(channel, name)
    await client.discord.wait_until(
        lambda: response.has_message and response.message.enabled_components
    )
    return response.message


async def _erase_during_backup(
    report: Report, bot: BotProcess, user: UserClient, channel: Channel, seconds: float
) -> None:
    message = await _run_slash_command(user, channel, "privacy")

    def is_confirmed() -> bool:
        return any("Your data is deleted" in shown.text for shown in user.list_messages(channel))

    async with connect_to_database(bot) as database, database.open_connection() as connection:
        # The snapshot that `backup` holds, kept open for a known time.
        await connection.exec_driver_sql(
            "BEGIN" if database.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        )
        (await connection.execute(select(seats))).all()
        await user.click_unchecked(message, ERASE(user.user.id))
        await asyncio.sleep(seconds)
        if database.is_sqlite:
            report.add_metric("Confirmations while the log is in use", is_confirmed(), at_most(0))
        await connection.rollback()
    await user.discord.wait_until(is_confirmed, CONDITION_TIMEOUT_SECONDS)
    report.add_metric(
        "Rows with the name or ID when confirmed", await _count_rows(bot, user), at_most(0)
    )
    if database.path:
        contents = b"".join(file.read_bytes() for file in bot.directory.glob("bot.db*"))
        user_id = user.user.id
        traces = _NAME.encode(), str(user_id).encode(), user_id.to_bytes(8)
        report.add_metric("Traces in SQLite's files", sum(map(contents.count, traces)), at_most(0))


async def _count_rows(bot: BotProcess, user: UserClient) -> int:
    """Return how many rows contain the name or ID of `user`."""
    async with connect_to_database(bot) as database, database.open_connection() as connection:
        rows = [
            str(tuple(row))
            for table in load_metadata().tables.values()
            for row in await connection.execute(select(table))
        ]
    return sum(_NAME in row or str(user.user.id) in row for row in rows)


async def _drop_all_tables(bot: BotProcess) -> None:
    """Leave the database as empty as a new one, including its ID sequences."""
    metadata = MetaData()
    async with connect_to_database(bot) as database:
        await run_schema_change(database, metadata.reflect)
        await run_schema_change(database, metadata.drop_all)
