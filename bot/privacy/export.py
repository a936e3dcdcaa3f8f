"""Exports a user's data as a JSON file, in steps that are too short to delay other interactions."""

import asyncio
import gzip
from contextlib import suppress
from itertools import batched
from typing import Any

import msgspec

from bot.database.connection import Database
from bot.games.adapter import AdapterMap
from bot.games.serialization import GameDeserializationError, deserialize_state
from bot.repositories.games import StoredGame
from bot.repositories.personal_data import load_exported_games, load_seat_events, load_user_rows
from bot.ui.screen import Attachment

EXPORT_FILE_NAME = "singularity-data.json"
MAX_UNCOMPRESSED_BYTES = 8 * 2**20
"""Larger exports are compressed, because Discord's upload limit is 10 MiB."""
_SEATS_PER_QUERY = 10


async def export_user_data(
    database: Database, adapters: AdapterMap, user_id: int, now: float
) -> Attachment:
    """Return a file of all rows with `user_id`, plus each seat's events and text.

    Games are read from the database, so that an export does not fill the game cache.
    """
    tables = await load_user_rows(database, user_id)
    static_data_kinds = {
        kind
        for kind, adapter in adapters.items()
        if adapter.rules.static_data_type and adapter.exports_static_data
    }
    for seats in batched(tables.get("seats", []), _SEATS_PER_QUERY, strict=False):
        game_ids = {seat["game_id"] for seat in seats}
        events_by_seat = await load_seat_events(database, user_id, game_ids)
        games_by_id = await load_exported_games(database, game_ids, static_data_kinds)
        for seat in seats:
            # Encoded now, as one call for all games would hold the GIL for too long.
            events = events_by_seat[seat["game_id"], seat["seat"]]
            seat["events"] = msgspec.Raw(msgspec.json.encode(events))
            if game := games_by_id.get(seat["game_id"]):
                seat |= _export_game_data(adapters, game, seat["seat"])
            await asyncio.sleep(0)
    return await asyncio.to_thread(
        _build_attachment, {"user_id": str(user_id), "exported_at": now, **tables}
    )


def _export_game_data(adapters: AdapterMap, game: StoredGame, seat: int) -> dict[str, Any]:
    """Return the kind and guild of `game`, with the data of `seat` if the state is readable."""
    data = {"kind": game.row.kind, "guild_id": str(game.row.guild_id)}
    if adapter := adapters.get(game.row.kind):
        with suppress(GameDeserializationError):
            data |= adapter.export_player_data(deserialize_state(adapter.rules, game), seat)
    return data


def _build_attachment(data: dict[str, Any]) -> Attachment:
    """Serialize `data` as a JSON attachment, gzipped if over `MAX_UNCOMPRESSED_BYTES`."""
    content = msgspec.json.format(msgspec.json.encode(data))
    if len(content) > MAX_UNCOMPRESSED_BYTES:
        return Attachment(f"{EXPORT_FILE_NAME}.gz", gzip.compress(content))
    return Attachment(EXPORT_FILE_NAME, content)
