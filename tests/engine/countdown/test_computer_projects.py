"""Behavior of computer projects and suggested plans."""

import pytest

from engine.countdown.computer import player
from engine.countdown.computer.planner import suggest_plan
from engine.countdown.model.commands import (
    Accept,
    HandOver,
    OfferDeal,
    OfferLicense,
    Revoke,
    StartResearch,
)
from engine.countdown.model.contracts import Terms
from engine.countdown.model.enums import (
    Action,
    ActionType,
    DealKind,
    Domain,
    Ending,
    MaterialDesign,
)
from engine.countdown.model.events import DealStruck, LicenseTaken, OfferDeclined
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.violations import ViolationCode
from engine.countdown.simulation.runner import (
    SimulationConfig,
    create_simulated_game,
    play_turns,
    simulate_game,
)
from engine.countdown.simulation.strategy_names import StrategyName
from engine.countdown.views.forecast import forecast_queue
from engine.countdown.views.view import create_view
from engine.game import RuleViolationError
from engine.strength import Strength
from tests.engine.countdown.command_generator import create_populated_game
from tests.engine.countdown.driver import filter_events, start_game
from tests.engine.countdown.test_properties import generate_commands, replace_hidden_state


@pytest.fixture
def rejected_commands(monkeypatch):
    """The computer's rejected commands, which turn resolution would otherwise ignore."""
    rejected, original_apply = [], player.apply_player_command

    def apply_and_record(state, command):
        try:
            return original_apply(state, command)
        except RuleViolationError as error:
            if not (
                isinstance(command, Accept) and error.reason is ViolationCode.OTHER_CANNOT_SETTLE
            ):
                rejected.append((command, error))
            raise

    monkeypatch.setattr(player, "apply_player_command", apply_and_record)
    return rejected


@pytest.mark.parametrize(
    "config",
    [
        SimulationConfig(projects=2, attributes=1),
        SimulationConfig(projects=2, strength=Strength.EASY),
        SimulationConfig(projects=20, attributes=1, doomsday=True),
        SimulationConfig(projects=20),
        SimulationConfig(doomsday=True, impediment=True, strength=Strength.HARD),
        SimulationConfig(attributes=3, impediment=True),
        SimulationConfig(all_vote_no=True),
    ],
)
def test_simulation_any_size_ends_without_rejected_commands(config, rejected_commands):
    assert simulate_game(config, seed=11).ending in (Ending.VICTORY, Ending.MIDNIGHT)
    assert rejected_commands == []


@pytest.mark.parametrize("seed", range(6))
def test_autoplay_after_random_commands_finishes_without_rejections(seed, rejected_commands):
    game = create_populated_game(seed)
    for command in generate_commands(game, seed):
        if game.board.turn > 4:
            break
        try:
            if hasattr(command, "seat"):
                player.apply_player_command(game.state, command)
            else:
                game.send_command(command)
        except RuleViolationError:
            rejected_commands.clear()
    for seat in game.board.projects:
        game.send_command(HandOver(seat=seat))
    while game.state.deadline:
        game.play_turns()
    assert game.board.ending in (Ending.VICTORY, Ending.MIDNIGHT)
    assert rejected_commands == []


def test_suggest_plan_ignores_rival_secrets_and_leaves_state_unchanged():
    state = create_simulated_game(SimulationConfig(), seed=3)
    for _ in play_turns(state, SimulationConfig()):
        if not state.is_over:
            seat, state_json = state.board.turn % 7 + 1, state.model_dump_json()
            plan = suggest_plan(create_view(state, seat))
            assert plan == suggest_plan(create_view(replace_hidden_state(state, seat), seat))
            assert state.model_dump_json() == state_json


def test_suggest_plan_followed_every_turn_beats_easy_computers_before_turn_40():
    config = SimulationConfig(strength=Strength.EASY, test_strategy=StrategyName.SUGGEST)
    games = [simulate_game(config, index, index) for index in range(len(Domain))]
    assert all(game.ending is Ending.VICTORY and game.turns < 40 for game in games)
    # One game per domain, against six rivals: a fair share is one win.
    assert sum(game.test_seat_win for game in games) >= 4


def test_suggest_plan_spy_order_stays_queued():
    game = start_game(tuning=BalanceConfig())
    for seat in (1, 2):
        game.set_ratings(5, seat=seat)
    game.send_command(suggest_plan(game.get_view()))
    game.play_turns(3)
    execution_counts = {
        result.action: result.execution_count for result in game.get_order_results()
    }
    assert execution_counts[Action(ActionType.SPY, target=2)] == 1


def start_game_against_computer():
    game = start_game()
    game.send_command(HandOver(seat=2))
    return game


def test_computer_vote_is_no_only_for_distant_leader():
    results = []
    for rating in (1, 6):
        game = start_game_against_computer()
        game.set_ratings(rating)
        game.send_command(StartResearch(seat=1, design=MaterialDesign("Ore", "", 1)))
        game.play_turns(3)
        results += [result for result in game.board.vote_results if result.proposal.creator == 1]
    assert [(result.yes, result.no) for result in results] == [((1, 2), ()), ((1,), (2,))]


@pytest.mark.parametrize(
    ("requested_amount", "expected_event"), [(1, DealStruck), (30, OfferDeclined)]
)
def test_computer_trade_response_depends_on_price(requested_amount, expected_event):
    game = start_game_against_computer()
    needed, surplus = game.add_material(2, stocks={1: 5}), game.add_material(2, stocks={2: 30})
    game.add_innovation([needed], creator=2)
    game.send_command(
        OfferDeal(
            seat=1, to=2, kind=DealKind.TRADE, give={needed: 3}, take={surplus: requested_amount}
        )
    )
    assert filter_events(game.play_turns(), expected_event)


def test_computer_license_with_high_fee_or_after_revocation_is_declined():
    game = start_game_against_computer()
    game.set_ratings(6, seat=2)
    innovation = game.add_innovation([game.add_material(3, known_by=[2])], level=3)

    def offer_and_play_turn(terms):
        game.get_project(2).levels.clear()
        game.send_command(OfferLicense(seat=1, innovation=innovation, terms=terms, to=2))
        return filter_events(game.play_turns(), LicenseTaken)

    assert not offer_and_play_turn(Terms({}, dict.fromkeys(range(9), 4)))
    [taken_event] = offer_and_play_turn(Terms({}, {8: 1}))
    game.send_command(Revoke(seat=1, license_id=taken_event.license_id))
    assert not offer_and_play_turn(Terms({}, {8: 1}))


def test_suggest_plan_routine_orders_stay_queued():
    game = start_game()
    game.set_ratings(4)
    game.add_innovation([game.add_material(3, known_by=[1])])
    game.send_command(suggest_plan(game.get_view()))
    game.play_turns(3)
    assert {ActionType.PRODUCE, ActionType.UTILIZE} <= {
        order.action.kind for order in game.get_private_state().queue
    }


@pytest.mark.parametrize(("domain", "attribute_count"), [(".com", 9), (".edu", 3), (".org", 1)])
def test_suggest_plan_every_order_receives_points(domain, attribute_count):
    game = start_game(domain, ratio=(1, 1), attribute_count=attribute_count)
    while game.board.turn < 16 and not game.state.is_over:
        game.send_command(suggest_plan(game.get_view()))
        for result in forecast_queue(game.get_view(), 1).report.order_results:
            assert result.allotted + result.inherited + result.banked_before, result
        game.play_turns()
