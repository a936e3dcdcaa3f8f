"""DATABASE_URL for PostgreSQL: libpq's options, and passwords with special characters."""

import asyncio
import os
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from sqlalchemy import make_url, text

from benchmarks.postgres_server import PostgresServer
from bot.config.postgres_url import normalize_url
from bot.config.settings import load_settings
from bot.core.errors import OperatorError
from bot.database import postgres
from bot.database.connection import Database
from tests.harness.certificates import write_server_certificate

PASSWORD = "Zq1@Zq2/Zq3?Zq4#Zq5:Zq6&Zq7%Zq8+[Zq9] Zq0"


def load_url(url):
    return load_settings(database_url=url).database_url


@hypothesis_settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*"@/?#:&=%+[], ", "Zq", "Zq", "?user=", "&password="]), min_size=1),
    st.sampled_from(["/name", ":5432/name?sslmode=require", ""]),
)
def test_normalize_url_any_password_is_preserved_or_refused_unprinted(parts, suffix):
    password = "".join(parts)
    try:
        url = make_url(normalize_url(f"postgresql://bot:{password}@db{suffix}"))
    except ValueError as error:
        message = str(error)
    else:
        message = str(url.set(query={}))
        assert (url.password, url.host) == (password, "db")
    assert "Zq" not in message
    encoded_url = f"postgresql://bot:{quote(password, safe='')}@db{suffix}"
    assert make_url(normalize_url(encoded_url)).password == password


@pytest.mark.parametrize(
    "remainder",
    [
        "bot@db/name",
        "bot:p%40ss@[::1]:5432/name?sslmode=require&channel_binding=require",
        "/name?host=/run/postgresql",
        "db/name?user=bot@tenant&password=p@ss&sslrootcert=/etc/ca.pem",
    ],
)
def test_load_settings_well_formed_url_is_unchanged(remainder):
    assert load_url(f"postgres://{remainder}") == f"postgresql+asyncpg://{remainder}"


@pytest.mark.parametrize(
    ("remainder", "expected_message"),
    [
        ("bot:Zq@db/name?sslmode=require&pgbouncer=true", "'pgbouncer' is unknown"),
        ("bot:Zq@db/name?connect_timeout=soon", "connect_timeout must be a non-negative integer"),
        ("bot:Zq@db/name?gssencmode=require", "gssencmode must be disable or prefer"),
        ("bot:Zq@db/name?sslmode", "sslmode must be disable or"),
        ("bot:Zq@db/name?sslmode=disable&channel_binding=require", "need TLS"),
        ("bot@db/name?password=Zq&Zq=Zq", "an option after the password is unknown"),
        ("bot:Zq@Zq/Zq?Zq=Zq@db/name", "ambiguous"),
        ("bot:Zq@Zq/Zq?user=Zq@db", "ambiguous"),
        ("bot:Zq/name", "numeric port"),
    ],
)
def test_load_settings_invalid_url_names_the_cause(remainder, expected_message):
    with pytest.raises(OperatorError, match=expected_message) as raised:
        load_url(f"postgresql://{remainder}")
    assert "Zq" not in str(raised.value)


def test_doctor_unreachable_server_prints_no_part_of_the_password():
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        location = f"127.0.0.1:{closed_port.getsockname()[1]}/name"
        result = subprocess.run(
            [sys.executable, "-m", "bot", "doctor"],
            env=os.environ | {"DATABASE_URL": f"postgresql://bot:{PASSWORD}@{location}"},
            capture_output=True,
            text=True,
        )
    assert f"bot:***@{location}" in result.stdout
    assert "Zq" not in result.stdout + result.stderr


async def test_connect_silent_server_fails_after_connect_timeout(monkeypatch):
    monkeypatch.setattr(postgres, "CONNECT_TIMEOUT_SECONDS", 3600)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"postgresql://bot@127.0.0.1:{listener.getsockname()[1]}/name?connect_timeout=1"
        with pytest.raises(ConnectionError, match="did not answer in time"):
            await asyncio.wait_for(postgres.open_connection(make_url(load_url(url))), 60)


@pytest.fixture(scope="module")
def tls_server():
    """A server with a self-signed certificate and a SCRAM user: its port and certificate path."""
    if not (programs := os.environ.get("TEST_POSTGRES_BIN")):
        pytest.skip("TEST_POSTGRES_BIN is not set")
    server = PostgresServer(programs)
    try:
        url = make_url(server.create_database())
        yield url.port, asyncio.run(enable_tls_and_scram(server, url))
    finally:
        server.remove_cluster()


async def enable_tls_and_scram(server, url):
    connection = await postgres.open_connection(url)
    data_directory = Path(await connection.fetchval("SHOW data_directory"))
    await connection.execute(f"CREATE ROLE bot LOGIN PASSWORD '{PASSWORD}'")
    await connection.execute("ALTER SYSTEM SET ssl = on")
    await connection.close()
    await asyncio.to_thread(write_server_files, data_directory)
    await server.simulate_crash()
    await server.start_server()
    return data_directory / "server.crt"


def write_server_files(data_directory):
    write_server_certificate(data_directory)
    (data_directory / "pg_hba.conf").write_text("host all bot 127.0.0.1/32 scram-sha-256\n")


def build_url(port, query):
    return load_url(f"postgresql://bot:{PASSWORD}@127.0.0.1:{port}/postgres?{query}")


async def fetch_value(url, statement):
    database = Database(url)
    try:
        with database.translate_errors():
            async with database.open_connection() as connection:
                return await connection.scalar(text(statement))
    finally:
        await database.close()


@pytest.mark.parametrize(
    ("query", "expects_tls"),
    [
        ("sslmode=require&channel_binding=require&connect_timeout=10", True),
        ("sslrootcert=system&ssl_min_protocol_version=TLSv1.3", True),
        ("ssl=true&channel_binding=prefer&gssencmode=disable&sslsni=1", True),
        ("sslmode=disable&application_name=x&client_encoding=utf8&keepalives=0", False),
    ],
)
async def test_database_provider_options_connect(tls_server, monkeypatch, query, expects_tls):
    port, certificate_path = tls_server
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate_path))
    statement = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    assert await fetch_value(build_url(port, query), statement) is expects_tls


async def test_database_channel_binding_required_refuses_an_untrusted_certificate(tls_server):
    port, certificate_path = tls_server
    query = "sslmode=require&channel_binding=require"
    with pytest.raises(OperatorError, match="Name its CA file in sslrootcert") as raised:
        await fetch_value(build_url(port, query), "SELECT 1")
    assert "Zq" not in str(raised.value)
    url = build_url(port, f"{query}&sslrootcert={certificate_path}")
    assert await fetch_value(url, "SELECT 1") == 1


async def test_database_host_list_and_server_settings_are_applied(tls_server):
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        hosts = f"127.0.0.1:{closed_port.getsockname()[1]},127.0.0.1:{tls_server[0]}"
        url = f"postgresql://bot:{PASSWORD}@{hosts}/postgres?options=-c%20search_path%3Dgames"
        assert await fetch_value(load_url(url), "SHOW search_path") == "games"


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's socket options")
async def test_connect_keepalive_options_are_set_on_the_socket(tls_server):
    query = "keepalives_idle=31&keepalives_interval=7&keepalives_count=4&tcp_user_timeout=9000"
    connection = await postgres.open_connection(make_url(build_url(tls_server[0], query)))
    get_option = connection._transport.get_extra_info("socket").getsockopt
    names = (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL, socket.TCP_KEEPCNT, socket.TCP_USER_TIMEOUT)
    values = [get_option(socket.IPPROTO_TCP, name) for name in names]
    is_enabled = get_option(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
    await connection.close()
    assert (is_enabled, values) == (1, [31, 7, 4, 9000])
