"""The gateway monitor on a real connection to the fake Discord server."""

import asyncio

import pytest

from bot.discord_api import gateway_monitor


@pytest.fixture
def short_idle_time(monkeypatch):
    monkeypatch.setattr(gateway_monitor, "IDLE_SECONDS", 0.1)


async def is_silent(wire):
    return await wire.bot.shard_tracker.is_unresponsive(wire.channel.guild.id)


def get_session_counts(wire):
    return wire.discord.call_log.identify_count, wire.discord.call_log.resume_count


async def test_monitor_with_slow_acks_and_dropped_pings_stays_connected(
    short_idle_time, connected_bot
):
    gateway = connected_bot.discord.gateway
    gateway.drops_pings, gateway.ack_delay_seconds = True, 3.5
    expected_count = gateway.heartbeat_count + 2
    await connected_bot.discord.wait_until(lambda: gateway.heartbeat_count >= expected_count)
    assert not await is_silent(connected_bot)
    assert get_session_counts(connected_bot) == (1, 0)


async def test_probe_after_a_stall_reports_silence_without_reconnecting(connected_bot):
    assert not await is_silent(connected_bot)
    connected_bot.discord.gateway.ack_delay_seconds = gateway_monitor.STALL_SECONDS + 2
    assert await is_silent(connected_bot)
    assert get_session_counts(connected_bot) == (1, 0)


async def test_probes_in_a_tight_loop_stay_under_the_event_limit(connected_bot):
    gateway, loop = connected_bot.discord.gateway, asyncio.get_running_loop()
    await is_silent(connected_bot)
    initial_count, started_at = gateway.heartbeat_count, loop.time()
    for _ in range(4):
        assert not any(await asyncio.gather(*(is_silent(connected_bot) for _ in range(200))))
    assert 1 <= gateway.heartbeat_count - initial_count <= loop.time() - started_at + 1


async def test_monitor_without_acks_resumes_and_watches_the_new_connection(
    connected_bot, monkeypatch
):
    monkeypatch.setattr(gateway_monitor, "ACK_TIMEOUT_SECONDS", 2)
    for resume_count in (1, 2):
        await is_silent(connected_bot)
        outage = asyncio.create_task(connected_bot.discord.gateway.stall_connections())
        assert await is_silent(connected_bot)
        await outage
        await connected_bot.discord.wait_until(
            lambda: connected_bot.bot.shard_tracker.is_connected(connected_bot.channel.guild.id)
        )
        assert get_session_counts(connected_bot) == (1, resume_count)


async def test_fake_gateway_over_120_events_a_minute_closes_the_connection(connected_bot):
    websocket = connected_bot.bot.get_shard(0)._parent.ws
    for _ in range(120):
        await websocket.send_heartbeat({"op": 1, "d": None})
    await connected_bot.discord.wait_until(lambda: websocket.socket.closed)
    assert websocket.socket.close_code == 4008
