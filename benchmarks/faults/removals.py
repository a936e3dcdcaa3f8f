"""Remove messages, threads, channels and permissions from active games."""

import asyncio
import random
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.fake_discord import Message, Permission
from benchmarks.faults.countdown_session import CountdownSession
from benchmarks.faults.environment import (
    CONDITION_TIMEOUT_SECONDS,
    FaultTestEnvironment,
    has_open_duel_question,
)
from benchmarks.report import Report, at_most
from benchmarks.simulated_players import TriviaSession, screen_parser
from cogs.trivia.routes import ENTER

_SEND_PERMISSIONS = Permission.SEND_MESSAGES | Permission.SEND_MESSAGES_IN_THREADS


@dataclass(frozen=True)
class BenchmarkConfig:
    """The scenario's parameters; each is a command-line flag."""

    games_per_fault: int = 3
    """The number of trivia games per fault type."""
    seats: int = 3
    seconds: float = 30
    """The duration of a temporary fault."""
    last_turn: int = 999
    """After the faults, a moderator ends each Countdown game that reaches this turn."""
    seed: int = 0


QUICK_CONFIG = BenchmarkConfig(games_per_fault=1, seats=2, last_turn=2, seconds=2)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the scenario in `directory` and return its report."""
    report = Report("Removed resources and permissions")
    rng = random.Random(config.seed)

    async def play_with_fault(
        fault: Callable[[FaultTestEnvironment, TriviaSession, float], Awaitable[None]],
    ) -> None:
        session = environment.add_trivia_session(config.seats)
        await asyncio.sleep(rng.uniform(0, config.games_per_fault))
        await environment.start_trivia_game(session)
        await fault(environment, session, config.seconds)
        await environment.finish_trivia_games(session)
        game_id = session.game_id
        await session.users[0].run_slash_command(session.channel, "trivia start")
        await environment.wait_until(
            "a new lobby in the same channel", lambda: session.game_id != game_id
        )
        session.game_id = game_id

    async with FaultTestEnvironment.create_environment(report, directory) as environment:
        async with asyncio.TaskGroup() as group:
            for fault in _TRIVIA_FAULTS * config.games_per_fault:
                group.create_task(play_with_fault(fault))
            for countdown_fault in _COUNTDOWN_FAULTS:
                countdown = environment.add_countdown_session(rng.getrandbits(32))
                group.create_task(countdown_fault(environment, countdown, config.seconds))
        await environment.finish_all_games(config.last_turn)
        environment.check_invariants()
        environment.check_game_endings()
        environment.require_none(
            "Messages posted twice", environment.checker.find_duplicate_posts()
        )
        rejected = Counter(
            (call.kind, call.path, call.detail)
            for call in environment.discord.call_log.rejected
            if call.status != 429
        )
        report.add_metric("Requests rejected", rejected.total())
        # A board and an arena may each have one request in flight.
        report.add_metric(
            "Maximum rejections of one request", max(rejected.values(), default=0), at_most(2)
        )
        report.notes += [f"{call}: {count}" for call, count in rejected.items() if count > 2]
    return report


async def _delete_board(
    environment: FaultTestEnvironment, session: TriviaSession, _seconds: float
) -> None:
    board = session.board
    assert board
    environment.discord.messages.delete_message(board)
    await environment.wait_until(
        "a new board", lambda: session.board is not board or session.is_over
    )


async def _delete_arena(
    environment: FaultTestEnvironment, session: TriviaSession, _seconds: float
) -> None:
    environment.discord.messages.delete_message(await _wait_for_arena(environment, session))


async def _delete_thread(
    environment: FaultTestEnvironment, session: TriviaSession, _seconds: float
) -> None:
    if (thread := (await _wait_for_arena(environment, session)).channel).parent:
        environment.discord.delete_channel(thread)


async def _lock_thread(
    environment: FaultTestEnvironment, session: TriviaSession, _seconds: float
) -> None:
    if (thread := (await _wait_for_arena(environment, session)).channel).parent:
        environment.discord.update_thread(thread, archived=True, locked=True)


async def _deny_thread_messages(
    environment: FaultTestEnvironment, session: TriviaSession, _seconds: float
) -> None:
    environment.discord.deny_permissions(session.channel, Permission.SEND_MESSAGES_IN_THREADS)


async def _deny_all_messages(
    environment: FaultTestEnvironment, session: TriviaSession, seconds: float
) -> None:
    environment.discord.deny_permissions(session.channel, _SEND_PERMISSIONS)
    await environment.wait_until(
        "a pause notice", lambda: _any_screen_contains(session, "Send Messages") or session.is_over
    )
    with environment.record_outage():
        await asyncio.sleep(seconds)
    environment.discord.deny_permissions(session.channel, 0)


async def _kick_bot(
    environment: FaultTestEnvironment, session: TriviaSession, seconds: float
) -> None:
    assert session.channel.guild
    await _wait_for_arena(environment, session)
    environment.discord.kick_bot(session.channel.guild)
    await asyncio.sleep(seconds)
    environment.discord.add_bot(session.channel.guild)


async def _delete_channel(
    environment: FaultTestEnvironment, session: TriviaSession, seconds: float
) -> None:
    assert session.channel.guild
    await _wait_for_arena(environment, session)
    environment.discord.delete_channel(session.channel)
    await asyncio.sleep(seconds)
    board = session.board
    session.set_channel(environment.discord.add_channel(session.channel.guild, "elsewhere"))
    await session.users[0].run_slash_command(session.channel, "trivia move")
    await environment.wait_until("a board in the new channel", lambda: session.board is not board)


async def _close_dms(
    environment: FaultTestEnvironment, session: CountdownSession, _seconds: float
) -> None:
    closed_client, open_client = session.users
    closed_client.user.accepts_dms = False
    await environment.wait_until("a DM for the other player", lambda: open_client.dm.messages)


async def _deny_announcements(
    environment: FaultTestEnvironment, session: CountdownSession, seconds: float
) -> None:
    channel, player = session.channel, session.users[0]
    environment.discord.deny_permissions(channel, _SEND_PERMISSIONS)
    await player.wait_for_message(
        channel, lambda message: "Send Messages" in message.body, CONDITION_TIMEOUT_SECONDS
    )
    await asyncio.sleep(seconds)
    environment.discord.deny_permissions(channel, 0)


async def _kick_bot_from_countdown(
    environment: FaultTestEnvironment, session: CountdownSession, seconds: float
) -> None:
    channel, guild = session.channel, session.channel.guild
    assert guild
    await session.users[0].wait_for_message(
        channel, lambda message: ": turn " in message.body, CONDITION_TIMEOUT_SECONDS
    )
    environment.discord.kick_bot(guild)
    await asyncio.sleep(seconds)
    environment.discord.add_bot(guild)


async def _wait_for_arena(environment: FaultTestEnvironment, session: TriviaSession) -> Message:
    def list_active_arenas() -> list[Message]:
        return [
            arena
            for arena in session.arenas
            if ENTER.name in screen_parser.group_components_by_route(arena)
        ]

    await environment.wait_until(
        "a duel", lambda: has_open_duel_question(session) and list_active_arenas()
    )
    return list_active_arenas()[0]


def _any_screen_contains(session: TriviaSession, text: str) -> bool:
    screens = [player.screen.body for player in session.players if player.screen]
    return any(text in screen for screen in screens)


_TRIVIA_FAULTS = [
    _delete_board,
    _delete_arena,
    _delete_thread,
    _lock_thread,
    _deny_thread_messages,
    _deny_all_messages,
    _kick_bot,
    _delete_channel,
]
_COUNTDOWN_FAULTS = [_close_dms, _deny_announcements, _kick_bot_from_countdown]
