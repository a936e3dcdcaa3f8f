"""The environment of every fault scenario: fake server, bot process, players and checks."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any, Self

import msgspec

from benchmarks.fake_discord import BotProcess, FakeDiscordServer, Limits, Permission
from benchmarks.faults import rule_checker
from benchmarks.faults.consistency_checker import ConsistencyChecker
from benchmarks.faults.countdown_session import CountdownSession
from benchmarks.faults.daily_checker import DailyChecker
from benchmarks.faults.database_inspector import DatabaseInspector
from benchmarks.report import Report, at_least
from benchmarks.simulated_players import (
    PlayerBehavior,
    PlayStatistics,
    TriviaSession,
    screen_parser,
)

CONDITION_TIMEOUT_SECONDS = 180
"""Timeout for a required condition. Only a failing scenario reaches it."""
FAST_BEHAVIOR = PlayerBehavior(answer_seconds=0.4, accuracy=0.85, refresh_timeout_seconds=2)
# discord.py logs each failed reconnection attempt as an error.
_ERROR_LOG_PATTERN = re.compile(
    r"^\S+ \S+ (?:ERROR|CRITICAL) (?!discord\.shard: Attempting).*", re.MULTILINE
)
_INVALID_FORM_BODY = 50035


class FaultTestEnvironment:
    """Runs games against a bot process and reports on their invariants."""

    def __init__(self, discord: FakeDiscordServer, bot: BotProcess, report: Report) -> None:
        self.discord = discord
        self.bot = bot
        self.report = report
        self.inspector = DatabaseInspector(bot.database_path)
        self.checker = ConsistencyChecker()
        self.daily_checker = DailyChecker(self.inspector)
        self.statistics = PlayStatistics()
        self.trivia_sessions: list[TriviaSession] = []
        self.countdown_sessions: list[CountdownSession] = []
        self.outages: list[tuple[float, float]] = []
        self.lost_moves: set[str] = set()
        self._task_group = asyncio.TaskGroup()
        for checker in self.checker, self.daily_checker:
            discord.add_message_listener(None, checker.on_message)
            discord.interactions.listeners.append(checker.on_interaction)

    @classmethod
    @asynccontextmanager
    async def create_environment(
        cls, report: Report, directory: Path, limits: Limits | None = None
    ) -> AsyncIterator[Self]:
        """Start the fake server and the bot; cancel all background tasks on exit."""
        async with (
            FakeDiscordServer(limits) as discord,
            BotProcess.for_singularity(discord, directory) as bot,
        ):
            environment = cls(discord, bot, report)
            async with environment._task_group:
                yield environment
                environment._task_group.cancel()

    def start_task[T](self, coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run `coroutine` as a background task of this environment."""
        return self._task_group.create_task(coroutine)

    def add_trivia_session(self, seats: int, duel_seconds: int | None = None) -> TriviaSession:
        """Create a guild with `seats` players, without starting a game."""
        session = TriviaSession(self.discord, FAST_BEHAVIOR, self.statistics, seats)
        if duel_seconds and (guild := session.channel.guild):
            settings = msgspec.json.encode({"duel_seconds": duel_seconds}).decode()
            self.inspector.execute_write(
                "INSERT INTO guild_settings VALUES (?, ?, 1)", guild.id, settings
            )
        self.trivia_sessions.append(session)
        return session

    def add_countdown_session(self, seed: int) -> CountdownSession:
        """Create a guild and start playing Countdown in it."""
        guild = self.discord.add_guild()
        moderator = self.discord.add_user("Ida", guild, permissions=Permission.MANAGE_GUILD)
        clients = [moderator, self.discord.add_user("Jun", guild)]
        for client in clients:
            settings_json = '{"reminders": true, "reports": true}'
            self.inspector.execute_write(
                "INSERT INTO user_settings VALUES (?, ?, 1)", client.user.id, settings_json
            )
        channel = self.discord.add_channel(guild)
        session = CountdownSession(self.inspector, channel, clients, seed, turn_seconds=2)
        self.countdown_sessions.append(session)
        self.start_task(session.play_game())
        return session

    async def start_trivia_game(self, session: TriviaSession) -> asyncio.Task[None]:
        """Start the game of `session`, and return the task that plays it."""
        await session.start_game()
        return self.start_task(session.play_game())

    async def play_trivia_while(
        self, seats: int, condition: Callable[[], bool], **options: Any
    ) -> None:
        """Play consecutive games in new guilds while `condition()` is true."""
        while condition():
            session = self.add_trivia_session(seats, **options)
            await session.start_game()
            await session.play_game()

    async def finish_trivia_games(self, *sessions: TriviaSession) -> None:
        """Let only the largest collectives answer correctly until `sessions` (default: all) end."""
        deadline = time.monotonic() + CONDITION_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            if not (
                active := [
                    session for session in sessions or self.trivia_sessions if not session.is_over
                ]
            ):
                return
            for session in active:
                _favor_largest_collective(session)
            await asyncio.sleep(0.2)

    async def finish_all_games(self, last_turn: int) -> None:
        """Finish every game; Countdown games are ended after `last_turn`."""

        async def finish_countdown(session: CountdownSession) -> None:
            deadline = time.monotonic() + 2 * CONDITION_TIMEOUT_SECONDS
            while time.monotonic() < deadline and not session.is_fully_announced:
                await session.end_after_turn(last_turn)
                await asyncio.sleep(0.5)

        await asyncio.gather(
            self.finish_trivia_games(), *map(finish_countdown, self.countdown_sessions)
        )

    async def wait_until(self, description: str, condition: Callable[[], object]) -> None:
        """Wait for `condition`; on timeout, fail with the bot's notices and log."""
        try:
            await self.discord.wait_until(condition, CONDITION_TIMEOUT_SECONDS)
        except TimeoutError:
            diagnostics = f"Notices: {list(self.statistics.notices)}\n{self.bot.log[-3000:]}"
            raise AssertionError(f"Timed out waiting for {description}. {diagnostics}") from None

    @contextmanager
    def record_outage(self) -> Iterator[None]:
        """Record the block's duration as a period in which games are unreachable."""
        start_time = time.time()
        yield
        self.outages.append((start_time, time.time()))

    def record_unsaved_moves(self) -> None:
        """Record each acknowledged move that is not in the database now."""
        game_ids = [
            session.game_id
            for session in self.trivia_sessions
            if session.game_id and not session.is_over
        ]
        histories = self.inspector.load_histories("trivia", min(game_ids, default=0))
        self.lost_moves.update(self.checker.find_lost_moves(histories, self.inspector.load_seats()))
        self.lost_moves.update(self.daily_checker.find_lost_answers())
        if active := [session for session in self.countdown_sessions if not session.is_over]:
            self.lost_moves.update(self._find_handover_mismatches(active))

    def require_none(self, metric: str, cases: Iterable[str]) -> None:
        """Call `Report.require_none` on this environment's report."""
        self.report.require_none(metric, cases)

    def check_invariants(self, *, expected_error: str | None = None) -> None:
        """Report the invariants that must hold under any fault."""
        histories, seats = self.inspector.load_histories("trivia"), self.inspector.load_seats()
        checker, rejected = self.checker, self.discord.call_log.rejected
        handover_count = sum(session.acknowledged.total() for session in self.countdown_sessions)
        move_count = checker.acknowledged_count + handover_count + len(self.daily_checker.outcomes)
        self.report.add_metric("Acknowledged moves", move_count, at_least(1))
        self.lost_moves.update(self.daily_checker.find_lost_answers())
        self.lost_moves.update(self._find_handover_mismatches(self.countdown_sessions))
        self.require_none(
            "Of those, not saved", self.lost_moves.union(checker.find_lost_moves(histories, seats))
        )
        self.require_none(
            "Moves applied twice or unasked",
            [
                *checker.find_unrequested_moves(histories, seats),
                *self.daily_checker.find_unrequested_moves(),
            ],
        )
        self.require_none("Rule violations", rule_checker.find_trivia_violations(histories))
        countdowns = self.inspector.load_histories("countdown")
        self.report.add_metric(
            "Countdown turns",
            sum(map(len, map(rule_checker.list_resolved_turns, countdowns.values()))),
        )
        self.require_none(
            "Games that ran one twice", rule_checker.find_turn_order_violations(countdowns)
        )
        leaks = [leak for session in self.countdown_sessions for leak in session.leaks]
        leaks += self.daily_checker.find_leaks()
        self.require_none("Private data leaks", checker.find_leaks(histories, seats) + leaks)
        self.require_none("Database integrity errors", self.inspector.find_integrity_errors())
        self.require_none(
            "Malformed requests",
            (request.detail for request in rejected if request.code == _INVALID_FORM_BODY),
        )
        errors = _ERROR_LOG_PATTERN.findall(self.bot.log)
        self.require_none(
            "Errors logged",
            (error for error in errors if not (expected_error and expected_error in error)),
        )

    def check_game_endings(self) -> None:
        """Report games that did not finish, and questions that timed out during an outage."""
        self.report.add_metric("Trivia games played", len(self.trivia_sessions), at_least(1))
        won_ids = {
            game_id
            for game_id, history in self.inspector.load_histories("trivia").items()
            if any(name == "Ended" and payload["winners"] for _at, name, payload in history)
        }
        stuck = [
            session
            for session in self.trivia_sessions
            if not (session.is_over and session.game_id in won_ids)
        ]
        self.require_none(
            "Of those, not played to a win", (f"game {session.game_id}" for session in stuck)
        )
        self.report.add_metric("Countdown games played", len(self.countdown_sessions))
        unfinished = [
            session for session in self.countdown_sessions if not session.is_fully_announced
        ]
        self.require_none(
            "Of those, not ended", (f"game {session.game_id}" for session in unfinished)
        )
        timeouts = list(
            rule_checker.find_timed_out_questions(self.inspector.load_histories("trivia"))
        )
        self.report.add_metric("Duel questions that timed out", len(timeouts))
        self.require_none(
            "Of those, mostly inside an outage",
            (
                f"from {opened} to {closed}"
                for opened, closed in timeouts
                if sum(max(0, min(closed, end) - max(opened, start)) for start, end in self.outages)
                > (closed - opened) / 2
            ),
        )

    def _find_handover_mismatches(self, sessions: list[CountdownSession]) -> list[str]:
        min_game_id = min((session.game_id for session in sessions), default=0)
        histories = self.inspector.load_histories("countdown", min_game_id)
        return [
            case
            for session in sessions
            for case in session.find_handover_mismatches(histories[session.game_id])
        ]


def has_open_duel_question(session: TriviaSession) -> bool:
    """Return True if a player of `session` has a duel question on screen."""
    return any(screen_parser.is_duel_question(player.screen) for player in session.players)


def _favor_largest_collective(session: TriviaSession) -> None:
    bars = screen_parser.parse_board_charges(session.board) if session.board else {}
    leaders = [bars.get(player.name, (player.name,))[0] for player in session.players]
    largest = max(leaders, key=leaders.count)
    for player, leader in zip(session.players, leaders, strict=True):
        player.accuracy = leader == largest
