"""Format versions, upgrades and aliases of stored JSON."""

import json
from dataclasses import dataclass
from typing import Annotated

import pytest
from pydantic import Field
from sqlalchemy import select, update

from bot.database.tables.games import games
from bot.database.tables.preferences import user_settings
from bot.repositories.settings import SettingsRepository
from engine.documents import DocumentFormat, UnsupportedFormatError
from engine.game import FrozenModel
from tests.harness.database_helpers import dump_tables, execute_write
from tests.harness.trivia_driver import open_lobby
from tests.integration.database_helpers import open_database


@dataclass
class Nested:
    count: Annotated[int, Field(alias="tally")] = 0


class Renamed(FrozenModel):
    document_format = DocumentFormat(
        (
            lambda data: data | {"log": data.get("log", "") + "1"},
            lambda data: data | {"log": data.get("log", "") + "2"},
        )
    )

    log: str = ""
    is_blocked: bool = Field(default=False, alias="dms_closed")
    nested: Nested = Nested()


@pytest.mark.parametrize(("format_version", "expected"), [(1, "12"), (2, "2"), (3, "")])
def test_from_stored_known_version_applies_later_upgrades_in_order(format_version, expected):
    assert Renamed.from_stored("{}", format_version).log == expected


@pytest.mark.parametrize("format_version", [0, 4])
def test_from_stored_unknown_version_raises(format_version):
    with pytest.raises(UnsupportedFormatError, match=f"{format_version}: expected 1 to 3"):
        Renamed.from_stored("{}", format_version)


def test_stored_model_aliased_fields_keep_their_keys():
    document = '{"log":"","dms_closed":true,"nested":{"tally":7}}'
    model = Renamed(is_blocked=True, nested=Nested(count=7))
    assert Renamed.from_stored(document, 3) == model
    assert model.model_dump_json() == document


async def test_settings_change_of_aliased_field_stores_old_key_and_new_version(database_url):
    async with open_database(database_url) as database:
        async with database.begin_transaction() as connection:
            await connection.execute(user_settings.insert(), {"user_id": 1, "settings": "{}"})
        await SettingsRepository(database, user_settings, Renamed).upsert_settings(
            1, is_blocked=True
        )
        async with database.open_connection() as connection:
            row = (await connection.execute(select(user_settings))).one()
    assert (json.loads(row.settings), row.format_version) == ({"log": "12", "dms_closed": True}, 3)


async def test_game_in_older_format_is_upgraded_and_saved_in_current_format(server, monkeypatch):
    match = await open_lobby(server)
    upgrades = match.state.document_format.upgrades
    document_format = DocumentFormat((*upgrades, lambda data: data | {"seed": 42}))
    monkeypatch.setattr(type(match.state), "document_format", document_format)
    await server.restart_bot()
    await match.join_lobby(server.add_member("Ada"))
    (row,) = (await dump_tables(server))["games"]
    assert (json.loads(row.state)["seed"], row.format_version) == (42, document_format.version)


async def test_game_in_newer_format_is_rejected_and_left_unchanged(server):
    match = await open_lobby(server)
    await execute_write(server, update(games).values(format_version=99))
    (before,) = (await dump_tables(server))["games"]
    with server.expect_error("Unsupported format_version 99"):
        await server.restart_bot()
        assert (
            "cannot be read" in (await server.moderator.click_button("Join", on=match.board)).text
        )
    (after,) = (await dump_tables(server))["games"]
    assert (after.state, after.format_version) == (before.state, 99)
