"""A loaded game: its last saved state and its locations on Discord."""

import asyncio
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from bot.repositories.games import MessageLocation, Participant
from engine.game import GameState

if TYPE_CHECKING:
    from bot.games.adapter import GameAdapter
    from bot.games.live_message import LiveMessage

CREATOR_SEAT = -1
"""The key in `participants` for the game's creator. It is not a playing seat, and nor is any
lower key, which a game may use for a former player.
"""


@dataclass(eq=False)
class Game[S: GameState]:
    """A loaded game. Only `GameService` may change its state."""

    id: int
    adapter: GameAdapter[S]
    guild_id: int
    channel_id: int
    language: str
    created_at: float
    version: int
    state: S
    state_json: str
    """The serialized state, as it was saved."""
    participants: dict[int, Participant] = field(default_factory=dict)
    locations: dict[str, MessageLocation] = field(default_factory=dict)
    live_messages: dict[str, LiveMessage] = field(default_factory=dict)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    is_stale: bool = False
    """Whether the database may contain a newer version."""
    last_used_at: float = 0

    def __str__(self) -> str:
        return f"{self.adapter.rules.name} game {self.id}"

    def find_seat(self, user_id: int) -> int | None:
        """Return the user's seat number, or None if they are not a player."""
        for seat, participant in self.participants.items():
            if participant.user_id == user_id and seat > CREATOR_SEAT:
                return seat
        return None

    def was_created_by(self, user_id: int) -> bool:
        """Return True if `user_id` is the game's creator."""
        return (
            CREATOR_SEAT in self.participants and self.participants[CREATOR_SEAT].user_id == user_id
        )

    def build_idempotency_key(self, *parts: object) -> str:
        """Return a key, unique to this game and `parts`, that deduplicates a message."""
        return repr((self.id, self.created_at, *parts))
