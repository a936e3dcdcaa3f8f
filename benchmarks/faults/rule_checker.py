"""An independent check of the game rules against the stored events."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic.alias_generators import to_snake

from benchmarks.faults.database_inspector import StoredEvent
from engine.countdown.model.turn_report import Digest

_CHARGE_PER_MODEL = 5


class _TriviaRuleChecker:
    """Replays trivia events.

    The handler of an event `DuelEnded` is `check_duel_ended`. It returns the violation or None.
    """

    def __init__(self) -> None:
        self.leaders: dict[int, int] = {}
        self.charge: Counter[int] = Counter()
        self.duels: dict[int, tuple[int, int]] = {}
        self.points: Counter[tuple[int, int]] = Counter()
        self.expected_absorbed: set[int] = set()

    def get_members(self, leader: int) -> set[int]:
        return {seat for seat, seat_leader in self.leaders.items() if seat_leader == leader}

    def check_began(self, seats: list[int]) -> str | None:
        self.leaders, already_began = {seat: seat for seat in seats}, bool(self.leaders)
        return (
            "it began twice"
            if already_began
            else None
            if 2 <= len(seats) <= 8
            else "wrong seat count"
        )

    def check_answered(self, seat: int, right: bool, duel: int | None, **_: Any) -> str | None:
        if duel is not None:
            self.points[duel, seat] += right
            return None if seat in self.duels[duel] else "an outsider answered in a duel"
        leader = self.leaders[seat]
        self.charge[leader] = max(0, self.charge[leader] + (1 if right else -1))
        is_in_duel = any(seat in sides for sides in self.duels.values())
        return "a duelist charged" if is_in_duel else None

    def check_duel_started(self, duel: int, attacker: int, defender: int, **_: Any) -> str | None:
        busy = {self.leaders[seat] for sides in self.duels.values() for seat in sides}
        members, charge = self.get_members(attacker), self.charge.pop(attacker, 0)
        self.duels[duel] = attacker, defender
        if not members or defender in members or busy & {attacker, self.leaders[defender]}:
            return "a forbidden attack"
        return "an unpaid attack" if charge < _CHARGE_PER_MODEL * len(members) else None

    def check_duel_ended(self, duel: int, winner: int, **_: Any) -> str | None:
        attacker, defender = self.duels.pop(duel)
        has_won = self.points[duel, attacker] > self.points[duel, defender]
        self.expected_absorbed = (self.get_members(defender) or {defender}) if has_won else set()
        self.charge[defender] *= not has_won
        return None if winner == (attacker if has_won else defender) else "the loser won"

    def check_absorbed(self, seats: list[int], leader: int, **_: Any) -> str | None:
        self.leaders |= dict.fromkeys(seats, leader)
        return None if set(seats) == self.expected_absorbed else "the wrong models were absorbed"

    def check_ended(self, reason: str, **_: Any) -> str | None:
        has_rivals = len(set(self.leaders.values())) > 1
        return "it was won with rivals left" if reason == "won" and has_rivals else None


def find_trivia_violations(histories: dict[int, list[StoredEvent]]) -> Iterator[str]:
    """Yield a description of each rule violation in `histories`."""
    for game_id, history in histories.items():
        checker = _TriviaRuleChecker()
        for _timestamp, name, payload in history:
            handler = getattr(checker, f"check_{to_snake(name)}", None)
            if handler and (violation := handler(**payload)):
                yield f"game {game_id}: {violation}"
        if sum(name == "Ended" for _timestamp, name, _payload in history) > 1:
            yield f"game {game_id}: it ended twice"


def find_timed_out_questions(
    histories: dict[int, list[StoredEvent]],
) -> Iterator[tuple[float, float]]:
    """Yield (opened, closed) timestamps of each duel question that a human did not answer."""
    for history in histories.values():
        opened_at = {}
        for timestamp, name, payload in history:
            if name == "RoundOpened":
                opened_at[payload["duel"]] = timestamp
            elif name == "Answered" and payload["pick"] is None and not payload["by_computer"]:
                yield opened_at[payload["duel"]], timestamp


def list_resolved_turns(history: list[StoredEvent]) -> list[int]:
    """Return the numbers of the resolved Countdown turns, in stored order."""
    return [
        Digest(*payload["digest"]).turn
        for _timestamp, name, payload in history
        if name == "TurnResolved"
    ]


def find_turn_order_violations(histories: dict[int, list[StoredEvent]]) -> Iterator[str]:
    """Yield a description of each game whose turns are not 1, 2, 3 and so on."""
    for game_id, history in histories.items():
        if (turn_numbers := list_resolved_turns(history)) != list(range(1, len(turn_numbers) + 1)):
            yield f"game {game_id} ran turns {turn_numbers}"
