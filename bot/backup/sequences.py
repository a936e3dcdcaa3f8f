"""Reads and sets ID sequences, so that the ID of a deleted row is never reused."""

from sqlalchemy import Connection, Table, func, select, text

_SQLITE_HAS_AUTOINCREMENT = text(
    "SELECT 1 FROM sqlite_master WHERE name = :name AND sql LIKE '%AUTOINCREMENT%'"
)


def get_last_id(connection: Connection, table: Table) -> int:
    """Return the highest ID that `table` has generated, or 0 if there is none."""
    if table.autoincrement_column is None:
        return 0
    if connection.dialect.name == "postgresql":
        sequence_value = connection.scalar(
            select(func.pg_sequence_last_value(_select_sequence_name(table)))
        )
    elif connection.scalar(_SQLITE_HAS_AUTOINCREMENT, {"name": table.name}):
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        sequence_value = connection.scalar(query, {"name": table.name})
    else:
        sequence_value = None
    return max(
        sequence_value or 0, connection.scalar(select(func.max(table.autoincrement_column))) or 0
    )


def set_last_id(connection: Connection, table: Table, last_value: int) -> None:
    """Set the table's sequence so that its next ID is `last_value + 1`."""
    if not last_value or table.autoincrement_column is None:
        return
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.setval(_select_sequence_name(table), last_value)))
    elif connection.scalar(
        _SQLITE_HAS_AUTOINCREMENT, row := {"name": table.name, "last": last_value}
    ):
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), row)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), row)


def _select_sequence_name(table: Table) -> object:
    """Build the SQL expression for the name of the PostgreSQL sequence of `table`'s primary key."""
    return func.pg_get_serial_sequence(table.name, table.primary_key.columns[0].name)
