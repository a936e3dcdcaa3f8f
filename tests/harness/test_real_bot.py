"""Tests of the harness with the real bot's database, timers and queues."""

import pytest

from bot.ui.components import build_text_screen


async def test_database_starts_empty_and_survives_restart(server):
    assert server.bot.shard_tracker.is_connected(server.guild.id)
    assert (await server.run_coroutine(server.bot.user_settings.get_settings(1))).language is None
    await server.run_coroutine(server.bot.user_settings.upsert_settings(1, language="tr"))
    await server.restart_bot()
    assert (await server.run_coroutine(server.bot.user_settings.get_settings(1))).language == "tr"


async def test_advance_time_runs_each_job_at_its_due_time(server):
    start, run_times = server.now, []

    async def record_run():
        await server.bot.user_settings.upsert_settings(len(run_times), language="es")
        run_times.append(server.now - start)

    for day in range(1, 31):
        server.bot.scheduler.schedule_callback(day, start + day * 86400, record_run)
    await server.advance_time(days=30)
    assert run_times == pytest.approx([day * 86400 for day in range(1, 31)], abs=0.001)


async def test_rate_limited_requests_are_sent_as_time_advances(server):
    bot = server.bot

    async def send_messages():
        for number in range(60):
            bot.tasks.start_task(
                bot.message_sender.send_message(
                    server.channel.id, build_text_screen("Hello"), str(number)
                )
            )

    await server.run_coroutine(send_messages())
    assert len(server.moderator.list_messages()) < 50
    await server.advance_time(2)
    assert len(server.moderator.list_messages()) == 60


async def test_repeated_nonce_posts_once_and_unknown_button_gets_response(server):
    for _ in range(2):
        await server.run_coroutine(
            server.bot.message_sender.send_message(
                server.channel.id, build_text_screen("Hello"), "once"
            )
        )
    (posted,) = server.moderator.list_messages()
    assert (await server.moderator.send_raw_interaction("no-such-route", on=posted)).ephemeral


@pytest.mark.settings(shard_count=2)
async def test_settings_marker_overrides_settings(server):
    assert len(server.bot.shards) == 2


async def test_bot_has_only_invite_permissions_until_denied(server):
    def get_permissions():
        channel = server.bot.get_channel(server.channel.id)
        return channel.permissions_for(channel.guild.me)

    assert get_permissions().attach_files
    assert not get_permissions().manage_threads
    await server.deny_permissions(attach_files=True)
    assert not get_permissions().attach_files
