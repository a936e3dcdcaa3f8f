"""HTTP request handling: routing, authorization, rate limits and injected faults."""

import asyncio
import math
from typing import TYPE_CHECKING, Any

import msgspec
from aiohttp import web

from benchmarks.fake_discord import openapi
from benchmarks.fake_discord.call_log import RejectedRequest
from benchmarks.fake_discord.errors import ApiError, ErrorCode, RateLimitError
from benchmarks.fake_discord.fault_injection import Fault
from benchmarks.fake_discord.messages import Upload
from benchmarks.fake_discord.routes import ROUTES, RequestContext, Route

if TYPE_CHECKING:
    from benchmarks.fake_discord.server import FakeDiscordServer

API_PREFIX = "/api/v10"
_LITERAL_SEGMENTS = frozenset(part for signature in ROUTES for part in signature.split("/")[1:])


async def handle_request(
    discord: FakeDiscordServer, request: web.BaseRequest
) -> web.StreamResponse:
    """Serve one REST, gateway or attachment request."""
    path = request.path
    if not path.startswith(API_PREFIX):
        if path.startswith("/gateway"):
            return await discord.gateway.handle_connection(request)
        content = discord.messages.files.get(path)
        return web.Response(status=404 if content is None else 200, body=content)
    segments = path.split("/")[3:]
    template = "/".join([segment if segment in _LITERAL_SEGMENTS else "*" for segment in segments])
    route = ROUTES.get(f"{request.method} /{template}")
    kind = route.handler.__name__ if route else "unknown"
    discord.call_log.calls[kind] += 1
    args = [segment for segment in segments if segment not in _LITERAL_SEGMENTS]
    call = RequestContext(discord, args, request.query, None, (), {})
    try:
        await (request.post() if request.content_type == "multipart/form-data" else request.read())
    except web.HTTPRequestEntityTooLarge:
        return _reject_request(call, kind, path, ApiError(ErrorCode.TOO_LARGE))
    except ConnectionError:
        # the bot exited mid-request, so this is never read
        return web.Response(status=400)

    one_way_delay = discord.faults.latency / 2
    if one_way_delay:
        await asyncio.sleep(one_way_delay)
    fault = discord.faults.take_fault(kind)
    response = (
        await _inject_fault(call, fault, request) if fault and not fault.after_effect else None
    )
    if response is None:
        try:
            response = _build_json_response(
                200, await _run_route(route, call, request), call.response_headers
            )
        except (ApiError, RateLimitError) as error:
            response = _reject_request(call, kind, path, error)
    if (
        fault
        and fault.after_effect
        and (fault_response := await _inject_fault(call, fault, request)) is not None
    ):
        response = fault_response
    if one_way_delay:
        await asyncio.sleep(one_way_delay)
    return response


async def _run_route(route: Route | None, call: RequestContext, request: web.BaseRequest) -> object:
    discord = call.discord
    if route is None:
        raise ApiError(ErrorCode.NO_ROUTE, f"the fake server has no {request.method} for this path")
    if route.needs_bot_token:
        if request.headers.get("Authorization") != f"Bot {discord.token}":
            raise ApiError(ErrorCode.UNAUTHORIZED)
        discord.call_log.bot_token_calls += 1
        discord.limiter.consume_quota("global", None, "global")
    if route.bucket:
        key: object = call.args[0 if route.needs_bot_token else 1]
        if route.bucket == "other":
            key = (route.handler, key)
        discord.limiter.consume_route_quota(route.bucket, key, call.response_headers)
    call.body, call.files = await _parse_body(request)
    # Validated first, because handlers modify the body.
    violations = openapi.find_violations(
        request.method, request.path.removeprefix(API_PREFIX), call.body
    )
    try:
        result = route.handler(call)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ApiError(ErrorCode.INVALID_FORM_BODY, f"malformed: {error!r}") from error
    # A refused request is in `records.refused` already, and some tests send one on purpose.
    openapi.violations.extend(violations)
    return result


async def _parse_body(request: web.BaseRequest) -> tuple[Any, tuple[Upload, ...]]:
    files: tuple[Upload, ...] = ()
    raw: Any = b"{}"
    if request.content_type == "multipart/form-data":
        form = await request.post()
        raw = form.get("payload_json", raw)
        fields = [field for field in form.values() if isinstance(field, web.FileField)]
        files = tuple(Upload(field.filename, field.file.read()) for field in fields)
    elif content := await request.read():
        if request.content_type != "application/json":
            raise ApiError(ErrorCode.INVALID_FORM_BODY, "the Content-Type is not application/json")
        raw = content
    try:
        return msgspec.json.decode(raw), files
    except msgspec.DecodeError:
        raise ApiError(ErrorCode.INVALID_JSON) from None


async def _inject_fault(
    call: RequestContext, fault: Fault, request: web.BaseRequest
) -> web.Response | None:
    """Apply `fault` and return the response that replaces the real one, if any."""
    call.discord.call_log.injected_fault_count += 1
    if fault.fault_type == "slow":
        await asyncio.sleep(fault.seconds)
        return None
    if fault.fault_type == "reset":
        if request.transport:
            request.transport.abort()
        return web.Response(status=500)
    if fault.fault_type == 429:
        return _build_429_response(RateLimitError(fault.seconds, "shared"), call.response_headers)
    return web.Response(status=fault.fault_type, text="upstream error")


def _reject_request(
    call: RequestContext, kind: str, path: str, error: ApiError | RateLimitError
) -> web.Response:
    if isinstance(error, RateLimitError):
        response = _build_429_response(error, call.response_headers)
    else:
        response = _build_json_response(
            error.status, {"code": error.code, "message": str(error)}, call.response_headers
        )
    call.discord.call_log.rejected.append(
        RejectedRequest(kind, path, response.status, error.code, str(error))
    )
    return response


def _build_429_response(error: RateLimitError, headers: dict[str, str]) -> web.Response:
    is_global = error.scope == "global"
    headers["Retry-After"] = str(math.ceil(error.retry_after))
    headers["X-RateLimit-Scope"] = error.scope
    # without it, discord.py treats a 429 as a Cloudflare ban
    headers["Via"] = "1.1 google"
    if is_global:
        headers["X-RateLimit-Global"] = "true"
    body = {"retry_after": round(error.retry_after, 3), "global": is_global, "code": error.code}
    return _build_json_response(429, body | {"message": "You are being rate limited."}, headers)


def _build_json_response(status: int, body: object, headers: dict[str, str]) -> web.Response:
    if body is None:
        return web.Response(status=204, headers=headers)
    headers["Content-Type"] = "application/json"
    return web.Response(status=status, body=msgspec.json.encode(body), headers=headers)
