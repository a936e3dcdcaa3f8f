"""Trivia commands, other than the shared `Tick`, `Recover`, `ErasePlayer` and `Stop`.

An `option` is a zero-based index in the displayed order.
"""

from engine.game import Command
from engine.strength import Strength
from engine.trivia.model.compact_question import QuestionBatch
from engine.trivia.model.question import QuestionFilter


class Join(Command):
    """Take a new seat in the lobby. The `Joined` event has its number."""

    language: str = "en"


class TakeSeat(Command):
    """Join a game in play, in a seat that a computer holds permanently.

    The seat's score restarts at 0, and the `SeatTaken` event has its number.
    """

    seat: int | None = None
    """None takes the first of `list_open_seats`."""
    language: str = "en"


class ReassignSeat(Command):
    """Like `TakeSeat`, in a game with reserved seats. It may also replace a no-show."""

    language: str = "en"


class AddComputer(Command):
    """Add a computer player to the lobby."""

    strength: Strength = Strength.MEDIUM


class RemoveComputer(Command):
    """Remove a computer player from the lobby."""

    seat: int | None = None
    """None removes the most recently added one."""


class SetQuestionFilter(Command):
    """Set the lobby's question filter."""

    selection: QuestionFilter


class Begin(Command):
    """Start the game with the questions in `batch`."""

    batch: QuestionBatch


class ExtendPool(Command):
    """Add questions after `PoolLow`. Questions already in the pool are ignored."""

    batch: QuestionBatch


class Leave(Command):
    """Free a lobby seat or, during play, let the computer play it until the next move."""

    seat: int


class HandOver(Command):
    """Give a seat to the computer permanently, or remove it from the lobby (moderators)."""

    seat: int


class SetLanguage(Command):
    """Set the language of a seat's questions."""

    seat: int
    language: str


class Pause(Command):
    """Stop all timers, because the players cannot see the game."""

    reason: str


class Resume(Command):
    """End a pause."""


class PlayerCommand(Command):
    """A command from a seat's player. If accepted, it ends autoplay for that seat."""

    seat: int


class RecordActivity(PlayerCommand):
    """Mark the player as active, without making a move."""

    language: str | None = None
    """The player's language, if it may have changed."""


class Answer(PlayerCommand):
    """Answer the seat's charge question number `question_number`."""

    question_number: int
    option: int


class Attack(PlayerCommand):
    """Start a duel with seat `target`, or queue the attack while either side is in a duel.

    It replaces the seat's queued attack, if any.
    """

    target: int


class CancelAttack(PlayerCommand):
    """Remove the seat's attack from the queue."""


class Ready(PlayerCommand):
    """Mark a duelist as ready. It is accepted in any duel phase, to reopen the panel."""

    duel: int


class Commit(PlayerCommand):
    """Submit a duelist's final answer for `round`."""

    duel: int
    round: int
    option: int


class Suggest(PlayerCommand):
    """Suggest an answer for `round` to the seat's leader."""

    duel: int
    round: int
    option: int
