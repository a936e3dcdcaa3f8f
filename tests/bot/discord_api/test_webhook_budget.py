"""Displays under the shared limit on interaction-token edits."""

import asyncio
from types import SimpleNamespace

import pytest

from benchmarks.fake_discord import Permission, Rate
from bot.discord_api import webhook_budget
from bot.discord_api.webhook_budget import Origin, SharedRateLimitError, WebhookBudget
from bot.games.live_message import LiveMessage
from bot.ui.components import build_text_screen

ORIGIN = Origin(guild_id=1, channel_id=10)


async def complete_request():
    pass


async def raise_rate_limit():
    raise SharedRateLimitError(30)


async def test_budget_after_a_429_rations_only_that_guild_for_an_hour():
    clock = SimpleNamespace(time=1000.0)
    clock.monotonic = lambda: clock.time
    budget, thread, other_guild = WebhookBudget(clock), Origin(1, 11), Origin(2, 20)
    with pytest.raises(SharedRateLimitError):
        await budget.call(ORIGIN, raise_rate_limit)
    for origin in (thread, other_guild):
        for _ in range(12):
            assert budget.get_delay(origin, is_urgent=False) == 0
            await budget.call(origin, complete_request)
    origins = (ORIGIN, thread, other_guild)
    assert [budget.get_delay(origin, is_urgent=True) for origin in origins] == [30, 0, 0]
    assert [budget.get_delay(origin, is_urgent=False) for origin in origins] == [30, 60, 0]
    clock.time += 3600
    assert not budget.is_rationed(ORIGIN)


async def open_display(wire, **options):
    """Show a display on a new interaction's token. Return it with its message."""
    game = await wire.cog.create_game(wire.channel.guild.id, wire.channel.id)
    display = LiveMessage(
        game, "slot", lambda: build_text_screen("initial"), "en", min_edit_interval=0, **options
    )
    updater = wire.bot.message_updater
    show = updater.respond_with_new_message if display.is_public else updater.respond_with_update
    wire.cog.script = lambda ctx: show(ctx, display)
    reply = await wire.ann.run_slash_command(wire.channel, "script")
    await wire.discord.wait_until(lambda: display.token)
    return display, reply.message


def change_text(wire, display, text, **options):
    display.render = lambda: build_text_screen(text)
    wire.bot.message_updater.schedule_update(display, **options)


async def exhaust_limit(wire, window_seconds):
    """Make a public display earn a shared 429. Return it with its message."""
    wire.discord.limits.shared_edit_limit = True
    wire.discord.limits.rates["follow_up"] = Rate(2, window_seconds)
    board, message = await open_display(wire, is_public=True)
    for text in ("first", "second", "third"):
        change_text(wire, board, text)
        await wire.discord.wait_until(lambda text=text: message.text == text)
    assert wire.discord.call_log.count_rate_limited("shared") == 1
    return board, message


async def test_public_display_after_a_shared_429_uses_the_bot_token(connected_bot):
    board, message = await exhaust_limit(connected_bot, 600)
    change_text(connected_bot, board, "fourth")
    await connected_bot.discord.wait_until(lambda: message.text == "fourth")
    calls = connected_bot.discord.call_log.calls
    assert (calls["token_edit"], calls["edit"]) == (3, 2)


async def test_public_display_after_a_shared_429_skips_its_gap(connected_bot):
    connected_bot.discord.limits.shared_edit_limit = True
    connected_bot.discord.limits.rates["follow_up"] = Rate(0, 600)
    board, message = await open_display(connected_bot, is_public=True)
    board.min_edit_interval, board.last_write_at = 600, 0
    change_text(connected_bot, board, "edited")
    await connected_bot.discord.wait_until(lambda: message.text == "edited")
    assert connected_bot.discord.call_log.count_rate_limited("shared") == 1


async def test_public_display_without_channel_access_returns_to_its_token(connected_bot):
    board, message = await exhaust_limit(connected_bot, 4)
    connected_bot.discord.deny_permissions(connected_bot.channel, Permission.VIEW_CHANNEL)
    change_text(connected_bot, board, "paused")
    await connected_bot.discord.wait_until(lambda: message.text == "paused")
    assert [call.status for call in connected_bot.discord.call_log.rejected] == [429, 403]


async def test_timed_display_in_a_blocked_channel_sends_only_its_latest_screen(connected_bot):
    panel, message = await open_display(connected_bot, is_timed=True)
    await exhaust_limit(connected_bot, 4)
    for text in ("outdated", "latest"):
        change_text(connected_bot, panel, text)
        await asyncio.sleep(0.05)
    assert panel.should_suspend_timers(connected_bot.bot.clock.now() + 6)
    await connected_bot.discord.wait_until(lambda: message.text == "latest")
    assert connected_bot.discord.call_log.calls["token_edit"] == 4


async def test_timed_display_over_budget_defers_all_but_urgent_changes(connected_bot, monkeypatch):
    monkeypatch.setattr(webhook_budget, "DEFERRABLE_CALL_LIMIT", 1)
    panel, message = await open_display(connected_bot, is_timed=True)
    await exhaust_limit(connected_bot, 4)
    change_text(connected_bot, panel, "question 1")
    await connected_bot.discord.wait_until(lambda: message.text == "question 1")
    change_text(connected_bot, panel, "reveal", is_deferrable=True)
    await connected_bot.discord.wait_until(lambda: panel.redraw_requested)
    assert message.text == "question 1"
    assert not panel.should_suspend_timers(connected_bot.bot.clock.now() + 600)
    change_text(connected_bot, panel, "question 2")
    await connected_bot.discord.wait_until(lambda: message.text == "question 2")
    assert connected_bot.discord.call_log.count_rate_limited("shared") == 1


async def test_follow_up_after_a_shared_429_is_sent_when_the_window_ends(connected_bot):
    async def script(ctx):
        for text in ("response", "first", "second"):
            await ctx.send_ephemeral(build_text_screen(text))

    connected_bot.discord.limits.rates["follow_up"] = Rate(1, 3)
    connected_bot.cog.script = script
    await connected_bot.ann.run_slash_command(connected_bot.channel, "script")
    await connected_bot.ann.wait_for_message(
        connected_bot.channel, lambda message: message.text == "second"
    )
    assert connected_bot.discord.call_log.count_rate_limited("shared") == 1
