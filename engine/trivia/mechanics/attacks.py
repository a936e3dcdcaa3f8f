"""Attacks, and the queue in which they wait for a busy side."""

from engine.game import Event, RuleViolationError
from engine.trivia.mechanics.duels import start_duel
from engine.trivia.model.commands import Attack, CancelAttack
from engine.trivia.model.events import AttackCanceled, AttackLapsed, AttackQueued
from engine.trivia.model.state import LapseReason, QueuedAttack, Seat, TriviaState
from engine.trivia.model.violations import ViolationCode


def find_attack_violation(state: TriviaState, seat: Seat) -> RuleViolationError | None:
    """Return why `seat` cannot choose any target, or None."""
    if state.table and state.table.is_overtime:
        return RuleViolationError(ViolationCode.TIME_UP)
    if seat.leader != seat.number:
        return RuleViolationError(ViolationCode.NOT_LEADER, leader=seat.leader)
    required_charge = state.get_required_charge(seat.number)
    if seat.charge < required_charge:
        return RuleViolationError(
            ViolationCode.NOT_ENOUGH_CHARGE, need=required_charge, have=seat.charge
        )
    return None


def declare_attack(
    state: TriviaState, seat: Seat, command: Attack, now: float, by_computer: bool
) -> list[Event]:
    """Start a duel with `command.target`, or queue the attack if either side is busy."""
    if violation := find_attack_violation(state, seat):
        raise violation
    target = state.find_seat(command.target)
    if target is None:
        raise RuleViolationError(ViolationCode.NO_SUCH_TARGET)
    if target.leader == seat.number:
        raise RuleViolationError(ViolationCode.OWN_COLLECTIVE, target=target.number)

    if previous_attack := state.find_queued_attack(seat.number):
        # A duplicate click must not move the attack to the end of the queue.
        if previous_attack.target == target.number:
            return []
        state.attack_queue.remove(previous_attack)
    state.lapsed_attacks.pop(seat.number, None)
    state.attack_queue.append(
        QueuedAttack(
            leader=seat.number, target=target.number, by_computer=by_computer, starts_at=now
        )
    )
    events = process_attack_queue(state, now)
    if state.find_queued_attack(seat.number):
        events.append(AttackQueued(leader=seat.number, target=target.number))
    return events


def cancel_attack(
    state: TriviaState, seat: Seat, command: CancelAttack, now: float, by_computer: bool
) -> list[Event]:
    """Remove the queued attack of `seat`, which keeps its charge."""
    attack = state.find_queued_attack(seat.number)
    if attack is None:
        raise RuleViolationError(ViolationCode.NO_QUEUED_ATTACK)
    state.attack_queue.remove(attack)
    return [AttackCanceled(leader=attack.leader, target=attack.target)]


def process_attack_queue(state: TriviaState, now: float) -> list[Event]:
    """Drop the impossible attacks, and start or schedule the unblocked ones, oldest first.

    An attack that had to wait starts `reveal_time` after it is unblocked, so that the previous
    duel's last answer can be read. Both sides are reserved for it meanwhile.
    """
    events: list[Event] = []
    reserved_leaders: set[int] = set()
    for attack in list(state.attack_queue):
        attacker, target = state.get_seat(attack.leader), state.get_seat(attack.target)
        if reason := _find_lapse_reason(attacker, target):
            state.attack_queue.remove(attack)
            if attacker.is_own_move(attack.by_computer):
                state.lapsed_attacks[attack.leader] = attack.target, reason
            events.append(AttackLapsed(leader=attack.leader, target=attack.target, reason=reason))
            continue
        leaders = (attacker.number, target.leader)
        if attacker.charge < state.get_required_charge(attacker.number) or any(
            leader in reserved_leaders or state.find_collective_duel(leader) for leader in leaders
        ):
            attack.starts_at = None
            continue
        if attack.starts_at is None:
            attack.starts_at = now + state.tuning.reveal_time
        if attack.starts_at > now:
            reserved_leaders.update(leaders)
        else:
            state.attack_queue.remove(attack)
            events.append(start_duel(state, attacker, target, now, attack.by_computer))
    return events


def is_collective_busy(state: TriviaState, leader: int) -> bool:
    """Return True if the collective of `leader` is in a duel, or reserved for a queued one."""
    return state.find_collective_duel(leader) is not None or any(
        attack.starts_at is not None
        and leader in (attack.leader, state.get_seat(attack.target).leader)
        for attack in state.attack_queue
    )


def _find_lapse_reason(attacker: Seat, target: Seat) -> LapseReason | None:
    """Return why an attack lapses (same collective, or attacker absorbed), or None."""
    if attacker.leader == target.leader:
        return LapseReason.SAME_COLLECTIVE
    return LapseReason.LEADER_ABSORBED if attacker.leader != attacker.number else None
