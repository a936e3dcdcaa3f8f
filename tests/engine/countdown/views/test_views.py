"""Forecasts, action options and results."""

from engine.countdown.model.commands import AddOrder, StartResearch
from engine.countdown.model.enums import ActionType, MaterialDesign
from engine.countdown.model.violations import ViolationCode
from engine.countdown.rules import apply_command
from engine.countdown.simulation.runner import SimulationConfig, create_simulated_game, play_turns
from engine.countdown.views.action_options import (
    find_new_design_violation,
    list_action_options,
    list_action_type_summaries,
)
from engine.countdown.views.forecast import forecast_queue
from engine.countdown.views.results import MilestoneType, compute_standings, list_milestones
from engine.countdown.views.view import get_pending_actions
from engine.game import RuleViolationError
from tests.engine.countdown.command_generator import create_populated_game
from tests.engine.countdown.driver import build_develop_action, build_utilize_action, start_game


def test_forecast_predicts_completion_turn_of_each_order():
    game = start_game()
    game.set_ratings(4, 1)
    blocked_action = build_utilize_action(game.add_innovation([game.add_material()]), 2)
    game.set_queue((blocked_action, 50), (build_develop_action(1), 50))
    game.send_command(StartResearch(seat=1, design=MaterialDesign("Ore", "", 4), share=50))
    blocked, developing, research = forecast_queue(game.get_view()).orders
    assert (blocked.first_done_turn, blocked.result.violation.reason) == (
        None,
        ViolationCode.SHORT_OF_MATERIAL,
    )
    assert (
        developing.result.allotted,
        developing.result.inherited,
        developing.first_done_turn,
    ) == (3, 3, 3)
    game.play_turns(research.finish_turn - 1)
    assert not game.board.proposals
    game.play_turns()
    assert game.board.proposals


def test_action_type_summaries_for_new_project_give_price_or_violation():
    view = start_game().get_view()
    results = {
        summary.kind: summary.violation.reason if summary.violation else summary.min_price
        for summary in list_action_type_summaries(view)
    }
    assert (
        results.items()
        >= {
            ActionType.DEVELOP: 14,
            ActionType.RESEARCH_MATERIAL: None,
            ActionType.RESEARCH_INNOVATION: ViolationCode.NO_SUCH_MATERIAL,
            ActionType.PRODUCE: ViolationCode.NO_SUCH_MATERIAL,
            ActionType.UTILIZE: ViolationCode.NO_SUCH_INNOVATION,
            ActionType.SPY: 10,
            ActionType.STABILIZE: ViolationCode.NO_DOOMSDAY_CLOCK,
        }.items()
    )
    assert find_new_design_violation(view, ActionType.RESEARCH_MATERIAL) is None
    assert get_pending_actions(view).empty_queue
    assert not get_pending_actions(start_game().get_view(None))


def test_action_options_match_queue_validation():
    game = create_populated_game(1)
    for seat in game.board.projects:
        game.set_queue(build_develop_action(), seat=seat)
        for summary in list_action_type_summaries(game.get_view(seat)):
            options = list_action_options(game.get_view(seat), summary.kind)
            prices = [option.price for option in options if not option.violation]
            assert summary.min_price == min(prices, default=None)
            for option in options:
                queue, reason = game.get_private_state(seat).queue, None
                try:
                    apply_command(game.state, AddOrder(seat=seat, action=option.action), game.now)
                except RuleViolationError as error:
                    reason = error.reason
                assert reason == (option.violation and option.violation.reason)
                game.get_private_state(seat).queue, game.get_private_state(seat).research = (
                    queue,
                    [],
                )


def test_list_action_options_filters_by_field():
    view = create_populated_game(0).get_view()
    assert [
        option.action.material for option in list_action_options(view, ActionType.STEAL, target=3)
    ] == [1, 2, 3]
    assert list_action_options(view, ActionType.STEAL, target=1) == []


def test_finished_game_has_standings_history_and_milestones():
    state = create_simulated_game(SimulationConfig(projects=3, attributes=4), seed=1)
    turn_count = len(list(play_turns(state, SimulationConfig())))
    board, standings = state.board, compute_standings(state.board)
    assert (standings[0].rank, standings[0].score, standings[0].won, standings[0].turns) == (
        1,
        1000,
        True,
        turn_count,
    )
    assert [snapshot.turn for snapshot in board.history] == list(range(turn_count + 1))
    milestones = list_milestones(board)
    assert {MilestoneType.FIRST_MATERIAL, MilestoneType.TOOK_LEAD, MilestoneType.FIRST_P} < {
        milestone.kind for milestone in milestones
    }
    assert milestones[-1][:3] == (turn_count, MilestoneType.WON, board.winners[-1])
