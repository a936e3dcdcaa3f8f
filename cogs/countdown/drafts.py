"""Drafts: input that a user composes over several interactions before submitting it."""

import re
from enum import StrEnum
from zlib import crc32

from pydantic import Field

from bot.i18n.translation import _
from bot.interactions.context import InteractionContext
from bot.repositories.drafts import DraftModel
from bot.ui.modals import parse_modal_values
from engine.countdown.model.diplomacy import Clauses
from engine.countdown.model.enums import Effect, MaterialAmounts, Trait
from engine.game import FrozenModel


class RejectedFormInput(DraftModel):
    """The values of a rejected modal, stored to prefill it on retry."""

    storage_key = "Typed"

    entries: dict[str, list[str]] = {}  # noqa: RUF012 - pydantic copies defaults

    @staticmethod
    def from_interaction(ctx: InteractionContext) -> RejectedFormInput:
        """Return the values of the modal that `ctx` submitted."""
        return RejectedFormInput(
            entries=parse_modal_values(ctx.payload["data"].get("components", []))
        )

    def get_text(self, name: str) -> str:
        """Return the first value of the field `name`, or an empty string."""
        return "".join(self.entries.get(name, [])[:1])


class DesignDraft(DraftModel):
    """A draft of a material (power, traits) or an innovation (materials, effects)."""

    storage_key = "Sketch"

    name: str
    description: str = ""
    power: int = 1
    traits: tuple[Trait, ...] = ()
    materials: tuple[int, ...] = ()
    effects: tuple[Effect, ...] = (Effect.BREAKTHROUGH,)


class OfferType(StrEnum):
    """The kind of offer being composed."""

    GIFT = "gift"
    TRADE = "trade"
    LOAN = "loan"
    LICENSE = "licence"
    PACT = "pact"


class PromiseField(StrEnum):
    """A promise that an offer can carry. The value is its field in `Clauses`."""

    TRUCE = "truce_turns"
    SENDER_VOTE = "sender_vote"
    RECIPIENT_VOTE = "recipient_vote"


class OfferSide(StrEnum):
    """One of the lists of amounts in an `OfferDraft`."""

    GIVE = "give"
    TAKE = "take"
    RATINGS = "ratings"


class OfferDraft(DraftModel):
    """A draft of an offer. For a license, `take` and `ratings` are the fee."""

    storage_key = "Bargain"

    to: int | None = None
    innovation: int | None = None
    give: MaterialAmounts = {}  # noqa: RUF012
    take: MaterialAmounts = {}  # noqa: RUF012
    ratings: dict[int, int] = {}  # noqa: RUF012
    turns: int | None = 5
    renews: bool = False
    every_turn: bool = False
    clauses: Clauses | None = Field(default=None, exclude_if=lambda clauses: clauses is None)
    """Omitted when None, so that the checksums in buttons sent before it existed still match."""

    def get_amounts(self, side: OfferSide) -> dict[int, int]:
        """Return the amounts on `side`, by material ID or attribute index."""
        return {
            OfferSide.GIVE: self.give,
            OfferSide.TAKE: self.take,
            OfferSide.RATINGS: self.ratings,
        }[side]


def compute_checksum(draft: FrozenModel) -> int:
    """Return the CRC-32 of `draft`.

    A submit button carries it, so that an outdated screen cannot submit values that it does not
    show.
    """
    return crc32(draft.model_dump_json().encode())


def matches_checksum(draft: FrozenModel, checksum: int) -> bool:
    """Return True if `checksum` is that of `draft`, ignoring fields added since it was stored."""
    stored_json = draft.model_dump_json(exclude_unset=True)
    return checksum in (compute_checksum(draft), crc32(stored_json.encode()))


def format_stale_draft_warning() -> str:
    """Return the message for a draft that was edited on another screen."""
    return _("You have changed this on another screen. Check it and try again.")


def parse_unsigned_int(text: str) -> int | None:
    """Parse `text` such as "40" or "40%"; return None unless it is 1 to 9 digits."""
    digits = text.strip("% ")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None


def parse_name_list(text: str) -> list[str]:
    """Split `text` at commas, semicolons and newlines into stripped, non-empty names."""
    return [name.strip() for name in re.split(r"[,;\n]", text) if name.strip()]
