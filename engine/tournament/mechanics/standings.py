"""The order of the players, and the end of a night."""

from engine.game import Event
from engine.tournament.model.events import Ended
from engine.tournament.model.state import EndReason, Phase, Player, TournamentState


def get_standing_key(player: Player) -> tuple[int, int, int, int]:
    """Return the ascending sort key: points, tables won, total score, and then earlier sign-up."""
    return -player.points, -player.win_count, -player.score, player.seat


def list_standings(state: TournamentState) -> list[Player]:
    """Return the players who have a result, best first. A champion is first whatever the points."""
    return sorted(
        (player for player in state.players if player.results),
        key=lambda player: (player.seat != state.champion, get_standing_key(player)),
    )


def finish_night(state: TournamentState) -> list[Event]:
    """End the night with its champion: the winner of the final, or else the leader."""
    standings = list_standings(state)
    if not standings:
        return end_night(state, EndReason.TOO_FEW_PLAYERS)
    state.champion = standings[0].seat if state.champion is None else state.champion
    return end_night(state, EndReason.FINISHED)


def end_night(state: TournamentState, reason: EndReason) -> list[Event]:
    """End the night for `reason`. Only a finished night has a champion."""
    state.phase, state.end_reason, state.due_at = Phase.OVER, reason, None
    if reason is not EndReason.FINISHED:
        state.champion = None
    return [Ended(reason=reason)]
