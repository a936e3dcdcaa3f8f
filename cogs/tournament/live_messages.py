"""Posts a night's messages once, and keeps its card and standings current."""

from dataclasses import dataclass
from functools import partial

from bot.discord_api.rate_limiter import Priority
from bot.games.live_message import LiveMessage
from bot.messaging.sender import MessageSender
from bot.messaging.updater import MessageUpdater
from bot.repositories.games import MessageLocation
from bot.ui.screen import Screen
from cogs.tournament.game_type import CARD_SLOT, STANDINGS_SLOT, Night
from cogs.tournament.screens.card import render_card_screen
from cogs.tournament.screens.standings import render_standings_screen

_RENDERERS = {CARD_SLOT: render_card_screen, STANDINGS_SLOT: render_standings_screen}
# Both messages share their channel's five writes in five seconds with the announcements.
_MIN_EDIT_INTERVAL_SECONDS = 3


@dataclass(eq=False, kw_only=True)
class NightMessages:
    """Sends and updates the public messages in a night's channel."""

    message_sender: MessageSender
    message_updater: MessageUpdater

    async def post_once(
        self, night: Night, slot: str, screen: Screen, priority: Priority = Priority.NOTIFICATION
    ) -> None:
        """Post `screen` in the night's channel and store its location in `slot`.

        Does nothing if `slot` has a location. Raises `API_ERRORS`.
        """
        if slot in night.locations:
            return
        # The key of a live message's first post, so that neither can duplicate the other.
        idempotency_key = night.build_idempotency_key(slot, night.channel_id, None)
        message_id = await self.message_sender.send_message(
            night.channel_id, screen, idempotency_key, priority
        )
        await self.message_updater.save_location(
            night, slot, MessageLocation(night.channel_id, message_id)
        )

    async def reserve_slot(self, night: Night, slot: str) -> None:
        """Store the channel as the location of an empty `slot`, so that an update posts there."""
        if slot not in night.locations:
            await self.message_updater.save_location(night, slot, MessageLocation(night.channel_id))

    def repost_deleted_messages(self, night: Night) -> None:
        """Update the card and the standings even if they seem current, to detect a deletion."""
        for live_message in night.live_messages.values():
            live_message.content_hash = None
        self.update_messages(night)

    def update_messages(self, night: Night) -> None:
        """Schedule an update of the card and the standings, where they have a location."""
        for slot, render in _RENDERERS.items():
            if slot not in night.locations:
                continue
            if slot not in night.live_messages:
                night.live_messages[slot] = LiveMessage(
                    night,
                    slot,
                    partial(render, night),
                    night.language,
                    is_public=True,
                    min_edit_interval=_MIN_EDIT_INTERVAL_SECONDS,
                )
            self.message_updater.schedule_update(night.live_messages[slot])
