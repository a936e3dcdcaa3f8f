"""Schema-independent helpers that fill and read database tables."""

from contextlib import asynccontextmanager

from sqlalchemy import BigInteger, MetaData, select

from bot.database import schema
from bot.database.connection import Database

_SAMPLE_VALUES = {
    int: 1,
    float: 1_700_000_000.123456,
    str: 'Şah "mat"\n\u2028\\ 🎲',
    bool: True,
    bytes: b"\x00\xff",
}


@asynccontextmanager
async def open_database(url):
    """Open and migrate the database at `url`, and close it on exit."""
    database = Database(url)
    await schema.open_database(database)
    try:
        yield database
    finally:
        await database.close()


def build_sample_row(table):
    """Return a row for `table` with values that are hard to serialize."""
    return {
        column.name: 2**62 + 1
        if _is_big_integer(column)
        else _SAMPLE_VALUES[column.type.python_type]
        for column in table.columns
        if column is not table.autoincrement_column
    }


def _is_big_integer(column):
    return isinstance(column.type, BigInteger)


async def read_all_rows(url):
    """Return {table name: set of rows} without migrating the database."""
    database, schema = Database(url), MetaData()
    try:
        async with database.open_connection() as connection:
            await connection.run_sync(schema.reflect)
            return {
                name: set(map(tuple, await connection.execute(select(table))))
                for name, table in schema.tables.items()
            }
    finally:
        await database.close()


async def execute_statements(url, *statements):
    """Execute raw SQL `statements` in one transaction, without migrating."""
    database = Database(url)
    try:
        async with database.begin_transaction() as connection:
            for statement in statements:
                await connection.exec_driver_sql(statement)
    finally:
        await database.close()
