"""A fuzzer that sends random interactions, including ones that no client would send."""

import asyncio
import importlib
import pkgutil
import random
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import cogs
from benchmarks.fake_discord import (
    Channel,
    InitialResponse,
    InvalidUserActionError,
    Message,
    Upload,
    UserClient,
    payload_validation,
)
from benchmarks.fake_discord.interactions import DEFERRED_UPDATE, MODAL_SUBMIT
from benchmarks.fake_discord.models import Json, walk_components
from benchmarks.faults.escaping_checker import EscapingChecker
from benchmarks.simulated_players import screen_parser
from bot.interactions.route import Route

_INVALID_VALUES = [
    *"0 1 2 3 7 -1 99 2147483648 9223372036854775807 1e3 nan ² a True None : %s {0}".split(),  # noqa: SIM905
    *("", " ", "9" * 30, "'; DROP TABLE games; --", "\u202e", "\x00", "😀", "Europe/Istanbul"),
]
_USER_SELECT, _ROLE_SELECT, _CHANNEL_SELECT = 5, 6, 8
_STRING, _BOOLEAN, _USER, _CHANNEL, _FILE = 3, 5, 6, 7, 11
SAMPLE_CSV_FILES = (
    b"Question,Correct Answer,Wrong 1,Wrong 2,Wrong 3\nOne?,1,2,3,4\nTwo?,2,3,4,5\n",
    "Question,A,B,C,D,Answer\nCafé?,4,3,2,1,1\nThé?,2,3,4,1,2\n".encode("cp1252"),
)
"""A plain file, and one whose preview asks for the encoding and the answer key's convention."""


@cache
def list_route_names() -> list[str]:
    """Return the sorted names of all routes defined in `cogs`."""
    modules = pkgutil.walk_packages(cogs.__path__, "cogs.")
    values = [
        value for module in modules for value in vars(importlib.import_module(module.name)).values()
    ]
    return sorted({route.name for route in values if isinstance(route, Route)})


@dataclass
class FuzzerSharedState:
    """State shared by all fuzzers."""

    checker: EscapingChecker
    sent_counts: Counter[str] = field(default_factory=Counter)
    """Interaction counts by category."""
    reached_routes: set[str] = field(default_factory=set)
    """Routes that were used through an unmodified component."""
    use_counts: Counter[str] = field(default_factory=Counter)
    """Valid uses by route or command name, with which fuzzers prefer the least used."""
    tried_routes: set[str] = field(default_factory=set)
    recent_components: deque[Json] = field(default_factory=lambda: deque(maxlen=500))
    """Components from any user's messages in any guild."""
    unanswered: list[str] = field(default_factory=list)
    deferred_messages: list[Message] = field(default_factory=list)
    """Messages that were in the loading state when first shown."""


class InteractionFuzzer:
    """Sends valid, duplicate, stale and forged interactions as one user."""

    def __init__(
        self, shared: FuzzerSharedState, client: UserClient, channel: Channel, rng: random.Random
    ) -> None:
        self.sent_count = 0
        self._shared = shared
        self._client = client
        self._channel = channel
        self._rng = rng
        self._messages: deque[Message] = deque(maxlen=12)
        self._guild_components: deque[Json] = deque(maxlen=60)
        """Components from any user's messages in this guild, including stale ones."""

    def on_message(self, message: Message) -> None:
        """Record `message` and one of its components as future targets."""
        components = list(message.enabled_components.values())
        if components:
            self._guild_components.append(component := self._rng.choice(components))
            self._shared.recent_components.append(component)
        if (
            components
            and message.is_visible_to(self._client.user)
            and message not in self._messages
        ):
            self._messages.append(message)

    async def send_random_interaction(self) -> None:
        """Send one interaction of a randomly chosen category."""
        actions = (
            self._send_valid,
            self._send_duplicate,
            self._send_stale,
            self._send_forged,
            self._send_command,
        )
        (action,) = self._rng.choices(actions, (60, 6, 12, 14, 8))
        with suppress(InvalidUserActionError):
            await (action if self._messages else self._send_command)()

    async def _send_valid(self, count: int = 1) -> None:
        # Prefer the user's newest ephemeral message, to reach deeply nested menus.
        ephemeral_messages = [
            message
            for message in self._messages
            if message.ephemeral_recipient and message.enabled_components
        ]
        use_newest = ephemeral_messages and self._rng.random() < 0.5
        targets = [
            (screen_parser.get_route_name(custom_id), (message, component))
            for message in (ephemeral_messages[-1:] if use_newest else self._messages)
            if not message.deleted
            for custom_id, component in message.enabled_components.items()
        ]
        if not targets:
            return
        route_name, (message, component) = self._choose_rarely_used(targets)
        self._shared.reached_routes.add(route_name)
        category = "valid" if count == 1 else "duplicate"
        await asyncio.gather(
            *(self._use_component(category, message, component) for _ in range(count))
        )

    def _choose_rarely_used[T](self, targets: list[tuple[str, T]]) -> tuple[str, T]:
        """Choose one of the (name, target) pairs, weighted toward names with few uses so far."""
        use_counts = self._shared.use_counts
        weights = [(1 + use_counts[name]) ** -2 for name, _ in targets]
        ((name, target),) = self._rng.choices(targets, weights)
        use_counts[name] += 1
        return name, target

    async def _send_duplicate(self) -> None:
        await self._send_valid(self._rng.choice((2, 2, 3, 10)))

    async def _send_stale(self) -> None:
        component = self._rng.choice(
            self._rng.choice((self._guild_components, self._shared.recent_components))
        )
        await self._use_component("stale or foreign", self._rng.choice(self._messages), component)

    async def _send_forged(self) -> None:
        rng, message = self._rng, self._rng.choice(self._messages)
        route, *arguments = rng.choice(self._guild_components)["custom_id"].split(":")
        if rng.random() < 0.6:
            route = rng.choice(list_route_names())
            arguments = (arguments[:1] + [str(rng.randrange(5)) for _ in range(4)])[
                : rng.randrange(6)
            ]
        if arguments and rng.random() < 0.6:
            arguments[rng.randrange(len(arguments))] = rng.choice(_INVALID_VALUES)
        custom_id = ":".join([route, *arguments])[:100]
        if rng.random() < 0.2:
            data = {"custom_id": custom_id, "components": []}
            user, interactions = self._client.user, self._client.discord.interactions
            response = await interactions.send_interaction(
                MODAL_SUBMIT, user, self._channel, data, message
            )
            await self._record_response("forged", custom_id, response)
            return
        values = rng.choice((None, rng.sample(_INVALID_VALUES, rng.randrange(3))))
        response = await self._client.click_unchecked(message, custom_id, values)
        await self._record_response("forged", custom_id, response)

    async def _send_command(self) -> None:
        commands = self._client.discord.commands[None].values()
        name, options = self._choose_rarely_used(
            [leaf for command in commands for leaf in iterate_leaf_commands(command)]
        )
        used_options = [
            option for option in options if option.get("required") or self._rng.random() < 0.5
        ]
        arguments = {option["name"]: self._generate_option_value(option) for option in used_options}
        autocomplete_names = [
            option["name"] for option in used_options if option.get("autocomplete")
        ]
        if autocomplete_names and self._rng.random() < 0.5:
            response = await self._client.request_autocomplete(
                self._channel, name, autocomplete_names[0], **arguments
            )
        else:
            response = await self._client.run_slash_command(self._channel, name, **arguments)
        await self._record_response("commands", f"/{name}", response)

    async def _use_component(self, category: str, message: Message, component: Json) -> None:
        custom_id = component["custom_id"]
        values = (
            None
            if component["type"] == payload_validation.BUTTON
            else self._generate_select_values(component)
        )
        response = await self._client.click_unchecked(message, custom_id, values, component["type"])
        await self._record_response(category, custom_id, response)

    async def _record_response(
        self, category: str, identifier: str, response: InitialResponse
    ) -> None:
        self.sent_count += 1
        self._shared.sent_counts[category] += 1
        self._shared.tried_routes.add(screen_parser.get_route_name(identifier))
        if response.type == DEFERRED_UPDATE:
            # The bot is overloaded; more interactions would only queue.
            await asyncio.sleep(2)
        if not response.is_answered:
            self._shared.unanswered.append(identifier)
        elif response.has_message and response.message.is_loading:
            self._shared.deferred_messages.append(response.message)
        elif response.is_modal:
            self._shared.reached_routes.add(
                screen_parser.get_route_name(response.data["custom_id"])
            )
            fields = [
                component
                for component in walk_components(response.data["components"])
                if "custom_id" in component
            ]
            for _ in range(self._rng.choice((1, 1, 1, 2))):
                entries = {
                    component["custom_id"]: self._generate_field_value(component)
                    for component in fields
                }
                with suppress(InvalidUserActionError):
                    submitted = await self._client.submit_modal(response, entries)
                    await self._record_response("modals", response.data["custom_id"], submitted)

    def _generate_field_value(self, component: Json) -> object:
        if component["type"] == payload_validation.TEXT_INPUT:
            keep_default = self._rng.random() < 0.6 and (
                component.get("value") or not component.get("required")
            )
            return (
                component.get("value", "")
                if keep_default
                else self._generate_text(component["max_length"])
            )
        if component["type"] == payload_validation.CHECKBOX:
            return self._rng.random() < 0.5
        values = self._generate_select_values(component)
        return (
            next(iter(values), None)
            if component["type"] == payload_validation.RADIO_GROUP
            else values
        )

    def _generate_select_values(self, component: Json) -> list[Any]:
        rng = self._rng
        if rng.random() < 0.05:
            return rng.sample(_INVALID_VALUES, rng.randrange(3))
        entity_values: dict[int, list[Any]] = {
            _USER_SELECT: [self._client],
            _ROLE_SELECT: [str(self._channel.id)],
            _CHANNEL_SELECT: [self._channel],
        }
        candidates = entity_values.get(component["type"]) or [
            option["value"] for option in component["options"]
        ]
        count = rng.randint(component.get("min_values", 1), component.get("max_values", 1))
        return rng.sample(candidates, min(count, len(candidates)))

    def _generate_option_value(self, option: Json) -> object:
        if choices := option.get("choices"):
            return self._rng.choice(choices)["value"]
        if option["type"] == _STRING:
            return self._generate_text(option.get("max_length", 6000)) or "a"
        min_value, max_value = option.get("min_value", -(2**53)), option.get("max_value", 2**53)
        upload = Upload("quiz.csv", self._rng.choice((*SAMPLE_CSV_FILES, self._rng.randbytes(50))))
        values_by_type = {
            _BOOLEAN: True,
            _USER: self._client,
            _CHANNEL: self._channel,
            _FILE: upload,
        }
        return values_by_type.get(
            option["type"], self._rng.choice((min_value, max_value, max(min_value, 1)))
        )

    def _generate_text(self, max_length: int) -> str:
        rng = self._rng
        if max_length < 12 or rng.random() < 0.3:
            return rng.choice((rng.choice(_INVALID_VALUES), str(rng.randrange(10))))[:max_length]
        length, guild = rng.choice((12, max_length)), self._channel.guild
        return self._shared.checker.generate_text(length, guild, with_links=rng.random() < 0.2)


def iterate_leaf_commands(command: Json, path: str = "") -> Iterator[tuple[str, list[Json]]]:
    """Yield (full name, options) for each executable command under `command`."""
    name, options = f"{path} {command['name']}".strip(), command.get("options") or []
    if options and options[0]["type"] < _STRING:
        for option in options:
            yield from iterate_leaf_commands(option, name)
    else:
        yield name, options
