"""**Test this channel** in /settings."""

import logging

import pytest

from cogs.settings import routes
from cogs.settings.self_test import CALL_TIMEOUT_SECONDS
from cogs.settings.self_test_handlers import COOLDOWN_SECONDS
from cogs.settings.self_test_report import Check
from tests.harness.database_helpers import find_tables_containing


async def run_self_test(server, moderator=None):
    moderator = moderator or server.moderator
    screen = await moderator.run_slash_command("settings")
    await moderator.send_raw_interaction(routes.TEST_CHANNEL(), on=screen)
    await server.advance_time(1)
    return screen


async def test_self_test_healthy_channel_passes_logs_and_cleans_up(server, caplog):
    caplog.set_level(logging.INFO)
    screen = await run_self_test(server)
    assert "Every test passed" in screen.text
    assert screen.ephemeral
    for check in Check:
        assert f"✅ {check.value}" in screen.text
        assert f"{check.value}: passed" in caplog.text
    assert not server.moderator.find_message("This is a test")
    assert "You can delete <#" in screen.text


@pytest.mark.parametrize(
    ("permission", "expected"),
    [
        ("send_messages", "**Send Messages**"),
        ("create_public_threads", "**Create Public Threads**"),
        ("send_messages_in_threads", "**Send Messages in Threads**"),
    ],
)
async def test_self_test_permission_denied_names_permission(server, permission, expected):
    await server.deny_permissions(**{permission: True})
    screen = await run_self_test(server)
    assert f"I need these permissions in this channel: {expected}." in screen.text
    assert "✅ Send you a DM" in screen.text


@pytest.mark.parametrize(
    ("status", "code", "expected"),
    [
        (403, 50007, "Your DMs are closed"),
        (403, 20026, "flagged this bot"),
        (401, 0, "rejects my token"),
        (503, 0, "Discord is busy"),
        (403, 123456, "status 403, code 123456"),
    ],
)
async def test_self_test_dm_refused_names_cause_and_stores_nothing(server, status, code, expected):
    moderator = server.moderator
    server.inject_failure("POST", f"/channels/{moderator.dm.id}/messages", status=status, code=code)
    screen = await run_self_test(server)
    assert screen.text.count("❌") == 1
    assert expected in screen.text
    assert not await find_tables_containing(server, moderator.id)


async def test_self_test_spanish_moderator_logs_in_english(server, caplog):
    await server.deny_permissions(send_messages=True)
    screen = await run_self_test(server, server.add_member("Ana", locale="es-ES", moderator=True))
    assert "**Enviar mensajes**" in screen.text
    assert "**Send Messages**" in caplog.text


async def test_self_test_deletion_refused_is_reported(server):
    server.inject_failure("DELETE", "/channels/*/messages/*", status=403, code=50001)
    assert "could not delete all" in (await run_self_test(server)).text


async def test_self_test_thread_stalls_times_out_and_archives_late_thread(server, monkeypatch):
    open_thread = server.bot.rest_client.create_thread

    async def open_thread_late(*args):
        await server.bot.clock.sleep(200)
        return await open_thread(*args)

    monkeypatch.setattr(server.bot.rest_client, "create_thread", open_thread_late)
    screen = await run_self_test(server)
    await server.advance_time(CALL_TIMEOUT_SECONDS)
    assert "❌ **Open a thread**\nDiscord is busy" in screen.text
    await server.advance_time(200)
    assert server.requests[-1].json == {"archived": True}


async def test_self_test_repeated_within_cooldown_is_refused(server):
    screen = await run_self_test(server)
    assert "has just run" in (await server.moderator.click_button("Test again", on=screen)).text
    await server.advance_time(COOLDOWN_SECONDS)
    assert "Every test passed" in (await run_self_test(server)).text


async def test_self_test_non_moderator_is_refused(server):
    ada = server.add_member("Ada")
    response = await ada.send_raw_interaction(
        routes.TEST_CHANNEL(), on=await ada.run_slash_command("settings")
    )
    assert "Only someone with Manage Server" in response.text
