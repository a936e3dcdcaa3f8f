"""`JsonTransport` against a loopback server that sends scripted bytes."""

import asyncio
import re
import shutil
import ssl
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import test_utils, web

from bot.discord_api import lean_session
from bot.discord_api.lean_session import JsonTransport
from tests.harness.certificates import write_server_certificate

NO_CONTENT = b"HTTP/1.1 204 No Content\r\n\r\n"
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n"
TRUNCATED = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 9\r\n\r\n{"


@asynccontextmanager
async def serve_responses(*responses):
    """Yield a send function and each request's (client port, head, body).

    A response of None is never sent, and the server disconnects after an invalid one.
    """
    remaining, requests = list(responses), []

    async def handle_connection(reader, writer):
        try:
            while remaining:
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(re.search(rb"Length: (\d+)", head)[1]))
                requests.append((writer.get_extra_info("peername")[1], head, body))
                response = remaining.pop(0)
                writer.write(response or b"")
                if response not in (None, NO_CONTENT, CHUNKED):
                    break
        except asyncio.IncompleteReadError:
            pass
        finally:
            writer.close()

    server = await asyncio.start_server(handle_connection, "127.0.0.1", 0)
    async with server, aiohttp.ClientSession() as session:
        base_url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/api/v10"
        transport = JsonTransport(session, base_url)
        yield lambda: transport.send_request("POST", f"{base_url}/hook", '"ğ"'.encode()), requests


async def test_send_request_twice_reuses_connection():
    async with serve_responses(NO_CONTENT, CHUNKED) as (send_request, requests):
        first, second = await send_request(), await send_request()

    assert (first.status, second.status, await second.text("utf-8")) == (204, 200, "{}")
    assert requests[0] == requests[1]
    assert requests[0][1].startswith(b"POST /api/v10/hook HTTP/1.1\r\nHost: 127.0.0.1:")
    assert requests[0][2].decode() == '"ğ"'


@pytest.mark.parametrize("response", [b"", b"not HTTP\r\n\r\n", TRUNCATED])
async def test_send_request_invalid_response_raises_client_error(response):
    async with serve_responses(response, NO_CONTENT) as (send_request, _requests):
        with pytest.raises(aiohttp.ClientError):
            await send_request()
        assert (await send_request()).status == 204


async def test_send_request_canceled_does_not_reuse_connection():
    async with serve_responses(None, NO_CONTENT) as (send_request, requests):
        task = asyncio.create_task(send_request())
        while not requests:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.wait([task])
        assert (await send_request()).status == 204

    assert requests[0][0] != requests[1][0]


async def test_send_request_without_response_times_out(monkeypatch):
    monkeypatch.setattr(lean_session, "RESPONSE_TIMEOUT_SECONDS", 0.05)
    async with serve_responses(None, NO_CONTENT) as (send_request, _requests):
        with pytest.raises(aiohttp.ClientError):
            await send_request()


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to create a certificate")
async def test_send_request_over_tls_verifies_certificate_and_decompresses(tmp_path):
    write_server_certificate(tmp_path)
    server_context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    server_context.load_cert_chain(tmp_path / "server.crt", tmp_path / "server.key")
    client_context = ssl.create_default_context(cafile=tmp_path / "server.crt")

    async def echo_compressed(request):
        response = web.json_response(await request.json())
        response.enable_compression(web.ContentCoding.gzip)
        return response

    app = web.Application()
    app.router.add_post("/api/v10/hook", echo_compressed)
    server = test_utils.TestServer(app)
    await server.start_server(ssl=server_context)
    base_url = str(server.make_url("/api/v10"))
    trusting_connector = aiohttp.TCPConnector(ssl=client_context)
    async with (
        server,
        aiohttp.ClientSession(connector=trusting_connector) as trusting_session,
        aiohttp.ClientSession() as default_session,
    ):
        transport = JsonTransport(trusting_session, base_url)
        for data in (b"[1]", b"[2]"):
            response = await transport.send_request("POST", f"{base_url}/hook", data)
            assert (response.headers["Content-Encoding"], response.body) == ("gzip", data)
        transport = JsonTransport(default_session, base_url)
        with pytest.raises(aiohttp.ClientConnectorCertificateError):
            await transport.send_request("POST", f"{base_url}/hook", b"[]")
