"""Untimed charge questions, which fill a collective's bar."""

from engine.game import Event, RuleViolationError
from engine.trivia.mechanics.cooldown import find_cooldown_end, update_cooldown
from engine.trivia.mechanics.grading import check_option, grade_option
from engine.trivia.mechanics.question_selection import assign_charge_question, update_easing
from engine.trivia.model.commands import Answer
from engine.trivia.model.events import Answered, BarDrained, BarFilled
from engine.trivia.model.state import Seat, TriviaState, increment_counts
from engine.trivia.model.violations import ViolationCode


def answer_charge_question(
    state: TriviaState, seat: Seat, command: Answer, now: float, by_computer: bool
) -> list[Event]:
    """Grade the seat's answer, update its collective's bar and assign the next question."""
    if state.is_gated:
        raise RuleViolationError(ViolationCode.NOT_BEGUN)
    if command.question_number != seat.question_count:
        raise RuleViolationError(ViolationCode.STALE)
    if duel := state.find_seat_duel(seat.number):
        raise RuleViolationError(ViolationCode.IN_DUEL, duel=duel.id)
    check_option(seat.presented, command.option)
    until = find_cooldown_end(state, seat)
    if until is not None and now < until and not by_computer:
        raise RuleViolationError(ViolationCode.COOLING_DOWN, until=until)

    graded = grade_option(Answered, state, seat, seat.presented, command.option, by_computer)
    index, order = seat.presented
    if seat.is_own_move(by_computer):
        seat.last_answer = index, int(order[command.option])
        update_cooldown(state, seat, graded.right, now)
    else:
        seat.last_answer = None  # A returning player never saw this question.
    state.lapsed_attacks.pop(seat.number, None)
    seat.contribution = increment_counts(seat.contribution, graded.right)
    state.answers = increment_counts(state.answers, graded.right)
    update_easing(state)
    return [
        graded,
        *_update_charge(state, state.get_seat(seat.leader), 1 if graded.right else -1),
        *assign_charge_question(state, seat, now),
    ]


def _update_charge(state: TriviaState, leader: Seat, delta: int) -> list[Event]:
    """Add `delta` to the charge (minimum 0), returning an event if the bar fills or drains."""
    previous_charge, required_charge = leader.charge, state.get_required_charge(leader.number)
    leader.charge = max(0, previous_charge + delta)
    if previous_charge < required_charge <= leader.charge:
        return [BarFilled(leader=leader.number)]
    if leader.charge < required_charge <= previous_charge:
        return [BarDrained(leader=leader.number)]
    return []
