"""Tournament events."""

from engine.game import Event
from engine.tournament.model.state import EndReason


class Joined(Event):
    """A person signed up, joined the waiting list or returned."""

    type_name = "Joined"

    seat: int


class Promoted(Event):
    """A person moved from the waiting list into the tournament."""

    type_name = "Promoted"

    seat: int


class Left(Event):
    """A person left, was removed or was erased."""

    type_name = "Left"

    seat: int


class SettingsChanged(Event):
    """The settings or the start time changed."""

    type_name = "SettingsChanged"


class ReminderDue(Event):
    """The start is near."""

    type_name = "ReminderDue"


class RoundDue(Event):
    """Round `round_number` waits for `SeatPlayers`."""

    type_name = "RoundDue"

    round_number: int


class RoundOverdue(Event):
    """A table has not reported, although the round's time limit has passed."""

    type_name = "RoundOverdue"


class PointsAwarded(Event):
    """`seat` earned `points` for its `rank` at a table."""

    type_name = "PointsAwarded"

    seat: int
    round_number: int
    rank: int
    points: int


class Ended(Event):
    """The night ended for `reason`."""

    type_name = "Ended"

    reason: EndReason
