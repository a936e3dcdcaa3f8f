"""Downloads complete categories from an API that returns only random samples."""

from collections.abc import Awaitable, Callable
from hashlib import blake2b
from typing import Any

import msgspec

from questions.opentdb.client import OpenTDBClient, OpenTDBUnavailableError, ResponseCode

ApiResult = dict[str, Any]
BatchCallback = Callable[[dict[str, ApiResult]], Awaitable[None]]

MAX_QUESTIONS_PER_BATCH = 50
_MAX_EMPTY_PASSES = 3
_UNKNOWN_LOSS = 0
"""The loss size reported when the listed count cannot confirm it."""


def compute_result_digest(result: ApiResult) -> str:
    """Return a hash that identifies `result`, regardless of the order of its options.

    Results have no IDs, and some share their question text.
    """
    canonical = {
        name: sorted(map(str, value)) if isinstance(value, list) else value
        for name, value in result.items()
    }
    return blake2b(msgspec.json.encode(canonical, order="sorted"), digest_size=16).hexdigest()


class CategoryDownloader:
    """Downloads every question of a category, recovering from lost responses."""

    def __init__(self, client: OpenTDBClient, on_batch: BatchCallback) -> None:
        """Set `on_batch` to receive each batch as {digest: result}, without duplicates."""
        self._client = client
        self._on_batch = on_batch
        self._token: str | None = None

    async def download_category(self, category: int, listed_count: int) -> None:
        """Download `category`, for which the API lists `listed_count` questions."""
        received_digests: set[str] = set()
        empty_pass_count = 0
        while True:
            previous_count = len(received_digests)
            min_loss = await self._run_pass(category, listed_count, received_digests)
            # If the total is close to the listed count, the failed request lost no questions.
            if min_loss is None or 0 <= listed_count - len(received_digests) < min_loss / 2:
                return
            # The token will not return lost questions again, so restart with a new token.
            self._token = None
            empty_pass_count = (
                empty_pass_count + 1 if len(received_digests) == previous_count else 0
            )
            if empty_pass_count == _MAX_EMPTY_PASSES:
                if received_digests:
                    return
                raise OpenTDBUnavailableError("it refuses the tokens that it hands out")

    async def _run_pass(
        self, category: int, listed_count: int, received_digests: set[str]
    ) -> int | None:
        """Exhaust the category with one token.

        Returns None if no response was lost, and otherwise the smallest possible loss.
        """
        token = self._token = self._token or await self._client.fetch_session_token()
        served_count = 0
        max_remaining: int | None = None
        losses = []
        while True:
            amount = _choose_batch_size(listed_count - served_count, max_remaining)
            previous_lost_count = self._client.lost_response_count
            batch = await self._client.fetch_batch(category, amount, token)
            if self._client.lost_response_count > previous_lost_count:
                losses.append(amount if served_count < listed_count else _UNKNOWN_LOSS)
            if batch.response_code is ResponseCode.UNKNOWN_TOKEN:
                return _UNKNOWN_LOSS
            if not batch.results:
                if amount == 1:
                    return min(losses, default=None)
                # The API sends no partial batches, so this means only that fewer than `amount`
                # remain.
                max_remaining = amount - 1
                continue
            results = {compute_result_digest(result): result for result in batch.results}
            new_results = {
                key: result for key, result in results.items() if key not in received_digests
            }
            received_digests.update(new_results)
            await self._on_batch(new_results)
            served_count += len(batch.results)
            if max_remaining is not None:
                max_remaining -= len(batch.results)
            if served_count > 2 * len(received_digests) + MAX_QUESTIONS_PER_BATCH:
                # The API is ignoring the token, and would repeat indefinitely.
                return _UNKNOWN_LOSS


def _choose_batch_size(estimated_remaining: int, max_remaining: int | None) -> int:
    """Return the next request's size. The listed counts can be slightly high or low."""
    if max_remaining is not None:
        return max(1, (max_remaining + 1) // 2)
    return min(MAX_QUESTIONS_PER_BATCH, max(1, abs(estimated_remaining)))
