"""Simulation of complete nights between computer players in virtual time."""

from dataclasses import dataclass
from datetime import datetime

from engine.game import Tick
from engine.rng import create_rng
from engine.strength import Strength
from engine.tournament.model.commands import Join, ReportTable, SeatPlayers, StartNow
from engine.tournament.model.settings import START_TIMEOUT_SECONDS, TournamentSettings
from engine.tournament.model.state import Phase, TournamentState
from engine.tournament.rules import apply_command, create_night
from engine.tournament.table_games import create_table_game, list_finishers
from engine.trivia import rules as trivia_rules
from engine.trivia.computer.move_scheduling import ACCURACY
from engine.trivia.model.commands import AddComputer, Begin
from engine.trivia.model.state import EndReason, TriviaState
from engine.trivia.model.tuning import Accuracy, BalanceConfig
from engine.trivia.simulation import generate_questions


@dataclass(frozen=True)
class NightResult:
    """The outcome of one simulated night."""

    seconds: float
    champion_skill_rank: int
    """1 if the strongest player is champion."""
    table_count: int
    timed_out_table_count: int


def simulate_night(
    player_count: int, round_count: int, round_minutes: int, seed: int
) -> NightResult:
    """Simulate one night, and return its outcome.

    Accuracies are evenly spaced from the easy computer's to the hard one's. Nobody has a rating,
    and every table is charged the whole start timeout.
    """
    settings = TournamentSettings(
        local_start=datetime.fromisoformat("1970-01-02"),
        round_count=round_count,
        round_minutes=round_minutes,
    )
    state, now = create_night(seed, settings, 0), 0.0
    for _ in range(player_count):
        apply_command(state, Join(), now)
    # Sign-up order is the last tie-break, so it must not follow skill.
    skill_ranks = create_rng(seed, "skills").sample(range(player_count), player_count)
    accuracies = [_interpolate_accuracy(rank / (player_count - 1)) for rank in skill_ranks]
    apply_command(state, StartNow(), now)
    end_reasons = []
    while not state.is_over:
        if state.phase is Phase.BREAK and state.deadline is not None:
            now = state.deadline
            apply_command(state, Tick(), now)
        apply_command(state, SeatPlayers(round_number=state.round_number, skills={}), now)
        games = [
            _simulate_table(state, index, accuracies, now + START_TIMEOUT_SECONDS)
            for index in range(len(state.tables))
        ]
        now = max(game.ran_at for game in games)
        for index, (table, game) in enumerate(zip(state.tables, games, strict=True)):
            finishers = list_finishers(game, dict(enumerate(table.seats)))
            report = ReportTable(
                round_number=state.round_number, table_index=index, finishers=finishers
            )
            apply_command(state, report, now)
            end_reasons.append(game.end_reason)
    assert state.champion is not None
    return NightResult(
        now, skill_ranks[state.champion] + 1, len(end_reasons), end_reasons.count(EndReason.TIME_UP)
    )


def _simulate_table(
    state: TournamentState, table_index: int, accuracies: list[Accuracy], now: float
) -> TriviaState:
    """Play the table's game to its end with computer players, and return the final state."""
    seats = state.tables[table_index].seats
    tuning = BalanceConfig(
        needs_person=False, seat_accuracies=tuple(accuracies[seat] for seat in seats)
    )
    game = create_table_game(state, table_index, now, tuning=tuning)
    for _ in seats:
        trivia_rules.apply_command(game, AddComputer(), now)
    trivia_rules.apply_command(game, Begin(batch=generate_questions(game.selection)), now)
    while game.deadline is not None:
        trivia_rules.apply_command(game, Tick(), game.deadline)
    return game


def _interpolate_accuracy(fraction: float) -> Accuracy:
    """Return the hard computer's accuracy at `fraction` 0, and the easy one's at 1."""
    easy, medium, hard = (
        best + fraction * (worst - best)
        for best, worst in zip(ACCURACY[Strength.HARD], ACCURACY[Strength.EASY], strict=True)
    )
    return easy, medium, hard
