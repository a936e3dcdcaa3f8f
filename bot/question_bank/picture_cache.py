"""Keeps the most recently sent pictures in memory."""

from cachetools import LRUCache

from bot.database.connection import Database, DatabaseUnavailableError
from bot.repositories.question_pictures import load_picture

_MAX_CACHED_BYTES = 16 * 1024 * 1024


class PictureCache:
    """An LRU cache. A picture's name determines its content, so no entry becomes stale."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._pictures: LRUCache[str, bytes] = LRUCache(_MAX_CACHED_BYTES, getsizeof=len)

    async def load_picture(self, name: str) -> bytes | None:
        """Return the picture called `name`, or None, and keep it in the size-limited LRU cache.

        A database failure raises `ConnectionError`, which senders retry like a network error.
        """
        if (data := self._pictures.get(name)) is not None:
            return data
        try:
            data = await load_picture(self._database, name)
        except DatabaseUnavailableError as error:
            raise ConnectionError(f"cannot load the picture {name}: {error}") from error
        if data is not None:
            self._pictures[name] = data
        return data
