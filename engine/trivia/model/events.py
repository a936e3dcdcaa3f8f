"""Trivia events. None contains an answer while its question is still open."""

from engine.game import Event
from engine.trivia.model.state import Control, EndReason, LapseReason


class Joined(Event):
    """A person or a computer took `seat` in the lobby."""

    type_name = "Joined"

    seat: int
    computer: bool


class SeatTaken(Event):
    """A latecomer took `seat` from the computer. Its earlier events are not that person's."""

    type_name = "SeatTaken"

    seat: int


class Left(Event):
    """A seat was removed from the lobby."""

    type_name = "Left"

    seat: int


class SelectionChanged(Event):
    """The lobby's question filter changed."""

    type_name = "SelectionChanged"


class Began(Event):
    """The game started with `seats`."""

    type_name = "Began"

    seats: tuple[int, ...]


class GateOpened(Event):
    """The start gate opened, because everyone arrived or its timeout expired."""

    type_name = "GateOpened"


class OvertimeStarted(Event):
    """The time limit was reached. Running duels finish, and no other starts."""

    type_name = "OvertimeStarted"


class Ended(Event):
    """The game ended for `reason`."""

    type_name = "Ended"

    reason: EndReason
    winners: tuple[int, ...] = ()


class Paused(Event):
    """The game's timers stopped."""

    type_name = "Paused"

    reason: str


class Resumed(Event):
    """The timers restarted, with new deadlines, after a pause or an outage."""

    type_name = "Resumed"


class ControlChanged(Event):
    """Control of `seat` passed between its player and the computer."""

    type_name = "ControlChanged"

    seat: int
    control: Control


class LanguageChanged(Event):
    """The language of a seat's questions changed."""

    type_name = "LanguageChanged"

    seat: int
    language: str


class PoolLow(Event):
    """Few unseen questions remain in the pool; `ExtendPool` adds more."""

    type_name = "DeckLow"


class Graded(Event):
    """The base class of events that record a graded option."""

    seat: int
    question: str
    category: str
    right: bool
    pick: int | None
    """The option's index in the stored order, where 0 is correct; None after a timeout."""
    by_computer: bool
    duel: int | None = None
    """None for a charge question."""


class Answered(Graded):
    """A seat's answer to a charge or duel question was graded."""

    type_name = "Answered"


class SuggestionGraded(Graded):
    """A suggestion was graded. It never changes a bar."""

    type_name = "SuggestionGraded"


class BarFilled(Event):
    """The charge of the collective of `leader` reached the amount needed to attack."""

    type_name = "BarFilled"

    leader: int


class BarDrained(Event):
    """A wrong answer reduced a full bar below the charge needed to attack."""

    type_name = "BarDrained"

    leader: int


class AttackQueueEvent(Event):
    """The base class of events about the queued attack of `leader` on `target`."""

    leader: int
    target: int


class AttackQueued(AttackQueueEvent):
    """An attack is waiting until both sides are free."""

    type_name = "AttackQueued"


class AttackCanceled(AttackQueueEvent):
    """A leader withdrew a queued attack."""

    type_name = "AttackCanceled"


class AttackLapsed(AttackQueueEvent):
    """A queued attack became impossible for `reason`."""

    type_name = "AttackLapsed"

    reason: LapseReason


class DuelEvent(Event):
    """The base class of events that belong to one duel."""

    duel: int


class DuelStarted(DuelEvent):
    """An attack started a duel for `stake` models."""

    type_name = "DuelStarted"

    attacker: int
    defender: int
    stake: int


class Readied(DuelEvent):
    """A duelist became ready."""

    type_name = "Readied"

    seat: int


class RoundOpened(DuelEvent):
    """A duel question opened."""

    type_name = "RoundOpened"

    round: int


class Committed(DuelEvent):
    """A duelist submitted a final answer."""

    type_name = "Committed"

    seat: int


class Suggested(DuelEvent):
    """A swarm member suggested an answer to `leader`."""

    type_name = "Suggested"

    seat: int
    leader: int


class RoundClosed(DuelEvent):
    """A duel question was graded."""

    type_name = "RoundClosed"

    round: int


class DuelEnded(DuelEvent):
    """A duel ended with `winner`."""

    type_name = "DuelEnded"

    attacker: int
    defender: int
    stake: int
    winner: int
    attacker_by_computer: bool
    """Whether the computer made any move for that side, excluding suggestions."""
    defender_by_computer: bool


class Absorbed(Event):
    """`seats` moved from the collective of `former_leader` to that of `leader`."""

    type_name = "Absorbed"

    seats: tuple[int, ...]
    leader: int
    former_leader: int
