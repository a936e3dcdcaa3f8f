"""Selects the stored events that belong to a seat's present player."""

from collections.abc import Iterable

from engine.trivia.model.events import DuelEnded, Graded
from engine.trivia.model.state import Seat


def select_own_graded[E: Graded](events: Iterable[E], seat: Seat, count: int) -> list[E]:
    """Return the last `count` of the chronological `events` that a person played in `seat`.

    With the total of `seat.answers` or `seat.suggestions` as `count`, this omits the events from
    before a latecomer took the seat.
    """
    return _get_last_items(
        [event for event in events if event.seat == seat.number and not event.by_computer], count
    )


def select_own_duels(events: Iterable[DuelEnded], seat: Seat) -> list[DuelEnded]:
    """Return the chronological `events` of the duels that the seat's player played in full."""
    own_side = (seat.number, False)
    duels = [
        duel
        for duel in events
        if own_side
        in ((duel.attacker, duel.attacker_by_computer), (duel.defender, duel.defender_by_computer))
    ]
    return _get_last_items(duels, seat.duels[1])


def _get_last_items[T](items: list[T], count: int) -> list[T]:
    """Return the last `count` items, or an empty list if `count` is 0."""
    return items[-count:] if count else []
