"""Season standings, with a property test against an exhaustive search."""

from itertools import combinations
from random import Random

import pytest

from engine.seasons.standings import compute_standings


def build_results(points_by_user, champion_ids=()):
    champions = dict(enumerate(champion_ids))
    return [
        (game_id, user_id, f"name {game_id}", points, champions.get(game_id) == user_id)
        for user_id, night_points in points_by_user.items()
        for game_id, points in enumerate(night_points)
        if points is not None
    ]


def test_ties_go_to_titles_then_dropped_points_then_share_rank():
    results = build_results({1: [8, 2], 2: [2, 8], 3: [8, 5], 4: [8, None], 5: [1, 1]}, [4])
    standings = compute_standings([0, 1], results, drop_count=1)
    assert [(row.user_id, row.rank) for row in standings] == [
        (4, 1),
        (3, 2),
        (1, 3),
        (2, 3),
        (5, 5),
    ]


def test_name_comes_from_latest_night_by_start_and_not_by_id():
    (standing,) = compute_standings([1, 0], build_results({1: [3, 4]}), drop_count=0)
    assert (standing.name, standing.night_points) == ("name 0", [4, 3])


@pytest.mark.parametrize("seed", range(20))
def test_points_equal_best_choice_of_nights(seed):
    rng = Random(seed)
    night_count, drop_count = rng.randint(1, 7), rng.randint(0, 4)
    points_by_user = {
        user_id: [rng.choice([None, *range(1, 9)]) for _ in range(night_count)]
        for user_id in range(9)
    }
    standings = compute_standings(range(night_count), build_results(points_by_user), drop_count)
    expected_points = {
        user_id: max(
            sum(filter(None, chosen))
            for chosen in combinations(night_points, max(night_count - drop_count, 1))
        )
        for user_id, night_points in points_by_user.items()
        if any(night_points)
    }
    assert {row.user_id: row.points for row in standings} == expected_points
    assert [row.points for row in standings] == sorted(expected_points.values(), reverse=True)
