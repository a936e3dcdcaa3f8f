"""Outbox jobs for the channel posts and DMs that a transaction's events require."""

from enum import StrEnum
from typing import Any

from bot.games.transaction import GameTransaction
from engine.countdown.lifecycle.absence import list_recently_inactive_seats
from engine.countdown.lifecycle.schedule import list_unready_seats
from engine.countdown.model import events
from engine.countdown.model.enums import Phase
from engine.countdown.model.public_state import PublicState
from engine.countdown.model.state import CountdownState
from engine.game import Event

ANNOUNCEMENT_JOB = "countdown.news"
CREATE_THREAD_JOB = "countdown.thread"
INVITATION_JOB = "countdown.invite"
SCHEDULE_DMS_JOB = "countdown.plan-dms"
DEPARTURE_CHECK_JOB = "countdown.check-departures"


class AnnouncementKind(StrEnum):
    """The subject of a channel announcement; the value is stored in the job payload."""

    PRE_GAME = "pre_game"
    FIRST_TURN = "first_turn"
    DIGEST = "digest"
    RECAP = "story"
    DISSOLVED = "dissolved"
    SCHEDULE_CHANGE = "time"
    """A pause or an early turn. The post states the current deadline."""
    ABSENCE_WARNING = "absence_warning"
    ABSENT = "absent"
    RESEATED = "reseated"
    RESUMED = "resumed"
    EXTENDED = "extended"
    RETURNED = "returned"
    VACANCY = "vacancy"
    CLAIMED = "claimed"
    REMOVED = "removed"
    MESSAGE_REPORTED = "message_reported"


_ANNOUNCEMENT_BY_EVENT_TYPE: dict[type[Event], AnnouncementKind] = {
    events.PreGameBegan: AnnouncementKind.PRE_GAME,
    events.MainPhaseBegan: AnnouncementKind.FIRST_TURN,
    events.Ended: AnnouncementKind.RECAP,
    events.Dissolved: AnnouncementKind.DISSOLVED,
    events.Paused: AnnouncementKind.SCHEDULE_CHANGE,
}
_NEW_DEADLINE_EVENT_TYPES = (
    events.PreGameBegan,
    events.MainPhaseBegan,
    events.TurnResolved,
    events.Resumed,
    events.Extended,
)


def compute_reminder_time(public_state: PublicState) -> float:
    """Return the timestamp a quarter of a turn before the deadline."""
    return public_state.due - public_state.options.turn_seconds / 4


def enqueue_notifications(transaction: GameTransaction[CountdownState]) -> None:
    """Enqueue the announcement, thread, DM and departure jobs that `transaction` requires."""
    public_state, previous_state = transaction.state.board, transaction.game.state.board
    _enqueue_departure_check(transaction)
    is_same_turn = (previous_state.phase, previous_state.turn) == (
        public_state.phase,
        public_state.turn,
    )
    # A pause or an extension also cancels an early turn, without `EarlyTurnCalledOff`.
    if is_same_turn and previous_state.early_at is not None and public_state.early_at is None:
        transaction.enqueue_job(
            ANNOUNCEMENT_JOB, what=AnnouncementKind.SCHEDULE_CHANGE, early=public_state.turn
        )
    for event in transaction.events:
        if payload := _build_announcement_payload(transaction, event):
            transaction.enqueue_job(ANNOUNCEMENT_JOB, **payload)
        if isinstance(event, events.PreGameBegan):
            transaction.enqueue_job(CREATE_THREAD_JOB)
        if isinstance(event, _NEW_DEADLINE_EVENT_TYPES):
            transaction.enqueue_job(
                SCHEDULE_DMS_JOB, reports=isinstance(event, events.TurnResolved)
            )
            if public_state.deadline:
                # Schedule again for players who enable reminders or receive an offer meanwhile.
                transaction.enqueue_job(
                    SCHEDULE_DMS_JOB, due=compute_reminder_time(public_state), reports=False
                )


def _build_announcement_payload(
    transaction: GameTransaction[CountdownState], event: Event
) -> dict[str, Any] | None:
    """Return the payload of the announcement job for `event`, or None if it needs none."""
    previous_deadline = transaction.game.state.board.due
    match event:
        case events.TurnResolved() if not transaction.state.is_over:
            return {"what": AnnouncementKind.DIGEST, "turn": event.digest.turn}
        case events.EarlyTurnAnnounced() if event.at > transaction.now:
            return {"what": AnnouncementKind.SCHEDULE_CHANGE, "early": event.turn}
        case events.Resumed():
            return {
                "what": AnnouncementKind.RESUMED,
                "deadlines": [previous_deadline, event.deadline],
            }
        case events.Extended():
            return {
                "what": AnnouncementKind.EXTENDED,
                "deadlines": [previous_deadline, event.deadline],
            }
        case events.HandedOver(absent=True):
            return {"what": AnnouncementKind.ABSENT, "seat": event.seat}
        case events.AbsenceWarned():
            return {"what": AnnouncementKind.ABSENCE_WARNING, "seat": event.seat}
        case events.AbsenceEnded():
            return {"what": AnnouncementKind.RETURNED, "seat": event.seat}
        case events.SeatVacated() | events.SeatOfferChanged(is_offered=True):
            return {"what": AnnouncementKind.VACANCY, "seat": event.seat}
        case events.Reseated():
            is_claim = events.SeatClaimed(seat=event.seat) in transaction.events
            return {
                "what": AnnouncementKind.CLAIMED if is_claim else AnnouncementKind.RESEATED,
                "seat": event.seat,
            }
    kind = _ANNOUNCEMENT_BY_EVENT_TYPE.get(type(event))
    return {"what": kind} if kind else None


def _enqueue_departure_check(transaction: GameTransaction[CountdownState]) -> None:
    """Enqueue a departure check if a turn leaves players inactive, or others wait for them."""
    state = transaction.state
    public_state = state.board
    if any(isinstance(event, events.TurnResolved) for event in transaction.events):
        if list_recently_inactive_seats(state):
            transaction.enqueue_job(DEPARTURE_CHECK_JOB, unready=False)
        return
    waits_for_ready = public_state.phase is Phase.PRE_GAME or (
        public_state.phase is Phase.MAIN and public_state.options.runs_on_ready
    )
    unready_count = len(list_unready_seats(public_state))
    if waits_for_ready and 0 < unready_count < len(
        list_unready_seats(transaction.game.state.board)
    ):
        transaction.enqueue_job(DEPARTURE_CHECK_JOB, unready=True)
