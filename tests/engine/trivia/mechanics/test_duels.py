"""Duel rounds, timers and swarm suggestions."""

import pytest

from engine.trivia.model.commands import Commit, Ready, Suggest
from engine.trivia.model.events import Answered, Committed, SuggestionGraded
from engine.trivia.model.state import DuelPhase
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import filter_events, start_game


def test_duel_both_ready_opens_same_question_for_both():
    game = start_game(3)
    duel = game.attack_seat(0, 1)
    game.send_command(Ready(seat=0, duel=duel))
    assert game.send_command(Ready(seat=0, duel=duel)) == []
    game.assert_rejected(Ready(seat=2, duel=duel), ViolationCode.NOT_DUELIST)
    game.assert_rejected(Commit(seat=0, duel=duel, round=0, option=0), ViolationCode.STALE)
    assert game.get_arena(duel).question is None
    game.send_command(Ready(seat=1, duel=duel))
    assert game.get_arena(duel, 0).question == game.get_arena(duel, 1).question
    assert len(game.get_arena(duel).question.options) == 4


def test_duel_timers_advance_phases_and_timeout_counts_as_wrong():
    game = start_game(duel_time=30)
    duel = game.attack_seat(0, 1)
    assert game.advance_time(19) == []
    game.advance_time(1)
    command = game.build_duel_command(0, duel)
    game.send_command(command)
    assert game.advance_time(29) == []
    graded = filter_events(game.advance_time(1), Answered)
    assert [(event.right, event.pick, event.duel) for event in graded] == [
        (True, 0, duel),
        (False, None, duel),
    ]
    arena = game.get_arena(duel)
    assert (arena.phase, arena.question_number, arena.attacker.points) == (DuelPhase.REVEAL, 1, 1)
    assert (arena.correct_option, arena.attacker.pick, arena.defender.pick) == (
        command.option,
    ) * 2 + (None,)
    assert game.advance_time(2) == []
    game.advance_time(1)
    assert (game.get_arena(duel).phase, game.get_arena(duel).question_number) == (
        DuelPhase.QUESTION,
        2,
    )
    game.assert_rejected(command, ViolationCode.STALE)


def test_commit_is_final_and_hidden_from_others():
    game = start_game(3)
    duel = game.open_duel(0, 1)
    command = game.build_duel_command(0, duel, right=False)
    assert game.send_command(command) == [Committed(duel=duel, seat=0)]
    game.assert_rejected(game.build_duel_command(0, duel), ViolationCode.ALREADY_COMMITTED)
    game.assert_rejected(game.build_duel_command(2, duel), ViolationCode.NOT_DUELIST)
    assert game.get_arena(duel, 0).own_side.pick == command.option
    for viewer in (1, 2, None):
        arena = game.get_arena(duel, viewer)
        assert (arena.attacker.committed, arena.attacker.pick, arena.correct_option) == (
            True,
            None,
            None,
        )


@pytest.mark.parametrize(
    ("rounds", "winner"),
    [("AA", 0), ("DD", 1), ("D=", 1), ("=D", 1), ("===", 1), ("AD=", 1), ("DAA", 0), ("==A", 0)],
)
def test_duel_ends_once_decided_and_defender_wins_tie(rounds, winner):
    game = start_game(3)
    duel = game.open_duel(0, 1)
    for result in rounds:
        assert game.get_arena(duel).winner is None
        game.play_round(duel, result != "D", result != "A")
    assert game.get_arena(duel).winner == winner
    assert game.get_view().get_board().duels == ()
    assert game.get_view().get_board().recent_results[-1].winner == winner


def test_finished_duel_still_has_arena_view():
    game = start_game(3)
    duel = game.open_duel(0, 1)
    game.play_round(duel, True, False)
    game.advance_time(3)
    question, command = game.get_arena(duel).question, game.build_duel_command(0, duel)
    game.send_command(command)
    game.advance_time(20)
    for _ in range(11):
        game.play_duel(2, 0, win=False)
    arena = game.get_arena(duel)
    assert (arena.phase, arena.question, arena.question_number) == (DuelPhase.OVER, question, 2)
    assert (arena.attacker.pick, arena.defender.pick) == (command.option, None)
    assert game.get_arena(99) is None
    game.assert_rejected(Ready(seat=0, duel=duel), ViolationCode.STALE)


@pytest.fixture
def swarm_game():
    """A game in which seat 0 leads 1 and 2, seat 3 leads 4, and seat 5 is alone."""
    game = start_game(6)
    for leader, member in ((0, 1), (0, 2), (3, 4)):
        game.play_duel(leader, member)
    return game


def test_suggestion_counts_are_visible_only_to_own_leader(swarm_game):
    duel = swarm_game.open_duel(0, 3)
    assert swarm_game.get_panel(4).leader_duel == duel
    for seat, option in ((1, 0), (2, 3), (1, 3), (4, 1)):
        swarm_game.send_command(Suggest(seat=seat, duel=duel, round=1, option=option))
    assert swarm_game.get_arena(duel, 0).suggestion_counts == (0, 0, 0, 2)
    assert swarm_game.get_arena(duel, 3).suggestion_counts == (0, 1, 0, 0)
    assert [swarm_game.get_arena(duel, seat).suggestion_counts for seat in (1, 4, 5, None)] == [
        None
    ] * 4
    assert [swarm_game.get_arena(duel, seat).suggestion for seat in (1, 4, 5)] == [3, 1, None]


def test_suggestions_close_on_leader_commit_and_cost_no_charge(swarm_game):
    duel = swarm_game.open_duel(0, 3)
    swarm_game.answer_questions(1)
    swarm_game.send_command(swarm_game.build_duel_command(1, duel, right=False, kind=Suggest))
    swarm_game.send_command(swarm_game.build_duel_command(0, duel))
    swarm_game.assert_rejected(
        swarm_game.build_duel_command(1, duel, kind=Suggest), ViolationCode.LEADER_COMMITTED
    )
    swarm_game.send_command(swarm_game.build_duel_command(4, duel, kind=Suggest))
    graded = filter_events(
        swarm_game.send_command(swarm_game.build_duel_command(3, duel, right=False)),
        SuggestionGraded,
    )
    assert [(event.seat, event.right) for event in graded] == [(1, False), (4, True)]
    assert (swarm_game.get_charge(0), swarm_game.get_charge(3)) == ((1, 15), (0, 10))
    assert swarm_game.get_arena(duel).attacker.points == 1
    swarm_game.advance_time(3)
    assert swarm_game.get_arena(duel, 0).suggestion_counts == (0, 0, 0, 0)


def test_suggest_for_attacked_member_is_rejected(swarm_game):
    duel = swarm_game.open_duel(5, 1)
    for seat in (0, 1, 2, 4, 5):
        swarm_game.assert_rejected(
            swarm_game.build_duel_command(seat, duel, kind=Suggest), ViolationCode.NOT_IN_SWARM
        )
        assert not swarm_game.get_arena(duel, seat).can_suggest
    assert swarm_game.get_panel(2).leader_duel is None
