"""A night on shard 1, whose player erases their data in a DM that reaches shard 0."""

import asyncio

import pytest

from benchmarks.fake_discord import BotProcess
from benchmarks.faults.environment import FAST_BEHAVIOR
from benchmarks.simulated_players.night_session import NightSession
from cogs.trivia import routes as trivia_routes


@pytest.fixture
async def shard_processes(discord, postgres, tmp_path):
    settings = {"DATABASE_URL": postgres.create_database(), "SHARD_COUNT": "2"}
    processes = [
        BotProcess.for_singularity(discord, tmp_path / shard_id, SHARD_IDS=shard_id, **settings)
        for shard_id in "01"
    ]
    try:
        await asyncio.gather(*(process.start(shard_count=2) for process in processes))
        yield
    finally:
        for process in processes:
            process.kill()
    assert not any("Traceback" in process.log for process in processes)


async def click_label(user, message, label):
    await user.discord.wait_until(lambda: label in str(message.enabled_components))
    (custom_id,) = [
        key for key, button in message.enabled_components.items() if button.get("label") == label
    ]
    await user.click_component(message, custom_id)


async def test_erasure_in_other_process_removes_player_from_running_night(discord, shard_processes):
    discord.add_guild()
    async with asyncio.TaskGroup() as tasks:
        night = NightSession(discord, FAST_BEHAVIOR, 3, tasks.create_task)
        erased, *others = night.users
        await night.announce_night(rounds={"rounds": ["1"]})
        await night.start_night(*await night.fill_night(30))
        (table,) = await discord.wait_until(lambda: list(night.tables.values()))
        await discord.wait_until(lambda: night.statistics.graded_count >= 12)

        screen = (await erased.run_slash_command(erased.dm, "privacy")).message
        for label in ("Delete my data", "Delete for good"):
            await click_label(erased, screen, label)
        await discord.wait_until(lambda: erased.user.name not in table.board.body)
        await night.host.click_unchecked(table.board, trivia_routes.STOP(table.game_id))
        results = await night.host.wait_for_message(
            night.channel, lambda message: "Tournament results" in message.body
        )
        tasks.cancel()
    assert [user for user in night.users if user.user.name in results.body] == others
