"""Compares the first release's rows with the same rows after migration, without a running bot."""

import gzip
import json
from collections import Counter

import pytest
from sqlalchemy import select

from bot.backup.operations import create_backup, restore_backup
from bot.database.tables import load_metadata
from bot.privacy.export import export_user_data
from bot.repositories.static_data import load_static_data
from cogs.trivia.thread_renaming import RENAME_THREAD_JOB
from engine.trivia.model.question_pool import QuestionPool
from tests.compatibility.documents import (
    COLUMN_MODELS,
    STATE_MODELS,
    get_draft_models,
    get_event_models,
)
from tests.compatibility.released import DATA_DIRECTORY, create_unmigrated_database, restore_fixture
from tests.integration.database_helpers import execute_statements, open_database, read_all_rows

FIXTURES = ["mid_play", "all_tables"]
RENAMED_TABLES = {
    "careers": "player_histories",
    "errands": "outbox_jobs",
    "notes": "bot_metadata",
    "opentdb_turn": "opentdb_lease",
    "places": "message_locations",
    "players": "user_settings",
    "servers": "guild_settings",
}


async def load_rows(url):
    async with open_database(url) as database, database.open_connection() as connection:
        return {
            name: (await connection.execute(select(table).order_by(*table.primary_key))).all()
            for name, table in load_metadata().tables.items()
        }


def assert_contains(actual, expected, path):
    """Assert equality, except that objects in `actual` may have additional keys."""
    if isinstance(expected, dict):
        assert expected.keys() <= actual.keys(), path
        for key, value in expected.items():
            assert_contains(actual[key], value, f"{path}.{key}")
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_contains(actual_item, expected_item, f"{path}[]")
    else:
        assert actual == expected, path


async def test_migration_keeps_every_row_and_event(database_url):
    await create_unmigrated_database(database_url, "all_tables")
    before = await read_all_rows(database_url)
    after = await load_rows(database_url)
    del before["schema_version"]
    after["outbox_jobs"] = [row for row in after["outbox_jobs"] if row.kind != RENAME_THREAD_JOB]
    assert len(before) == 25
    assert all(before.values())

    moves = sorted(before.pop("moves"))
    pools = before.pop("kits")
    async with open_database(database_url) as database, database.open_connection() as connection:
        for game_id, pool_json in pools:
            pool = (await load_static_data(connection, game_id)).to_static_data(QuestionPool)
            assert_contains(json.loads(pool.model_dump_json()), json.loads(pool_json), "pool")
    questions = [json.dumps(q) for _id, pool in pools for q in json.loads(pool)["questions"]]
    assert len(after["static_data_fragments"]) == len(set(questions)) < len(questions)
    for name, rows in before.items():
        column_count = len(next(iter(rows)))
        assert {row[:column_count] for row in after[RENAMED_TABLES.get(name, name)]} == rows, name
    events = after["game_events"]
    assert [
        (row.game_id, row.version, row.created_at) for row in events if not row.event_index
    ] == [move[:3] for move in moves]
    assert [
        (row.game_id, row.version, row.type_name, row.seat, json.loads(row.data))
        for row in events
        if row.type_name
    ] == [
        (game_id, version, name, data.get("seat"), data)
        for game_id, version, _at, events_json in moves
        for name, data in json.loads(events_json)
    ]
    assert len({row.kind for row in after["outbox_jobs"]}) == 13
    assert [row.id for row in after["games"] if row.is_practice] == [3]


async def test_migration_keeps_corrupt_events_and_crosses_batches(database_url):
    await create_unmigrated_database(database_url, "mid_play")
    values = ", ".join(f"(1, {version}, 0, '[[\"Left')" for version in range(1000, 5500))
    await execute_statements(database_url, f"INSERT INTO moves VALUES {values}")
    rows = (await load_rows(database_url))["game_events"]
    assert Counter((row.type_name, row.data) for row in rows)[None, '[["Left'] == 4500


@pytest.mark.parametrize("corrupt_json", ['{"questions":[{"id', "[]", '{"questions":[1]}'])
async def test_migration_corrupt_pool_is_preserved(database_url, corrupt_json):
    await create_unmigrated_database(database_url, "mid_play")
    await execute_statements(database_url, f"UPDATE kits SET kit = '{corrupt_json}'")
    rows = (await load_rows(database_url))["game_static_data"]
    assert {(row.data, row.digests) for row in rows} == {(corrupt_json, None)}


async def test_backup_of_unmigrated_database_restores_the_same_rows(database_url, tmp_path):
    await create_unmigrated_database(database_url, "all_tables")
    await create_backup(database_url, tmp_path / "backup.jsonl")
    expected = await load_rows(database_url)
    await restore_backup(database_url, tmp_path / "backup.jsonl", overwrite=True)
    assert await load_rows(database_url) == expected


@pytest.mark.parametrize("name", FIXTURES)
async def test_old_documents_lose_no_value_when_parsed(database_url, name):
    await restore_fixture(database_url, name)
    rows, draft_models = await load_rows(database_url), get_draft_models()
    event_models = {row.id: get_event_models(row.kind) for row in rows["games"]}
    documents = [
        *((STATE_MODELS[row.kind], row.state, row) for row in rows["games"]),
        *(
            (event_models[row.game_id][row.type_name], row.data, row)
            for row in rows["game_events"]
            if row.type_name
        ),
        *(
            (draft_models[row.slot.partition(":")[0]], row.content, row)
            for row in rows["countdown_drafts"]
        ),
        *(
            (model, getattr(row, column), row)
            for (table, column), model in COLUMN_MODELS.items()
            if model is not QuestionPool  # It is compared with its questions, above.
            for row in rows[table]
        ),
    ]
    assert len(documents) > 50
    for model, document, row in documents:
        expected = json.loads(model.document_format.upgrade_json(document, row.format_version))
        actual = json.loads(model.from_stored(document, row.format_version).model_dump_json())
        assert_contains(actual, expected, model.__name__)


async def test_privacy_export_equals_the_first_releases(server, database_url):
    discord = json.loads(
        gzip.decompress((DATA_DIRECTORY / "all_tables_discord.json.gz").read_bytes())
    )
    await server.simulator.close_bot()
    await restore_fixture(database_url, "all_tables")
    # The bot loads its extensions, but has no job to run that would change the rows.
    await execute_statements(database_url, "DELETE FROM outbox_jobs")
    await server.restart_bot()
    bot, expected = server.bot, discord["export"]
    file = await server.run_coroutine(
        export_user_data(
            bot.database,
            bot.game_service.adapters,
            discord["people"]["Ada"],
            expected["exported_at"],
        )
    )
    actual = json.loads(file.data)
    assert_contains(actual, expected, "export")
    assert b"format_version" not in file.data
