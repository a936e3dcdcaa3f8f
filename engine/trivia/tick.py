"""Deadlines, ticks, pauses and compensation for downtime."""

from engine.game import Event, Recover, Tick
from engine.trivia.computer import move_scheduling
from engine.trivia.mechanics.duels import close_round, open_round
from engine.trivia.mechanics.game_over import end_game
from engine.trivia.mechanics.seats import set_control
from engine.trivia.model.commands import Pause, Resume
from engine.trivia.model.events import Paused, Resumed
from engine.trivia.model.state import Control, DuelPhase, EndReason, Phase, TriviaState


def compute_next_deadline(state: TriviaState) -> float | None:
    """Return the time of the next required `Tick`, or None if the game is over."""
    if state.phase is Phase.OVER:
        return None
    expiry = _find_expiry(state)
    deadlines = [expiry[0]] if expiry else []
    if state.phase is Phase.PLAYING and state.paused is None:
        idle_after = state.tuning.idle_after
        for seat in state.seats:
            if seat.control is Control.PERSON:
                deadlines.append(seat.active_at + idle_after)
            elif seat.moves_at is not None:
                deadlines.append(seat.moves_at)
        deadlines += [duel.swarm_at or duel.deadline for duel in state.duels]
        deadlines += [attack.starts_at for attack in state.attack_queue if attack.starts_at]
    return min(deadlines)


def has_expired_duel_question(state: TriviaState, now: float) -> bool:
    """Return True if an open duel question's deadline is at or before `now`."""
    return any(duel.phase is DuelPhase.QUESTION and duel.deadline <= now for duel in state.duels)


def handle_tick(state: TriviaState, command: Tick, now: float) -> list[Event]:
    """Process the game expiry, idle players, computer moves and duel timers due by `now`."""
    if state.is_over:
        return []
    expiry = _find_expiry(state)
    if expiry and expiry[0] <= now:
        return end_game(state, expiry[1])
    if state.phase is Phase.LOBBY or state.paused is not None:
        return []

    events = []
    for seat in state.seats:
        if seat.control is Control.PERSON and seat.active_at + state.tuning.idle_after <= now:
            events += set_control(seat, Control.AUTOPLAY)
    events += move_scheduling.play_due_moves(state, now)
    for duel in [duel for duel in state.duels if duel.deadline <= now]:
        advance = close_round if duel.phase is DuelPhase.QUESTION else open_round
        events += advance(state, duel, now)
    return events


def pause_game(state: TriviaState, command: Pause, now: float) -> list[Event]:
    """Stop all timers for `command.reason`."""
    if state.paused == command.reason:
        return []
    state.paused = command.reason
    return [Paused(reason=command.reason)]


def resume_game(state: TriviaState, command: Resume, now: float) -> list[Event]:
    """End a pause, if any, and shift the timers by its duration."""
    if state.paused is None:
        return []
    state.paused = None
    return _skip_downtime(state, now)


def recover_game(state: TriviaState, command: Recover, now: float) -> list[Event]:
    """Shift the timers by the duration of an outage, or by a jump of the clock."""
    if state.is_over or now == state.recovered_at:
        return []
    state.recovered_at = now
    if state.paused is None:
        return _skip_downtime(state, now)
    # Only the pause's own time limit is running.
    since = now if command.since is None else command.since
    _shift_timestamps(state, now - max(since, state.ran_at))
    return []


def _shift_timestamps(state: TriviaState, seconds: float) -> None:
    """Shift activity times and clear scheduled moves; shift question times only backward."""
    state.ran_at += seconds
    state.started_at += seconds
    state.active_at += seconds
    for seat in state.seats:
        seat.active_at += seconds
        seat.moves_at = None
        # Downtime may serve a cooldown, but a clock that is set back must not prolong one.
        if seconds < 0:
            seat.presented_at += seconds
            seat.cooldown_until = max(0, seat.cooldown_until + seconds)


def _skip_downtime(state: TriviaState, now: float) -> list[Event]:
    """Shift times past the downtime, reset queued attacks and restart each duel's phase."""
    _shift_timestamps(state, now - state.ran_at)
    state.ran_at = now
    state.has_requested_questions = False  # The request may have been lost.
    for attack in state.attack_queue:
        attack.starts_at = None
    events: list[Event] = [Resumed()]
    for duel in state.duels:
        if duel.phase is DuelPhase.QUESTION:
            events += open_round(state, duel, now)
        elif duel.phase is DuelPhase.READY:
            duel.deadline = now + state.tuning.ready_time
        else:
            duel.deadline = now + state.tuning.reveal_time
    return events


def _find_expiry(state: TriviaState) -> tuple[float, EndReason] | None:
    """Return (time, reason) at which the game ends without further activity, or None."""
    tuning = state.tuning
    if state.paused is not None:
        return state.ran_at + tuning.pause_limit, EndReason.PAUSED_TOO_LONG
    if state.phase is Phase.LOBBY:
        return state.started_at + tuning.lobby_time, EndReason.LAPSED
    if tuning.needs_person:
        return state.active_at + tuning.abandon_after, EndReason.ABANDONED
    return None
