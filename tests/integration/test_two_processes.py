"""Two real processes on one PostgreSQL server. DMs reach shard 0, and the game is on shard 1."""

import asyncio
import os
import signal
import sys

import pytest

from benchmarks.fake_discord.messages import MessageInput
from benchmarks.fake_discord.models import COMPONENTS_V2
from cogs.countdown import routes
from tests.integration.cli_helpers import BallotDriver, run_failing_cli

DM_BODY = {"components": [{"type": 10, "content": "A reminder"}]}


@pytest.fixture
def shard_bot_factory(postgres, bot_factory):
    url = postgres.create_database()
    return lambda ids, count=2: bot_factory(DATABASE_URL=url, SHARD_COUNT=str(count), SHARD_IDS=ids)


@pytest.fixture
async def bot_pair(shard_bot_factory):
    first, second = shard_bot_factory("0"), shard_bot_factory("1")
    await asyncio.gather(first.start(shard_count=2), second.start(shard_count=2))
    yield first, second
    assert "Traceback" not in first.log + second.log


@pytest.fixture
def guild(discord):
    discord.add_guild()
    return discord.add_guild()


async def test_dm_interaction_reaches_process_that_owns_game(discord, postgres, guild, bot_pair):
    _first, owner = bot_pair
    driver = await BallotDriver.start_game(discord, guild)
    assert await driver.click_button(driver.dm, "vote") == "Counted"
    await driver.wait_for_text("Turn 1, 1 votes")
    await asyncio.gather(
        *(driver.click_button(message, "vote") for message in [driver.dm, driver.board] * 3)
    )
    await driver.wait_for_text("Turn 1, 7 votes")
    await driver.click_button(driver.dm, "hurry")
    await driver.wait_for_text("Reminder 1")

    assert await driver.click_button(driver.board, "ballot.language") == "It was None"
    assert await driver.click_button(driver.dm, "ballot.language:es") == "It was None"
    await _click_board_until(driver, "ballot.language", "It was es")

    # The owner is suspended until PostgreSQL has restarted, so it misses the notification.
    os.kill(owner.pid, signal.SIGSTOP)
    await postgres.simulate_crash()
    await postgres.start_server()
    assert await driver.click_button(driver.dm, "hurry") == "Counted"
    assert await driver.click_button(driver.dm, "ballot.language:tr") == "It was es"
    os.kill(owner.pid, signal.SIGCONT)
    await driver.wait_for_text("Reminder 2")
    await driver.wait_for_text("Turn 3, 7 votes")
    assert await driver.click_button(driver.board, "ballot.language") == "It was tr"
    kinds = ("Hurried", "Digest", "Reminder")
    assert driver.post_counts == {f"{kind} {turn}": 1 for kind in kinds for turn in (1, 2)}

    assert await driver.click_button(driver.board, "ballot.running") == "Running 1"
    await driver.click_button(driver.dm, "ballot.delete:1")
    await _click_board_until(driver, "ballot.running", "Running 0")


async def _click_board_until(driver, custom_id, expected):
    async with asyncio.timeout(30):
        while await driver.click_button(driver.board, custom_id) != expected:
            pass


async def test_kill_and_postgresql_restart_lose_and_duplicate_nothing(
    discord, postgres, guild, bot_pair, shard_bot_factory
):
    _first, owner = bot_pair
    driver = await BallotDriver.start_game(discord, guild, seconds=2.5)
    responses, done = [], asyncio.Event()

    async def vote_until_done(message):
        while not done.is_set():
            responses.append(await driver.click_button(message, "vote"))
            await asyncio.sleep(0.05)

    voters = asyncio.gather(vote_until_done(driver.dm), vote_until_done(driver.board))
    await driver.wait_for_text("Digest 1")
    await owner.restart()
    await driver.wait_for_text("Digest 2")
    await postgres.simulate_crash()
    await discord.wait_until(lambda: any("cannot save" in str(response) for response in responses))
    await postgres.start_server()
    next_turn = len(driver.post_counts) // 2 + 2
    await driver.wait_for_text(f"Reminder {next_turn}")
    done.set()
    await voters

    await discord.wait_until(lambda: _parse_vote_count(driver) >= responses.count("Counted"))
    # A vote that was being saved during a crash may count without a confirmation.
    assert _parse_vote_count(driver) <= responses.count("Counted") + 3
    posts = driver.post_counts
    assert set(posts.values()) == {1}
    turns = range(1, next_turn + 1)
    assert set(posts) >= {f"{kind} {turn}" for kind in ("Digest", "Reminder") for turn in turns}
    assert "already runs shard 1" in await run_failing_cli(shard_bot_factory("1"), "run")


def _parse_vote_count(driver):
    return int(driver.board.text.split()[2])


async def test_countdown_turn_can_be_played_from_dm(discord, guild, shard_bot_factory):
    first, second = shard_bot_factory("0"), shard_bot_factory("1")
    first.command = second.command = [sys.executable, "-m", "bot", "run"]
    await asyncio.gather(first.start(shard_count=2), second.start(shard_count=2))
    channel, ann = discord.add_channel(guild), discord.add_user("Ann", guild)
    await ann.click_unchecked(ann.send_message(channel, "A button"), routes.START_PRACTICE())
    dashboard = await ann.wait_for_message(channel, lambda message: "Turn 1" in message.text)
    (ready,) = (name for name in dashboard.enabled_components if name.startswith(routes.READY.name))

    dm_message = discord.messages.create_message(
        ann.dm, discord.bot, MessageInput({"flags": COMPONENTS_V2, **DM_BODY})
    )
    await ann.click_unchecked(dm_message, ready)
    await ann.wait_for_message(ann.dm, lambda message: "Turn 2" in message.text)
    await ann.run_slash_command(channel, "countdown play")
    await ann.wait_for_message(channel, lambda message: "Turn 2" in message.text)
    assert "Traceback" not in first.log + second.log


async def test_process_exits_if_its_shard_was_taken_during_outage(
    discord, postgres, shard_bot_factory
):
    first, second = shard_bot_factory("0"), shard_bot_factory("0")
    await first.start()
    os.kill(first.pid, signal.SIGSTOP)
    await postgres.simulate_crash()
    await postgres.start_server()
    await second.start()
    os.kill(first.pid, signal.SIGCONT)
    await discord.wait_until(lambda: not first.is_running)
    assert f"(singularity {second.pid} on " in first.log
    assert "Traceback" not in first.log
    assert second.is_running
