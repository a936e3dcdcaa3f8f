"""Reminders, reports, notices and invitations."""

from datetime import UTC, datetime

import pytest

from bot.messaging.quiet_hours import find_quiet_period
from bot.repositories.settings import UserSettings
from tests.cogs.countdown.driver import (
    add_order,
    create_countdown,
    join_game,
    navigate_to,
    open_dashboard,
    start_game,
)


async def start_game_with_reminders(server, **options):
    driver = await start_game(server, **options)
    for user in driver.players:
        await navigate_to(user, "Reminders and reports", "countdown.dms:1:reminders:1:dms")
    await driver.advance_turn()
    return driver


def list_reminders(user):
    return [message for message in user.list_messages(user.dm) if "🔔" in message.text]


async def advance_to_before_deadline(driver, *, hours):
    server = driver.server
    await server.advance_time(
        (await driver.get_public_state()).deadline - hours * 3600 - server.now
    )


async def test_reminder_is_sent_once_per_turn_only_if_action_is_pending(server):
    driver = await start_game_with_reminders(server)
    ada, bo = driver.players
    await advance_to_before_deadline(driver, hours=6.01)
    before = len(list_reminders(ada))
    await add_order(bo, "Guard")
    await server.restart_bot()
    await advance_to_before_deadline(driver, hours=5.9)
    assert (len(list_reminders(ada)), len(list_reminders(bo))) == (before + 1, before)

    await navigate_to(
        server.moderator, "6 hours", on=await server.moderator.run_slash_command("countdown manage")
    )
    await advance_to_before_deadline(driver, hours=0.1)
    assert len(list_reminders(ada)) == before + 1

    await server.restart_bot()
    await ada.click_button("Suggest a plan", on=list_reminders(ada)[-1])
    assert (await driver.get_project_context(ada)).private_state.queue


async def test_stale_reminder_does_not_replace_newer_orders(server):
    driver = await start_game_with_reminders(server)
    ada = driver.players[0]
    await add_order(ada, "Guard")
    assert (
        "queue has changed"
        in (await ada.click_button("Suggest a plan", on=list_reminders(ada)[-1])).text
    )
    assert [
        queued.action.kind for queued in (await driver.get_project_context(ada)).private_state.queue
    ] == ["guard"]


async def test_reminders_are_capped_at_three_per_day_and_can_be_stopped(server):
    driver = await start_game_with_reminders(server, turn_minutes=120)
    ada, bo = driver.players
    await bo.click_button("Stop reminders", on=list_reminders(bo)[0])
    for _ in range(11):
        await open_dashboard(ada)
        await open_dashboard(bo)
        await driver.advance_turn()
    assert (len(list_reminders(ada)), len(list_reminders(bo))) == (3, 1)


async def test_reminder_precedes_quiet_hours_and_report_follows_them(server):
    driver = await start_game_with_reminders(server, hour=8)
    ada = driver.players[0]
    await server.run_coroutine(
        server.bot.user_settings.upsert_settings(ada.id, quiet_hours=(22, 9), reports=True)
    )
    await driver.advance_turn()
    assert not ada.find_message("report on turn 2", ada.dm)
    await server.advance_time(hours=1)
    assert ada.find_message("report on turn 2", ada.dm)
    await open_dashboard(ada)
    before = len(list_reminders(ada))
    await server.advance_until(lambda: len(list_reminders(ada)) > before, within=86_400)
    assert f"{datetime.fromtimestamp(server.now, UTC):%H:%M}" == "21:30"


@pytest.mark.parametrize(
    ("timestamp", "hours", "is_quiet"),
    [
        ("2026-03-29T04:59Z", (22, 7), True),  # 06:59 on the morning that the clocks go forward
        ("2026-03-29T05:00Z", (22, 7), False),
        ("2026-01-10T12:30Z", (13, 15), True),
        ("2026-01-10T14:00Z", (13, 15), False),
    ],
)
def test_quiet_hours_use_player_time_zone(timestamp, hours, is_quiet):
    player = UserSettings(time_zone="Europe/Madrid", quiet_hours=hours)
    assert (
        bool(find_quiet_period(datetime.fromisoformat(timestamp).timestamp(), player, "UTC"))
        is is_quiet
    )


async def test_players_without_dms_are_mentioned_and_do_not_block_turns(server):
    driver = await create_countdown(server)
    ada, bo, cy = map(server.add_member, ("Ada", "Bo", "Cy"))
    for user in (ada, bo):
        await navigate_to(user, "Remind me by DM", on=await join_game(driver, user))
    await join_game(driver, cy)
    server.inject_failure(
        "POST", f"/channels/{bo.dm.id}/messages", status=403, code=50007, times=None
    )
    await driver.advance_turn()
    await server.advance_time(5)
    notice = ada.find_message("The Pre-Game has begun", ada.dm)
    assert (
        "**Reminders by DM:** off"
        in (await navigate_to(ada, "My DMs", "Stop reminders", on=notice)).text
    )
    assert driver.list_public_messages("The Pre-Game has begun")[0].pinged_user_ids == {
        bo.id,
        cy.id,
    }
    for _ in range(3):
        await driver.advance_turn()
    assert (await driver.get_public_state()).turn == 3
    assert sum(str(bo.dm.id) in call.path for call in server.requests) == 1
    dms = await navigate_to(bo, "Reminders and reports")
    assert "**Reminders by DM:** off" in dms.text


async def test_absent_player_is_notified_of_computer_takeover(server):
    driver = await start_game(server)
    ada, bo = driver.players
    await add_order(bo, "Guard")
    for _ in range(3):
        await driver.advance_turn()
    warnings = driver.list_public_messages("Press Play this turn")
    assert [warning.pinged_user_ids for warning in warnings] == [{ada.id}, {bo.id}]
    (notice,) = driver.list_public_messages("You have been away")
    assert notice.pinged_user_ids == {ada.id}


async def test_subscriber_gets_invitations_until_unsubscribed(server):
    ada = server.add_member("Ada")
    await ada.run_slash_command("countdown subscribe")
    await server.restart_bot()
    driver = await create_countdown(server)
    await server.advance_time(5)
    (invitation,) = ada.list_messages(ada.dm)
    assert invitation.buttons[0].url.endswith(str(driver.list_public_messages("Countdown 1")[0].id))
    assert f"<#{server.channel.id}>" in invitation.text
    await ada.click_button("Unsubscribe", on=invitation)
    await create_countdown(server)
    await server.advance_time(5)
    assert len(ada.list_messages(ada.dm)) == 1


async def test_invitation_is_delayed_until_quiet_hours_end(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    for user in (ada, bo):
        await user.run_slash_command("countdown subscribe")
    hour = datetime.fromtimestamp(server.now, UTC).hour
    await server.run_coroutine(
        server.bot.user_settings.upsert_settings(ada.id, quiet_hours=(hour, (hour + 3) % 24))
    )
    await create_countdown(server)
    await server.advance_time(hours=1)
    assert (len(ada.list_messages(ada.dm)), len(bo.list_messages(bo.dm))) == (0, 1)
    await server.advance_time(hours=2)
    assert (len(ada.list_messages(ada.dm)), len(bo.list_messages(bo.dm))) == (1, 1)


@pytest.mark.parametrize(
    ("status", "code", "expected_closed"),
    [
        (403, 50007, True),
        (403, 50278, True),
        (403, 20026, False),
        (403, 50001, False),
        (403, 0, False),
        (404, 10013, False),
    ],
)
async def test_dm_refused_turns_dms_off_only_if_closed(server, status, code, expected_closed):
    driver = await create_countdown(server)
    ada = server.add_member("Ada")
    await navigate_to(ada, "Remind me by DM", on=await join_game(driver, ada))
    await join_game(driver, server.add_member("Bo"))
    server.inject_failure(
        "POST", f"/channels/{ada.dm.id}/messages", status=status, code=code, times=None
    )
    await driver.advance_turn()
    await server.advance_time(5)
    assert ada.id in driver.list_public_messages("The Pre-Game has begun")[0].pinged_user_ids
    assert (
        await server.run_coroutine(server.bot.user_settings.get_settings(ada.id))
    ).dms_closed is expected_closed


async def test_dm_unauthorized_is_delivered_after_restart(server):
    ada = server.add_member("Ada")
    await ada.run_slash_command("countdown subscribe")
    server.inject_failure("POST", f"/channels/{ada.dm.id}/messages", status=401, times=None)
    await create_countdown(server)
    await server.advance_time(minutes=10)
    assert sum(str(ada.dm.id) in call.path for call in server.requests) == 1
    server.clear_failures()
    await server.restart_bot()
    await server.advance_time(5)
    assert len(ada.list_messages(ada.dm)) == 1


async def test_dm_unknown_stored_channel_is_reopened(server):
    ada = server.add_member("Ada")
    await ada.run_slash_command("countdown subscribe")
    await server.run_coroutine(server.bot.user_settings.upsert_settings(ada.id, dm_channel=1234))
    await create_countdown(server)
    await server.advance_time(5)
    assert len(ada.list_messages(ada.dm)) == 1
