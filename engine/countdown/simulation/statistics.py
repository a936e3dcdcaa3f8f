"""Aggregate statistics of simulated games."""

from collections.abc import Iterable, Sequence
from statistics import fmean, median
from typing import Any

from engine.countdown.computer.strategy import Style
from engine.countdown.model.enums import ActionType, DealKind, Domain, Effect, Ending
from engine.countdown.simulation.runner import SimulationConfig, SimulationResult
from engine.countdown.simulation.simulated_player import ABSENT_TURNS

_USAGE_KEYS = (*ActionType, *Effect, *DealKind, "licence", "revocation")


def compute_statistics(
    config: SimulationConfig, games: Sequence[SimulationResult]
) -> dict[str, Any]:
    """Return JSON-serializable statistics of `games`. Rates are fractions from 0 to 1."""

    def compute_rate(values: Sequence[float]) -> float:
        """Return the mean of `values`, rounded to three decimals."""
        return round(fmean(values), 3)

    turns = [game.turns for game in games]
    result = {
        "games": len(games),
        "finished": sum(game.ending in (Ending.VICTORY, Ending.MIDNIGHT) for game in games),
        "median_turns": median(turns),
        "shortest_turns": min(turns),
        "longest_turns": max(turns),
        "win_rate_by_domain": {
            domain.value: compute_rate([game.wins.get(domain, 0) for game in games])
            for domain in Domain
        },
        "half_time_leader_win_rate": compute_rate([game.half_time_win for game in games]),
        "half_time_leader_progress": median(game.half_time_score for game in games) / 1000,
        "standings_move_rate": _compute_ratio(
            (game.moving_turn_count, game.turns) for game in games
        ),
        "median_proposals": median(game.proposal_count for game in games),
        "proposal_pass_rate": _compute_ratio(
            (game.passed_proposal_count, game.counted_proposal_count) for game in games
        ),
        "win_rate_by_style": {
            style.value: _compute_ratio(
                (game.style_wins[style], game.style_counts[style]) for game in games
            )
            for style in Style
        },
        "midnight_rate": compute_rate([game.ending is Ending.MIDNIGHT for game in games]),
        "share_of_games_using": {
            str(key): compute_rate([key in game.usage_counts for game in games])
            for key in _USAGE_KEYS
        },
    }
    if config.test_strategy:
        result["odd_win_rate"] = compute_rate([game.test_seat_win for game in games])
    if config.test_strategy in ABSENT_TURNS:
        result["odd_replaced_rate"] = compute_rate([game.is_test_seat_replaced for game in games])
        result["odd_rated_rate"] = compute_rate([game.is_test_seat_rated for game in games])
    if config.colluding:
        result["pair_win_rate"] = compute_rate([game.pair_win for game in games])
    return result


def _compute_ratio(pairs: Iterable[tuple[float, float]]) -> float:
    """Return the sum of the numerators of `pairs` over that of the denominators, or 0."""
    numerator, denominator = map(sum, zip(*pairs, strict=True))
    return round(float(numerator / denominator), 3) if denominator else 0
