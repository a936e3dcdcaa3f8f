"""Cloudflare blocks and the invalid request limit."""

import asyncio
from types import SimpleNamespace

import discord
import pytest

from benchmarks.fake_discord import Permission, Rate
from bot.core.clock import Clock
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.request_gate import RequestBlockedError, RequestGate, parse_retry_after
from bot.discord_api.rest_client import API_ERRORS
from bot.ui.components import build_text_screen


@pytest.fixture
def clock():
    clock = SimpleNamespace(time=1000.0)
    clock.monotonic = lambda: clock.time
    return clock


def is_blocked(gate, url="/healthy"):
    try:
        gate.check_request(url)
    except RequestBlockedError:
        return True
    return False


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("30", 30),
        ("2.5", 2.5),
        ("0", 1),
        ("", 60),
        ("x", 60),
        ("nan", 60),
        ("-1", 60),
        ("inf", 86400),
    ],
)
def test_parse_retry_after_any_value_gives_a_bounded_delay(value, expected):
    assert parse_retry_after({"Retry-After": value}) == expected


def test_gate_after_cloudflare_429_blocks_until_the_longest_retry_after(clock):
    gate = RequestGate(clock)
    for retry_after in ("30", "5"):
        gate.record_response("/a", 429, {"Retry-After": retry_after})
    clock.time += 29.9
    assert is_blocked(gate)
    clock.time += 0.2
    assert not is_blocked(gate)


@pytest.mark.parametrize("headers", [{"Via": "1.1 google"}, {"X-RateLimit-Scope": "user"}])
def test_gate_after_api_429_blocks_nothing(clock, headers):
    gate = RequestGate(clock)
    gate.record_response("/a", 429, headers | {"Retry-After": "30"})
    assert not is_blocked(gate, "/a")


@pytest.mark.parametrize("status", [401, 403, 429])
def test_gate_near_the_limit_blocks_failing_urls_first_and_recovers(clock, status):
    gate, headers = RequestGate(clock), {"X-RateLimit-Scope": "user"}
    for _ in range(5000):
        assert not is_blocked(gate, "/failing")
        gate.record_response("/failing", status, headers)
    assert is_blocked(gate, "/failing")
    for index in range(4000):
        assert not is_blocked(gate)
        gate.record_response(f"/{index}", status, headers)
    clock.time += 599
    assert is_blocked(gate)
    clock.time += 1
    assert not is_blocked(gate, "/failing")


@pytest.mark.parametrize("status", [400, 404, 429, 500])
def test_gate_with_excused_responses_counts_nothing(clock, status):
    gate = RequestGate(clock, shard_share=0.001)
    for _ in range(20):
        gate.record_response("/a", status, {"X-RateLimit-Scope": "shared"})
    assert not is_blocked(gate, "/a")


async def test_click_during_a_ban_sends_one_request_and_blocks_both_tokens(connected_bot, caplog):
    async def script(ctx):
        await ctx.send_ephemeral(build_text_screen("Hello"))

    connected_bot.cog.script = script
    connected_bot.discord.cloudflare.ban(600)
    command = asyncio.create_task(
        connected_bot.ann.run_slash_command(connected_bot.channel, "script")
    )
    await connected_bot.discord.wait_until(lambda: "RequestBlockedError" in caplog.text)
    command.cancel()
    api = connected_bot.bot.rest_client
    for request in (
        api.send_message(connected_bot.channel.id, build_text_screen("a"), "1"),
        api.edit_with_token("t", build_text_screen("a")),
    ):
        with pytest.raises(RequestBlockedError) as blocked:
            await request
        assert classify_error(blocked.value) is ApiErrorKind.TRANSIENT
    assert connected_bot.discord.cloudflare.blocked_count == 1


async def test_display_during_a_ban_is_posted_after_retry_after(connected_bot):
    game = await connected_bot.cog.create_game(
        connected_bot.channel.guild.id, connected_bot.channel.id
    )
    connected_bot.discord.cloudflare.ban(2)
    connected_bot.bot.message_updater.schedule_update(connected_bot.cog.get_board(game))
    await connected_bot.discord.wait_until(lambda: connected_bot.channel.messages)
    assert connected_bot.discord.cloudflare.blocked_count == 1


@pytest.mark.parametrize("has_gate", [True, False])
async def test_repeated_403s_cause_a_ban_only_without_the_gate(connected_bot, has_gate):
    connected_bot.discord.limits.invalid_requests = Rate(20, 600)
    connected_bot.discord.limits.rates.clear()
    if has_gate:
        connected_bot.bot.rest_client.install_gate(RequestGate(Clock(), shard_share=20 / 10_000))
    connected_bot.discord.deny_permissions(connected_bot.channel, Permission.SEND_MESSAGES)
    for index in range(30):
        with pytest.raises(API_ERRORS):
            await connected_bot.bot.rest_client.send_message(
                connected_bot.channel.id, build_text_screen("a"), str(index)
            )
    assert connected_bot.discord.cloudflare.blocked_count == (0 if has_gate else 1)
    if has_gate:
        other_channel = connected_bot.discord.add_channel(connected_bot.channel.guild)
        assert (
            await connected_bot.bot.rest_client.send_message(
                other_channel.id, build_text_screen("a"), "x"
            )
            in other_channel.messages
        )


def test_discord_py_json_codec_is_msgspec():
    assert discord.utils._to_json({"name": "é"}) == '{"name":"é"}'  # json would escape it
    assert discord.utils._from_json.__module__.startswith("msgspec")
