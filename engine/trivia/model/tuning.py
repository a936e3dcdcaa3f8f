"""The rulebook's constants, and the parameters that each game can set."""

from pydantic import Field, PositiveFloat

from engine.game import FrozenModel

MIN_SEATS = 2
MAX_SEATS = 8
CHARGE_PER_MODEL = 5
MAX_DUEL_LENGTH = 9


def compute_duel_length(stake: int) -> int:
    """Return the number of questions in a duel for `stake` models."""
    return min(MAX_DUEL_LENGTH, 2 + stake)


Accuracy = tuple[float, float, float]
"""The probabilities of a correct answer to an easy, a medium and a hard four-option question."""


class BalanceConfig(FrozenModel):
    """The timers and thresholds stored with each game. Times are in seconds."""

    ready_time: PositiveFloat = 20
    duel_time: PositiveFloat = 20
    """The time limit for each duel question."""
    reveal_time: PositiveFloat = 3
    cooldown: float = 8
    """The first cooldown of a member who is no better than chance. Each further one doubles."""
    max_cooldown: float = 120
    """Below `idle_after`, so that a cooldown alone never starts autoplay."""
    duel_point_bonus: int = 2
    """The score for a duel question that the opponent missed, on top of the correct answer."""
    duel_win_bonus: int = 3
    suggestion_bonus: int = 1
    true_false_share: float = Field(default=0.1, ge=0, lt=1)
    ease_below: float = 0.6
    """The overall accuracy below which charge questions become easy."""
    ease_until: float = 0.7
    """The overall accuracy that ends easing. At `ease_below`, a weak table would stay there."""
    harden_above: float = 0.7
    """The overall accuracy above which mixed charge questions become harder."""
    trim_after: tuple[float, ...] = (1800, 2400)
    """At each of these play times, charge questions lose one wrong option."""
    idle_after: PositiveFloat = 180
    abandon_after: PositiveFloat = 600
    lobby_time: PositiveFloat = 900
    pause_limit: PositiveFloat = 86_400
    needs_person: bool = True
    """If False, computers can play without a person, as in a simulation."""
    seat_accuracies: tuple[Accuracy, ...] = ()
    """By seat number, a simulated player's accuracy, which overrides that of its strength."""
