"""Scores, the ranking, latecomers and the upgrade of stored games."""

import json

from engine.game import Stop
from engine.trivia.mechanics.ranking import rank_seats
from engine.trivia.model.commands import HandOver, Leave, Suggest, TakeSeat
from engine.trivia.model.events import SeatTaken
from engine.trivia.model.state import Control, TriviaState
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import EngineDriver, start_game


def get_score(game, seat):
    return game.get_view(seat).get_score().score


def test_score_is_correct_minus_wrong_and_rank_is_shared():
    game = start_game(4)
    game.answer_questions(0, times=3)
    game.answer_questions(0, right=False)
    game.answer_questions(1, right=False)
    scores = [game.get_view(seat).get_score() for seat in range(4)]
    assert scores == [(2, 1, 4), (-1, 4, 4), (0, 2, 4), (0, 2, 4)]


def test_score_adds_duel_bonuses_and_only_correct_suggestions():
    game = start_game(3)
    game.play_duel(0, 1)
    assert (get_score(game, 0), get_score(game, 1)) == (5 + 2 * (1 + 2) + 3, -2)
    duel = game.open_duel(0, 2)
    for is_correct in (True, False):
        game.send_command(game.build_duel_command(1, duel, is_correct, Suggest))
        game.play_round(duel, True, True)
        game.advance_time(3)
        assert get_score(game, 1) == -1


def test_score_counts_unanswered_duel_question_as_wrong():
    game = start_game()
    game.open_duel(0, 1)
    game.advance_time(20)
    assert (get_score(game, 0), get_score(game, 1)) == (4, -1)


def test_score_excludes_autoplay():
    game = start_game(3)
    game.send_command(Leave(seat=1))
    game.advance_time(400)
    assert any(game.state.history and seat.leader == 1 for seat in game.state.seats[::2])
    assert get_score(game, 1) == 0


def test_rank_seats_won_game_lists_founder_then_scores():
    game = start_game(3)
    game.answer_questions(2, times=60)
    game.play_duel(0, 1)
    game.play_duel(0, 2)
    expected = ((0, 1, 33, 3), (2, 2, 58, 0), (1, 3, -2, 0))
    assert rank_seats(game.state) == game.get_view().find_summary().ranking == expected


def test_rank_seats_stopped_game_orders_by_models_then_score():
    game = start_game(5)
    game.answer_questions(1, times=40)
    game.play_duel(0, 1)
    game.answer_questions(2, right=False)
    game.answer_questions(2)
    game.answer_questions(4, times=30)
    game.send_command(Stop())
    ranks = [(standing.seat, standing.rank) for standing in rank_seats(game.state)]
    assert ranks == [(0, 1), (4, 2), (3, 3), (2, 3), (1, 5)]


def test_take_seat_keeps_collective_and_restarts_score():
    game = start_game(2, 1)
    game.advance_time(40)
    assert game.state.get_seat(2).answers[1]
    collective = game.get_panel(2).collective
    assert game.send_command(TakeSeat(language="tr"))[0] == SeatTaken(seat=2)
    panel = game.get_panel(2)
    assert (panel.control, panel.collective, panel.last_result) == (
        Control.PERSON,
        collective,
        None,
    )
    assert (game.state.get_seat(2).answers, get_score(game, 2)) == ((0, 0), 0)
    assert game.state.get_seat(2).language == "tr"
    assert not game.get_view().get_board().has_open_seat


def test_take_seat_without_permanent_computer_is_rejected():
    EngineDriver(1, 1).assert_rejected(TakeSeat(), ViolationCode.NOT_BEGUN)
    game = start_game(2, 1)
    game.send_command(Leave(seat=1))
    game.assert_rejected(TakeSeat(seat=1), ViolationCode.NO_OPEN_SEAT)
    game.send_command(TakeSeat(seat=2))
    game.assert_rejected(TakeSeat(), ViolationCode.NO_OPEN_SEAT)


def test_take_seat_prefers_lone_model_then_member_then_leader():
    game = start_game(4)
    game.play_duel(0, 1)
    for seat in range(3):
        game.send_command(HandOver(seat=seat))
    assert [game.send_command(TakeSeat())[0].seat for _ in range(3)] == [2, 1, 0]


def test_upgrade_version_1_state_restores_duel_scores():
    game = start_game(3)
    game.play_duel(0, 1, win=False)
    game.play_duel(0, 1)
    game.play_round(game.open_duel(2, 0), False, True)
    document = json.loads(game.state.model_dump_json())
    for seat in document["seats"]:
        del seat["duels"], seat["duel_points"]
        seat["hasty"] = 2
    assert TriviaState.from_stored(json.dumps(document), 1).seats == game.state.seats
