"""Joining, leaving, removal and the waiting list."""

from engine.game import ErasePlayer, Event, RuleViolationError
from engine.rng import create_rng
from engine.strength import Strength
from engine.tournament.model.commands import Join, Leave, RemovePlayer
from engine.tournament.model.events import Joined, Left, Promoted
from engine.tournament.model.settings import MAX_PLAYER_RECORDS, MAX_PLAYERS, MAX_WAITING_PLAYERS
from engine.tournament.model.state import Phase, Player, PlayerStatus, TournamentState
from engine.tournament.model.violations import ViolationCode

_ENTERED_STATUSES = (PlayerStatus.ACTIVE, PlayerStatus.WAITING)


def join_night(state: TournamentState, command: Join, now: float) -> list[Event]:
    """Enter a new or returning person, on the waiting list if the night is full.

    One who has already entered is only exempted from being a no-show in this round. Raises a
    violation if the person was removed or the waiting list is full.
    """
    player = state.find_player(command.seat)
    if player and player.status is PlayerStatus.REMOVED:
        raise RuleViolationError(ViolationCode.REMOVED)
    if player and player.status in _ENTERED_STATUSES:
        player.joined_round = state.round_number
        return []
    if len(state.list_players(PlayerStatus.WAITING)) >= MAX_WAITING_PLAYERS or (
        player is None and len(state.players) >= MAX_PLAYER_RECORDS
    ):
        raise RuleViolationError(ViolationCode.WAITING_LIST_FULL)
    if player:
        state.players.remove(player)
        state.players.append(player)
    else:
        player = _add_player(state)
    has_vacancy = len(state.list_players(PlayerStatus.ACTIVE)) < MAX_PLAYERS
    player.status = PlayerStatus.ACTIVE if has_vacancy else PlayerStatus.WAITING
    player.joined_round = state.round_number
    return [Joined(seat=player.seat)]


def leave_night(state: TournamentState, command: Leave, now: float) -> list[Event]:
    """Withdraw the player and promote a waiting one. Before the start, the seat is deleted."""
    player = state.get_player(command.seat)
    if player.status not in _ENTERED_STATUSES:
        raise RuleViolationError(ViolationCode.NOT_JOINED)
    player.status = PlayerStatus.INACTIVE
    if state.phase is Phase.SIGNUP:
        state.players.remove(player)
    return [Left(seat=player.seat), *promote_waiting_players(state)]


def remove_player(state: TournamentState, command: RemovePlayer, now: float) -> list[Event]:
    """Bar the player from the night, delete their results and promote a waiting player."""
    return _mark_removed(state, state.get_player(command.seat))


def erase_player(state: TournamentState, command: ErasePlayer, now: float) -> list[Event]:
    """Do the same as `remove_player`, but do nothing if the seat has no player."""
    player = state.find_player(command.seat)
    return _mark_removed(state, player) if player else []


def promote_waiting_players(state: TournamentState) -> list[Event]:
    """Fill the vacancies from the waiting list, starting with those who have replaced a no-show."""
    vacancy_count = MAX_PLAYERS - len(state.list_players(PlayerStatus.ACTIVE))
    waiting = sorted(state.list_players(PlayerStatus.WAITING), key=lambda entry: not entry.results)
    for player in waiting[:vacancy_count]:
        player.status, player.joined_round = PlayerStatus.ACTIVE, state.round_number
    return [Promoted(seat=player.seat) for player in waiting[:vacancy_count]]


def add_computers(state: TournamentState, fill_count: int) -> None:
    """Add computers of random strengths until there are `fill_count` players."""
    rng = create_rng(state.seed, "computers")
    for _ in range(min(fill_count, MAX_PLAYERS) - len(state.list_players(PlayerStatus.ACTIVE))):
        player = _add_player(state)
        player.status, player.strength = PlayerStatus.ACTIVE, rng.choice(list(Strength))


def _add_player(state: TournamentState) -> Player:
    """Append and return an INACTIVE player with the next seat number."""
    player = Player(seat=state.next_seat_number, status=PlayerStatus.INACTIVE)
    state.next_seat_number += 1
    state.players.append(player)
    return player


def _mark_removed(state: TournamentState, player: Player) -> list[Event]:
    """Mark `player` REMOVED, clear their results and title, and promote waiting players."""
    player.status, player.results = PlayerStatus.REMOVED, {}
    if state.champion == player.seat:
        state.champion = None
    return [Left(seat=player.seat), *([] if state.is_over else promote_waiting_players(state))]
