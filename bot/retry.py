"""The retry policy of all background work: jobs, ticks, message updates and reloads."""

import logging

from bot.database.connection import DatabaseUnavailableError
from bot.discord_api.errors import ApiErrorKind, classify_error
from bot.discord_api.rest_client import API_ERRORS

MAX_DATABASE_DELAY_SECONDS = 8
MAX_DISCORD_DELAY_SECONDS = 15
MAX_DEFECT_DELAY_SECONDS = 600
UNAUTHORIZED_DELAY_SECONDS = 3600
"""Every 401 counts toward Discord's ban, and only a restart with a new token helps."""


def compute_retry_delay(error: Exception | None, failure_count: int) -> float:
    """Return the seconds to wait after `failure_count` failures, the last one being `error`.

    The delay doubles from 1 s to a maximum that depends on the cause. An `error` of None is a
    database failure that the caller did not observe itself.
    """
    if error is None or isinstance(error, DatabaseUnavailableError):
        max_delay = MAX_DATABASE_DELAY_SECONDS
    elif not isinstance(error, API_ERRORS):
        max_delay = MAX_DEFECT_DELAY_SECONDS
    elif classify_error(error) is ApiErrorKind.UNAUTHORIZED:
        return UNAUTHORIZED_DELAY_SECONDS
    else:
        max_delay = MAX_DISCORD_DELAY_SECONDS
    return min(2.0 ** min(failure_count - 1, 20), max_delay)


def handle_failure(
    log: logging.Logger, subject: str, error: Exception, failure_count: int
) -> float:
    """Log the first failure of `subject`, and return the seconds until its next attempt.

    An outage is a warning. Any other `error` is logged as an error with its traceback.
    """
    if failure_count == 1:
        if isinstance(error, (DatabaseUnavailableError, *API_ERRORS)):
            log.warning("%s will be tried again: %r", subject, error)
        else:
            log.error("%s will be tried again: %s", subject, error, exc_info=error)
    return compute_retry_delay(error, failure_count)
