"""Classification of Discord API errors."""

import logging
from enum import Enum, auto

import discord

UNKNOWN_MEMBER_CODE = 10007
MISSING_ACCESS_CODE = 50001
MISSING_PERMISSIONS_CODE = 50013
BOT_FLAGGED_CODE = 20026
UPLOADS_LIMITED_CODE = 400001


class ApiErrorKind(Enum):
    """The category of a failed Discord request, which determines how it is handled."""

    TRANSIENT = auto()
    """A temporary Discord or network error. The request can be retried."""
    MESSAGE_GONE = auto()
    CHANNEL_GONE = auto()
    FORBIDDEN = auto()
    """A permission is missing. Retrying could get the bot banned."""
    UNAUTHORIZED = auto()
    """The bot token is invalid. Only a restart with a new token helps."""
    UNKNOWN_USER = auto()
    THREAD_CLOSED = auto()
    TOKEN_EXPIRED = auto()
    ALREADY_ACKNOWLEDGED = auto()
    DMS_CLOSED = auto()
    CONTENT_BLOCKED = auto()
    """The guild's AutoMod blocked the content."""
    INVALID_REQUEST = auto()

    @property
    def is_retryable(self) -> bool:
        """Whether a job should repeat the request: after a delay, or a restart with a new token."""
        return self in (ApiErrorKind.TRANSIENT, ApiErrorKind.UNAUTHORIZED)

    @property
    def log_level(self) -> int:
        """ERROR for an invalid request, which is a defect of the bot, and otherwise WARNING."""
        return logging.ERROR if self is ApiErrorKind.INVALID_REQUEST else logging.WARNING


_KINDS_BY_ERROR_CODE = {
    10003: ApiErrorKind.CHANNEL_GONE,
    10004: ApiErrorKind.CHANNEL_GONE,
    10008: ApiErrorKind.MESSAGE_GONE,
    10013: ApiErrorKind.UNKNOWN_USER,
    10015: ApiErrorKind.TOKEN_EXPIRED,
    10062: ApiErrorKind.TOKEN_EXPIRED,
    BOT_FLAGGED_CODE: ApiErrorKind.FORBIDDEN,
    20028: ApiErrorKind.TRANSIENT,
    20029: ApiErrorKind.TRANSIENT,
    30046: ApiErrorKind.TRANSIENT,
    40003: ApiErrorKind.TRANSIENT,
    40060: ApiErrorKind.ALREADY_ACKNOWLEDGED,
    50007: ApiErrorKind.DMS_CLOSED,
    50027: ApiErrorKind.TOKEN_EXPIRED,
    50083: ApiErrorKind.THREAD_CLOSED,
    50278: ApiErrorKind.DMS_CLOSED,
    160005: ApiErrorKind.THREAD_CLOSED,
    160006: ApiErrorKind.THREAD_CLOSED,
    200000: ApiErrorKind.CONTENT_BLOCKED,
    200001: ApiErrorKind.CONTENT_BLOCKED,
    240000: ApiErrorKind.CONTENT_BLOCKED,
    UPLOADS_LIMITED_CODE: ApiErrorKind.FORBIDDEN,
}


def classify_error(error: BaseException) -> ApiErrorKind:
    """Return the category of `error`. Any non-HTTP error is transient."""
    if not isinstance(error, discord.HTTPException):
        return ApiErrorKind.TRANSIENT
    if error.code in _KINDS_BY_ERROR_CODE:
        return _KINDS_BY_ERROR_CODE[error.code]
    if error.status == 429 or error.status >= 500:
        return ApiErrorKind.TRANSIENT
    if error.status == 401:
        return ApiErrorKind.UNAUTHORIZED
    return ApiErrorKind.FORBIDDEN if error.status == 403 else ApiErrorKind.INVALID_REQUEST
