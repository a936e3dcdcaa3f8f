"""The stored state of a trivia game. It is saved after every answer, so it is small."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from engine.copying import copy_mutable_parts
from engine.documents import DocumentFormat, StoredModel
from engine.game import GameState, RuleViolationError
from engine.strength import Strength
from engine.trivia.model.question import QuestionFilter
from engine.trivia.model.question_pool import QuestionPool
from engine.trivia.model.tuning import CHARGE_PER_MODEL, BalanceConfig, compute_duel_length
from engine.trivia.model.upgrades import add_duel_counts
from engine.trivia.model.violations import ViolationCode


class Phase(StrEnum):
    """The stage of a game's lifecycle."""

    LOBBY = "lobby"
    PLAYING = "playing"
    OVER = "over"


class EndReason(StrEnum):
    """The reason why a game ended."""

    WON = "won"
    STOPPED = "stopped"
    LAPSED = "lapsed"
    ABANDONED = "abandoned"
    PAUSED_TOO_LONG = "paused_too_long"
    TIME_UP = "time_up"


class Control(StrEnum):
    """Who plays a seat."""

    PERSON = "person"
    AUTOPLAY = "covered"
    """The computer, until the player's next command."""
    HANDED_OVER = "handed_over"
    """The computer, permanently, in a seat that belonged to a person."""
    COMPUTER = "computer"


HUMAN_CONTROLS = (Control.PERSON, Control.AUTOPLAY)
"""The controls of a seat that a person still owns."""


class DuelPhase(StrEnum):
    """The stage of a duel."""

    READY = "ready"
    QUESTION = "question"
    REVEAL = "reveal"
    OVER = "over"


class LapseReason(StrEnum):
    """The reason why a queued attack was dropped."""

    SAME_COLLECTIVE = "same_collective"
    LEADER_ABSORBED = "leader_absorbed"


PresentedQuestion = tuple[int, str]
"""A pool index and the displayed option order. In "203" the correct option, 0, is second."""


# Every answer copies up to eight seats, which is fastest for a dataclass without slots.
@dataclass(kw_only=True)
class Seat:
    """The state of one player, which the rules call a model."""

    number: int
    control: Control
    strength: Strength = Strength.MEDIUM
    language: str = "en"
    leader: int
    charge: int = 0
    """The collective's charge, which is stored only on its leader."""
    active_at: float = 0
    moves_at: float | None = None
    """The time of the computer's next move for this seat."""

    question_count: Annotated[int, Field(alias="deals")] = 0
    presented: Annotated[PresentedQuestion, Field(alias="deal")] = (0, "")
    presented_at: Annotated[float, Field(alias="dealt_at")] = 0
    seen_mask: Annotated[str, Field(alias="seen")] = "0"
    """The questions presented to this seat: one bit per pool index, in hexadecimal."""
    reused_mask: Annotated[str, Field(alias="reused")] = "0"
    """In the same format, the questions repeated since no unseen ones remained."""
    true_false_count: Annotated[int, Field(alias="true_false")] = 0
    recent_answers: Annotated[tuple[int, ...], Field(alias="recent")] = ()
    """The option count of each recent charge question, negated if the answer was wrong."""
    cooldown_level: Annotated[int, Field(alias="level")] = 0
    cooldown_until: Annotated[float, Field(alias="until")] = 0
    contribution: Annotated[tuple[int, int], Field(alias="added")] = (0, 0)
    """(correct, total) for the charge answers given in the seat's current collective."""
    last_answer: Annotated[tuple[int, int] | None, Field(alias="last")] = None
    """The pool index of the last answered question, and the pick in its stored order."""

    answers: tuple[int, int] = (0, 0)
    """(correct, total).

    Like the counts below, it excludes moves that the computer made for a person.
    """
    suggestions: tuple[int, int] = (0, 0)
    duels: tuple[int, int] = (0, 0)
    """(won, total)."""
    duel_points: int = 0

    @property
    def by_computer(self) -> bool:
        """Whether the computer currently controls this seat."""
        return self.control is not Control.PERSON

    def is_own_move(self, by_computer: bool) -> bool:
        """Return False for a move that the computer made in place of the seat's person."""
        return not by_computer or self.control is Control.COMPUTER


@dataclass(kw_only=True)
class QueuedAttack:
    """An attack that waits until both sides are free and the attacker's bar is full."""

    leader: int
    target: int
    by_computer: bool
    starts_at: float | None = None
    """Set while nothing blocks the attack."""


@dataclass(kw_only=True)
class DuelSide:
    """The score and current answer of one duelist."""

    seat: int
    points: int = 0
    ready: bool = False
    pick: int | None = None
    pick_by_computer: bool = False
    by_computer: bool = False
    """Whether the computer has made any of this side's moves."""


class Duel(StoredModel):
    """The state of a duel."""

    id: int
    attacker: DuelSide
    defender: DuelSide
    stake: int
    phase: DuelPhase = DuelPhase.READY
    deadline: float
    rounds_played: int = Field(default=0, alias="played")
    round: int = 0
    """The number of questions opened, including replaced ones, so that old buttons are rejected."""
    presented: PresentedQuestion = Field(default=(0, ""), alias="deal")
    asked_mask: str = "0"
    """The questions asked in this duel, in the format of `Seat.seen_mask`."""
    suggestions: dict[int, tuple[int, bool]] = Field(default_factory=dict)
    """By seat: the option, and whether the computer chose it."""
    swarm_at: float | None = None
    """The time at which the computer members of both swarms suggest."""

    @property
    def sides(self) -> tuple[DuelSide, DuelSide]:
        """The attacker's side, then the defender's."""
        return self.attacker, self.defender

    @property
    def length(self) -> int:
        """The maximum number of questions."""
        return compute_duel_length(self.stake)

    @property
    def winner(self) -> int | None:
        """The winning seat once the remaining questions cannot change the result, else None."""
        lead = self.attacker.points - self.defender.points
        remaining_rounds = self.length - self.rounds_played
        if lead > remaining_rounds:
            return self.attacker.seat
        return self.defender.seat if lead + remaining_rounds <= 0 else None

    def find_side(self, seat: int) -> DuelSide | None:
        """Return the side whose duelist is `seat`, or None."""
        if seat == self.attacker.seat:
            return self.attacker
        return self.defender if seat == self.defender.seat else None


@dataclass(kw_only=True)
class TableOptions:
    """The options of a game that another game organizes, and their progress.

    Its seats are reserved: `TakeSeat` is rejected, and the computer covers each person until their
    first command. The parent supplies its questions, and duels use only those reserved for them.
    """

    parent_game_id: int
    title: str
    """The board's heading, in the game's language."""
    computer_names: dict[int, str] = field(default_factory=dict)
    """By seat, the names under which the parent lists its computer players."""
    start_timeout: float | None = None
    """The seconds for which play waits for absent people, or None to start at once."""
    time_limit: float | None = None
    """The seconds of play after which no duel starts, and the game ends with its last duel."""
    absent_seats: list[int] = field(default_factory=list)
    """The reserved seats whose people have not arrived."""
    has_clock_started: bool = False
    is_overtime: bool = False


class TriviaState(GameState):
    """The complete state of a trivia game. Its question pool is stored separately."""

    document_format: ClassVar[DocumentFormat] = DocumentFormat(upgrades=(add_duel_counts,))

    tuning: BalanceConfig
    selection: QuestionFilter
    phase: Phase = Phase.LOBBY
    end_reason: EndReason | None = None
    paused: str | None = None
    table: TableOptions | None = None

    started_at: float
    """When the lobby opened and, later, when play began. Downtime moves it forward."""
    active_at: float
    """When any person last played."""
    ran_at: float
    """The last time at which the game's timers were running."""
    recovered_at: float | None = None
    due_at: float | None = None

    seats: list[Seat] = Field(default_factory=list)
    next_seat_number: int = Field(default=0, alias="seats_given")
    answers: tuple[int, int] = (0, 0)
    """(correct, total) for the charge answers of all seats."""
    is_eased: bool = False
    """Whether charge questions are easy because of low accuracy; see `update_easing`."""

    duels: list[Duel] = Field(default_factory=list)
    attack_queue: list[QueuedAttack] = Field(default_factory=list)
    """Oldest first, with at most one attack per leader."""
    lapsed_attacks: dict[int, tuple[int, LapseReason]] = Field(default_factory=dict)
    """By seat, the target and reason of a lapsed attack, until that seat's next charge answer."""
    duels_started: int = 0
    history: str = ""
    """The serialized results of all finished duels; see `record_duel`."""

    duel_seen_mask: str = Field(default="0", alias="duel_seen")
    duel_reused_mask: str = Field(default="0", alias="duel_reused")
    duel_question_count: int = Field(default=0, alias="duel_deals")
    has_requested_questions: bool = Field(default=False, alias="restock_asked")
    static_data: QuestionPool | None = Field(default=None, exclude=True, repr=False, alias="kit")

    @property
    def deadline(self) -> float | None:
        """When the next tick is due, or None."""
        return self.due_at

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.phase is Phase.OVER

    @property
    def is_gated(self) -> bool:
        """Whether the start gate is closed, so that nobody sees or answers a question yet."""
        table = self.table
        return table is not None and table.start_timeout is not None and not table.has_clock_started

    def create_working_copy(self, state_json: str) -> Self:
        """Copy the seats and duels, which costs a fifth of parsing `state_json`."""
        return copy_mutable_parts(self)

    def get_static_data(self) -> QuestionPool | None:
        """Return the question pool, or None if the game has none yet."""
        return self.static_data

    def set_static_data(self, static_data: Any) -> None:
        """Attach the question pool, which is stored apart from the state."""
        self.static_data = static_data

    @property
    def pool(self) -> QuestionPool:
        """The question pool. It raises `LookupError` if none is attached."""
        if self.static_data is None:
            raise LookupError("TriviaState.static_data is None: no question pool is attached.")
        return self.static_data

    def find_seat(self, number: int | None) -> Seat | None:
        """Return the seat with `number`, or None."""
        for seat in self.seats:
            if seat.number == number:
                return seat
        return None

    def get_seat(self, number: int) -> Seat:
        """Return the seat with `number`, or raise `RuleViolationError`."""
        seat = self.find_seat(number)
        if seat is None:
            raise RuleViolationError(ViolationCode.NO_SUCH_SEAT)
        return seat

    def list_members(self, leader: int) -> tuple[int, ...]:
        """Return the seat numbers in the collective of `leader`, including `leader`."""
        return tuple([seat.number for seat in self.seats if seat.leader == leader])

    def list_swarm(self, duelist: int) -> tuple[int, ...]:
        """Return the seats that may suggest to `duelist`: none, unless it is a leader."""
        return tuple(number for number in self.list_members(duelist) if number != duelist)

    def get_required_charge(self, leader: int) -> int:
        """Return the charge that the collective of `leader` needs to attack."""
        return CHARGE_PER_MODEL * len(self.list_members(leader))

    def list_seats_at_stake(self, target: int) -> tuple[int, ...]:
        """Return the seats absorbed if `target` loses: its collective, or itself if a member."""
        return self.list_members(target) or (target,)

    def find_seat_duel(self, seat: int) -> Duel | None:
        """Return the active duel in which `seat` is a duelist, or None."""
        for duel in self.duels:
            if duel.find_side(seat):
                return duel
        return None

    def find_queued_attack(self, leader: int) -> QueuedAttack | None:
        """Return the queued attack of `leader`, or None."""
        for attack in self.attack_queue:
            if attack.leader == leader:
                return attack
        return None

    def find_collective_duel(self, leader: int) -> Duel | None:
        """Return the active duel of any member of the collective of `leader`, or None."""
        for duel in self.duels:
            if leader in (duel.attacker.seat, self.get_seat(duel.defender.seat).leader):
                return duel
        return None


def increment_counts(counts: tuple[int, int], is_correct: bool) -> tuple[int, int]:
    """Return the (correct, total) pair `counts` with one more answer added."""
    return counts[0] + is_correct, counts[1] + 1
