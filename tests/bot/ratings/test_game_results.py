from random import Random

import pytest

from bot.games.player_stats import (
    MAX_CATEGORIES,
    PlayerHistory,
    PlayerResult,
    PlayerStats,
    SuccessCount,
)
from bot.ratings.skill import INITIAL_RATING, Skill, compute_new_skills, get_monthly_season
from cogs.countdown import rating as countdown_rating
from cogs.trivia import rating as trivia_rating
from engine.countdown.model.enums import Domain, Ending
from engine.countdown.views.results import Standing
from engine.game import Stop
from engine.trivia.model.commands import HandOver, Leave, TakeSeat
from engine.trivia.model.events import Answered, DuelEnded
from tests.engine.trivia.driver import filter_events, start_game


def compute_ratings(outcome):
    rated = compute_new_skills(dict.fromkeys(outcome.player_results, Skill()), outcome.matches)
    return {seat: skill.rating for seat, skill in rated.items()}


def compute_trivia_result(game):
    return trivia_rating.compute_result(
        game.state, filter_events(game.events, Answered), filter_events(game.events, DuelEnded)
    )


def finish_trivia_game(game):
    """Let seat 0 absorb each other seat, and return the `GameResult`."""
    for seat in game.state.seats[1:]:
        game.play_duel(0, seat.number)
    return compute_trivia_result(game)


def test_trivia_ratings_follow_founder_then_score_not_accuracy():
    game = start_game(3)
    game.answer_questions(1, times=10)
    game.answer_questions(2, right=False, times=30)
    game.answer_questions(2, times=80)
    result = finish_trivia_game(game)
    ratings = compute_ratings(result)
    assert ratings[0] > ratings[2] > ratings[1]
    assert [result.player_results[seat].rank for seat in range(3)] == [(1, 3), (3, 3), (2, 3)]
    assert [result.player_results[seat].stats.duels for seat in (0, 1)] == [(2, 2), (0, 1)]


def test_trivia_equal_scores_get_equal_ratings():
    game = start_game(3)
    for seat in (1, 2):
        game.answer_questions(seat, times=5)
    ratings = compute_ratings(finish_trivia_game(game))
    assert ratings[1] == ratings[2]


def test_trivia_opponent_with_four_answers_changes_no_rating():
    game = start_game()
    game.answer_questions(1, times=2)
    assert compute_ratings(finish_trivia_game(game)) == {}


def test_trivia_stopped_game_changes_no_rating():
    game = start_game()
    for seat in (0, 1):
        game.answer_questions(seat, times=9)
    game.send_command(Stop())
    result = compute_trivia_result(game)
    assert compute_ratings(result) == {}
    assert result.player_results[0].ended_early


def test_trivia_unanswered_duel_questions_count_as_wrong():
    game = start_game()
    game.answer_questions(1, times=2)
    game.open_duel(0, 1)
    game.advance_time(70)
    assert finish_trivia_game(game).player_results[1].stats.answers == (2, 7)


@pytest.mark.parametrize("is_autoplay", [False, True])
def test_trivia_computer_is_unrated_and_its_duels_are_counted_separately(is_autoplay):
    game = start_game(1 + is_autoplay, 1 - is_autoplay)
    if is_autoplay:
        game.send_command(Leave(seat=1))
    game.attack_seat(0, 1)
    while not game.state.is_over:
        game.advance_time(60)
    result = compute_trivia_result(game)
    stats = result.player_results[0].stats
    assert (result.player_results.keys(), compute_ratings(result)) == ({0}, {})
    assert (stats.duels, stats.computer_duels.total) == ((0, 0), game.state.duels_started)


def test_trivia_latecomer_inherits_no_statistics():
    game = start_game()
    game.play_duel(1, 0, win=False)
    game.send_command(HandOver(seat=1))
    game.send_command(TakeSeat())
    game.answer_questions(1)
    stats = finish_trivia_game(game).player_results[1].stats
    assert (stats.answers, stats.categories, stats.duels) == ((1, 3), {"synthetic": (1, 3)}, (0, 1))


def build_standing(seat, rank, *, is_human=True, turns=30, computer_turns=0):
    return Standing(seat, Domain.EDU, rank, 0, 0, rank == 1, is_human, turns, computer_turns)


def test_countdown_rates_humans_by_relative_rank():
    standings = [build_standing(1, 1, is_human=False), build_standing(2, 2), build_standing(3, 3)]
    outcome = countdown_rating.compute_result(standings, Ending.VICTORY, ())
    assert compute_ratings(outcome)[2] > INITIAL_RATING > compute_ratings(outcome)[3]
    assert outcome.player_results.keys() == {2, 3}
    assert outcome.player_results[2].rank == (2, 3)
    assert outcome.player_results[2].stats.domains == {".edu": (0, 1)}


@pytest.mark.parametrize(
    ("opponent", "ending", "inherited"),
    [
        (build_standing(2, 2, is_human=False), Ending.VICTORY, ()),
        (build_standing(2, 2, computer_turns=16), Ending.VICTORY, ()),
        (build_standing(2, 2, turns=3), Ending.VICTORY, ()),
        (build_standing(2, 2), Ending.VICTORY, (1,)),
        (build_standing(2, 2), Ending.STOPPED, ()),
    ],
    ids=["a computer", "autoplay", "a last-minute joiner", "another's lead", "a stopped game"],
)
def test_countdown_unrated_opponent_or_game_changes_no_rating(opponent, ending, inherited):
    assert (
        compute_ratings(
            countdown_rating.compute_result([build_standing(1, 1), opponent], ending, inherited)
        )
        == {}
    )


def test_countdown_win_on_autoplay_is_not_credited():
    outcome = countdown_rating.compute_result(
        [build_standing(1, 1, computer_turns=29)], Ending.VICTORY, ()
    )
    assert outcome.player_results[1].stats.games == (0, 1)


def test_ratings_converge_to_accuracy_order():
    rng, accuracies = Random(1), [0.45, 0.55, 0.65, 0.75, 0.85, 0.95]
    skills = dict.fromkeys(range(6), Skill())
    for _game in range(60):
        scores = {
            seat: sum(rng.random() < accuracies[seat] for _answer in range(30))
            for seat in rng.sample(range(6), rng.randint(2, 5))
        }
        skills |= compute_new_skills(skills, [scores])
    assert sorted(skills, key=lambda seat: skills[seat].rating) == list(range(6))


def test_history_size_is_bounded():
    history, sizes = PlayerHistory(), []
    for game in range(1000, 1400):
        statistics = PlayerStats(
            games=SuccessCount(0, 1), categories={f"c{game}": SuccessCount(1, 1)}
        )
        history = history.with_game(game, 0, PlayerResult(stats=statistics), (game - 1, game))
        sizes.append(len(history.model_dump_json()))
    assert sizes[200] == sizes[-1]
    assert (history.stats.games.total, len(history.stats.categories)) == (400, MAX_CATEGORIES)
    assert history.trend == tuple(range(1349, 1400))


def test_season_month_uses_guild_time_zone():
    new_year_in_london = 1_893_456_000
    assert get_monthly_season(new_year_in_london, "Europe/London") == "2030-01"
    assert get_monthly_season(new_year_in_london, "America/New_York") == "2029-12"
