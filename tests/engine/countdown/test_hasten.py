"""The Hasten reward, and when computer projects use Hasten."""

import pytest

from engine.countdown.computer.advice import advise_votes
from engine.countdown.computer.doomsday import can_afford_hasten, estimate_clock_margin
from engine.countdown.computer.planner import suggest_plan
from engine.countdown.computer.standings_model import StandingsEstimate
from engine.countdown.mechanics.vetting import create_proposal
from engine.countdown.model.enums import ActionType, Effect, InnovationDesign, P, Vote
from engine.countdown.model.limits import MIDNIGHT_SECONDS
from engine.countdown.model.public_state import Snapshot
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.simulation.runner import SimulationConfig, simulate_game
from engine.countdown.views.forecast import forecast_queue
from tests.engine.countdown.driver import (
    DOOMSDAY,
    TUNING,
    build_develop_action,
    build_utilize_action,
    start_game,
)

LEADER_SEAT, LAST_SEAT = 1, 4
ONE_AHEAD, THREE_AHEAD = (7, 4, 4, 4), (7, 7, 7, 4)


def play_turn_with_innovation(effects, seconds, power=1, uses=1):
    game = start_game(doomsday=DOOMSDAY)
    game.set_ratings(P, 9, 9, 8, 9, 9, 9, 9, 9)
    game.board.doomsday.seconds = seconds
    game.set_queue(
        build_utilize_action(
            game.add_innovation([game.add_material(power, stocks={1: 50})], *effects, level=uses)
        )
    )
    game.play_turns()
    return game


@pytest.mark.parametrize(
    ("seconds", "power", "progress"), [(0, 1, 0), (10, 1, 15), (20, 1, 60), (10, 4, 15)]
)
def test_hasten_any_tier_adds_progress_to_lowest_attribute(seconds, power, progress):
    game = play_turn_with_innovation([Effect.HASTEN], seconds, power)
    assert game.get_private_state().progress == [0, 0, 0, progress, 0, 0, 0, 0, 0]


def test_hasten_reward_is_paid_only_for_use_that_advances_clock():
    game = play_turn_with_innovation([Effect.HASTEN, Effect.SHIELD], 10, uses=3)
    assert game.get_order_results()[0].execution_count == 3
    assert game.list_entry_params(ReportEntryType.BREAKTHROUGH) == [{"attribute": 3, "amount": 15}]
    assert not any(play_turn_with_innovation([Effect.DELAY], 10).get_private_state().progress)


def create_doomsday_scenario(ratings=ONE_AHEAD, seconds=40, is_late=True):
    """Return a four-project game and a material ID. If `is_late`, about six turns remain."""
    game = start_game(*[".com"] * len(ratings), doomsday=DOOMSDAY)
    for seat, rating in enumerate(ratings, 1):
        game.set_ratings(rating, seat=seat)
    scores = dict.fromkeys(game.board.projects, 510 if is_late else 666)
    game.board.history = [Snapshot(0, scores, 0, None)]
    game.board.doomsday.seconds = seconds
    assert round(StandingsEstimate(game.board).turns_left) == (6 if is_late else 12)
    return game, game.add_material(known_by=game.board.projects)


def get_suggested_orders(game, seat):
    return suggest_plan(game.get_view(seat)).orders


@pytest.mark.parametrize(
    ("seat", "scenario", "expected"),
    [
        (LAST_SEAT, {}, True),
        (LEADER_SEAT, {}, False),
        (LEADER_SEAT, {"seconds": 20}, True),
        (LAST_SEAT, {"is_late": False}, False),
        (LAST_SEAT, {"seconds": 3}, False),
    ],
    ids=["cannot win", "needs the time", "has time enough", "may yet win", "pays too little"],
)
def test_planner_uses_hasten_only_if_profitable_and_safe(seat, scenario, expected):
    game, material = create_doomsday_scenario(**scenario)
    innovation = game.add_innovation([material], Effect.HASTEN, creator=seat)
    assert (
        build_utilize_action(innovation)
        in [order.action for order in get_suggested_orders(game, seat)]
    ) is expected


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [({}, True), ({"ratings": THREE_AHEAD}, False), ({"seconds": 8}, False)],
    ids=["pays", "would lose the vote", "would not repay its research"],
)
def test_planner_invents_hasten_only_if_it_would_pass_and_pay_back(scenario, expected):
    game, _ = create_doomsday_scenario(**scenario)
    designs = [order.design for order in get_suggested_orders(game, LAST_SEAT)]
    effects = [design.effects for design in designs if isinstance(design, InnovationDesign)]
    assert ((Effect.HASTEN,) in effects) is expected


@pytest.mark.parametrize(
    ("scenario", "expected_votes"),
    [
        ({}, [Vote.NO, Vote.YES]),
        ({"seconds": 20}, [Vote.YES, Vote.YES]),
        ({"is_late": False}, [Vote.NO, Vote.NO]),
    ],
)
def test_hasten_vote_is_no_if_voter_may_need_time(scenario, expected_votes):
    game, material = create_doomsday_scenario(**scenario)
    proposal_id = create_proposal(
        game.state.get_project_context(LAST_SEAT),
        InnovationDesign("F", "", (material,), (Effect.HASTEN,)),
    )
    game.board.turn = game.board.proposals[proposal_id].closes
    actual_votes = [
        advise_votes(game.get_view(seat))[proposal_id].vote for seat in (LEADER_SEAT, 3)
    ]
    assert actual_votes == expected_votes


@pytest.mark.parametrize(
    ("clock_per_p", "clock_per_first_p", "last_safe_second"), [(1, 0, 32), (2, 0, 25), (2, 1, 23)]
)
def test_leader_affords_hasten_only_while_margin_covers_remaining_turns(
    clock_per_p, clock_per_first_p, last_safe_second
):
    game, _ = create_doomsday_scenario()
    board, standings = game.board, StandingsEstimate(game.board)
    board.tuning = TUNING.model_copy(
        update={"clock_per_p": clock_per_p, "clock_per_first_p": clock_per_first_p}
    )
    for seconds in range(MIDNIGHT_SECONDS):
        board.doomsday.seconds = seconds
        assert can_afford_hasten(board, standings, LEADER_SEAT) is (seconds <= last_safe_second)
        assert can_afford_hasten(board, standings, LAST_SEAT)


def test_forecast_hasten_reward_stops_growing_at_midnight():
    tuning = TUNING.model_copy(update={"hasten_reward_percent": 1, "step_price": 72})
    game = start_game(doomsday=DOOMSDAY, attribute_count=1, tuning=tuning)
    game.set_ratings(9)
    game.board.doomsday.seconds = MIDNIGHT_SECONDS - 1
    innovation = game.add_innovation([game.add_material(stocks={1: 99})], Effect.HASTEN)
    game.set_queue((build_utilize_action(innovation), 50), (build_develop_action(), 50))
    # P costs 720, and a turn brings 7 from Develop and at most 36 from the Hasten.
    assert forecast_queue(game.get_view()).orders[1].finish_turn == 17


def test_clock_margin_includes_hasten_of_losing_project():
    game, material = create_doomsday_scenario()
    standings = StandingsEstimate(game.board)
    initial_margin = estimate_clock_margin(game.board, standings)
    game.add_innovation([material], Effect.HASTEN, creator=LAST_SEAT)
    assert estimate_clock_margin(game.board, standings) == pytest.approx(
        initial_margin - standings.turns_left
    )


def test_suggest_plan_hasten_order_executes_once():
    game, material = create_doomsday_scenario()
    game.add_innovation([material], Effect.BREAKTHROUGH, Effect.HASTEN, creator=LAST_SEAT)
    utilize_orders = [
        order
        for order in get_suggested_orders(game, LAST_SEAT)
        if order.action.kind is ActionType.UTILIZE
    ]
    assert [order.times for order in utilize_orders] == [1]


def test_simulation_uses_hasten_in_only_some_games():
    games = [simulate_game(SimulationConfig(doomsday=True), seed) for seed in range(12)]
    assert {Effect.HASTEN in game.usage_counts for game in games} == {True, False}
