"""The complete state of a Countdown game."""

from random import Random
from typing import Any, NamedTuple

from pydantic import Field

from engine.countdown.model.contracts import License, LicenseOffer, Loan, Offer
from engine.countdown.model.enums import Domain, MaterialAmounts, Phase
from engine.countdown.model.private_state import PrivateState, ProjectContext
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.seats import FormerPlayer
from engine.documents import DocumentFormat
from engine.game import GameState
from engine.rng import create_rng


class LateJoinTotals(NamedTuple):
    """Totals over all projects after the last turn, used to average for late joiners."""

    project_count: int
    ratings: list[int]
    production: dict[int, int]
    stocks: MaterialAmounts


def _clear_university_production(document: Any) -> Any:
    """Set each production rating of a .edu project to 0. Version 1 gave it 1 for research."""
    for project in document["board"]["projects"].values():
        if project["domain"] == Domain.EDU:
            project["production"] = dict.fromkeys(project["production"], 0)
    return document


def _add_version_2_tuning(document: Any) -> Any:
    """Give the tuning fields of version 3 the values that keep a stored game's balance."""
    document["board"]["tuning"] |= {
        "step_discount": 0,
        "step_growth": 0,
        "use_offset": 0,
        "record_reward_percent": 0,
        "royalty_percent": 0,
        "support_percent": 0,
        "spy_copy_percent": 0,
        "post_human_tier": 1,
    }
    return document


class CountdownState(GameState):
    """The public state, each project's private state and the contracts between them."""

    document_format = DocumentFormat(upgrades=(_clear_university_production, _add_version_2_tuning))

    board: PublicState
    private_states: dict[int, PrivateState] = Field(default_factory=dict, alias="labs")
    tie_break_keys: dict[int, int] = Field(default_factory=dict, alias="lots")
    """A random key by seat.

    It replaces the seat number in ordering and seeding, so that join order has no effect.
    """
    offers: list[Offer] = Field(default_factory=list)
    loans: list[Loan] = Field(default_factory=list)
    license_offers: list[LicenseOffer] = Field(default_factory=list, alias="licence_offers")
    licenses: list[License] = Field(default_factory=list, alias="licences")
    next_seat: int = 1
    creator_seat: int | None = None
    former_players: dict[int, FormerPlayer] = Field(default_factory=dict)
    """By a negative key, which the caller links to a person as it does a seat."""
    past_attributes: tuple[str, ...] = ()
    late_join_totals: LateJoinTotals | None = Field(default=None, alias="holdings")
    outage: bool = False
    """Whether the deadline passed during downtime, so that this turn counts no absences."""
    recovered_since: float | None = None
    """The start of the last outage that moved the deadline, so that none is counted twice."""

    @property
    def deadline(self) -> float | None:
        """When the next tick is due, or None if the game is paused or over."""
        return self.board.deadline

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.board.phase is Phase.OVER

    @property
    def is_practice(self) -> bool:
        """Whether this is a practice game."""
        return self.board.options.practice

    def list_seats_by_tie_break(self) -> list[int]:
        """Return all seats, sorted by their tie-break key."""
        return sorted(self.tie_break_keys, key=self.tie_break_keys.__getitem__)

    def create_turn_rng(self, *labels: object) -> Random:
        """Return a generator seeded by the game's seed, the current turn and `labels`."""
        return create_rng(self.seed, self.board.turn, *labels)

    def get_project_context(self, seat: int) -> ProjectContext:
        """Return the context of `seat`, which shares its mutable objects with this state."""
        projects = self.board.projects
        licensed_levels = {
            active_license.innovation: projects[active_license.licensor].levels[
                active_license.innovation
            ]
            for active_license in self.licenses
            if active_license.licensee == seat
            and (
                active_license.until is None
                or active_license.renews
                or active_license.until >= self.board.turn
            )
        }
        return ProjectContext(
            self.board, projects[seat], self.private_states[seat], licensed_levels
        )

    def generate_contract_id(self, seat: int) -> int:
        """Return a new pseudo-random ID for an offer or license of `seat`.

        Sequential IDs would reveal how many deals other projects have made.
        """
        self.private_states[seat].serial += 1
        return self.create_turn_rng(
            "id", self.tie_break_keys[seat], self.private_states[seat].serial
        ).getrandbits(48)
