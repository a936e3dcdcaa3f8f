"""The cooldown of a member whose answers are no better than chance."""

import pytest

from engine.trivia.model.commands import Leave
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import start_game


def start_game_with_member():
    """Return a game in which seat 1 is absorbed by seat 0 and has answered no charge question."""
    game = start_game(3)
    game.play_duel(0, 1)
    return game


def collect_cooldowns(game, answers, delay=1):
    """Give `answers` as seat 1, each after any cooldown; return the cooldowns in seconds."""
    cooldowns = []
    for is_correct in answers:
        game.now = max(game.now, game.get_panel(1).cooldown_until or 0)
        game.answer_questions(1, is_correct, after=delay)
        cooldowns.append((game.get_panel(1).cooldown_until or game.now) - game.now)
    return cooldowns


@pytest.mark.parametrize("delay", [0.5, 2.25, 30])
def test_cooldown_member_at_chance_doubles_at_any_speed(delay):
    cooldowns = collect_cooldowns(start_game_with_member(), [False] * 9, delay)
    assert cooldowns == [0, 0, 0, 8, 16, 32, 64, 120, 120]


def test_answer_during_cooldown_is_rejected():
    game = start_game_with_member()
    game.answer_questions(1, right=False, times=4)
    until = game.now + 8
    game.now += 7.5
    details = game.assert_rejected(game.build_answer_command(1), ViolationCode.COOLING_DOWN)
    assert details == {"until": until}


def test_cooldown_lone_model_gets_none():
    assert not any(collect_cooldowns(start_game(), [False] * 20, 0.5))


def test_cooldown_member_half_correct_gets_none():
    assert not any(collect_cooldowns(start_game_with_member(), [True, False] * 10, 0.5))


def test_cooldown_member_just_above_chance_is_constant_after_each_miss():
    game, answers = start_game_with_member(), [True, False, True, False, True, False, False, False]
    collect_cooldowns(game, answers, 0.5)
    assert collect_cooldowns(game, answers * 3, 0.5) == [0, 8, 0, 8, 0, 8, 8, 8] * 3


def test_cooldown_survives_lucky_guess_but_not_sustained_accuracy():
    game = start_game_with_member()
    assert collect_cooldowns(game, [False] * 5 + [True, False])[-3:] == [16, 0, 32]
    assert collect_cooldowns(game, [True] * 8 + [False] * 7)[-4:] == [0, 8, 8, 16]


def test_cooldown_outlasts_autoplay():
    game = start_game_with_member()
    collect_cooldowns(game, [False] * 8)
    game.send_command(Leave(seat=1))
    question_number = game.get_panel(1).question_number
    game.advance_time(30)
    assert game.get_panel(1).question_number > question_number
    game.assert_rejected(game.build_answer_command(1), ViolationCode.COOLING_DOWN)


def test_cooldown_ends_when_leader_loses_last_member():
    game = start_game_with_member()
    game.answer_questions(0, right=False, times=5)
    assert game.get_panel(0).cooldown_until
    game.play_duel(2, 1)
    assert game.get_panel(0).cooldown_until is None


def test_contributions_are_visible_to_leader_and_host_only():
    game = start_game(3)
    game.answer_questions(1, times=3)
    game.play_duel(0, 1)
    game.answer_questions(1)
    game.answer_questions(1, right=False, times=2)
    assert game.get_view(0).list_contributions() == ((0, 0, 5, 0), (1, 0, 1, 2))
    assert game.get_view(1).list_contributions() == game.get_view().list_contributions() == ()
    assert len(game.get_view().list_contributions(is_host=True)) == 3
