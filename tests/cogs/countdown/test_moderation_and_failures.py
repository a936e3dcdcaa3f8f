"""Countdown moderation, and common failure modes of turn-based games."""

from sqlalchemy import update

from bot.database.tables.games import games
from cogs.countdown import routes
from engine.countdown.model.enums import Ending, PauseReason, Phase
from tests.cogs.countdown.driver import (
    add_order,
    create_countdown,
    create_game_with_materials,
    join_game,
    navigate_to,
    open_dashboard,
    start_game,
)


async def navigate_manage_screen(server, *steps, channel=None):
    moderator = server.moderator
    return await navigate_to(
        moderator, *steps, on=await moderator.run_slash_command("countdown manage", channel=channel)
    )


async def test_game_survives_channel_deletion_and_can_be_moved_and_ended(server):
    driver = await start_game(server)
    ada, other = driver.players[0], server.add_channel("other")
    await server.delete_resource(server.channel)
    request_count = len(server.requests)
    await driver.advance_turn()
    # Only the inactive players' membership is looked up; nothing is sent to the channel.
    assert [request.path for request in server.requests[request_count:]] == [
        f"/guilds/{server.guild.id}/members/{player.id}" for player in driver.players
    ]
    dashboard = await ada.run_slash_command("countdown play", channel=other)
    assert "Turn 2 runs" in dashboard.text
    assert "channel is gone" in dashboard.text

    await navigate_manage_screen(server, "Move to this channel", channel=other)
    await driver.advance_turn()
    assert ada.find_message("The game is under way", other)
    assert ada.find_message(": turn 2", other)
    assert len(other.threads) == 1
    await navigate_manage_screen(server, "End the game", "Yes, end it", channel=other)
    await server.advance_time(1)
    assert (await driver.get_public_state()).ending is Ending.STOPPED
    assert "story.png" in ada.find_message("ended early", other).files


async def test_missing_permission_is_named_and_affects_only_its_feature(server):
    driver = await start_game(server)
    ada = driver.players[0]
    await server.deny_permissions(attach_files=True)
    await driver.advance_turn()
    assert driver.list_public_messages(": turn 1")[0].files == {}
    await server.deny_permissions(send_messages=True)
    await driver.advance_turn()
    assert "I need: Send Messages" in (await open_dashboard(ada)).text
    await server.deny_permissions()
    await driver.advance_turn()
    assert not driver.list_public_messages(": turn 2")
    assert driver.list_public_messages(": turn 3")


async def test_deleted_thread_removes_talk_button(server):
    driver = await start_game(server)
    ada = driver.players[0]
    assert "Talk" in (await open_dashboard(ada)).labels
    await server.delete_resource(server.threads[0])
    await server.advance_time(1)
    assert (
        "Talk"
        not in (await open_dashboard(ada)).labels
        + driver.list_public_messages("under way")[0].labels
    )


async def test_digest_is_posted_once_despite_outage_and_automod(server):
    driver = await start_game(server)
    server.inject_failure("POST", "/channels/*/messages", status=503, times=None)
    await driver.advance_turn()
    await server.restart_bot()
    server.clear_failures()
    await server.advance_time(60)
    assert len(driver.list_public_messages(": turn 1")) == 1
    server.inject_failure("POST", "/channels/*/messages", status=400, code=200000)
    await driver.advance_turn()
    assert driver.list_public_messages("Turn 3 runs")


async def test_long_downtime_runs_no_turn_and_announces_the_new_deadline(server):
    driver = await start_game(server)
    expected_deadline = (await driver.get_public_state()).deadline + 5 * 86_400
    await server.restart_bot(downtime_seconds=5 * 86_400)
    await server.advance_time(5)
    board = await driver.get_public_state()
    assert board.turn == 1
    assert abs(board.deadline - expected_deadline) < 5
    assert f"<t:{int(board.deadline)}:" in driver.list_public_messages()[-1].text


async def test_all_ready_triggers_one_early_turn_except_in_daily_game(server):
    daily = await start_game(server)
    for user in daily.players:
        # A daily game shows no Ready button, but earlier messages may still have one.
        custom_id = routes.READY(daily.id, Phase.MAIN, 1, True)
        await user.send_raw_interaction(custom_id, on=await open_dashboard(user))
        assert (await daily.get_project_context(user)).project.ready
    await server.advance_time(60)
    assert (await daily.get_public_state()).turn == 1

    driver = await start_game(server, turn_minutes=30)
    ada, bo = driver.players
    stale = (await open_dashboard(ada)).copy()
    await ada.click_button("Ready", on=stale)
    await server.advance_time(60)
    assert (await driver.get_public_state()).turn == 1
    await navigate_to(bo, "Ready", "Not ready", "Ready")
    await server.advance_time(1)
    assert len(driver.list_public_messages("Everyone is ready")) == 1
    await server.advance_time(10)
    assert "earlier turn" in (await ada.click_button("Ready", on=stale)).text
    await navigate_to(bo, "Ready")
    await server.advance_time(60)
    assert (await driver.get_public_state()).turn == 2


async def test_extension_overrides_early_turn_and_old_deadline(server):
    driver = await start_game(server, turn_minutes=30)
    due = (await driver.get_public_state()).deadline
    for user in driver.players:
        await navigate_to(user, "Ready")
    await navigate_manage_screen(server, "1 hour")
    await server.advance_time(due + 3599 - server.now)
    assert (await driver.get_public_state()).turn == 1
    assert driver.list_public_messages(f"Turn 1 runs <t:{int(due + 3600)}")
    await server.advance_time(2)
    assert (await driver.get_public_state()).turn == 2


async def test_editing_finished_order_changes_nothing(server):
    driver = await create_game_with_materials(server)
    ada = driver.players[0]
    await add_order(ada, "Guard")
    order_screen = await navigate_to(
        ada, "Produce Iron", "Do it once", on=await add_order(ada, "Produce", "Iron")
    )
    await driver.advance_turn()
    assert "no longer in your queue" in (await ada.click_button("Remove", on=order_screen)).text
    assert [
        queued.share for queued in (await driver.get_project_context(ada)).private_state.queue
    ] == [100]


async def test_player_resumes_deserted_game_but_not_moderator_pause(server):
    driver = await start_game(server, turn_minutes=2)
    await server.advance_time(days=1)
    board = await driver.get_public_state()
    assert (board.paused, board.turn) == (PauseReason.DESERTED, 8)
    assert "Turn 8 runs" in (await open_dashboard(driver.players[0])).text

    await navigate_manage_screen(server, "Pause")
    assert "Paused by a moderator" in (await open_dashboard(driver.players[0])).text
    await server.advance_time(days=1)
    await navigate_manage_screen(server, "Resume")
    await driver.advance_turn()
    assert (await driver.get_public_state()).turn == 9


async def test_seat_reassignment_is_announced_and_invalidates_old_screens(server):
    driver = await start_game(server)
    (ada, bo), cy = driver.players, server.add_member("Cy")
    old = await add_order(ada, "Guard")
    picker = await navigate_manage_screen(server, "Ada Labs")
    assert "already has a project" in (await server.moderator.select_option(bo, on=picker)).text
    await server.moderator.select_option(cy, on=picker)
    await server.advance_time(1)
    assert driver.list_public_messages("has given **Ada Labs**")[0].pinged_user_ids == {cy.id}
    assert "Guard" in (await open_dashboard(cy)).text
    assert "no project in this game" in (await ada.click_button("Clear", on=old)).text


async def test_removed_name_disappears_from_card_and_past_attributes(server):
    driver = await start_game(server)
    await navigate_manage_screen(server, "Remove a name", "Ada Labs", "Wit")
    await server.advance_time(2)
    card = driver.list_public_messages("under way")[0].text
    assert "Ada Labs" not in card
    assert "Wit" not in card
    setup = await server.moderator.run_slash_command("countdown create")
    past = await navigate_to(server.moderator, "Past attributes", on=setup)
    assert "Speed" in past.text
    assert "Wit" not in past.text


async def test_creator_can_describe_attributes(server):
    driver = await start_game(server)
    await navigate_manage_screen(server, "Speed")
    assert "no link" in (await server.moderator.submit_modal({"Description": "See www.a.b"})).text
    await server.moderator.click_button("Try again")
    await server.moderator.submit_modal({"Description": "How fast it thinks"})
    assert "How fast it thinks" in (await navigate_to(driver.players[0], "About this game")).text


async def test_moderator_routes_reject_player(server):
    driver = await start_game(server)
    ada = driver.players[0]
    dashboard, version = await open_dashboard(ada), (await driver.get_game()).version
    assert "Only someone with" in (await ada.run_slash_command("countdown manage")).text
    for route, value in {
        "manage:1": "1",
        "pause:1:1": None,
        "extend:1:1": "0",
        "move:1": None,
        "ask-end:1": None,
        "end:1": None,
        "ask-reseat:1": "2",
        "reseat:1:2": "1",
        "names:1": None,
        "remove-name:1:0": "project:2",
        "describe:1:0": None,
        "start:1": None,
    }.items():
        response = await ada.send_raw_interaction(
            f"countdown.{route}", on=dashboard, values=value and [value]
        )
        assert response.text.startswith("Only "), route
    assert (await driver.get_game()).version == version


async def test_corrupt_game_does_not_hide_others_and_can_be_ended(server):
    await create_countdown(server)
    await create_countdown(server)

    async def corrupt_state():
        async with server.bot.database.begin_transaction() as connection:
            await connection.execute(update(games).filter_by(id=1).values(state="{"))

    await server.advance_time(5)
    await server.run_coroutine(corrupt_state())
    await server.restart_bot()
    assert "Countdown 2" in (await server.moderator.run_slash_command("countdown list")).text
    await navigate_manage_screen(server, "Countdown 1", "Yes, end it")
    assert [
        row.id for row in await server.run_coroutine(server.bot.game_repository.list_active_games())
    ] == [2]


async def test_game_continues_after_player_and_creator_are_erased(server):
    driver = await start_game(server)
    ada, bo = driver.players
    for user in (ada, server.moderator):
        await navigate_to(
            user, "Delete my data", "Delete for good", on=await user.run_slash_command("privacy")
        )
    await driver.advance_turn()
    screens = [
        await open_dashboard(bo),
        await navigate_to(bo, "The race"),
        *driver.list_public_messages("under way"),
    ]
    assert "Turn 2 runs" in screens[0].text
    for erased_text in ("Ada", ada.mention, "Speed"):
        assert not any(erased_text in screen.text for screen in screens)


async def test_final_chart_renders_if_game_ends_before_late_joiner_plays(server):
    modal_answers = {
        "Players": {"Seats": "3", "late": "Yes"},
        "Time": {"Start": "Starts in 1 hour"},
    }
    driver = await create_countdown(server, modal_answers=modal_answers)
    await join_game(driver, server.add_member("Ada"))
    for _ in range(2):
        await driver.advance_turn()
    await join_game(driver, server.add_member("Bo"))
    await navigate_manage_screen(server, "End the game", "Yes, end it")
    await server.advance_time(1)
    assert "story.png" in driver.players[0].find_message("ended early").files


async def test_moderator_cannot_reassign_project_to_self(server):
    driver = await start_game(server)
    picker = await navigate_manage_screen(server, "Ada Labs")
    assert (
        "another moderator"
        in (await server.moderator.select_option(server.moderator, on=picker)).text
    )
    assert (await driver.get_game()).find_seat(server.moderator.id) is None


async def test_news_thread_inaccessible_dashboard_names_cause_until_post_succeeds(
    server, monkeypatch
):
    driver = await start_game(server)
    ada = driver.players[0]
    # A private thread leaves the cache when the bot is removed from it.
    monkeypatch.setattr(server.bot, "get_channel", lambda _channel_id: None)
    server.inject_failure("POST", f"/channels/{server.channel.id}/messages", status=403, code=50001)
    await driver.advance_turn()
    assert "I am not in that thread" in (await open_dashboard(ada)).text
    await driver.advance_turn()
    assert "I am not in that thread" not in (await open_dashboard(ada)).text
