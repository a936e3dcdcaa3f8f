"""Handling of `Tick`: the state transition at each deadline."""

from dataclasses import replace

from engine.countdown.computer.player import play_computer_seats
from engine.countdown.computer.strategy import STRATEGIES, Style
from engine.countdown.lifecycle.absence import process_returns
from engine.countdown.lifecycle.presence import count_unplayed_turn, process_absences
from engine.countdown.lifecycle.schedule import end_game, is_deadline_due, open_turn
from engine.countdown.lifecycle.signup import begin_main_phase, close_sign_up
from engine.countdown.model.enums import Control, Ending, Phase
from engine.countdown.model.events import TurnResolved
from engine.countdown.model.state import CountdownState
from engine.countdown.turn.resolution import resolve_turn
from engine.game import Event
from engine.strength import Strength

AUTOPLAY_STRATEGY = replace(STRATEGIES[Strength.MEDIUM], styles=(Style.BROAD,))
"""The strategy with which the computer plays a person's project.

It is below the maximum strength so that absence is never the best strategy, and its style commits
the project to no permanent P or Boost.
"""


def handle_tick(state: CountdownState, now: float) -> list[Event]:
    """End the current phase or turn if its deadline has passed, and return the events.

    The next deadline counts from `now`, so an outage costs at most one turn.
    """
    board = state.board
    if not is_deadline_due(state, now):
        return []
    if board.phase is Phase.SIGN_UP:
        events = close_sign_up(state, now)
    elif board.options.practice and board.early_at is None:
        events = end_game(board, Ending.ABANDONED)
    elif board.phase is Phase.PRE_GAME:
        events = begin_main_phase(state, now)
    else:
        events = _run_turn(state, now)
    state.outage = False
    return events


def _run_turn(state: CountdownState, now: float) -> list[Event]:
    """Play the computer-controlled seats, resolve the turn, then end the game or open the next."""
    board = state.board
    strategies = {}
    for seat in state.list_seats_by_tie_break():
        project = board.projects[seat]
        count_unplayed_turn(state, seat)
        if project.control is not Control.PERSON:
            strategies[seat] = (
                AUTOPLAY_STRATEGY
                if project.joined_by_person
                else STRATEGIES[board.options.strength]
            )
    deal_events = play_computer_seats(state, strategies)
    digest = resolve_turn(state)
    if board.ending:
        post_turn_events = end_game(board, board.ending)
    else:
        board.turn += 1
        open_turn(board, now)
        post_turn_events = process_absences(state) + process_returns(state)
    return [*deal_events, TurnResolved(digest=digest, deadline=board.deadline), *post_turn_events]
