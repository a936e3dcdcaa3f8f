"""Remembers how to download previewed files again, so that a host can change how they are read."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from bot.core.clock import Clock
from bot.question_bank.packs.repository import Pack
from bot.question_bank.packs.uploads import DRAFT_TTL_SECONDS, MAX_DRAFTS
from questions.files.parse_result import FileLayout
from questions.files.read_options import ReadOptions


@dataclass
class UploadedFile:
    """A file under preview. Its content is not kept, but downloaded for each parse."""

    guild_id: int
    target: str | Pack
    """The name of a new pack, or the pack to replace."""
    filename: str
    download: Callable[[], Awaitable[bytes]]
    options: ReadOptions
    layout: FileLayout = field(default_factory=FileLayout)
    draft_id: int | None = None
    token: int = field(default_factory=lambda: secrets.randbits(62))
    """Identifies the file in custom IDs. It is random, so it matches nothing after a restart."""


class RecentFiles:
    """Holds each guild's last `MAX_DRAFTS` files in memory, for as long as a draft lasts."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._entries: dict[int, tuple[float, UploadedFile]] = {}

    def add_file(self, file: UploadedFile) -> None:
        """Store or renew `file`, and drop expired and surplus files."""
        now = self._clock.now()
        self._entries = {
            token: (expires_at, other)
            for token, (expires_at, other) in self._entries.items()
            if expires_at > now and token != file.token
        } | {file.token: (now + DRAFT_TTL_SECONDS, file)}
        guild_tokens = [
            token for token, (_, other) in self._entries.items() if other.guild_id == file.guild_id
        ]
        for token in guild_tokens[:-MAX_DRAFTS]:
            del self._entries[token]

    def find_file(self, guild_id: int, token: int) -> UploadedFile | None:
        """Return the guild's unexpired file with `token`, or None."""
        expires_at, file = self._entries.get(token, (0, None))
        is_current = file and file.guild_id == guild_id and expires_at > self._clock.now()
        return file if is_current else None
