"""A database lease that lets one process at a time call the Open Trivia Database.

The API allows one request every five seconds.
"""

from uuid import uuid4

from sqlalchemy import select, update

from bot.core.clock import Clock
from bot.database.connection import Database
from bot.database.tables.questions import opentdb_lease as lease


class LeaseHeldError(Exception):
    """Another process holds the download lease."""


class DownloadLease:
    """An expiring, exclusive right to call the Open Trivia Database."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._holder_id = uuid4().hex

    async def acquire_lease(self, seconds: float) -> None:
        """Acquire or extend the lease for `seconds`, or raise `LeaseHeldError`.

        The lease expires, so a crashed process cannot block the others.
        """
        now = self._clock.now()
        lease_values = {"holder": self._holder_id, "expires_at": now + seconds}
        statement = (
            self._database.build_insert(lease)
            .values(id=1, **lease_values)
            .on_conflict_do_update(
                index_elements=[lease.c.id],
                set_=lease_values,
                where=(lease.c.holder == self._holder_id) | (lease.c.expires_at <= now),
            )
        )
        async with self._database.begin_transaction() as connection:
            if await connection.scalar(statement.returning(lease.c.holder)) is None:
                raise LeaseHeldError

    async def release_lease(self, delay: float, *, completed: bool) -> None:
        """Let the lease expire in `delay` seconds, and record the time if `completed`."""
        now = self._clock.now()
        changes = {"expires_at": now + delay} | ({"completed_at": now} if completed else {})
        async with self._database.begin_transaction() as connection:
            await connection.execute(
                update(lease).where(lease.c.holder == self._holder_id), changes
            )

    async def load_completion_time(self) -> float | None:
        """Return when any process last completed a download, or None if none has."""
        async with self._database.open_connection() as connection:
            timestamp: float | None = await connection.scalar(select(lease.c.completed_at))
        return timestamp
