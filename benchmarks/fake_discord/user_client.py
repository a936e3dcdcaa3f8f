"""A simulated Discord client: slash commands, components and modals."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from benchmarks.fake_discord import payload_validation, payloads
from benchmarks.fake_discord.interactions import (
    AUTOCOMPLETE,
    COMMAND,
    COMPONENT,
    MODAL_SUBMIT,
    InitialResponse,
)
from benchmarks.fake_discord.messages import MessageInput, Upload
from benchmarks.fake_discord.models import Channel, Json, Message, Permission, User

if TYPE_CHECKING:
    from benchmarks.fake_discord.server import FakeDiscordServer


class InvalidUserActionError(Exception):
    """A real Discord client would not allow this action."""


class UserClient:
    """One user's client. Each interaction method returns the bot's `InitialResponse`."""

    def __init__(self, discord: FakeDiscordServer, user: User) -> None:
        self.discord = discord
        self.user = user

    @property
    def dm(self) -> Channel:
        """The DM channel between the user and the bot."""
        return self.discord.get_dm_channel(self.user)

    def list_messages(self, channel: Channel) -> list[Message]:
        """Return the messages in `channel` that are visible to this user."""
        return [
            message for message in channel.messages.values() if message.is_visible_to(self.user)
        ]

    def send_message(self, channel: Channel, text: str) -> Message:
        """Post `text` in `channel`."""
        return self.discord.messages.create_message(
            channel, self.user, MessageInput({"content": text})
        )

    async def run_slash_command(
        self, channel: Channel, name: str, /, **options: object
    ) -> InitialResponse:
        """Run a slash command, such as `"countdown join"`, and wait for its initial response."""
        return await self._send_interaction(
            COMMAND, channel, self._build_command_data(channel, name, options)
        )

    async def request_autocomplete(
        self, channel: Channel, name: str, focused: str, /, **options: object
    ) -> InitialResponse:
        """Request autocomplete choices for the option `focused` of the command `name`."""
        data = self._build_command_data(channel, name, {focused: ""} | options, focused)
        return await self._send_interaction(AUTOCOMPLETE, channel, data)

    async def click_component(
        self, message: Message, custom_id: str, values: Sequence[object] | None = None
    ) -> InitialResponse:
        """Click a button of `message`, or choose `values` in one of its selects."""
        component = message.enabled_components.get(custom_id)
        if component is None or not message.is_visible_to(self.user):
            raise InvalidUserActionError(f"{self.user.name} has no visible component {custom_id!r}")
        allowed_values = {option["value"] for option in component.get("options", ())}
        if allowed_values and not allowed_values.issuperset(values or ()):
            raise InvalidUserActionError(f"{custom_id!r} does not offer {values}")
        return await self.click_unchecked(message, custom_id, values, component["type"])

    async def click_unchecked(
        self,
        message: Message,
        custom_id: str,
        values: Sequence[object] | None = None,
        component_type: int | None = None,
    ) -> InitialResponse:
        """Send any `custom_id` and `values`, as a client with a stale `message` could."""
        default_type = (
            payload_validation.BUTTON if values is None else payload_validation.STRING_SELECT
        )
        data: Json = {"custom_id": custom_id, "component_type": component_type or default_type}
        if values is not None:
            resolved: Json = {}
            data["values"] = [
                self._resolve_value(value, message.channel, resolved) for value in values
            ]
            if resolved:
                data["resolved"] = resolved
        return await self._send_interaction(COMPONENT, message.channel, data, message)

    async def submit_modal(
        self, modal: InitialResponse, values: Mapping[str, object]
    ) -> InitialResponse:
        """Submit `modal` with `values` keyed by custom ID. Omitted fields keep their defaults."""
        if not modal.is_modal:
            raise InvalidUserActionError(f"a response of type {modal.type} is not a modal")
        channel, resolved = modal.interaction.channel, dict[str, Any]()

        def fill_component(component: Json) -> Json:
            filled = {"type": component["type"], "id": component["id"]}
            if "component" in component:
                return filled | {"component": fill_component(component["component"])}
            if "components" in component:
                return filled | {"components": list(map(fill_component, component["components"]))}
            if (custom_id := component.get("custom_id")) is None:
                return filled
            value = values.get(custom_id, _get_default_value(component))
            if isinstance(value, list):
                filled["values"] = [self._resolve_value(item, channel, resolved) for item in value]
            else:
                filled["value"] = value
            return filled | {"custom_id": custom_id}

        fields = list(map(fill_component, modal.data["components"]))
        data = {"custom_id": modal.data["custom_id"], "components": fields, "resolved": resolved}
        return await self._send_interaction(MODAL_SUBMIT, channel, data, modal.interaction.source)

    async def wait_for_message(
        self, channel: Channel, condition: Callable[[Message], object], timeout_seconds: float = 30
    ) -> Message:
        """Return the first visible message in `channel` or its threads that meets `condition`."""
        future: asyncio.Future[Message] = asyncio.get_running_loop().create_future()

        def check_message(message: Message) -> None:
            if not future.done() and message.is_visible_to(self.user) and condition(message):
                future.set_result(message)

        for candidate in channel.guild.channels.values() if channel.guild else [channel]:
            if channel in (candidate, candidate.parent):
                for message in reversed(candidate.messages.values()):
                    check_message(message)
        remove_listener = self.discord.add_message_listener(
            channel.parent or channel, check_message
        )
        try:
            async with asyncio.timeout(timeout_seconds):
                return await future
        finally:
            remove_listener()

    async def _send_interaction(
        self, interaction_type: int, channel: Channel, data: Json, source: Message | None = None
    ) -> InitialResponse:
        if not channel.is_visible_to(self.user) or channel.locked:
            raise InvalidUserActionError(f"{self.user.name} cannot act in {channel.name}")
        guild = channel.guild
        if guild and not guild.is_commands_only and self.discord.bot.id not in guild.members:
            raise InvalidUserActionError("the bot is not in this guild")
        return await self.discord.interactions.send_interaction(
            interaction_type, self.user, channel, data, source
        )

    def _build_command_data(
        self, channel: Channel, name: str, options: Mapping[str, object], focused: str | None = None
    ) -> Json:
        root, *path = name.split()
        scope = channel.guild.id if channel.guild else None
        commands = self.discord.commands.get(None, {}) | self.discord.commands.get(scope, {})
        command = _get_by_name(list(commands.values()), root)
        required = int(command.get("default_member_permissions") or 0)
        required |= Permission.USE_APPLICATION_COMMANDS
        if channel.compute_permissions(self.user) & required != required or channel.archived:
            raise InvalidUserActionError(f"{self.user.name} may not use /{root} here")
        data: Json = {"id": command["id"], "name": root, "type": 1, "resolved": {}}
        node = data
        for subcommand in path:
            command = _get_by_name(command.get("options", []), subcommand)
            node["options"] = [{"name": subcommand, "type": command["type"]}]
            node = node["options"][0]
        node["options"] = [
            {
                "name": key,
                "type": _get_by_name(command.get("options", []), key)["type"],
                "value": self._resolve_value(value, channel, data["resolved"]),
                **({"focused": True} if key == focused else {}),
            }
            for key, value in options.items()
        ]
        return data

    def _resolve_value(self, value: object, channel: Channel, resolved: Json) -> object:
        """Convert a user, channel or upload to its ID, and add its payload to `resolved`."""
        if isinstance(value, UserClient):
            group, data = "users", payloads.build_user(value.user)
            if channel.guild:
                member = payloads.build_member(channel.guild, value.user)
                permissions = {"permissions": str(channel.compute_permissions(value.user))}
                resolved.setdefault("members", {})[data["id"]] = member | permissions
        elif isinstance(value, Channel):
            permissions = {"permissions": str(value.compute_permissions(self.user))}
            group, data = "channels", payloads.build_channel(value) | permissions
        elif isinstance(value, Upload):
            group, data = "attachments", self.discord.messages.store_attachment(value)
        else:
            return value
        resolved.setdefault(group, {})[data["id"]] = data
        return data["id"]


def _get_by_name(candidates: list[Json], name: str) -> Json:
    for candidate in candidates:
        if candidate["name"] == name:
            return candidate
    raise InvalidUserActionError(
        f"{name!r} is not among {[candidate['name'] for candidate in candidates]}"
    )


def _get_default_value(field: Json) -> object:
    if field["type"] == payload_validation.TEXT_INPUT:
        return field.get("value") or ""
    if field["type"] == payload_validation.CHECKBOX:
        return bool(field.get("default"))
    defaults = [option["value"] for option in field.get("options", ()) if option.get("default")]
    return (
        next(iter(defaults), None) if field["type"] == payload_validation.RADIO_GROUP else defaults
    )
