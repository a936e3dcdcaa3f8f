"""Duels: their rounds, their result and the absorption that follows."""

from engine.game import Event, RuleViolationError
from engine.trivia.mechanics import duel_history
from engine.trivia.mechanics.game_over import end_game
from engine.trivia.mechanics.grading import check_option, grade_option
from engine.trivia.mechanics.question_selection import select_duel_question
from engine.trivia.model.commands import Commit, Ready, Suggest
from engine.trivia.model.events import (
    Absorbed,
    Answered,
    BarFilled,
    Committed,
    DuelEnded,
    DuelStarted,
    Readied,
    RoundClosed,
    RoundOpened,
    Suggested,
    SuggestionGraded,
)
from engine.trivia.model.state import (
    Duel,
    DuelPhase,
    DuelSide,
    EndReason,
    Seat,
    TriviaState,
    increment_counts,
)
from engine.trivia.model.violations import ViolationCode


def start_duel(
    state: TriviaState, seat: Seat, target: Seat, now: float, by_computer: bool
) -> DuelStarted:
    """Spend the charge of `seat`, and start its duel with `target`. Both sides must be free.

    Their scheduled computer moves are canceled.
    """
    seat.charge = 0
    seat.moves_at = target.moves_at = None
    state.duels_started += 1
    duel = Duel(
        id=state.duels_started,
        attacker=DuelSide(seat=seat.number, by_computer=by_computer),
        defender=DuelSide(seat=target.number),
        stake=len(state.list_seats_at_stake(target.number)),
        deadline=now + state.tuning.ready_time,
    )
    state.duels.append(duel)
    return DuelStarted(duel=duel.id, attacker=seat.number, defender=target.number, stake=duel.stake)


def mark_ready(
    state: TriviaState, seat: Seat, command: Ready, now: float, by_computer: bool
) -> list[Event]:
    """Mark the duelist as ready, and open the first round once both are."""
    duel = _get_active_duel(state, command.duel)
    side = _get_own_side(duel, seat)
    if side.ready or duel.phase is not DuelPhase.READY:
        return []
    side.ready = True
    side.by_computer |= by_computer
    events: list[Event] = [Readied(duel=duel.id, seat=seat.number)]
    if duel.attacker.ready and duel.defender.ready:
        events += open_round(state, duel, now)
    return events


def commit_answer(
    state: TriviaState, seat: Seat, command: Commit, now: float, by_computer: bool
) -> list[Event]:
    """Record the duelist's final answer, and close the round once both have answered."""
    duel = _get_active_duel(state, command.duel)
    side = _get_own_side(duel, seat)
    _check_round_open(duel, command)
    if side.pick is not None:
        raise RuleViolationError(ViolationCode.ALREADY_COMMITTED)
    side.pick = command.option
    side.pick_by_computer = by_computer
    events: list[Event] = [Committed(duel=duel.id, seat=seat.number)]
    if duel.attacker.pick is not None and duel.defender.pick is not None:
        events += close_round(state, duel, now)
    return events


def suggest_answer(
    state: TriviaState, seat: Seat, command: Suggest, now: float, by_computer: bool
) -> list[Event]:
    """Record or replace a swarm member's suggestion to its dueling leader."""
    duel = _get_active_duel(state, command.duel)
    leader_side = duel.find_side(seat.leader)
    if leader_side is None or seat.leader == seat.number:
        raise RuleViolationError(ViolationCode.NOT_IN_SWARM)
    _check_round_open(duel, command)
    if leader_side.pick is not None:
        raise RuleViolationError(ViolationCode.LEADER_COMMITTED)
    duel.suggestions[seat.number] = command.option, by_computer
    return [Suggested(duel=duel.id, seat=seat.number, leader=seat.leader)]


def open_round(state: TriviaState, duel: Duel, now: float) -> list[Event]:
    """Select a new question for `duel`, clear its answers and start the timer."""
    duel.presented, events = select_duel_question(state, duel)
    duel.phase = DuelPhase.QUESTION
    duel.round += 1
    duel.deadline = now + state.tuning.duel_time
    duel.suggestions = {}
    duel.swarm_at = None
    for side in duel.sides:
        side.pick = None
        side.pick_by_computer = False
        state.get_seat(side.seat).moves_at = None
    return [RoundOpened(duel=duel.id, round=duel.round), *events]


def close_round(state: TriviaState, duel: Duel, now: float) -> list[Event]:
    """Grade the answers and suggestions, award the round's point, and start the reveal.

    Finishes `duel` if its winner is decided.
    """
    answers = []
    for side in duel.sides:
        seat = state.get_seat(side.seat)
        seat.moves_at = None
        by_computer = seat.by_computer if side.pick is None else side.pick_by_computer
        side.by_computer |= by_computer
        answers.append(
            grade_option(Answered, state, seat, duel.presented, side.pick, by_computer, duel.id)
        )
    if answers[0].right != answers[1].right:
        scoring_side = duel.attacker if answers[0].right else duel.defender
        scoring_side.points += 1
        seat = state.get_seat(scoring_side.seat)
        seat.duel_points += seat.is_own_move(scoring_side.pick_by_computer)
    suggestions = [
        grade_option(
            SuggestionGraded,
            state,
            state.get_seat(number),
            duel.presented,
            option,
            by_computer,
            duel.id,
        )
        for number, (option, by_computer) in duel.suggestions.items()
    ]
    duel.rounds_played += 1
    duel.phase = DuelPhase.REVEAL
    duel.deadline = now + state.tuning.reveal_time
    duel.swarm_at = None
    events: list[Event] = [*answers, *suggestions, RoundClosed(duel=duel.id, round=duel.round)]
    if (winner := duel.winner) is not None:
        events += _finish_duel(state, duel, winner, now)
    return events


def _finish_duel(state: TriviaState, duel: Duel, winner: int, now: float) -> list[Event]:
    """Remove and record `duel`, update duel counts, and absorb the defender if it lost."""
    attacker, defender = duel.sides
    state.duels.remove(duel)
    duel_history.record_duel(state, duel, now)
    for side in duel.sides:
        seat = state.get_seat(side.seat)
        seat.last_answer = None  # On the panel, it would read as the duel's last answer.
        if seat.is_own_move(side.by_computer):
            seat.duels = increment_counts(seat.duels, side.seat == winner)
    events: list[Event] = [
        DuelEnded(
            duel=duel.id,
            attacker=attacker.seat,
            defender=defender.seat,
            stake=duel.stake,
            winner=winner,
            attacker_by_computer=attacker.by_computer,
            defender_by_computer=defender.by_computer,
        )
    ]
    if winner == attacker.seat:
        events += _absorb_target(state, winner, state.get_seat(defender.seat))
    return events


def _absorb_target(state: TriviaState, leader: int, target: Seat) -> list[Event]:
    """Move the seats at stake into the collective of `leader`; end the game if it has all.

    Their contributions and the target's charge are reset.
    """
    former_leader = state.get_seat(target.leader)
    was_below_required = former_leader.charge < state.get_required_charge(former_leader.number)
    absorbed_seats = state.list_seats_at_stake(target.number)
    for number in absorbed_seats:
        seat = state.get_seat(number)
        seat.leader, seat.contribution = leader, (0, 0)
    target.charge = 0
    events: list[Event] = [
        Absorbed(seats=absorbed_seats, leader=leader, former_leader=former_leader.number)
    ]
    if (
        former_leader is not target
        and was_below_required
        and former_leader.charge >= state.get_required_charge(former_leader.number)
    ):
        events.append(BarFilled(leader=former_leader.number))
    if len(state.list_members(leader)) == len(state.seats):
        events += end_game(state, EndReason.WON)
    return events


def _get_active_duel(state: TriviaState, duel_id: int) -> Duel:
    """Return the active duel with `duel_id`, or raise a STALE violation."""
    for duel in state.duels:
        if duel.id == duel_id:
            return duel
    raise RuleViolationError(ViolationCode.STALE)


def _get_own_side(duel: Duel, seat: Seat) -> DuelSide:
    """Return the side of `duel` that `seat` plays, or raise a NOT_DUELIST violation."""
    side = duel.find_side(seat.number)
    if side is None:
        raise RuleViolationError(ViolationCode.NOT_DUELIST)
    return side


def _check_round_open(duel: Duel, command: Commit | Suggest) -> None:
    """Raise RuleViolationError unless the command's round is open and its option is valid."""
    if duel.phase is not DuelPhase.QUESTION or command.round != duel.round:
        raise RuleViolationError(ViolationCode.STALE)
    check_option(duel.presented, command.option)
