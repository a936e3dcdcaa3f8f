"""The interface between a game engine and the runtime.

Times are Unix timestamps in seconds. Players are identified only by seat number.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from pydantic import ConfigDict

from engine.documents import DocumentFormat, StoredModel


class RuleViolationError(Exception):
    """A command was rejected. `reason` is the violation code, and `details` its values."""

    def __init__(self, reason: str, **details: Any) -> None:
        super().__init__(reason, details)
        self.reason = reason
        self.details = details


class FrozenModel(StoredModel):
    """The base class of immutable Pydantic models."""

    model_config = ConfigDict(frozen=True)


class StaticData(FrozenModel):
    """A game's large read-only data.

    A subclass may split off fragments: JSON documents that are stored once for all games.
    """

    fragment_format: ClassVar[DocumentFormat] = DocumentFormat()

    def split_fragments(self) -> tuple[str, Sequence[str]]:
        """Return the JSON of everything but the fragments, and the JSON of each fragment."""
        return self.model_dump_json(), ()

    @classmethod
    def join_fragments(cls, document: str, fragments: Sequence[str]) -> Self:
        """Invert `split_fragments`. Both arguments are in their current format versions."""
        return cls.model_validate_json(document)


class Command(FrozenModel):
    """A request to a game from a player, a computer player or the scheduler."""


class Event(FrozenModel):
    """Something that happened. A field named `seat` is also stored in a column, for queries."""

    type_name: ClassVar[str]
    """The stored name, unique within its game. Every concrete event class sets it."""


class Tick(Command):
    """Process everything that is due. Afterwards the deadline is in the future or None."""


class Recover(Command):
    """Compensate for an outage, so that no player is disadvantaged by it."""

    since: float | None = None
    """When the outage began, if known. It is later than now if the system clock was set back."""


class ErasePlayer(Command):
    """Give `seat` to the computer permanently, and erase all text that its player wrote."""

    seat: int


class Stop(Command):
    """End the game now, with no winner."""


class GameState(StoredModel):
    """A game's complete state, determined by its seed and its timestamped commands."""

    seed: int

    @property
    @abstractmethod
    def deadline(self) -> float | None:
        """The time at which the next `Tick` is due, or None."""

    @property
    @abstractmethod
    def is_over(self) -> bool:
        """Whether the game has ended."""

    @property
    def is_practice(self) -> bool:
        """Whether this is a private practice game. It is stored in a column at creation."""
        return False

    def create_working_copy(self, state_json: str) -> Self:
        """Return a copy that a command may modify. `state_json` is this state, serialized."""
        working_copy = self.model_validate_json(state_json)
        if (static_data := self.get_static_data()) is not None:
            working_copy.set_static_data(static_data)
        return working_copy

    # Static data is saved separately from the state, and only when it is replaced, so that saving
    # after a command stays cheap.
    def get_static_data(self) -> StaticData | None:
        """Return the game's large read-only data, such as a question pool, or None."""
        return None

    def set_static_data(self, static_data: Any) -> None:
        """Attach `static_data` to a state that was loaded without it."""
        raise NotImplementedError


@dataclass(frozen=True)
class Rules[S: GameState]:
    """An engine's state type, command handler and storage format."""

    name: str
    state_type: type[S]
    apply: Callable[[S, Command, float], Sequence[Event]]
    """Modify the state in place and return the events, or raise `RuleViolationError` and modify
    nothing.
    """
    static_data_type: type[StaticData] | None = None
    has_slow_ticks: bool = False
    """Whether a tick can take long enough to delay interactions in other games."""
