"""The composition root: constructs the runtime's services and loads the cogs."""

import importlib.util
import logging
import pkgutil
from contextlib import AsyncExitStack
from typing import Any

import discord
from discord.ext import commands

from bot.cog import Cog
from bot.config.settings import Settings
from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.core.scheduler import Scheduler
from bot.database.connection import Database
from bot.database.tables.preferences import guild_settings, user_settings
from bot.discord_api.guild_cache import compress_guild_cache
from bot.discord_api.library_hooks import silence_voice_warnings
from bot.discord_api.rate_limiter import MAX_REQUESTS_PER_SECOND
from bot.discord_api.reconnect_backoff import reset_reconnect_backoff
from bot.discord_api.request_gate import RequestGate
from bot.discord_api.request_queue import RequestQueue, current_guild_id
from bot.discord_api.rest_client import RestClient
from bot.discord_api.session_limits import acquire_identify_lock
from bot.discord_api.shards import ShardTracker
from bot.games.cache import GameCache
from bot.games.downtime_monitor import DowntimeMonitor
from bot.games.service import GameService
from bot.games.synchronizer import GameSynchronizer
from bot.games.tick_scheduler import TickScheduler
from bot.interactions.command_translator import CommandTranslator
from bot.interactions.command_tree import RoutedCommandTree
from bot.interactions.permissions import build_invite_url
from bot.interactions.router import InteractionRouter
from bot.messaging.sender import MessageSender
from bot.messaging.updater import MessageUpdater
from bot.outbox.dispatcher import OutboxDispatcher
from bot.privacy.erasure import UserDataEraser
from bot.privacy.guild_events import GuildEventsCog
from bot.privacy.retention import RetentionPolicy
from bot.question_bank.service import QuestionService
from bot.ratings.recorder import ResultRecorder, enqueue_result_job
from bot.ratings.result_writer import ResultWriter
from bot.repositories.deletion import DataDeleter
from bot.repositories.erasure_log import create_database_id
from bot.repositories.game_writer import GameWriter
from bot.repositories.games import GameRepository
from bot.repositories.settings import GuildSettings, SettingsRepository, UserSettings
lazy from bot.database.schema import open_database

log = logging.getLogger(__name__)

silence_voice_warnings()


class SingularityBot(commands.AutoShardedBot):
    """The Discord client, which owns every shared service."""

    tree: RoutedCommandTree

    def __init__(self, settings: Settings, clock: Clock) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=RoutedCommandTree,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=discord.app_commands.AppInstallationType(guild=True),
            shard_count=settings.shard_count,
            shard_ids=list(settings.shard_ids) or None,  # type: ignore[arg-type]
        )
        compress_guild_cache(self)
        self.settings = settings
        self.clock = clock
        self.tasks = BackgroundTasks()
        self.database = Database(settings.database_url)
        self.change_notifier = self.database.change_notifier
        self.game_repository = GameRepository(self.database)
        self.guild_settings = SettingsRepository(self.database, guild_settings, GuildSettings)
        self.user_settings = SettingsRepository(self.database, user_settings, UserSettings)
        self.shard_tracker = ShardTracker(self, settings)
        self.scheduler = Scheduler(clock)
        writer = GameWriter(self.database)
        self.outbox = OutboxDispatcher(
            self.database, writer, self.scheduler, self.shard_tracker, clock
        )
        game_cache = GameCache(
            self.game_repository, self.shard_tracker, clock, self.change_notifier
        )
        self.game_service = GameService(self.database, writer, game_cache, self.outbox, clock)
        self.tick_scheduler = TickScheduler(
            self.game_service, self.scheduler, self.shard_tracker, clock
        )
        self.synchronizer = GameSynchronizer(
            self.database,
            self.game_service,
            self.tick_scheduler,
            self.outbox,
            self.scheduler,
            self.shard_tracker,
            clock,
        )
        self.rest_client = RestClient(self, clock, settings.discord_gateway_url)
        self.downtime_monitor = DowntimeMonitor(
            database=self.database,
            game_cache=game_cache,
            tick_scheduler=self.tick_scheduler,
            outbox=self.outbox,
            scheduler=self.scheduler,
            clock=clock,
            rest_client=self.rest_client,
            shard_ids=tuple(settings.shard_ids),
        )
        self.request_queue = RequestQueue(
            clock,
            MAX_REQUESTS_PER_SECOND * self.shard_tracker.owned_fraction,
            self.rest_client.round_trip,
        )
        self.message_updater = MessageUpdater(
            self.rest_client, self.request_queue, self.game_repository, self.tick_scheduler, clock
        )
        self.message_sender = MessageSender(
            self.rest_client, self.request_queue, self.user_settings, clock
        )
        self.router = InteractionRouter(
            self.rest_client, self.guild_settings, self.user_settings, self.shard_tracker, clock
        )
        self.question_service = QuestionService(self.database, settings, clock)
        self.rest_client.load_image = self.question_service.pictures.load_picture
        self.eraser = UserDataEraser(
            clock=clock,
            database=self.database,
            deleter=DataDeleter(self.database),
            game_service=self.game_service,
            user_settings=self.user_settings,
            outbox=self.outbox,
        )
        self.tree.router = self.router
        self._exit_stack = AsyncExitStack()

    async def setup_hook(self) -> None:
        """Open the database, load the cogs, and resume stored games and outbox jobs."""
        self.rest_client.install_gate(RequestGate(self.clock, self.shard_tracker.owned_fraction))
        if self.clock.poll_interval_seconds:
            # Before anything reads the clock, which is wrong if the system's is.
            await self.rest_client.fetch_reference_time()
            self.clock.synchronize()
        await open_database(self.database)
        # Closed in reverse order: services that accept work first, those that persist it last.
        for service in (
            self.database,
            self.question_service,
            self.game_service,
            self.shard_tracker,
            self.request_queue,
            self.message_sender,
            self.message_updater,
            self.tasks,
            self.scheduler,
            self.downtime_monitor,
            self.router,
        ):
            self._exit_stack.push_async_callback(service.close)
        # The cache is first, so that a game is stale before the synchronizer reloads it.
        for listener in (
            self.game_service.cache,
            self.tick_scheduler,
            self.synchronizer,
            self.guild_settings,
            self.user_settings,
            self.router,
        ):
            listener.register_listeners()
        if self.settings.shard_ids:
            with self.database.translate_errors():
                await self.change_notifier.start()
        await self.question_service.start()
        self.question_service.editor.uploads.start_cleanup(self.scheduler)
        self._start_ratings()
        await self._start_privacy()
        for name in _list_extension_names():
            await self.require_extension(name)
        await self.tree.set_translator(CommandTranslator(self.game_service.adapters))
        await self.tree.sync_if_changed(self.database)
        await self.downtime_monitor.start()
        self.scheduler.start()
        log.info("Invite the bot to a server: %s", build_invite_url(self.application_id or 0))

    def get_channel(self, channel_id: int, /) -> Any:
        """Return the cached channel or thread, or None.

        The current task's guild is tried first, because discord.py searches every guild.
        """
        guild = self.get_guild(current_guild_id.get() or 0)
        channel = guild and guild.get_channel_or_thread(channel_id)
        return channel or super().get_channel(channel_id)

    async def require_extension(self, name: str) -> None:
        """Load the extension module `name`, unless it is already loaded."""
        if name not in self.extensions:
            await self.load_extension(name)

    async def add_cog(self, cog: commands.Cog, /, **options: Any) -> None:
        """Register the commands, listeners and routes of `cog`."""
        await super().add_cog(cog, **options)
        if isinstance(cog, Cog):
            cog.register_routes(self.router)

    async def add_cogs(self, *cogs: Cog) -> None:
        """Register each of `cogs`."""
        for cog in cogs:
            await self.add_cog(cog)

    async def close(self) -> None:
        """Close all services, then the Discord connection."""
        await self._exit_stack.aclose()
        await super().close()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Wait for the IDENTIFY rate limit, which is shared if there are several processes."""
        if not (self.settings.shard_ids and await acquire_identify_lock(self.database)):
            await super().before_identify_hook(shard_id, initial=initial)

    async def on_shard_connect(self, shard_id: int) -> None:
        """Mark the shard as connected and resume the timers of its games."""
        self.shard_tracker.mark_connected(shard_id)
        self.tick_scheduler.on_shard_connected(shard_id)
        await reset_reconnect_backoff(self, shard_id)

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard_id: int) -> None:
        """Mark the shard as disconnected and its games as interrupted."""
        self.shard_tracker.mark_disconnected(shard_id)
        self.tick_scheduler.on_shard_disconnected(shard_id)

    async def on_ready(self) -> None:
        """Log the number of guilds and active games."""
        log.info(
            "Ready: %d servers, %d games", len(self.guilds), len(self.tick_scheduler.active_games)
        )

    def _start_ratings(self) -> None:
        """Register the outbox job that records results and the save hook that enqueues it."""
        ResultRecorder(
            game_service=self.game_service,
            game_repository=self.game_repository,
            guild_settings=self.guild_settings,
            outbox=self.outbox,
            result_writer=ResultWriter(self.database),
        ).register_jobs(self.outbox)
        self.game_service.before_save_hooks.append(enqueue_result_job)

    async def _start_privacy(self) -> None:
        """Ensure a database ID, register privacy jobs, start cleanup and add the guild cog."""
        await create_database_id(self.database)
        self.eraser.register_jobs(self.outbox)
        retention = RetentionPolicy(
            client=self,
            clock=self.clock,
            deleter=DataDeleter(self.database),
            game_service=self.game_service,
            guild_settings=self.guild_settings,
            shard_tracker=self.shard_tracker,
            scheduler=self.scheduler,
            outbox=self.outbox,
        )
        retention.register_jobs(self.outbox)
        retention.start_cleanup()
        await self.add_cog(GuildEventsCog(client=self, retention=retention))


def _list_extension_names() -> list[str]:
    """Return the `extension` module name of each package in `cogs` that has one."""
    modules = pkgutil.iter_modules(importlib.import_module("cogs").__path__, "cogs.")
    names = [f"{module.name}.extension" for module in modules if module.ispkg]
    return [name for name in names if importlib.util.find_spec(name)]
