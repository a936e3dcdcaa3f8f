"""`singularity run`, as a real process."""

import asyncio
import socket

import aiohttp
import pytest
from aiohttp.test_utils import unused_port
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.fake_discord import Fault
from benchmarks.fake_discord.gateway import HEARTBEAT_SECONDS
from tests.integration.cli_helpers import BallotDriver, run_failing_cli


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "a.secret.token"}, "Discord rejected DISCORD_TOKEN"),
        ({"SHARD_COUNT": "secret"}, "SHARD_COUNT is not valid"),
        ({"QUESTION_FILES": "absent.csv"}, "QUESTION_FILES: cannot read absent.csv"),
    ],
)
async def test_invalid_setting_is_named_in_one_line(bot_factory, settings, expected):
    last_line = (output := await run_failing_cli(bot_factory(**settings), "run")).splitlines()[-1]
    assert last_line.startswith(f"singularity: {expected}")
    assert "secret" not in output


async def test_unreachable_database_error_omits_password(bot_factory):
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        url = (
            f"postgresql://bot:secret@127.0.0.1:{closed_port.getsockname()[1]}/bot?password=secret"
        )
        output = await run_failing_cli(bot_factory(DATABASE_URL=url), "run")
    assert output.startswith("singularity: DATABASE_URL cannot be used")
    assert "secret" not in output


async def test_bot_exits_when_token_is_reset(discord, bot_factory):
    await (bot := bot_factory()).start()
    discord.token = "another"
    discord.gateway.request_reconnect()
    await discord.wait_until(lambda: not bot.is_running)
    assert "Discord rejected DISCORD_TOKEN" in bot.log.splitlines()[-1]
    assert "Traceback" not in bot.log


async def test_unresponsive_gateway_is_replaced_within_heartbeat_interval(discord, bot_factory):
    await bot_factory().start()
    driver = await BallotDriver.start_game(discord, discord.add_guild())
    async with asyncio.timeout(HEARTBEAT_SECONDS):
        await discord.gateway.stall_connections()
    assert (discord.call_log.identify_count, discord.call_log.resume_count) == (1, 1)
    assert await driver.click_button(driver.board, "vote") == "Counted"


async def test_second_process_is_rejected_and_sigterm_stops_first(discord, bot_factory):
    await (bot := bot_factory(LOG_LEVEL="debug")).start()
    driver = await BallotDriver.start_game(discord, discord.add_guild())
    assert f"Another Singularity process is using {bot.database_path}" in await run_failing_cli(
        bot, "run"
    )

    discord.faults.add_fault(Fault(429, ["callback"], seconds=0.01))
    assert await driver.click_button(driver.board, "vote") == "Counted"
    assert await bot.stop() == 0
    assert "oauth2/authorize" in bot.log
    assert bot.log.endswith("Stopped. Every game is saved.\n")
    assert discord.token not in bot.log
    assert "t" * 20 not in bot.log, "an interaction's token was logged"


async def test_health_and_metrics_reflect_bot_state(discord, bot_factory):
    port = unused_port()
    await (bot := bot_factory(METRICS_PORT=str(port))).start()
    assert "METRICS_PORT" in await run_failing_cli(bot_factory(METRICS_PORT=str(port)), "run")
    discord.faults.add_fault(Fault(429, ["send"], seconds=0.01))
    await BallotDriver.start_game(discord, discord.add_guild())

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http:
        assert await (await http.get("/health", raise_for_status=True)).text() == "ok\n"
        families = text_string_to_metric_families(await (await http.get("/metrics")).text())
        values = {
            (sample.name.removeprefix("singularity_"), *sample.labels.values()): sample.value
            for family in families
            for sample in family.samples
        }
        assert values["games", "ballot"] == 1
        assert values["overdue_turns", "ballot"] == values["undelivered_messages", "errand"] == 0
        assert values["reply_seconds_count",] == values["reply_seconds_bucket", "10.0"] == 1
        assert values["rate_limited_total", "shared"] == 1
        assert values["event_loop_lag_seconds_count",] > 0

        discord.gateway.is_down = True
        discord.gateway.drop_connections()
        await discord.wait_until(lambda: "Attempting a reconnect" in bot.log)
        health = await http.get("/health")
        assert (health.status, await health.text()) == (503, "shard 0 is not connected\n")
