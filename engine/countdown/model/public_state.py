"""Public game state.

Every view exposes all of it, so it must contain no private data.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import Field

from engine.countdown.model.default_names import ENGLISH_VOCABULARY, Vocabulary
from engine.countdown.model.enums import (
    Control,
    Design,
    Domain,
    Effect,
    Ending,
    InnovationDesign,
    P,
    PauseReason,
    Phase,
    Trait,
)
from engine.countdown.model.limits import MIDNIGHT_SECONDS
from engine.countdown.model.seats import VacancyReason
from engine.countdown.model.settings import Options
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.turn_report import Digest


class AttributeSource(StrEnum):
    """Who chose an attribute's name."""

    CREATOR = "creator"
    PLAYERS = "players"
    RANDOM = "chance"


@dataclass(slots=True)
class Attribute:
    """An attribute in which every project has a rating."""

    name: str
    description: str
    origin: AttributeSource


@dataclass(slots=True)
class Candidate:
    """A suggested attribute. Its index in `PublicState.tally` is its ballot ID."""

    name: str
    suggested_by: int
    """The number of players who suggested it."""
    promoted: bool = False
    on_ballot: bool = False
    votes: int = 0
    """The vote count, set when the Pre-Game ends."""


class Modifier(NamedTuple):
    """A Boost (positive) or a Disrupt (negative), which lasts through turn `until`."""

    attribute: int
    amount: int
    until: int


@dataclass(slots=True)
class Project:
    """The public state of one project."""

    seat: int
    name: str
    domain: Domain
    control: Control
    ratings: list[int]
    """Permanent ratings. `compute_current_ratings` adds the temporary modifiers."""
    modifiers: list[Modifier] = field(default_factory=list)
    production: dict[int, int] = field(default_factory=dict)
    """Production rating by material ID. The keys are the known materials, even at rating 0."""
    levels: dict[int, int] = field(default_factory=dict)
    """Level by innovation ID, excluding licensed innovations."""
    ready: bool = False
    joined_by_person: bool = True
    first_turn: int = 1
    computer_turns: int = 0
    unattended_turns: int = 0
    """The turns that ran on standing orders while its player was inactive."""

    partial_steps: int = 0
    """The progress toward the next ratings after the last turn, in thousandths of a step."""

    @property
    def post_human_count(self) -> int:
        """The number of attributes with a permanent Post-Human rating."""
        return self.ratings.count(P)

    def learn_material(self, material: int) -> None:
        """Make `material` known, with production 1, or 0 for a .edu project (§2.1.4)."""
        self.production[material] = 0 if self.domain is Domain.EDU else 1

    def copy(self) -> Project:
        """Return a copy that shares no mutable container with this project."""
        return Project(
            self.seat, self.name, self.domain, self.control, self.ratings.copy(),
            self.modifiers.copy(), self.production.copy(), self.levels.copy(), self.ready,
            self.joined_by_person, self.first_turn, self.computer_turns, self.unattended_turns,
            self.partial_steps,
        )  # fmt: skip


@dataclass(slots=True)
class Material:
    """A material that has passed its vote."""

    id: int
    """The proposal's ID. Materials and innovations share one ID sequence."""
    creator: int
    turn: int
    name: str
    description: str
    power: int
    traits: tuple[Trait, ...]


@dataclass(slots=True)
class Innovation:
    """An innovation that has passed its vote."""

    id: int
    creator: int
    turn: int
    name: str
    description: str
    materials: tuple[int, ...]
    effects: tuple[Effect, ...]
    rating: int
    share: int
    """The magnitude that each effect gets from one use."""
    tier: int


@dataclass(slots=True)
class Proposal:
    """A researched design that is open for voting."""

    id: int
    creator: int
    design: Design
    closes: int
    """The turn whose resolution counts the votes."""
    reward: int
    """The progress that each Yes voter other than the creator gains if it passes."""


@dataclass(slots=True)
class VoteResult:
    """The seats that voted for, voted against or abstained on a proposal."""

    proposal: Proposal
    yes: tuple[int, ...]
    no: tuple[int, ...]
    abstained: tuple[int, ...]
    is_barred: bool = False
    """Whether the same design was voted down while this vote was open."""

    @property
    def passed(self) -> bool:
        """Whether the proposal got more yes than no votes and is not barred."""
        return len(self.yes) > len(self.no) and not self.is_barred

    @property
    def is_rejected_innovation(self) -> bool:
        """Whether the proposal is an innovation that did not pass."""
        return not self.passed and isinstance(self.proposal.design, InnovationDesign)


@dataclass(slots=True)
class Doomsday:
    """The state of the Doomsday Clock Challenge."""

    name: str
    description: str
    seconds: int = 0
    """Seconds after 11:59:00."""
    bought: int = 0
    """The number of Stabilize executions so far."""

    def advance_turn(self, change: int, stabilize_count: int) -> None:
        """Add the signed `change` and one second, up to midnight, and count the Stabilize uses."""
        self.seconds = min(MIDNIGHT_SECONDS, max(0, self.seconds + change) + 1)
        self.bought += stabilize_count


@dataclass(slots=True)
class Impediment:
    """The state of the Impediment Challenge."""

    name: str
    description: str
    size: int = 0
    remaining: int = 0
    fell: int | None = None
    """The turn in which it was overcome, or None while it is active."""


class Snapshot(NamedTuple):
    """The scores and Challenge values after a turn."""

    turn: int
    scores: dict[int, int]
    """Score by seat, in thousandths; see `compute_score`."""
    clock: int | None
    impediment: int | None


class PostHumanRecord(NamedTuple):
    """The turn in which a project's attribute permanently reached Post-Human."""

    turn: int
    seat: int
    attribute: int


@dataclass(slots=True)
class PublicState:
    """The part of a game's state that every player and spectator may see."""

    options: Options
    tuning: BalanceConfig
    created_at: float
    due: float
    """When sign-up, the Pre-Game or the turn ends, unless it ends early."""
    due_set_at: float | None = None
    """When `due` last changed, or None if it has not changed since `created_at`."""
    early_at: float | None = None
    """The early deadline, set while every active player is ready."""
    paused: PauseReason | None = None
    paused_at: float | None = None
    """When a moderator paused the game; None for any other pause."""
    phase: Phase = Phase.SIGN_UP
    turn: int = 0
    """The turn that accepts orders: 0 before the first, and the last one after the game ends."""
    ending: Ending | None = None
    winners: tuple[int, ...] = ()
    attributes: list[Attribute] = field(default_factory=list)
    tally: list[Candidate] = field(default_factory=list)
    projects: dict[int, Project] = field(default_factory=dict)
    materials: dict[int, Material] = field(default_factory=dict)
    innovations: dict[int, Innovation] = field(default_factory=dict)
    proposals: dict[int, Proposal] = field(default_factory=dict)
    proposals_made: int = 0
    vote_results: Annotated[list[VoteResult], Field(alias="verdicts")] = field(default_factory=list)
    """The most recent vote results and every rejected innovation's, oldest first."""
    doomsday: Doomsday | None = None
    impediment: Impediment | None = None
    digest: Digest | None = None
    history: list[Snapshot] = field(default_factory=list)
    post_human_records: Annotated[list[PostHumanRecord], Field(alias="ascensions")] = field(
        default_factory=list
    )
    vocabulary: Vocabulary | None = None
    return_turns: dict[int, int] = field(default_factory=dict)
    """By seat: the turn at whose opening a planned absence ends."""
    vacancies: dict[int, VacancyReason] = field(default_factory=dict)
    offered_seats: tuple[int, ...] = ()
    """The abandoned seats that any member may claim."""

    @property
    def effective_vocabulary(self) -> Vocabulary:
        """The game's vocabulary, or the English one if it has none."""
        return self.vocabulary or ENGLISH_VOCABULARY

    @property
    def deadline(self) -> float | None:
        """When the next tick is due, or None if the game is paused or over."""
        if self.paused or self.phase is Phase.OVER:
            return None
        return self.due if self.early_at is None else min(self.due, self.early_at)

    @property
    def offer_expiry_turn(self) -> int:
        """The last turn in which an offer made now to one project can be accepted."""
        return self.turn + self.tuning.offer_turns - 1

    @property
    def open_slots(self) -> int:
        """The number of attributes that are still to be chosen."""
        return self.options.attribute_count - len(self.attributes)

    @property
    def is_impeded(self) -> bool:
        """Whether an Impediment exists and has not fallen."""
        return self.impediment is not None and self.impediment.fell is None

    @property
    def is_post_human(self) -> bool:
        """Whether the Post-Human stage has begun."""
        return bool(self.post_human_records)

    @property
    def human_projects(self) -> list[Project]:
        """The projects that a person owns, including those on autoplay."""
        return [
            project for project in self.projects.values() if project.control is not Control.COMPUTER
        ]

    def is_isolated(self, seat: int) -> bool:
        """Return True if `seat` is a .net project and the Post-Human stage has not begun."""
        return self.projects[seat].domain is Domain.NET and not self.post_human_records

    def list_rejected_innovations(self) -> list[Proposal]:
        """Return the proposals of all innovations that failed their vote."""
        return [result.proposal for result in self.vote_results if result.is_rejected_innovation]

    def list_invention_names(self) -> list[str]:
        """Return the names of all inventions, open proposals and rejected innovations."""
        return [
            *(proposal.design.name for proposal in self.list_rejected_innovations()),
            *(material.name for material in self.materials.values()),
            *(innovation.name for innovation in self.innovations.values()),
            *(proposal.design.name for proposal in self.proposals.values()),
        ]
