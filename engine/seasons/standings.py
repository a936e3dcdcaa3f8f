"""Computes a season's table from the results of its nights."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

type ResultRow = tuple[int, int, str, int, bool]
"""One player's night: (game ID, user ID, name, points, whether they were its champion)."""


@dataclass(slots=True)
class Standing:
    """One player's row in a season's table."""

    user_id: int
    name: str
    """As of the player's latest night."""
    night_points: list[int | None]
    """The points of each of the season's nights, or None for a missed one."""
    title_count: int = 0
    points: int = 0
    """The sum of the nights that count."""
    dropped_points: int = 0
    rank: int = 0

    @property
    def night_count(self) -> int:
        """The number of nights played."""
        return len(self.night_points) - self.night_points.count(None)


def count_scored_nights(night_count: int, drop_count: int) -> int:
    """Return how many of each player's nights count after `night_count`. One always does."""
    return max(night_count - drop_count, 1)


def compute_standings(
    game_ids: Sequence[int], results: Iterable[ResultRow], drop_count: int
) -> list[Standing]:
    """Return the table of the nights `game_ids`, which are in chronological order, best first.

    Ties go to more nights won, then to more dropped points. Players who are still equal share a
    rank.
    """
    indices = {game_id: index for index, game_id in enumerate(game_ids)}
    by_user: dict[int, Standing] = {}
    for game_id, user_id, name, points, is_champion in sorted(
        results, key=lambda result: indices[result[0]]
    ):
        if (standing := by_user.get(user_id)) is None:
            standing = by_user[user_id] = Standing(user_id, name, [None] * len(game_ids))
        standing.name = name
        standing.night_points[indices[game_id]] = points
        standing.title_count += is_champion

    scored_count = count_scored_nights(len(game_ids), drop_count)
    for standing in by_user.values():
        best_first = sorted(filter(None, standing.night_points), reverse=True)
        standing.points = sum(best_first[:scored_count])
        standing.dropped_points = sum(best_first[scored_count:])

    standings = sorted(by_user.values(), key=lambda other: (_get_sort_key(other), other.user_id))
    ranks: dict[tuple[int, int, int], int] = {}
    for position, standing in enumerate(standings, 1):
        standing.rank = ranks.setdefault(_get_sort_key(standing), position)
    return standings


def _get_sort_key(standing: Standing) -> tuple[int, int, int]:
    """Order by points, then title count, then dropped points, all descending."""
    return -standing.points, -standing.title_count, -standing.dropped_points
