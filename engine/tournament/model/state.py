"""The stored state of one tournament night."""

from dataclasses import dataclass, field
from enum import StrEnum

from pydantic import Field

from engine.game import GameState, RuleViolationError
from engine.strength import Strength
from engine.tournament.model.settings import TournamentSettings
from engine.tournament.model.violations import ViolationCode


class Phase(StrEnum):
    """The stage of a night."""

    SIGNUP = "signup"
    SEATING = "seating"
    """A round is due, and waits for `SeatPlayers`."""
    PLAYING = "playing"
    BREAK = "break"
    OVER = "over"


class EndReason(StrEnum):
    """The reason why a night ended."""

    FINISHED = "finished"
    CANCELED = "canceled"
    """This also ends a weekly series."""
    SKIPPED = "skipped"
    TOO_FEW_PLAYERS = "too_few_players"
    MISSED = "missed"
    ABORTED = "aborted"
    """The tables could not be created, and no earlier round has results."""


class AbortCause(StrEnum):
    """Why the tables of a round could not be created."""

    TOO_FEW_QUESTIONS = "too_few_questions"
    INTERNAL_ERROR = "internal_error"


class PlayerStatus(StrEnum):
    """Whether the next round seats a player."""

    ACTIVE = "active"
    WAITING = "waiting"
    INACTIVE = "inactive"
    """Left or missed a round. The player keeps their points and may join again."""
    REMOVED = "removed"


@dataclass(slots=True, frozen=True, kw_only=True)
class RoundResult:
    """One player's result at one table."""

    rank: int
    points: int
    score: int


@dataclass(slots=True, kw_only=True)
class Player:
    """A person or a computer in the tournament. Seat numbers follow the order of sign-up."""

    seat: int
    status: PlayerStatus
    strength: Strength | None = None
    """None for a person."""
    results: dict[int, RoundResult] = field(default_factory=dict)
    """By one-based round number."""
    joined_round: int = 0
    """The round during which the player last joined, which then cannot mark them as a no-show."""

    @property
    def points(self) -> int:
        """The tournament points from all rounds."""
        return sum(result.points for result in self.results.values())

    @property
    def win_count(self) -> int:
        """The number of rounds in which the player ranked first."""
        return sum(result.rank == 1 for result in self.results.values())

    @property
    def score(self) -> int:
        """The sum of the player's trivia scores in all rounds."""
        return sum(result.score for result in self.results.values())


@dataclass(slots=True, kw_only=True)
class Table:
    """One table of the current round."""

    seats: list[int]
    """The tournament seats assigned to it, indexed by their seat number in the trivia game."""
    game_id: int | None = None
    channel_id: int | None = None
    is_finished: bool = False


class TournamentState(GameState):
    """The complete state of one night."""

    settings: TournamentSettings
    starts_at: float
    """Differs from `settings.starts_at` if this night was postponed or started early."""
    is_reminder_pending: bool = False
    phase: Phase = Phase.SIGNUP
    end_reason: EndReason | None = None
    abort_cause: AbortCause | None = None
    """Set if the night ended early because a round's tables could not be created."""
    due_at: float | None = None

    players: list[Player] = Field(default_factory=list)
    """The waiting list is in this order."""
    next_seat_number: int = 0
    round_number: int = 0
    tables: list[Table] = Field(default_factory=list)
    champion: int | None = None

    @property
    def deadline(self) -> float | None:
        """When the next tick is due, or None."""
        return self.due_at

    @property
    def is_over(self) -> bool:
        """Whether the tournament has ended."""
        return self.phase is Phase.OVER

    @property
    def is_last_round(self) -> bool:
        """Whether the current round is the last one."""
        return self.round_number == self.settings.round_count

    def is_final(self, table_index: int) -> bool:
        """Return whether the table is the final. A first round has none among several tables."""
        is_top_table = table_index == 0 and (self.round_number > 1 or len(self.tables) == 1)
        return self.is_last_round and is_top_table

    def find_player(self, seat: int | None) -> Player | None:
        """Return the player in `seat`, or None."""
        return next((player for player in self.players if player.seat == seat), None)

    def get_player(self, seat: int) -> Player:
        """Return the player in `seat`, or raise `RuleViolationError`."""
        if (player := self.find_player(seat)) is None:
            raise RuleViolationError(ViolationCode.NOT_JOINED)
        return player

    def list_players(self, status: PlayerStatus) -> list[Player]:
        """Return the players that have `status`."""
        return [player for player in self.players if player.status is status]
