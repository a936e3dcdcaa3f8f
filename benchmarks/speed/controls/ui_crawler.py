"""A crawler that uses every component of each screen and measures its latency and CPU time."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice
from typing import NamedTuple

from benchmarks.fake_discord import (
    BotProcess,
    Channel,
    InitialResponse,
    Message,
    UserClient,
    payload_validation,
)
from benchmarks.fake_discord.interactions import DEFERRED_UPDATE, THINKING
from benchmarks.fake_discord.models import Json, walk_components
from benchmarks.simulated_players import TriviaSession, screen_parser
from benchmarks.simulated_players.crawl_budget import CrawlBudget
from bot.interactions.route import Route
from cogs.countdown.screens.dashboard import AUTOPLAY_OPTION
from engine.countdown.model.settings import Settings

_MAX_USES_PER_ROUTE = 25
_RESULT_TIMEOUT_SECONDS = 300
_ROLE_SELECT, _CHANNEL_SELECT = 6, 8
_IDLE_INTERVAL_SECONDS = 0.5
_MAX_IDLE_CPU_SECONDS = 0.015
_PRELOAD_WAIT_SECONDS = 1.5
_LABEL_SEPARATOR = ", "
_QUOTA_REFUSAL = "too often"
"""A response with this text is not recorded, because it would lower its control's median."""
_SUGGESTIONS_FIELD_ID = "suggestions"
_SUGGESTION_COUNT = Settings().attribute_count // 2 + 1
"""The field is optional, but a ballot needs more suggestions than slots, here from two players."""
_MIN_NAME_FIELD_LENGTH = 20
"""A shorter text input is assumed to take a number."""


class Timing(NamedTuple):
    """The cost of one interaction, until its result is shown, or of one CLI command."""

    latency_seconds: float
    cpu_seconds: float
    notice: str = ""
    """The response's text if it may be a refusal: it has a warning, or no component or file."""


def remove_label(name: str) -> str:
    """Return the command or route of `name`, a key of `UiCrawler.timings`."""
    return name.partition(_LABEL_SEPARATOR)[0]


class ComponentAction(NamedTuple):
    """One button click or selection."""

    screen: Message
    custom_id: str
    values: list[object] | None


class UiCrawler:
    """Crawls the UI depth-first as one user."""

    def __init__(
        self,
        bot: BotProcess,
        client: UserClient,
        channel: Channel,
        other_client: UserClient,
        deferred_routes: Sequence[Route],
    ) -> None:
        """`deferred_routes` are destructive, and are used only by `run_deferred_actions`."""
        self.timings: defaultdict[str, list[Timing]] = defaultdict(list)
        """By command or route, followed by any label."""
        self._label_suffix = ""
        self._bot = bot
        self._client = client
        self._channel = channel
        self._other_client = other_client
        self._deferred_routes = {route.name for route in deferred_routes}
        self._deferred_actions: dict[str, ComponentAction] = {}
        self._budget = CrawlBudget(_MAX_USES_PER_ROUTE)
        self._names = (f"Name {number}" for number in count(1))
        self._changed_messages: list[Message] = []
        client.discord.add_message_listener(None, self._on_message)

    @contextmanager
    def use_client(self, client: UserClient) -> Iterator[None]:
        """Send the block's interactions as `client`."""
        previous_client, self._client = self._client, client
        yield
        self._client = previous_client

    @contextmanager
    def label_timings(self, label: str) -> Iterator[None]:
        """Keep the block's timings apart from others of the same control, under `label`."""
        self._label_suffix = _LABEL_SEPARATOR + label
        yield
        self._label_suffix = ""

    async def time_command(self, name: str, /, **options: object) -> Message | None:
        """Run and time the slash command `name`, and return its message."""
        return await self._time_interaction(
            f"/{name}", self._client.run_slash_command(self._channel, name, **options)
        )

    async def time_autocomplete(self, name: str, option: str, *partial_values: str) -> None:
        """Time an autocomplete request for each of `partial_values`."""
        for partial_value in partial_values:
            request = self._client.request_autocomplete(
                self._channel, name, option, **{option: partial_value}
            )
            await self._time_interaction(f"/{name} {option}: autocomplete", request)

    async def time_simulated_play(self, session: TriviaSession) -> None:
        """Play `session` to its end. Its clicks overlap, so each is given their mean CPU time."""
        latencies, start_cpu_seconds = session.statistics.latencies, self._bot.cpu_seconds
        latencies.clear()
        await session.play_game()
        cpu_seconds = (self._bot.cpu_seconds - start_cpu_seconds) / sum(
            map(len, latencies.values())
        )
        for name, samples in latencies.items():
            self.timings[name] += [Timing(seconds, cpu_seconds) for seconds in samples]

    async def wait_for_post(self, route: Route) -> Message:
        """Return the newest public message that has a component of `route`."""
        return await self._client.wait_for_message(
            self._channel,
            lambda message: (
                not message.ephemeral_recipient
                and route.name in screen_parser.group_components_by_route(message)
            ),
        )

    async def wait_for_preload(self) -> None:
        """Wait until the bot has loaded what it defers until after its startup."""
        await asyncio.sleep(_PRELOAD_WAIT_SECONDS)
        await self.wait_until_idle()

    async def wait_until_idle(self) -> None:
        """Wait for the bot's background work, whose CPU time would count toward the next timing."""
        async with asyncio.timeout(_RESULT_TIMEOUT_SECONDS):
            while True:
                start_cpu_seconds = self._bot.cpu_seconds
                await asyncio.sleep(_IDLE_INTERVAL_SECONDS)
                if self._bot.cpu_seconds - start_cpu_seconds < _MAX_IDLE_CPU_SECONDS:
                    return

    async def crawl_screen(
        self, screen: Message | None, max_uses_per_route: int = _MAX_USES_PER_ROUTE
    ) -> None:
        """Use and time every component reachable from `screen`, except those used in this round."""
        self._budget.reset_routes(max_uses_per_route)
        await self._crawl_recursively(screen)

    def start_round(self) -> None:
        """Allow the components that were already used to be used again."""
        self._budget.reset_actions()

    async def run_deferred_actions(self, *routes: Route) -> None:
        """Use each of `routes` that a crawl has found, from its latest message."""
        for route in routes:
            if action := self._deferred_actions.pop(route.name, None):
                await self.crawl_screen(await self._perform_action(action))
                await self.wait_until_idle()

    async def click_route(self, screen: Message | None, route: Route) -> Message | None:
        """Click and time the first button of `route` on `screen`, and return the result."""
        assert screen
        if not (buttons := screen_parser.group_components_by_route(screen).get(route.name)):
            raise RuntimeError(f"The screen has no enabled {route.name}:\n{screen.text}")
        return await self.click_custom_id(screen, buttons[0]["custom_id"])

    async def click_custom_id(
        self, screen: Message, custom_id: str, values: list[object] | None = None
    ) -> Message | None:
        """Click and time `custom_id`, which need not be on `screen`, and return the result."""
        return await self._perform_action(ComponentAction(screen, custom_id, values))

    async def _perform_action(self, action: ComponentAction) -> Message | None:
        route = screen_parser.get_route_name(action.custom_id)
        return await self._time_interaction(route, self._client.click_unchecked(*action))

    async def _crawl_recursively(self, screen: Message | None) -> None:
        for action in list(self._iterate_actions(screen)) if screen else ():
            route = screen_parser.get_route_name(action.custom_id)
            if route in self._deferred_routes:
                self._deferred_actions[route] = action
            elif self._budget.try_use_action(action.custom_id, action.values):
                await self._crawl_recursively(await self._perform_action(action))

    def _iterate_actions(self, screen: Message) -> Iterator[ComponentAction]:
        for custom_id, component in screen.enabled_components.items():
            if component["type"] == payload_validation.BUTTON:
                yield ComponentAction(screen, custom_id, None)
            elif component["type"] == payload_validation.STRING_SELECT:
                values = [option["value"] for option in component["options"]]
                if (max_value_count := component.get("max_values", 1)) > 1:
                    yield ComponentAction(screen, custom_id, values[:max_value_count])
                yield from (
                    ComponentAction(screen, custom_id, [value])
                    for value in values
                    if value != AUTOPLAY_OPTION
                )
            else:
                yield ComponentAction(screen, custom_id, [self._get_entity(component)])

    def _get_entity(self, select: Json) -> object:
        """Return a value for a `select` of channels, roles or users."""
        assert self._channel.guild
        entities = {_CHANNEL_SELECT: self._channel, _ROLE_SELECT: str(self._channel.guild.id)}
        return entities.get(select["type"], self._other_client)

    def _fill_required_fields(self, modal: Json) -> dict[str, object]:
        """Return a placeholder value for each required field of `modal` that is empty."""
        values: dict[str, object] = {}
        for field in walk_components(modal["components"]):
            if field["type"] == _CHANNEL_SELECT and field.get("default_values"):
                values[field["custom_id"]] = [self._channel]
            elif field["type"] != payload_validation.TEXT_INPUT or field.get("value"):
                continue
            elif field["custom_id"] == _SUGGESTIONS_FIELD_ID:
                values[field["custom_id"]] = ", ".join(islice(self._names, _SUGGESTION_COUNT))
            elif field.get("required"):
                is_number = field["max_length"] < _MIN_NAME_FIELD_LENGTH
                values[field["custom_id"]] = "1" if is_number else next(self._names)
        return values

    async def _time_interaction(
        self, name: str, request: Awaitable[InitialResponse]
    ) -> Message | None:
        self._changed_messages, start_cpu_seconds = [], self._bot.cpu_seconds
        response = await request
        latency_seconds = response.latency_seconds
        message = response.message if response.has_message else None
        if response.type in (THINKING, DEFERRED_UPDATE):
            message = await self._client.discord.wait_until(
                lambda: self._find_result(response), _RESULT_TIMEOUT_SECONDS
            )
            latency_seconds = message.updated_at - response.interaction.created_at
        cpu_seconds = self._bot.cpu_seconds - start_cpu_seconds
        if _QUOTA_REFUSAL not in (notice := _find_notice(message)):
            self.timings[name + self._label_suffix].append(
                Timing(latency_seconds, cpu_seconds, notice)
            )
        if response.is_modal:
            submission = self._client.submit_modal(
                response, self._fill_required_fields(response.data)
            )
            return await self._time_interaction(
                screen_parser.get_route_name(response.data["custom_id"]), submission
            )
        return message

    def _find_result(self, response: InitialResponse) -> Message | None:
        """Return the edit or follow-up that completes the deferred `response`, if it exists."""
        for message in self._changed_messages:
            if message is response.message or message.data["edited_timestamp"] is None:
                return message
        return None

    def _on_message(self, message: Message) -> None:
        if message.ephemeral_recipient is self._client.user and not message.is_loading:
            self._changed_messages.append(message)


def _find_notice(message: Message | None) -> str:
    """Return the text of `message` from its warning sign, or all of it if it is only text."""
    if message is None or message.data["attachments"]:
        return ""
    return "".join(message.text.partition("⚠️")[1:]) if message.enabled_components else message.text
