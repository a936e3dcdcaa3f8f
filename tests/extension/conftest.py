"""Installs the sample game's two packages, as if they were in `engine/` and `cogs/`."""

import sys
from pathlib import Path

import pytest

import cogs
import engine


@pytest.fixture(autouse=True)
def _sample_game_packages(monkeypatch):
    for package in (cogs, engine):
        directory = Path(__file__).with_name(package.__name__)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(directory)])
    yield
    for name in list(sys.modules):
        if name.startswith(("cogs.slogans", "engine.slogans")):
            del sys.modules[name]
