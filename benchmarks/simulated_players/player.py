"""A simulated trivia player who follows one ephemeral screen and enters duels when called."""

import asyncio
import random
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchmarks.fake_discord import InitialResponse, InvalidUserActionError, Message, UserClient
from benchmarks.fake_discord.interactions import DEFERRED_UPDATE
from benchmarks.fake_discord.models import Json
from benchmarks.simulated_players import screen_parser
from bot.ui.markdown import escape_markdown
from cogs.trivia.routes import ANSWER, ATTACK, COMMIT, ENTER, PLAY, SUGGEST, TARGETS

if TYPE_CHECKING:
    from benchmarks.simulated_players.game_session import TriviaSession

_ARENA_TIMEOUT_SECONDS = 3
_GAMEPLAY_ROUTES = {route.name for route in (ANSWER, ATTACK, COMMIT, ENTER, PLAY, SUGGEST)}


@dataclass(frozen=True, slots=True)
class PlayerBehavior:
    """The timing and accuracy of a simulated player."""

    answer_seconds: float = 8
    """Mean time for a charge question. A duel question takes 1/2, other clicks 1/8."""
    accuracy: float = 0.7
    refresh_timeout_seconds: float = 15
    """Time before refreshing a screen that has no usable component."""


class SimulatedPlayer:
    """Plays one seat of a `TriviaSession`."""

    def __init__(self, session: TriviaSession, client: UserClient, rng: random.Random) -> None:
        self.session = session
        self.client = client
        self.name = escape_markdown(client.user.name)
        self.screen: Message | None = None
        self.accuracy = session.behavior.accuracy
        self._rng = rng
        self._screen_changed = asyncio.Event()
        self._duel_called = asyncio.Event()
        self._arena: Message | None = None
        self._last_duel_question = ""
        self._may_attack = True

    def on_ephemeral_message(self, message: Message) -> None:
        """Handle a new or edited ephemeral message for this player."""
        if message is not self.screen and message.data["edited_timestamp"] is None:
            if _GAMEPLAY_ROUTES.isdisjoint(screen_parser.group_components_by_route(message)):
                self.session.statistics.notices[message.text] += 1
            else:
                self.screen = message
        if message is self.screen:
            self._screen_changed.set()

    def notify_duel(self, arena: Message) -> None:
        """Tell the player to enter `arena`."""
        self._arena = arena
        self._duel_called.set()
        self._screen_changed.set()

    async def play_game(self) -> None:
        """Play until the game ends."""
        while not self.session.is_over:
            self._screen_changed.clear()
            await self._perform_next_action()

    async def open_panel(self) -> None:
        """Click Play on the board."""
        await self.open_screen(self.session.board, PLAY.name)

    async def answer_question(self) -> bool:
        """Answer the charge question on screen. Return True if the bot graded it."""
        panel, buttons = (
            self.screen,
            screen_parser.group_components_by_route(self.screen).get(ANSWER.name),
        )
        if panel is None or buttons is None:
            await self.open_panel()
            return False
        custom_id = self._choose_option(panel, buttons)
        await self.click_button(panel, custom_id)
        if screen_parser.find_charge_question_key(panel) == screen_parser.get_question_key(
            custom_id
        ):
            return False
        self.session.statistics.graded_count += 1
        self.session.lag_tracker.on_answer(self.name, panel)
        return True

    async def click_button(self, message: Message, custom_id: str) -> InitialResponse | None:
        """Click `custom_id` and wait for the result. Return None if Discord disallows it."""
        try:
            response = await self.client.click_component(message, custom_id)
        except InvalidUserActionError:
            if message is self.screen and custom_id in message.enabled_components:
                self.screen = None  # its thread is deleted or locked
            return None
        self.session.record_response(self, custom_id, response)
        if (
            response.type == DEFERRED_UPDATE
            and message.updated_at < response.interaction.created_at
        ):
            self._screen_changed.clear()
            await _wait_for_event(
                self._screen_changed, self.session.behavior.refresh_timeout_seconds
            )
        return response

    async def _perform_next_action(self) -> None:
        components_by_route = screen_parser.group_components_by_route(self.screen)
        choices = components_by_route.get(COMMIT.name) or components_by_route.get(SUGGEST.name)
        if self._duel_called.is_set():
            await self._enter_duel()
        elif (
            choices
            and screen_parser.get_question_key(choices[0]["custom_id"]) != self._last_duel_question
        ):
            await self._answer_duel_question(choices)
        elif ATTACK.name in components_by_route:
            await self._simulate_delay(1 / 8)
            await self.click_route(self.screen, ATTACK.name)
        elif (
            TARGETS.name in components_by_route and self._may_attack and self.session.allows_attacks
        ):
            # until the next answer, in case every opponent is in a duel
            self._may_attack = False
            await self._simulate_delay(1 / 8)
            await self.click_route(self.screen, TARGETS.name)
        elif ANSWER.name in components_by_route:
            if not await _wait_for_event(self._duel_called, self._sample_delay(1)):
                self._may_attack = True
                await self.answer_question()
        elif any(button["label"] == "Ready" for button in components_by_route.get(ENTER.name, ())):
            # A duel without an arena is entered from the panel.
            if not await _wait_for_event(self._duel_called, _ARENA_TIMEOUT_SECONDS):
                await self.click_route(self.screen, ENTER.name)
        elif self.screen is None or self.screen.deleted:
            await self._simulate_delay(1 / 8)
            await self.open_panel()
        else:
            await self._resume_or_refresh(components_by_route)

    async def _enter_duel(self) -> None:
        await self._simulate_delay(1 / 4)
        self._duel_called.clear()
        arena = self._arena
        has_entered = await self.open_screen(arena, ENTER.name)
        is_accessible = arena and arena.is_visible_to(self.client.user) and not arena.channel.locked
        if (
            not has_entered
            and is_accessible
            and ENTER.name in screen_parser.group_components_by_route(arena)
        ):
            self._duel_called.set()

    async def _answer_duel_question(self, buttons: list[Json]) -> None:
        screen = self.screen
        assert screen
        custom_id = self._choose_option(screen, buttons)
        await self._simulate_delay(1 / 2)
        response = await self.click_button(screen, custom_id)
        if response and response.is_answered:
            self._last_duel_question = screen_parser.get_question_key(custom_id)

    async def _resume_or_refresh(
        self, components_by_route: screen_parser.ComponentsByRoute
    ) -> None:
        """Return to the questions, or wait and refresh the screen if it does not change."""
        labels = {button["label"] for button in components_by_route.get(PLAY.name, ())}
        is_in_swarm = "Back to questions" in labels and components_by_route.keys() & {
            SUGGEST.name,
            ENTER.name,
        }
        if labels - {"Refresh"} and not is_in_swarm:
            await self._simulate_delay(1 / 8)
            await self.click_route(self.screen, PLAY.name)
        elif not await _wait_for_event(
            self._screen_changed, self.session.behavior.refresh_timeout_seconds
        ):
            self._last_duel_question = ""
            if (
                ENTER.name in screen_parser.group_components_by_route(self._arena)
                and ENTER.name not in components_by_route
            ):
                self._duel_called.set()  # the panel links to the arena
            if not components_by_route:
                self.screen = None
            await self.click_route(
                self.screen, ENTER.name if ENTER.name in components_by_route else PLAY.name
            )

    async def open_screen(self, public_message: Message | None, route: str) -> bool:
        """Click `route` on `public_message`. Return True if that opened an ephemeral screen."""
        previous_screen = self.screen
        response = await self.click_route(public_message, route)
        if (
            response
            and response.has_message
            and response.message is public_message
            and self.screen is previous_screen
        ):
            self._screen_changed.clear()  # the screen arrives as a follow-up
            await _wait_for_event(
                self._screen_changed, self.session.behavior.refresh_timeout_seconds
            )
        return self.screen is not previous_screen

    async def click_route(self, message: Message | None, route: str) -> InitialResponse | None:
        """Click a random button of `route` on `message`. Return None if there is none."""
        buttons = screen_parser.group_components_by_route(message).get(route)
        if message is None or buttons is None:
            return None
        return await self.click_button(message, self._rng.choice(buttons)["custom_id"])

    def _choose_option(self, screen: Message, buttons: list[Json]) -> str:
        correct_index = screen_parser.find_correct_option(screen, buttons)
        self.session.statistics.unknown_question_count += correct_index is None
        if correct_index is not None and self._rng.random() < self.accuracy:
            return str(buttons[correct_index]["custom_id"])
        wrong_buttons = [button for index, button in enumerate(buttons) if index != correct_index]
        return str(self._rng.choice(wrong_buttons)["custom_id"])

    async def _simulate_delay(self, time_factor: float) -> None:
        await asyncio.sleep(self._sample_delay(time_factor))

    def _sample_delay(self, time_factor: float) -> float:
        return self.session.behavior.answer_seconds * time_factor * self._rng.uniform(0.5, 1.5)


async def _wait_for_event(event: asyncio.Event, timeout_seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(timeout_seconds):
            await event.wait()
    return event.is_set()
