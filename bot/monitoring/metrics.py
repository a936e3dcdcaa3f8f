"""Prometheus metrics. Gauges are computed on scrape, so transactions have no overhead."""

import asyncio
import collections
import time
from collections.abc import Iterator, Mapping

import discord
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily

from bot.client import SingularityBot

OVERDUE_THRESHOLD_SECONDS = 5
_LAG_SAMPLE_INTERVAL_SECONDS = 0.25
_HISTOGRAM_BUCKETS_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 10)


class Metrics:
    """The bot's Prometheus registry and collectors."""

    def __init__(self, bot: SingularityBot) -> None:
        self._bot = bot
        self.registry = CollectorRegistry()
        self._reply_latency = Histogram(
            "singularity_reply_seconds",
            "Time from an interaction's creation until Discord accepted its initial response.",
            buckets=_HISTOGRAM_BUCKETS_SECONDS,
            registry=self.registry,
        )
        self._event_loop_lag = Histogram(
            "singularity_event_loop_lag_seconds",
            "Delay between a timer's due time and its callback.",
            buckets=_HISTOGRAM_BUCKETS_SECONDS,
            registry=self.registry,
        )
        self._rate_limited = Counter(
            "singularity_rate_limited",
            "Responses with status 429.",
            ["scope"],
            registry=self.registry,
        )
        for scope in ("user", "shared", "global", "unknown"):
            self._rate_limited.labels(scope)
        ProcessCollector(registry=self.registry)

    def register_listeners(self) -> None:
        """Add the gauges to the registry, and observe the bot's HTTP responses."""
        self.registry.register(self)
        self._bot.rest_client.response_listeners.append(self._record_response)

    async def monitor_event_loop_lag(self) -> None:
        """Sample the event loop's lag until canceled."""
        while True:
            due_at = time.monotonic() + _LAG_SAMPLE_INTERVAL_SECONDS
            await asyncio.sleep(_LAG_SAMPLE_INTERVAL_SECONDS)
            self._event_loop_lag.observe(max(0, time.monotonic() - due_at))

    def collect(self) -> Iterator[GaugeMetricFamily]:
        """Yield the current gauge values. Prometheus calls this on each scrape."""
        bot = self._bot
        cutoff = bot.clock.now() - OVERDUE_THRESHOLD_SECONDS
        active_games = bot.tick_scheduler.active_games.values()
        live_messages = (
            message for game in bot.game_service.cache for message in game.live_messages.values()
        )
        adapters = bot.game_service.cache.adapters
        game_counts = collections.Counter(game.kind for game in active_games)
        overdue_counts = collections.Counter(
            game.kind for game in active_games if _is_before(game.deadline, cutoff)
        )
        undelivered_counts = {
            "errand": sum(job.due_at < cutoff for job in bot.outbox.pending_jobs.values()),
            "display": sum(_is_before(message.stale_since, cutoff) for message in live_messages),
        }
        yield _build_gauge_by_kind(
            "games", "Unfinished games.", {kind: game_counts[kind] for kind in adapters}
        )
        yield _build_gauge_by_kind(
            "overdue_turns",
            f"Games more than {OVERDUE_THRESHOLD_SECONDS} s past a deadline.",
            {kind: overdue_counts[kind] for kind in adapters},
        )
        yield _build_gauge_by_kind(
            "undelivered_messages",
            f"Messages more than {OVERDUE_THRESHOLD_SECONDS} s late.",
            undelivered_counts,
        )
        yield GaugeMetricFamily("singularity_servers", "Servers on our shards.", len(bot.guilds))
        yield GaugeMetricFamily(
            "singularity_shards_offline",
            "Shards not connected.",
            len(bot.shard_tracker.list_offline_shards()),
        )

    def _record_response(self, url: str, status: int, headers: Mapping[str, str]) -> None:
        """Count a 429 response by scope, or record the latency of an accepted callback."""
        if status == 429:
            self._rate_limited.labels(headers.get("X-RateLimit-Scope", "unknown")).inc()
        elif status < 400 and url.endswith("/callback"):
            created_at = discord.utils.snowflake_time(int(url.split("/")[-3])).timestamp()
            self._reply_latency.observe(max(0, time.time() - created_at))


def _is_before(timestamp: float | None, limit: float) -> bool:
    """Return whether `timestamp` is set and earlier than `limit`."""
    return timestamp is not None and timestamp < limit


def _build_gauge_by_kind(name: str, description: str, counts: dict[str, int]) -> GaugeMetricFamily:
    """Return the gauge `singularity_<name>`, with one sample per `kind` label in `counts`."""
    family = GaugeMetricFamily(f"singularity_{name}", description, labels=["kind"])
    for kind, count in counts.items():
        family.add_metric([kind], count)
    return family
