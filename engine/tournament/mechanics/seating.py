"""Divides players into tables."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice, product
from random import Random

from engine.tournament.mechanics.standings import get_standing_key
from engine.tournament.model.state import Player
from engine.trivia.model.tuning import MAX_SEATS

_MAX_BALANCING_PASSES = 3
_MIN_IMPROVEMENT = 1e-9


def compute_table_sizes(player_count: int) -> list[int]:
    """Return the sizes of the fewest tables for `player_count`, largest first, within 1 of each."""
    table_count = -(-player_count // MAX_SEATS)
    return [len(range(index, player_count, table_count)) for index in range(table_count)]


def seat_by_skill(skills: Mapping[int, float], rng: Random) -> list[list[int]]:
    """Return tables of the seats in `skills`, with nearly equal average skill.

    A serpentine draft spreads the best players. Swaps within its rows then level the averages.
    """
    seats = sorted(rng.sample(sorted(skills), len(skills)), key=lambda seat: -skills[seat])
    tables: list[list[int]] = [[] for _ in compute_table_sizes(len(seats))]
    for index, seat in enumerate(seats):
        row, column = divmod(index, len(tables))
        tables[-1 - column if row % 2 else column].append(seat)
    for _, (first, second) in product(range(_MAX_BALANCING_PASSES), combinations(tables, 2)):
        _balance_tables(first, second, skills)
    return sorted(tables, key=len, reverse=True)


def seat_by_points(players: Sequence[Player], *, has_final: bool) -> list[list[int]]:
    """Return tables of seats in the order of the standings, best first.

    With `has_final`, players who have won a table take the first table before all others.
    """
    sizes = compute_table_sizes(len(players))
    ranked = sorted(players, key=get_standing_key)
    if has_final:
        finalists = sorted(ranked, key=lambda player: not player.win_count)[: sizes[0]]
        ranked = finalists + [player for player in ranked if player not in finalists]
    seats = (player.seat for player in ranked)
    return [list(islice(seats, size)) for size in sizes]


def _balance_tables(first: list[int], second: list[int], skills: Mapping[int, float]) -> None:
    """Swap the two tables' seats of a draft row wherever that narrows their difference."""
    difference = sum(map(skills.__getitem__, first)) / len(first)
    difference -= sum(map(skills.__getitem__, second)) / len(second)
    weight = 1 / len(first) + 1 / len(second)
    for row in range(min(len(first), len(second))):
        swapped_difference = difference + weight * (skills[second[row]] - skills[first[row]])
        if abs(swapped_difference) < abs(difference) - _MIN_IMPROVEMENT:
            first[row], second[row], difference = second[row], first[row], swapped_difference
