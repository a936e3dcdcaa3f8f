"""A guild whose members play tournament nights."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

from benchmarks.fake_discord import (
    FakeDiscordServer,
    InvalidUserActionError,
    Message,
    Permission,
    UserClient,
)
from benchmarks.simulated_players import screen_parser
from benchmarks.simulated_players.game_session import TriviaSession
from benchmarks.simulated_players.player import PlayerBehavior, SimulatedPlayer
from benchmarks.simulated_players.statistics import PlayStatistics
from cogs.tournament import routes
from cogs.trivia import routes as trivia_routes

_RETRY_INTERVAL_SECONDS = 0.3


class TableSession(TriviaSession):
    """One table of a night, played by the users whom its board mentions."""

    def __init__(self, night: NightSession, board: Message, users: list[UserClient]) -> None:
        self.discord, self.behavior, self.statistics = (
            night.discord,
            night.behavior,
            night.statistics,
        )
        self.channel, self.users = board.channel, users
        self.allows_attacks, self.listeners = True, []
        self._rng = random.Random(board.id)
        self._reset_game()
        self.receive_message(board)

    def receive_message(self, message: Message) -> None:
        """Handle a new or edited `message` of this table."""
        self._on_message(message)


class NightSession:
    """A host and `player_count` players. Every step tolerates a restart of the bot."""

    def __init__(
        self,
        discord: FakeDiscordServer,
        behavior: PlayerBehavior,
        player_count: int,
        start_task: Callable[[Coroutine[Any, Any, None]], object],
    ) -> None:
        self.discord, self.behavior, self.statistics = discord, behavior, PlayStatistics()
        guild = discord.add_guild()
        self.channel = discord.add_channel(guild)
        self.host = discord.add_user("Host", guild, permissions=Permission.MANAGE_GUILD)
        self.users = [discord.add_user(f"P{index:03}", guild) for index in range(player_count)]
        self.tables: dict[int, TableSession] = {}
        """By game ID."""
        self.first_question_times: dict[int, float] = {}
        """By user ID, the monotonic time at which a question was first on screen."""
        self._tables_by_user: dict[int, TableSession] = {}
        self._start_task = start_task
        self._rng = random.Random(guild.id)
        discord.add_message_listener(self.channel, self._on_message)

    async def announce_night(self, **modal_values: dict[str, object]) -> None:
        """Create a night. Each keyword is a `SettingsSection` value and its modal's values."""
        setup = (await self.host.run_slash_command(self.channel, "tournament create")).message
        await self.discord.wait_until(lambda: setup.enabled_components)
        for section, values in modal_values.items():
            modal = await self.host.click_component(setup, routes.EDIT(routes.DRAFT_ID, section))
            await self.host.submit_modal(modal, values)
        await self.host.click_component(setup, routes.CREATE())

    async def fill_night(self, timeout_seconds: float) -> tuple[Message, int]:
        """Have every player join the night that is open; return its card and game ID."""
        card = await self.host.wait_for_message(
            self.channel,
            lambda message: (
                not message.ephemeral_recipient and _find_game_id(message, routes.START.name)
            ),
            timeout_seconds,
        )
        game_id = _find_game_id(card, routes.START.name)

        async def join_night(user: UserClient) -> None:
            await asyncio.sleep(self._rng.uniform(0, len(self.users) / 10))
            await self.repeat_until(
                lambda: self._click_button(user, card, routes.JOIN(game_id)),
                lambda: any(
                    message.ephemeral_recipient is user.user
                    and message.id > card.id
                    and message.body.startswith("You are in!")
                    for message in self.channel.messages.values()
                ),
            )

        await asyncio.gather(*map(join_night, self.users))
        return card, game_id

    async def start_night(self, card: Message, game_id: int) -> None:
        """Start the night as the host, with its confirmation."""
        await self.repeat_until(
            lambda: self._click_button(self.host, card, routes.START(game_id, True)),
            lambda: routes.START(game_id) not in card.enabled_components,
            interval_seconds=5,
        )

    async def repeat_until(
        self,
        attempt: Callable[[], Awaitable[object]],
        is_done: Callable[[], object],
        interval_seconds: float = _RETRY_INTERVAL_SECONDS,
    ) -> None:
        """Call `attempt`, at most once in `interval_seconds`, until `is_done()`."""
        while not is_done():
            with suppress(InvalidUserActionError):
                await attempt()
            with suppress(TimeoutError):
                await self.discord.wait_until(is_done, interval_seconds)

    async def _click_button(self, user: UserClient, message: Message, custom_id: str) -> None:
        response = await user.click_unchecked(message, custom_id)
        route_name = screen_parser.get_route_name(custom_id)
        self.statistics.latencies[route_name].append(response.latency_seconds)

    def _on_message(self, message: Message) -> None:
        if recipient := message.ephemeral_recipient:
            if _find_game_id(message, trivia_routes.ANSWER.name):
                self.first_question_times.setdefault(recipient.id, time.monotonic())
            table = self._tables_by_user.get(recipient.id)
        elif game_id := _find_game_id(message, trivia_routes.LEAVE.name):
            table = self.tables.get(game_id) or self._add_table(game_id, message)
        else:
            table = self.tables.get(_find_game_id(message, trivia_routes.ENTER.name)) or next(
                (table for table in self.tables.values() if table.board is message), None
            )
        if table:
            table.receive_message(message)

    def _add_table(self, game_id: int, board: Message) -> TableSession:
        users = [user for user in self.users if f"<@{user.user.id}>" in board.body]
        self.tables[game_id] = table = TableSession(self, board, users)
        for player in table.players:
            self._tables_by_user[player.client.user.id] = table
            self._start_task(self._play_seat(player))
        return table

    async def _play_seat(self, player: SimulatedPlayer) -> None:
        """Follow the mention after half a question's time, on average, and play to the end."""
        await asyncio.sleep(self._rng.uniform(0.25, 0.75) * self.behavior.answer_seconds)
        await player.play_game()


def _find_game_id(message: Message, route_name: str) -> int:
    """Return the game ID in the message's first enabled component of `route_name`, or 0."""
    components = screen_parser.group_components_by_route(message).get(route_name)
    return int(components[0]["custom_id"].split(":")[1]) if components else 0
