import asyncio
import os
import stat
import subprocess
import sys
from contextlib import suppress

import pytest

from benchmarks.fake_discord import Permission, payloads
from tests.integration.cli_helpers import run_cli, run_failing_cli


@pytest.fixture
def bot(bot_factory):
    return bot_factory(DISCORD_TOKEN="")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal and file modes")
async def test_setup_reads_token_without_echo_and_bot_starts_with_it(discord, bot):
    output = await asyncio.to_thread(_run_setup_in_pty, bot, f' "{discord.token}" \n')
    assert discord.token not in output
    assert f"oauth2/authorize?client_id={discord.bot.id}" in output
    assert stat.S_IMODE((bot.directory / ".env").stat().st_mode) == 0o600
    await bot.start()
    assert discord.gateway.connected_shards == {0}


def _run_setup_in_pty(bot, input_text):
    import pty

    parent_fd, child_fd = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), child_fd)
    command = [sys.executable, "-m", "bot", "setup"]
    child = subprocess.Popen(
        command, cwd=bot.directory, env=bot.environment, start_new_session=True, **streams
    )
    os.close(child_fd)
    output = b""
    # Reading a pty raises OSError once its other end is closed.
    with open(parent_fd, "r+b", buffering=0) as terminal, suppress(OSError):  # noqa: PTH123
        while chunk := terminal.read(1000):
            output += chunk
            if input_text and b"will not show" in output:
                terminal.write(input_text.encode())
                input_text = ""
    assert child.wait() == 0
    return output.decode()


@pytest.mark.parametrize(
    ("input_text", "expected"), [("wrong.token", "rejected"), ("", "No token")]
)
async def test_setup_does_not_save_invalid_token(bot, input_text, expected):
    assert expected in await run_failing_cli(bot, "setup", stdin_text=input_text)
    assert not (bot.directory / ".env").exists()


async def test_doctor_passes_valid_installation_without_changing_it(discord, bot_factory):
    discord.add_guild()
    bot = bot_factory()
    before_start = await run_cli(bot, "doctor")
    assert not bot.database_path.exists()
    await bot.start()
    while_running = await run_cli(bot, "doctor")
    for result in (before_start, while_running):
        assert result.returncode == 0
        assert {line.split()[0] for line in result.stdout.splitlines()} == {"ok"}
    assert "takes writes" in while_running.stdout


async def test_doctor_reports_every_failure_with_fix(discord, bot_factory, monkeypatch):
    for _ in range(200):
        discord.add_guild()
    restricted_guild = discord.add_guild("Bare")
    restricted_guild.everyone_permissions &= ~Permission.ATTACH_FILES
    endpoint = {"interactions_endpoint_url": "https://example.invalid"}
    application = payloads.build_application(discord.bot) | endpoint
    monkeypatch.setattr(payloads, "build_application", lambda _bot: application)
    bot = bot_factory(QUESTION_FILES="absent.csv")
    bot.database_path.write_text("These words are no database. " * 100)
    (bot.directory / ".env").write_text("LOGLEVEL=debug")
    (bot.directory / ".env").chmod(0o644)

    output = await run_failing_cli(bot, "doctor")
    for expected in (
        "Did you mean LOG_LEVEL?",
        "chmod 600 .env",
        "file is not a database",
        "cannot read absent.csv",
        "empty Interactions Endpoint URL",
        "200 of 201",
        "'Bare' does not grant Attach Files",
        f"guild_id={restricted_guild.id}",
    ):
        assert expected in output
