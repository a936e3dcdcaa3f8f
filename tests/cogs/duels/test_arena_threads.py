import asyncio
from types import SimpleNamespace

import pytest
from discord import ChannelType
from discord.ext import test as dpytest

from bot.interactions.permissions import INVITE_PERMISSIONS
from cogs.trivia.threads import ThreadCreator
from tests.harness.trivia_driver import start_four_player_game, start_trivia_game


async def start_duel(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    await driver.attack_player(ada, bo)
    await server.advance_time(3)
    return driver, ada, bo


async def test_consecutive_duels_share_one_thread(server):
    driver, ada, *_others = await start_four_player_game(server)
    await driver.play_to_end(ada)
    assert [bool(ada.list_messages(thread)) for thread in server.threads] == [True, False, False]


async def test_announcement_channel_requests_announcement_thread(server):
    # SimCord cannot create an announcement thread, so both requests are made to fail.
    server.inject_failure("POST", "/channels/*/threads", status=400, code=160006, times=None)
    await start_duel(server)
    server.channel = server.guild.create_news_channel("news")
    await start_duel(server)
    requested_types = [
        call.json["type"] for call in server.requests if call.path.endswith("/threads")
    ]
    assert requested_types == [ChannelType.public_thread.value, ChannelType.news_thread.value]


@pytest.mark.parametrize("permission", ["create_public_threads", "send_messages_in_threads"])
async def test_duel_runs_in_panels_without_thread_permission(server, permission):
    await server.deny_permissions(**{permission: True})
    driver, ada, _bo = await start_duel(server)
    assert ada.list_messages(server.channel)[-1] == driver.panels[ada]
    assert "Ready" in driver.panels[ada].labels
    await driver.play_to_end(ada)
    assert not [call for call in server.requests if call.path.endswith("/threads")]


async def test_thread_creation_is_tried_once_at_thread_limit(server):
    server.inject_failure("POST", "/channels/*/threads", status=400, code=160006, times=None)
    driver, ada, *_others = await start_four_player_game(server)
    await driver.play_to_end(ada)
    assert len([call for call in server.requests if call.path.endswith("/threads")]) == 1


async def test_slow_thread_creation_does_not_block_duel_and_is_reused(server, monkeypatch):
    original_method, released = server.bot.message_sender.create_thread, asyncio.Event()

    async def create_thread_slowly(*arguments, **options):
        await server.bot.clock.wait_for_event(released, 219)
        return await original_method(*arguments, **options)

    monkeypatch.setattr(server.bot.message_sender, "create_thread", create_thread_slowly)
    ada, bo, cy = map(server.add_member, ["Ada", "Bo", "Cy"])
    driver = await start_trivia_game(server, ada, bo, cy)
    await driver.attack_player(ada, bo)
    await server.advance_time(1)
    assert "Ready" in driver.panels[bo].labels
    await driver.finish_duel(ada)
    released.set()
    await server.advance_time(1)
    await driver.attack_player(ada, cy)
    assert driver.get_arena_message(ada).channel_id == server.threads[0].id


async def test_thread_deleted_mid_question_keeps_question_open(server):
    driver, ada, bo = await start_duel(server)
    await driver.ready_players(ada, bo)
    await server.advance_time(15)
    await server.delete_resource(server.threads[0])
    driver.duel_panels.clear()
    await server.advance_time(15)
    assert "Question 1 of 3" in driver.get_arena_message(ada).text
    assert driver.get_arena_message(ada).channel_id == server.threads[0].id
    assert "🥇" in (await driver.play_to_end(ada)).text


async def test_thread_deleted_during_downtime_is_replaced(server):
    driver, ada, bo = await start_duel(server)
    await server.simulator.close_bot()
    server.simulator.backend.delete_channel(server.threads[0].id)
    await server.restart_bot()
    await server.advance_time(5)
    assert "Ready" in driver.get_arena_message(bo).labels
    assert "🥇" in (await driver.play_to_end(ada)).text


async def test_locked_thread_is_abandoned(server):
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    driver = await start_trivia_game(server, ada, bo)
    locked = server.threads[0]
    server.inject_failure(
        "POST", f"/channels/{locked.id}/messages", status=403, code=160005, times=None
    )
    await driver.attack_player(ada, bo)
    await server.advance_time(3)
    assert locked.id not in {location.channel_id for location in driver.game.locations.values()}
    assert "Ready" in driver.panels[bo].labels


async def test_computer_duels_show_only_on_board_without_threads(server):
    await server.deny_permissions(create_public_threads=True)
    ada = server.add_member("Ada")
    driver = await start_trivia_game(server, ada, computers=["hard"] * 7)
    await ada.click_button("Leave", on=driver.board)
    initial_messages = ada.list_messages()
    await server.advance_until(lambda: "⚔️ 🤖" in driver.board.text, within=300)
    assert "Watch" not in driver.board.text
    assert ada.list_messages() == initial_messages


async def test_computer_duels_share_existing_thread(server):
    ada = server.add_member("Ada")
    driver = await start_trivia_game(server, ada, computers=["hard"] * 7)
    await ada.click_button("Leave", on=driver.board)
    await server.advance_until(lambda: len(driver.state.duels) > 1, within=500)
    await server.advance_time(3)
    assert len(server.threads) == 1
    assert "⚔️" in ada.list_messages(server.threads[0])[-1].text


async def test_thread_creation_requires_invite_permissions_and_text_channel(dpytest_guild):
    client = SimpleNamespace(get_channel=dpytest_guild.get_channel)
    creator = ThreadCreator(client=client, clock=None, tasks=None, message_sender=None)
    channel = dpytest_guild.text_channels[0]
    assert not creator.can_create_thread(channel.id)
    role = dpytest.backend.make_role("Bot", dpytest_guild, permissions=INVITE_PERMISSIONS.value)
    await dpytest.add_role(dpytest_guild.me, role)
    assert creator.can_create_thread(channel.id)
    assert not creator.can_create_thread(dpytest_guild.voice_channels[0].id)
