"""Games' static data, whose fragments are content-addressed and so stored once.

A game's row lists its fragments' digests in one column. On PostgreSQL, a row per reference would
take four times the space, and reference counts would rewrite hundreds of rows for each game.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import batched

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database
from bot.database.tables.games import game_static_data
from bot.database.tables.games import static_data_fragments as fragments
from engine.game import StaticData

_DIGEST_BYTES = 16
_FRAGMENTS_PER_QUERY = 1000
_GAMES_PER_QUERY = 50
_FRAGMENT_LOCK_ID = 0x53_49_4E_47_03
"""A PostgreSQL advisory lock ID. Writers share it, and garbage collection takes it exclusively."""

_HAS_DIGEST = fragments.c.digest.in_(bindparam("digests", expanding=True))


@dataclass(frozen=True, slots=True)
class StaticDataRow:
    """Serialized static data."""

    document: str
    format_version: int
    digests: bytes
    """The concatenated digests of its fragments, in order."""
    fragments: Mapping[bytes, tuple[str, int]]
    """(JSON, format version) by digest."""

    @classmethod
    def from_static_data(cls, static_data: StaticData) -> StaticDataRow:
        """Serialize `static_data`."""
        document, bodies = static_data.split_fragments()
        version = static_data.fragment_format.version
        digests = [_compute_digest(body, version) for body in bodies]
        return cls(
            document,
            static_data.document_format.version,
            b"".join(digests),
            {digest: (body, version) for digest, body in zip(digests, bodies, strict=True)},
        )

    def to_static_data[T: StaticData](self, static_data_type: type[T]) -> T:
        """Upgrade and parse the data. Raises `KeyError` if a fragment is missing."""
        return static_data_type.join_fragments(
            static_data_type.document_format.upgrade_json(self.document, self.format_version),
            [
                static_data_type.fragment_format.upgrade_json(*self.fragments[digest])
                for digest in _split_digests(self.digests)
            ],
        )


async def load_static_data(connection: AsyncConnection, game_id: int) -> StaticDataRow | None:
    """Return the game's static data, or None if it has none."""
    row = (await connection.execute(select(game_static_data).filter_by(game_id=game_id))).first()
    if row is None:
        return None
    query = select(fragments.c.digest, fragments.c.body, fragments.c.format_version)
    digests = row.digests or b""
    found: dict[bytes, tuple[str, int]] = {}
    for batch in batched(_split_digests(digests), _FRAGMENTS_PER_QUERY, strict=False):
        result = await connection.execute(query.where(_HAS_DIGEST), {"digests": batch})
        found |= {digest: (body, version) for digest, body, version in result}
    return StaticDataRow(row.data, row.format_version, digests, found)


async def save_static_data(
    database: Database, connection: AsyncConnection, rows_by_game: Mapping[int, StaticDataRow]
) -> None:
    """Replace the games' static data in the caller's transaction, and add the new fragments."""
    if not database.is_sqlite:
        await connection.execute(select(func.pg_advisory_xact_lock_shared(_FRAGMENT_LOCK_ID)))
    await connection.execute(
        database.build_upsert(game_static_data, ["data", "format_version", "digests"]),
        [
            {
                "game_id": game_id,
                "data": row.document,
                "format_version": row.format_version,
                "digests": row.digests,
            }
            for game_id, row in rows_by_game.items()
        ],
    )
    missing = {key: value for row in rows_by_game.values() for key, value in row.fragments.items()}
    query = select(fragments.c.digest, fragments.c.body).where(_HAS_DIGEST, ~fragments.c.is_garbage)
    for batch in batched(list(missing), _FRAGMENTS_PER_QUERY, strict=False):
        for digest, body in await connection.execute(query, {"digests": batch}):
            # A corrupt body is rewritten, or it would break every later game that has it.
            if body == missing[digest][0]:
                del missing[digest]
    if missing:
        await connection.execute(
            database.build_upsert(fragments, ["is_garbage", "body"]),
            # Sorted, so that two processes lock rows in the same order and cannot deadlock.
            [
                {"digest": digest, "body": body, "format_version": version, "is_garbage": False}
                for digest, (body, version) in sorted(missing.items())
            ],
        )


async def delete_unreferenced_fragments(database: Database) -> None:
    """Delete the fragments that no game refers to, while games keep starting.

    Candidates are flagged, and the references are then scanned again. A game saved before the
    flagging is found by that scan, and a game saved after it clears the flag. Calls must not
    overlap: one could flag a fragment again that the other has already scanned for.
    """
    candidates = await _load_all_digests(database)
    await _discard_referenced(database, candidates)
    for batch in batched(sorted(candidates), _FRAGMENTS_PER_QUERY, strict=False):
        async with database.begin_transaction() as connection:
            await _lock_out_writers(database, connection)
            statement = update(fragments).where(_HAS_DIGEST).values(is_garbage=True)
            await connection.execute(statement, {"digests": batch})
    await _discard_referenced(database, candidates)
    for batch in batched(sorted(candidates), _FRAGMENTS_PER_QUERY, strict=False):
        async with database.begin_transaction() as connection:
            await _lock_out_writers(database, connection)
            await connection.execute(
                delete(fragments).where(_HAS_DIGEST, fragments.c.is_garbage), {"digests": batch}
            )


async def _lock_out_writers(database: Database, connection: AsyncConnection) -> None:
    """Take the exclusive fragment lock for the transaction on PostgreSQL; do nothing on SQLite."""
    if not database.is_sqlite:
        await connection.execute(select(func.pg_advisory_xact_lock(_FRAGMENT_LOCK_ID)))


async def _load_all_digests(database: Database) -> set[bytes]:
    """Return the digest of every stored fragment."""
    digests: set[bytes] = set()
    query = select(fragments.c.digest).execution_options(yield_per=_FRAGMENTS_PER_QUERY)
    async with database.open_connection() as connection:
        async for batch in (await connection.stream_scalars(query)).partitions():
            digests.update(batch)
    return digests


async def _discard_referenced(database: Database, candidates: set[bytes]) -> None:
    """Remove from `candidates` every digest that a game refers to."""
    game_id, last_game_id = game_static_data.c.game_id, 0
    query = select(game_id, game_static_data.c.digests).order_by(game_id).limit(_GAMES_PER_QUERY)
    while candidates:
        async with database.open_connection() as connection:
            rows = (await connection.execute(query.where(game_id > last_game_id))).all()
        if not rows:
            return
        for row in rows:
            candidates.difference_update(_split_digests(row.digests or b""))
        last_game_id = rows[-1].game_id


def _compute_digest(body: str, format_version: int) -> bytes:
    """Return the truncated SHA-256 digest of `format_version` and `body`."""
    return hashlib.sha256(f"{format_version}:{body}".encode()).digest()[:_DIGEST_BYTES]


def _split_digests(digests: bytes) -> list[bytes]:
    """Split concatenated digests into a list of `_DIGEST_BYTES`-long values."""
    return [
        digests[offset : offset + _DIGEST_BYTES] for offset in range(0, len(digests), _DIGEST_BYTES)
    ]
