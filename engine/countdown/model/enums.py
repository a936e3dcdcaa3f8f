"""Enumerations and basic value types of Countdown."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

P = 10
"""The Post-Human rating."""

LOWEST_ATTRIBUTE = 100
"""An `Action.attribute` that stands for the project's lowest attribute at each execution."""

MaterialAmounts = dict[int, int]
"""Points of materials, by material id."""


class Phase(StrEnum):
    """The stage of a game's lifecycle."""

    SIGN_UP = "sign_up"
    PRE_GAME = "pre_game"
    MAIN = "main"
    OVER = "over"


class Ending(StrEnum):
    """The reason why a game ended."""

    VICTORY = "victory"
    MIDNIGHT = "midnight"
    DISSOLVED = "dissolved"
    STOPPED = "stopped"
    ABANDONED = "abandoned"
    """No person owns a project any more, or a practice game was idle for a week."""
    TURN_LIMIT = "turn_limit"


class PauseReason(StrEnum):
    """The reason why a game is paused."""

    MODERATOR = "moderator"
    DESERTED = "deserted"
    """No player was active for several turns. Any player's activity resumes the game."""


class Control(StrEnum):
    """Who gives a project's orders."""

    PERSON = "person"
    AUTOPLAY = "minded"
    """The computer, at the player's request, until the player takes it back."""
    ABSENT = "absent"
    """The computer, because the player was inactive, until the player takes it back."""
    COMPUTER = "computer"


class Domain(StrEnum):
    """A project's domain, which sets its price rates and special rules (§2.1)."""

    COM = ".com"
    ORG = ".org"
    MIL = ".mil"
    EDU = ".edu"
    GOV = ".gov"
    NET = ".net"
    X = ".x"


class Trait(StrEnum):
    """A limitation or bonus of a material."""

    DIFFICULT = "difficult"
    VOLATILE = "volatile"
    WEAK = "weak"
    UNSTABLE = "unstable"
    EASY = "easy"
    RENEWABLE = "renewable"
    POTENT = "potent"
    SELF_REPRODUCING = "self_reproducing"


OPPOSITE_BONUS = {
    Trait.DIFFICULT: Trait.EASY,
    Trait.VOLATILE: Trait.RENEWABLE,
    Trait.WEAK: Trait.POTENT,
    Trait.UNSTABLE: Trait.SELF_REPRODUCING,
}


class Effect(StrEnum):
    """An effect of utilizing an innovation."""

    BREAKTHROUGH = "breakthrough"
    BOOST = "boost"
    DISRUPT = "disrupt"
    SHIELD = "shield"
    HASTEN = "hasten"
    DELAY = "delay"
    BREACH = "breach"


TIERED_EFFECTS = frozenset({Effect.BOOST, Effect.DISRUPT, Effect.HASTEN, Effect.DELAY})
"""An innovation has at most one of these."""
ATTRIBUTE_EFFECTS = frozenset({Effect.BREAKTHROUGH, Effect.BOOST, Effect.DISRUPT})


class Vote(StrEnum):
    """A vote on a proposal."""

    YES = "yes"
    NO = "no"
    ABSTAIN = "abstain"


class DealKind(StrEnum):
    """The type of a deal between two projects."""

    GIFT = "gift"
    TRADE = "trade"
    LOAN = "loan"


class ChallengeKind(StrEnum):
    """The type of a Challenge."""

    DOOMSDAY = "doomsday"
    IMPEDIMENT = "impediment"


class ActionType(StrEnum):
    """The type of an action. Each comment lists the `Action` fields that it requires."""

    DEVELOP = "develop"  # attribute
    RESEARCH_MATERIAL = "research_material"  # material, or draft
    RESEARCH_INNOVATION = "research_innovation"  # innovation, or draft
    IMPROVE = "improve"  # innovation
    RAISE_PRODUCTION = "raise_production"  # material
    PRODUCE = "produce"  # material
    PROCURE = "procure"  # material
    UTILIZE = "utilize"  # innovation; attribute if an effect takes one; target for Disrupt
    SPY = "spy"  # target
    STEAL = "steal"  # target, material
    SABOTAGE = "sabotage"  # target, material
    PIRATE = "pirate"  # innovation
    GUARD = "guard"
    STABILIZE = "stabilize"
    OVERCOME = "overcome"


RESEARCH_ACTIONS = frozenset({ActionType.RESEARCH_MATERIAL, ActionType.RESEARCH_INNOVATION})
PRODUCTION_ACTIONS = frozenset({ActionType.RAISE_PRODUCTION, ActionType.PRODUCE})
ESPIONAGE_ACTIONS = frozenset(
    {ActionType.SPY, ActionType.STEAL, ActionType.SABOTAGE, ActionType.PIRATE}
)


class Action(NamedTuple):
    """An action type and its arguments. It is unique in a queue, so it identifies an order."""

    kind: ActionType
    attribute: int | None = None
    """An index into the game's attributes, from 0, or `LOWEST_ATTRIBUTE`."""
    material: int | None = None
    innovation: int | None = None
    target: int | None = None
    """A rival's seat."""
    draft: int | None = None
    """The project's private ID for a new design that it is researching."""


@dataclass(frozen=True, slots=True)
class MaterialDesign:
    """The player-chosen properties of a new material."""

    name: str
    description: str
    power: int
    traits: tuple[Trait, ...] = ()


@dataclass(frozen=True, slots=True)
class InnovationDesign:
    """The player-chosen properties of a new innovation."""

    name: str
    description: str
    materials: tuple[int, ...]
    effects: tuple[Effect, ...]


Design = MaterialDesign | InnovationDesign
