"""The `simulate countdown` command and its exploit strategies."""

import json
from itertools import islice

import pytest
from typer.testing import CliRunner

import bot.cli.commands.simulate_countdown  # noqa: F401 - registers the command
from bot.cli.app import app
from engine.countdown.computer.advice import advise_votes
from engine.countdown.computer.player import play_computer_seats
from engine.countdown.computer.strategy import STRATEGIES
from engine.countdown.mechanics.vetting import create_proposal
from engine.countdown.model.commands import Accept
from engine.countdown.model.enums import (
    ESPIONAGE_ACTIONS,
    ActionType,
    Control,
    Effect,
    MaterialDesign,
    P,
    Vote,
)
from engine.countdown.model.events import DealStruck, LicenseRevoked, LicenseTaken
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.simulation.exploit_strategies import (
    create_colluding_negotiator,
    get_strategy_override,
)
from engine.countdown.simulation.runner import SimulationConfig, create_simulated_game, play_turns
from engine.countdown.simulation.strategy_names import StrategyName
from engine.strength import Strength
from tests.engine.countdown.driver import EngineDriver, filter_events, start_game


def run_simulate_command(*arguments):
    return CliRunner().invoke(app, ["simulate", "countdown", *arguments])


def load_statistics(*arguments):
    return json.loads(run_simulate_command("--json", *arguments).stdout)


def test_statistics_are_consistent_and_deterministic():
    result = load_statistics("--games", "3", "--seed", "5")
    assert (result["games"], result["finished"]) == (3, 3)
    assert 28 <= result["median_turns"] <= 40
    assert list(result["win_rate_by_domain"]) == [
        ".com",
        ".org",
        ".mil",
        ".edu",
        ".gov",
        ".net",
        ".x",
    ]
    assert sum(result["win_rate_by_domain"].values()) == pytest.approx(1, abs=0.01)
    assert 0 < result["median_proposals"] <= 40
    assert 0.5 < result["proposal_pass_rate"] < 1
    assert 0.2 < result["half_time_leader_progress"] < 0.6
    assert result == load_statistics("--games", "3", "--seed", "5")


@pytest.mark.parametrize("flags", [["--collude"], *(["--odd", plan] for plan in StrategyName)])
def test_each_test_strategy_finishes_game(flags):
    result = load_statistics("--games", "1", "--projects", "3", *flags)
    assert result["finished"] == 1
    assert ("pair_win_rate" if "--collude" in flags else "odd_win_rate") in result


def test_first_seat_domain_rotates_and_all_domains_are_present():
    games = [
        create_simulated_game(SimulationConfig(), seed=index, game_index=index).board.projects
        for index in range(7)
    ]
    assert len({projects[1].domain for projects in games}) == 7
    assert all(len({project.domain for project in projects.values()}) == 7 for projects in games)


def test_cli_prints_text_summary_and_rejects_invalid_project_count():
    summary = run_simulate_command("--games", "1", "--projects", "2").stdout
    assert "1 of 1 games finished." in summary.splitlines()
    rejected = run_simulate_command("--projects", "21")
    assert rejected.exit_code == 2
    assert "equal to 20" in rejected.output


def measure_maximum(config, measure):
    """Return the maximum of `measure(state, events)` over the turns of one game."""
    state = create_simulated_game(config, seed=0)
    return max(measure(state, events) for events in play_turns(state, config))


def test_hoard_strategy_accumulates_stock():
    assert (
        measure_maximum(
            SimulationConfig(test_strategy=StrategyName.HOARD),
            lambda state, _: max([0, *state.private_states[1].stocks.values()]),
        )
        >= 40
    )


def count_boosted_attributes(state, _):
    modifiers = state.board.projects[1].modifiers
    return len({modifier.attribute for modifier in modifiers if modifier.amount > 0})


def play_turn_with_strategy(game, strategy_name):
    """Let `strategy_name` play seat 1 for one turn, in which the other seats do nothing."""
    override = get_strategy_override(strategy_name, Strength.HARD)
    play_computer_seats(game.state, {1: override.strategy})
    game.play_turns()


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        (StrategyName.AMPLIFY, [2]),
        (StrategyName.BOOST, [0, 1, 2]),
        (StrategyName.RUSH, []),
        (StrategyName.BROAD, []),
    ],
)
def test_strategy_with_usable_boost_boosts_expected_attributes(strategy, expected):
    game = start_game()
    game.set_ratings(9, 9, 9, 4, 4, 4, 4, 4, 4)
    game.add_innovation([game.add_material(stocks={1: 50})], Effect.BOOST, level=5)
    play_turn_with_strategy(game, strategy)
    assert sorted(modifier.attribute for modifier in game.get_project().modifiers) == expected


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("strategy", "minimum_count"), [(StrategyName.AMPLIFY, 1), (StrategyName.BOOST, 3)]
)
def test_boosting_strategy_unopposed_invents_boost_and_doubles_points(
    strategy, minimum_count, seed
):
    game = start_game(seed=seed, tuning=BalanceConfig())
    game.add_material(4, known_by=[1])  # The lowest power that gives a Boost of tier 2 alone.
    boosted_counts = []
    while not game.get_project().post_human_count:
        play_turn_with_strategy(game, strategy)
        if game.get_private_state().report.points.multiplier == 2:
            boosted_counts.append(count_boosted_attributes(game.state, None))
    assert len(boosted_counts) >= 3
    assert max(boosted_counts) >= minimum_count


def test_revoke_strategy_sells_permanent_license_and_revokes_it_without_refund():
    game = start_game()
    game.set_ratings(5, seat=2)
    game.add_innovation([game.add_material()])
    strategy, negotiator = get_strategy_override(StrategyName.REVOKE, Strength.HARD)
    play_computer_seats(game.state, {1: strategy}, {1: negotiator})
    [offer] = game.state.license_offers
    assert offer.terms.turns is None
    game.send_command(Accept(seat=2, offer=offer.id))
    events = play_computer_seats(game.state, {1: strategy}, {1: negotiator})
    assert [(event.to, event.refund) for event in filter_events(events, LicenseRevoked)] == [(2, 0)]


def test_colluding_helper_transfers_every_rating_above_3_and_votes_yes():
    game = start_game()
    game.set_ratings(8)
    game.set_ratings(6, 5, 4, 3, 2, seat=2)
    game.add_innovation([game.add_material()], Effect.SHIELD)
    proposal = create_proposal(game.state.get_project_context(1), MaterialDesign("Gel", "", 1))
    game.board.proposals[proposal].closes = game.board.turn
    assert advise_votes(game.get_view(2))[proposal].vote is Vote.NO
    play_computer_seats(
        game.state,
        dict.fromkeys((1, 2), STRATEGIES[Strength.MEDIUM]),
        dict.fromkeys((1, 2), create_colluding_negotiator(beneficiary=1, helper=2)),
    )
    assert game.get_project(2).ratings[:5] == [3, 3, 3, 3, 2]
    assert game.get_private_state().progress[:4] == [7 * (4 + 5 + 6), 7 * (4 + 5), 7 * 4, 0]
    assert game.get_private_state(2).votes[proposal] is Vote.YES


@pytest.mark.parametrize("colluding", [True, False])
def test_simulation_helper_score_drops_5_percent_only_when_colluding(colluding):
    config = SimulationConfig(colluding=colluding)
    state = create_simulated_game(config, seed=0)
    game = EngineDriver()
    game.state = state
    game.set_ratings(6, seat=1)
    game.set_ratings(6, seat=2)
    game.add_innovation([game.add_material()], Effect.SHIELD)
    # The helper accepts the license in the turn of its offer, or in the next.
    scores = [state.board.history[-1].scores[2] for _ in islice(play_turns(state, config), 2)]
    initial_score = 1000 * (6 - 1) // (P - 1)
    assert (initial_score - min(scores) >= 50) is colluding


@pytest.mark.parametrize("strategy", [StrategyName.NO_DEALS, StrategyName.MEDIUM])
def test_no_deals_strategy_is_party_to_no_deal(strategy):
    def count_deals(_, events):
        return sum(
            isinstance(event, DealStruck | LicenseTaken) and 1 in (event.seat, event.to)
            for event in events
        )

    has_deals = measure_maximum(SimulationConfig(test_strategy=strategy), count_deals) > 0
    assert has_deals == (strategy is StrategyName.MEDIUM)


@pytest.mark.parametrize("strategy", [StrategyName.NO_ESPIONAGE, StrategyName.MEDIUM])
def test_no_espionage_strategy_orders_no_espionage_or_guard(strategy):
    def count_orders(state, _):
        results = state.private_states[1].report.order_results
        return sum(
            result.action.kind in {*ESPIONAGE_ACTIONS, ActionType.GUARD} for result in results
        )

    has_orders = measure_maximum(SimulationConfig(test_strategy=strategy), count_orders) > 0
    assert has_orders == (strategy is StrategyName.MEDIUM)


def test_holiday_strategy_is_replaced_after_three_turns_and_returns():
    config = SimulationConfig(test_strategy=StrategyName.HOLIDAY)
    state = create_simulated_game(config, seed=0)
    project_turns = [
        state.board.turn
        for _ in play_turns(state, config)
        if state.board.projects[1].control is Control.ABSENT
    ]
    project = state.board.projects[1]
    assert project_turns == [15, 16, 17, 18, 19]
    assert (project.unattended_turns, project.computer_turns) == (3, 4)


@pytest.mark.parametrize(("strategy", "expected"), [("quitter", (1, 0)), ("suggest", (0, 1))])
def test_only_quitter_is_replaced_and_unrated(strategy, expected):
    result = load_statistics("--games", "2", "--projects", "3", "--odd", strategy)
    assert (result["odd_replaced_rate"], result["odd_rated_rate"]) == expected


def test_rush_and_broad_styles_never_boost_and_differ_in_first_permanent_p():
    lowest_ratings = {}
    for strategy in (StrategyName.RUSH, StrategyName.BROAD):
        config = SimulationConfig(test_strategy=strategy)
        state = create_simulated_game(config, seed=0)
        for events in play_turns(state, config):
            assert not count_boosted_attributes(state, events)
            if P in (ratings := state.board.projects[1].ratings):
                lowest_ratings.setdefault(strategy, min(ratings))
    assert lowest_ratings["rush"] <= 5 < lowest_ratings["broad"]
