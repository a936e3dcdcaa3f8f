"""A Discord message that is re-rendered from a game's state."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from bot.discord_api.errors import ApiErrorKind
from bot.discord_api.rate_limiter import Priority
from bot.discord_api.webhook_budget import Origin
from bot.ui.screen import Screen

if TYPE_CHECKING:
    from bot.games.game import Game

TOKEN_LIFETIME_SECONDS = 14 * 60
"""One minute less than the 15 minutes for which an interaction token is valid."""
MAX_LAG_SECONDS = 5
"""Maximum delay of a timed message or a tick before the game's timers are suspended."""


class InteractionToken(NamedTuple):
    """A temporary token that edits one message without using the global rate limit."""

    value: str
    expires_at: float
    origin: Origin
    followup_id: int | None = None
    message_id: int | None = None
    """The ID of the message that the token edits, if it is known."""


@dataclass(eq=False, slots=True)
class LiveMessage:
    """A message that `MessageUpdater` keeps in sync with a game.

    A public message is located at `game.locations[slot]`. An ephemeral one can be edited only while
    its token is valid.
    """

    game: Game[Any]
    slot: str
    render: Callable[[], Screen | None]
    """Renders the current game state, or returns None to leave the message unchanged."""
    language: str
    is_public: bool = False
    min_edit_interval: float = 0.5
    """Minimum number of seconds between two edits."""
    priority: Priority = Priority.SCOREBOARD
    is_timed: bool = False
    """Whether a player's timer depends on the message being up to date."""
    on_delivery_failure: Callable[[ApiErrorKind], Awaitable[None]] | None = None
    """Called when Discord permanently rejects a write to the channel, or a required upload."""
    token: InteractionToken | None = None

    # The remaining fields are managed by `MessageUpdater`.
    content_hash: int | None = None
    """Hash of the content that the message is known to show, or None if unknown."""
    stale_since: float | None = None
    """When the message became out of date, or None if it is current."""
    is_dirty: bool = False
    is_urgent: bool = False
    """Whether the pending redraw of a timed display is one that must not be deferred."""
    minor_update: asyncio.Task[None] | None = None
    """Schedules an update later, unless the message is rendered first."""
    redraw_requested: asyncio.Event | None = None
    """Exists while an edit waits for the `WebhookBudget`."""
    is_bot_token_rejected: bool = False
    """Whether only `token` can edit this public message, even in a rationed guild."""
    is_updating: bool = False
    write_sequence: int = 0
    pending_write_count: int = 0
    last_write_at: float = 0
    replaced_id: int | None = None
    """Part of the idempotency key, to distinguish a new post from earlier ones in the slot."""

    @property
    def message_id(self) -> int | None:
        """The ID of a public message, or None if it is not posted."""
        location = self.game.locations.get(self.slot)
        return location.message_id if location else None

    def get_valid_token(self, now: float) -> InteractionToken | None:
        """Return the interaction token, or None if there is none or it has expired."""
        return self.token if self.token and now < self.token.expires_at else None

    def shift_timestamps(self, seconds: float) -> None:
        """Add `seconds` to every timestamp, after the clock jumped by that amount."""
        self.last_write_at += seconds
        if self.stale_since is not None:
            self.stale_since += seconds
        if self.token:
            self.token = self.token._replace(expires_at=self.token.expires_at + seconds)

    def should_suspend_timers(self, now: float) -> bool:
        """Return True if this message is timed and has been stale for over `MAX_LAG_SECONDS`."""
        stale_since = self.stale_since
        return self.is_timed and stale_since is not None and now - stale_since > MAX_LAG_SECONDS
