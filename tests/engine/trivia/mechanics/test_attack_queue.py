"""Attacks that wait for a busy side."""

import pytest

from engine.trivia.model.commands import Attack, CancelAttack, Pause, Ready, Resume
from engine.trivia.model.events import AttackLapsed, AttackQueued, DuelStarted
from engine.trivia.model.state import LapseReason
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import filter_events, start_game


def queue_attack(game, seat, target):
    game.fill_bar(seat)
    events = game.send_command(Attack(seat=seat, target=target))
    assert events == [AttackQueued(leader=seat, target=target)]


def finish_duel(game, duel, attacker_wins=False):
    events = []
    while game.get_arena(duel).winner is None:
        events += game.play_round(duel, attacker_wins, not attacker_wins)
    return events


def list_started_duels(events):
    return [(event.attacker, event.defender) for event in filter_events(events, DuelStarted)]


def start_game_with_queued_attack():
    """Return (game, duel ID), where 0 is dueling 1, and 2 has queued an attack on 1."""
    game = start_game(5)
    duel = game.open_duel(0, 1)
    queue_attack(game, 2, 1)
    return game, duel


def test_queued_attack_starts_after_reveal_and_spends_charge_only_then():
    game, duel = start_game_with_queued_attack()
    assert [target.seat for target in game.get_view(2).list_targets() if target.is_busy] == [0, 1]
    finish_duel(game, duel)
    assert (game.advance_time(2), game.get_charge(2)) == ([], (5, 5))
    assert list_started_duels(game.advance_time(1)) == [(2, 1)]
    assert game.get_panel(2).collective[2:] == (0, 5, 2, None)


def test_queued_attacks_start_in_order_despite_duplicate_and_later_attack():
    game, duel = start_game_with_queued_attack()
    queue_attack(game, 3, 1)
    assert game.send_command(Attack(seat=2, target=1)) == []
    finish_duel(game, duel)
    queue_attack(game, 4, 1)
    for attacker in (2, 3, 4):
        assert list_started_duels(game.advance_time(3)) == [(attacker, 1)]
        duel = game.get_panel(1).duel
        for seat in (attacker, 1):
            game.send_command(Ready(seat=seat, duel=duel))
        finish_duel(game, duel)


def test_queued_attack_with_drained_bar_waits_without_blocking_others():
    game, duel = start_game_with_queued_attack()
    game.answer_questions(2, right=False, after=0)
    finish_duel(game, duel)
    assert not game.advance_time(10)
    game.play_duel(3, 1, win=False)
    game.answer_questions(2)
    assert list_started_duels(game.advance_time(3)) == [(2, 1)]


def test_cancel_attack_keeps_charge():
    game, duel = start_game_with_queued_attack()
    game.send_command(CancelAttack(seat=2))
    game.assert_rejected(CancelAttack(seat=2), ViolationCode.NO_QUEUED_ATTACK)
    finish_duel(game, duel)
    assert (game.advance_time(10), game.get_charge(2)) == ([], (5, 5))


def test_attack_on_free_target_replaces_queued_attack():
    game, _ = start_game_with_queued_attack()
    assert list_started_duels(game.send_command(Attack(seat=2, target=3))) == [(2, 3)]
    assert game.get_panel(2).collective.queued_target is None
    assert len(game.get_view().get_board().duels) == 2


def test_attack_while_own_member_defends_is_queued():
    game = start_game(4)
    game.play_duel(0, 1)
    duel = game.open_duel(2, 1)
    queue_attack(game, 0, 3)
    finish_duel(game, duel)
    assert list_started_duels(game.advance_time(3)) == [(0, 3)]


@pytest.mark.parametrize(
    ("absorber", "reason"), [(0, LapseReason.SAME_COLLECTIVE), (3, LapseReason.LEADER_ABSORBED)]
)
def test_queued_attack_of_absorbed_leader_lapses_with_reason(absorber, reason):
    game = start_game(5)
    game.fill_bar(2)
    duel = game.open_duel(absorber, 2)
    queue_attack(game, 2, 0)
    assert finish_duel(game, duel, True)[-1] == AttackLapsed(leader=2, target=0, reason=reason)
    assert game.get_panel(2).lapsed_attack == (0, reason)
    game.answer_questions(2)
    assert game.get_panel(2).lapsed_attack is None


def test_queued_attack_uses_stake_at_its_start():
    game = start_game(4)
    duel = game.open_duel(0, 1)
    queue_attack(game, 2, 0)
    finish_duel(game, duel, True)
    assert filter_events(game.advance_time(3), DuelStarted)[0].stake == 2


def test_queued_attack_waits_through_pause_and_restart():
    game, duel = start_game_with_queued_attack()
    finish_duel(game, duel)
    game.send_command(Pause(reason="test"))
    assert not game.advance_time(60)
    game.send_command(Resume())
    assert not list_started_duels(game.simulate_restart(60))
    assert list_started_duels(game.advance_time(3)) == [(2, 1)]
