"""Supervised background tasks."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

log = logging.getLogger(__name__)


class BackgroundTasks:
    """A set of tasks that stay referenced, log their errors and are canceled on close."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start_task[T](self, coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run `coroutine` as a tracked task and return the task."""
        task = asyncio.create_task(coroutine)
        self._running.add(task)
        task.add_done_callback(self._on_task_done)
        return task

    async def close(self, grace_seconds: float = 0) -> None:
        """Wait up to `grace_seconds` for the tasks to finish, then cancel the rest."""
        if self._running and grace_seconds:
            await asyncio.wait(self._running, timeout=grace_seconds)
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _on_task_done(self, task: asyncio.Task[Any]) -> None:
        """Stop tracking `task` and log its exception, if any."""
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)
