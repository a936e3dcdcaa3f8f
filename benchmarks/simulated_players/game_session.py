"""A guild with one channel, whose members play consecutive trivia games."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from benchmarks.bot_under_test import gather_limited
from benchmarks.fake_discord import Channel, FakeDiscordServer, InitialResponse, Message, Permission
from benchmarks.simulated_players import screen_parser
from benchmarks.simulated_players.board_lag import BoardLagTracker
from benchmarks.simulated_players.player import PlayerBehavior, SimulatedPlayer
from benchmarks.simulated_players.statistics import PlayStatistics
from cogs.trivia.routes import BEGIN, ENTER, JOIN, LEAVE, PLAY, REMATCH
from engine.trivia.model.tuning import MAX_SEATS

PLAYER_NAMES = ("Ada", "Boris", "Chidi", "Dilek", "Emil", "Farah", "Goran", "Hana")
_STEP_TIMEOUT_SECONDS = 180
"""For a step in the lobby. It outlasts the consecutive outages of the `network` scenario."""


class TriviaSession:
    """Call `start_game`, then `play_game`. Both tolerate a restart of the bot."""

    def __init__(
        self,
        discord: FakeDiscordServer,
        behavior: PlayerBehavior,
        statistics: PlayStatistics,
        seats: int = MAX_SEATS,
    ) -> None:
        self.discord = discord
        self.behavior = behavior
        self.statistics = statistics
        guild = discord.add_guild()
        self.channel = discord.add_channel(guild)
        host = discord.add_user(PLAYER_NAMES[0], guild, permissions=Permission.MANAGE_GUILD)
        self.users = [host, *(discord.add_user(name, guild) for name in PLAYER_NAMES[1:seats])]
        self.allows_attacks = True
        self.listeners: list[Callable[[SimulatedPlayer, str, InitialResponse], None]] = []
        """Called with the player, the custom ID and the response of each interaction."""
        self._rng = random.Random(guild.id)
        self._reset_game()
        discord.add_message_listener(self.channel, self._on_message)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._ended.is_set()

    @property
    def has_duel(self) -> bool:
        """Whether any arena shows a duel that can be entered."""
        return any(
            ENTER.name in screen_parser.group_components_by_route(arena) for arena in self.arenas
        )

    async def start_game(self, prepare: Callable[[], Awaitable[object]] | None = None) -> None:
        """Open a lobby, join, await `prepare`, start the game and open every player's panel."""
        self._reset_game()
        host = self.players[0]
        await self._retry_until(self._open_lobby, lambda: self.board)
        for player in self.players:
            await self._retry_until(
                partial(self._join_lobby, player), partial(self._is_seated, player)
            )
        if prepare:
            await prepare()
        await self._retry_until(
            lambda: host.open_screen(self.board, BEGIN.name),
            lambda: PLAY.name in screen_parser.group_components_by_route(self.board),
        )
        for player in self.players:
            if player.screen is None:
                await player.open_panel()

    async def play_game(self) -> None:
        """Play until the game ends."""
        async with asyncio.TaskGroup() as group:
            for player in self.players:
                group.create_task(player.play_game())
            await self._ended.wait()
            group.cancel()

    async def play_forever(self, delay_seconds: float = 0) -> None:
        """Play consecutive games, starting after `delay_seconds`."""
        await asyncio.sleep(delay_seconds)
        while True:
            await self.start_game()
            await self.play_game()

    def set_channel(self, channel: Channel) -> None:
        """Follow the game in `channel`."""
        self.channel = channel
        self.discord.add_message_listener(channel, self._on_message)

    def record_response(
        self, player: SimulatedPlayer, custom_id: str, response: InitialResponse
    ) -> None:
        """Record the latency of `response` and notify the listeners."""
        self.statistics.latencies[screen_parser.get_route_name(custom_id)].append(
            response.latency_seconds
        )
        for listener in self.listeners:
            listener(player, custom_id, response)

    def _reset_game(self) -> None:
        self.board: Message | None = None
        self.game_id = 0
        self.arenas: set[Message] = set()
        self.announced_duels: set[tuple[Message, str]] = set()
        """Each arena with the custom ID that enters its duel. A later duel may reuse an arena."""
        self.lag_tracker = BoardLagTracker(self.statistics.board_lags)
        self.players = [
            SimulatedPlayer(self, client, random.Random(self._rng.random()))
            for client in self.users
        ]
        self._players_by_user = {player.client.user: player for player in self.players}
        self._ended = asyncio.Event()

    async def _open_lobby(self) -> None:
        host = self.players[0]
        self.record_response(
            host, "/trivia start", await host.client.run_slash_command(self.channel, "trivia start")
        )

    async def _join_lobby(self, player: SimulatedPlayer) -> None:
        await player.click_route(self.board, JOIN.name)

    def _is_seated(self, player: SimulatedPlayer) -> bool:
        return self.board is not None and player.name in self.board.body

    async def _retry_until(
        self, attempt: Callable[[], Awaitable[object]], is_done: Callable[[], object]
    ) -> None:
        deadline = time.monotonic() + _STEP_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            await attempt()
            with suppress(TimeoutError):
                await self.discord.wait_until(is_done, 2)
                return
        raise RuntimeError(
            f"The lobby made no progress. Board: {self.board and self.board.text!r}. "
            f"Notices: {list(self.statistics.notices)}"
        )

    def _on_message(self, message: Message) -> None:
        if message.ephemeral_recipient:
            if player := self._players_by_user.get(message.ephemeral_recipient):
                player.on_ephemeral_message(message)
        elif message is self.board:
            self._on_board_updated(message)
        else:
            self._on_public_message(message)

    def _on_board_updated(self, board: Message) -> None:
        self.lag_tracker.on_board_updated(board)
        if screen_parser.is_game_over_message(board):
            self._mark_ended()

    def _on_public_message(self, message: Message) -> None:
        components_by_route = screen_parser.group_components_by_route(message)
        if LEAVE.name in components_by_route:
            self.board = message
            self.game_id = int(components_by_route[LEAVE.name][0]["custom_id"].split(":")[1])
        elif (
            REMATCH.name in components_by_route
            and REMATCH(self.game_id) in message.enabled_components
        ):
            self._mark_ended()
        elif ENTER.name in components_by_route:
            announcement = message, components_by_route[ENTER.name][0]["custom_id"]
            if announcement not in self.announced_duels:
                self.announced_duels.add(announcement)
                self.arenas.add(message)
                self._notify_duelists(message)

    def _notify_duelists(self, arena: Message) -> None:
        duelists, body = screen_parser.parse_duelists(arena), arena.body
        for player in self.players:
            if player.name in duelists or f"<@{player.client.user.id}>" in body:
                player.notify_duel(arena)

    def _mark_ended(self) -> None:
        self.statistics.ended_game_count += not self.is_over
        self._ended.set()


async def start_sessions(
    discord: FakeDiscordServer,
    game_count: int,
    behavior: PlayerBehavior,
    statistics: PlayStatistics | None = None,
    seats: int = MAX_SEATS,
) -> list[TriviaSession]:
    """Create `game_count` sessions and start a game in each."""
    statistics = statistics or PlayStatistics()
    sessions = [TriviaSession(discord, behavior, statistics, seats) for _ in range(game_count)]
    await gather_limited(session.start_game() for session in sessions)
    return sessions
