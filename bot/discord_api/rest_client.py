"""A low-overhead REST client that sends through discord.py's internals.

Interactions and screens are plain JSON: no Interaction, Message or View objects are built.
discord.py still handles the connection, retries and per-route rate limits.
"""

import hashlib
import io
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import quote

import aiohttp
import discord
import msgspec
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.core.clock import MAX_SYSTEM_ERROR_SECONDS, Clock
from bot.discord_api.lean_session import JsonTransport, LeanSession
from bot.discord_api.payloads import EPHEMERAL_FLAG
from bot.discord_api.rate_limiter import MinimumRoundTrip
from bot.discord_api.request_gate import RequestGate, parse_retry_after
from bot.discord_api.uploads import ImageLoader, handle_uploads
from bot.discord_api.webhook_budget import SharedRateLimitError, WebhookBudget
from bot.ui.screen import Screen

Payload = dict[str, Any]

API_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
"""Every exception type that a request to Discord can raise."""

_COMPONENTS_V2_FLAG = discord.MessageFlags.components_v2.flag
_MAX_INLINE_RETRY_SECONDS = 1
"""discord.py may sleep through a shared rate limit that ends this soon."""


def _encode_json(obj: Any) -> str:
    return msgspec.json.encode(obj).decode()


# discord.py uses orjson if it is installed, and otherwise the slower json module.
discord.utils._to_json = _encode_json
discord.utils._from_json = msgspec.json.decode


def override_endpoints(api_url: str | None, gateway_url: str | None) -> None:
    """Point discord.py at a proxy or fake server. A None URL keeps the default."""
    if api_url:
        Route.BASE = api_url
    if gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)


class RestClient:
    """Sends interaction responses and messages to Discord as raw JSON."""

    def __init__(
        self, client: discord.Client, clock: Clock, gateway_url: str | None = None
    ) -> None:
        self._client = client
        self._clock = clock
        self._lean_session: LeanSession | None = None
        self._date_header: str | None = None
        self.webhook_budget = WebhookBudget(clock)
        self.load_image: ImageLoader | None = None
        self.round_trip = MinimumRoundTrip()
        self.response_listeners: list[Callable[[str, int, Mapping[str, str]], None]] = []
        """Called with the URL, status and headers of each response that passes the gate."""
        if gateway_url:
            self._force_gateway_url(gateway_url)

    def install_gate(self, gate: RequestGate) -> None:
        """Pass every HTTP request, on any token and retries included, through `gate`.

        Call it after login, which creates the session.
        """
        http: Any = self._client.http
        session = http._HTTPClient__session
        if not session:  # SimCord makes no HTTP requests.
            return

        # Not an aiohttp middleware, which the lean session's requests would not pass.
        def add_gate(send_request: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
            """Wrap `send_request` with the gate, response listeners and latency sampling."""

            async def send_gated_request(method: str, url: str, **options: Any) -> Any:
                """Send a request through the gate and record its response, except WebSockets."""
                if url.startswith(("ws:", "wss:")):
                    return await send_request(method, url, **options)
                gate.check_request(url)
                sent_at = self._clock.monotonic()
                response = await send_request(method, url, **options)
                for listener in self.response_listeners:
                    listener(url, response.status, response.headers)
                if response.status >= 400:
                    gate.record_response(url, response.status, response.headers)
                    _raise_for_shared_limit(url, response)
                else:
                    round_trip_seconds = self._clock.monotonic() - sent_at
                    self.round_trip.record_sample(round_trip_seconds)
                    date_header = response.headers.get("Date")
                    if date_header != self._date_header:
                        self._record_date(date_header, round_trip_seconds)
                return response

            return send_gated_request

        session._request = add_gate(session._request)
        self._lean_session = LeanSession(add_gate(JsonTransport(session, Route.BASE).send_request))

    async def fetch_reference_time(self) -> None:
        """Make a request, so that its response gives Discord's time to the clock."""
        if self._lean_session:  # SimCord has no HTTP headers.
            self._date_header = None
            await self._client.http.request(Route("GET", "/users/@me"))

    def intercept_interactions(self, handler: Callable[[Payload], bool]) -> None:
        """Pass each raw interaction to `handler`, then to discord.py if it returns False."""
        parsers = self._client._connection.parsers
        library_parser = parsers["INTERACTION_CREATE"]

        def parse_interaction(interaction: Payload) -> None:
            """Offer `interaction` to `handler`, and to discord.py's parser if it is not handled."""
            if not handler(interaction):
                library_parser(interaction)

        parsers["INTERACTION_CREATE"] = parse_interaction

    # Requests with an interaction token are exempt from Discord's global rate limit.

    @handle_uploads
    async def send_initial_response(
        self,
        interaction_id: str,
        token: str,
        response_type: discord.InteractionResponseType,
        content: Screen | Payload | None = None,
        *,
        ephemeral: bool = False,
        return_message_id: bool = False,
    ) -> int | None:
        """Send an interaction's initial response.

        Returns the new message's ID if `return_message_id` is set, and None otherwise.
        """
        screen = content if isinstance(content, Screen) else None
        data = (
            _build_message_payload(screen, ephemeral)
            if screen
            else content or _build_flags_payload(ephemeral)
        )
        body = (
            {"type": response_type.value, "data": data} if data else {"type": response_type.value}
        )
        lean_session = self._lean_session
        if lean_session and not return_message_id and not (screen and screen.files):
            # A callback has no rate limit bucket, so only a failure needs the webhook adapter.
            url = f"{Route.BASE}/interactions/{interaction_id}/{quote(token, safe='')}/callback"
            response = await lean_session.send_request("POST", url, data=msgspec.json.encode(body))
            if response.status < 300:
                return None
            lean_session = replace(lean_session, first_response=response)
        route = Route(
            "POST",
            "/interactions/{webhook_id}/{webhook_token}/callback",
            webhook_id=interaction_id,
            webhook_token=token,
        )
        query = {"with_response": "1"} if return_message_id else None
        result = await self._request_with_interaction_token(
            route, body, screen, query, lean_session
        )
        return int(result["resource"]["message"]["id"]) if return_message_id else None

    @handle_uploads
    async def send_followup(self, token: str, screen: Screen, *, ephemeral: bool) -> int:
        """Send a follow-up message with the interaction `token` and return its ID."""
        route = self._build_webhook_route("POST", token)
        message = await self._request_with_interaction_token(
            route, _build_message_payload(screen, ephemeral), screen, {"wait": "1"}
        )
        return int(message["id"])

    @handle_uploads
    async def edit_with_token(
        self, token: str, screen: Screen, followup_id: int | None = None
    ) -> int:
        """Edit the original response, or the message `followup_id`, and return its ID."""
        route = self._build_webhook_route("PATCH", token, f"/messages/{followup_id or '@original'}")
        return int(
            (
                await self._request_with_interaction_token(
                    route, _build_message_payload(screen), screen
                )
            )["id"]
        )

    async def delete_followup(self, token: str, message_id: int) -> None:
        """Delete the follow-up `message_id` that was sent with the interaction `token`."""
        await self._request_with_interaction_token(
            self._build_webhook_route("DELETE", token, f"/messages/{message_id}"), {}, None
        )

    # Requests with the bot token. Callers must hold a `PriorityRateLimiter` slot.

    @handle_uploads
    async def send_message(self, channel_id: int, screen: Screen, idempotency_key: str) -> int:
        """Send a message to the channel and return its ID.

        If `idempotency_key` was used in the last few minutes, Discord returns the earlier message
        instead of creating one.
        """
        nonce = hashlib.blake2s(idempotency_key.encode(), digest_size=12).hexdigest()
        route = Route("POST", "/channels/{channel_id}/messages", channel_id=channel_id)
        body: Payload = {**_build_message_payload(screen), "nonce": nonce, "enforce_nonce": True}
        if screen.is_silent:
            body["flags"] |= discord.MessageFlags.suppress_notifications.flag
        return int((await self._request_with_bot_token(route, body, screen))["id"])

    @handle_uploads
    async def edit_message(self, channel_id: int, message_id: int, screen: Screen) -> None:
        """Replace the content of a channel message with `screen`."""
        route = Route(
            "PATCH",
            "/channels/{channel_id}/messages/{message_id}",
            channel_id=channel_id,
            message_id=message_id,
        )
        await self._request_with_bot_token(route, _build_message_payload(screen), screen)

    async def create_thread(self, channel_id: int, name: str, auto_archive_minutes: int) -> int:
        """Create a public thread in the channel and return its ID."""
        route = Route("POST", "/channels/{channel_id}/threads", channel_id=channel_id)
        parent = self._client.get_channel(channel_id)
        is_news = isinstance(parent, discord.TextChannel) and parent.is_news()
        thread_type = (
            discord.ChannelType.news_thread if is_news else discord.ChannelType.public_thread
        )
        body = {
            "name": name[:100],
            "type": thread_type.value,
            "auto_archive_duration": auto_archive_minutes,
        }
        return int((await self._request_with_bot_token(route, body))["id"])

    async def delete_message(self, channel_id: int, message_id: int) -> None:
        """Delete the message with the bot's token."""
        await self._client.http.delete_message(channel_id, message_id)

    async def delete_thread(self, thread_id: int) -> None:
        """Delete the thread, which requires Manage Threads."""
        await self._client.http.delete_channel(thread_id)

    async def archive_thread(self, thread_id: int) -> None:
        """Archive the thread."""
        await self._client.http.edit_channel(thread_id, archived=True)

    async def create_dm_channel(self, user_id: int) -> int:
        """Create or fetch the user's DM channel and return its ID."""
        return int((await self._client.http.start_private_message(user_id))["id"])

    def _record_date(self, date_header: str | None, round_trip_seconds: float) -> None:
        """Make `date_header` the clock's reference time, unless it is invalid or arrived late."""
        self._date_header = date_header
        if round_trip_seconds < MAX_SYSTEM_ERROR_SECONDS and (date := parsedate_tz(date_header)):
            self._clock.set_reference_time(mktime_tz(date))

    def _build_webhook_route(self, method: str, token: str, path_suffix: str = "") -> Route:
        """Return the route of the interaction `token`'s webhook, with `path_suffix` appended."""
        return Route(
            method,
            "/webhooks/{webhook_id}/{webhook_token}" + path_suffix,
            webhook_id=self._client.application_id,
            webhook_token=token,
        )

    async def _request_with_interaction_token(
        self,
        route: Route,
        body: Payload,
        screen: Screen | None,
        query: Payload | None = None,
        lean_session: LeanSession | None = None,
    ) -> Any:
        """Send through the webhook adapter. `lean_session` replaces the default one."""
        http: Any = self._client.http
        request, session = async_context.get().request, http._HTTPClient__session
        if screen and screen.files:
            parts, files = _build_multipart_form(body, screen)
            return await request(route, session, multipart=parts, files=files, params=query)
        if body and not query:
            session = lean_session or self._lean_session or session
        return await request(route, session, payload=body or None, params=query)

    async def _request_with_bot_token(
        self, route: Route, body: Payload, screen: Screen | None = None
    ) -> Any:
        """Send `body` and the files of `screen` with the bot token; return the decoded response."""
        if screen and screen.files:
            parts, files = _build_multipart_form(body, screen)
            return await self._client.http.request(route, form=parts, files=files)
        return await self._client.http.request(route, json=body)

    def _force_gateway_url(self, gateway_url: str) -> None:
        """Patch discord.py's gateway lookup to return `gateway_url` instead of the API's URL."""
        # With automatic sharding, discord.py would use the gateway URL that the API returns.
        http: Any = self._client.http
        fetch_gateway = http.get_bot_gateway

        async def get_bot_gateway() -> tuple[int, str, Any]:
            """Fetch the shard count and session limits, substituting `gateway_url` for the URL."""
            shard_count, _api_gateway_url, limits = await fetch_gateway()
            return shard_count, gateway_url, limits

        http.get_bot_gateway = get_bot_gateway


def _raise_for_shared_limit(url: str, response: aiohttp.ClientResponse) -> None:
    """Keep discord.py from sleeping for up to a minute, and then sending an outdated screen."""
    is_shared = response.status == 429 and response.headers.get("X-RateLimit-Scope") == "shared"
    if is_shared and "/webhooks/" in url:
        retry_after = parse_retry_after(response.headers)
        if retry_after > _MAX_INLINE_RETRY_SECONDS:
            response.release()
            raise SharedRateLimitError(retry_after)


def _build_flags_payload(ephemeral: bool) -> Payload:
    """Return the data of a response without content: the ephemeral flag, or nothing."""
    return {"flags": EPHEMERAL_FLAG} if ephemeral else {}


def _build_message_payload(screen: Screen, ephemeral: bool = False) -> Payload:
    """Build a Components V2 message body that allows only the mentions listed in `screen`."""
    # Discord parses mentions again on every edit, so every payload sets allowed_mentions.
    mentions = {"parse": [], "users": [str(user_id) for user_id in screen.mentioned_user_ids]}
    if screen.mentioned_role_ids:
        mentions["roles"] = [str(role_id) for role_id in screen.mentioned_role_ids]
    return {
        "flags": _COMPONENTS_V2_FLAG | EPHEMERAL_FLAG if ephemeral else _COMPONENTS_V2_FLAG,
        "components": screen.components,
        "allowed_mentions": mentions,
        "attachments": [
            {"id": index, "filename": file.name} for index, file in enumerate(screen.files)
        ],
    }


def _build_multipart_form(
    body: Payload, screen: Screen
) -> tuple[list[Payload], list[discord.File]]:
    """Return the form parts for `body` and `screen`'s files, and the `discord.File` objects."""
    files = [discord.File(io.BytesIO(file.data), file.name) for file in screen.files]
    uploads = [
        {
            "name": f"files[{index}]",
            "value": file.fp,
            "filename": file.filename,
            "content_type": "application/octet-stream",
        }
        for index, file in enumerate(files)
    ]
    return [{"name": "payload_json", "value": _encode_json(body)}, *uploads], files
