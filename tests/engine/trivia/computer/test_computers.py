"""Accuracy, timing and strategy of computer players."""

from random import Random
from statistics import mean, median

import pytest

from engine.strength import Strength
from engine.trivia.computer.move_scheduling import ACCURACY, simulate_answer
from engine.trivia.computer.strategy import choose_move
from engine.trivia.model.commands import Leave, Suggest
from engine.trivia.model.events import Answered, DuelEnded, RoundClosed, RoundOpened, Suggested
from engine.trivia.model.question import Difficulty, QuestionFilter
from engine.trivia.simulation import Disruptor, SimulationConfig, simulate_game
from tests.engine.trivia.driver import filter_events, start_game


@pytest.mark.parametrize("strength", Strength)
@pytest.mark.parametrize("difficulty", Difficulty)
def test_simulate_answer_accuracy_matches_configuration(strength, difficulty):
    game, rng = start_game(selection=QuestionFilter(difficulty=difficulty)), Random(1)
    seat = game.state.get_seat(0)
    seat.strength, presented = strength, seat.presented
    correct_index = game.get_panel(0).question.options.index("right")
    accuracy = mean(
        simulate_answer(game.state, presented, seat, rng) == correct_index for _ in range(3000)
    )
    assert accuracy == pytest.approx(
        ACCURACY[strength][list(Difficulty).index(difficulty)], abs=0.03
    )


def test_computer_averages_8_seconds_per_answer_and_12_per_duel_round():
    answer_seconds, round_seconds = [], []
    for seed in range(3):
        game, last_times = start_game(0, 8, seed=seed, needs_person=False), {}
        while not game.state.is_over:
            events = game.advance_time(game.state.deadline - game.now)
            for event in events:
                if type(event) is RoundOpened:
                    last_times["duel", event.duel] = game.now
                elif type(event) is RoundClosed:
                    round_seconds.append(game.now - last_times["duel", event.duel] + 3)
                elif type(event) is Answered:
                    if event.duel is None and last_times.get(event.seat):
                        answer_seconds.append(game.now - last_times[event.seat])
                    last_times[event.seat] = game.now
    assert mean(answer_seconds) == pytest.approx(8, abs=0.5)
    assert mean(round_seconds) == pytest.approx(12, abs=0.5)


def test_computer_swarm_member_suggests_within_four_seconds():
    game = start_game(3)
    game.play_duel(0, 1)
    game.send_command(Leave(seat=1))
    duel = game.open_duel(0, 2)
    assert filter_events(game.advance_time(4), Suggested) == [
        Suggested(duel=duel, seat=1, leader=0)
    ]
    assert sum(game.get_arena(duel, 0).suggestion_counts) == 1


def test_computer_leader_follows_two_suggestions_but_not_one():
    game = start_game(4)
    game.play_duel(0, 1)
    game.play_duel(0, 2)
    duel, choices = game.open_duel(0, 3), []
    for seat in (1, 2):
        game.send_command(Suggest(seat=seat, duel=duel, round=1, option=3))
        choices.append(choose_move(game.get_view(0), Strength.HARD, lambda: 0, Random(0)).option)
    assert choices == [0, 3]


def test_computer_with_short_duel_timer_never_times_out():
    game = start_game(1, 1, duel_time=2)
    game.attack_seat(0, 1)
    events = game.advance_time(40)
    assert filter_events(events, DuelEnded)
    picks = [event.pick for event in filter_events(events, Answered) if event.seat == 1]
    assert picks
    assert None not in picks


@pytest.mark.parametrize(
    ("config", "game_count", "min_minutes", "max_minutes"),
    [
        (SimulationConfig(), 25, 15, 25),
        (SimulationConfig(strength=Strength.EASY, difficulty=Difficulty.HARD), 7, 0, 45),
        (SimulationConfig(disruptor=Disruptor.RANDOM_CLICKER), 7, 0, 45),
        (SimulationConfig(disruptor=Disruptor.SABOTEUR), 9, 0, 25),
        (SimulationConfig(disruptor=Disruptor.EVASIVE_SABOTEUR), 9, 0, 25),
        (SimulationConfig(accuracies=((0.99, 0.93, 0.72),) * 8), 9, 0, 25),
    ],
)
def test_simulation_median_duration_is_within_bounds(config, game_count, min_minutes, max_minutes):
    results = [simulate_game(config, seed) for seed in range(game_count)]
    assert all(result.finished for result in results)
    assert min_minutes <= median(result.seconds for result in results) / 60 <= max_minutes
