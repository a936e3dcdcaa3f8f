import gzip
import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import BigInteger, update

from bot.backup.operations import create_backup, restore_backup
from bot.database.connection import DatabaseUnavailableError, _configure_sqlite
from bot.database.tables import load_metadata
from bot.database.tables.games import games
from bot.privacy import export
from bot.ratings.recorder import RECORD_RESULT_JOB
from bot.repositories import personal_data
from bot.repositories.deletion import DataDeleter
from bot.ui.components import build_text_screen
from cogs.privacy import routes
from engine.countdown.model import enums
from engine.countdown.model.commands import StartResearch
from engine.countdown.model.settings import NamedDescription
from engine.trivia.model.state import Control
from tests.cogs.daily.driver import start_attempt
from tests.harness.database_helpers import (
    create_countdown_game,
    dump_tables,
    execute_write,
    find_tables_containing,
)
from tests.harness.trivia_driver import open_lobby, play_game, start_trivia_game

NAME = "Zenobia"


async def erase_user_data(user, channel=None):
    await user.run_slash_command("privacy", channel=channel)
    await user.click_button("Delete my data")
    return await user.click_button("Delete for good")


async def export_user_data(user):
    await user.run_slash_command("privacy")
    reply = await user.click_button("Send me my data")
    assert reply.ephemeral
    return reply.files


async def raise_database_unavailable(*_arguments):
    raise DatabaseUnavailableError


async def test_erasure_removes_user_from_all_tables_and_files(server):
    zen, bo = server.add_member(NAME), server.add_member("Bo")
    finished = await start_trivia_game(server, zen, bo)
    await finished.fill_bar(bo)
    await finished.play_to_end(zen)
    question = finished.state.pool.get_question(0)
    await server.run_coroutine(
        server.bot.question_service.report_question(server.guild.id, question, zen.id)
    )
    running = await start_trivia_game(server, zen, bo)
    other_guild = server.add_guild("Elsewhere")
    lobby = await open_lobby(other_guild, other_guild.add_member(zen))
    await zen.run_slash_command("settings")
    await zen.click_button("Remind me")
    expected_tables = {"seats", "player_histories", "ratings", "user_settings", "question_reports"}
    assert await find_tables_containing(server, zen.id) == expected_tables

    assert "Your data is deleted" in (await erase_user_data(zen, channel=zen.dm)).text

    assert await find_tables_containing(server, zen.id, NAME) == set()
    if path := server.bot.database.path:
        on_disk = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
        for trace in (NAME.encode(), str(zen.id).encode(), zen.id.to_bytes(8, "big")):
            assert trace not in on_disk
        assert bo.id.to_bytes(8, "big") in on_disk
    await server.advance_time(5)
    assert running.state.get_seat(0).control is Control.HANDED_OVER
    assert not lobby.state.seats
    assert NAME not in running.board.text + lobby.board.text
    assert "Remind me" in (await zen.run_slash_command("settings")).labels
    assert "You are number **1**" in (await bo.run_slash_command("leaderboard")).text
    await running.play_to_end(bo)
    assert await find_tables_containing(server, zen.id, NAME) == set()


@pytest.mark.parametrize("restarts", [False, True])
async def test_erasure_during_backup_finishes_only_after_it(server, restarts):
    if not (path := server.bot.database.path):
        pytest.skip("Only SQLite's log is truncated")
    zen, bo = server.add_member(NAME), server.add_member("Bo")
    with closing(sqlite3.connect(path, autocommit=True)) as backup_connection:
        backup_connection.execute("BEGIN")
        backup_connection.execute("SELECT * FROM games").fetchall()
        await open_lobby(server, zen, bo)
        replies = [await erase_user_data(user) for user in (zen, bo)]
        await server.advance_time(5)
        assert all("I am deleting" in reply.text for reply in replies)
        assert await find_tables_containing(server, zen.id, bo.id, NAME) == set()
        assert NAME.encode() in path.with_name(f"{path.name}-wal").read_bytes()
        if restarts:
            await server.restart_bot()
        backup_connection.execute("ROLLBACK")
        await server.advance_time(31)
        assert path.with_name(f"{path.name}-wal").read_bytes().count(NAME.encode()) == 0
    if not restarts:
        assert all("Your data is deleted" in reply.text for reply in replies)


async def test_restore_of_older_backup_erases_user_again(server, tmp_path):
    zen, url = server.add_member(NAME), server.settings.database_url
    await play_game(server, zen, server.add_member("Bo"))
    await server.run_coroutine(create_backup(url, path := tmp_path / "backup.jsonl"))
    assert NAME.encode() in path.read_bytes()
    await erase_user_data(zen)
    await server.simulator.close_bot()
    result = await restore_backup(url, path, overwrite=True)
    assert (result.erased_user_count, result.is_same_database) == (1, True)
    await server.restart_bot()
    assert await find_tables_containing(server, zen.id, NAME) == set()
    assert [row.name for row in (await dump_tables(server))["player_histories"]] == ["Bo"]


def test_sqlite_secure_delete_is_always_enabled(tmp_path):
    with closing(sqlite3.connect(tmp_path / "any.db")) as connection:
        connection.execute("PRAGMA secure_delete = OFF")
        _configure_sqlite(connection, None)
        assert connection.execute("PRAGMA secure_delete").fetchone() == (1,)


async def test_in_flight_dm_does_not_recreate_erased_user(server):
    ada = server.add_member("Ada")
    assert await server.run_coroutine(
        server.bot.message_sender.send_dm(ada.id, build_text_screen("Your turn"), "late")
    )
    assert not await find_tables_containing(server, ada.id)


async def test_countdown_user_text_is_exported_and_erased(server):
    zen, bo = server.add_member(NAME), server.add_member("Bo")
    creator_settings = {
        "attributes": (NamedDescription(name="Zenith", description="Zenwords"),),
        "attribute_count": 1,
    }
    created_game = await create_countdown_game(
        server, zen, {bo: "Own"}, doomsday=NamedDescription(name="Zendoom"), **creator_settings
    )
    joined_game = await create_countdown_game(
        server, bo, {zen: "Zenlab", bo: "Rival"}, {zen: ("Zenergy",)}, turn_seconds=120
    )
    await server.advance_time(121)
    assert "countdown_attributes" in await find_tables_containing(server, "Zenergy")
    for seat, name in ((1, "Zenium"), (2, "Secretium")):
        design = enums.MaterialDesign(name, f"{name} shines", 1)
        await server.run_coroutine(
            server.bot.game_service.apply_command(
                joined_game, StartResearch(seat=seat, design=design)
            )
        )

    file = (await export_user_data(zen))[export.EXPORT_FILE_NAME]
    assert {text for seat in json.loads(file)["seats"] for text in seat["written"]} == {
        *("Zenith", "Zenwords", "Zendoom", "Zenlab", "Zenium", "Zenium shines", "Zenergy")
    }
    assert json.loads(file)["seats"][-1]["project"]["secret"]["queue"]
    assert b"Secretium" not in file

    await erase_user_data(zen)
    await server.advance_time(1)
    assert await find_tables_containing(server, zen.id, "Zen", "zenith", "zenergy") == set()
    assert joined_game.state.board.projects[1].control is enums.Control.COMPUTER
    assert created_game.state.board.projects[1].name == "Own"


async def test_erasure_requires_own_confirmation(server):
    zen, bo = server.add_member(NAME), server.add_member("Bo")
    await open_lobby(server, zen, bo)
    screen = await zen.run_slash_command("privacy")
    assert "1 unfinished game" in (await zen.click_button("Delete my data")).text
    await zen.click_button("Keep my data")
    assert "out of date" in (await zen.send_raw_interaction(routes.ERASE(bo.id), on=screen)).text
    assert len((await dump_tables(server))["seats"]) == 3


async def test_erasure_confirmation_counts_only_playing_seats(server):
    zen, bo = server.add_member(NAME, moderator=True), server.add_member("Bo")
    await zen.run_slash_command("tournament create")
    await zen.click_button("Announce it")
    await start_attempt(zen)
    created_games = await server.run_coroutine(
        server.bot.game_repository.list_active_games(user_id=zen.id)
    )
    assert {game.kind for game in created_games} >= {"tournament", "daily"}
    await zen.run_slash_command("privacy")
    assert "unfinished" not in (await zen.click_button("Delete my data")).text
    await open_lobby(server, bo, zen)
    await zen.run_slash_command("privacy")
    assert "1 unfinished game" in (await zen.click_button("Delete my data")).text


async def test_interrupted_erasure_finishes_after_restart(server, monkeypatch):
    zen = server.add_member(NAME)
    await play_game(server, zen, server.add_member("Bo"))
    with monkeypatch.context() as patch:
        patch.setattr(DataDeleter, "delete_user", raise_database_unavailable)
        assert "I am deleting" in (await erase_user_data(zen)).text
        assert await find_tables_containing(server, zen.id) == {"player_histories", "outbox_jobs"}
    await server.restart_bot()
    assert await find_tables_containing(server, zen.id, NAME) == set()


async def test_pending_rating_job_does_not_recreate_erased_user(server):
    zen, bo = server.add_member(NAME), server.add_member("Bo")
    server.bot.outbox.register_handler(RECORD_RESULT_JOB, raise_database_unavailable)
    await play_game(server, zen, bo)
    await erase_user_data(zen)
    await server.restart_bot()
    assert [row.name for row in (await dump_tables(server))["player_histories"]] == ["Bo"]


async def test_erasure_from_corrupt_game_completes_after_repair(server):
    zen = server.add_member(NAME)
    driver = await open_lobby(server, zen)
    valid_state_json = driver.game.state_json
    await execute_write(server, update(games).values(state="{", ended_at=server.now))
    await server.restart_bot()

    assert (
        json.loads((await export_user_data(zen))[export.EXPORT_FILE_NAME])["seats"][0]["name"]
        == NAME
    )
    assert "Your data is deleted" in (await erase_user_data(zen)).text
    assert await find_tables_containing(server, zen.id, NAME) == set()
    await server.advance_time(days=2)
    await execute_write(server, update(games).values(state=valid_state_json))
    await server.advance_time(days=1)
    assert json.loads((await dump_tables(server))["games"][0].state)["seats"] == []


async def test_export_contains_only_own_data(server, monkeypatch):
    zen, bo = server.add_member(NAME), server.add_member("Bo")
    await play_game(server, zen, bo)
    file = (await export_user_data(zen))[export.EXPORT_FILE_NAME]
    data = json.loads(file)

    assert data["careers"][0]["career"]["deeds"]["answers"] == [7, 7]
    (seat,) = data["seats"]
    assert (seat["user_id"], seat["kind"]) == (str(zen.id), "trivia")
    assert [event["right"] for event in seat["events"] if event["event"] == "Answered"] == [
        True
    ] * 7
    assert str(bo.id).encode() not in file

    monkeypatch.setattr(export, "MAX_UNCOMPRESSED_BYTES", 100)
    compressed = (await export_user_data(zen))[f"{export.EXPORT_FILE_NAME}.gz"]
    assert json.loads(gzip.decompress(compressed))["seats"] == data["seats"]


async def test_export_of_several_batches_loads_no_trivia_pool_and_caches_no_game(
    server, monkeypatch
):
    zen, bo = server.add_member(NAME), server.add_member("Bo")
    await play_game(server, zen, bo)
    await open_lobby(server, zen, bo)
    expected = json.loads((await export_user_data(zen))[export.EXPORT_FILE_NAME])["seats"]
    monkeypatch.setattr(export, "_SEATS_PER_QUERY", 1)
    monkeypatch.setattr(personal_data, "load_static_data", raise_database_unavailable)
    await server.restart_bot()

    seats = json.loads((await export_user_data(zen))[export.EXPORT_FILE_NAME])["seats"]
    assert seats == expected
    assert len({seat["game_id"] for seat in seats}) == 2
    assert server.bot.game_service.cache.get_cached(seats[0]["game_id"]) is None


def test_every_table_has_known_id_columns_and_primary_key():
    """Erasure would miss a user ID column with another name, and batching needs a key."""
    for table in load_metadata().tables.values():
        id_columns = {column.name for column in table.c if isinstance(column.type, BigInteger)}
        assert id_columns <= {
            "user_id",
            "guild_id",
            "channel_id",
            "thread_id",
            "message_id",
            "role_id",
        }, table.name
        assert table.primary_key.columns, table.name
