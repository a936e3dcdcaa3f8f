"""CPU for one interaction response through `LeanSession`, against aiohttp's `ClientSession`.

Both pass discord.py's webhook adapter. The server runs in another thread, which is not counted.
"""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp
import uvloop
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from discord.http import Route
from discord.webhook.async_ import AsyncWebhookAdapter

from benchmarks.report import Report, at_most
from bot.discord_api.lean_session import JsonTransport, LeanSession

_CONCURRENT_REQUEST_COUNT = 8


@dataclass(frozen=True)
class BenchmarkConfig:
    """The benchmark's parameters; each is a command-line flag."""

    rounds: int = 7
    batches: int = 200


QUICK_CONFIG = BenchmarkConfig(rounds=3, batches=20)


async def run_benchmark(config: BenchmarkConfig, directory: Path) -> Report:
    """Run the benchmark and return its report."""

    async def handle_request(request: web.BaseRequest) -> web.Response:
        await request.read()
        return web.Response(status=204)

    async with RawTestServer(handle_request) as server:
        base_url = str(server.make_url("/api"))
        return await asyncio.to_thread(uvloop.run, _compare_sessions(config, base_url))


async def _compare_sessions(config: BenchmarkConfig, base_url: str) -> Report:
    report = Report("CPU for one interaction response")
    library_costs, lean_costs = [], []
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
        lean_session = LeanSession(JsonTransport(session, base_url).send_request)
        for _ in range(config.rounds):
            library_costs.append(await _measure_cpu_ms(session, base_url, config.batches))
            lean_costs.append(await _measure_cpu_ms(lean_session, base_url, config.batches))
    report.add_rounds("ClientSession: CPU ms", library_costs)
    report.add_rounds("LeanSession: CPU ms", lean_costs)
    report.add_ratio("Lean / library", lean_costs, library_costs, at_most(0.75))
    return report


async def _measure_cpu_ms(session: Any, base_url: str, batch_count: int) -> float:
    adapter = AsyncWebhookAdapter()

    async def send_response() -> None:
        route = Route("POST", "/{webhook_token}", webhook_token=str(time.perf_counter_ns()))
        route.url = base_url + route.url.removeprefix(Route.BASE)
        await adapter.request(route, session, payload={"content": "x" * 1500})

    start_time = time.thread_time()
    for _ in range(batch_count):
        await asyncio.gather(*(send_response() for _ in range(_CONCURRENT_REQUEST_COUNT)))
    return 1000 * (time.thread_time() - start_time) / (batch_count * _CONCURRENT_REQUEST_COUNT)
