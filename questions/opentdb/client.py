"""A rate-limited Open Trivia Database client that validates responses and retries."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from enum import IntEnum
from time import monotonic
from typing import Any

import aiohttp
from pydantic import BaseModel, Field, ValidationError

log = logging.getLogger(__name__)

MAX_RETRY_DELAY_INTERVALS = 8
"""The maximum delay between attempts, as a multiple of the request interval."""
RETRY_TIMEOUT_INTERVALS = 85
"""The total time to keep retrying, as a multiple of the request interval."""
_MIN_ATTEMPTS = 3
_MAX_RESPONSE_BYTES = 1 << 20


class OpenTDBUnavailableError(Exception):
    """The API failed repeatedly. The message gives the last cause."""


class ResponseCode(IntEnum):
    """The values of the API's `response_code` field."""

    SUCCESS = 0
    NOT_ENOUGH_QUESTIONS = 1
    UNKNOWN_TOKEN = 3
    TOKEN_EXHAUSTED = 4
    RATE_LIMITED = 5


class BatchResponse(BaseModel):
    """The API's response to a request for questions."""

    response_code: ResponseCode
    results: list[dict[str, Any]] = []


class _TokenResponse(BaseModel):
    token: str


class _CategoryCount(BaseModel):
    total_num_of_verified_questions: int


class _CountsResponse(BaseModel):
    categories: dict[int, _CategoryCount] = Field(min_length=1)


class _RequestError(Exception):
    pass


class _RateLimitedError(_RequestError):
    pass


class OpenTDBClient:
    """An API client for use in `async with`, which can be entered repeatedly.

    Requests raise `OpenTDBUnavailableError` when their retries are exhausted.
    """

    def __init__(
        self,
        url: str,
        interval: float,
        before_request: Callable[[float], Awaitable[None]],
    ) -> None:
        """Configure the client to wait `interval` seconds between requests.

        `before_request` receives the maximum number of seconds until its next call.
        """
        self._url = url.rstrip("/")
        self._interval = interval
        self._timeout = max(4 * interval, 3)
        self._before_request = before_request
        self._next_request_at = 0.0
        self._is_failing = False
        self.lost_response_count = 0
        """The number of failed requests that the server may have processed."""

    async def __aenter__(self) -> None:
        self._session = aiohttp.ClientSession()

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def fetch_category_counts(self) -> dict[int, int]:
        """Return {category ID: approximate number of questions}."""
        parsed_response = await self._request_with_retry(_CountsResponse, "api_count_global.php")
        return {
            category_id: count.total_num_of_verified_questions
            for category_id, count in parsed_response.categories.items()
        }

    async def fetch_session_token(self) -> str:
        """Request a new session token, with which the API does not repeat questions."""
        return (
            await self._request_with_retry(_TokenResponse, "api_token.php", command="request")
        ).token

    async def fetch_batch(self, category: int, amount: int, token: str) -> BatchResponse:
        """Request `amount` random questions of `category` that `token` has not received."""
        return await self._request_with_retry(
            BatchResponse, "api.php", category=category, amount=amount, token=token
        )

    async def _request_with_retry[R: BaseModel](
        self, response_model: type[R], endpoint: str, **query: str | int
    ) -> R:
        """Send a paced request with backoff; raise `OpenTDBUnavailableError` on timeout."""
        deadline = monotonic() + RETRY_TIMEOUT_INTERVALS * self._interval
        failure_count = 0
        while True:
            delay = max(0, self._next_request_at - monotonic())
            await self._before_request(delay + self._timeout + self._interval)
            await asyncio.sleep(self._next_request_at - monotonic())
            try:
                parsed_response = await self._send_request(response_model, endpoint, query)
            except _RequestError as request_error:
                failure_count += 1
                self._record_failure(request_error)
                self._next_request_at = monotonic() + self._interval * min(
                    2**failure_count, MAX_RETRY_DELAY_INTERVALS
                )
                if failure_count >= _MIN_ATTEMPTS and monotonic() >= deadline:
                    raise OpenTDBUnavailableError(str(request_error)) from None
            else:
                self._next_request_at = monotonic() + self._interval
                self._is_failing = False
                return parsed_response

    def _record_failure(self, request_error: _RequestError) -> None:
        """Count a lost response unless rate limited, and log only the first consecutive failure."""
        if not isinstance(request_error, _RateLimitedError):
            self.lost_response_count += 1
        if not self._is_failing:
            log.warning(
                "The Open Trivia Database failed (%s); trying again more slowly", request_error
            )
        self._is_failing = True

    async def _send_request[R: BaseModel](
        self, response_model: type[R], endpoint: str, query: dict[str, str | int]
    ) -> R:
        """Send one GET request and validate the JSON; raise `_RequestError` on any failure."""
        try:
            async with (
                asyncio.timeout(self._timeout),
                self._session.get(f"{self._url}/{endpoint}", params=query) as response,
            ):
                if response.status == 429:
                    raise _RateLimitedError("rate limited")
                if not response.ok:
                    raise _RequestError(f"HTTP {response.status}")
                parsed_response = response_model.model_validate_json(
                    await _read_limited_body(response)
                )
        except TimeoutError:
            raise _RequestError(f"no reply within {self._timeout:g} s") from None
        except aiohttp.ClientError as error:
            raise _RequestError(" ".join(str(error).split()) or type(error).__name__) from None
        except ValidationError:
            raise _RequestError("the reply is not the JSON that the API documents") from None
        if (
            isinstance(parsed_response, BatchResponse)
            and parsed_response.response_code is ResponseCode.RATE_LIMITED
        ):
            raise _RateLimitedError("rate limited")
        return parsed_response


async def _read_limited_body(response: aiohttp.ClientResponse) -> bytes:
    """Read the whole body; raise `_RequestError` if it exceeds `_MAX_RESPONSE_BYTES`."""
    body = b""
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > _MAX_RESPONSE_BYTES:
            raise _RequestError("the reply is far too long")
    return body
