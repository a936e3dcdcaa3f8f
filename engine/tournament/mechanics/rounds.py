"""The course of a round: its seating, its tables and their points."""

from statistics import fmean

from engine.game import Event
from engine.rng import create_rng
from engine.tournament.mechanics import seating
from engine.tournament.mechanics.signup import promote_waiting_players
from engine.tournament.mechanics.standings import end_night, finish_night, list_standings
from engine.tournament.model.commands import (
    AbortRound,
    RecordTableLocation,
    ReportTable,
    SeatPlayers,
)
from engine.tournament.model.events import PointsAwarded, RoundDue
from engine.tournament.model.settings import (
    BREAK_SECONDS,
    MIN_PLAYERS,
    POINTS_BY_RANK,
    START_TIMEOUT_SECONDS,
    TABLE_CHECK_INTERVAL_SECONDS,
)
from engine.tournament.model.state import (
    EndReason,
    Phase,
    PlayerStatus,
    RoundResult,
    Table,
    TournamentState,
)


def begin_round(state: TournamentState) -> list[Event]:
    """Increment the round number, clear the tables and wait for `SeatPlayers`."""
    state.phase, state.due_at, state.tables = Phase.SEATING, None, []
    state.round_number += 1
    return [RoundDue(round_number=state.round_number)]


def seat_players(state: TournamentState, command: SeatPlayers, now: float) -> list[Event]:
    """Assign the active players to tables, and start the round with its deadline.

    Ends the night instead if too few players, or only computers, remain. An outdated command
    does nothing.
    """
    if state.phase is not Phase.SEATING or command.round_number != state.round_number:
        return []
    players = state.list_players(PlayerStatus.ACTIVE)
    if len(players) < MIN_PLAYERS or all(player.strength for player in players):
        return finish_night(state)
    if state.round_number == 1:
        default_skill = fmean(command.skills.values() or [0])
        skills = {player.seat: command.skills.get(player.seat, default_skill) for player in players}
        tables = seating.seat_by_skill(skills, create_rng(state.seed, "seating"))
    else:
        tables = seating.seat_by_points(players, has_final=state.is_last_round)
    state.phase, state.tables = Phase.PLAYING, [Table(seats=seats) for seats in tables]
    round_seconds = START_TIMEOUT_SECONDS + 60 * state.settings.round_minutes
    state.due_at = now + round_seconds + TABLE_CHECK_INTERVAL_SECONDS
    return []


def abort_round(state: TournamentState, command: AbortRound, now: float) -> list[Event]:
    """Record `command.cause` and end the night, with a champion if any round has results.

    An outdated command does nothing.
    """
    is_running = state.phase in (Phase.SEATING, Phase.PLAYING)
    if not is_running or command.round_number != state.round_number:
        return []
    state.abort_cause = command.cause
    return finish_night(state) if list_standings(state) else end_night(state, EndReason.ABORTED)


def record_table_location(
    state: TournamentState, command: RecordTableLocation, now: float
) -> list[Event]:
    """Record the game and channel of the table, unless it has finished or its round is past."""
    if table := _find_running_table(state, command):
        table.game_id, table.channel_id = command.game_id, command.channel_id
    return []


def report_table(state: TournamentState, command: ReportTable, now: float) -> list[Event]:
    """Mark the table finished, award its points, and end the round if it was the last table.

    The winner of the final becomes champion. A repeated report does nothing.
    """
    table = _find_running_table(state, command)
    if table is None:
        return []
    table.is_finished = True
    events: list[Event] = []
    for seat, score in command.finishers:
        player = state.find_player(seat)
        if not player or player.status is PlayerStatus.REMOVED:
            continue
        if state.round_number in player.results:
            continue
        rank, points = len(events) + 1, POINTS_BY_RANK[len(events)]
        player.results[state.round_number] = RoundResult(rank=rank, points=points, score=score)
        events.append(
            PointsAwarded(seat=seat, round_number=state.round_number, rank=rank, points=points)
        )
        if rank == 1 and state.is_final(command.table_index):
            state.champion = seat
    if all(other.is_finished for other in state.tables):
        events += _end_round(state, now)
    return events


def _end_round(state: TournamentState, now: float) -> list[Event]:
    """Finish the night, or deactivate absent players, start a break and promote waiting ones."""
    if state.is_last_round:
        return finish_night(state)
    for player in state.list_players(PlayerStatus.ACTIVE):
        if state.round_number not in (*player.results, player.joined_round):
            player.status = PlayerStatus.INACTIVE
    state.phase, state.due_at = Phase.BREAK, now + BREAK_SECONDS
    return promote_waiting_players(state)


def _find_running_table(
    state: TournamentState, command: RecordTableLocation | ReportTable
) -> Table | None:
    """Return the command's table if it is unfinished and in the round being played, else None."""
    if state.phase is not Phase.PLAYING or command.round_number != state.round_number:
        return None
    table = state.tables[command.table_index]
    return None if table.is_finished else table
