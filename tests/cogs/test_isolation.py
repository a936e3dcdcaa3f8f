"""One member's games and requests leave a guild's hosts and other members unaffected."""

import asyncio
import re
from types import SimpleNamespace
from unittest.mock import AsyncMock

from bot.core.background_tasks import BackgroundTasks
from bot.core.clock import Clock
from bot.interactions import permissions
from bot.interactions.quotas import DATA_EXPORTS, PRACTICE_GAMES
from cogs.countdown import routes as countdown_routes
from cogs.privacy import routes as privacy_routes
from cogs.trivia import routes as trivia_routes
from cogs.trivia import threads
from tests.cogs.countdown.driver import create_countdown, start_game
from tests.harness.trivia_driver import open_lobby, start_trivia_game


async def click_route(user, custom_id):
    return await user.send_raw_interaction(custom_id, on=await user.run_slash_command("privacy"))


async def erase_user(user):
    await user.run_slash_command("privacy")
    await user.click_button("Delete my data")
    await user.click_button("Delete for good")


async def list_active_games(server, **filters):
    return await server.run_coroutine(server.bot.game_repository.list_active_games(**filters))


async def test_erasure_of_the_only_player_ends_both_kinds_of_practice(server):
    ada = server.add_member("Ada")
    await click_route(ada, trivia_routes.START_PRACTICE())
    await click_route(ada, countdown_routes.START_PRACTICE())
    assert len(await list_active_games(server, is_practice=True)) == 2
    await erase_user(ada)
    assert not await list_active_games(server)


async def test_erasure_of_the_creator_ends_an_empty_lobby_and_sign_up(server):
    await server.moderator.run_slash_command("trivia start")
    await create_countdown(server)
    assert len(await list_active_games(server)) == 2
    await erase_user(server.moderator)
    assert not await list_active_games(server)


async def test_lobby_without_its_creator_ends_when_the_last_player_leaves(server):
    ada = server.add_member("Ada")
    driver = await open_lobby(server, ada)
    await erase_user(server.moderator)
    assert len(await list_active_games(server)) == 1
    await ada.click_button("Leave", on=driver.board)
    assert not await list_active_games(server)


async def test_hosted_games_end_only_with_the_erasure_of_their_last_player(server):
    players = (await start_game(server)).players
    await start_trivia_game(server, *players)
    await erase_user(players[0])
    assert len(await list_active_games(server)) == 2
    await erase_user(players[1])
    assert not await list_active_games(server)


async def test_practice_and_hosted_games_have_separate_limits(server, monkeypatch):
    monkeypatch.setattr(permissions, "MAX_PRACTICE_GAMES_PER_GUILD", 2)
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, games_at_once=1)
    )
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    await click_route(ada, trivia_routes.START_PRACTICE())
    await click_route(ada, countdown_routes.START_PRACTICE())
    assert "too many practice" in (await click_route(bo, trivia_routes.START_PRACTICE())).text
    assert len(server.threads) == 1
    assert "Join" in (await server.moderator.run_slash_command("trivia start")).labels
    assert "allows 1 game" in (await server.moderator.run_slash_command("countdown create")).text


async def test_hosted_game_replaces_a_practice_game_in_its_channel(server):
    await server.deny_permissions(create_public_threads=True)
    await click_route(server.add_member("Ada"), trivia_routes.START_PRACTICE())
    assert len(await list_active_games(server, is_practice=True)) == 1
    assert "Join" in (await server.moderator.run_slash_command("trivia start")).labels
    assert not await list_active_games(server, is_practice=True)


async def test_second_practice_of_a_host_creates_no_thread(server):
    await click_route(server.moderator, trivia_routes.START_PRACTICE())
    reply = await click_route(server.moderator, trivia_routes.START_PRACTICE())
    assert "already in a game" in reply.text
    assert len(server.threads) == 1


async def test_thread_that_arrives_after_the_timeout_is_discarded(monkeypatch):
    monkeypatch.setattr(threads, "THREAD_CREATION_TIMEOUT_SECONDS", 0)
    thread_id_future, tasks = asyncio.Future(), BackgroundTasks()
    sender = SimpleNamespace(
        create_thread=lambda *_arguments, **_options: thread_id_future, discard_thread=AsyncMock()
    )
    creator = threads.ThreadCreator(client=None, clock=Clock(), tasks=tasks, message_sender=sender)
    assert await creator.try_create_thread(1, "Practice") is None
    thread_id_future.set_result(7)
    await tasks.close(grace_seconds=30)
    sender.discard_thread.assert_awaited_once_with(7)


async def test_practice_quota_refuses_until_the_stated_time_and_makes_no_thread(server):
    ada = server.add_member("Ada")
    for _ in range(PRACTICE_GAMES.per_ten_minutes):
        await click_route(ada, countdown_routes.START_PRACTICE())
        await erase_user(ada)
    reply = await click_route(ada, trivia_routes.START_PRACTICE())
    retry_at = int(re.search(r"Try again <t:(\d+):R>", reply.text)[1])
    assert not server.threads
    await server.advance_time(retry_at - server.now - 2)
    assert "too often" in (await click_route(ada, trivia_routes.START_PRACTICE())).text
    await server.advance_time(2)
    await click_route(ada, trivia_routes.START_PRACTICE())
    assert len(server.threads) == 1


async def test_export_quota_limits_one_user_only(server):
    ada = server.add_member("Ada")
    for _ in range(DATA_EXPORTS.per_ten_minutes):
        assert (await click_route(ada, privacy_routes.EXPORT())).files
    assert "too often" in (await click_route(ada, privacy_routes.EXPORT())).text
    assert (await click_route(server.moderator, privacy_routes.EXPORT())).files
