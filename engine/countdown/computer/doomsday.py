"""Estimates of the time left on the Doomsday Clock when the game ends."""

from engine.countdown.computer.standings_model import StandingsEstimate
from engine.countdown.mechanics.ratings import list_unfinished_attributes
from engine.countdown.model.enums import Effect
from engine.countdown.model.limits import MIDNIGHT_SECONDS
from engine.countdown.model.public_state import PublicState

CLOCK_WARNING_SECONDS = 8
"""The clock margin below which a win is at risk."""
_FINAL_TURN_P_COUNT = 2
_ENDGAME_TURNS = 7
"""With more turns than this left, any project can still win and may need all clock time."""


def estimate_clock_margin(board: PublicState, standings: StandingsEstimate) -> float:
    """Return the estimated seconds before midnight when the leader finishes."""
    if not board.doomsday:
        return MIDNIGHT_SECONDS
    # The turn of the victory adds no seconds, and it usually brings the last two Ps.
    remaining_count = min(
        len(list_unfinished_attributes(project)) for project in board.projects.values()
    )
    post_human_seconds: float = (
        max(0, remaining_count - _FINAL_TURN_P_COUNT) * board.tuning.clock_per_p
    )
    # About half of the projects without a permanent P get their first before the end.
    first_p_count = sum(not project.post_human_count for project in board.projects.values()) / 2
    post_human_seconds += first_p_count * board.tuning.clock_per_first_p
    turn_seconds = min(standings.turns_left, 12) * (1 + _estimate_hasten_seconds(board, standings))
    return MIDNIGHT_SECONDS - board.doomsday.seconds - turn_seconds - post_human_seconds


def _estimate_hasten_seconds(board: PublicState, standings: StandingsEstimate) -> int:
    """Return the seconds per turn that projects unable to win can add to the clock."""
    hasten_innovations = [
        innovation
        for innovation in board.innovations.values()
        if Effect.HASTEN in innovation.effects
    ]
    return sum(
        max(
            (
                innovation.tier
                for innovation in hasten_innovations
                if innovation.id in project.levels
            ),
            default=0,
        )
        for seat, project in board.projects.items()
        if not standings.can_still_win(seat)
    )


def can_afford_hasten(board: PublicState, standings: StandingsEstimate, seat: int) -> bool:
    """Return True if a faster clock costs `seat` nothing.

    That is so in the endgame if it cannot win or the clock margin is large enough.
    """
    if standings.turns_left > _ENDGAME_TURNS:
        return False
    return (
        not standings.can_still_win(seat)
        or estimate_clock_margin(board, standings) > CLOCK_WARNING_SECONDS + standings.turns_left
    )
