import os

import pytest

from benchmarks.fake_discord import FakeDiscordServer
from benchmarks.postgres_server import PostgresServer
from tests.integration.cli_helpers import create_sample_bot


@pytest.fixture(scope="session")
def postgres():
    if not (bin_directory := os.environ.get("TEST_POSTGRES_BIN")):
        pytest.skip("TEST_POSTGRES_BIN does not name the directory that contains initdb")
    server = PostgresServer(bin_directory)
    yield server
    server.remove_cluster()


@pytest.fixture
def database_factory(request, tmp_path_factory):
    """A function that returns the URL of an empty "sqlite" or "postgresql" database."""

    def create_database(dialect):
        if dialect == "sqlite":
            return f"sqlite+aiosqlite:///{tmp_path_factory.mktemp('data') / 'bot.db'}"
        url = request.getfixturevalue("postgres").create_database()
        return url.replace("postgresql:", "postgresql+asyncpg:")

    return create_database


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, database_factory):
    return database_factory(request.param)


@pytest.fixture
async def discord():
    async with FakeDiscordServer() as fake_server:
        yield fake_server


@pytest.fixture
def bot_factory(discord, tmp_path):
    """A function that returns an unstarted sample game process with the given settings."""
    processes = []

    def create_bot(**settings):
        processes.append(create_sample_bot(discord, tmp_path / f"bot{len(processes)}", **settings))
        return processes[-1]

    yield create_bot
    for bot in processes:
        bot.kill()
