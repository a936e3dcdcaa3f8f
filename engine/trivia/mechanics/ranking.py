"""Each seat's score, and the ranking of a table."""

from typing import NamedTuple

from engine.trivia.model.state import Seat, TriviaState
from engine.trivia.model.tuning import BalanceConfig


class Standing(NamedTuple):
    """One seat's entry in a ranking."""

    seat: int
    rank: int
    """One-based. Tied seats share a rank."""
    score: int
    model_count: int
    """The size of the collective that the seat leads, or 0 if it is absorbed."""


def compute_score(seat: Seat, tuning: BalanceConfig) -> int:
    """Return correct minus wrong answers, plus the bonuses for duels and suggestions."""
    correct_count, answer_count = seat.answers
    return (
        2 * correct_count
        - answer_count
        + tuning.duel_point_bonus * seat.duel_points
        + tuning.duel_win_bonus * seat.duels[0]
        + tuning.suggestion_bonus * seat.suggestions[0]
    )


def rank_seats(state: TriviaState, *, by_score_only: bool = False) -> tuple[Standing, ...]:
    """Return every seat, best first, by models held and then by score, in any phase.

    In a won game the Founder holds every model, so it is first and the rest follow by score.
    Seats that share a rank are ordered by fewer wrong answers, and then by seat number.
    `by_score_only` ignores the models held, as the live ranks do.
    """
    scores = {seat.number: compute_score(seat, state.tuning) for seat in state.seats}
    model_counts = {number: len(state.list_members(number)) for number in scores}
    keys = {
        number: (0 if by_score_only else model_counts[number], score)
        for number, score in scores.items()
    }
    wrong_counts = {seat.number: seat.answers[1] - seat.answers[0] for seat in state.seats}
    standings = [
        Standing(
            number,
            1 + sum(other > key for other in keys.values()),
            scores[number],
            model_counts[number],
        )
        for number, key in keys.items()
    ]
    return tuple(
        sorted(standings, key=lambda entry: (entry.rank, wrong_counts[entry.seat], entry.seat))
    )
