import asyncio

import pytest
from sqlalchemy import event, select
from sqlalchemy.exc import IntegrityError

from bot.database.tables.preferences import bot_metadata
from bot.repositories.games import MessageLocation
from bot.repositories.outbox import OutboxJob, load_pending_jobs
from bot.ui.components import build_text_screen

QUIET_CHANNEL_ID = 9999


async def post_until_quiet_channel(connected_bot, monkeypatch, targets, *, has_game=True):
    """Run a posting job for each (guild ID, channel ID), of which only the last can finish.

    Return the channel IDs of the requests that were made before it did.
    """
    bot, channel_ids, finished = connected_bot.bot, [], asyncio.Event()

    async def send_message(channel_id, _screen, _key):
        if channel_id == QUIET_CHANNEL_ID:
            finished.set()
        elif not finished.is_set():
            channel_ids.append(channel_id)
            await asyncio.Event().wait()

    async def post_message(job):
        await bot.message_sender.send_message(job.payload["to"], build_text_screen("Hi"), job.key)

    monkeypatch.setattr(bot.rest_client, "send_message", send_message)
    bot.outbox.register_handler("post", post_message)
    bot.outbox.schedule_jobs(
        OutboxJob(str(index), "post", index if has_game else None, guild_id, 0, {"to": channel_id})
        for index, (guild_id, channel_id) in enumerate(targets)
    )
    async with asyncio.timeout(30):
        await finished.wait()
    return channel_ids


async def test_backlog_in_one_channel_delays_no_other_channel(connected_bot, monkeypatch):
    targets = [(1, 10)] * 55 + [(1, QUIET_CHANNEL_ID)]
    assert await post_until_quiet_channel(connected_bot, monkeypatch, targets) == [10]


async def test_backlog_in_all_channels_of_a_guild_delays_no_other(connected_bot, monkeypatch):
    targets = [(1, index) for index in range(55)] + [(2, QUIET_CHANNEL_ID)]
    assert len(await post_until_quiet_channel(connected_bot, monkeypatch, targets)) <= 32


async def test_blocked_job_without_a_game_delays_no_other_guild(connected_bot, monkeypatch):
    targets = [(1, 10), (2, QUIET_CHANNEL_ID)]
    assert await post_until_quiet_channel(connected_bot, monkeypatch, targets, has_game=False) == [
        10
    ]


def record_commits(database, commits):
    """Append to `commits` for each commit of `database`."""
    event.listen(database.engine.sync_engine, "commit", commits.append)
    if database.is_sqlite:
        commit_statements = database.commit_statements

        async def commit_and_record(batches):
            await commit_statements(batches)
            commits.append(batches)

        database.commit_statements = commit_and_record


async def test_job_completions_share_commits(runtime, server):
    commits, bot = [], server.bot
    jobs = [OutboxJob(str(index), "noop", None, index, server.now + 5, {}) for index in range(100)]

    async def enqueue_jobs():
        await asyncio.gather(*map(bot.outbox.enqueue_job, jobs))

    async def do_nothing(_job):
        pass

    bot.outbox.register_handler("noop", do_nothing)
    record_commits(bot.database, commits)
    await server.run_coroutine(enqueue_jobs())
    assert len(await server.run_coroutine(load_pending_jobs(bot.database))) == 100
    await server.advance_time(6)
    assert not await server.run_coroutine(load_pending_jobs(bot.database))
    assert 0 < len(commits) <= 5


def insert_name(name):
    return lambda connection: connection.execute(bot_metadata.insert(), {"name": name, "value": ""})


async def test_job_writes_and_message_locations_share_commits(runtime, server):
    commits, bot, game = [], server.bot, await runtime.create_game()
    if not bot.database.is_sqlite:
        pytest.skip("PostgreSQL's server groups commits")
    jobs = [OutboxJob(str(index), "save", None, index, server.now + 5, {}) for index in range(96)]

    async def enqueue_jobs():
        await asyncio.gather(*map(bot.outbox.enqueue_job, jobs))

    async def save_rows(job):
        await bot.game_repository.save_location(game.id, job.key, MessageLocation(1, 2))
        await bot.outbox.complete_in_transaction(job, insert_name(job.key))

    bot.outbox.register_handler("save", save_rows)
    await server.run_coroutine(enqueue_jobs())
    record_commits(bot.database, commits)
    await server.advance_time(6)
    assert not await server.run_coroutine(load_pending_jobs(bot.database))
    assert 0 < len(commits) <= 2 * len(jobs) / 8


async def test_commit_grouped_with_a_failing_write_commits_the_others(server):
    database = server.bot.database

    async def write_and_read():
        results = await asyncio.gather(
            *(database.commit_grouped(insert_name(name)) for name in ("a", None, "b")),
            return_exceptions=True,
        )
        async with database.open_connection() as connection:
            return results, set(await connection.scalars(select(bot_metadata.c.name)))

    results, names = await server.run_coroutine(write_and_read())
    assert list(map(type, results)) == [type(None), IntegrityError, type(None)]
    assert names >= {"a", "b"}
