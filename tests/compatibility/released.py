"""Loads a fixture that a release wrote.

Never regenerate the `.gz` files: every later release must pass with them as they are.
`NAME.jsonl.gz` is the release's backup. `NAME_discord.json.gz` is what Discord held at that time:
the clock, the IDs, and the messages with their buttons.
"""

import gzip
import json
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from simcord.backend import models
from sqlalchemy import MetaData

from bot.backup import file_format
from bot.backup.operations import restore_backup
from bot.backup.sequences import set_last_id
from bot.database import schema
from bot.database.connection import Database
from tests.harness.message_wrappers import Message

DATA_DIRECTORY = Path(__file__).parent


async def restore_fixture(url, name):
    await restore_backup(url, DATA_DIRECTORY / f"{name}.jsonl.gz", overwrite=True)


async def create_unmigrated_database(url, name):
    """Replace the database with the fixture at its own schema, for the next start to migrate."""

    def replace_tables(connection):
        existing = MetaData()
        existing.reflect(connection)
        existing.drop_all(connection)
        with gzip.open(DATA_DIRECTORY / f"{name}.jsonl.gz") as file:
            reader = file_format.BackupReader(file)
            schema.create_tables(connection, reader.revision)
            tables = schema.get_tables_at_revision(reader.revision)
            last_ids = reader.restore_rows(connection, tables)
        for table in tables:
            set_last_id(connection, table, last_ids[table.name])

    await schema.run_schema_change(Database(url), replace_tables)


LOADERS = {"restored": restore_fixture, "migrated": create_unmigrated_database}


async def start_on_fixture(server, name, load_database):
    """Restart the bot on the fixture. Return its guild, people, channels and named messages."""
    discord = json.loads(gzip.decompress((DATA_DIRECTORY / f"{name}_discord.json.gz").read_bytes()))
    await server.simulator.close_bot()
    await load_database(server.settings.database_url, name)
    simulator, backend = server.simulator, server.simulator.backend
    with patch.object(
        simulator, "create_guild", partial(simulator.create_guild, id=discord["guild"])
    ):
        server = server.add_guild("Old server")
    channels = _create_channels(server, discord)
    people = {}
    for person_name, user_id in discord["people"].items():
        with _override_next_id(backend, user_id):
            people[person_name] = server.add_member(person_name)
    for person_name, channel_id in discord.get("dms", {}).items():
        with _override_next_id(backend, channel_id):
            assert people[person_name].dm.id == channel_id
    screens = {saved["name"]: _create_message(backend, saved) for saved in discord["messages"]}
    await server.restart_bot(downtime_seconds=discord["now"] - server.now)
    return SimpleNamespace(
        server=server,
        people=list(people.values()),
        channels=channels,
        screens=screens,
        discord=discord,
    )


@contextmanager
def _override_next_id(backend, next_id):
    with patch.object(
        backend, "snowflake", side_effect=chain([next_id], iter(backend.snowflake, 0))
    ):
        yield


def _create_channels(server, discord):
    backend, channels = server.simulator.backend, {}
    for name, channel_id in ({"main": discord["channel"]} | discord.get("channels", {})).items():
        with _override_next_id(backend, channel_id):
            channels[name] = server.add_channel(name)
    server.channel = channels["main"]
    threads = discord["threads"]
    if isinstance(threads, dict):  # The first fixture has one channel.
        threads = [{"name": n, "id": i, "parent": server.channel.id} for n, i in threads.items()]
    for thread in threads:
        with _override_next_id(backend, thread["id"]):
            backend.create_thread(thread["parent"], thread["name"], backend.bot_user.id)
    return channels


def _create_message(backend, saved):
    stored = backend.messages[saved["channel"]][saved["id"]] = models.Message(
        saved["id"],
        saved["channel"],
        backend.bot_user.id,
        timestamp=backend.now_iso(),
        flags=saved["flags"],
        components=saved["components"],
        interaction_metadata=saved["interaction"],
    )
    return Message(backend, stored).copy()
