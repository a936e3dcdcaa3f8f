"""Per-user limits on costly actions.

Declare a `Quota` here, list it in docs/hosts.md, and call `ctx.consume_quota(QUOTA)` after the
handler's other checks and before its costly work.
"""

import math
from dataclasses import dataclass

from pyrate_limiter import Duration, InMemoryBucket, Rate, RateItem

from bot.core.clock import Clock
from bot.core.errors import UserFacingError
from bot.i18n.translation import _

_EVICTION_INTERVAL_MS = 3_600_000


@dataclass(frozen=True, eq=False)
class Quota:
    """How often one user may perform a kind of action, over all guilds, in sliding windows."""

    per_ten_minutes: int
    per_day: int


PRACTICE_GAMES = Quota(per_ten_minutes=10, per_day=60)
HOSTED_GAMES = Quota(per_ten_minutes=30, per_day=300)
FILE_TRANSFERS = Quota(per_ten_minutes=30, per_day=300)
DATA_EXPORTS = Quota(per_ten_minutes=10, per_day=30)
ERASURES = Quota(per_ten_minutes=10, per_day=30)
PUBLIC_POSTS = Quota(per_ten_minutes=5, per_day=30)
COMPUTATIONS = Quota(per_ten_minutes=300, per_day=5000)


class QuotaExceededError(UserFacingError):
    """The user has exhausted a quota until the Unix timestamp `retry_at`."""

    def __init__(self, retry_at: float) -> None:
        message = _("You have done that too often. Try again {when}.")
        super().__init__(message.format(when=f"<t:{math.ceil(retry_at)}:R>"))


class QuotaTracker:
    """Counts each user's actions, in the memory of this process."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._buckets: dict[tuple[Quota, int], InMemoryBucket] = {}
        self._next_eviction_ms = 0

    def consume_quota(self, quota: Quota, user_id: int) -> None:
        """Count one action of `user_id`, or raise `QuotaExceededError` without counting it."""
        now_ms = int(1000 * self._clock.monotonic())
        if now_ms >= self._next_eviction_ms:
            self._evict_expired_entries(now_ms)
        if (quota, user_id) not in self._buckets:
            self._buckets[quota, user_id] = InMemoryBucket(
                [
                    Rate(quota.per_ten_minutes, 10 * Duration.MINUTE),
                    Rate(quota.per_day, Duration.DAY),
                ]
            )
        bucket, item = self._buckets[quota, user_id], RateItem("", now_ms)
        if not bucket.put(item):
            wait_ms = bucket.waiting(item)
            assert isinstance(wait_ms, int)
            raise QuotaExceededError(self._clock.now() + wait_ms / 1000)

    def _evict_expired_entries(self, now_ms: int) -> None:
        """Leak every bucket, delete the empty ones and set the next eviction time."""
        self._next_eviction_ms = now_ms + _EVICTION_INTERVAL_MS
        for key, bucket in list(self._buckets.items()):
            bucket.leak(now_ms)
            if not bucket.count():
                del self._buckets[key]
