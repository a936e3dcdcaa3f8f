"""Tournament commands, other than the shared `Tick`, `Recover`, `ErasePlayer` and `Stop`.

Commands that name a round come from retried jobs, so a repeated or outdated one does nothing.
"""

from typing import NamedTuple

from engine.game import Command
from engine.tournament.model.settings import TournamentSettings
from engine.tournament.model.state import AbortCause


class Join(Command):
    """Sign up, or join the waiting list. The `Joined` event has the seat number."""

    seat: int | None = None
    """The seat of a player who has joined before."""


class Leave(Command):
    """Withdraw from the remaining rounds, keeping any points."""

    seat: int


class RemovePlayer(Command):
    """Remove a player and their points, and bar them from this night."""

    seat: int


class ChangeSettings(Command):
    """Replace the settings before the start."""

    settings: TournamentSettings


class Postpone(Command):
    """Delay this night, but not the later nights of a weekly series."""

    seconds: int


class StartNow(Command):
    """Start ahead of the schedule."""

    fill_count: int = 0
    """Computers join until there are this many players, for this night only."""


class Skip(Command):
    """End this night with no results, and continue a weekly series."""


class SeatPlayers(Command):
    """Assign the tables of a round that is due."""

    round_number: int
    skills: dict[int, float]
    """By seat, the estimated skill by which the first round is balanced."""


class AbortRound(Command):
    """End the night, because the tables of its current round cannot be created."""

    round_number: int
    cause: AbortCause


class RecordTableLocation(Command):
    """Record a table's trivia game and the channel that it is in."""

    round_number: int
    table_index: int
    game_id: int
    channel_id: int


class TableFinisher(NamedTuple):
    """A tournament seat that played at a table, and its trivia score."""

    seat: int
    score: int


class ReportTable(Command):
    """Award the points of a finished table."""

    round_number: int
    table_index: int
    finishers: tuple[TableFinisher, ...]
    """Best first."""
