"""Estimates of each project's strength and of the number of turns left."""

from engine.countdown.mechanics.ratings import (
    compute_action_points,
    compute_rating_value,
    compute_score,
)
from engine.countdown.model.enums import P
from engine.countdown.model.public_state import PublicState

_LOOKBACK_TURNS = 3
_ACCELERATION_FACTOR = 1.25
_MIN_SCORE_PER_TURN = 30
_SCORE_PER_ACTION_POINT = 1.5
"""The score that one action point per turn is assumed to be worth."""


class StandingsEstimate:
    """Every project's estimated strength, computed from public state only."""

    def __init__(self, board: PublicState) -> None:
        self.points = {
            seat: compute_action_points(board, project).total
            for seat, project in board.projects.items()
        }
        self.scores = {seat: compute_score(project) for seat, project in board.projects.items()}
        self.power = {
            seat: _compute_value_share(board, seat) + _SCORE_PER_ACTION_POINT * points
            for seat, points in self.points.items()
        }
        # Names break ties, as seat numbers would favor those who joined first.
        self.ranking = sorted(
            self.power, key=lambda seat: (-self.power[seat], board.projects[seat].name)
        )
        columns = zip(*(project.ratings for project in board.projects.values()), strict=True)
        self.records: list[int] = [max(column) for column in columns]
        """The highest permanent rating in each attribute."""
        self.leader = self.ranking[0]
        self.best_score = max(self.scores.values())
        earlier_snapshot = board.history[max(0, len(board.history) - 1 - _LOOKBACK_TURNS)]
        score_per_turn = (
            (self.best_score - max(earlier_snapshot.scores.values()))
            / _LOOKBACK_TURNS
            * _ACCELERATION_FACTOR
        )
        self.turns_left = 1 + (1000 - self.best_score) / max(_MIN_SCORE_PER_TURN, score_per_turn)

    def compute_strength_ratio(self, seat: int, other_seat: int) -> float:
        """Return the strength of `seat` divided by that of `other_seat`."""
        return self.power[seat] / self.power[other_seat]

    def can_still_win(self, seat: int) -> bool:
        """Return True if the leader is less than 1.3 times as strong as `seat`."""
        return self.compute_strength_ratio(self.leader, seat) < 1.3


def _compute_value_share(board: PublicState, seat: int) -> float:
    """Return the base price of the ratings of `seat`, in thousandths of a victory's."""
    ratings = board.projects[seat].ratings
    value = sum([compute_rating_value(board, rating) for rating in ratings])
    return 1000 * value / (compute_rating_value(board, P) * len(ratings))
