"""The start time, the reminder and the night's other deadlines."""

from engine.game import Event, Recover, RuleViolationError, Tick
from engine.tournament.mechanics.rounds import begin_round
from engine.tournament.mechanics.signup import add_computers
from engine.tournament.mechanics.standings import end_night
from engine.tournament.model.commands import ChangeSettings, Postpone, StartNow
from engine.tournament.model.events import ReminderDue, RoundOverdue, SettingsChanged
from engine.tournament.model.settings import (
    BREAK_SECONDS,
    MAX_LEAD_DAYS,
    MAX_START_DELAY_SECONDS,
    MIN_PLAYERS,
    REMINDER_LEAD_SECONDS,
    TABLE_CHECK_INTERVAL_SECONDS,
)
from engine.tournament.model.state import EndReason, Phase, PlayerStatus, TournamentState
from engine.tournament.model.violations import ViolationCode

_SECONDS_PER_DAY = 86_400


def validate_start(starts_at: float, now: float) -> None:
    """Raise `RuleViolationError` unless `starts_at` is within `MAX_LEAD_DAYS` after `now`."""
    if starts_at <= now:
        raise RuleViolationError(ViolationCode.START_IN_PAST)
    if starts_at > now + MAX_LEAD_DAYS * _SECONDS_PER_DAY:
        raise RuleViolationError(ViolationCode.START_TOO_FAR, days=MAX_LEAD_DAYS)


def schedule_start(state: TournamentState, starts_at: float, now: float) -> None:
    """Set the start, with a reminder unless its time has already passed."""
    reminds_at = starts_at - REMINDER_LEAD_SECONDS
    state.starts_at, state.is_reminder_pending = starts_at, now < reminds_at
    state.due_at = reminds_at if state.is_reminder_pending else starts_at


def change_settings(state: TournamentState, command: ChangeSettings, now: float) -> list[Event]:
    """Replace the settings. A changed start is validated, and replaces any postponement."""
    if command.settings.starts_at != state.settings.starts_at:
        validate_start(command.settings.starts_at, now)
        schedule_start(state, command.settings.starts_at, now)
    state.settings = command.settings
    return [SettingsChanged()]


def postpone_night(state: TournamentState, command: Postpone, now: float) -> list[Event]:
    """Delay the start by `command.seconds`, validate it, and reschedule the reminder."""
    validate_start(state.starts_at + command.seconds, now)
    schedule_start(state, state.starts_at + command.seconds, now)
    return [SettingsChanged()]


def start_early(state: TournamentState, command: StartNow, now: float) -> list[Event]:
    """Add any computers and start round 1 now; raise a violation if there are too few players."""
    fill_count = max(command.fill_count, state.settings.fill_count)
    if not _has_enough_players(state, fill_count):
        raise RuleViolationError(ViolationCode.TOO_FEW_PLAYERS, need=MIN_PLAYERS)
    return _start_night(state, fill_count, now)


def handle_tick(state: TournamentState, command: Tick, now: float) -> list[Event]:
    """Process the reminder, the start, the end of a break or an overdue round.

    At the start, the night is called off if the bot missed it or there are too few players.
    """
    if state.due_at is None or now < state.due_at:
        return []
    if state.phase is Phase.BREAK:
        return begin_round(state)
    if state.phase is Phase.PLAYING:
        state.due_at = now + TABLE_CHECK_INTERVAL_SECONDS
        return [RoundOverdue()]
    if now < state.starts_at:
        state.is_reminder_pending, state.due_at = False, state.starts_at
        return [ReminderDue()]
    if now > state.starts_at + MAX_START_DELAY_SECONDS:
        return end_night(state, EndReason.MISSED)
    if not _has_enough_players(state, state.settings.fill_count):
        return end_night(state, EndReason.TOO_FEW_PLAYERS)
    return _start_night(state, state.settings.fill_count, now)


def recover_night(state: TournamentState, command: Recover, now: float) -> list[Event]:
    """Restart the night's timers. The announced start stays, and each table recovers by itself."""
    if state.phase is Phase.BREAK:
        state.due_at = now + BREAK_SECONDS
    elif state.phase is Phase.PLAYING:
        state.due_at = now + TABLE_CHECK_INTERVAL_SECONDS
    return []


def _has_enough_players(state: TournamentState, fill_count: int) -> bool:
    """Return whether a person is active and the player or `fill_count` reaches MIN_PLAYERS."""
    person_count = len(state.list_players(PlayerStatus.ACTIVE))
    return person_count > 0 and max(person_count, fill_count) >= MIN_PLAYERS


def _start_night(state: TournamentState, fill_count: int, now: float) -> list[Event]:
    """Set the start time, cancel the reminder, add computers and begin the first round."""
    state.starts_at, state.is_reminder_pending = now, False
    add_computers(state, fill_count)
    return begin_round(state)
