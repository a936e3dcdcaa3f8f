"""Shared fixtures. `tests/harness/__init__.py` documents how to drive the bot."""

import logging
import os
import shutil
from pathlib import Path
from random import Random

import pytest

from benchmarks.fake_discord import openapi
from bot.config.settings import Settings
from tests.harness.network_guard import block_external_hosts
lazy from tests.harness.browser import open_browser

ROOT = Path(__file__).parent.parent


def pytest_configure(config):
    config.addinivalue_line("markers", "settings(**values): settings for the bot under test")
    config.addinivalue_line("markers", "browser: drives Chromium; run by `make test-browser`")
    if openapi.SPEC_PATH and not openapi.SPEC_PATH.is_file():
        raise pytest.UsageError(f"TEST_DISCORD_OPENAPI is not a file: {openapi.SPEC_PATH}")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Disable parallel workers if all tests share the database in TEST_DATABASE_URL."""
    return 0 if os.environ.get("TEST_DATABASE_URL") else None


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment(tmp_path_factory):
    """Isolate tests from the network and from the developer's settings, `.env` and data."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.lower() in Settings.model_fields or name.lower().endswith("_proxy"):
                patch.delenv(name)
        directory = tmp_path_factory.mktemp("working_directory")
        patch.chdir(directory)
        patch.setenv("XDG_DATA_HOME", str(directory))
        patch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
        block_external_hosts(patch)
        yield


@pytest.fixture(autouse=True)
def schema_violations():
    """Fail a test in which a request body violated the schema in TEST_DISCORD_OPENAPI."""
    yield openapi.violations
    report = "\n".join(dict.fromkeys(openapi.violations))
    openapi.violations.clear()
    assert not report, f"Request bodies violate Discord's OpenAPI schema:\n{report}"


@pytest.fixture
async def database_url(tmp_path):
    """An empty database: a temporary SQLite file, or the one in TEST_DATABASE_URL."""
    if not (url := os.environ.get("TEST_DATABASE_URL")):
        return f"sqlite+aiosqlite:///{tmp_path / 'test.db'}"

    from sqlalchemy import MetaData
    from sqlalchemy.ext.asyncio import create_async_engine

    url = Settings(database_url=url).database_url
    engine, tables = create_async_engine(url), MetaData()
    async with engine.begin() as connection:
        await connection.run_sync(tables.reflect)
        await connection.run_sync(tables.drop_all)
    await engine.dispose()
    return url


@pytest.fixture
def settings(request, database_url):
    marker = request.node.get_closest_marker("settings")
    values = {"database_url": database_url, "opentdb_sync": False}
    return Settings(_env_file=None, **values | (marker.kwargs if marker else {}))


@pytest.fixture
async def server(settings):
    """A `SimulatedGuild` that runs the real bot, with one channel and a moderator."""
    from tests.harness.error_log_monitor import ErrorLogMonitor
    from tests.harness.simulated_guild import SimulatedGuild

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.randbits", Random(0).getrandbits)  # every new game's seed
        error_monitor = ErrorLogMonitor(patch)
        logging.root.addHandler(error_monitor)
        server = SimulatedGuild(settings, error_monitor)
        try:
            await server.start()
            yield server
        finally:
            await server.stop()
            logging.root.removeHandler(error_monitor)
        server.assert_no_errors()


@pytest.fixture
async def browser(monkeypatch):
    """The playground in Chromium, with a phone's viewport. Mark the test `browser`."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    monkeypatch.setattr("secrets.randbits", Random(0).getrandbits)  # every new game's seed
    async with open_browser() as browser:
        yield browser


@pytest.fixture
async def dpytest_guild():
    """A dpytest guild with one text channel and one member."""
    import discord
    from discord.ext import test as dpytest

    async with discord.Client(intents=discord.Intents(guilds=True, members=True)) as client:
        dpytest.configure(client)
        yield client.guilds[0]
        await dpytest.empty_queue()
        client.ws = None  # dpytest's has no socket to close
