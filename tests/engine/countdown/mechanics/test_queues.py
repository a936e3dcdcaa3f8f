"""Attributes, action points and queues (§3, §4)."""

import pytest

from engine.countdown.mechanics.ratings import compute_action_points
from engine.countdown.model import commands
from engine.countdown.model.commands import AddOrder, OrderSpec
from engine.countdown.model.enums import Action, ActionType, Ending, MaterialDesign, P
from engine.countdown.model.events import Ended
from engine.countdown.model.public_state import Modifier
from engine.countdown.model.turn_report import OrderStatus
from engine.countdown.model.violations import ViolationCode
from tests.engine.countdown.driver import (
    build_develop_action,
    build_material_action,
    filter_events,
    start_game,
)

GUARD = Action(ActionType.GUARD)


def get_shares(game):
    return [order.share for order in game.get_private_state().queue]


@pytest.mark.parametrize(
    ("ratings", "expected_points"), [((1, 1), 9), ((9, 4), 20), ((P, 4), 42), ((P, P, P), 144)]
)
def test_action_points_equal_rating_sum_times_p_count_plus_one(ratings, expected_points):
    game = start_game()
    game.set_ratings(*ratings)
    assert compute_action_points(game.board, game.get_project()).total == expected_points


def test_allocation_rounds_down_and_last_order_gets_remainder():
    game = start_game()
    game.set_queue(
        (build_develop_action(0), 50), (build_develop_action(1), 40), (build_develop_action(2), 10)
    )
    game.play_turns()
    assert game.get_private_state().progress[:3] == [4, 3, 2]


def test_orders_persist_and_surplus_progress_carries_over():
    game = start_game()
    game.set_queue(build_develop_action())
    game.play_turns(2)
    assert (game.get_project().ratings[0], game.get_private_state().progress[0]) == (2, 18 - 14)
    assert game.get_private_state(2).report.lost == 9
    assert game.get_project(2).ratings == [1] * 9


def test_step_price_rises_50_percent_per_permanent_p():
    game = start_game()
    game.set_ratings(P, 1)
    game.set_queue(build_develop_action(1))
    game.play_turns()
    assert (game.get_project().ratings[1], game.get_private_state().progress[1]) == (2, 36 - 21)


@pytest.mark.parametrize(
    ("index", "expected_shares"), [(0, [80, 20]), (1, [50, 50]), (2, [50, 50])]
)
def test_invalid_order_share_goes_to_next_or_last_order(index, expected_shares):
    game = start_game()
    game.set_queue(
        (build_develop_action(0), 50), (build_develop_action(1), 30), (build_develop_action(2), 20)
    )
    game.get_project().ratings[index] = P
    game.play_turns()
    invalid_result = game.get_order_results()[index]
    assert (invalid_result.status, invalid_result.violation.reason) == (
        OrderStatus.INVALID,
        ViolationCode.ALREADY_POST_HUMAN,
    )
    assert get_shares(game) == expected_shares
    assert sum(result.allotted for result in game.get_order_results()) == 36


def test_order_banks_points_until_price_is_covered():
    game = start_game()
    material = game.add_material(3, known_by=[1])
    game.set_queue(build_material_action(ActionType.PRODUCE, material))
    game.play_turns()
    assert (game.get_private_state().queue[0].banked, game.get_private_state().stocks) == (9, {})
    game.send_command(AddOrder(seat=1, action=GUARD, share=1))
    game.play_turns()
    assert (game.get_private_state().queue[0].banked, game.get_private_state().stocks) == (
        9 + 8 - 11,
        {material: 5},
    )


def test_finished_order_passes_points_and_share_to_next():
    game = start_game()
    material = game.add_material(1, known_by=[1])
    game.set_queue(
        (build_material_action(ActionType.PRODUCE, material), 90, 1), (build_develop_action(), 10)
    )
    game.play_turns()
    assert [
        (result.spent, result.passed, result.inherited) for result in game.get_order_results()
    ] == [
        (7, 1, 0),
        (2, 0, 1),
    ]
    assert get_shares(game) == [100]


def test_queue_edits_keep_share_total_at_100():
    game = start_game()
    for attribute in range(3):
        game.send_command(AddOrder(seat=1, action=build_develop_action(attribute)))
    assert get_shares(game) == [34, 33, 33]
    game.send_command(commands.SetShare(seat=1, action=build_develop_action(1), share=100))
    assert get_shares(game) == [1, 98, 1]
    game.send_command(commands.SetShares(seat=1, shares=[60, 20, 20]))
    game.send_command(commands.MoveOrder(seat=1, action=build_develop_action(2), position=0))
    game.send_command(commands.RemoveOrder(seat=1, action=build_develop_action(1)))
    game.send_command(commands.SetTimes(seat=1, action=build_develop_action(0), times=2))
    assert [
        (order.action.attribute, order.share, order.times)
        for order in game.get_private_state().queue
    ] == [
        (2, 25, None),
        (0, 75, 2),
    ]


def test_queue_edit_invalid_is_rejected():
    game = start_game()
    game.set_queue(*[(build_develop_action(attribute), 10) for attribute in range(9)], (GUARD, 10))
    game.assert_rejected(
        AddOrder(seat=1, action=Action(ActionType.SPY, target=2)),
        ViolationCode.QUEUE_FULL,
        limit=10,
    )
    game.assert_rejected(AddOrder(seat=1, action=GUARD), ViolationCode.ALREADY_QUEUED)
    game.assert_rejected(
        commands.SetShares(seat=1, shares=[9] * 10), ViolationCode.SHARES_NOT_100, total=90
    )
    game.assert_rejected(commands.SetShares(seat=1, shares=[100]), ViolationCode.QUEUE_CHANGED)
    game.assert_rejected(
        commands.SetShares(seat=1, shares=[0, 20] + [10] * 8), ViolationCode.OUT_OF_RANGE
    )
    game.assert_rejected(commands.RemoveOrder(seat=2, action=GUARD), ViolationCode.NOT_QUEUED)
    game.assert_order_rejected(build_develop_action(9), ViolationCode.NO_SUCH_ATTRIBUTE)
    game.assert_order_rejected(Action(ActionType.DEVELOP), ViolationCode.MALFORMED_ACTION)
    game.assert_order_rejected(Action(ActionType.GUARD, target=2), ViolationCode.MALFORMED_ACTION)
    game.assert_order_rejected(Action(ActionType.SPY, target=1), ViolationCode.NO_SUCH_RIVAL)
    game.assert_order_rejected(
        Action(ActionType.RESEARCH_MATERIAL, draft=7), ViolationCode.NO_SUCH_RESEARCH
    )
    game.assert_order_rejected(Action(ActionType.STABILIZE), ViolationCode.NO_DOOMSDAY_CLOCK)
    game.assert_order_rejected(Action(ActionType.OVERCOME), ViolationCode.NO_IMPEDIMENT)


def test_unqueued_research_keeps_progress_until_abandoned():
    game = start_game()
    game.set_ratings(9, 1)
    game.send_command(
        commands.SetQueue(seat=1, orders=[OrderSpec(GUARD, 100, None, MaterialDesign("A", "", 9))])
    )
    action = game.get_private_state().queue[0].action
    game.play_turns()
    game.set_queue(build_develop_action())
    game.play_turns()
    game.set_queue(action)
    game.play_turns()
    assert game.get_private_state().research[0].progress == 17 + 17
    game.send_command(commands.AbandonResearch(seat=1, action=action))
    assert (game.get_private_state().research, game.get_private_state().queue) == ([], [])


def test_projects_finishing_in_same_turn_share_victory():
    game = start_game(".com", ".com", ".com", attribute_count=1)
    for seat in (1, 2):
        game.set_ratings(9, seat=seat)
        game.get_private_state(seat).progress[0] = 69
        game.set_queue(build_develop_action(), seat=seat)
    assert filter_events(game.play_turns(), Ended) == [
        Ended(ending=Ending.VICTORY, winners=(1, 2), turn=1)
    ]
    game.assert_rejected(AddOrder(seat=3, action=GUARD), ViolationCode.WRONG_PHASE)


def test_temporary_p_multiplies_points_but_does_not_win():
    game = start_game(attribute_count=1)
    game.set_ratings(9)
    game.get_project().modifiers.append(Modifier(0, 1, until=5))
    game.play_turns()
    assert game.get_private_state().report.points.total == 20
    assert not game.state.is_over
    assert not game.board.is_post_human
