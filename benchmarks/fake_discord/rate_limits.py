"""Timeouts and rate limits.

Discord documents 3 seconds, 15 minutes and 50 requests per second; the rest are observed.
"""

import time
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.fake_discord.errors import RateLimitError


class Rate(NamedTuple):
    """A limit of `calls` requests per `seconds`."""

    calls: int
    seconds: float


_INVALID_REQUEST_RATE = Rate(10_000, 600)


def _build_default_rates() -> dict[str, Rate]:
    return {
        "global": Rate(50, 1),
        "write": Rate(5, 5),  # sends and edits in one channel
        "token": Rate(5, 2),
        "follow_up": Rate(30, 60),  # in one channel, whatever the token
        "old_edit": Rate(3, 20),
        "thread": Rate(50, 300),  # new threads in one guild
        "rename": Rate(2, 600),
        "open_dm": Rate(25, 10),
        "other": Rate(5, 1),
        "gateway": Rate(120, 60),  # events sent on one connection
    }


@dataclass(slots=True)
class Limits:
    """The limits that the fake server enforces."""

    response_timeout_seconds: float = 3
    token_ttl_seconds: float = 15 * 60
    rates: dict[str, Rate] = field(default_factory=_build_default_rates)
    """A bucket that is left out is unlimited."""
    nonce_ttl_seconds: float = 120
    old_message_age_seconds: float = 60 * 60
    max_active_threads: int = 1000
    shared_edit_limit: bool = False
    """Whether edits on an interaction token count toward the channel's `follow_up` bucket."""
    invalid_requests: Rate = _INVALID_REQUEST_RATE
    """Responses with status 401, 403 or 429 that cause a Cloudflare ban."""
    ban_seconds: float = 3600


class RateLimiter:
    """Counts requests in fixed windows, each starting at its first request."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._windows: dict[tuple[str, object], tuple[float, int]] = {}
        self._eviction_threshold = 10_000

    def consume_quota(self, bucket: str, key: object, scope: str, code: int = 0) -> None:
        """Count a request against a limit without headers; raise `RateLimitError` if over."""
        if rate := self._limits.rates.get(bucket):
            reset_after, remaining = self._count_request(bucket, key, rate)
            if remaining < 0:
                raise RateLimitError(reset_after, scope, code)

    def consume_route_quota(self, bucket: str, key: object, headers: dict[str, str]) -> None:
        """Count a request against its route's limit and add the rate limit `headers`."""
        if rate := self._limits.rates.get(bucket):
            reset_after, remaining = self._count_request(bucket, key, rate)
            headers["X-RateLimit-Bucket"] = bucket
            headers["X-RateLimit-Limit"] = str(rate.calls)
            headers["X-RateLimit-Remaining"] = str(max(remaining, 0))
            headers["X-RateLimit-Reset"] = f"{time.time() + reset_after:.3f}"
            headers["X-RateLimit-Reset-After"] = f"{reset_after:.3f}"
            if remaining < 0:
                raise RateLimitError(reset_after, "user")

    def _count_request(self, bucket: str, key: object, rate: Rate) -> tuple[float, int]:
        now = time.monotonic()
        if len(self._windows) > self._eviction_threshold:
            self._windows = {
                window_key: window
                for window_key, window in self._windows.items()
                if window[0] > now
            }
            self._eviction_threshold = 10_000 + len(self._windows)
        window_end, remaining = self._windows.get((bucket, key), (0, 0))
        if window_end <= now:
            window_end, remaining = now + rate.seconds, rate.calls
        self._windows[bucket, key] = window_end, remaining - 1
        return window_end - now + 0.001, remaining - 1  # rounded up, so that a retry succeeds
