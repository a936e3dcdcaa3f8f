"""The entry point of the trivia engine: game creation and command dispatch."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.game import Command, ErasePlayer, Event, Recover, Rules, RuleViolationError, Stop, Tick
from engine.trivia import tick
from engine.trivia.computer import move_scheduling
from engine.trivia.mechanics import attacks, lobby, move_dispatch, seats, table_options
from engine.trivia.mechanics.game_over import end_game
from engine.trivia.model import commands
from engine.trivia.model.question import QuestionFilter
from engine.trivia.model.question_pool import QuestionPool
from engine.trivia.model.state import EndReason, Phase, TriviaState
from engine.trivia.model.tuning import BalanceConfig
from engine.trivia.model.violations import ViolationCode


class _CommandRule(NamedTuple):
    handler: Callable[[TriviaState, Any, float], list[Event]]
    phases: tuple[Phase, ...]
    allowed_while_paused: bool


_LOBBY = (Phase.LOBBY,)
_PLAYING = (Phase.PLAYING,)
_UNFINISHED = (Phase.LOBBY, Phase.PLAYING)
_ALL_PHASES = tuple(Phase)

_WRONG_PHASE_CODES = {
    Phase.LOBBY: ViolationCode.NOT_BEGUN,
    Phase.PLAYING: ViolationCode.ALREADY_BEGUN,
    Phase.OVER: ViolationCode.GAME_OVER,
}

_COMMAND_RULES: dict[type[Command], _CommandRule] = {
    **dict.fromkeys(
        move_dispatch.PLAYER_COMMAND_TYPES,
        _CommandRule(move_dispatch.apply_human_command, _PLAYING, False),
    ),
    commands.Join: _CommandRule(lobby.join_game, _LOBBY, False),
    commands.TakeSeat: _CommandRule(table_options.take_unreserved_seat, _PLAYING, False),
    commands.ReassignSeat: _CommandRule(table_options.reassign_seat, _PLAYING, False),
    commands.AddComputer: _CommandRule(lobby.add_computer, _LOBBY, False),
    commands.RemoveComputer: _CommandRule(lobby.remove_computer, _LOBBY, False),
    commands.SetQuestionFilter: _CommandRule(lobby.set_question_filter, _LOBBY, False),
    commands.Begin: _CommandRule(lobby.begin_game, _LOBBY, False),
    commands.ExtendPool: _CommandRule(lobby.add_questions, _PLAYING, True),
    commands.Leave: _CommandRule(seats.leave_game, _UNFINISHED, True),
    commands.HandOver: _CommandRule(seats.hand_over_seat, _UNFINISHED, True),
    commands.SetLanguage: _CommandRule(seats.set_language, _UNFINISHED, True),
    commands.Pause: _CommandRule(tick.pause_game, _UNFINISHED, True),
    commands.Resume: _CommandRule(tick.resume_game, _UNFINISHED, True),
    Stop: _CommandRule(
        lambda state, command, now: end_game(state, EndReason.STOPPED), _UNFINISHED, True
    ),
    Tick: _CommandRule(tick.handle_tick, _ALL_PHASES, True),
    Recover: _CommandRule(tick.recover_game, _ALL_PHASES, True),
    ErasePlayer: _CommandRule(seats.erase_player, _ALL_PHASES, True),
}


def create_game(
    seed: int,
    now: float,
    tuning: BalanceConfig | None = None,
    selection: QuestionFilter | None = None,
) -> TriviaState:
    """Return a game in the lobby phase with no seats."""
    state = TriviaState(
        seed=seed,
        tuning=tuning or BalanceConfig(),
        selection=selection or QuestionFilter(),
        started_at=now,
        active_at=now,
        ran_at=now,
    )
    state.due_at = tick.compute_next_deadline(state)
    return state


def apply_command(state: TriviaState, command: Command, now: float) -> list[Event]:
    """Apply `command` to `state` in place at time `now`, and return the events.

    Raise `RuleViolationError`, leaving `state` unchanged, if the rules reject it.
    """
    rule = _COMMAND_RULES[type(command)]
    if state.phase not in rule.phases:
        raise RuleViolationError(_WRONG_PHASE_CODES[state.phase])
    if state.paused is not None and not rule.allowed_while_paused:
        raise RuleViolationError(ViolationCode.PAUSED, why=state.paused)

    was_running = state.paused is None and not state.is_over
    events = rule.handler(state, command, now)
    if was_running:
        state.ran_at = now
    if state.table and _is_in_play(state):
        events += table_options.advance_clock(state, state.table, now)
    if _is_in_play(state) and not state.is_gated:
        if state.attack_queue:
            events += attacks.process_attack_queue(state, now)
        move_scheduling.schedule_computer_moves(state, now)
    state.due_at = tick.compute_next_deadline(state)
    if state.table and _is_in_play(state):
        deadlines = (state.due_at, table_options.find_clock_deadline(state))
        state.due_at = min(deadline for deadline in deadlines if deadline is not None)
    return events


def _is_in_play(state: TriviaState) -> bool:
    """Return whether the game is in the PLAYING phase and not paused."""
    return state.phase is Phase.PLAYING and state.paused is None


RULES = Rules(
    name="trivia", state_type=TriviaState, apply=apply_command, static_data_type=QuestionPool
)
