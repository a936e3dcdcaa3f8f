"""Attacks, stakes and absorption."""

import pytest

from engine.trivia.model.commands import Answer, Attack, Suggest
from engine.trivia.model.events import Absorbed, BarFilled, DuelEnded, Ended
from engine.trivia.model.state import EndReason
from engine.trivia.model.tuning import compute_duel_length
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import filter_events, start_game

YOU, AYSE, SAM, KEMAL = range(4)


def play_rulebook_example():
    """Play the rulebook's example up to its third question; return (game, duel ID)."""
    game = start_game(4)
    game.play_duel(AYSE, SAM)
    assert game.get_charge(AYSE) == (0, 10)
    game.answer_questions(YOU, times=5)
    assert game.get_panel(YOU).can_attack
    targets = {
        target.seat: (target.length, target.stake) for target in game.get_view(YOU).list_targets()
    }
    assert targets == {AYSE: (4, 2), SAM: (3, 1), KEMAL: (3, 1)}

    duel = game.open_duel(YOU, SAM)
    game.play_round(duel, True, False)
    assert get_score(game, duel) == (1, 0, None)
    game.play_round(duel, True, True)
    assert get_score(game, duel) == (1, 0, None)
    return game, duel


def get_score(game, duel):
    arena = game.get_arena(duel)
    return arena.attacker.points, arena.defender.points, arena.winner


def test_rulebook_example_attacker_absorbs_target():
    game, duel = play_rulebook_example()
    game.play_round(duel, False, False)
    assert get_score(game, duel) == (1, 0, YOU)
    assert (game.get_members(YOU), game.get_charge(YOU)) == ((YOU, SAM), (0, 10))
    assert (game.get_members(AYSE), game.get_charge(AYSE)) == ((AYSE,), (0, 5))


def test_rulebook_example_with_tie_defender_wins():
    game, duel = play_rulebook_example()
    game.play_round(duel, False, True)
    assert get_score(game, duel) == (1, 1, SAM)
    assert (game.get_members(YOU), game.get_charge(YOU)) == ((YOU,), (0, 5))
    assert game.get_members(AYSE) == (AYSE, SAM)


def test_attack_requires_full_bar_and_spends_all_charge():
    game = start_game()
    game.answer_questions(0, times=4)
    details = game.assert_rejected(Attack(seat=0, target=1), ViolationCode.NOT_ENOUGH_CHARGE)
    assert details == game.get_view(0).find_attack_violation().details == {"need": 5, "have": 4}
    game.answer_questions(0, times=4)
    game.send_command(Attack(seat=0, target=1))
    assert game.get_charge(0) == (0, 5)


def test_attack_by_member_or_on_own_collective_is_rejected():
    game = start_game(3)
    game.play_duel(0, 1)
    game.fill_bar(1)
    assert not game.get_panel(1).can_attack
    assert game.assert_rejected(Attack(seat=1, target=2), ViolationCode.NOT_LEADER) == {"leader": 0}
    game.assert_rejected(Attack(seat=0, target=1), ViolationCode.OWN_COLLECTIVE)
    game.assert_rejected(Attack(seat=0, target=0), ViolationCode.OWN_COLLECTIVE)
    game.assert_rejected(Attack(seat=0, target=7), ViolationCode.NO_SUCH_TARGET)


@pytest.mark.parametrize(("stake", "expected_length"), [(1, 3), (2, 4), (6, 8), (7, 9), (8, 9)])
def test_duel_length_grows_with_stake_up_to_nine(stake, expected_length):
    assert compute_duel_length(stake) == expected_length


def test_absorb_member_keeps_charge_of_both_collectives():
    game = start_game(5)
    game.play_duel(0, 1)
    game.play_duel(2, 3)
    game.answer_questions(2, times=7)
    duel = game.open_duel(0, 3)
    game.answer_questions(1, times=2)
    game.play_round(duel, True, False)
    events = game.play_round(duel, True, False)
    assert events[-2:] == [Absorbed(seats=(3,), leader=0, former_leader=2), BarFilled(leader=2)]
    assert (game.get_charge(0), game.get_charge(2)) == ((2, 15), (7, 5))


def test_absorb_leader_transfers_members_but_not_charge():
    game = start_game(4)
    game.play_duel(0, 1)
    game.answer_questions(0, times=7)
    game.play_duel(2, 0)
    assert (game.get_members(2), game.get_charge(2)) == ((0, 1, 2), (0, 15))


def test_defender_win_absorbs_nothing_and_keeps_charge():
    game = start_game()
    game.answer_questions(1, times=3)
    events = game.play_duel(0, 1, win=False)
    assert filter_events(events, DuelEnded)[0].winner == 1
    assert not filter_events(events, Absorbed)
    assert (game.get_members(1), game.get_charge(1)) == ((1,), (3, 5))


def test_duelist_gets_no_charge_question_until_duel_ends():
    game = start_game(3)
    pending_question = game.get_panel(1).question
    duel = game.open_duel(0, 1)
    assert game.get_panel(1).question is None
    assert game.assert_rejected(
        Answer(seat=1, question_number=1, option=0), ViolationCode.IN_DUEL
    ) == {"duel": duel}
    game.answer_questions(2)
    game.play_round(duel, True, False)
    game.play_round(duel, True, False)
    assert game.get_panel(1).question == pending_question


def test_last_collective_wins_and_summary_lists_awards():
    game = start_game(3)
    game.answer_questions(0, right=False)
    game.play_duel(0, 1)
    game.answer_questions(2, times=6)
    duel = game.open_duel(0, 2)
    game.send_command(game.build_duel_command(1, duel, kind=Suggest))
    game.play_round(duel, True, False)
    assert game.play_round(duel, True, False)[-1] == Ended(reason=EndReason.WON, winners=(0, 1, 2))

    summary = game.get_view().find_summary()
    assert (summary.winners, summary.founder, summary.seconds) == ((0, 1, 2), 0, 27)
    assert summary.best_accuracy == ((0,), 19, 20)
    assert summary.most_duels_won == ((0,), 2, 2)
    assert summary.best_suggester == ((1,), 1, 1)
    assert summary.timeline == (
        (0, {0: 0, 1: 1, 2: 2}),
        (6, {0: 0, 1: 0, 2: 2}),
        (27, {0: 0, 1: 0, 2: 0}),
    )
