"""A simulated guild member who reads messages and sends interactions."""

from simcord.backend.access import channel_accessible
from simcord.results import ResponseMessage

from tests.harness.message_wrappers import BUTTON, Message, Modal, filter_by_name


class SimulatedUser:
    """A guild member. Each interaction method returns the bot's `Message` or `Modal`."""

    def __init__(self, server, member):
        self._server = server
        self._simulator = server.simulator
        self._backend = server.simulator.backend
        self._modal = None
        self.member = member
        self.id = member.id
        self.name = member.name
        self.mention = member.mention

    @property
    def dm(self):
        """The user's DM channel with the bot."""
        return self.member.user.dm_channel

    def list_messages(self, channel=None):
        """Return the visible messages in `channel`, or in all channels, oldest first."""
        channel_ids = list(self._backend.messages) if channel is None else [channel.id]
        visible = [
            Message(self._backend, stored_message)
            for channel_id in channel_ids
            if channel_accessible(self._backend, channel_id, self.id)
            for stored_message in self._backend.messages.get(channel_id, {}).values()
            if stored_message.visible_to(self.id)
        ]
        return sorted(visible, key=lambda message: message.id)

    def find_message(self, text, channel=None):
        """Return the newest visible message that contains `text`, or None."""
        return next(
            (message for message in self.list_messages(channel)[::-1] if text in message.text), None
        )

    def find_message_with_button(self, button, channel=None):
        """Return the newest visible message on which `button` is enabled, or None."""
        newest_first = self.list_messages(channel)[::-1]
        return next(
            (message for message in newest_first if message.find_enabled_buttons(button)), None
        )

    async def run_slash_command(self, command, /, *, channel=None, **options):
        """Run `command` with `options` in `channel`, by default the guild's main channel."""
        channel = channel or self._server.channel
        options = _to_simcord_handles(options)
        if channel.guild is None:
            request = self.member.user.slash(command, **options)
        else:
            request = self.member.slash(channel, command, **options)
        return await self._await_response(request, self._get_actor(channel.id))

    async def request_autocomplete(
        self, command, option, partial_value="", /, *, channel=None, **other_options
    ):
        """Return the autocomplete choices for `option` as {name: value}."""
        channel = channel or self._server.channel
        request = self.member.autocomplete(
            channel, command, option, partial_value, **_to_simcord_handles(other_options)
        )
        choices = await self._server.assert_answered(request)
        return {choice["name"]: choice["value"] for choice in choices}

    async def click_button(self, button, *, on=None):
        """Click a button, given as a `Button`, a label, part of a label or a custom ID.

        `on` is the message; the default is the newest one with such a button.
        """
        name = button if isinstance(button, str) else button.custom_id
        on = on or self.find_message_with_button(name)
        assert on, f"{self.name} has no button {name!r} in {self.list_messages()[-5:]}"
        matches = on.find_enabled_buttons(name)
        assert len(matches) == 1, f"{len(matches)} enabled buttons match {name!r} on {on}"
        assert matches[0].custom_id, f"{name!r} is a link"
        return await self.send_raw_interaction(matches[0].custom_id, on=on)

    async def select_option(self, *choices, on=None, menu=None):
        """Select options (by label or value), users, roles or channels in a select menu.

        Uses the newest matching select, unless `on` (a message) or `menu` (a name) is given.
        """
        choices = [_to_simcord_handle(choice) for choice in choices]
        candidates = [
            (message, select)
            for message in ([on] if on else self.list_messages()[::-1])
            for select in (filter_by_name(message.selects, menu) if menu else message.selects)
            if not select.disabled and all(map(select.accepts_choice, choices))
        ]
        assert candidates, (
            f"{self.name} has no menu with {choices} in {on or self.list_messages()[-5:]}"
        )
        message, select = candidates[0]
        min_values, max_values = (
            select.component.get("min_values", 1),
            select.component.get("max_values", 1),
        )
        assert min_values <= len(choices) <= max_values, (
            f"the menu takes {min_values} to {max_values} values"
        )
        if not select.options:
            actor = self._get_actor(message.channel_id)
            source = ResponseMessage(self._simulator, message.stored)
            request = actor.select(source, choices, custom_id=select.custom_id)
            return await self._await_response(request, actor)
        values = [select.get_option_value(choice) for choice in choices]
        return await self.send_raw_interaction(select.custom_id, on=message, values=values)

    async def submit_modal(self, answers=None, *, modal=None):
        """Submit `modal`, by default the latest, with `answers` keyed by label or custom ID."""
        modal = modal or self._modal
        assert modal, f"{self.name} has no open modal"
        values = modal.build_values(_to_simcord_handles(answers or {}))
        return await self._await_response(
            modal.actor.submit_modal(modal.result, values), modal.actor
        )

    async def send_raw_interaction(self, custom_id, *, on, values=None):
        """Send `custom_id` from the message `on`, whether or not it has such a component."""
        data = {"custom_id": custom_id, "component_type": BUTTON}
        if values is not None:
            data |= {"component_type": 3, "values": values}
        actor = self._get_actor(on.channel_id)
        return await self._await_response(
            self._simulator.send_component_interaction(actor, on.stored, data), actor
        )

    def _get_actor(self, channel_id):
        in_dm = self._backend.get_channel(channel_id).guild_id is None
        return self.member.user if in_dm else self.member

    async def _await_response(self, request, actor):
        result = await self._server.assert_answered(request)
        if result.modal:
            self._modal = Modal(result, actor)
            return self._modal
        reply = result.followups[-1] if result.followups else result.response
        if reply is None:
            return None
        return Message(self._backend, self._backend.get_message(reply.channel_id, reply.id))

    def __repr__(self):
        return f"<SimulatedUser {self.name}>"


def _to_simcord_handle(value):
    if isinstance(value, list):
        return [_to_simcord_handle(item) for item in value]
    return value.member if isinstance(value, SimulatedUser) else value


def _to_simcord_handles(options):
    return {name: _to_simcord_handle(value) for name, value in options.items()}
