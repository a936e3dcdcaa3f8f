"""Lobby commands and phase checks."""

import pytest

from engine.game import ErasePlayer, Stop
from engine.strength import Strength
from engine.trivia.model.commands import (
    AddComputer,
    Answer,
    Begin,
    Join,
    Leave,
    RemoveComputer,
    SetQuestionFilter,
)
from engine.trivia.model.compact_question import QuestionBatch
from engine.trivia.model.events import Began, Ended, Joined, Left
from engine.trivia.model.question import Difficulty, QuestionFilter
from engine.trivia.model.question_pool import get_requested_counts
from engine.trivia.model.state import Control, EndReason
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import START_TIME, EngineDriver, build_questions, start_game

BEGIN = Begin(batch=QuestionBatch(selected=build_questions("q", 30)))


def test_join_after_leave_gets_new_seat_number():
    game = EngineDriver(2)
    assert game.send_command(Leave(seat=1)) == [Left(seat=1)]
    assert game.send_command(Join()) == [Joined(seat=2, computer=False)]
    assert game.send_command(BEGIN)[0] == Began(seats=(0, 2))


def test_join_with_eight_seats_is_rejected():
    game = EngineDriver(4, 4)
    assert game.assert_rejected(Join(), ViolationCode.GAME_FULL) == {"limit": 8}
    game.assert_rejected(AddComputer(), ViolationCode.GAME_FULL)


def test_begin_requires_two_seats_and_one_person():
    assert EngineDriver(1).assert_rejected(BEGIN, ViolationCode.TOO_FEW_SEATS) == {
        "need": 2,
        "have": 1,
    }
    EngineDriver(0, 3).assert_rejected(BEGIN, ViolationCode.NO_PERSON)
    assert EngineDriver(0, 3).get_view().find_start_violation().reason is ViolationCode.NO_PERSON
    assert EngineDriver(1, 1).get_view().find_start_violation() is None


def test_remove_computer_removes_latest_and_never_a_person():
    game = EngineDriver(1, 1)
    game.send_command(AddComputer(strength=Strength.HARD))
    assert game.get_view().list_players()[2][:3] == (2, Control.COMPUTER, Strength.HARD)
    game.assert_rejected(RemoveComputer(seat=0), ViolationCode.NO_COMPUTER)
    assert game.send_command(RemoveComputer()) == [Left(seat=2)]
    assert game.send_command(RemoveComputer(seat=1)) == [Left(seat=1)]
    game.assert_rejected(RemoveComputer(), ViolationCode.NO_COMPUTER)


def test_erase_player_in_lobby_frees_seat():
    game = EngineDriver(2)
    assert game.send_command(ErasePlayer(seat=0)) == [Left(seat=0)]
    assert game.send_command(ErasePlayer(seat=0)) == []


def test_set_question_filter_determines_difficulty():
    game = EngineDriver()
    game.send_command(SetQuestionFilter(selection=QuestionFilter(difficulty=Difficulty.HARD)))
    assert game.begin_game().get_panel(0).question.difficulty is Difficulty.HARD


def test_lobby_expires_after_fifteen_minutes():
    game = EngineDriver()
    assert game.get_view().lobby_expires_at == START_TIME + 900
    assert game.advance_time(899) == []
    assert game.advance_time(1) == [Ended(reason=EndReason.LAPSED)]
    assert game.get_view().find_summary().timeline == ()


def test_command_in_wrong_phase_is_rejected():
    EngineDriver().assert_rejected(
        Answer(seat=0, question_number=0, option=0), ViolationCode.NOT_BEGUN
    )
    game = start_game()
    game.assert_rejected(Join(), ViolationCode.ALREADY_BEGUN)
    game.assert_rejected(BEGIN, ViolationCode.ALREADY_BEGUN)
    assert game.send_command(Stop()) == [Ended(reason=EndReason.STOPPED)]
    assert game.state.is_over
    assert game.state.deadline is None
    game.assert_rejected(Answer(seat=0, question_number=1, option=0), ViolationCode.GAME_OVER)


@pytest.mark.parametrize("difficulty", [None, *Difficulty])
def test_requested_counts_always_include_easy_questions(difficulty):
    counts = get_requested_counts(QuestionFilter(difficulty=difficulty))
    assert sum(counts.values()) == 600
    assert counts[Difficulty.EASY] >= 200
