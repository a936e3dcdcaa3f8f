"""Group commit: writes that arrive during one commit share the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from bot.core.background_tasks import BackgroundTasks

type _PendingWrite[W] = tuple[W, asyncio.Future[None]]


class GroupCommitter[W]:
    """Commits writes in order of arrival, in batches."""

    def __init__(
        self,
        commit_writes: Callable[[Sequence[W]], Awaitable[None]],
        outage_error: type[Exception],
        max_batch_size: int | None = None,
    ) -> None:
        """`commit_writes` runs one transaction.

        If it raises `outage_error`, the whole batch fails. After any other error, each write is
        retried alone, so that only the faulty one fails.
        """
        self._commit_writes = commit_writes
        self._outage_error = outage_error
        self._max_batch_size = max_batch_size
        self._pending: list[_PendingWrite[W]] = []
        self._is_committing = False
        self._tasks = BackgroundTasks()

    def submit_write(self, write: W) -> asyncio.Future[None]:
        """Queue `write`, and return a future for its commit. Canceling that does not undo it."""
        future = asyncio.get_running_loop().create_future()
        self._pending.append((write, future))
        if not self._is_committing:
            self._is_committing = True
            self._tasks.start_task(self._commit_pending())
        return future

    async def close(self) -> None:
        """Wait up to five seconds for pending commits, then cancel them."""
        await self._tasks.close(grace_seconds=5)

    async def _commit_pending(self) -> None:
        """Commit the queued writes in batches until the queue is empty."""
        try:
            while self._pending:
                batch = self._pending[: self._max_batch_size]
                del self._pending[: len(batch)]
                await self._commit_batch(batch)
        finally:
            self._is_committing = False

    async def _commit_batch(self, batch: list[_PendingWrite[W]]) -> None:
        """Commit `batch` and resolve its futures."""
        try:
            await self._commit_writes([write for write, _future in batch])
        except Exception as error:
            if len(batch) == 1 or isinstance(error, self._outage_error):
                _resolve_futures(batch, error)
            else:
                for pending_write in batch:
                    await self._commit_batch([pending_write])
        else:
            _resolve_futures(batch, None)


def _resolve_futures[W](batch: list[_PendingWrite[W]], error: Exception | None) -> None:
    """Complete each unfinished future in `batch` with `error`, or with `None` on success."""
    for _write, future in batch:
        if future.done():
            continue
        if error:
            future.set_exception(error)
        else:
            future.set_result(None)
