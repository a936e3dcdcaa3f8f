"""The summary and awards of a finished game."""

from collections.abc import Callable

from engine.trivia.mechanics import duel_history
from engine.trivia.mechanics.game_over import list_winners
from engine.trivia.mechanics.ranking import rank_seats
from engine.trivia.model.state import EndReason, TriviaState
from engine.trivia.views.view_models import Award, GameSummary

_MIN_ANSWERS_FOR_AWARD = 5


def build_summary(state: TriviaState, reason: EndReason) -> GameSummary:
    """Return the winners, ranking, awards and timeline of a game that ended for `reason`."""
    has_started = any(seat.question_count for seat in state.seats)
    duels = duel_history.list_duel_results(state)
    answers = {seat.number: seat.answers for seat in state.seats}
    qualified = {
        seat: counts for seat, counts in answers.items() if counts[1] >= _MIN_ANSWERS_FOR_AWARD
    }
    suggestions = {seat.number: seat.suggestions for seat in state.seats}
    duels_won = {seat.number: seat.duels for seat in state.seats}
    return GameSummary(
        reason=reason,
        winners=list_winners(state),
        founder=state.seats[0].leader if reason is EndReason.WON else None,
        ranking=rank_seats(state),
        seconds=state.ran_at - state.started_at if has_started else 0,
        best_accuracy=_find_award(
            qualified or answers, lambda correct, total: (correct / total, total)
        ),
        most_duels_won=_find_award(duels_won, _get_score_sort_key),
        best_suggester=_find_award(suggestions, _get_score_sort_key),
        duels=duels,
        timeline=duel_history.build_timeline(state) if has_started else (),
    )


def _get_score_sort_key(score: int, attempt_count: int) -> tuple[float, int]:
    """Return a sort key that is greater for a higher score, then for fewer attempts."""
    return score, -attempt_count


def _find_award(
    counts_by_seat: dict[int, tuple[int, int]], sort_key: Callable[[int, int], tuple[float, int]]
) -> Award | None:
    """Return an Award for the seats with the best counts, or None if every score is zero."""
    nonzero_counts = [counts for counts in counts_by_seat.values() if counts[0]]
    if not nonzero_counts:
        return None
    best = max(nonzero_counts, key=lambda counts: sort_key(*counts))
    return Award(tuple(seat for seat, counts in counts_by_seat.items() if counts == best), *best)
