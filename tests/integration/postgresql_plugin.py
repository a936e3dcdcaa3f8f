"""A pytest plugin that runs only the database tests, on PostgreSQL."""

import os

import pytest

from benchmarks.postgres_server import PostgresServer


def pytest_configure(config):
    if not (bin_directory := os.environ.get("TEST_POSTGRES_BIN")):
        raise pytest.UsageError("Set TEST_POSTGRES_BIN to the directory that contains initdb.")
    # Each xdist worker gets its own server. The controller process needs none.
    if hasattr(config, "workerinput") or not config.getoption("numprocesses"):
        server = PostgresServer(bin_directory)
        config.add_cleanup(server.remove_cluster)
        os.environ["TEST_DATABASE_URL"] = server.create_database().partition("?")[0]


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if "database_url" in item.fixturenames]
