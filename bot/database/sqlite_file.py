"""The settings, permissions and size of a SQLite database's files."""

import glob
import logging
import math
import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)

PRIVATE_FILE_MODE = 0o600
_AUTO_VACUUM_FULL = 1
_MAX_IDLE_WAL_BYTES = 8 * 2**20
"""Twice the size at which SQLite checkpoints, so that ordinary use never resizes the log."""


def create_private_file(path: Path) -> None:
    """Create `path` for its owner only, unless it exists. `-wal` and `-shm` inherit the mode."""
    # An existing file must not be opened: closing it would release this process's locks on it.
    with suppress(FileExistsError):
        path.resolve().touch(PRIVATE_FILE_MODE, exist_ok=False)


def restrict_permissions(path: Path) -> None:
    """Remove other users' access to the database at `path` and to the files that belong to it."""
    path = path.resolve()
    for suffix in ("", "-wal", "-shm", "-journal", ".lock", ".schema-*"):
        for file in path.parent.glob(glob.escape(path.name) + suffix):
            try:
                mode = file.stat().st_mode
                if stat.S_ISREG(mode) and mode & (stat.S_IRWXG | stat.S_IRWXO):
                    file.chmod(mode & stat.S_IRWXU)
            except FileNotFoundError:
                continue
            except OSError as error:
                log.warning("Other users can access %s, and chmod failed: %s", file, error.strerror)


def delete_migration_copies(path: Path, created_before: float = math.inf) -> None:
    """Delete the copies that migrations made of `path` before the system time `created_before`."""
    for file in path.parent.glob(f"{glob.escape(path.name)}.schema-{'[0-9]' * 4}"):
        try:
            if file.stat().st_mtime < created_before:
                file.unlink()
                log.info("Deleted %s, the copy from before a migration", file)
        except FileNotFoundError:
            continue
        except OSError as error:
            log.error("Cannot delete %s, which may hold erased data: %s", file, error.strerror)


def configure_connection(connection: Any, lock_timeout_seconds: float) -> None:
    """Set the pragmas of a new DBAPI `connection`."""
    cursor = connection.cursor()
    cursor.execute(f"PRAGMA busy_timeout = {int(lock_timeout_seconds * 1000)}")
    cursor.execute("PRAGMA page_count")
    # On any other file this pragma is a write, which would fail while the database is locked.
    if not cursor.fetchone()[0]:
        cursor.execute(f"PRAGMA auto_vacuum = {_AUTO_VACUUM_FULL}")
    for pragma in (
        "journal_mode = WAL",
        f"journal_size_limit = {_MAX_IDLE_WAL_BYTES}",
        "synchronous = FULL",
        "foreign_keys = ON",
        # By default, most SQLite builds leave erased data in the file's free pages.
        "secure_delete = ON",
        "cache_size = -1024",
    ):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def enable_auto_vacuum(path: Path) -> None:
    """Rebuild a file that was created without `auto_vacuum`, so that it shrinks as rows go."""
    try:
        with closing(sqlite3.connect(path, autocommit=True)) as connection:
            if connection.execute("PRAGMA auto_vacuum").fetchone() != (_AUTO_VACUUM_FULL,):
                log.info("Rebuilding %s once, so that it releases free space", path)
                connection.execute(f"PRAGMA auto_vacuum = {_AUTO_VACUUM_FULL}")
                connection.execute("VACUUM")
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    except sqlite3.Error as error:
        log.warning("Could not rebuild %s (%s). The next start tries again", path, error)
