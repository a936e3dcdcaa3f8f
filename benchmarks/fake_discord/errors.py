"""Discord's API errors."""

from enum import Enum


class ErrorCode(Enum):
    """An HTTP status and a Discord error code."""

    NO_ROUTE = 404, 0
    UNAUTHORIZED = 401, 0
    UNKNOWN_CHANNEL = 404, 10003
    UNKNOWN_GUILD = 404, 10004
    UNKNOWN_MEMBER = 404, 10007
    UNKNOWN_MESSAGE = 404, 10008
    UNKNOWN_USER = 404, 10013
    UNKNOWN_WEBHOOK = 404, 10015
    UNKNOWN_INTERACTION = 404, 10062
    OPENING_DMS_TOO_FAST = 400, 40003
    TOO_LARGE = 413, 40005
    ALREADY_ACKNOWLEDGED = 400, 40060
    MISSING_ACCESS = 403, 50001
    NOT_THE_AUTHOR = 403, 50005
    EMPTY_MESSAGE = 400, 50006
    CANNOT_MESSAGE_USER = 403, 50007
    MISSING_PERMISSIONS = 403, 50013
    WRONG_CHANNEL_TYPE = 400, 50024
    INVALID_WEBHOOK_TOKEN = 401, 50027
    INVALID_FORM_BODY = 400, 50035
    THREAD_ARCHIVED = 400, 50083
    INVALID_JSON = 400, 50109
    NO_MUTUAL_GUILDS = 403, 50278
    THREAD_EXISTS = 400, 160004
    THREAD_LOCKED = 403, 160005
    TOO_MANY_THREADS = 400, 160006
    UPLOADS_LIMITED = 403, 400001


class ApiError(Exception):
    """An error response with an HTTP `status` and a Discord `code`."""

    def __init__(self, reason: ErrorCode, detail: str = "") -> None:
        super().__init__(f"{reason.name}: {detail}" if detail else reason.name)
        self.status, self.code = reason.value


class RateLimitError(Exception):
    """A 429 response."""

    def __init__(self, retry_after: float, scope: str, code: int = 0) -> None:
        super().__init__(scope)
        self.retry_after = retry_after
        self.scope = scope
        """`user` for a route's own limit, `shared` or `global`."""
        self.code = code
