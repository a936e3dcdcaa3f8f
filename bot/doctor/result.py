"""The outcome of a check."""

from typing import Literal, NamedTuple


class CheckResult(NamedTuple):
    """The outcome of one diagnostic check."""

    status: Literal["ok", "note", "FAIL"]
    message: str
