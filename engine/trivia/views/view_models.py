"""The immutable values that `View` returns, holding only what the viewer may see."""

from typing import NamedTuple

from engine.strength import Strength
from engine.trivia.mechanics.duel_history import DuelResult, OwnershipSnapshot
from engine.trivia.mechanics.ranking import Standing
from engine.trivia.model.question import Difficulty, Source
from engine.trivia.model.state import Control, DuelPhase, EndReason, LapseReason


class PlayerView(NamedTuple):
    """The public properties of a seat."""

    seat: int
    control: Control
    strength: Strength
    """The computer's strength whenever it controls this seat."""
    language: str
    leader: int


class QuestionView(NamedTuple):
    """A question in one language, with its options in the displayed order."""

    id: str
    text: str
    options: tuple[str, ...]
    category: str
    difficulty: Difficulty
    source: Source
    language: str
    is_translated: bool
    picture: str = ""
    """See `Question.picture`."""


class AnswerResult(NamedTuple):
    """The result of a seat's previous charge question."""

    question_id: str
    text: str
    is_correct: bool
    picked_option: str
    correct_option: str
    explanation: str


class CollectiveView(NamedTuple):
    """A collective's members and charge."""

    leader: int
    members: tuple[int, ...]
    """The seat numbers, including the leader's."""
    charge: int
    required_charge: int
    duel: int | None
    """The ID of the duel that involves it, or None."""
    queued_target: int | None
    """The target of its queued attack, or None."""


class ScoreView(NamedTuple):
    """A seat's score during play."""

    score: int
    rank: int
    """One-based, by score alone."""
    seat_count: int


class ContributionView(NamedTuple):
    """A seat's charge answers since it joined its current collective."""

    seat: int
    leader: int
    correct_count: int
    wrong_count: int

    @property
    def net_count(self) -> int:
        """Correct answers minus wrong answers."""
        return self.correct_count - self.wrong_count


class TargetView(NamedTuple):
    """A seat that could be attacked, with the stake and length of that duel."""

    seat: int
    leader: int
    stake: int
    length: int
    is_busy: bool
    """Whether an attack would be queued, because either collective is busy."""


class PanelView(NamedTuple):
    """The contents of one player's private panel."""

    seat: int
    control: Control
    collective: CollectiveView
    question_number: int
    question: QuestionView | None
    """None while the seat is in a duel, and while the game is paused or over."""
    last_result: AnswerResult | None
    cooldown_until: float | None
    """The time from which this question may be answered. It can be in the past."""
    can_attack: bool
    duel: int | None
    """The ID of the duel in which this seat is a duelist."""
    leader_duel: int | None
    """The ID of the duel in which this seat's leader is a duelist."""
    lapsed_attack: tuple[int, LapseReason] | None
    """The target and reason of an attack that lapsed since the seat's last charge answer."""

    @property
    def is_leader(self) -> bool:
        """Whether the seat leads its collective."""
        return self.seat == self.collective.leader


class DuelistView(NamedTuple):
    """One side of a duel."""

    seat: int
    swarm: tuple[int, ...]
    """Empty once the duel is over."""
    points: int
    ready: bool
    committed: bool
    pick: int | None
    """The chosen option. Only its own seat sees it until the question closes."""
    by_computer: bool
    """Whether the computer declared the attack or made an earlier move of this side."""
    pick_by_computer: bool


class ArenaView(NamedTuple):
    """A duel as one viewer may see it."""

    id: int
    phase: DuelPhase
    deadline: float | None
    attacker: DuelistView
    defender: DuelistView
    stake: int
    length: int
    question_number: int
    """The one-based position among the `length` questions, or 0 before the first."""
    round: int
    """The value that `Commit` and `Suggest` must specify."""
    question: QuestionView | None
    correct_option: int | None
    """The index of the correct option, once the question has closed."""
    explanation: str
    """Empty until the question has closed."""
    winner: int | None
    own_side: DuelistView | None
    can_commit: bool
    suggestion_counts: tuple[int, ...] | None
    """The suggestions per option, visible only to a dueling leader with a swarm."""
    can_suggest: bool
    suggestion: int | None
    """The option that the viewer suggested."""


class BoardView(NamedTuple):
    """The contents of the public board."""

    collectives: tuple[CollectiveView, ...]
    """Largest first."""
    duels: tuple[ArenaView, ...]
    recent_results: tuple[DuelResult, ...]
    """The most recent duel results, oldest first."""
    autoplay_seats: tuple[int, ...]
    """The seats of people that the computer currently controls."""
    has_open_seat: bool
    """Whether a latecomer can take a seat."""


class Award(NamedTuple):
    """The winners of one end-of-game award, with their score."""

    seats: tuple[int, ...]
    """More than one on a tie."""
    score: int
    attempt_count: int


class GameSummary(NamedTuple):
    """The result, awards and history of a finished game."""

    reason: EndReason
    winners: tuple[int, ...]
    founder: int | None
    ranking: tuple[Standing, ...]
    seconds: float
    """The duration of play, excluding downtime."""
    best_accuracy: Award | None
    most_duels_won: Award | None
    best_suggester: Award | None
    duels: tuple[DuelResult, ...]
    timeline: tuple[OwnershipSnapshot, ...]
    """Empty if the game never began."""
