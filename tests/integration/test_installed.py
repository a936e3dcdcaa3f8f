"""Tests of an installed package. TEST_INSTALLED is the path of its virtual environment."""

import json
import os
import re
import subprocess
from pathlib import Path
from urllib.request import urlopen

import pytest

from benchmarks.fake_discord import BotProcess, Permission
from tests.conftest import ROOT

PACKAGES = ("bot", "cogs", "engine", "questions")

pytestmark = pytest.mark.skipif(
    not os.environ.get("TEST_INSTALLED"), reason="TEST_INSTALLED is not set"
)


@pytest.fixture
def venv_path(monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    return Path(os.environ["TEST_INSTALLED"])


def test_every_package_file_is_installed(venv_path):
    (site_packages,) = venv_path.glob("lib/python*/site-packages")
    assert _list_package_files(site_packages) == _list_package_files(ROOT)


def _list_package_files(directory):
    paths = (file for package in PACKAGES for file in (directory / package).rglob("*"))
    return {
        file.relative_to(directory) for file in paths if file.is_file() and file.suffix != ".pyc"
    }


async def test_installed_bot_opens_lobby(venv_path, discord, tmp_path):
    bot = BotProcess(discord, tmp_path, [str(venv_path / "bin/singularity"), "run"])
    del bot.environment["PYTHONPATH"]
    async with bot:
        channel = discord.add_channel(discord.add_guild())
        host = discord.add_user("Ann", channel.guild, permissions=Permission.MANAGE_GUILD)
        await host.run_slash_command(channel, "trivia start")
        await host.wait_for_message(
            channel, lambda message: message.enabled_components and not message.ephemeral_recipient
        )
        assert await bot.stop() == 0
    assert "Traceback" not in bot.log


@pytest.mark.parametrize("game", ["trivia", "countdown"])
def test_installed_simulation_runs(venv_path, game):
    command = [venv_path / "bin/singularity", "simulate", game, "--games", "2", "--json"]
    assert json.loads(subprocess.check_output(command))["games"] == 2


def test_installed_playground_serves_page(venv_path):
    command = [venv_path / "bin/singularity", "demo", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", demo.stdout.readline())
            with urlopen(address[0], timeout=30) as page:
                assert b"Singularity playground" in page.read()
        finally:
            demo.terminate()
    assert demo.returncode == 0
