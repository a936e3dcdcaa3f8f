"""Setting up, announcing and managing a night."""

from datetime import UTC, datetime

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.interactions.permissions import INVITE_PERMISSIONS
from cogs.tournament import routes
from cogs.tournament.jobs.scheduled_events import is_public_channel
from engine.tournament.model.state import EndReason, Phase
from tests.cogs.privacy.test_erasure import erase_user_data
from tests.cogs.tournament.driver import (
    add_members,
    announce_night,
    find_newest_night,
    load_result_rows,
    start_night,
)


def list_public_messages(server, text):
    messages = server.moderator.list_messages(server.channel)
    return [message for message in messages if text in message.text and not message.ephemeral]


async def test_create_with_defaults_needs_one_press_and_survives_double_click(server):
    setup = await server.moderator.run_slash_command("tournament create")
    assert "2 rounds of up to 25 minutes" in setup.text
    for _ in range(2):
        await server.moderator.send_raw_interaction(routes.CREATE(), on=setup)
    (card,) = list_public_messages(server, "Players: 0 of 128")
    assert card.labels[:3] == ["Join", "Leave", "Start now"]
    listing = await server.add_member("Ada").run_slash_command("tournament list")
    assert listing.buttons[0].url.endswith(f"/{card.id}")


async def test_member_without_host_role_cannot_create_or_manage(server):
    ada = server.add_member("Ada")
    night = await announce_night(server, ada, server.add_member("Bo"))
    for command in ("tournament create", "tournament manage"):
        assert "Ask a moderator" in (await ada.run_slash_command(command)).text
    for custom_id in (
        routes.START(night.id, True),
        routes.END(night.id, True, True),
        routes.REMOVE(night.id, 1),
        routes.EDIT(night.id, "rounds"),
    ):
        assert "Ask a moderator" in (await ada.send_raw_interaction(custom_id, on=night.card)).text
    assert night.state.phase is Phase.SIGNUP


@pytest.mark.parametrize(
    ("answers", "message"),
    [({"time": "8pm"}, "24-hour clock"), ({"time": "0:00"}, "has passed")],
)
async def test_schedule_with_invalid_time_names_cause(server, answers, message):
    await server.moderator.run_slash_command("tournament create")
    await server.moderator.click_button("When")
    assert message in (await server.moderator.submit_modal(answers)).text


async def test_role_is_notified_once_and_only_if_mentionable(server):
    role = server.add_role("Quizzers")
    await server.moderator.run_slash_command("tournament create")
    await server.moderator.click_button("When")
    assert "cannot notify" in (await server.moderator.submit_modal({"role": [role]})).text
    server.simulator.backend.edit_role(server.guild.id, role.id, {"mentionable": True})
    await server.wait_until_idle()
    await announce_night(server, server.add_member("Ada"), When={"role": [role]})
    await server.advance_time(5)
    mentions = [
        (request.json or {}).get("allowed_mentions", {})
        for request in server.requests
        if isinstance(request.json, dict)
    ]
    assert [entry["roles"] for entry in mentions if "roles" in entry] == [[str(role.id)]]


async def test_question_settings_reach_every_table(server):
    category = server.bot.question_service.list_categories()[0]
    night = await announce_night(
        server, *add_members(server, 2), Questions={"categories0": [category], "difficulty": "hard"}
    )
    await server.moderator.click_button("Start now", on=night.card)
    await night.wait_for_round(1)
    (table,) = night.list_tables()
    assert (table.state.selection.categories, table.state.selection.difficulty) == (
        (category,),
        "hard",
    )
    assert table.state.pool.get_question(table.state.seats[0].presented[0]).category == category


async def test_reminder_for_128_mentions_each_once_and_threads_precede_start(server):
    *players, waiting, promoted_last = add_members(server, 130)
    night = await announce_night(server, *players)
    assert "number 1 on the waiting list" in (await night.join_night(waiting)).text
    await night.join_night(promoted_last)
    await players[0].click_button("Leave", on=night.card)
    assert list_public_messages(server, "A seat came free")[0].pinged_user_ids == {waiting.id}
    await server.advance_time(night.state.starts_at - server.now - 590)
    await server.restart_bot(downtime_seconds=60)
    await server.advance_time(500)
    reminders = list_public_messages(server, "The tournament starts")
    pinged_ids = [user_id for message in reminders for user_id in message.pinged_user_ids]
    assert sorted(pinged_ids) == sorted(user.id for user in [*players[1:], waiting])
    assert len(server.threads) == 16 + 24
    await night.load_night()
    await night.wait_for_round(1)
    assert [len(table.users) for table in night.list_tables()] == [8] * 16
    assert len(server.threads) == 16 + 24


async def test_postpone_and_skip_weekly_night_keep_series_until_cancel(server):
    night = await announce_night(server, When={"repeat": "Every week"})
    host, regular_start = server.moderator, night.state.starts_at
    controls = await host.run_slash_command("tournament manage")
    await host.select_option("30 minutes", on=controls)
    await server.advance_time(5)
    assert f"<t:{int(regular_start) + 1800}:f>" in night.card.text
    for _ in range(2):  # The second click confirms.
        await host.click_button("Skip this week", on=controls)
    await server.advance_time(5)
    assert "skipped" in night.card.text
    next_night = await find_newest_night(server)
    assert next_night.state.starts_at == regular_start + 7 * 86_400
    assert (
        "Start it now instead?" in (await host.click_button("Start now", on=next_night.card)).text
    )

    controls = await host.run_slash_command("tournament manage")
    await host.click_button("Rounds", on=controls)
    await host.submit_modal({"rounds": "3"})
    await server.advance_time(5)
    assert "3 rounds" in next_night.card.text
    for _ in range(2):
        await host.click_button("Cancel tournament", on=controls)
    await server.advance_time(5)
    assert "No tournament is planned" in (await host.run_slash_command("tournament list")).text


async def test_removed_player_loses_seat_and_cancel_stops_tables(server):
    ada, _bo, _cy = players = add_members(server, 3)
    night = await start_night(server, *players)
    (table,) = night.list_tables()
    await night.open_panels()
    controls = await server.moderator.run_slash_command("tournament manage")
    await server.moderator.select_option(ada, on=controls)
    await server.moderator.click_button("Remove", on=controls)
    assert "computer plays that seat" in (await table.open_panel(ada)).text
    assert "removed you" in (await night.join_night(ada)).text
    for _ in range(2):
        await server.moderator.click_button("Cancel tournament", on=controls)
    assert table.state.is_over
    assert night.state.end_reason is EndReason.CANCELED
    assert await load_result_rows(server) == []


def grant_bot_permissions(server, **permissions):
    backend = server.simulator.backend
    granted = INVITE_PERMISSIONS | discord.Permissions(**permissions)
    bot_role = server.guild.roles[backend.bot_user.name]
    backend.edit_role(server.guild.id, bot_role.id, {"permissions": granted.value})


async def test_discord_event_with_only_manage_events_is_not_requested(server):
    grant_bot_permissions(server, manage_events=True)
    await announce_night(server)
    assert not [request for request in server.requests if "scheduled-events" in request.path]


async def test_discord_event_with_permission_follows_night(server):
    # SimCord requires Manage Events, and Discord requires Create Events.
    grant_bot_permissions(server, create_events=True, manage_events=True)
    events = server.simulator.backend.get_guild(server.guild.id).scheduled_events
    night = await announce_night(server, *add_members(server, 2))
    controls = await server.moderator.run_slash_command("tournament manage")
    await server.moderator.select_option("10 minutes", on=controls)
    (event,) = events.values()
    assert event.entity_metadata["location"].endswith(f"/{night.card.id}")
    assert datetime.fromisoformat(event.scheduled_start_time) == datetime.fromtimestamp(
        night.state.starts_at, UTC
    )
    await server.moderator.click_button("Start now", on=night.card)
    assert event.status == discord.EventStatus.active.value
    for _ in range(2):
        await server.moderator.click_button("Cancel tournament", on=controls)
    assert not events


def set_channel_private(server, is_private):
    backend, view = server.simulator.backend, discord.Permissions(view_channel=True).value
    for overwrite in (
        Overwrite(backend.bot_user.id, OverwriteType.MEMBER, allow=view),
        Overwrite(server.moderator.id, OverwriteType.MEMBER, allow=view),
        Overwrite(server.guild.id, OverwriteType.ROLE, deny=view if is_private else 0),
    ):
        backend.set_overwrite(server.channel.id, overwrite)


async def test_discord_event_exists_only_while_channel_is_public(server):
    grant_bot_permissions(server, create_events=True, manage_events=True)
    events = server.simulator.backend.get_guild(server.guild.id).scheduled_events
    set_channel_private(server, True)
    await announce_night(server)
    await server.advance_time(5)
    assert not events
    for is_private, expected_count in [(False, 1), (True, 0)]:
        set_channel_private(server, is_private)
        await server.advance_time(5)
        assert len(events) == expected_count


@pytest.mark.parametrize(
    ("thread_type", "is_parent_private", "expected"),
    [
        (discord.ChannelType.public_thread, False, True),
        (discord.ChannelType.public_thread, True, False),
        (discord.ChannelType.private_thread, False, False),
    ],
)
async def test_is_public_channel_needs_public_thread_and_parent(
    server, thread_type, is_parent_private, expected
):
    set_channel_private(server, is_parent_private)
    backend = server.simulator.backend
    thread = backend.create_thread(
        server.channel.id, "Night", backend.bot_user.id, type=thread_type.value
    )
    await server.wait_until_idle()
    cached_thread = server.bot.get_guild(server.guild.id).get_thread(thread.id)
    assert cached_thread is not None
    assert is_public_channel(cached_thread) is expected


@pytest.mark.parametrize(
    ("locale", "heading", "start_label"),
    [("es-ES", "Ronda 1 de 2", "Empezar ya"), ("tr", "Tur 1/2", "Hemen başlat")],
)
async def test_public_screens_use_guild_language(server, locale, heading, start_label):
    server.set_locale(locale)
    setup = await server.moderator.run_slash_command("tournament create")
    await server.moderator.click_button("Announce it", on=setup)
    card = server.moderator.find_message_with_button(start_label)
    for user in add_members(server, 2):
        await user.click_button(card.buttons[0], on=card)
    await server.moderator.click_button(start_label, on=card)
    await server.advance_time(5)
    assert list_public_messages(server, heading)
    assert not any("Table" in thread.name for thread in server.threads)


async def test_list_reposts_deleted_card(server):
    night = await announce_night(server)
    await server.delete_resource(night.card)
    await server.moderator.run_slash_command("tournament list")
    await server.advance_time(10)
    assert len(list_public_messages(server, "Players: 0 of 128")) == 1


async def test_list_posts_card_that_discord_refused(server):
    setup = await server.moderator.run_slash_command("tournament create")
    server.inject_failure("POST", "/channels/*/messages", status=403, code=50013)
    await server.moderator.click_button("Announce it", on=setup)
    await server.restart_bot(downtime_seconds=5)
    assert not list_public_messages(server, "Players: 0 of 128")
    await server.moderator.run_slash_command("tournament list")
    await server.advance_time(10)
    assert len(list_public_messages(server, "Players: 0 of 128")) == 1


async def test_create_at_game_limit_counts_nights_but_not_daily_quiz(server):
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, games_at_once=1)
    )
    await server.moderator.run_slash_command("daily")
    await server.moderator.click_button("Start the quiz")
    await announce_night(server)
    reply = await server.moderator.run_slash_command("tournament create")
    assert "allows 1 game at once" in reply.text


async def test_deleted_channel_cancels_weekly_tournament(server):
    night = await announce_night(server, When={"repeat": "Every week"})
    await server.delete_resource(server.channel)
    assert night.state.end_reason is EndReason.CANCELED
    assert not server.bot.tick_scheduler.active_games


async def test_weekly_tournament_continues_after_erasure_of_its_creator(server):
    night = await announce_night(server, When={"repeat": "Every week"})
    await erase_user_data(server.moderator)
    await server.advance_time(5)
    assert night.state.phase is Phase.SIGNUP
    await server.advance_until(lambda: night.state.is_over, within=2 * 86400)
    await server.advance_time(5)
    assert (await find_newest_night(server)).id != night.id
