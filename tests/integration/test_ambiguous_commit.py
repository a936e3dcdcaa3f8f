"""A commit that succeeds although the connection fails before confirming it."""

from contextlib import asynccontextmanager

import pytest

from bot.database.connection import DatabaseUnavailableError
from bot.repositories.games import Participant
from tests.integration.sample_game import DISTANT_FUTURE_SECONDS, BallotCog, BallotState, Hurry


@pytest.fixture
def game_factory(server):
    adapter = BallotCog(server.bot).adapter
    location = {"guild_id": server.guild.id, "channel_id": server.channel.id, "language": "en"}

    def create_game(first_turn_seconds):
        state = BallotState(
            seed=0, seconds=DISTANT_FUTURE_SECONDS, ends=server.now + first_turn_seconds
        )
        return server.bot.game_service.create_game(
            adapter, state, creator=Participant(1, "Ann", "en"), **location
        )

    return create_game


async def list_posts_after_ambiguous_commit(server, coroutine):
    database = server.bot.database

    @asynccontextmanager
    async def commit_then_raise():
        del database.begin_transaction, database.commit_statements
        async with database.begin_transaction() as connection:
            yield connection
        raise DatabaseUnavailableError("connection reset")

    async def commit_statements_then_raise(batches):
        del database.begin_transaction, database.commit_statements
        await database.commit_statements(batches)
        raise DatabaseUnavailableError("connection reset")

    database.begin_transaction = commit_then_raise
    database.commit_statements = commit_statements_then_raise
    with pytest.raises(DatabaseUnavailableError):
        await server.run_coroutine(coroutine)
    await server.advance_time(10)
    await server.advance_time(10)
    posts = [call.json for call in server.requests if call.path.endswith("/messages")]
    return sorted(post["components"][0]["content"] for post in posts)


async def test_ambiguous_commit_of_command_schedules_deadline_and_jobs(server, game_factory):
    game = await server.run_coroutine(game_factory(DISTANT_FUTURE_SECONDS))
    posts = await list_posts_after_ambiguous_commit(
        server, server.bot.game_service.apply_command(game, Hurry())
    )
    assert posts == ["Digest 1", "Hurried 1", "Reminder 1"]


async def test_ambiguous_commit_of_new_game_schedules_it(server, game_factory):
    assert await list_posts_after_ambiguous_commit(server, game_factory(5)) == [
        "Digest 1",
        "Reminder 1",
    ]
