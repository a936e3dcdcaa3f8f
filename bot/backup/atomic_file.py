"""A private file that has no name until it is complete, so that `kill -9` leaves nothing."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bot.database.sqlite_file import PRIVATE_FILE_MODE


@contextmanager
def open_atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """Yield an anonymous file, which replaces `path` if the block succeeds."""
    # A link cannot replace a file, so the complete file has this name until it is renamed.
    staging_path = path.with_name(f".{path.name}.partial")
    with tempfile.TemporaryFile(dir=path.parent) as file:
        yield file
        _sync_file(file)
        staging_path.unlink(missing_ok=True)
        try:
            _link_or_copy(file, staging_path)
            staging_path.replace(path)
        finally:
            staging_path.unlink(missing_ok=True)


def _link_or_copy(file: BinaryIO, path: Path) -> None:
    """Hard-link the open `file` at `path`, or copy it to a new private file if linking fails."""
    try:
        os.link(f"/proc/self/fd/{file.fileno()}", path, follow_symlinks=True)
    except OSError, NotImplementedError:
        # Only Linux can name an anonymous file, and not on every file system.
        path.touch(PRIVATE_FILE_MODE, exist_ok=False)
        with path.open("wb") as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy)
            _sync_file(copy)


def _sync_file(file: BinaryIO) -> None:
    """Flush `file` and wait until its content is on disk."""
    file.flush()
    os.fsync(file.fileno())
