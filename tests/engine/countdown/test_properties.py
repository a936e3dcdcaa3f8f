"""Invariants that hold under random commands."""

from collections import Counter
from contextlib import suppress
from copy import deepcopy

import pytest

from engine.countdown.model.commands import Accept
from engine.countdown.model.enums import ESPIONAGE_ACTIONS, Domain, P
from engine.countdown.model.limits import MAX_QUEUE_LENGTH, MAX_STOCK
from engine.countdown.model.private_state import PrivateState
from engine.countdown.model.state import CountdownState
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.countdown.rules import apply_command
from engine.countdown.views.forecast import forecast_queue
from engine.countdown.views.view import create_view
from engine.game import RuleViolationError, Tick
from tests.engine.countdown.command_generator import (
    create_populated_game,
    generate_commands,
    list_seats_by_name,
    try_command,
)

parametrize_seeds = pytest.mark.parametrize("seed", range(4))


def sum_stocks(state):
    return sum(
        (Counter(private_state.stocks) for private_state in state.private_states.values()),
        Counter(),
    )


@parametrize_seeds
def test_commands_conserve_materials_and_rejections_change_nothing(seed):
    game, result_counts = create_populated_game(seed), Counter()
    for command in generate_commands(game, seed):
        state_json, initial_stocks = game.state.model_dump_json(), sum_stocks(game.state)
        result = try_command(game.state, command, game.now)
        result_counts[type(command), isinstance(result, list)] += 1
        if not isinstance(result, list):
            assert result[0] in ViolationCode
            assert game.state.model_dump_json() == state_json
        assert isinstance(command, Tick) or sum_stocks(game.state) == initial_stocks
        for seat, private_state in game.state.private_states.items():
            assert all(0 < stock <= MAX_STOCK for stock in private_state.stocks.values())
            assert all(1 <= rating <= P for rating in game.get_project(seat).ratings)
            assert min(private_state.progress) >= 0
            assert sum(order.share for order in private_state.queue) == (
                100 if private_state.queue else 0
            )
            assert len(private_state.queue) <= MAX_QUEUE_LENGTH
    assert result_counts[Accept, True] > 3
    assert result_counts[Accept, False] > 3


@parametrize_seeds
def test_turn_report_accounts_for_all_points_and_materials(seed):
    game = create_populated_game(seed)
    signs = {
        ReportEntryType.YIELDED: 1,
        ReportEntryType.REPRODUCED: 1,
        ReportEntryType.DECAYED: -1,
        ReportEntryType.MATERIALS_SPENT: -1,
    }
    for command in generate_commands(game, seed):
        expected = sum_stocks(game.state)
        try_command(game.state, command, game.now)
        if not isinstance(command, Tick):
            continue
        for private_state in game.state.private_states.values():
            order_results = private_state.report.order_results
            used_points = sum(
                order_result.spent + order_result.banked - order_result.banked_before
                for order_result in order_results
            )
            assert used_points + private_state.report.lost == private_state.report.points.total
            assert all(
                min(order_result.spent, order_result.banked, order_result.passed) >= 0
                for order_result in order_results
            )
            for order_result in order_results:
                if order_result.action.kind in ("produce", "procure"):
                    expected[order_result.action.material] += 5 * order_result.execution_count
            for kind, params, _ in private_state.report.entries:
                if kind in signs:
                    expected[params["material"]] += signs[kind] * params["amount"]
        expected.update(set(game.board.digest.introduced) & set(game.board.materials))
        assert sum_stocks(game.state) == +expected


@parametrize_seeds
def test_state_round_trip_does_not_change_results(seed):
    game = create_populated_game(seed)
    state_json = game.state.model_dump_json()
    for command in generate_commands(game, seed):
        loaded = CountdownState.model_validate_json(state_json)
        assert try_command(loaded, command, game.now) == try_command(game.state, command, game.now)
        state_json = loaded.model_dump_json()
        assert state_json == game.state.model_dump_json()


@parametrize_seeds
def test_join_order_does_not_change_results(seed):
    def play_in_order(join_order):
        game = create_populated_game(seed, join_order)
        for command in generate_commands(game, seed):
            with suppress(RuleViolationError):
                apply_command(game.state, command, game.now)
        projects = [
            (game.get_project(seat), game.get_private_state(seat))
            for seat in list_seats_by_name(game)
        ]
        return (
            [
                (
                    project.ratings,
                    project.production,
                    project.levels,
                    private_state.stocks,
                    private_state.progress,
                )
                for project, private_state in projects
            ],
            (game.board.attributes, game.board.list_invention_names()),
            (game.board.doomsday, game.board.impediment),
        )

    assert play_in_order("ABCDEFG") == play_in_order("GCEAFDB")


def replace_hidden_state(state, seat):
    """Return a copy of `state` in which everything hidden from `seat` is different."""
    other = CountdownState.model_validate_json(state.model_dump_json())
    other.seed += 1
    for rival, private_state in other.private_states.items():
        if rival != seat:
            is_public = other.board.projects[rival].domain is Domain.ORG
            visible_research = [
                research
                for research in private_state.research
                if is_public or research.divulged_to_all or seat in research.divulged_to
            ]
            other.private_states[rival] = PrivateState([1] * 9, research=visible_research)
    other.offers = [offer for offer in other.offers if seat in (offer.seat, offer.to)]
    other.loans = [loan for loan in other.loans if seat in (loan.lender, loan.borrower)]
    other.licenses = [
        active_license
        for active_license in other.licenses
        if seat in (active_license.licensor, active_license.licensee)
    ]
    other.license_offers = [
        offer
        for offer in other.license_offers
        if offer.to is None or seat in (offer.seat, offer.to)
    ]
    return other


@parametrize_seeds
def test_views_and_rejections_do_not_depend_on_hidden_state(seed):
    game = create_populated_game(seed)
    for command in generate_commands(game, seed):
        seat = getattr(command, "seat", None)
        other = replace_hidden_state(game.state, seat)
        assert create_view(other, seat) == create_view(game.state, seat)
        result = try_command(game.state, command, game.now)
        if seat and not isinstance(result, list):
            # That the other side cannot settle must be reported, and the report has no amounts.
            unavoidable = (ViolationCode.OTHER_CANNOT_SETTLE, {})
            assert result in (try_command(other, command, game.now), unavoidable)


@parametrize_seeds
def test_private_command_leaves_public_state_unchanged(seed):
    game = create_populated_game(seed)
    for command in generate_commands(game, seed):
        license_count, board_json = (
            len(game.state.licenses),
            game.state.model_dump_json(include={"board"}),
        )
        try_command(game.state, command, game.now)
        if not isinstance(command, Tick) and len(game.state.licenses) == license_count:
            assert game.state.model_dump_json(include={"board"}) == board_json


@parametrize_seeds
def test_forecast_of_next_turn_matches_actual_results(seed):
    game, comparison_count = create_populated_game(seed), 0
    for command in generate_commands(game, seed):
        if not isinstance(command, Tick):
            try_command(game.state, command, game.now)
            continue
        # Skip creditors, because a forecast assumes that their debtors can pay.
        creditors = {loan.lender for loan in game.state.loans}
        creditors |= {active_license.licensor for active_license in game.state.licenses}
        initial_state = deepcopy(game.state)
        expected = {
            seat: forecast_queue(game.get_view(seat), 2)
            for seat in game.state.private_states.keys() - creditors
        }
        assert game.state == initial_state
        apply_command(game.state, command, game.now)
        for seat, forecast in expected.items():
            assert forecast.report.order_results == game.get_order_results(seat)
            comparison_count += any(
                order_result.action.kind not in ESPIONAGE_ACTIONS
                for order_result in game.get_order_results(seat)
            )
    assert comparison_count > 15
