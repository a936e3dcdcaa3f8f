import asyncio
import os
import random
import stat
import time

import pytest

from bot.backup import file_format
from bot.backup.carryover import MAX_IDS_PER_SECOND, MIN_SKIPPED_IDS
from bot.backup.operations import create_backup, restore_backup
from bot.core.errors import OperatorError
from bot.database.tables import load_metadata
from bot.database.tables.games import game_events, game_static_data, games
from bot.database.tables.preferences import user_settings
from bot.database.tables.questions import uploads
from bot.repositories.erasure_log import create_database_id, log_erasure
from bot.repositories.outbox import load_pending_jobs
from tests.integration.cli_helpers import BallotDriver, run_cli, run_failing_cli
from tests.integration.database_helpers import (
    build_sample_row,
    execute_statements,
    open_database,
    read_all_rows,
)

DIALECT_PAIRS = [
    ("sqlite", "sqlite"),
    ("sqlite", "postgresql"),
    ("postgresql", "sqlite"),
]


async def insert_sample_rows(url):
    async with open_database(url) as database, database.begin_transaction() as connection:
        for table in load_metadata().sorted_tables:
            await connection.execute(table.insert(), build_sample_row(table))
    async with open_database(url) as database:
        await create_database_id(database)


async def add_row(url, table, **values):
    async with open_database(url) as database, database.begin_transaction() as connection:
        insert = table.insert().returning(*table.primary_key)
        return await connection.scalar(insert, build_sample_row(table) | values)


async def add_game(url):
    return await add_row(url, games)


async def log_user_erasure(url, user_id):
    async with open_database(url) as database, database.begin_transaction() as connection:
        await log_erasure(database, connection, user_id, time.time())


async def list_users_to_erase(url):
    async with open_database(url) as database:
        return sorted(job.payload["user_id"] for job in await load_pending_jobs(database))


@pytest.fixture
async def backup(url, tmp_path):
    await insert_sample_rows(url)
    await create_backup(url, path := tmp_path / "backup.jsonl")
    return path


@pytest.mark.parametrize("dialects", DIALECT_PAIRS, ids="-to-".join)
async def test_restore_copies_every_table_and_does_not_reuse_ids(
    database_factory, dialects, tmp_path
):
    source, target = map(database_factory, dialects)
    await insert_sample_rows(source)
    await execute_statements(source, f"DELETE FROM games WHERE id = {await add_game(source)}")
    row_count = await create_backup(source, path := tmp_path / "backup.jsonl.gz")
    assert (await restore_backup(target, path)).row_count == row_count
    assert row_count == len(load_metadata().tables) + 1
    await execute_statements(source, "DELETE FROM bot_metadata WHERE name = 'database_id'")
    assert await read_all_rows(target) == await read_all_rows(source)
    assert await add_game(target) > 2 + MIN_SKIPPED_IDS
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


async def test_backup_and_restore_overwrite_only_on_request(url, backup):
    rows_at_backup = await read_all_rows(url)
    assert await add_game(url) == 2
    current_rows, backup_bytes = await read_all_rows(url), backup.read_bytes()
    with pytest.raises(OperatorError, match="already holds data"):
        await restore_backup(url, backup)
    with pytest.raises(OperatorError, match="exists"):
        await create_backup(url, backup)
    assert (await read_all_rows(url), backup.read_bytes()) == (current_rows, backup_bytes)

    await restore_backup(url, backup, overwrite=True)
    assert await read_all_rows(url) == rows_at_backup
    assert await add_game(url) == 3


@pytest.mark.parametrize("age_days", [-1, 0, 1, 100_000])
async def test_restore_into_new_database_skips_ids_by_backup_age(
    url, database_factory, backup, monkeypatch, age_days
):
    now = time.time() + age_days * 86_400
    monkeypatch.setattr(time, "time", lambda: now)
    target = database_factory(url.partition("+")[0])
    assert not (await restore_backup(target, backup)).is_same_database
    expected = min(MIN_SKIPPED_IDS + max(age_days, 0) * 86_400 * MAX_IDS_PER_SECOND, 2**30)
    for table in (games, uploads):
        values = {"pack_id": None} if table is uploads else {}
        assert await add_row(target, table, **values) == pytest.approx(expected, abs=300)


async def test_restore_reapplies_only_erasures_after_the_backup(url, tmp_path):
    returned, erased, erased_twice, absent, kept = range(1, 6)
    async with open_database(url) as database:
        await create_database_id(database)
    for user_id in (returned, erased_twice):
        await log_user_erasure(url, user_id)
    for user_id in (returned, erased, erased_twice, kept):
        await add_row(url, user_settings, user_id=user_id)
    await create_backup(url, path := tmp_path / "backup")
    for user_id in (erased, erased_twice, absent):
        await log_user_erasure(url, user_id)

    for _repetition in range(2):
        result = await restore_backup(url, path, overwrite=True)
        assert (result.erased_user_count, result.is_same_database) == (2, True)
        assert await list_users_to_erase(url) == [erased, erased_twice]


async def test_restore_over_replacement_database_reapplies_its_erasures_and_warns(
    url, database_factory, tmp_path
):
    source = database_factory("sqlite")
    async with open_database(source) as database:
        await create_database_id(database)
    await add_row(source, user_settings, user_id=7)
    await create_backup(source, path := tmp_path / "backup")
    await restore_backup(url, path)
    async with open_database(url) as database:
        await create_database_id(database)
    await log_user_erasure(url, 7)
    result = await restore_backup(url, path, overwrite=True)
    assert (result.erased_user_count, result.is_same_database) == (1, False)


async def test_backup_rows_of_mixed_sizes_cross_batches(url, tmp_path, monkeypatch):
    monkeypatch.setattr(file_format, "_MAX_BATCH_BYTES", 1000)
    await insert_sample_rows(url)
    rng = random.Random(0)
    for size in (0, 1, 300, 5000, 2, 999):
        game_id = await add_game(url)
        await add_row(url, game_static_data, game_id=game_id, digests=rng.randbytes(size))
        for version in (3, 2):
            await add_row(url, game_events, game_id=game_id, version=version, data="é" * 200)
    expected = await read_all_rows(url)
    await create_backup(url, path := tmp_path / "backup.gz")
    await restore_backup(url, path, overwrite=True)
    assert await read_all_rows(url) == expected


def raise_disk_full(*_arguments, **_options):
    raise OSError(28, "No space left on device")


async def test_backup_without_hard_links_is_complete_and_private(url, backup, monkeypatch):
    monkeypatch.setattr(os, "link", raise_disk_full)
    row_count = await create_backup(url, backup, overwrite=True)
    assert (await restore_backup(url, backup, overwrite=True)).row_count == row_count
    assert list(backup.parent.iterdir()) == [backup]
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600


@pytest.mark.parametrize("function", ["os.fsync", "os.replace"])
async def test_backup_write_failure_keeps_previous_file_only(url, backup, monkeypatch, function):
    expected = backup.read_bytes()
    monkeypatch.setattr(function, raise_disk_full)
    with pytest.raises(OperatorError, match="No space left"):
        await create_backup(url, backup, overwrite=True)
    assert (list(backup.parent.iterdir()), backup.read_bytes()) == ([backup], expected)


async def test_restoring_corrupt_backup_changes_nothing(url, backup):
    original, before = backup.read_bytes(), await read_all_rows(url)
    lines, rng = original.splitlines(keepends=True), random.Random(0)
    game_index = next(index for index, line in enumerate(lines) if b'"table":"games"' in line) + 1
    corrupt_contents = [
        b"",
        b"SQLite format 3\0\xff",
        original + original,
        original.replace(b'"revision":"', b'"revision":"9'),
        original.replace(b'"table":"seats"', b'"table":"chairs"'),
        *(
            b"".join(
                [
                    *lines[:game_index],
                    lines[game_index].replace(b"[1,", start),
                    *lines[game_index + 1 :],
                ]
            )
            for start in (b"[2,", b'["one",', b"[1" + b"0" * 30 + b",")
        ),
        *(original[: rng.randrange(len(original) - 1)] for _ in range(3)),
        *(
            b"".join(lines[:index] + lines[index + 1 :])
            for index in rng.sample(range(len(lines)), 3)
        ),
    ]
    for content in corrupt_contents:
        backup.write_bytes(content)
        with pytest.raises(OperatorError, match="Nothing was changed") as error:
            await restore_backup(url, backup, overwrite=True)
        assert "Şah" not in str(error.value)
    assert await read_all_rows(url) == before


async def test_backup_is_consistent_snapshot_under_concurrent_writes(
    url, database_factory, tmp_path
):
    async def insert_games_during_backup(database):
        while not backup_task.done():
            async with database.begin_transaction() as connection:
                game_id = await connection.scalar(
                    games.insert().returning(games.c.id), build_sample_row(games)
                )
                await connection.execute(
                    game_events.insert(), build_sample_row(game_events) | {"game_id": game_id}
                )

    async with open_database(url) as database:
        backup_task = asyncio.create_task(create_backup(url, tmp_path / "backup"))
        await insert_games_during_backup(database)
    await backup_task
    await restore_backup(target := database_factory("sqlite"), tmp_path / "backup")
    restored_rows = await read_all_rows(target)
    assert (
        len(restored_rows["games"])
        == len(restored_rows["game_events"])
        < len((await read_all_rows(url))["games"])
    )


@pytest.mark.parametrize("dialect", ["sqlite", "postgresql"])
async def test_restored_active_game_continues(discord, bot_factory, database_factory, dialect):
    old_bot, restored_bot = bot_factory(), bot_factory(DATABASE_URL=database_factory(dialect))
    await old_bot.start()
    driver = await BallotDriver.start_game(discord, discord.add_guild())
    await driver.click_button(driver.board, "vote")
    assert (await run_cli(old_bot, "backup")).returncode == 0
    (file,) = old_bot.directory.glob("singularity-*.jsonl.gz")
    assert "Stop that one first" in await run_failing_cli(old_bot, "restore", file, "--overwrite")
    old_bot.kill()

    assert (await run_cli(restored_bot, "restore", file)).returncode == 0
    await restored_bot.start()
    await driver.click_button(driver.board, "vote")
    await driver.click_button(driver.dm, "hurry")
    await driver.wait_for_text("Turn 2, 2 votes")
