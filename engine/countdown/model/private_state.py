"""State that only its own project may see."""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import Field

from engine.countdown.model.diplomacy import Mailbox, Promise
from engine.countdown.model.enums import Action, Design, MaterialAmounts, Vote
from engine.countdown.model.limits import MAX_PENDING_ENTRIES, MAX_STOCK
from engine.countdown.model.public_state import Project, PublicState
from engine.countdown.model.statistics import ProjectStatistics
from engine.countdown.model.turn_report import Report, ReportEntries, ReportEntry, ReportEntryType


@dataclass(slots=True)
class Order:
    """A queued action and its percentage share of the action points."""

    action: Action
    share: int
    times: int | None = None
    """The number of executions left, or None for no limit."""
    banked: int = 0
    """Action points saved toward its price. Research saves in `Research.progress` instead."""


@dataclass(slots=True)
class Research:
    """A project's unfinished research."""

    action: Action
    design: Design | None = None
    """None when the subject has already been introduced."""
    progress: int = 0
    begun: bool = False
    """Whether an innovation's first payment of materials has been made."""
    divulged_to: tuple[int, ...] = ()
    divulged_to_all: bool = False


class QueueEdit(NamedTuple):
    """The data that reverts one edit of the queue or the research."""

    id: int
    queue: list[Order]
    """The queue before the edit."""
    removed_research: list[Research]
    added_research: list[Action]


class Disclosure(NamedTuple):
    """The visible part of a rival's research."""

    action: Action
    design: Design | None
    progress: int


@dataclass(slots=True)
class SpyReport:
    """What a successful Spy action revealed about a rival."""

    turn: int
    stocks: MaterialAmounts
    queue: list[tuple[Action, int]]
    """The (action, share) pairs that executed in that turn."""
    research: list[Disclosure] | None
    """None for a .net before the Post-Human stage, whose queue is shown without its research."""


class Shield(NamedTuple):
    """A defense bonus of `amount` that lasts through turn `until`."""

    amount: int
    until: int


class Message(NamedTuple):
    """The message that a licensor sent with a revocation."""

    turn: int
    seat: int
    innovation: int
    text: str


@dataclass(slots=True)
class PrivateState:
    """The part of one project's state that is hidden from its rivals."""

    progress: list[int]
    """Progress toward the next rating, by attribute index."""
    strategy_seed: Annotated[int, Field(alias="quirk")] = 0
    """Seeds the computer's strategy for this project. It does not reveal the game's seed."""
    stocks: MaterialAmounts = field(default_factory=dict)
    queue: list[Order] = field(default_factory=list)
    research: list[Research] = field(default_factory=list)
    shields: list[Shield] = field(default_factory=list)
    suggestions: tuple[str, ...] = ()
    ballot: tuple[int, ...] = ()
    votes: dict[int, Vote] = field(default_factory=dict)
    spy_reports: dict[int, SpyReport] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)
    mailbox: Mailbox = field(default_factory=Mailbox)
    promises: list[Promise] = field(default_factory=list)
    """The promises that this project has made, until they end."""
    offense_counts: Annotated[dict[int, int], Field(alias="grievances")] = field(
        default_factory=dict
    )
    """By seat: the count of detected attempts and of revocations without a full refund."""
    last_gift_turns: Annotated[dict[int, int], Field(alias="favours")] = field(default_factory=dict)
    """By seat: the last turn in which it gave this project a batch or more."""
    clock_remainder: int = 0
    """Signed hundredths of a second that the last Hasten or Delay carries over to the next."""
    overcome: int = 0
    """The total points contributed against the Impediment."""
    pending_entries: Annotated[ReportEntries, Field(alias="news")] = field(default_factory=list)
    """Entries recorded since the last report, which the next report will include."""
    report: Report | None = None
    serial: int = 0
    """The counter from which its draft and offer IDs are derived."""
    inactive_turns: Annotated[int, Field(alias="unseen")] = 0
    """Complete turns since its player was last active."""
    is_active_this_turn: Annotated[bool, Field(alias="seen")] = True
    """Whether its player has been active in the current turn."""
    edits: list[QueueEdit] = field(default_factory=list)
    """The undo history of the current turn, oldest first."""
    edit_count: int = 0
    statistics: ProjectStatistics = field(default_factory=ProjectStatistics)

    def add_report_entry(self, kind: ReportEntryType, **params: int) -> None:
        """Append an entry of type `kind` with `params` to the next report."""
        self.pending_entries.append(ReportEntry(kind, params))

    def add_capped_report_entry(self, kind: ReportEntryType, **params: int) -> None:
        """Append a report entry, and keep only the last `MAX_PENDING_ENTRIES`.

        Use this for entries caused by rivals' commands, whose number is unbounded.
        """
        self.add_report_entry(kind, **params)
        del self.pending_entries[:-MAX_PENDING_ENTRIES]

    def get_remaining_capacity(self, material: int) -> int:
        """Return how many more points of `material` the stock can hold."""
        return MAX_STOCK - self.stocks.get(material, 0)

    def add_stock(self, material: int, amount: int) -> int:
        """Add the signed `amount` of `material`, up to `MAX_STOCK`; return the actual change."""
        before = self.stocks.get(material, 0)
        after = min(MAX_STOCK, before + amount)
        if after:
            self.stocks[material] = after
        else:
            self.stocks.pop(material, None)
        return after - before

    def find_research(self, action: Action) -> Research | None:
        """Return the unfinished research for `action`, or None."""
        for research in self.research:
            if research.action == action:
                return research
        return None

    def record_offense(self, seat: int) -> None:
        """Increment the count of offenses that `seat` committed against this project."""
        self.offense_counts[seat] = self.offense_counts.get(seat, 0) + 1


@dataclass(slots=True)
class ProjectContext:
    """The public and private state on which one project's own actions depend."""

    board: PublicState
    project: Project
    private_state: PrivateState
    licensed_levels: dict[int, int]
    """The licensor's level, by ID of each innovation that the project has licensed."""

    def get_effective_level(self, innovation: int) -> int:
        """Return the owned or licensed level of `innovation`, which is its uses per turn."""
        return max(self.project.levels.get(innovation, 0), self.licensed_levels.get(innovation, 0))
