"""Cloudflare in front of the API: it counts invalid requests, and bans the client."""

import math
import time
from collections import deque

from aiohttp import web

from benchmarks.fake_discord.rate_limits import Limits


class Cloudflare:
    """Simulates the IP ban that follows too many invalid requests."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._banned_until = 0.0
        self._invalid_times: deque[float] = deque()
        self.blocked_count = 0
        """Requests that arrived during a ban."""

    def ban(self, seconds: float) -> None:
        """Answer every API request with a 429 for `seconds`."""
        self._banned_until = time.monotonic() + seconds

    def intercept_request(self) -> web.Response | None:
        """Return the 429 of a ban, which has no Via or X-RateLimit header, or None."""
        remaining = self._banned_until - time.monotonic()
        if remaining <= 0:
            return None
        self.blocked_count += 1
        headers = {"Retry-After": str(math.ceil(remaining))}
        return web.Response(status=429, text="error code: 1015", headers=headers)

    def record_response(self, response: web.StreamResponse) -> None:
        """Count `response` if it marks an invalid request, and start a ban at the limit."""
        is_shared = response.headers.get("X-RateLimit-Scope") == "shared"
        if response.status not in (401, 403, 429) or is_shared:
            return
        now, limit = time.monotonic(), self._limits.invalid_requests
        self._invalid_times.append(now)
        while self._invalid_times[0] <= now - limit.seconds:
            self._invalid_times.popleft()
        if len(self._invalid_times) >= limit.calls:
            self.ban(self._limits.ban_seconds)
