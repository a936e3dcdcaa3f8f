"""`InteractionBatcher` on a real connection to the fake Discord server."""

import asyncio
from types import SimpleNamespace

import pytest

from bot.interactions import batcher
from bot.interactions.batcher import BUSY_CHANNEL_THRESHOLD, InteractionBatcher


def record_load(connected_bot, channel_count, next_second):
    """Record `channel_count` channels in second 100, and one interaction in `next_second`."""
    shard_tracker, guild_id = connected_bot.bot.shard_tracker, connected_bot.channel.guild.id
    interaction_batcher = InteractionBatcher(shard_tracker)
    for channel_id, second in enumerate([100] * channel_count + [next_second]):
        interaction_batcher.record_interaction(
            SimpleNamespace(received_at=second, channel_id=channel_id, guild_id=guild_id)
        )
    return shard_tracker.find_transport(guild_id)


@pytest.mark.parametrize(
    ("channel_count", "next_second"),
    [(BUSY_CHANNEL_THRESHOLD - 1, 101), (BUSY_CHANNEL_THRESHOLD, 102)],
)
async def test_batcher_without_load_keeps_reading(connected_bot, channel_count, next_second):
    assert record_load(connected_bot, channel_count, next_second).is_reading()


async def test_batcher_under_load_pauses_gateway_and_loses_no_interaction(connected_bot):
    async def send_deferral(ctx):
        await ctx.defer_response()

    connected_bot.cog.script = send_deferral
    assert not record_load(connected_bot, BUSY_CHANNEL_THRESHOLD, 101).is_reading()
    responses = await asyncio.gather(
        *(connected_bot.ann.run_slash_command(connected_bot.channel, "script") for _ in range(3))
    )
    assert [response.is_answered for response in responses] == [True] * 3


async def test_batcher_connection_dropped_while_paused_resumes_session(connected_bot, monkeypatch):
    monkeypatch.setattr(batcher, "MAX_BATCH_DELAY_SECONDS", 0.2)
    record_load(connected_bot, BUSY_CHANNEL_THRESHOLD, 101)
    connected_bot.discord.gateway.drop_connections()
    await connected_bot.discord.wait_until(lambda: connected_bot.discord.call_log.resume_count)
    assert connected_bot.discord.call_log.identify_count == 1
