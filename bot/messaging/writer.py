"""Writes a live message's latest render to Discord, with pacing, retries and token fallback."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from discord.utils import snowflake_time

from bot.core.clock import Clock
from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.request_queue import RequestQueue, current_guild_id
from bot.discord_api.rest_client import API_ERRORS, RestClient
from bot.discord_api.uploads import RequiredUploadError
from bot.discord_api.webhook_budget import SharedRateLimitError
from bot.games.game import Game
from bot.games.live_message import InteractionToken, LiveMessage
from bot.games.tick_scheduler import TickScheduler
from bot.i18n.translation import use_language
from bot.messaging.update_rates import (
    MIN_INTERVAL_SECONDS,
)
from bot.repositories.games import GameRepository, MessageLocation
from bot.retry import handle_failure
from bot.ui.screen import Screen

log = logging.getLogger(__name__)

_MAX_CLOCK_SKEW_SECONDS = 0.5
_ALIGNMENT_SECONDS = 0.25
"""Throttled edits start at multiples of this, so that several share one wake-up."""


class LiveMessageWriter:
    """Renders and sends the live messages that `MessageUpdater` marks as dirty."""

    def __init__(
        self,
        rest_client: RestClient,
        request_queue: RequestQueue,
        game_repository: GameRepository,
        tick_scheduler: TickScheduler,
        clock: Clock,
    ) -> None:
        self._rest_client = rest_client
        self._budget = rest_client.webhook_budget
        self._request_queue = request_queue
        self._game_repository = game_repository
        self._tick_scheduler = tick_scheduler
        self._clock = clock

    async def save_location(
        self, game: Game[Any], slot: str, location: MessageLocation | None
    ) -> None:
        """Store the location of the message or thread in `slot`, or delete it if None."""
        if location:
            game.locations[slot] = location
        else:
            game.locations.pop(slot, None)
        # A failed write only causes a duplicate message after the next restart.
        with suppress(DatabaseUnavailableError):
            await self._game_repository.save_location(game.id, slot, location)

    async def render_and_send(
        self,
        live_message: LiveMessage,
        send: Callable[[Screen], Awaitable[None]],
        *,
        force: bool = False,
    ) -> None:
        """Render, send if changed or `force` is set, and update the dirty flags and hash."""
        live_message.is_dirty = live_message.is_urgent = False
        if live_message.minor_update:
            live_message.minor_update.cancel()
            live_message.minor_update = None
        with use_language(live_message.language):
            screen = live_message.render()
        content_hash = screen.compute_hash() if screen else None
        if screen is not None and (force or content_hash != live_message.content_hash):
            is_only_write = not live_message.pending_write_count
            live_message.write_sequence = sequence_number = live_message.write_sequence + 1
            live_message.pending_write_count += 1
            live_message.content_hash = None
            try:
                await send(screen)
                # Overlapping writes can be applied in either order, which leaves the content
                # unknown.
                if is_only_write and live_message.write_sequence == sequence_number:
                    live_message.content_hash = content_hash
            finally:
                live_message.pending_write_count -= 1
                live_message.last_write_at = self._clock.now()
                live_message.is_dirty |= live_message.content_hash is None
                live_message.is_urgent |= (
                    live_message.is_timed and live_message.content_hash is None
                )
        self._update_staleness(live_message)

    def _update_staleness(self, live_message: LiveMessage) -> None:
        """Reset `stale_since`, and mark the game interrupted if the message was too late."""
        now = self._clock.now()
        if live_message.should_suspend_timers(now):
            self._tick_scheduler.mark_interrupted(live_message.game)
        live_message.stale_since = now if live_message.is_dirty else None

    def abandon_update(self, live_message: LiveMessage) -> None:
        """Clear the dirty and urgent flags without sending, and update the staleness."""
        live_message.is_dirty = live_message.is_urgent = False
        self._update_staleness(live_message)

    async def run_update_loop(self, live_message: LiveMessage) -> None:
        """Send updates while `live_message` is dirty, pacing edits and handling errors."""
        current_guild_id.set(live_message.game.guild_id)
        failure_count = 0
        try:
            # A pending interaction response renders the message, and restarts this loop if needed.
            while live_message.is_dirty and not live_message.pending_write_count:
                if (delay := self._compute_edit_delay(live_message)) > 0:
                    await self._clock.sleep(delay)
                try:
                    await self._update_once(live_message)
                    failure_count = 0
                except SharedRateLimitError:
                    # Nothing was written, so no interval applies.
                    # The next pass waits or changes token.
                    live_message.last_write_at = 0
                except API_ERRORS as error:
                    failure_count += 1
                    await self._handle_send_error(live_message, error, failure_count)
        except Exception:
            log.exception("Could not render the %s of %s", live_message.slot, live_message.game)
            self.abandon_update(live_message)
        finally:
            live_message.is_updating = False

    def _compute_edit_delay(self, live_message: LiveMessage) -> float:
        """Return the seconds until `live_message` may be edited again, which may be negative."""
        interval = live_message.min_edit_interval
        due_at = live_message.last_write_at + interval
        if interval > MIN_INTERVAL_SECONDS + _ALIGNMENT_SECONDS:
            due_at -= due_at % _ALIGNMENT_SECONDS
        return min(due_at - self._clock.now(), interval)

    async def _update_once(self, live_message: LiveMessage) -> None:
        """Try one update by interaction or bot token; wait if rationed, abandon if impossible."""
        token = live_message.token = live_message.get_valid_token(self._clock.now())
        if token and not self.prefers_bot_token(live_message, token):
            if delay := self._budget.get_delay(token.origin, is_urgent=live_message.is_urgent):
                await self._wait_for_budget(live_message, delay)
            else:
                await self._send_if_dirty(live_message)
            return
        if not live_message.is_public or live_message.slot not in live_message.game.locations:
            self.abandon_update(live_message)
            return
        location = live_message.game.locations[live_message.slot]
        route_key = ("edit" if location.message_id else "send", location.channel_id)
        with await self._request_queue.admit_request(live_message.priority, route_key):
            if live_message.message_id is None:
                live_message.content_hash = None
            await self._send_if_dirty(live_message)

    def prefers_bot_token(self, live_message: LiveMessage, token: InteractionToken) -> bool:
        """Return whether to leave the channel's budget to private messages, which need it."""
        can_use_bot_token = live_message.is_public and not live_message.is_bot_token_rejected
        return can_use_bot_token and self._budget.is_rationed(token.origin)

    async def _wait_for_budget(self, live_message: LiveMessage, delay: float) -> None:
        """Wait `delay` seconds, or until the next redraw, which may be urgent."""
        if not live_message.is_urgent:
            live_message.stale_since = None  # A deferred change must not stop the game's clocks.
        live_message.redraw_requested = asyncio.Event()
        try:
            await self._clock.wait_for_event(live_message.redraw_requested, delay)
        finally:
            live_message.redraw_requested = None

    async def _send_if_dirty(self, live_message: LiveMessage) -> None:
        """Render and send `live_message` if it is dirty and has no write in flight."""
        if live_message.is_dirty and not live_message.pending_write_count:
            await self.render_and_send(
                live_message, lambda screen: self._send_screen(live_message, screen)
            )

    async def _send_screen(self, live_message: LiveMessage, screen: Screen) -> None:
        """Edit by interaction token or bot token, or post a new message and save its location."""
        game = live_message.game
        if (token := live_message.token) and not self.prefers_bot_token(live_message, token):
            try:
                await self._budget.call(
                    token.origin,
                    lambda: self._rest_client.edit_with_token(
                        token.value, screen, token.followup_id
                    ),
                )
            except API_ERRORS as error:
                if classify_error(error) in (ApiErrorKind.TRANSIENT, ApiErrorKind.INVALID_REQUEST):
                    raise
                if isinstance(error, RequiredUploadError) and not live_message.is_public:
                    raise
                # Fall back to the bot token, which either succeeds or reveals the actual error.
                if live_message.token is token:
                    live_message.token = None
                _mark_write_unconfirmed(live_message)
        elif (location := game.locations.get(live_message.slot)) and location.message_id:
            await self._rest_client.edit_message(location.channel_id, location.message_id, screen)
        elif location:
            idempotency_key = game.build_idempotency_key(
                live_message.slot, location.channel_id, live_message.replaced_id
            )
            started_at = self._clock.now()
            message_id = await self._rest_client.send_message(
                location.channel_id, screen, idempotency_key
            )
            if snowflake_time(message_id).timestamp() < started_at - _MAX_CLOCK_SKEW_SECONDS:
                # A repeated nonce returns the original message, which may have older content.
                _mark_write_unconfirmed(live_message)
            # The location may have changed during the request.
            if game.locations.get(live_message.slot) == location:
                await self.save_location(
                    game, live_message.slot, MessageLocation(location.channel_id, message_id)
                )
            else:
                _mark_write_unconfirmed(live_message)

    async def _handle_send_error(
        self, live_message: LiveMessage, error: Exception, failure_count: int
    ) -> None:
        """Back off, fall back to the interaction token, repost or abandon, depending on `error`."""
        error_kind, game = classify_error(error), live_message.game
        location = game.locations.get(live_message.slot)
        if error_kind is ApiErrorKind.TRANSIENT:
            subject = f"The {live_message.slot} of {game}"
            await self._clock.sleep(handle_failure(log, subject, error, failure_count))
        elif (
            error_kind not in (ApiErrorKind.MESSAGE_GONE, ApiErrorKind.INVALID_REQUEST)
            and live_message.token
            and self.prefers_bot_token(live_message, live_message.token)
        ):
            # An interaction token needs no channel permission.
            live_message.is_bot_token_rejected = True
        elif error_kind is ApiErrorKind.MESSAGE_GONE and location and location.message_id:
            live_message.replaced_id, live_message.token = location.message_id, None
            await self.save_location(game, live_message.slot, MessageLocation(location.channel_id))
        else:
            level = error_kind.log_level
            log.log(level, "Discord refused the %s of %s: %s", live_message.slot, game, error)
            self.abandon_update(live_message)
            if live_message.on_delivery_failure and error_kind is not ApiErrorKind.INVALID_REQUEST:
                await live_message.on_delivery_failure(error_kind)


def _mark_write_unconfirmed(live_message: LiveMessage) -> None:
    """Mark the write in progress as possibly not applied, so that it is repeated."""
    live_message.write_sequence += 1
