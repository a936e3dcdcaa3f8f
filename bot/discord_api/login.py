"""Discord login, with connection failures converted to messages for the operator."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import discord

from bot.config.settings import Settings
from bot.core.errors import OperatorError
from bot.discord_api.library_hooks import silence_voice_warnings
from bot.discord_api.request_gate import is_cloudflare_block, parse_retry_after
from bot.discord_api.rest_client import API_ERRORS, override_endpoints

log = logging.getLogger(__name__)

_RETRY_MARGIN_SECONDS = 1
_TOKEN_REJECTED_MESSAGE = (
    "Discord rejected DISCORD_TOKEN. Reset the token in the Developer Portal and copy it."
)
_MESSAGES_BY_CLOSE_CODE = {
    4004: _TOKEN_REJECTED_MESSAGE,
    4010: "Discord refused the shard. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Raise SHARD_COUNT, or leave it out.",
}


@contextmanager
def translate_errors(settings: Settings) -> Iterator[None]:
    """Convert Discord login and connection errors in the block to `OperatorError`."""
    try:
        yield
    except discord.LoginFailure:
        raise OperatorError(_TOKEN_REJECTED_MESSAGE) from None
    except discord.ConnectionClosed as close_error:
        default_message = f"Discord closed the connection with code {close_error.code}."
        raise OperatorError(
            _MESSAGES_BY_CLOSE_CODE.get(close_error.code, default_message)
        ) from None
    except (*API_ERRORS, discord.GatewayNotFound) as error:
        target = "DISCORD_API_URL" if settings.discord_api_url else "Discord"
        cause = str(error).partition("\n")[0][:200] or "it did not answer in time"
        raise OperatorError(
            f"Cannot reach {target}: {cause}. Check the network, and try again."
        ) from None


@contextmanager
def retry_after_cloudflare_block(client: discord.Client) -> Iterator[None]:
    """In the block, repeat a bot-token request that Cloudflare refuses, after its `Retry-After`.

    A process that exited instead would be restarted, and its requests would prolong the ban.
    """
    http: Any = client.http
    send_request = http.request

    async def send_until_admitted(*arguments: Any, **options: Any) -> Any:
        while True:
            try:
                return await send_request(*arguments, **options)
            except discord.HTTPException as error:
                if not is_cloudflare_block(error.status, error.response.headers):
                    raise
                delay = parse_retry_after(error.response.headers) + _RETRY_MARGIN_SECONDS
            log.warning("Cloudflare has banned this IP address. Starting in %.0f s", delay)
            await asyncio.sleep(delay)

    http.request = send_until_admitted
    try:
        yield
    finally:
        http.request = send_request


@asynccontextmanager
async def open_api_client(settings: Settings) -> AsyncIterator[discord.Client]:
    """Yield a logged-in, REST-only client, which does not affect a running bot.

    Points discord.py at the configured endpoints. Raises `OperatorError` if a request fails.
    """
    token = settings.require_token()
    override_endpoints(settings.discord_api_url, settings.discord_gateway_url)
    silence_voice_warnings()
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        with translate_errors(settings):
            await client.login(token)
            yield client
