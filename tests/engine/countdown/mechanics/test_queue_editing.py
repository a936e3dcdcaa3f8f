"""Undo, retargeting, the lowest attribute, and orders that wait for a material's vote."""

from copy import deepcopy

import pytest

from engine.countdown.computer.advice import advise_votes
from engine.countdown.computer.planner import suggest_plan
from engine.countdown.model import commands
from engine.countdown.model.enums import (
    LOWEST_ATTRIBUTE,
    Action,
    ActionType,
    Effect,
    InnovationDesign,
    MaterialDesign,
    P,
)
from engine.countdown.model.limits import MAX_UNDO_STEPS
from engine.countdown.model.turn_report import OrderStatus, ReportEntryType
from engine.countdown.model.violations import ViolationCode
from tests.engine.countdown.command_generator import (
    create_populated_game,
    generate_commands,
    try_command,
)
from tests.engine.countdown.driver import (
    IMPEDIMENT,
    build_develop_action,
    build_material_action,
    build_utilize_action,
    start_game,
)

DEVELOP_LOWEST = build_develop_action(LOWEST_ATTRIBUTE)


def build_undo_command(game, seat=1):
    return commands.UndoEdit(seat=seat, edit=game.get_private_state(seat).edits[-1].id)


def propose_material(game):
    """Have seat 1 research a material in one turn, and return the proposal's ID."""
    game.set_ratings(3)
    game.send_command(commands.StartResearch(seat=1, design=MaterialDesign("Ore", "", 1)))
    game.play_turns()
    return game.board.proposals_made


def queue_waiting_orders(game, material):
    game.set_queue(build_develop_action())
    produce = build_material_action(ActionType.PRODUCE, material)
    game.send_command(commands.AddOrder(seat=1, action=produce))
    design = InnovationDesign("Drill", "", (material,), (Effect.BREAKTHROUGH,))
    game.send_command(commands.StartResearch(seat=1, design=design))


@pytest.mark.parametrize("seed", range(3))
def test_undo_after_any_edit_restores_orders_banked_points_and_research(seed):
    game, undo_count = create_populated_game(seed), 0
    for command in generate_commands(game, seed):
        if not (private_state := game.state.private_states.get(getattr(command, "seat", None))):
            try_command(game.state, command, game.now)
            continue
        queue, research = deepcopy((private_state.queue, private_state.research))
        edit_count = private_state.edit_count
        try_command(game.state, command, game.now)
        if private_state.edit_count > edit_count:
            state = deepcopy(game.state)
            assert try_command(state, build_undo_command(game, command.seat), game.now) == []
            restored = state.private_states[command.seat]
            assert restored.queue == queue
            assert sorted(restored.research, key=repr) == sorted(research, key=repr)
            undo_count += 1
    assert undo_count > 20


def test_undo_of_stale_edit_or_earlier_turn_is_rejected():
    game = start_game()
    game.set_queue(build_develop_action(0))
    first_undo = build_undo_command(game)
    game.set_queue(build_develop_action(1))
    game.assert_rejected(first_undo, ViolationCode.CANNOT_UNDO)
    second_undo = build_undo_command(game)
    game.send_command(second_undo)
    game.assert_rejected(second_undo, ViolationCode.CANNOT_UNDO)
    game.play_turns()
    game.assert_rejected(first_undo, ViolationCode.CANNOT_UNDO)


def test_undo_history_is_capped_and_ignores_edits_without_effect():
    game = start_game()
    for _ in range(2):
        game.set_queue(build_develop_action())
    assert len(game.get_private_state().edits) == 1
    for index in range(2 * MAX_UNDO_STEPS):
        game.set_queue(build_develop_action(index % 2))
    assert len(game.get_private_state().edits) == MAX_UNDO_STEPS


def test_erasure_removes_abandoned_design_from_undo_history():
    game = start_game()
    game.send_command(commands.StartResearch(seat=1, design=MaterialDesign("Hushium", "", 1)))
    action = game.get_private_state().queue[0].action
    game.send_command(commands.AbandonResearch(seat=1, action=action))
    assert "Hushium" in game.state.model_dump_json()
    game.send_command(commands.EraseText(seat=1))
    assert "Hushium" not in game.state.model_dump_json()


def test_retarget_keeps_index_share_repeats_and_banked_points():
    game = start_game()
    first, second = (
        build_material_action(ActionType.PROCURE, game.add_material(9)) for _ in range(2)
    )
    game.set_queue((first, 70, 2), (build_develop_action(), 30))
    game.play_turns()
    game.send_command(commands.RetargetOrder(seat=1, action=first, new_action=second))
    order = game.get_private_state().queue[0]
    assert (order.action, order.share, order.times, order.banked) == (second, 70, 2, 6)
    command = commands.RetargetOrder(seat=1, action=second, new_action=Action(ActionType.GUARD))
    game.assert_rejected(command, ViolationCode.MALFORMED_ACTION)


def test_develop_lowest_moves_between_attributes_until_victory():
    game = start_game(attribute_count=3)
    game.set_ratings(9, 4, 5)
    game.set_queue(DEVELOP_LOWEST)
    game.play_turns(2)
    assert game.get_project().ratings == [9, 5, 5]
    while not game.board.winners:
        game.play_turns()
        ratings = game.get_project().ratings
        assert abs(ratings[1] - ratings[2]) <= 1
    assert game.get_project().ratings == [P] * 3


def test_develop_lowest_under_impediment_pays_every_step_then_waits():
    game = start_game(attribute_count=3, impediment=IMPEDIMENT)
    game.set_ratings(9)
    game.set_queue(DEVELOP_LOWEST)
    game.play_turns(7)
    assert sum(game.get_private_state().progress) == 7 * 27
    game.play_turns()
    assert game.get_private_state().progress == [70] * 3
    assert game.get_wait_reason() == ViolationCode.IMPEDED


def test_utilize_on_lowest_resolves_attribute_for_each_use():
    game = start_game(attribute_count=3)
    material = game.add_material(stocks={1: 50})
    game.set_ratings(5, 1, 1)
    game.set_queue(build_utilize_action(game.add_innovation([material], level=2), LOWEST_ATTRIBUTE))
    game.play_turns()
    assert game.get_project().ratings == [5, 2, 2]
    disrupt = build_utilize_action(
        game.add_innovation([material], Effect.DISRUPT), LOWEST_ATTRIBUTE, 2
    )
    game.assert_order_rejected(disrupt, ViolationCode.NO_SUCH_ATTRIBUTE)


def test_waiting_orders_pass_points_on_and_run_after_vote_passes():
    game = start_game(".org", ".com")
    queue_waiting_orders(game, propose_material(game))
    assert suggest_plan(game.get_view()).orders
    assert suggest_plan(game.get_view(2)).orders
    assert advise_votes(game.get_view(2))
    for _ in range(2):
        game.play_turns()
        assert [game.get_wait_reason(index) for index in (0, 1)] == [
            ViolationCode.AWAITING_VOTE
        ] * 2
        report = game.get_private_state().report
        assert report.order_results[2].spent == report.points.total
    game.play_turns()
    assert game.get_order_results()[0].execution_count
    assert game.get_order_results()[1].status is OrderStatus.FINISHED


def test_waiting_orders_and_research_are_removed_after_vote_fails():
    game = start_game()
    queue_waiting_orders(game, material := propose_material(game))
    game.set_queue(build_material_action(ActionType.RESEARCH_MATERIAL, material), seat=2)
    game.cast_votes(material, no=[2])
    game.play_turns(2)
    assert [(order.action, order.share) for order in game.get_private_state().queue] == [
        (build_develop_action(), 100)
    ]
    assert game.get_private_state(2).queue == []
    for seat in (1, 2):
        assert game.get_private_state(seat).research == []
        assert game.list_entry_params(ReportEntryType.AWAITED_REJECTED, seat) == [
            {"material": material}
        ]


def test_rival_cannot_produce_or_steal_proposed_material():
    game = start_game()
    material = propose_material(game)
    game.assert_order_rejected(
        build_material_action(ActionType.PRODUCE, material),
        ViolationCode.MATERIAL_NOT_KNOWN,
        seat=2,
    )
    game.assert_order_rejected(
        build_material_action(ActionType.STEAL, material, 1), ViolationCode.NO_SUCH_MATERIAL, seat=2
    )
