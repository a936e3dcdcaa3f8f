"""The schema, with one module per feature.

Columns that contain a Discord user ID, a guild ID or a game ID must be named `user_id`, `guild_id`
or `game_id`, because erasure finds rows by those names.
"""

import importlib
import pkgutil

from sqlalchemy import Column, Integer, LargeBinary, MetaData, Table, text

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def build_version_column() -> Column[int]:
    """Return the column for the `DocumentFormat` version of the row's JSON. Writers must set it."""
    return Column("format_version", Integer, nullable=False, server_default=text("1"))


def has_blob_column(table: Table) -> bool:
    """Return True if `table` has a binary column outside its primary key."""
    return any(
        isinstance(column.type, LargeBinary) and not column.primary_key for column in table.columns
    )


def load_metadata() -> MetaData:
    """Import every table module and return the complete `MetaData`."""
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        importlib.import_module(module.name)
    return metadata
