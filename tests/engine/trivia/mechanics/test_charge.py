"""Charge questions and the bar."""

from engine.trivia.model.commands import Answer
from engine.trivia.model.events import Answered, BarDrained, BarFilled
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import OPTIONS, filter_events, start_game


def test_new_game_each_seat_leads_itself_and_needs_five_charge():
    board = start_game(4).get_view().get_board()
    assert [collective[:4] for collective in board.collectives] == [
        (seat, (seat,), 0, 5) for seat in range(4)
    ]


def test_answer_changes_charge_by_one_and_never_below_zero():
    game, charges = start_game(), []
    for is_correct in (False, True, True, False, False, False, True):
        game.answer_questions(0, is_correct)
        charges.append(game.get_charge(0)[0])
    assert charges == [0, 1, 2, 1, 0, 0, 1]
    assert game.get_charge(1) == (0, 5)


def test_collective_shares_one_bar_of_five_per_model():
    game = start_game(3)
    game.play_duel(0, 1)
    game.answer_questions(0, times=2)
    game.answer_questions(1, times=3)
    game.answer_questions(1, right=False)
    assert game.get_charge(0) == game.get_charge(1) == (4, 10)


def test_surplus_charge_keeps_bar_full_after_wrong_answer():
    game = start_game()
    assert filter_events(game.answer_questions(0, times=6), BarFilled) == [BarFilled(leader=0)]
    assert not filter_events(game.answer_questions(0, right=False), BarDrained)
    assert game.get_panel(0).can_attack
    assert filter_events(game.answer_questions(0, right=False), BarDrained) == [
        BarDrained(leader=0)
    ]
    assert not game.get_panel(0).can_attack


def test_wrong_answer_shows_correct_option_and_emits_event():
    game = start_game()
    question, command = game.get_panel(0).question, game.build_answer_command(0, right=False)
    picked = question.options[command.option]
    assert game.send_command(command) == [
        Answered(
            seat=0,
            question=question.id,
            category=question.category,
            right=False,
            pick=OPTIONS.index(picked),
            by_computer=False,
        )
    ]
    assert game.get_panel(0).last_result == (question.id, question.text, False, picked, "right", "")


def test_charge_question_does_not_expire():
    game = start_game()
    before = game.get_panel(0)
    game.advance_time(1000)
    assert game.get_panel(0) == before


def test_answer_duplicate_invalid_or_for_other_seat_is_rejected():
    game = start_game(1, 1)
    command = game.build_answer_command(0)
    game.send_command(command)
    game.assert_rejected(command, ViolationCode.STALE)
    game.assert_rejected(Answer(seat=0, question_number=3, option=0), ViolationCode.STALE)
    game.assert_rejected(Answer(seat=0, question_number=2, option=4), ViolationCode.NO_SUCH_OPTION)
    game.assert_rejected(Answer(seat=0, question_number=2, option=-1), ViolationCode.NO_SUCH_OPTION)
    game.assert_rejected(Answer(seat=9, question_number=1, option=0), ViolationCode.NO_SUCH_SEAT)
    game.assert_rejected(Answer(seat=1, question_number=1, option=0), ViolationCode.SEAT_LOST)
