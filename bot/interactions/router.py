"""The entry point and error boundary for all interactions."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.core.errors import StaleComponentError, UserFacingError
from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.request_queue import current_guild_id
from bot.discord_api.rest_client import API_ERRORS, Payload, RestClient
from bot.discord_api.shards import ShardTracker
from bot.discord_api.uploads import RequiredUploadError, format_refused_picture
from bot.games.serialization import GameDeserializationError
from bot.i18n.translation import DEFAULT_LANGUAGE, _, current_language, match_language
from bot.interactions.batcher import InteractionBatcher
from bot.interactions.context import InteractionContext
from bot.interactions.quotas import QuotaTracker
from bot.interactions.route import BoundRoute, Handler
from bot.repositories.settings import GuildSettings, SettingsRepository, UserSettings
from bot.ui.components import build_text_screen
from engine.game import RuleViolationError

log = logging.getLogger(__name__)

AUTO_DEFER_SECONDS = 2.0
"""Discord fails an interaction that has no response within three seconds."""
MAX_CONCURRENT_INTERACTIONS = 8
"""Per user. A higher number indicates automated input."""

_COMPONENT_TYPE = discord.InteractionType.component.value
_AUTOCOMPLETE_TYPE = discord.InteractionType.autocomplete.value
_MODAL_SUBMIT_TYPE = discord.InteractionType.modal_submit.value


class InteractionRouter:
    """Dispatches interactions to handlers, and converts exceptions to error responses."""

    def __init__(
        self,
        rest_client: RestClient,
        guild_settings: SettingsRepository[GuildSettings],
        user_settings: SettingsRepository[UserSettings],
        shard_tracker: ShardTracker,
        clock: Clock,
    ) -> None:
        self._rest_client = rest_client
        self._guild_settings = guild_settings
        self._user_settings = user_settings
        self._clock = clock
        self._quota_tracker = QuotaTracker(clock)
        self._routes: dict[str, BoundRoute] = {}
        self._command_contexts: dict[int, InteractionContext] = {}
        self._in_flight_counts: Counter[int] = Counter()
        self._tasks = BackgroundTasks()
        self._batcher = InteractionBatcher(shard_tracker)
        self._is_closing = False

    def register_listeners(self) -> None:
        """Receive interactions from the gateway before discord.py parses them."""
        self._rest_client.intercept_interactions(self._on_interaction)

    def add_route(self, name: str, method: Handler) -> None:
        """Register `method` for the route `name`. Raises `ValueError` for a duplicate."""
        if name in self._routes:
            raise ValueError(f"Two handlers claim the route {name}")
        self._routes[name] = BoundRoute(method)

    async def close(self, grace_seconds: float = 3) -> None:
        """Reject new interactions, and give running handlers `grace_seconds` to finish."""
        self._is_closing = True
        await self._tasks.close(grace_seconds)

    def pop_command_context(self, interaction_id: int) -> InteractionContext:
        """Remove and return the context of a slash command that discord.py will run."""
        return self._command_contexts.pop(interaction_id)

    async def handle_command(
        self, ctx: InteractionContext, handler: Callable[[InteractionContext], Awaitable[object]]
    ) -> None:
        """Run a slash command's handler in a tracked task, so that `close` waits for it."""
        await self._tasks.start_task(self.handle_interaction(ctx, handler))

    async def handle_interaction(
        self, ctx: InteractionContext, handler: Callable[[InteractionContext], Awaitable[object]]
    ) -> None:
        """Load the settings, and run `handler` with auto-deferral and error responses.

        Rejects the interaction if its user has over `MAX_CONCURRENT_INTERACTIONS` in progress.
        """
        current_guild_id.set(ctx.guild_id)
        defer_timer = asyncio.get_running_loop().call_later(
            AUTO_DEFER_SECONDS, self._start_deferral, ctx
        )
        self._in_flight_counts[ctx.user_id] = in_flight_count = (
            self._in_flight_counts[ctx.user_id] + 1
        )
        try:
            await self.load_settings_and_locale(ctx)
            if in_flight_count > MAX_CONCURRENT_INTERACTIONS:
                raise UserFacingError(_("Too many presses at once. Wait a moment."))
            await handler(ctx)
        except Exception as error:
            await self._send_error_response(ctx, error)
        finally:
            defer_timer.cancel()
            self._in_flight_counts[ctx.user_id] -= 1
            if not self._in_flight_counts[ctx.user_id]:
                del self._in_flight_counts[ctx.user_id]

    async def load_settings_and_locale(self, ctx: InteractionContext) -> None:
        """Load user and guild settings into `ctx`, and set the task's current language.

        Also stores the user's Discord locale if it has changed and their DMs need it.
        """
        client_language = match_language(ctx.payload.get("locale"))
        current_language.set(client_language or DEFAULT_LANGUAGE)
        ctx.user_settings = await self._user_settings.get_settings(ctx.user_id)
        if ctx.guild_id:
            ctx.guild_settings = await self._guild_settings.get_settings(ctx.guild_id)
        ctx.guild_language = ctx.guild_settings.get_public_language(ctx.payload.get("guild_locale"))
        ctx.language = ctx.user_settings.language or client_language or ctx.guild_language
        current_language.set(ctx.language)
        await self._record_discord_locale(ctx)

    async def _record_discord_locale(self, ctx: InteractionContext) -> None:
        """Store a changed locale for the user's DMs. A user without settings gets no row."""
        settings, locale = ctx.user_settings, ctx.payload.get("locale")
        is_tracked = settings.discord_locale or settings.reminders or settings.reports
        if is_tracked and locale and locale != settings.discord_locale:
            with suppress(DatabaseUnavailableError):
                ctx.user_settings = await self._user_settings.update_existing_settings(
                    ctx.user_id, discord_locale=locale
                )

    def _on_interaction(self, interaction: Payload) -> bool:
        """Dispatch a raw interaction. Return False for commands, which discord.py runs."""
        ctx = InteractionContext(
            interaction, self._rest_client, self._quota_tracker, self._clock.now()
        )
        if self._is_closing:
            if interaction["type"] != _AUTOCOMPLETE_TYPE:
                self._tasks.start_task(self._reject_during_shutdown(ctx))
            return True
        if interaction["type"] in (_COMPONENT_TYPE, _MODAL_SUBMIT_TYPE):
            self._batcher.record_interaction(ctx)
            self._tasks.start_task(self.handle_interaction(ctx, self._dispatch_to_route))
            return True
        self._command_contexts[int(interaction["id"])] = ctx
        return False

    async def _dispatch_to_route(self, ctx: InteractionContext) -> None:
        """Call the route that the custom ID names; raise `StaleComponentError` if it is unknown."""
        name, _colon, arguments = ctx.payload["data"]["custom_id"].partition(":")
        route = self._routes.get(name)
        if route is None:
            raise StaleComponentError
        await route.method(ctx, *route.parse_arguments(arguments))

    async def _reject_during_shutdown(self, ctx: InteractionContext) -> None:
        """Tell the user ephemerally that the bot is restarting, ignoring send errors."""
        current_language.set(match_language(ctx.payload.get("locale")) or DEFAULT_LANGUAGE)
        # aiohttp raises RuntimeError if the session closes during the request.
        with suppress(RuntimeError, *API_ERRORS):
            await ctx.send_ephemeral(
                build_text_screen(_("I am restarting. The game is safe; try again in a moment."))
            )

    def _start_deferral(self, ctx: InteractionContext) -> None:
        """Defer the response in a background task, ignoring API errors."""

        async def send_deferral() -> None:
            """Defer the response, ignoring API errors."""
            with suppress(*API_ERRORS):
                await ctx.defer_response()

        self._tasks.start_task(send_deferral())

    async def _send_error_response(self, ctx: InteractionContext, error: Exception) -> None:
        """Log `error` unless it is user-facing, and send the user a matching ephemeral message."""
        data = ctx.payload["data"]
        interaction_name = data.get("custom_id") or f"/{data.get('name')}"
        if isinstance(error, UserFacingError):
            message = str(error)
        elif isinstance(error, RuleViolationError):
            # A view raises this if the user lost their seat while the interaction was being
            # handled.
            log.warning("The game changed during %r: %s", interaction_name, error.reason)
            message = str(StaleComponentError())
        elif isinstance(error, DatabaseUnavailableError):
            log.warning("The database failed during %r: %s", interaction_name, error)
            message = _("I cannot save right now, so that may not count. Try again in a moment.")
        elif isinstance(error, GameDeserializationError):
            log.error("The game for %r cannot be read: %s", interaction_name, error)
            message = _("This game's record cannot be read. Please tell whoever runs this bot.")
        elif isinstance(error, RequiredUploadError):
            log.warning("Discord rejected the attachment for %r: %s", interaction_name, error)
            message = format_refused_picture()
        elif (
            isinstance(error, API_ERRORS)
            and classify_error(error) is not ApiErrorKind.INVALID_REQUEST
        ):
            log.warning("Discord rejected the response to %r: %r", interaction_name, error)
            if classify_error(error) is ApiErrorKind.TOKEN_EXPIRED:
                return
            message = _("Discord did not show that. Please try again.")
        else:
            log.error("Could not handle %r", interaction_name, exc_info=error)
            message = _("Something went wrong on my side. The game is safe; please try again.")
        try:
            await ctx.send_ephemeral(build_text_screen(message))
        except API_ERRORS as send_error:
            level = classify_error(send_error).log_level
            log.log(level, "Discord rejected the response to %r: %r", interaction_name, send_error)
