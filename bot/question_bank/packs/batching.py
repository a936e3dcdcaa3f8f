"""Batched reads and writes of large packs, which let other tasks run in between."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import batched
from typing import Any

from sqlalchemy import Row, Table, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.database.connection import Database

ROWS_PER_BATCH = 500


async def iterate_cooperatively[T](items: Iterable[T]) -> AsyncIterator[T]:
    """Yield `items`, returning control to the event loop after every `ROWS_PER_BATCH`."""
    for count, item in enumerate(items, 1):
        yield item
        if count % ROWS_PER_BATCH == 0:
            await asyncio.sleep(0)


async def insert_in_batches(
    database: Database, table: Table, rows: Iterable[dict[str, Any]]
) -> None:
    """Insert `rows` into `table`, with one transaction per `ROWS_PER_BATCH` rows."""
    for batch in batched(rows, ROWS_PER_BATCH, strict=False):
        async with database.begin_transaction() as connection:
            await connection.execute(insert(table), batch)


async def iterate_rows_in_batches(
    connection: AsyncConnection, table: Table, upload_id: int, row_count: int
) -> AsyncIterator[Row[Any]]:
    """Yield the upload's `row_count` rows of `table` in order, one query per batch."""
    _upload_key, index = table.primary_key
    query = select(table).where(table.c.upload_id == upload_id).order_by(index)
    for first_index in range(0, row_count, ROWS_PER_BATCH):
        is_in_batch = index.between(first_index, first_index + ROWS_PER_BATCH - 1)
        for row in await connection.execute(query.where(is_in_batch)):
            yield row
