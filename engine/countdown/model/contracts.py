"""Offers and agreements between projects."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from engine.countdown.model.diplomacy import Clauses
from engine.countdown.model.enums import DealKind, MaterialAmounts


@dataclass(slots=True)
class Offer:
    """An open gift, trade or loan offer from `seat` to `to`."""

    id: int
    kind: DealKind
    seat: int
    to: int
    give: MaterialAmounts
    take: MaterialAmounts
    """The materials returned: immediately in a trade, or in turn `due` for a loan."""
    due: int | None
    expiry_turn: Annotated[int, Field(alias="lapses")]
    """The last turn in which it can be accepted."""
    clauses: Clauses | None = None

    @property
    def is_pact(self) -> bool:
        """Whether it consists of promises alone."""
        return not self.give


@dataclass(slots=True)
class Loan:
    """An accepted loan that is not yet fully repaid."""

    lender: int
    borrower: int
    outstanding: Annotated[MaterialAmounts, Field(alias="owed")]
    due: int


@dataclass(frozen=True, slots=True)
class Terms:
    """A license's price and duration (§6.4.1, §6.4.2)."""

    materials: MaterialAmounts = field(default_factory=dict)
    attributes: dict[int, int] = field(default_factory=dict)
    """Whole rating points by attribute index."""
    every_turn: bool = False
    """Whether the fee is paid every turn instead of once per term."""
    turns: int | None = None
    """The length of a term, or None for a permanent license."""
    renews: bool = False


@dataclass(slots=True)
class LicenseOffer:
    """An open offer by `seat` to license `innovation`."""

    id: int
    seat: int
    to: int | None
    """The recipient's seat, or None for a public offer, which does not expire."""
    innovation: int
    terms: Terms
    expiry_turn: Annotated[int | None, Field(alias="lapses")]
    clauses: Clauses | None = None


@dataclass(slots=True)
class License:
    """An active license and the fees paid for it so far."""

    id: int
    offer: int
    licensor: int
    licensee: int
    innovation: int
    terms: Terms
    until: int | None
    """The last turn of its current term; None for permanent."""
    renews: bool
    paid_through: int
    paid_materials: MaterialAmounts = field(default_factory=dict)
    paid_progress: dict[int, int] = field(default_factory=dict)
    """The base price of the attribute points paid, by attribute."""
