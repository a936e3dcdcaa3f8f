"""Converts between a tournament's tables and the trivia games that are played at them."""

from collections.abc import Mapping

from engine.rng import create_rng
from engine.tournament.model.commands import TableFinisher
from engine.tournament.model.settings import START_TIMEOUT_SECONDS
from engine.tournament.model.state import TournamentState
from engine.trivia import rules as trivia_rules
from engine.trivia.mechanics.ranking import rank_seats
from engine.trivia.model.state import Control, TableOptions, TriviaState
from engine.trivia.model.tuning import BalanceConfig

ABANDON_TIMEOUT_SECONDS = 300
"""Shorter than an ordinary game's, because every other table waits for a deserted one."""


def create_table_game(
    state: TournamentState,
    table_index: int,
    now: float,
    *,
    tuning: BalanceConfig,
    game_id: int = 0,
    title: str = "",
    computer_names: Mapping[int, str] | None = None,
) -> TriviaState:
    """Return the empty lobby of a table of the current round. `game_id` is the tournament's."""
    players = map(state.get_player, state.tables[table_index].seats)
    overrides = {
        "abandon_after": ABANDON_TIMEOUT_SECONDS,
        "needs_person": tuning.needs_person and any(not player.strength for player in players),
    }
    table_state = trivia_rules.create_game(
        create_rng(state.seed, "table", state.round_number, table_index).getrandbits(62),
        now,
        tuning.model_copy(update=overrides),
        state.settings.question_filter,
    )
    table_state.table = TableOptions(
        parent_game_id=game_id,
        title=title,
        computer_names=dict(computer_names or {}),
        start_timeout=START_TIMEOUT_SECONDS,
        time_limit=60 * state.settings.round_minutes,
    )
    return table_state


def list_finishers(
    table_state: TriviaState, tournament_seats: Mapping[int, int]
) -> tuple[TableFinisher, ...]:
    """Return the table's ranking, without those who left or gave no answer of their own.

    `tournament_seats` maps the trivia game's seat numbers to those of the tournament.
    """
    return tuple(
        TableFinisher(tournament_seats[standing.seat], standing.score)
        for standing in rank_seats(table_state)
        for seat in [table_state.get_seat(standing.seat)]
        if standing.seat in tournament_seats
        and seat.answers[1]
        and seat.control is not Control.HANDED_OVER
    )


def list_shown_question_ids(table_state: TriviaState) -> set[str]:
    """Return the IDs of the questions that any seat or duel of the table has shown."""
    shown_mask = int(table_state.duel_seen_mask, 16)
    for seat in table_state.seats:
        shown_mask |= int(seat.seen_mask, 16)
    questions = table_state.pool.questions
    return {question.id for index, question in enumerate(questions) if shown_mask >> index & 1}
