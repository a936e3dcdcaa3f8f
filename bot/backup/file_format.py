"""The backup file format: JSON Lines, portable between SQLite and PostgreSQL.

    {"singularity_backup": 1, "revision": "0003", "created_at": 1800000000.0}
    {"table": "games", "columns": ["id", "kind", ...], "last_id": 12}
    [1, "trivia", ...]
    ...
    {"rows": 345}

Binary values are in URL-safe Base64. The last line contains the row count, so that
truncation can be detected.
"""

from collections.abc import Iterable, Iterator, Sequence
from gzip import GzipFile
from io import BufferedReader
from typing import Any, BinaryIO, Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from sqlalchemy import Column, Connection, Row, Table, func, select, tuple_

from bot.backup.sequences import get_last_id

_MAX_BATCH_ROWS = 500
_MAX_BATCH_BYTES = 2**20
"""A batch is held in memory several times over. A larger row forms a batch by itself."""
_ROW_CONFIG = ConfigDict(
    strict=True, ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants"
)


class CorruptBackupError(Exception):
    """The backup file is truncated, malformed or inconsistent with its schema."""


class _FileHeader(BaseModel):
    singularity_backup: Literal[1]
    revision: str
    created_at: float | None = None


class _TableHeader(BaseModel):
    table: str
    columns: list[str]
    last_id: int


class _FileFooter(BaseModel):
    rows: int


def write_backup(
    connection: Connection, revision: str, tables: Iterable[Table], file: BinaryIO, now: float
) -> int:
    """Write all rows of `tables` to `file` in backup format; return the row count."""
    file.write(
        _serialize_line(_FileHeader(singularity_backup=1, revision=revision, created_at=now))
    )
    row_count = 0
    for table in tables:
        column_names, row_adapter = table.columns.keys(), _build_row_adapter(table.columns)
        table_header = _TableHeader(
            table=table.name, columns=column_names, last_id=get_last_id(connection, table)
        )
        file.write(_serialize_line(table_header))
        for batch in _read_batches(connection, table):
            for row in batch:
                file.writelines((row_adapter.dump_json(tuple(row)), b"\n"))
            row_count += len(batch)
    file.write(_serialize_line(_FileFooter(rows=row_count)))
    return row_count


def _read_batches(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    """Yield all rows of `table` in batches, in primary key order."""
    # Keyset pagination, because SQLAlchemy's cursor for asyncpg buffers 50 rows of any size.
    key = table.primary_key.columns
    first_query = select(table).order_by(*key).limit(_compute_batch_size(connection, table))
    query = first_query
    while batch := connection.execute(query).all():
        yield batch
        last_key = tuple(batch[-1]._mapping[column] for column in key)
        query = first_query.where(tuple_(*key) > last_key)


def _compute_batch_size(connection: Connection, table: Table) -> int:
    """Return how many of the largest rows of `table` fit in a batch."""
    max_row_bytes = 1 + sum(
        connection.scalar(select(func.max(func.length(column)))) or 0
        for column in table.columns
        if column.type.python_type in (str, bytes)
    )
    return max(1, min(_MAX_BATCH_ROWS, _MAX_BATCH_BYTES // max_row_bytes))


class BackupReader:
    """Parses a backup file, raising `CorruptBackupError` if it is invalid.

    Error messages never quote a row, because rows contain players' secrets.
    """

    def __init__(self, file: BufferedReader | GzipFile) -> None:
        self._file = file
        self._line_number, self._line_length = 1, 0
        try:
            header: _FileHeader = self._parse_line(TypeAdapter(_FileHeader))
        except CorruptBackupError:
            raise CorruptBackupError("it was not made by `singularity backup`") from None
        self.revision, self.created_at = header.revision, header.created_at
        self.row_count = 0

    def restore_rows(self, connection: Connection, tables: Iterable[Table]) -> dict[str, int]:
        """Insert the backup's rows into `tables`; return {table name: last generated ID}."""
        remaining_tables = {table.name: table for table in tables}
        last_ids = {}
        while remaining_tables:
            table_header = self._parse_line(TypeAdapter(_TableHeader))
            table = remaining_tables.pop(table_header.table, None)
            if table is None or sorted(table_header.columns) != sorted(table.columns.keys()):
                raise CorruptBackupError(
                    f"its table {table_header.table} does not fit schema {self.revision}"
                )
            for batch in self._parse_batches(table, table_header.columns):
                connection.execute(table.insert(), batch)
                self.row_count += len(batch)
            last_ids[table.name] = table_header.last_id
        expected_row_count = self._parse_line(TypeAdapter(_FileFooter)).rows
        if expected_row_count != self.row_count:
            raise CorruptBackupError(
                f"it should hold {expected_row_count} rows and holds {self.row_count}"
            )
        if self._peek_byte():
            raise CorruptBackupError(f"line {self._line_number} comes after its end")
        return last_ids

    def _parse_batches(
        self, table: Table, column_names: list[str]
    ) -> Iterator[list[dict[str, Any]]]:
        """Yield the consecutive row lines as batches of dicts, reusing one list for every batch."""
        row_adapter = _build_row_adapter(table.columns[name] for name in column_names)
        batch: list[dict[str, Any]] = []
        byte_count = 0
        while self._peek_byte() == b"[":
            batch.append(dict(zip(column_names, self._parse_line(row_adapter), strict=True)))
            byte_count += self._line_length
            if len(batch) == _MAX_BATCH_ROWS or byte_count >= _MAX_BATCH_BYTES:
                yield batch
                # Frees the rows now, although the caller still refers to the list.
                batch.clear()
                byte_count = 0
        if batch:
            yield batch

    def _parse_line(self, adapter: TypeAdapter[Any]) -> Any:
        """Read and validate the next line; raise `CorruptBackupError` if missing or invalid."""
        if not self._peek_byte():
            raise CorruptBackupError("it is cut short")
        line = self._file.readline()
        try:
            value = adapter.validate_json(line)
        except ValidationError:
            raise CorruptBackupError(f"line {self._line_number} is damaged") from None
        self._line_number, self._line_length = self._line_number + 1, len(line)
        return value

    def _peek_byte(self) -> bytes:
        """Skip whitespace and return the next byte without consuming it, or b"" at the end."""
        while (byte := self._file.peek(1)[:1]).isspace():
            self._line_number += self._file.read(1) == b"\n"
        return byte


def _build_row_adapter(columns: Iterable[Column[Any]]) -> TypeAdapter[Any]:
    """Build a validator for a tuple with one nullable value per column."""
    types = tuple(column.type.python_type | None for column in columns)
    return TypeAdapter(tuple[types], config=_ROW_CONFIG)  # type: ignore[valid-type]


def _serialize_line(record: BaseModel) -> bytes:
    """Return `record` as newline-terminated JSON bytes."""
    return record.model_dump_json().encode() + b"\n"
