"""The entry point of the tournament engine: creation and command dispatch."""

from collections.abc import Callable
from typing import Any

from engine.game import Command, ErasePlayer, Event, Recover, Rules, RuleViolationError, Stop, Tick
from engine.tournament.mechanics import rounds, schedule, signup
from engine.tournament.mechanics.standings import end_night
from engine.tournament.model import commands
from engine.tournament.model.settings import TournamentSettings
from engine.tournament.model.state import EndReason, Phase, TournamentState
from engine.tournament.model.violations import ViolationCode

type _Handler = Callable[[TournamentState, Any, float], list[Event]]

_SIGNUP = frozenset({Phase.SIGNUP})
_ALL_PHASES = frozenset(Phase)
_UNFINISHED = _ALL_PHASES - {Phase.OVER}

_COMMAND_RULES: dict[type[Command], tuple[_Handler, frozenset[Phase]]] = {
    commands.Join: (signup.join_night, _UNFINISHED),
    commands.Leave: (signup.leave_night, _UNFINISHED),
    commands.RemovePlayer: (signup.remove_player, _UNFINISHED),
    commands.ChangeSettings: (schedule.change_settings, _SIGNUP),
    commands.Postpone: (schedule.postpone_night, _SIGNUP),
    commands.StartNow: (schedule.start_early, _SIGNUP),
    commands.Skip: (lambda state, command, now: end_night(state, EndReason.SKIPPED), _UNFINISHED),
    Stop: (lambda state, command, now: end_night(state, EndReason.CANCELED), _UNFINISHED),
    commands.SeatPlayers: (rounds.seat_players, _ALL_PHASES),
    commands.AbortRound: (rounds.abort_round, _ALL_PHASES),
    commands.RecordTableLocation: (rounds.record_table_location, _ALL_PHASES),
    commands.ReportTable: (rounds.report_table, _ALL_PHASES),
    Tick: (schedule.handle_tick, _ALL_PHASES),
    Recover: (schedule.recover_night, _ALL_PHASES),
    ErasePlayer: (signup.erase_player, _ALL_PHASES),
}


def create_night(seed: int, settings: TournamentSettings, now: float) -> TournamentState:
    """Return a night that is open for sign-up. The caller checks `validate_start`."""
    state = TournamentState(seed=seed, settings=settings, starts_at=settings.starts_at)
    schedule.schedule_start(state, settings.starts_at, now)
    return state


def apply_command(state: TournamentState, command: Command, now: float) -> list[Event]:
    """Apply `command` to `state` in place at time `now`, and return the events.

    Raise `RuleViolationError`, leaving `state` unchanged, if the rules reject it.
    """
    handler, phases = _COMMAND_RULES[type(command)]
    if state.phase not in phases:
        raise RuleViolationError(
            ViolationCode.NIGHT_OVER if state.is_over else ViolationCode.ALREADY_STARTED
        )
    return handler(state, command, now)


RULES = Rules(name="tournament", state_type=TournamentState, apply=apply_command)
