"""The bot process's lifecycle, from login to clean shutdown."""

import asyncio
import logging
import signal
import sys
from contextlib import AsyncExitStack, suppress
from importlib import import_module
from pkgutil import walk_packages

from discord.ext.commands import ExtensionFailed
lazy import uvloop

from bot import gc_tuning
from bot.client import SingularityBot
from bot.config.settings import Settings
from bot.core.clock import Clock
from bot.core.errors import OperatorError
from bot.core.time_zones import preload_zone_indexes
from bot.database.connection import DatabaseUnavailableError
from bot.database.process_lock import acquire_process_lock
from bot.database.tables import load_metadata
from bot.discord_api import login
from bot.discord_api.rest_client import override_endpoints
from bot.discord_api.session_limits import wait_for_session_quota
from bot.i18n.translation import LANGUAGES, _, use_language
lazy from bot.monitoring.server import serve_metrics

log = logging.getLogger(__name__)

_PRELOAD_DELAY_SECONDS = 1


def run_bot(settings: Settings) -> None:
    """Run the bot on a new event loop until it receives a stop signal or fails."""
    token = settings.require_token()
    gc_tuning.limit_malloc_arenas()
    load_metadata()  # With lazy imports, a foreign key could otherwise name an undefined table.
    override_endpoints(settings.discord_api_url, settings.discord_gateway_url)
    if sys.platform == "win32":
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve_until_stopped(settings, token))
    else:
        uvloop.run(_serve_until_stopped(settings, token))


async def _serve_until_stopped(settings: Settings, token: str) -> None:
    """Run the bot and metrics server under the process lock until a signal or a failure."""
    stop_event = asyncio.Event()
    if sys.platform != "win32":
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(signal_number, stop_event.set)
    bot = SingularityBot(settings, Clock())
    async with AsyncExitStack() as stack:
        process_lock = await stack.enter_async_context(
            acquire_process_lock(bot.database, settings.shard_count, settings.shard_ids)
        )
        if settings.metrics_port:
            await stack.enter_async_context(serve_metrics(bot))
        await stack.enter_async_context(bot)
        tasks = list(
            map(
                asyncio.create_task,
                (_login_and_connect(bot, token), process_lock.keep_alive(), stop_event.wait()),
            )
        )
        try:
            finished_tasks, _pending_tasks = await asyncio.wait(
                tasks, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        for task in finished_tasks:
            task.result()
    log.info("Stopped. Every game is saved.")


async def _login_and_connect(bot: SingularityBot, token: str) -> None:
    """Log in, tune the runtime, start background tasks and run the gateway connection."""
    with login.translate_errors(bot.settings):
        try:
            with login.retry_after_cloudflare_block(bot):
                await bot.login(token)
        except DatabaseUnavailableError as error:
            raise OperatorError(f"The database failed while starting: {error}") from None
        except ExtensionFailed as extension_error:
            raise extension_error.original from None
        gc_tuning.configure_gc()
        bot.tasks.start_task(gc_tuning.trim_heap_periodically())
        bot.tasks.start_task(_preload_after_startup(bot))
        # While a thread resolves a turn, each step of a handler waits this long for the GIL.
        sys.setswitchinterval(0.001)
        with login.retry_after_cloudflare_block(bot):
            await wait_for_session_quota(bot)
        await bot.connect()


async def _preload_after_startup(bot: SingularityBot) -> None:
    """Load what would otherwise load on first use, once running games have had time to resume."""
    await asyncio.sleep(_PRELOAD_DELAY_SECONDS)
    for language_code, name in LANGUAGES.items():
        with use_language(language_code):
            await asyncio.to_thread(_, name)  # Any message compiles the language's catalog.
    await bot.question_service.bank.preload_index()
    await asyncio.to_thread(preload_zone_indexes)
    with suppress(DatabaseUnavailableError):
        await _preload_active_game_types(bot)


async def _preload_active_game_types(bot: SingularityBot) -> None:
    """Import the packages of each game type that has an active game, one module at a time."""
    for kind, adapter in bot.game_service.adapters.items():
        if adapter.preloaded_packages and await bot.game_repository.list_active_games(kind=kind):
            for package in map(import_module, adapter.preloaded_packages):
                for module in walk_packages(package.__path__, f"{package.__name__}."):
                    import_module(module.name)
                    await asyncio.sleep(0)
            adapter.rules.state_type.model_rebuild()
