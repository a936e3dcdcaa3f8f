import pytest

from bot.discord_api.reconnect_backoff import reset_reconnect_backoff


@pytest.mark.parametrize(("sessions_used", "is_reset"), [(1, True), (900, False)])
async def test_connection_resets_backoff_only_with_session_quota_left(
    connected_bot, sessions_used, is_reset
):
    backoff = connected_bot.bot.get_shard(0)._parent._backoff
    backoff._randfunc = max
    assert [backoff.delay() for _ in range(8)][-1] == 256
    connected_bot.discord.call_log.identify_count = sessions_used
    await reset_reconnect_backoff(connected_bot.bot, 0)
    assert backoff.delay() == (2 if is_reset else 512)
