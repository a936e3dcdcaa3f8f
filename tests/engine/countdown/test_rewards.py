"""Rewards, step prices, the score and the limit on temporary Ps."""

import json
from itertools import accumulate

import pytest

from engine.countdown.mechanics.ratings import (
    compute_base_step_price,
    compute_current_ratings,
    compute_rating_value,
    compute_step_price,
)
from engine.countdown.model.commands import Accept, OfferLicense
from engine.countdown.model.contracts import Terms
from engine.countdown.model.enums import Action, ActionType, P
from engine.countdown.model.public_state import Modifier
from engine.countdown.model.state import CountdownState
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.turn_report import ReportEntryType
from tests.engine.countdown.driver import (
    DOOMSDAY,
    TUNING,
    build_develop_action,
    build_utilize_action,
    start_game,
)


def start_tuned_game(project_count=2, doomsday=None, **tuning):
    tuning = TUNING.model_copy(update=tuning)
    return start_game(*[".com"] * project_count, tuning=tuning, doomsday=doomsday)


def list_amounts(game, kind, seat):
    return [params["amount"] for params in game.list_entry_params(kind, seat)]


def test_record_reward_goes_to_all_who_first_reach_a_rating():
    game = start_tuned_game(3, record_reward_percent=50)
    game.set_ratings(1, 1, 2, seat=3)
    for seat, attribute in ((1, 0), (2, 0)):
        game.set_queue(build_develop_action(attribute), seat=seat)
    game.play_turns(2)
    assert [list_amounts(game, ReportEntryType.RECORD_REWARD, seat) for seat in (1, 2)] == [
        [7],
        [7],
    ]
    game.set_queue(build_develop_action(2))
    game.play_turns(2)
    assert game.get_project().ratings[2] == 2
    assert game.get_private_state().progress[1] == 7


def license_and_utilize(game, licensees):
    """License a level 3 Breakthrough of 20 from seat 1, and queue it for each of `licensees`."""
    material = game.add_material(stocks=dict.fromkeys(licensees, 6))
    innovation = game.add_innovation([material], level=3)
    [offered] = game.send_command(OfferLicense(seat=1, innovation=innovation, terms=Terms()))
    for seat in licensees:
        game.send_command(Accept(seat=seat, offer=offered.offer))
        game.set_queue(build_utilize_action(innovation, 0), seat=seat)
    return innovation


@pytest.mark.parametrize(
    ("own_level", "royalties", "support"), [(0, [15], [30]), (1, [10], [20]), (3, [], [])]
)
def test_license_rewards_are_paid_only_for_uses_above_own_level(own_level, royalties, support):
    game = start_tuned_game(royalty_percent=25, support_percent=50, license_cap_percent=1000)
    innovation = license_and_utilize(game, [2])
    if own_level:
        game.get_project(2).levels[innovation] = own_level
    game.play_turns()
    assert list_amounts(game, ReportEntryType.BREAKTHROUGH, 2) == [20] * 3
    assert list_amounts(game, ReportEntryType.ROYALTY, 1) == royalties
    assert list_amounts(game, ReportEntryType.LICENSE_SUPPORT, 2) == support


def test_license_rewards_total_is_capped_by_own_rating_sum():
    game = start_tuned_game(4, royalty_percent=25, support_percent=50, license_cap_percent=200)
    game.set_ratings(2, seat=3)
    license_and_utilize(game, [2, 3, 4])
    game.play_turns()
    assert list_amounts(game, ReportEntryType.ROYALTY, 1) == [15, 3]
    support = [list_amounts(game, ReportEntryType.LICENSE_SUPPORT, seat) for seat in (2, 3)]
    assert support == [[18], [30]]


def test_spy_copy_is_capped_by_own_rating_sum_without_multiplier():
    game = start_tuned_game(spy_copy_percent=100, spy_cap_percent=200)
    game.set_ratings(P, 1)
    game.set_ratings(7, seat=2)
    game.set_queue(build_develop_action(), seat=2)
    game.set_queue(Action(ActionType.SPY, target=2))
    game.play_turns()
    assert list_amounts(game, ReportEntryType.COPIED, 1) == [2 * (P + 8)]


def test_step_price_grows_quadratically_and_sums_to_rating_value():
    board = start_tuned_game(step_price=10, step_discount=15, step_growth=2).board
    prices = [compute_base_step_price(board.tuning, rating) for rating in range(2, P + 1)]
    assert prices == [5, 17, 33, 53, 77, 105, 137, 173, 213]
    values = [compute_rating_value(board, rating) for rating in range(1, P + 1)]
    assert values == list(accumulate(prices, initial=0))


def test_spy_copies_only_from_most_productive_target_which_loses_nothing():
    game = start_tuned_game(3, spy_copy_percent=50)
    for seat, rating in enumerate((4, 2, 4), 1):
        game.set_ratings(rating, seat=seat)
        game.set_queue(build_develop_action(), seat=seat)
    game.set_queue(*((Action(ActionType.SPY, target=seat), 50) for seat in (2, 3)))
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.COPIED) == [
        {"seat": 3, "attribute": 0, "amount": 18}
    ]
    assert (game.get_project(3).ratings[0], game.get_private_state(3).progress[0]) == (5, 1)


@pytest.mark.parametrize(
    ("rating", "amounts", "expected"),
    [(9, [1], 9), (9, [2], P), (8, [2], P), (7, [2], 9), (9, [4, -1], 9)],
)
def test_temporary_p_needs_tier_2_and_ends_with_any_disrupt(rating, amounts, expected):
    game = start_tuned_game(post_human_tier=2)
    game.set_ratings(rating, 1)
    game.get_project().modifiers = [Modifier(0, amount, 9) for amount in amounts]
    assert compute_current_ratings(game.board, game.get_project())[0] == expected


def test_score_moves_with_partial_steps():
    game = start_game()
    game.set_queue(build_develop_action())
    game.play_turns(2)
    # 9 of 14 points toward one of 81 steps, then one step and 4 of 21 points.
    assert [snapshot.scores[1] for snapshot in game.board.history] == [0, 7, 14]


def test_doomsday_clock_counts_first_ps_and_highest_p_count():
    game = start_tuned_game(3, DOOMSDAY, clock_per_p=3, clock_per_first_p=1)
    for seat in (1, 2, 3):
        game.set_ratings(9, seat=seat)
    clock_changes = []
    for seats, attribute in (((1, 2), 0), ((3,), 0), ((1, 2, 3), 1)):
        for seat in seats:
            game.set_queue(build_develop_action(attribute), seat=seat)
        game.play_turns()
        clock_changes.append(game.board.digest.clock_moved - 1)
    assert clock_changes == [2 + 3, 1, 3]


def test_stored_game_keeps_prices_and_gets_no_new_rewards():
    document = json.loads(start_game().state.model_dump_json())
    new_fields = [
        "step_discount",
        "step_growth",
        "use_offset",
        "record_reward_percent",
        "royalty_percent",
        "support_percent",
        "license_cap_percent",
        "spy_copy_percent",
        "spy_cap_percent",
        "post_human_tier",
    ]
    for name in new_fields:
        del document["board"]["tuning"][name]
    board = CountdownState.from_stored(json.dumps(document), 1).board
    assert board.tuning == TUNING != BalanceConfig()
    assert compute_step_price(board, board.projects[1], 2) == 14
    assert compute_step_price(board, board.projects[1], P) == 70
