"""The HTTP server for `/health` and `/metrics`."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from sqlalchemy import select

from bot.client import SingularityBot
from bot.core.background_tasks import BackgroundTasks
from bot.core.errors import OperatorError
from bot.database.connection import DatabaseUnavailableError
from bot.database.tables.preferences import bot_metadata
from bot.monitoring.metrics import Metrics

log = logging.getLogger(__name__)

_DATABASE_TIMEOUT_SECONDS = 2


@asynccontextmanager
async def serve_metrics(bot: SingularityBot) -> AsyncIterator[None]:
    """Collect metrics, and serve `/health` and `/metrics`, for the duration of the block.

    Raises `OperatorError` if the port cannot be opened.
    """
    metrics, tasks = Metrics(bot), BackgroundTasks()
    metrics.register_listeners()
    app = web.Application()
    app.router.add_get("/health", partial(_handle_health, bot))
    app.router.add_get("/metrics", partial(_handle_metrics, metrics))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        site = web.TCPSite(runner, bot.settings.metrics_host, bot.settings.metrics_port)
        try:
            await site.start()
        except OSError as error:
            raise OperatorError(
                f"Cannot listen on {site.name} (METRICS_HOST, METRICS_PORT): {error.strerror}"
            ) from None
        log.info("Serving %s/health and %s/metrics", site.name, site.name)
        tasks.start_task(metrics.monitor_event_loop_lag())
        yield
    finally:
        await tasks.close()
        await runner.cleanup()


async def _handle_metrics(metrics: Metrics, _request: web.Request) -> web.Response:
    """Respond with the metrics in Prometheus text format."""
    headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
    return web.Response(body=generate_latest(metrics.registry), headers=headers)


async def _handle_health(bot: SingularityBot, _request: web.Request) -> web.Response:
    """Respond 200 if all shards and the database are up, otherwise 503 with the problems."""
    problems = [
        f"shard {shard_id} is not connected" for shard_id in bot.shard_tracker.list_offline_shards()
    ]
    # The schema may not exist until a shard has connected.
    if not problems and not await _is_database_reachable(bot):
        problems.append("the database does not answer")
    return web.Response(status=503 if problems else 200, text="\n".join(problems or ["ok"]) + "\n")


async def _is_database_reachable(bot: SingularityBot) -> bool:
    """Return whether a query succeeds within `_DATABASE_TIMEOUT_SECONDS`."""
    try:
        async with (
            asyncio.timeout(_DATABASE_TIMEOUT_SECONDS),
            bot.database.open_connection() as connection,
        ):
            await connection.execute(select(bot_metadata.c.name).limit(1))
    except DatabaseUnavailableError, TimeoutError:
        return False
    return True
