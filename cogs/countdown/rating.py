"""Computes a Countdown game's result from its final standings."""

from collections.abc import Collection, Sequence

from bot.games.player_stats import GameResult, PlayerResult, PlayerStats, SuccessCount
from bot.repositories.games import GameRepository
from engine.countdown.model.enums import Ending
from engine.countdown.model.events import Reseated
from engine.countdown.model.state import CountdownState
from engine.countdown.views.results import Standing, compute_standings

_COMPLETED_ENDINGS = (Ending.VICTORY, Ending.MIDNIGHT, Ending.TURN_LIMIT)


async def load_result(
    repository: GameRepository, game_id: int, state: CountdownState
) -> GameResult:
    """Load the game's `Reseated` events and compute its result."""
    reseated_seats = {event.seat for event in await repository.load_events(game_id, Reseated)}
    return compute_result(compute_standings(state.board), state.board.ending, reseated_seats)


def compute_result(
    final_standings: Sequence[Standing], ending: Ending | None, reseated_seats: Collection[int]
) -> GameResult:
    """Return each human player's result and, if the game was completed, one match.

    A player is rated, and credited with a win, only if their seat is not in `reseated_seats` and
    they were active in at least half of the turns.
    """
    total_turns = max((standing.turns for standing in final_standings), default=0)
    was_completed = ending in _COMPLETED_ENDINGS
    player_results, scores = {}, {}
    for standing in final_standings:
        if not standing.joined_by_person or not standing.turns:
            continue
        is_credited = standing.seat not in reseated_seats and standing.has_played_half(total_turns)
        win_count = SuccessCount(int(standing.won and is_credited), 1)
        player_results[standing.seat] = PlayerResult(
            stats=PlayerStats(games=win_count, domains={standing.domain.value: win_count}),
            rank=(standing.rank, len(final_standings)),
            ended_early=not was_completed,
        )
        if is_credited:
            scores[standing.seat] = -standing.rank
    return GameResult(player_results, [scores] if was_completed else [])
