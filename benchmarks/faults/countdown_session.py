"""A Countdown game with turns of a few seconds, and its simulated players.

The bot requires turns of at least two minutes, so the game is inserted into the database.
"""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from benchmarks.fake_discord import Channel, InvalidUserActionError, Message, UserClient
from benchmarks.fake_discord.models import User
from benchmarks.faults.database_inspector import DatabaseInspector, StoredEvent
from benchmarks.simulated_players import screen_parser
from bot.ui.markdown import escape_markdown
from cogs.countdown import routes
from cogs.countdown.screens.dashboard import AUTOPLAY_OPTION
from engine.countdown.lifecycle.creation import create_game
from engine.countdown.model.commands import Join, Ready
from engine.countdown.model.enums import Domain
from engine.countdown.model.settings import Settings
from engine.countdown.rules import RULES
from engine.game import Tick

_DASHBOARD_ROUTES = {
    route.name
    for route in (routes.READY, routes.SUGGEST_PLAN, routes.SELECT_MENU_ITEM, routes.SET_AUTOPLAY)
}


class CountdownSession:
    """Plays one Countdown game, and tracks autoplay changes and dashboard leaks."""

    def __init__(
        self,
        inspector: DatabaseInspector,
        channel: Channel,
        users: list[UserClient],
        seed: int,
        turn_seconds: int,
    ) -> None:
        self.channel = channel
        self.users = users
        self.leaks: list[str] = []
        self.acknowledged: Counter[int] = Counter()
        """The number of autoplay changes that a dashboard has confirmed, by seat."""
        self._requested: Counter[int] = Counter()
        self._inspector = inspector
        self._rng = random.Random(seed)
        self._turn_seconds = turn_seconds
        self._seats_by_project = {f"Project {seat}": seat for seat in range(1, len(users) + 1)}
        self.game_id = self._insert_game(seed)
        # Interactions need a source message, and the bot has not posted one yet.
        self.anchor_message = users[0].send_message(channel, "Shall we?")
        users[0].discord.add_message_listener(channel, self._on_message)

    @property
    def deadline(self) -> float | None:
        """The game's stored deadline, or None."""
        return self._read_game_column("deadline")

    @property
    def is_over(self) -> bool:
        """Whether the stored game has ended."""
        return self._read_game_column("ended_at") is not None

    @property
    def is_fully_announced(self) -> bool:
        """Whether the game has ended and no announcement job is pending."""
        query = "SELECT 1 FROM outbox_jobs WHERE game_id = ? AND kind = 'countdown.news'"
        return self.is_over and not self._inspector.fetch_rows(query, self.game_id)

    async def end_after_turn(self, turn: int) -> None:
        """End the game as a moderator if at least `turn` turns have been resolved."""
        query = "SELECT 1 FROM game_events WHERE game_id = ? AND type_name = 'TurnResolved'"
        if not self.is_over and len(self._inspector.fetch_rows(query, self.game_id)) >= turn:
            await self.users[0].click_unchecked(self.anchor_message, routes.END(self.game_id))

    async def play_game(self) -> None:
        """Play every seat until the game ends."""
        await asyncio.gather(
            *(self._play_seat(*seat_and_client) for seat_and_client in enumerate(self.users, 1))
        )

    def find_handover_mismatches(self, history: list[StoredEvent]) -> Iterator[str]:
        """Yield seats with fewer stored handovers than acknowledged, or more than requested."""
        stored_counts = Counter(
            payload["seat"]
            for _at, name, payload in history
            if name == "TakenBack" or (name == "HandedOver" and not payload["absent"])
        )
        for seat in self._requested:
            if not self.acknowledged[seat] <= stored_counts[seat] <= self._requested[seat]:
                yield f"the hand-overs of seat {seat} in game {self.game_id}"

    async def _play_seat(self, seat: int, client: UserClient) -> None:
        while not self.is_over:
            with suppress(InvalidUserActionError):
                home = routes.SHOW_TAB(self.game_id, routes.Tab.HOME)
                response = await client.click_unchecked(self.anchor_message, home)
                if response.has_message and response.message is not self.anchor_message:
                    await self._play_turn(seat, client, response.message)
            await asyncio.sleep(self._rng.uniform(0.2, 1.5) * self._turn_seconds)

    async def _play_turn(self, seat: int, client: UserClient, dashboard: Message) -> None:
        take_back = routes.SET_AUTOPLAY(self.game_id, False)
        if take_back in dashboard.enabled_components:
            self._requested[seat] += 1
            await client.click_component(dashboard, take_back)
            self.acknowledged[seat] += (
                routes.SUGGEST_PLAN.name in screen_parser.group_components_by_route(dashboard)
            )
        replaces_queue = (
            routes.SUGGEST_PLAN(self.game_id, routes.Tab.HOME, True) in dashboard.enabled_components
        )
        await client.click_component(
            dashboard, routes.SUGGEST_PLAN(self.game_id, routes.Tab.HOME, replaces_queue)
        )
        self._requested[seat] += 1
        await client.click_component(
            dashboard, routes.SELECT_MENU_ITEM(self.game_id), [AUTOPLAY_OPTION]
        )
        self.acknowledged[seat] += take_back in dashboard.enabled_components

    def _on_message(self, message: Message) -> None:
        dashboard_ids = [
            custom_id
            for custom_id in message.enabled_components
            if screen_parser.get_route_name(custom_id) in _DASHBOARD_ROUTES
            and custom_id.split(":")[1] == str(self.game_id)
        ]
        if not dashboard_ids:
            return
        recipient = message.ephemeral_recipient
        seats = [
            seat
            for name, seat in self._seats_by_project.items()
            if _has_project_heading(message, name)
        ]
        if recipient is None or not all(self._occupies_seat(recipient, seat) for seat in seats):
            self.leaks.append(f"a dashboard was shown to another user: {message.body}")

    def _occupies_seat(self, user: User, seat: int) -> bool:
        """Return True if `user` had `seat` at the start or has been reassigned to it."""
        query = "SELECT 1 FROM seats WHERE game_id = ? AND seat = ? AND user_id = ?"
        is_original_player = self.users[seat - 1].user is user
        return is_original_player or bool(
            self._inspector.fetch_rows(query, self.game_id, seat, user.id)
        )

    def _insert_game(self, seed: int) -> int:
        assert self.channel.guild
        now, inspector = time.time(), self._inspector
        settings = Settings(max_people=len(self.users), ratio=(1, 1), early_turns=False)
        state = create_game(settings, seed, now)
        for name in self._seats_by_project:
            RULES.apply(state, Join(name=name, domain=self._rng.choice(list(Domain))), now)
        for project in state.board.human_projects:
            RULES.apply(state, Ready(seat=project.seat), now)
        RULES.apply(state, Tick(), state.deadline or now)
        board = state.board
        board.options = board.options.model_copy(update={"turn_seconds": self._turn_seconds})
        board.due = now + self._turn_seconds
        game_id = inspector.execute_write(
            "INSERT INTO games (kind, guild_id, channel_id, language, created_at, deadline,"
            " version, format_version, state) VALUES (?, ?, ?, 'en', ?, ?, 0, ?, ?)",
            *(RULES.name, self.channel.guild.id, self.channel.id, now, state.deadline),
            *(state.document_format.version, state.model_dump_json()),
        )
        for seat, client in enumerate(self.users, 1):
            user = client.user
            inspector.execute_write(
                "INSERT INTO seats VALUES (?, ?, ?, ?, 'en')", game_id, seat, user.id, user.name
            )
        return game_id or 0

    def _read_game_column(self, name: str) -> float | None:
        rows = self._inspector.fetch_rows(f"SELECT {name} FROM games WHERE id = ?", self.game_id)
        return rows[0][0] if rows else None


def _has_project_heading(message: Message, project: str) -> bool:
    return message.body.replace("*", "").startswith(f"## {escape_markdown(project)} ")
