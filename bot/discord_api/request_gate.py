"""Stops the process's HTTP requests during a Cloudflare block, and before it earns one."""

import logging
from collections import Counter, deque
from collections.abc import Mapping

import aiohttp

from bot.core.clock import Clock

log = logging.getLogger(__name__)

INVALID_REQUEST_LIMIT = 10_000
INVALID_REQUEST_WINDOW_SECONDS = 600
"""Discord bans an IP address that gets the limit's count of 401, 403 and 429 in this time."""
DEFAULT_RETRY_AFTER_SECONDS = 60
MAX_RETRY_AFTER_SECONDS = 24 * 60 * 60
FAILING_URL_THRESHOLD = 5
"""Invalid requests in the window that make a URL the first to be blocked."""
_SOFT_LIMIT_RATIO = 0.5
_HARD_LIMIT_RATIO = 0.9


class RequestBlockedError(aiohttp.ClientError):
    """The request was not sent. Like a network error, it may be retried later."""


class RequestGate:
    """`shard_share` is this process's part of the limit, as processes may share an IP address."""

    def __init__(self, clock: Clock, shard_share: float = 1) -> None:
        self._clock = clock
        self._soft_limit = int(INVALID_REQUEST_LIMIT * shard_share * _SOFT_LIMIT_RATIO)
        self._hard_limit = int(INVALID_REQUEST_LIMIT * shard_share * _HARD_LIMIT_RATIO)
        self._blocked_until = 0.0
        self._invalid_requests: deque[tuple[float, str]] = deque()
        self._invalid_count_by_url: Counter[str] = Counter()
        self._next_warning_at = 0.0

    def check_request(self, url: str) -> None:
        """Raise RequestBlockedError if a request to `url` must not be sent now."""
        now = self._clock.monotonic()
        if now < self._blocked_until:
            remaining = self._blocked_until - now
            raise RequestBlockedError(f"Cloudflare blocks requests for another {remaining:.0f} s")
        self._expire_invalid_requests(now)
        invalid_count = len(self._invalid_requests)
        if invalid_count < self._soft_limit:
            return
        reason = f"{invalid_count} invalid requests in {INVALID_REQUEST_WINDOW_SECONDS} s"
        if now >= self._next_warning_at:
            self._next_warning_at = now + INVALID_REQUEST_WINDOW_SECONDS
            log.warning("%s: blocking failing URLs, and all URLs at %d", reason, self._hard_limit)
        is_failing = self._invalid_count_by_url[url] >= FAILING_URL_THRESHOLD
        if is_failing or invalid_count >= self._hard_limit:
            raise RequestBlockedError(reason)

    def record_response(self, url: str, status: int, headers: Mapping[str, str]) -> None:
        """Count an invalid request to `url`, and start a block if Cloudflare sent the response."""
        scope = headers.get("X-RateLimit-Scope")
        if status not in (401, 403, 429) or (status == 429 and scope == "shared"):
            return
        now = self._clock.monotonic()
        self._invalid_requests.append((now, url))
        self._invalid_count_by_url[url] += 1
        if is_cloudflare_block(status, headers):
            retry_after = parse_retry_after(headers)
            if now >= self._blocked_until:
                log.error("Cloudflare returned 429. Sending no requests for %.0f s", retry_after)
            self._blocked_until = max(self._blocked_until, now + retry_after)

    def _expire_invalid_requests(self, now: float) -> None:
        """Stop counting the invalid requests that are older than the window."""
        requests, counts = self._invalid_requests, self._invalid_count_by_url
        while requests and requests[0][0] <= now - INVALID_REQUEST_WINDOW_SECONDS:
            _sent_at, url = requests.popleft()
            counts[url] -= 1
            if not counts[url]:
                del counts[url]


def is_cloudflare_block(status: int, headers: Mapping[str, str]) -> bool:
    """Return whether a response is Cloudflare's 429. The API's own has a scope and a Via header."""
    return status == 429 and "X-RateLimit-Scope" not in headers and "Via" not in headers


def parse_retry_after(headers: Mapping[str, str]) -> float:
    """Return the seconds in Retry-After, at least 1, or the default if it holds no such number."""
    try:
        seconds = float(headers.get("Retry-After", ""))
    except ValueError:
        return DEFAULT_RETRY_AFTER_SECONDS
    if seconds >= 0:
        return min(max(seconds, 1), MAX_RETRY_AFTER_SECONDS)
    return DEFAULT_RETRY_AFTER_SECONDS
