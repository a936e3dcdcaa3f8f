"""One member or guild floods the bot, while another guild plays.

The floods are a loop of practice and erasure, double clicks, idle lobbies and practice games, and
many digests for one channel.
"""

import asyncio
import statistics
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from sqlalchemy import select

from benchmarks.bot_under_test import gather_limited
from benchmarks.databases import DatabaseConfig, fetch_rows, provide_database, wait_for_no_rows
from benchmarks.fake_discord import (
    BotProcess,
    Channel,
    FakeDiscordServer,
    Limits,
    Message,
    Permission,
    UserClient,
)
from benchmarks.fixtures.database_seeding import insert_countdown_game, simulate_turn_snapshots
from benchmarks.report import Report, at_least, at_most
from benchmarks.simulated_players import PlayerBehavior, PlayStatistics, TriviaSession
from bot.database.connection import Database
from bot.database.schema import open_database
from bot.database.tables.games import games
from bot.database.tables.outbox import outbox_jobs
from bot.database.tables.preferences import guild_settings
from bot.interactions.quotas import PRACTICE_GAMES
from bot.repositories.settings import GuildSettings, SettingsRepository
from cogs.countdown import routes as countdown_routes
from cogs.privacy import routes as privacy_routes
from cogs.trivia import routes as trivia_routes
from engine.countdown.model.enums import Control
from engine.countdown.model.limits import DAY_SECONDS

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class BenchmarkConfig(DatabaseConfig):
    """The benchmark's parameters; each is a command-line flag."""

    practice_attempts: int = 100
    idle_games: int = 160
    board_edits: int = 8
    """The number of edit intervals to measure, with and without the idle games."""
    digests: int = 55


QUICK_CONFIG = BenchmarkConfig(practice_attempts=12, idle_games=4, board_edits=1, digests=12)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark in `directory` and return its report."""
    report = Report("A flood in one guild")
    async with (
        FakeDiscordServer(Limits(response_timeout_seconds=_TIMEOUT_SECONDS)) as discord,
        provide_database(
            process := BotProcess.for_singularity(discord, directory), config
        ) as database,
    ):
        busy_channel, *quiet_channels = (discord.add_channel(discord.add_guild()) for _ in range(3))
        digest_channels = [*quiet_channels, *[busy_channel] * config.digests]
        players = await _insert_countdown_games(discord, database, digest_channels)
        async with process:
            await _flood_practice(discord, database, report, config.practice_attempts)
            await _click_practice_twice(discord, database, report)
            await _flood_idle_games(discord, report, config)
            await _flood_digests(report, digest_channels, players)
            report.add_error_metrics(process)
    return report


async def _flood_practice(
    discord: FakeDiscordServer, database: Database, report: Report, attempt_count: int
) -> None:
    channel = discord.add_channel(guild := discord.add_guild())
    member = discord.add_user("Member", guild)
    anchor, refusal_count = member.send_message(channel, "Hello"), 0
    for _ in range(attempt_count):
        response = await member.click_unchecked(anchor, countdown_routes.START_PRACTICE())
        if response.has_message and "Try again <t:" in response.message.body:
            refusal_count += 1
            continue
        await member.click_unchecked(anchor, privacy_routes.ERASE(member.user.id))
        await wait_for_no_rows(
            database, select(outbox_jobs).filter_by(game_id=None), _TIMEOUT_SECONDS
        )
    rows = await fetch_rows(database, select(games.c.ended_at).filter_by(guild_id=guild.id))
    end_times = [row.ended_at for row in rows]
    limit = PRACTICE_GAMES.per_ten_minutes
    report.add_metric("Practice games of one member", len(end_times), at_least(1), at_most(limit))
    report.add_metric("Of those, running after erasure", end_times.count(None), at_most(0))
    report.add_metric("Refusals with a time", refusal_count, at_least(attempt_count - limit))


async def _click_practice_twice(
    discord: FakeDiscordServer, database: Database, report: Report
) -> None:
    channel = discord.add_channel(guild := discord.add_guild())
    settings = SettingsRepository(database, guild_settings, GuildSettings)
    await settings.upsert_settings(guild.id, games_at_once=2)
    moderator = discord.add_user("Moderator", guild, permissions=Permission.MANAGE_GUILD)
    anchor = moderator.send_message(channel, "Hello")
    await asyncio.gather(
        *(
            client.click_unchecked(anchor, trivia_routes.START_PRACTICE())
            for client in [moderator, discord.add_user("Member", guild)] * 2
        )
    )
    await moderator.run_slash_command(channel, "trivia start")
    await moderator.wait_for_message(channel, lambda message: "Players: 0" in message.body)
    thread_count = sum(candidate.parent is channel for candidate in guild.channels.values())
    report.add_metric("Threads after two double clicks", thread_count, at_least(2), at_most(2))


async def _flood_idle_games(
    discord: FakeDiscordServer, report: Report, config: BenchmarkConfig
) -> None:
    behavior = PlayerBehavior(answer_seconds=0.4, accuracy=0.6)
    guild = discord.add_guild()

    async def start_idle_game(index: int) -> None:
        channel = discord.add_channel(guild)
        host = discord.add_user("Host", guild, permissions=Permission.MANAGE_GUILD)
        if index % 2:
            await host.run_slash_command(channel, "trivia start")
        else:
            # A practice game in a channel without threads shows its board there.
            discord.deny_permissions(channel, Permission.CREATE_PUBLIC_THREADS)
            anchor = host.send_message(channel, "Hello")
            await host.click_unchecked(anchor, trivia_routes.START_PRACTICE())

    async def measure_board_interval() -> float:
        session = TriviaSession(discord, behavior, PlayStatistics())
        session.allows_attacks = False
        await session.start_game()
        edit_times: list[float] = []

        def record_edit(message: Message) -> None:
            if message is session.board:
                edit_times.append(time.monotonic())

        discord.add_message_listener(session.channel, record_edit)
        play_task = asyncio.create_task(session.play_game())
        try:
            await discord.wait_until(lambda: len(edit_times) > config.board_edits, 300)
        finally:
            play_task.cancel()
        return statistics.median(late - early for early, late in pairwise(edit_times))

    idle_interval = await measure_board_interval()
    await gather_limited(map(start_idle_game, range(config.idle_games)))
    interval = await measure_board_interval()
    report.add_metric("Another guild's board interval, idle s", idle_interval)
    report.add_metric(f"Beside {config.idle_games} idle games, s", interval)
    report.add_metric("Ratio of board intervals", interval / idle_interval, at_most(2))


async def _insert_countdown_games(
    discord: FakeDiscordServer, database: Database, channels: list[Channel]
) -> list[tuple[UserClient, str]]:
    """Insert a game in each of `channels`; return its player and the button that runs its turn."""
    state = simulate_turn_snapshots()[0]
    state.board.options = state.board.options.model_copy(
        update={"early_turns": True, "turn_seconds": 3600}
    )
    for project in list(state.board.projects.values())[1:]:
        project.control, project.joined_by_person = Control.COMPUTER, False
    state.board.projects[1].control = Control.PERSON
    await open_database(database)
    players = []
    for game_id, channel in enumerate(channels, 1):
        client = discord.add_user("Player", channel.guild)
        await insert_countdown_game(
            database, state, channel, [client.user.id], time.time() + DAY_SECONDS
        )
        ready_id = countdown_routes.READY(game_id, state.board.phase, state.board.turn, True)
        players.append((client, ready_id))
    return players


async def _flood_digests(
    report: Report, channels: list[Channel], players: list[tuple[UserClient, str]]
) -> None:
    async def run_turn(index: int) -> Message:
        client, ready_id = players[index]
        anchor = client.send_message(channels[index], "Ready")
        await client.click_unchecked(anchor, ready_id)
        return anchor

    def count_digests(channel: Channel) -> int:
        bot_user = players[0][0].discord.bot
        return sum(
            message.author is bot_user and not message.ephemeral_recipient
            for message in channel.messages.values()
        )

    async def measure_digest_delay(index: int) -> float:
        start_time = time.monotonic()
        await run_turn(index)
        await FakeDiscordServer.wait_until(lambda: count_digests(channels[index]), 300)
        return time.monotonic() - start_time

    idle_delay = await measure_digest_delay(0)
    await gather_limited(map(run_turn, range(2, len(channels))))
    delay = await measure_digest_delay(1)
    backlog = len(channels) - 2 - count_digests(channels[-1])
    report.add_metric("Another guild's turn and digest, idle s", idle_delay)
    report.add_metric(f"Beside {len(channels) - 2} digests for one channel, s", delay)
    report.add_metric("Ratio of digest delays", delay / idle_delay, at_most(2, required=False))
    # Behind a first-come queue of 16 slots, it would overtake at most 15.
    report.add_metric(
        "Digests that it overtook", backlog, at_least(16 if len(channels) > 50 else 1)
    )
