"""A log of the bot's requests, for assertions in tests and benchmarks."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.fake_discord.models import SILENT, Json, Message

_MENTION_PATTERN = re.compile(r"<@(&?)!?(\d+)>|@(everyone|here)")


class RejectedRequest(NamedTuple):
    """A request that got a 4xx response. Injected faults are counted separately."""

    kind: str
    path: str
    status: int
    code: int
    detail: str
    """For a 429, its scope: `user`, `shared` or `global`."""


class Ping(NamedTuple):
    """A mention in a message from the bot."""

    message: Message
    target: int | str
    """A user's id, `&` and a role's id, `everyone` or `here`."""
    notifies: bool
    """False for an edit or a silent message, which highlights but does not notify."""


@dataclass(slots=True)
class CallLog:
    """Counts and details of the bot's requests and gateway sessions."""

    calls: Counter[str] = field(default_factory=Counter)
    bot_token_calls: int = 0
    rejected: list[RejectedRequest] = field(default_factory=list)
    injected_fault_count: int = 0
    pings: list[Ping] = field(default_factory=list)
    interaction_count: int = 0
    unanswered: list[str] = field(default_factory=list)
    """The custom id or command of each interaction that got no response in time."""
    identify_count: int = 0
    resume_count: int = 0

    def count_rate_limited(self, scope: str) -> int:
        """Return the number of 429 responses with `scope`."""
        return sum(call.status == 429 and call.detail == scope for call in self.rejected)


def find_mentions(text: str, allowed: Json) -> set[int | str]:
    """Return the mentions in `text` that the `allowed_mentions` object `allowed` permits."""
    parsed = allowed.get("parse") or ()
    targets: set[int | str] = set()
    for is_role, target, broadcast in _MENTION_PATTERN.findall(text):
        group = "everyone" if broadcast else "roles" if is_role else "users"
        if group in parsed or target in map(str, allowed.get(group) or ()):
            targets.add(broadcast or (f"&{target}" if is_role else int(target)))
    return targets


def list_pings(message: Message, allowed: Json, *, is_edit: bool) -> list[Ping]:
    """Return a `Ping` for each mention in `message` that `allowed` permits."""
    if not any(allowed.get(group) for group in ("parse", "users", "roles")):
        return []
    notifies = not is_edit and not message.data["flags"] & SILENT
    return [Ping(message, target, notifies) for target in find_mentions(message.body, allowed)]
