"""Upgrades of a stored `TriviaState`, as decoded JSON."""

from typing import Any


def add_duel_counts(state: dict[str, Any]) -> dict[str, Any]:
    """Convert version 1 to 2: count each seat's duels, and drop the speed-based cooldown."""
    state["tuning"].pop("hasty_within", None)
    seats = {seat["number"]: seat for seat in state["seats"]}
    for seat in seats.values():
        seat.pop("hasty", None)
        seat.update(duels=[0, 0], duel_points=0)
    for entry in state["history"].split():
        _, attacker, defender, attacker_points, defender_points, _ = map(
            int, entry.split(":")[1].split(",")
        )
        winner = attacker if attacker_points > defender_points else defender
        for number, points in ((attacker, attacker_points), (defender, defender_points)):
            seats[number]["duel_points"] += points
            seats[number]["duels"][0] += number == winner
            seats[number]["duels"][1] += 1
    for duel in state["duels"]:
        for side in (duel["attacker"], duel["defender"]):
            seats[side["seat"]]["duel_points"] += side["points"]
    return state
