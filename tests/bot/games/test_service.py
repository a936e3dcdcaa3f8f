import asyncio

import pytest
from sqlalchemy import delete, update

from bot.core.errors import GameNotFoundError
from bot.database.connection import DatabaseUnavailableError
from bot.database.tables.games import game_events, games
from bot.games.service import CommandRejectedError
from bot.repositories.events import build_event_rows
from bot.repositories.game_writer import GameWriter
from tests.bot.counter_game import ADD, Add, Added


async def test_concurrent_commands_apply_once_and_survive_restart(runtime, server):
    counter_games = [await runtime.create_game() for _ in range(3)]

    async def apply_concurrently():
        coroutines = (
            server.bot.game_service.apply_command(game, Add(amount=n))
            for n in range(20)
            for game in counter_games
        )
        await asyncio.gather(*coroutines)

    await server.run_coroutine(apply_concurrently())
    await server.restart_bot()
    for game in counter_games:
        assert (await runtime.get_game(game)).state.total == sum(range(20))
        events = await server.run_coroutine(server.bot.game_repository.load_events(game.id, Added))
        assert [event.amount for event in events] == list(range(20))


async def test_rejected_command_rolls_back_partial_changes(runtime):
    game = await runtime.create_game()
    with pytest.raises(CommandRejectedError, match="Refused: negative"):
        await runtime.add_amount(game, -5)
    assert (game.state.total, game.version) == (0, 1)


async def test_failed_write_does_not_affect_other_games_in_batch(runtime, server):
    counter_games = [await runtime.create_game() for _ in range(3)]

    async def raise_error(_connection):
        raise ValueError

    def add_one(transaction):
        transaction.apply_command(Add())
        if transaction.game is counter_games[1]:
            transaction.add_write(raise_error)

    async def run_concurrently():
        changes = (server.bot.game_service.run_transaction(game, add_one) for game in counter_games)
        await asyncio.gather(*changes, return_exceptions=True)

    await server.run_coroutine(run_concurrently())
    assert [game.state.total for game in counter_games] == [1, 0, 1]
    await server.restart_bot()
    assert [(await runtime.get_game(game)).state.total for game in counter_games] == [1, 0, 1]


async def test_version_conflict_reapplies_command_to_stored_state(runtime):
    game = await runtime.create_game()
    newer_state_json = game.state.model_copy(update={"total": 10}).model_dump_json()
    await runtime.execute_write(game_events.insert().values(build_event_rows(game.id, 2, 0, [])))
    await runtime.execute_write(update(games).values(version=2, state=newer_state_json))
    await runtime.add_amount(game)
    assert (game.state.total, game.version) == (11, 3)


async def test_ambiguous_commit_is_not_overwritten(runtime, monkeypatch):
    game, original_save = await runtime.create_game(), GameWriter.commit_write

    async def save_then_raise(writer, game_write):
        monkeypatch.setattr(GameWriter, "commit_write", original_save)
        await original_save(writer, game_write)
        raise DatabaseUnavailableError

    monkeypatch.setattr(GameWriter, "commit_write", save_then_raise)
    with pytest.raises(DatabaseUnavailableError):
        await runtime.add_amount(game, 10)
    await runtime.add_amount(game)
    assert game.state.total == 11


async def test_unsaved_command_is_neither_shown_nor_applied(runtime, server):
    game = await runtime.create_game()
    board = await runtime.post_board(game)
    runtime.is_database_down = True
    assert "may not count" in (await server.moderator.click_button("Add")).text
    await server.advance_time(5)
    assert "Total 0" in board.text
    runtime.is_database_down = False
    await server.moderator.click_button("Add")
    assert "Total 1" in board.text


async def test_command_on_deleted_game_raises_not_found(runtime):
    game = await runtime.create_game()
    await runtime.execute_write(delete(games))
    with pytest.raises(GameNotFoundError):
        await runtime.add_amount(game)


async def test_game_is_not_found_from_another_guild(runtime, server):
    game, other_guild = await runtime.create_game(), server.add_guild("Elsewhere")
    other_game = await server.run_coroutine(
        runtime.cog.create_game(other_guild.guild.id, other_guild.channel.id)
    )
    board = await runtime.post_board(game)
    reply = await server.moderator.send_raw_interaction(ADD(other_game.id, 1), on=board)
    assert "no longer exists" in reply.text
    assert other_game.state.total == 0


async def test_corrupt_state_stops_only_its_game_and_is_not_logged(runtime, server, caplog):
    corrupt_game, valid_game = (
        await runtime.create_game(timed=True),
        await runtime.create_game(timed=True),
    )
    board = await runtime.post_board(corrupt_game)
    await runtime.execute_write(
        update(games).where(games.c.id == corrupt_game.id).values(state='{"secret')
    )
    with server.expect_error("damaged"):
        await server.restart_bot()
        response = await server.moderator.click_button("Add", on=board)
    assert "cannot be read" in response.text
    assert "secret" not in response.text
    await server.advance_time(21)
    assert (await runtime.get_game(valid_game)).state.clock == "RT"
    assert "secret" not in caplog.text
