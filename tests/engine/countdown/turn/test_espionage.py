"""Spying, theft, sabotage and defense."""

import pytest

from engine.countdown.model.commands import StartResearch
from engine.countdown.model.enums import Action, ActionType, MaterialDesign
from engine.countdown.model.private_state import Shield
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.turn_report import ReportEntry, ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.countdown.turn.espionage import compute_success_probability
from tests.engine.countdown.driver import build_material_action, start_game

SPY = Action(ActionType.SPY, target=2)


@pytest.fixture
def game():
    game = start_game()
    game.set_ratings(5)
    return game


@pytest.mark.parametrize(("defense", "expected"), [(0, 0.9), (10, 0.5), (30, 0.25)])
def test_success_probability_compares_strength_with_defense(defense, expected):
    assert compute_success_probability(BalanceConfig(), 10, defense) == expected


def test_spy_success_reveals_private_state_without_notifying_target(game):
    material = game.add_material(stocks={2: 7})
    game.set_ratings(9, 1, seat=2)
    game.send_command(StartResearch(seat=2, design=MaterialDesign("Ghost", "", 9)))
    game.set_queue(SPY)
    game.play_turns()
    report = game.get_private_state().spy_reports[2]
    assert [(disclosure.design.name, disclosure.progress) for disclosure in report.research] == [
        ("Ghost", 17)
    ]
    assert (report.stocks, report.queue) == ({material: 7}, [(report.research[0].action, 100)])
    assert game.get_private_state(2).report.entries == []


def test_steal_takes_one_batch_per_turn_and_reports_only_loss(game):
    material, other_material = game.add_material(stocks={2: 7}), game.add_material(stocks={2: 7})
    game.set_queue(
        (build_material_action(ActionType.STEAL, material, 2), 50),
        (build_material_action(ActionType.STEAL, other_material, 2), 50),
    )
    game.play_turns()
    assert game.get_wait_reason(1) == ViolationCode.USE_LIMIT_REACHED
    assert game.get_private_state(2).report.entries == [
        ReportEntry(ReportEntryType.LOST_STOCK, {"material": material, "amount": 5})
    ]
    game.play_turns()
    assert (game.get_private_state(1).stocks, game.get_private_state(2).stocks) == (
        {material: 7},
        {other_material: 7},
    )


def test_sabotage_costs_last_production_step_and_stops_at_zero(game):
    material = game.add_material(3)
    game.get_project(2).production[material] = 2
    game.set_queue(build_material_action(ActionType.SABOTAGE, material, 2))
    spent = []
    for _ in range(3):
        game.play_turns()
        spent.append(game.get_order_results()[0].spent)
    assert (spent, game.get_project(2).production) == ([10, 5, 0], {material: 0})
    assert game.get_order_results()[0].violation.reason is ViolationCode.NOTHING_TO_SABOTAGE


def test_defense_sums_guard_and_shields_and_failure_names_attacker(game):
    game.set_queue(SPY)
    game.set_queue(Action(ActionType.GUARD), seat=2)
    game.get_private_state(2).shields.append(Shield(21, until=999))
    failure_count = 0
    for _ in range(100):
        game.play_turns()
        if game.list_entry_params(ReportEntryType.FAILED_TO_SPY):
            assert game.list_entry_params(ReportEntryType.CAUGHT_SPYING, 2) == [{"seat": 1}]
            failure_count += 1
    # Strength 10 against defense 9 + 21 fails with probability 0.75.
    assert 69 <= failure_count <= 85
