"""Questions' pictures, which are content-addressed and so stored once."""

from collections.abc import Collection, Mapping
from itertools import batched

import msgspec
from sqlalchemy import delete, exists, select, update

from bot.database.connection import Database
from bot.database.tables.games import static_data_fragments as fragments
from bot.database.tables.questions import pack_pictures
from bot.database.tables.questions import question_pictures as pictures

_PICTURES_PER_BATCH = 10
_ROWS_PER_QUERY = 1000
_IS_UNUSED = ~pictures.c.is_in_bank & ~exists().where(pack_pictures.c.name == pictures.c.name)


async def save_pictures(database: Database, data_by_name: Mapping[str, bytes]) -> None:
    """Store the pictures that are new, and keep the others from being collected."""
    statement = database.build_upsert(pictures, ["is_garbage"])
    # Sorted, so that two processes lock rows in the same order and cannot deadlock.
    for names in batched(sorted(data_by_name), _PICTURES_PER_BATCH, strict=False):
        rows = [{"name": name, "data": data_by_name[name], "is_garbage": False} for name in names]
        async with database.begin_transaction() as connection:
            await connection.execute(statement, rows)


async def replace_bank_pictures(database: Database, data_by_name: Mapping[str, bytes]) -> None:
    """Store the pictures of `QUESTION_FILES`, and set `is_in_bank` on exactly those."""
    await save_pictures(database, data_by_name)
    async with database.open_connection() as connection:
        names = set(await connection.scalars(select(pictures.c.name).where(pictures.c.is_in_bank)))
    await _update_pictures(database, data_by_name.keys() - names, is_in_bank=True)
    await _update_pictures(database, names - data_by_name.keys(), is_in_bank=False)


async def load_picture(database: Database, name: str) -> bytes | None:
    """Return the picture called `name`, or None."""
    async with database.open_connection() as connection:
        data: bytes | None = await connection.scalar(select(pictures.c.data).filter_by(name=name))
    return data


async def load_pack_pictures(database: Database, upload_id: int) -> dict[str, bytes]:
    """Return the upload's pictures by name."""
    async with database.open_connection() as connection:
        query = select(pack_pictures.c.name).filter_by(upload_id=upload_id)
        result = await connection.execute(
            select(pictures.c.name, pictures.c.data).where(pictures.c.name.in_(query))
        )
        return {row.name: row.data for row in result}


async def delete_unreferenced_pictures(database: Database) -> None:
    """Flag the pictures of no upload, bank file or game, and delete those already flagged.

    A game that was dealt from a pack just before its deletion is saved before the next call.
    """
    async with database.open_connection() as connection:
        query = select(pictures.c.name, pictures.c.is_garbage).where(_IS_UNUSED)
        flags = {row.name: row.is_garbage for row in await connection.execute(query)}
    if not flags:
        return
    unreferenced = flags.keys() - await _load_names_in_games(database)
    garbage = {name for name in unreferenced if flags[name]}
    for names in batched(sorted(garbage), _PICTURES_PER_BATCH, strict=False):
        async with database.begin_transaction() as connection:
            await connection.execute(
                delete(pictures).where(
                    pictures.c.name.in_(names), pictures.c.is_garbage, _IS_UNUSED
                )
            )
    await _update_pictures(database, unreferenced - garbage, is_garbage=True)
    # An import may have raced with an earlier flagging.
    flagged = {name for name, is_garbage in flags.items() if is_garbage}
    await _update_pictures(database, flagged - garbage, is_garbage=False)


async def _update_pictures(database: Database, names: Collection[str], **values: bool) -> None:
    """Set the column `values` on the pictures in `names`, one transaction per batch."""
    for batch in batched(sorted(names), _PICTURES_PER_BATCH, strict=False):
        async with database.begin_transaction() as connection:
            await connection.execute(update(pictures).where(pictures.c.name.in_(batch)), values)


async def _load_names_in_games(database: Database) -> set[str]:
    """Return the names of the pictures that stored games' static data references."""
    names = set()
    query = select(fragments.c.body).execution_options(yield_per=_ROWS_PER_QUERY)
    async with database.open_connection() as connection:
        async for bodies in (await connection.stream_scalars(query)).partitions():
            names |= {
                msgspec.json.decode(body).get("picture") for body in bodies if '"picture":' in body
            }
    return names
