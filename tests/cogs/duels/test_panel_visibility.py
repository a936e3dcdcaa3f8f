"""No post pushes a live panel out of view, and an active player gets no notification."""

import discord
import pytest

from bot.messaging.sender import MAX_DEFERRAL_SECONDS
from cogs.duels import arena_updater
from cogs.trivia import routes
from tests.cogs.countdown import driver as countdown
from tests.cogs.daily.driver import compute_seconds_until
from tests.cogs.daily.test_outages_and_posts import schedule_post
from tests.cogs.tournament.driver import add_members, start_night
from tests.harness.message_wrappers import Message
from tests.harness.trivia_driver import list_route_buttons, open_lobby, start_trivia_game

PANEL_ROUTES = (routes.ANSWER, routes.COMMIT, routes.SUGGEST)


@pytest.fixture(autouse=True)
def posts_under_panels(server, monkeypatch):
    """Fail any test in which the bot posts, in any way, under a panel that shows a question."""
    backend, violations = server.simulator.backend, []
    create_message = backend.create_message

    def create_and_check_message(channel_id, author_id, *arguments, **options):
        posted = Message(backend, create_message(channel_id, author_id, *arguments, **options))
        if author_id == backend.bot_user.id and not posted.ephemeral:
            violations.extend(
                (posted.text, panel.text)
                for stored in backend.messages[channel_id].values()
                if (panel := Message(backend, stored)).ephemeral
                and any(list_route_buttons(panel, route) for route in PANEL_ROUTES)
            )
        return posted.stored

    monkeypatch.setattr(backend, "create_message", create_and_check_message)
    yield violations
    assert not violations


async def start_game(server, *, has_threads=True):
    if not has_threads:
        await server.deny_permissions(create_public_threads=True)
    users = [server.add_member(name) for name in ("Ada", "Bo", "Cy")]
    return await start_trivia_game(server, *users), *users


def list_posts(server):
    return [call for call in server.requests if call.path.endswith("/messages")]


async def test_duel_without_thread_posts_nothing_and_is_watched_from_board(server, monkeypatch):
    driver, ada, bo, cy = await start_game(server, has_threads=False)
    await driver.attack_player(ada, bo)
    await server.advance_time(3)
    for user in (ada, bo):
        driver.duel_panels[user] = await user.click_button("Ready", on=driver.panels[user])
    await driver.wait_for_question(ada)
    assert ada.list_messages(server.channel)[-1] == driver.duel_panels[ada]
    assert list_route_buttons(driver.duel_panels[ada], routes.COMMIT)

    views = [await user.click_button("Watch", on=driver.board) for user in (cy, server.moderator)]
    assert all("Question 1 of 3" in view.text and view.ephemeral for view in views)
    assert views[1].buttons == []
    monkeypatch.setattr(arena_updater, "MAX_PANELS_PER_DUEL", 4)
    assert "Too many" in (await server.add_member("Eve").click_button("Watch")).text

    await driver.finish_duel(ada)
    await server.advance_time(1)
    assert all("Ada absorbed Bo" in view.text for view in views)
    assert list_posts(server) == []


async def test_duel_without_thread_or_editable_panel_is_posted_in_channel(
    server, posts_under_panels
):
    driver, ada, bo, _cy = await start_game(server, has_threads=False)
    await driver.attack_player(ada, bo)
    await server.restart_bot()
    await server.advance_time(3)
    arena = driver.get_arena_message(ada)
    assert (arena.channel_id, arena.pinged_user_ids) == (server.channel.id, {ada.id, bo.id})
    # A restart leaves the panels on screen, but they can no longer announce the duel.
    posts_under_panels.clear()


async def test_arena_for_active_players_is_silent_and_reused_above_panel(server):
    driver, ada, bo, cy = await start_game(server)
    await server.delete_resource(server.threads[1])
    await driver.attack_player(ada, bo)
    first_arena = driver.get_arena_message(ada)
    assert first_arena.pinged_user_ids == set()
    assert list_posts(server)[-1].json["flags"] & discord.MessageFlags.suppress_notifications.flag
    await driver.finish_duel(ada)
    await server.advance_time(1)
    panel = await bo.click_button("Keep playing", on=driver.duel_panels[bo])
    await driver.open_panel(cy)

    await driver.attack_player(ada, cy)
    await server.advance_time(1)

    assert driver.get_arena_message(ada) == first_arena
    assert "Ada 0–0 Cy" in first_arena.text
    assert bo.list_messages(server.threads[0])[-1] == panel
    assert "Suggest answers" in panel.labels


async def test_replaced_panels_lose_their_buttons_and_timer(server):
    driver, ada, bo, _cy = await start_game(server)
    old_panel = driver.panels[ada]
    await driver.attack_player(ada, bo)
    await driver.ready_players(ada, bo)
    old_duel_panel = driver.duel_panels[ada]
    assert "Time runs out" in old_duel_panel.text
    new_duel_panel = await driver.enter_arena(ada)
    await server.advance_time(1)
    for message in (old_panel, old_duel_panel):
        assert (message.text, message.buttons) == ("-# A newer screen has replaced this one.", [])
    assert "Time runs out" in new_duel_panel.text


async def test_replaced_panel_clicked_before_its_edit_stays_live(server):
    driver, ada, _bo, _cy = await start_game(server)
    first_panel = driver.panels[ada]
    second_panel = await driver.open_panel(ada)
    await ada.click_button(list_route_buttons(first_panel, routes.ANSWER)[0], on=first_panel)
    await server.advance_time(1)
    assert list_route_buttons(first_panel, routes.ANSWER)
    assert second_panel.buttons == []


async def test_begin_sends_host_panel_after_thread_notice(server):
    driver = await open_lobby(server, server.moderator, computers=["easy"])
    panel = await server.moderator.click_button("Begin", on=driver.board)
    assert list_route_buttons(panel, routes.ANSWER)
    assert server.threads[-1].id < panel.id


async def test_simultaneous_duels_use_threads_created_before_any_panel(server):
    users = add_members(server, 8)
    driver = await start_trivia_game(server, *users)
    for attacker, defender in zip(users[:4], users[4:], strict=True):
        await driver.attack_player(attacker, defender)
    await server.advance_time(3)
    assert len({driver.get_arena_message(user).channel_id for user in users}) == 4


async def test_thread_deleted_under_live_panels_is_not_replaced(server):
    driver, ada, bo, _cy = await start_game(server)
    for thread in server.threads:
        await server.delete_resource(thread)
    await driver.play_duel(ada, bo)
    assert (driver.get_leader(bo), server.threads) == (driver.get_seat_number(ada), [])


async def test_shared_arena_avoids_thread_with_panel_of_another_table(server):
    night = await start_night(server, *add_members(server, 10))
    await night.open_panels()
    first_table, second_table = night.list_tables()
    winner, loser = first_table.users[:2]
    await first_table.attack_player(winner, loser)
    thread_id = first_table.get_arena_message(winner).channel_id
    await first_table.finish_duel(winner)
    panel = await loser.click_button("Keep playing", on=first_table.duel_panels[loser])
    assert panel.channel_id == thread_id

    await second_table.attack_player(*second_table.users[:2])
    assert second_table.get_arena_message(second_table.users[0]).channel_id != thread_id


async def test_practice_under_live_panels_is_refused(server):
    driver, *_users = await start_game(server)
    reply = await server.add_member("Eve").send_raw_interaction(
        routes.START_PRACTICE(), on=driver.board
    )
    assert "another channel" in reply.text


async def test_report_during_duel_is_confirmed_in_duel_panel(server):
    driver, ada, bo, _cy = await start_game(server)
    await driver.attack_player(ada, bo)
    await driver.ready_players(ada, bo)
    for user in (ada, bo):
        await driver.commit_answer(user)
    panel = driver.duel_panels[bo]
    assert "Reported" in (await bo.click_button("Report", on=panel)).text
    assert bo.list_messages(server.get_channel(panel.channel_id))[-1] == panel


async def test_daily_post_waits_until_game_ends(server):
    await schedule_post(server, "09:00")
    await server.advance_time(compute_seconds_until(server, 9) - 60)
    driver, ada, *_others = await start_game(server)
    await server.advance_time(120)
    assert not ada.find_message_with_button("Play today's quiz")
    await driver.play_to_end(ada)
    await server.advance_until(lambda: ada.find_message_with_button("Play today's quiz"))


async def test_daily_post_waits_no_longer_than_deferral_limit(server):
    await schedule_post(server, "09:00")
    server.bot.message_sender.panel_locators.append(lambda _guild_id: {server.channel.id})
    await server.advance_time(compute_seconds_until(server, 9) + MAX_DEFERRAL_SECONDS - 30)
    assert not server.moderator.find_message_with_button("Play today's quiz")
    await server.advance_until(
        lambda: server.moderator.find_message_with_button("Play today's quiz")
    )


async def test_countdown_news_waits_until_game_ends(server):
    game = await countdown.start_game(server)
    await server.advance_time((await game.get_public_state()).deadline - server.now - 60)
    driver, ada, *_others = await start_game(server)
    await server.advance_time(120)
    assert not game.list_public_messages(": turn 1")
    await driver.play_to_end(ada)
    await server.advance_until(lambda: ada.find_message(": turn 1"))


async def test_moved_game_creates_threads_before_panels_reopen(server):
    driver, ada, bo, _cy = await start_game(server)
    channel = server.add_channel("other")
    driver.board = await server.moderator.run_slash_command("trivia move", channel=channel)
    await driver.open_panel(ada)
    await driver.attack_player(ada, bo)
    assert driver.get_arena_message(ada).channel_id == channel.threads[0].id
