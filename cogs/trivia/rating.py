"""Computes a trivia game's statistics, and the match that rates its final ranking."""

from collections import defaultdict
from collections.abc import Sequence

from bot.games.player_stats import GameResult, PlayerResult, PlayerStats, SuccessCount
from bot.repositories.games import GameRepository
from engine.trivia.mechanics.ranking import rank_seats
from engine.trivia.model.events import Answered, DuelEnded
from engine.trivia.model.state import EndReason, Seat, TriviaState
from engine.trivia.views.own_events import select_own_duels, select_own_graded

MIN_RATED_ANSWERS = 5


async def load_result(repository: GameRepository, game_id: int, state: TriviaState) -> GameResult:
    """Load the game's answer and duel events, and compute its result."""
    return compute_result(
        state,
        await repository.load_events(game_id, Answered),
        await repository.load_events(game_id, DuelEnded),
    )


def compute_result(
    state: TriviaState, answers: Sequence[Answered], duels: Sequence[DuelEnded]
) -> GameResult:
    """Return the result of each person who answered, and one match in the order of the ranking.

    A game that ended early has no match. At a time limit, the first in the ranking wins.
    """
    is_won = state.end_reason in (EndReason.WON, EndReason.TIME_UP)
    player_results, match_scores = {}, {}
    for standing in rank_seats(state):
        seat = state.get_seat(standing.seat)
        own_answers = select_own_graded(answers, seat, seat.answers[1])
        if not own_answers:
            continue
        player_results[seat.number] = PlayerResult(
            stats=_compute_stats(
                seat, own_answers, select_own_duels(duels, seat), is_won and standing.rank == 1
            ),
            rank=(standing.rank, len(state.seats)) if is_won else None,
            ended_early=not is_won,
        )
        if len(own_answers) >= MIN_RATED_ANSWERS:
            match_scores[seat.number] = float(-standing.rank)
    return GameResult(player_results, [match_scores] if is_won else [])


def _compute_stats(
    seat: Seat, answers: Sequence[Answered], duels: Sequence[DuelEnded], is_founder: bool
) -> PlayerStats:
    """Return the profile statistics of `seat` for one game, from its `answers` and `duels`."""
    outcomes_by_category = defaultdict(list)
    for answer in answers:
        outcomes_by_category[answer.category].append(answer.right)
    human_duel_outcomes: list[bool] = []
    computer_duel_outcomes: list[bool] = []
    for duel in duels:
        has_computer = duel.attacker_by_computer or duel.defender_by_computer
        outcomes = computer_duel_outcomes if has_computer else human_duel_outcomes
        outcomes.append(duel.winner == seat.number)
    return PlayerStats(
        games=_count_successes([is_founder]),
        answers=SuccessCount(*seat.answers),
        suggestions=SuccessCount(*seat.suggestions),
        duels=_count_successes(human_duel_outcomes),
        computer_duels=_count_successes(computer_duel_outcomes),
        categories={
            category: _count_successes(outcomes)
            for category, outcomes in outcomes_by_category.items()
        },
    )


def _count_successes(outcomes: Sequence[bool]) -> SuccessCount:
    """Return the number of true `outcomes` together with the total number."""
    return SuccessCount(sum(outcomes), len(outcomes))
