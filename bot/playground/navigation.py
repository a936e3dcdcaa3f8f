"""The playground's channel list, current channel and suggested commands."""

from typing import Any

import simcord

from bot.games.adapter import AdapterMap
from bot.i18n.translation import _

Actor = simcord.MemberActor | simcord.UserHandle


class ChannelNavigator:
    """Tracks the channel that the player is viewing, and unread messages in the others."""

    def __init__(
        self,
        environment: simcord.Env,
        channel: simcord.ChannelHandle,
        player: simcord.MemberActor,
        adapters: AdapterMap,
    ) -> None:
        self._backend = environment.backend
        self._main_channel = channel
        self._player = player
        self._suggested_commands = [
            *filter(None, (adapter.start_command for adapter in adapters.values())),
            "help",
        ]
        self._dm_channel = player.user.dm_channel
        self.current_channel = channel
        self._last_read_ids: dict[int, int] = {}
        self._hint = _("You are a moderator here. Type / for every command, or start with:")
        self._unknown_command = _("There is no such command. Type / to see them all.")
        self._dm_name = _("Direct messages")

    @property
    def actor(self) -> Actor:
        """The player as a guild member, or as a user if the current channel is a DM."""
        return self._player if self.current_channel.guild else self._player.user

    def switch_channel(self, channel_id: str) -> None:
        """Make `channel_id` the current channel. An unknown ID is ignored."""
        self.current_channel = next(
            (channel for channel in self._list_channels() if str(channel.id) == channel_id),
            self.current_channel,
        )

    def build_navigation_payload(self) -> dict[str, Any]:
        """Mark the current channel as read, and return the page's navigation data."""
        self._last_read_ids[self.current_channel.id] = max(
            self._backend.messages[self.current_channel.id], default=0
        )
        return {
            "channels": [self._build_channel_payload(channel) for channel in self._list_channels()],
            "hint": self._hint,
            "unknownCommand": self._unknown_command,
            "commands": self._suggested_commands,
        }

    def _list_channels(self) -> list[simcord.ChannelHandle]:
        """List the main channel, its threads and the DM channel."""
        return [self._main_channel, *self._main_channel.threads, self._dm_channel]

    def _build_channel_payload(self, channel: simcord.ChannelHandle) -> dict[str, Any]:
        """Build `channel`'s navigation entry: ID, name, current and unread flags, ping count."""
        unread = [
            message
            for message in self._backend.messages[channel.id].values()
            if message.id > self._last_read_ids.get(channel.id, 0)
        ]
        mentions = [message for message in unread if self._player.id in message.ping_user_ids]
        return {
            "id": str(channel.id),
            "name": f"# {channel.name}" if channel.guild else self._dm_name,
            "current": channel.id == self.current_channel.id,
            "unread": bool(unread),
            "pingCount": len(mentions if channel.guild else unread),
        }
