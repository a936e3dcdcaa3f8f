"""Fails a test on unexpected error logs and invalid Discord requests."""

import logging
import os
import traceback
from contextlib import contextmanager

from simcord.backend.errors import BackendError
from simcord.http import router

from benchmarks.fake_discord import openapi
from bot.core.errors import UserFacingError
from tests.harness.limits import find_limit_violation

INVALID_FORM_BODY = 50035
# Discord answers a repeated nonce with the first message "for a few minutes"; SimCord never does.
NONCE_TTL_SECONDS = 120


class ErrorLogMonitor(logging.Handler):
    """Collects logged errors and limit violations, and adds nonce deduplication to SimCord."""

    def __init__(self, patch):
        super().__init__(logging.ERROR)
        self.injected_response_failures = 0
        self._failures = []
        self._expected_errors = []
        self._error_cursor = 0
        self._sent_by_nonce = {}
        self._dispatch = router.dispatch
        patch.setattr(router, "dispatch", self._dispatch_with_checks)

    def emit(self, record):
        self._record_error(self.format(record))

    @contextmanager
    def expect_error(self, text=""):
        """Require and allow an error with `text` in its message or traceback within the block."""
        expectation = (text, [])
        self._expected_errors.append(expectation)
        try:
            yield
        finally:
            self._expected_errors.pop()
        assert expectation[1], f"no error mentioned {text!r}"

    def assert_no_errors(self, simulator):
        """Fail if any unexpected error was collected since the last call."""
        for error in simulator.errors_since(self._error_cursor):
            # SimCord records a `UserFacingError` before the router shows it to the user.
            if not isinstance(getattr(error, "original", None), UserFacingError):
                self._record_error("".join(traceback.format_exception(error)))
        self._error_cursor = simulator.error_cursor
        failures, self._failures = self._failures, []
        assert not failures, "\n\n".join(failures)

    def _record_error(self, description):
        matches = [
            occurrences for text, occurrences in self._expected_errors if text in description
        ]
        for occurrences in matches:
            occurrences.append(description)
        if not matches:
            self._failures.append(f"Unexpected error: {description}")

    def _dispatch_with_checks(self, backend, method, path, *, json=None, files=None, **options):
        sizes = [_get_file_size(file) for file in files or []]
        if violation := find_limit_violation(method, path, json, sizes):
            self._failures.append(f"{method} {path}: {violation}")
        openapi.violations.extend(openapi.find_violations(method, path, json))
        nonce = json.get("nonce") if isinstance(json, dict) and json.get("enforce_nonce") else None
        if nonce in self._sent_by_nonce:
            sent_at, message = self._sent_by_nonce[nonce]
            if backend.clock.elapsed - sent_at < NONCE_TTL_SECONDS:
                return message
        injected = [(fault["status"], fault["code"]) for fault in backend.faults]
        try:
            response = self._dispatch(backend, method, path, json=json, files=files, **options)
        except BackendError as error:
            if (error.status, error.code) in injected:
                self.injected_response_failures += path.endswith("/callback")
            elif error.code == INVALID_FORM_BODY:
                self._failures.append(f"{method} {path}: {error}")
            raise
        if nonce:
            self._sent_by_nonce[nonce] = backend.clock.elapsed, response
        return response


def _get_file_size(file):
    position = file.fp.tell()
    size = file.fp.seek(0, os.SEEK_END)
    file.fp.seek(position)
    return size
