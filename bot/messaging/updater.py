"""Keeps live messages in sync with their games, sending only the latest render."""

from collections.abc import Awaitable, Callable
from typing import Any

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.discord_api.errors import classify_error
from bot.discord_api.request_queue import RequestQueue
from bot.discord_api.rest_client import RestClient
from bot.discord_api.uploads import RequiredUploadError
from bot.games.game import Game
from bot.games.live_message import LiveMessage
from bot.games.tick_scheduler import TickScheduler
from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.messaging.update_rates import (
    BOT_TOKEN_EDITS_PER_SECOND,
    MAX_TOKEN_INTERVAL_SECONDS,
    UpdateRateAllocator,
)
from bot.messaging.writer import LiveMessageWriter
from bot.repositories.games import GameRepository, MessageLocation
from bot.ui.components import build_text_screen
from bot.ui.screen import Screen

_RETIRED_SLOT = "retired message"


class MessageUpdater:
    """Decides when each live message is updated, and binds it to interactions' tokens."""

    def __init__(
        self,
        rest_client: RestClient,
        request_queue: RequestQueue,
        game_repository: GameRepository,
        tick_scheduler: TickScheduler,
        clock: Clock,
    ) -> None:
        self.update_rates = UpdateRateAllocator(clock)
        self._bot_token_rates = UpdateRateAllocator(clock, BOT_TOKEN_EDITS_PER_SECOND)
        self._writer = LiveMessageWriter(
            rest_client, request_queue, game_repository, tick_scheduler, clock
        )
        self._clock = clock
        self._tasks = BackgroundTasks()

    async def close(self) -> None:
        """Cancel all running updates."""
        await self._tasks.close()

    def schedule_update(self, live_message: LiveMessage, *, is_deferrable: bool = False) -> None:
        """Bring `live_message` up to date soon. A public one with no message yet is posted.

        Where edits are rationed, timed messages come first, unless the change `is_deferrable`.
        """
        now = self._clock.now()
        if (
            not live_message.is_public
            and not live_message.get_valid_token(now)
            and not live_message.pending_write_count
        ):
            self._writer.abandon_update(live_message)
            return
        live_message.is_dirty = True
        live_message.is_urgent |= live_message.is_timed and not is_deferrable
        if live_message.redraw_requested:
            live_message.redraw_requested.set()
        if live_message.stale_since is None:
            live_message.stale_since = now
        if not live_message.is_updating and not live_message.pending_write_count:
            live_message.is_updating = True
            self._tasks.start_task(self._writer.run_update_loop(live_message))

    def schedule_minor_update(self, live_message: LiveMessage) -> None:
        """Schedule an update for a change that no player must act on.

        While load slows the guild's boards, the change waits as long as they do. Usually the
        message's next response or other update has shown it by then, which saves the edit.
        """
        interval = self.update_rates.get_throttled_interval(live_message.game.guild_id)
        if interval is None:
            self.schedule_update(live_message, is_deferrable=True)
        elif live_message.minor_update is None:
            delay = min(interval, MAX_TOKEN_INTERVAL_SECONDS)
            live_message.minor_update = self._tasks.start_task(
                self._schedule_update_after(live_message, delay)
            )

    def request_board_interval(self, board: LiveMessage) -> float:
        """Record that `board` changed, and return the seconds between its edits at this load."""
        key = board.game.guild_id, board.game.id
        interval = min(self.update_rates.request_interval(*key), MAX_TOKEN_INTERVAL_SECONDS)
        token = board.get_valid_token(self._clock.now())
        if token and not self._writer.prefers_bot_token(board, token):
            return interval
        return max(interval, self._bot_token_rates.request_interval(*key))

    async def respond_with_update(self, ctx: InteractionContext, live_message: LiveMessage) -> None:
        """Respond to the interaction by re-rendering `live_message`, and keep its token.

        An ephemeral live message replaces the source message only if that is private too. If a
        public one is not the source message, it is updated in the background. An ephemeral
        message that `live_message` was bound to before is retired.
        """
        if not live_message.is_public:
            await self._send_response(ctx, live_message, ctx.show_screen)
        elif ctx.can_update and ctx.message_id == live_message.message_id:
            await self._send_response(ctx, live_message, ctx.update_message)
        else:
            self.schedule_update(live_message)
            await ctx.defer_response()

    async def respond_with_new_message(
        self, ctx: InteractionContext, live_message: LiveMessage
    ) -> None:
        """Respond with a new public message and bind `live_message` to it."""

        async def send_and_save_location(screen: Screen) -> None:
            """Send `screen` as the public response, and store the new message's location."""
            message_id = await ctx.send_public(screen)
            await self.save_location(
                live_message.game, live_message.slot, MessageLocation(ctx.channel_id, message_id)
            )

        live_message.replaced_id, live_message.token = int(ctx.payload["id"]), None
        live_message.game.locations[live_message.slot] = MessageLocation(ctx.channel_id)
        if ctx.is_answered:
            live_message.content_hash = None
            self.schedule_update(live_message)
            await ctx.send_ephemeral(build_text_screen(_("Done.")))
        else:
            await self._send_response(ctx, live_message, send_and_save_location)

    def retire_message(self, live_message: LiveMessage, screen: Screen | None = None) -> None:
        """Replace the message that the token of `live_message` edits with a final `screen`.

        The default is a notice without buttons. The edit is dropped if one of the game's live
        messages is bound to that message by then.
        """
        game, token = live_message.game, live_message.get_valid_token(self._clock.now())
        if token is None or token.message_id is None:
            return

        def render_final_screen() -> Screen | None:
            """Return `screen` or a replacement notice; `None` if the message is live again."""
            if _list_bound_messages(game, token.message_id):
                return None
            return screen or build_text_screen("-# " + _("A newer screen has replaced this one."))

        retired = LiveMessage(game, _RETIRED_SLOT, render_final_screen, live_message.language)
        # Waiting one edit interval lets a write that is in flight arrive first.
        retired.token, retired.last_write_at = token, self._clock.now()
        self.schedule_update(retired)

    async def save_location(
        self, game: Game[Any], slot: str, location: MessageLocation | None
    ) -> None:
        """Store the location of the message or thread in `slot`, or delete it if None."""
        await self._writer.save_location(game, slot, location)

    async def _schedule_update_after(self, live_message: LiveMessage, delay: float) -> None:
        """Sleep for `delay`, then schedule a deferrable update if `live_message` is current."""
        await self._clock.sleep(delay)
        live_message.minor_update = None
        # If its slot has gone to another live message, this one must not overwrite that.
        if live_message.game.live_messages.get(live_message.slot) is live_message:
            self.schedule_update(live_message, is_deferrable=True)

    async def _send_response(
        self,
        ctx: InteractionContext,
        live_message: LiveMessage,
        send: Callable[[Screen], Awaitable[None]],
    ) -> None:
        """Render and send `live_message` as the response, keep its token, and requeue if dirty."""

        async def send_and_keep_token(screen: Screen) -> None:
            """Send `screen`, and bind the live message to the response's token and message."""
            await send(screen)
            if ctx.token and not live_message.is_public:
                self._rebind_message(live_message, ctx.token.message_id)
            live_message.token, live_message.is_bot_token_rejected = ctx.token, False

        try:
            await self._writer.render_and_send(live_message, send_and_keep_token, force=True)
        except RequiredUploadError as error:
            if live_message.on_delivery_failure:
                await live_message.on_delivery_failure(classify_error(error))
            raise
        finally:
            if live_message.is_dirty or live_message.stale_since is not None:
                self.schedule_update(live_message, is_deferrable=True)

    def _rebind_message(self, live_message: LiveMessage, message_id: int | None) -> None:
        """Retire the previous message of `live_message`, and unbind others from `message_id`."""
        if message_id is None or (
            live_message.token and live_message.token.message_id == message_id
        ):
            return
        self.retire_message(live_message)
        for other in _list_bound_messages(live_message.game, message_id):
            other.token = None
            del live_message.game.live_messages[other.slot]


def _list_bound_messages(game: Game[Any], message_id: int | None) -> list[LiveMessage]:
    """List the live messages of `game` whose interaction token edits `message_id`."""
    return [
        live_message
        for live_message in game.live_messages.values()
        if live_message.token and live_message.token.message_id == message_id
    ]
