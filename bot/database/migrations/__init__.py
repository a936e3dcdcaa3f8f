"""Schema migrations. Revision files are numbered, so listing them needs no Alembic."""

from pathlib import Path

from sqlalchemy import Connection
lazy from alembic import command
lazy from alembic.config import Config

VERSIONS_DIRECTORY = Path(__file__).with_name("versions")
VERSION_TABLE = "schema_version"


def list_revisions() -> list[str]:
    """Return all revision IDs, oldest first."""
    return sorted(file.name.partition("_")[0] for file in VERSIONS_DIRECTORY.glob("[0-9]*.py"))


def upgrade_schema(connection: Connection, revision: str = "head") -> None:
    """Migrate the schema to `revision` inside the connection's transaction."""
    command.upgrade(build_alembic_config(connection), revision)


def build_alembic_config(connection: Connection) -> Config:
    """Return an Alembic configuration that runs on `connection`."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.database:migrations")
    config.set_main_option("path_separator", "newline")
    config.set_main_option("version_locations", str(VERSIONS_DIRECTORY).replace("%", "%%"))
    return config
