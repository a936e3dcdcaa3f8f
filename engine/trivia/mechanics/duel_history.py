"""The results of a game's finished duels.

They are stored as one string, which keeps saving an answer cheap in long games. An entry is the
duel's ID, its `DuelResult` and its final round, separated by colons.
"""

from typing import NamedTuple

from engine.trivia.model.state import Duel, DuelPhase, DuelSide, TriviaState


class DuelResult(NamedTuple):
    """The outcome of a finished duel."""

    at: int
    """The time at which it ended, in seconds of play."""
    attacker: int
    defender: int
    attacker_points: int
    defender_points: int
    stake: int

    @property
    def attacker_won(self) -> bool:
        """Whether the attacker has more points. A tie is a win for the defender."""
        return self.attacker_points > self.defender_points

    @property
    def winner(self) -> int:
        """The winner's seat."""
        return self.attacker if self.attacker_won else self.defender


class OwnershipSnapshot(NamedTuple):
    """Each seat's leader, from `at` seconds of play onward."""

    at: int
    leaders: dict[int, int]
    """Each seat's leader."""


def record_duel(state: TriviaState, duel: Duel, now: float) -> None:
    """Append the finished `duel` to `state.history`."""
    attacker, defender = duel.sides
    at = round(now - state.started_at)
    result = DuelResult(
        at, attacker.seat, defender.seat, attacker.points, defender.points, duel.stake
    )
    final_round = duel.rounds_played, duel.round, *duel.presented, attacker.pick, defender.pick
    state.history += f" {duel.id}:{_serialize_values(result)}:{_serialize_values(final_round)}"


def list_duel_results(state: TriviaState, limit: int = 0) -> tuple[DuelResult, ...]:
    """Return the last `limit` results, or all if it is 0, oldest first."""
    entries = state.history.split()[-limit:]
    return tuple(_parse_result(entry.split(":")[1]) for entry in entries)


def find_finished_duel(state: TriviaState, duel_id: int) -> Duel | None:
    """Return the final state of the duel with `duel_id`, or None if it has not finished."""
    _, separator, rest = state.history.partition(f" {duel_id}:")
    if not separator:
        return None
    result_text, final_round = rest.partition(" ")[0].split(":")
    result = _parse_result(result_text)
    played, last_round, index, order, *picks = final_round.split(",")
    attacker_pick, defender_pick = (int(pick) if pick else None for pick in picks)
    return Duel(
        id=duel_id,
        attacker=DuelSide(
            seat=result.attacker, points=result.attacker_points, ready=True, pick=attacker_pick
        ),
        defender=DuelSide(
            seat=result.defender, points=result.defender_points, ready=True, pick=defender_pick
        ),
        stake=result.stake,
        phase=DuelPhase.OVER,
        deadline=0,
        rounds_played=int(played),
        round=int(last_round),
        presented=(int(index), order),
    )


def build_timeline(state: TriviaState) -> tuple[OwnershipSnapshot, ...]:
    """Return the ownership of seats at the start and after each absorption."""
    leaders = {seat.number: seat.number for seat in state.seats}
    snapshots = [OwnershipSnapshot(0, leaders)]
    for result in list_duel_results(state):
        if result.attacker_won:
            leaders = {
                seat: result.attacker if result.defender in (seat, leader) else leader
                for seat, leader in leaders.items()
            }
            snapshots.append(OwnershipSnapshot(result.at, leaders))
    return tuple(snapshots)


def _serialize_values(values: tuple[object, ...]) -> str:
    """Join `values` with commas, writing None as an empty field."""
    return ",".join("" if value is None else str(value) for value in values)


def _parse_result(text: str) -> DuelResult:
    """Parse comma-separated integers into a DuelResult."""
    return DuelResult(*map(int, text.split(",")))
