"""The state of seats whose player is away or gone."""

from dataclasses import dataclass
from enum import StrEnum


class VacancyReason(StrEnum):
    """Why a project that a person founded has no player."""

    RESIGNED = "resigned"
    DEPARTED = "departed"
    """The player left the server."""
    REMOVED = "removed"
    """A moderator removed the player."""


@dataclass(frozen=True, slots=True)
class FormerPlayer:
    """A record that one person held `seat` after sign-up, and so knows its secrets."""

    seat: int
    last_proposal: int
    """The highest proposal ID when they left. The seat's later inventions are not theirs."""
    was_removed: bool = False
    """Whether a moderator removed them."""
