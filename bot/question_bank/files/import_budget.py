"""Decides how much of a worker's time and memory a question file may use."""

import time

from bot.core import worker_process
from questions.issues import InvalidQuestionError, IssueKind

MIN_GENUINE_QUESTIONS = 1_000
MIN_GENUINE_PICTURES = 40
"""A file that has yielded this many questions or pictures gets the worker's extended limits."""
_CHECK_INTERVAL_SECONDS = 0.02


class ImportBudget:
    """Confines refusals to the worker's initial limits.

    A file's rows are converted only after it has passed every size limit. Once it has the extended
    limits, it loses its last rows instead of being refused.
    """

    def __init__(self) -> None:
        self._is_extended = self._is_exhausted = False
        self._next_check_time = 0.0

    def admit_row(self, question_count: int, picture_count: int) -> None:
        """Raise `InvalidQuestionError` if no further row fits. The counts are those so far."""
        if not self._is_extended:
            if question_count >= MIN_GENUINE_QUESTIONS or picture_count >= MIN_GENUINE_PICTURES:
                worker_process.extend_limits()
                self._is_extended = True
        elif not self._is_exhausted and time.monotonic() >= self._next_check_time:
            self._next_check_time = time.monotonic() + _CHECK_INTERVAL_SECONDS
            self._is_exhausted = worker_process.is_near_extended_limits()
        if self._is_exhausted:
            raise InvalidQuestionError(
                IssueKind.RESOURCES_EXHAUSTED,
                count=worker_process.EXTENDED_CPU_SECONDS,
                limit=worker_process.EXTENDED_MEMORY_MIB,
            )
