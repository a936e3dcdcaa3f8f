"""Countdown events. They refer to objects by ID and contain no user-written text."""

from pydantic import Field

from engine.countdown.model.enums import DealKind, Ending, PauseReason
from engine.countdown.model.seats import VacancyReason
from engine.countdown.model.turn_report import Digest
from engine.game import Event


class Joined(Event):
    """A person joined as `seat`; `late` is True after sign-up."""

    type_name = "Joined"

    seat: int
    late: bool = False


class Left(Event):
    """A person withdrew during sign-up."""

    type_name = "Left"

    seat: int


class PreGameBegan(Event):
    """Sign-up ended and the Pre-Game started."""

    type_name = "PreGameBegan"

    deadline: float


class Dissolved(Event):
    """The game ended during sign-up. No `Ended` event follows."""

    type_name = "Dissolved"


class MainPhaseBegan(Event):
    """The Pre-Game ended and turn 1 opened."""

    type_name = "MainPhaseBegan"

    deadline: float


class EarlyTurnAnnounced(Event):
    """Everyone is ready, so the turn or Pre-Game ends at `at` unless a player withdraws."""

    type_name = "EarlyTurnAnnounced"

    turn: int
    at: float


class EarlyTurnCalledOff(Event):
    """An announced early deadline was canceled."""

    type_name = "EarlyTurnCalledOff"

    turn: int


class TurnResolved(Event):
    """A turn was resolved."""

    type_name = "TurnResolved"

    digest: Digest
    deadline: float | None
    """The next deadline, or None if the game has ended."""


class HandedOver(Event):
    """The computer took control of `seat`; permanently if `for_good`."""

    type_name = "HandedOver"

    seat: int
    absent: bool = False
    """Whether inactivity caused it, in which case the player must be notified."""
    for_good: bool = False


class AbsenceWarned(Event):
    """The computer takes over `seat` after this turn, unless its player is active in it."""

    type_name = "AbsenceWarned"

    seat: int


class TakenBack(Event):
    """The player of `seat` disabled autoplay."""

    type_name = "TakenBack"

    seat: int


class Reseated(Event):
    """A different person now plays `seat`."""

    type_name = "Reseated"

    seat: int


class AbsenceEnded(Event):
    """A planned absence ended, and the player of `seat` has control again."""

    type_name = "AbsenceEnded"

    seat: int


class PlayerReleased(Event):
    """The player of `seat` lost it, and is now the former player `key`."""

    type_name = "PlayerReleased"

    seat: int
    key: int


class SeatVacated(Event):
    """The computer took control of `seat`, which now has no player."""

    type_name = "SeatVacated"

    seat: int
    reason: VacancyReason


class SeatOfferChanged(Event):
    """The abandoned `seat` was offered to the guild, or that offer was withdrawn."""

    type_name = "SeatOfferChanged"

    seat: int
    is_offered: bool


class SeatClaimed(Event):
    """The new player of `seat` claimed it. It follows `Reseated`."""

    type_name = "SeatClaimed"

    seat: int


class MessageSent(Event):
    """`seat` sent a private message, which only `recipients` receive."""

    type_name = "MessageSent"

    seat: int
    conversation: str
    recipients: tuple[int, ...] = Field(default=(), exclude=True)
    """Not stored: the sender can export this event, and must not learn who muted them."""


class Paused(Event):
    """The game was paused."""

    type_name = "Paused"

    reason: PauseReason


class Resumed(Event):
    """The game resumed with `deadline`."""

    type_name = "Resumed"

    deadline: float


class Extended(Event):
    """The deadline of `turn` was postponed."""

    type_name = "Extended"

    turn: int
    deadline: float


class TextChanged(Event):
    """A name or description has changed, so messages that show it are out of date."""

    type_name = "TextChanged"


class Ended(Event):
    """The game ended after sign-up."""

    type_name = "Ended"

    ending: Ending
    winners: tuple[int, ...]
    turn: int


class PrivateEvent(Event):
    """An action by `seat` that only `to` may see. It is public if `to` is None."""

    seat: int
    to: int | None


class DealOffered(PrivateEvent):
    """A gift, trade or loan was offered."""

    type_name = "DealOffered"

    offer: int
    kind: DealKind


class DealStruck(PrivateEvent):
    """A gift, trade or loan was accepted."""

    type_name = "DealStruck"

    offer: int
    kind: DealKind


class LicenseOffered(PrivateEvent):
    """A license was offered."""

    type_name = "LicenceOffered"

    offer: int
    innovation: int


class LicenseTaken(PrivateEvent):
    """A license offer was accepted."""

    type_name = "LicenceTaken"

    license_id: int = Field(alias="licence")
    innovation: int


class OfferDeclined(PrivateEvent):
    """A deal or license offer was declined."""

    type_name = "OfferDeclined"

    offer: int


class LicenseRevoked(PrivateEvent):
    """A licensor revoked a license and refunded `refund` percent."""

    type_name = "LicenceRevoked"

    innovation: int
    refund: int


class ResearchDivulged(PrivateEvent):
    """A project revealed research."""

    type_name = "ResearchDivulged"
