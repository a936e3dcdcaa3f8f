"""Sends the JSON requests of discord.py's webhook adapter directly on aiohttp's connections.

`ClientSession.request` parses the URL and builds the headers, payload, tasks and timers anew for
each request, which was a quarter of an answer's CPU time. Here aiohttp still provides the
connection pool, TLS and the response parser, and discord.py the retries and rate limits.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import aiohttp
import yarl
from aiohttp.http import HttpProcessingError

RESPONSE_TIMEOUT_SECONDS = 300
"""The same as the total timeout of a `ClientSession`."""


@dataclass(slots=True)
class BufferedResponse:
    """A complete response, with the members of `ClientResponse` that discord.py uses."""

    status: int
    reason: str
    headers: Mapping[str, str]
    body: bytes

    async def text(self, encoding: str) -> str:
        """Return the body, decoded with `encoding`."""
        return self.body.decode(encoding)

    def release(self) -> None:
        """Do nothing, because the connection is already released."""


class JsonTransport:
    """Sends JSON to URLs that start with `base_url`, on the connections of `session`."""

    def __init__(self, session: aiohttp.ClientSession, base_url: str) -> None:
        assert session.connector is not None
        self._connector = session.connector
        self._loop = asyncio.get_running_loop()
        self._timeout = session.timeout
        url = yarl.URL(base_url)
        self._template = aiohttp.ClientRequest("GET", url, loop=self._loop)
        self._base_length, self._base_path = len(base_url), url.raw_path.rstrip("/")
        self._header_lines = "".join(
            f"{name}: {value}\r\n" for name, value in self._template.headers.items()
        )

    async def send_request(self, method: str, url: str, data: bytes) -> BufferedResponse:
        """Send the JSON `data` to the percent-encoded `url`.

        Raises `aiohttp.ClientError` or `OSError` if no complete response arrives.
        """
        head = (
            f"{method} {self._base_path}{url[self._base_length :]} HTTP/1.1\r\n{self._header_lines}"
            f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n"
        )
        connection = await self._connector.connect(self._template, [], self._timeout)
        protocol, transport = connection.protocol, connection.transport
        if protocol is None or transport is None or transport.is_closing():
            connection.close()
            raise aiohttp.ServerDisconnectedError
        timer = self._loop.call_later(RESPONSE_TIMEOUT_SECONDS, transport.abort)
        try:
            protocol.set_response_params(read_until_eof=True)
            transport.write(head.encode() + data)
            message, payload = await protocol.read()
            while message.code < 200:
                message, payload = await protocol.read()
            content = await payload.read()
        except BaseException as error:
            # A late response must not be read as that of the connection's next request.
            connection.close()
            if isinstance(error, HttpProcessingError | aiohttp.EofStream):
                raise aiohttp.ClientPayloadError(f"Invalid HTTP response: {error!r}") from error
            raise
        finally:
            timer.cancel()
        connection.release()
        return BufferedResponse(message.code, message.reason, message.headers, content)


@dataclass(slots=True)
class LeanSession:
    """Replaces `ClientSession` for the webhook adapter's requests with JSON and no query."""

    send_request: Callable[..., Awaitable[BufferedResponse]]
    first_response: BufferedResponse | None = None
    """The response to an attempt already made, for the adapter to retry or raise."""

    def request(self, method: str, url: str, *, data: str, **_options: Any) -> nullcontext[Any]:
        """Return an async context manager for `first_response`, once, or for sending `data`."""
        if response := self.first_response:
            self.first_response = None
            return nullcontext(response)
        return _PendingResponse(self.send_request(method, url, data=data.encode()))


class _PendingResponse(nullcontext[Any]):
    def __aenter__(self) -> Any:
        return self.enter_result
