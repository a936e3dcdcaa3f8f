"""Research, improvement and use of innovations (§4.2.2, §6.1 to §6.3)."""

import pytest

from engine.countdown.mechanics.ratings import compute_current_ratings
from engine.countdown.model.commands import StartResearch
from engine.countdown.model.enums import ActionType, Effect, InnovationDesign, P, Trait
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.countdown.views.action_options import preview_innovation
from tests.engine.countdown.driver import (
    DOOMSDAY,
    build_develop_action,
    build_innovation_action,
    build_utilize_action,
    start_game,
)


def build_research_command(materials, *effects):
    design = InnovationDesign("Warp-X Network Backbone", "", tuple(materials), effects)
    return StartResearch(seat=1, design=design)


def start_warp_x_research(stock):
    game = start_game()
    linked_materials = [game.add_material(power, stocks={1: stock}) for power in (4, 3)]
    game.send_command(build_research_command(linked_materials, Effect.BREAKTHROUGH))
    return game


def get_current_ratings(game, seat=1):
    return compute_current_ratings(game.board, game.get_project(seat))


def test_innovation_research_matches_rulebook_warp_x_example():
    game = start_warp_x_research(stock=13)
    preview = preview_innovation(game.get_view(), [1, 2], [Effect.BREAKTHROUGH])
    assert preview == (6, 36, {1: 6, 2: 6}, 6, {Effect.BREAKTHROUGH: (180, None)})
    game.play_turns(3)
    assert (game.get_private_state().stocks, game.board.proposals) == ({1: 7, 2: 7}, {})
    game.play_turns()
    assert (game.get_private_state().stocks, list(game.board.proposals)) == ({1: 1, 2: 1}, [3])
    game.play_turns(2)
    assert (game.get_project(1).levels, game.get_project(2).levels) == ({3: 1}, {})
    assert game.board.innovations[3].rating == 6


def test_innovation_vote_failed_does_not_refund_materials():
    game = start_warp_x_research(stock=12)
    game.play_turns(4)
    game.cast_votes(3, no=[2])
    game.play_turns(2)
    assert (game.board.innovations, game.get_private_state().stocks) == ({}, {})


@pytest.mark.parametrize(("stock", "progress"), [(5, 0), (6, 36)])
def test_innovation_research_without_materials_waits_and_reports_shortage(stock, progress):
    game = start_warp_x_research(stock)
    game.play_turns(6)
    assert game.get_wait_reason() == ViolationCode.SHORT_OF_MATERIAL
    assert game.get_order_results()[0].violation.details == {
        "material": 1,
        "need": 6,
        "have": stock % 6,
    }
    assert game.get_private_state().research[0].progress == progress


@pytest.mark.parametrize(
    ("materials", "effects", "reason"),
    [
        ([], [Effect.BOOST], ViolationCode.OUT_OF_RANGE),
        ([1], [], ViolationCode.OUT_OF_RANGE),
        ([1, 1], [Effect.BOOST], ViolationCode.REPEATED_CHOICE),
        ([9], [Effect.BOOST], ViolationCode.NO_SUCH_MATERIAL),
        ([1], [Effect.BOOST, Effect.DISRUPT], ViolationCode.EFFECTS_CLASH),
        ([1], [Effect.DELAY], ViolationCode.NO_DOOMSDAY_CLOCK),
        ([1], [Effect.BREACH], ViolationCode.NO_IMPEDIMENT),
    ],
)
def test_innovation_design_invalid_is_rejected(materials, effects, reason):
    game = start_game()
    game.add_material()
    game.assert_rejected(build_research_command(materials, *effects), reason)


def test_research_of_existing_innovation_needs_no_vote():
    game = start_game()
    innovation = game.add_innovation([game.add_material(1, stocks={1: 4})], creator=2, level=3)
    game.assert_order_rejected(
        build_utilize_action(innovation, 0), ViolationCode.INNOVATION_NOT_KNOWN
    )
    game.assert_order_rejected(
        build_innovation_action(ActionType.IMPROVE, innovation), ViolationCode.INNOVATION_NOT_KNOWN
    )
    game.set_queue(build_innovation_action(ActionType.RESEARCH_INNOVATION, innovation))
    game.play_turns()
    assert (game.get_project().levels, game.get_private_state().stocks) == ({innovation: 1}, {})
    game.assert_order_rejected(
        build_innovation_action(ActionType.RESEARCH_INNOVATION, innovation),
        ViolationCode.ALREADY_KNOWN,
    )


def test_improve_stops_at_max_level():
    game = start_game()
    game.set_ratings(5)
    improve = build_innovation_action(
        ActionType.IMPROVE, game.add_innovation([game.add_material(1)])
    )
    game.set_queue(improve)
    game.play_turns()
    assert (game.get_order_results()[0].spent, game.get_project().levels) == (
        4 + 6 + 8 + 10,
        {2: 5},
    )
    game.assert_order_rejected(improve, ViolationCode.MAX_LEVEL_REACHED)


def test_utilize_count_across_orders_is_limited_by_level():
    game = start_game()
    innovation = game.add_innovation([game.add_material(1, stocks={1: 20})], level=2)
    game.set_queue(
        (build_utilize_action(innovation, 0), 80),
        (build_utilize_action(innovation, 1), 10),
        (build_develop_action(2), 10),
    )
    game.play_turns()
    assert [result.execution_count for result in game.get_order_results()[:2]] == [2, 0]
    assert game.get_wait_reason(1) == ViolationCode.USE_LIMIT_REACHED
    assert (game.get_project().ratings[0], game.get_private_state().progress[:3]) == (
        3,
        [40 - 14 - 21, 0, 5],
    )
    assert game.get_private_state().stocks == {1: 16}


@pytest.mark.parametrize(
    ("traits", "effect_count", "share"),
    [
        ([Trait.POTENT, Trait.POTENT], 1, 112),
        ([Trait.POTENT, Trait.WEAK], 1, 80),
        ([Trait.WEAK, Trait.EASY], 1, 64),
        ([Trait.EASY, Trait.EASY], 3, 27),
    ],
)
def test_magnitude_depends_on_traits_and_is_split_among_effects(traits, effect_count, share):
    game = start_game()
    linked_materials = [game.add_material(2, trait, stocks={1: 4}) for trait in traits]
    innovation = game.add_innovation(
        linked_materials, *[Effect.BREAKTHROUGH, Effect.SHIELD, Effect.BOOST][:effect_count]
    )
    game.set_queue(build_utilize_action(innovation, 0))
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.BREAKTHROUGH) == [
        {"attribute": 0, "amount": share}
    ]


def test_boost_lasts_three_turns_and_only_strongest_applies():
    game = start_game()
    weak, strong = (
        game.add_innovation([game.add_material(power, stocks={1: 9})], Effect.BOOST)
        for power in (1, 4)
    )
    game.set_queue((build_utilize_action(strong, 0), 70, 1), (build_utilize_action(weak, 0), 30, 1))
    points = []
    for _ in range(5):
        game.play_turns()
        points.append(game.get_private_state().report.points.total)
    assert points == [9, 11, 11, 11, 9]


def test_boost_gives_at_most_one_temporary_p():
    game = start_game()
    game.set_ratings(9)
    innovation = game.add_innovation([game.add_material(1, stocks={1: 20})], Effect.BOOST, level=5)
    game.set_queue(
        (build_utilize_action(innovation, 3), 50), (build_utilize_action(innovation, 4), 50)
    )
    game.play_turns()
    assert get_current_ratings(game).count(P) == 1
    assert game.get_private_state().stocks == {1: 16}


@pytest.mark.parametrize(("rating", "disrupted_rating"), [(5, 3), (2, 1), (P, P)])
def test_disrupt_lasts_two_turns_stops_at_1_and_skips_permanent_p(rating, disrupted_rating):
    game = start_game()
    game.set_ratings(rating, 1, seat=2)
    innovation = game.add_innovation([game.add_material(4, stocks={1: 5})], Effect.DISRUPT)
    game.assert_order_rejected(build_utilize_action(innovation, 0), ViolationCode.MALFORMED_ACTION)
    game.set_queue(build_utilize_action(innovation, 0, target=2))
    observed_ratings = []
    for _ in range(3):
        game.play_turns()
        observed_ratings.append(get_current_ratings(game, 2)[0])
    assert observed_ratings == [disrupted_rating, disrupted_rating, rating]


def test_shield_expires_after_three_turns():
    game = start_game()
    game.set_queue(
        build_utilize_action(
            game.add_innovation([game.add_material(4, stocks={1: 5})], Effect.SHIELD)
        )
    )
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.SHIELDED) == [{"amount": 25, "until": 3}]
    game.play_turns(2)
    assert game.get_private_state().shields == []


@pytest.mark.parametrize(("effect", "seconds"), [(Effect.HASTEN, 13), (Effect.DELAY, 9)])
def test_clock_effects_apply_once_per_project_per_turn(effect, seconds):
    game = start_game(doomsday=DOOMSDAY)
    game.set_ratings(5)
    game.board.doomsday.seconds = 10
    material = game.add_material(4, stocks={1: 50})
    game.set_queue(
        *[
            (build_utilize_action(game.add_innovation([material], effect, level=5)), 50)
            for _ in range(2)
        ]
    )
    game.play_turns()
    assert (game.board.doomsday.seconds, game.get_private_state().stocks) == (
        seconds,
        {material: 45},
    )


def test_disrupt_repeated_on_same_rival_costs_nothing():
    game = start_game(".com", ".com", ".com")
    game.set_ratings(5)
    material = game.add_material(stocks={1: 10})
    innovation = game.add_innovation([material], Effect.DISRUPT, level=3)
    game.set_queue(
        (build_utilize_action(innovation, 0, 2), 30),
        (build_utilize_action(innovation, 1, 2), 30),
        (build_utilize_action(innovation, 1, 3), 40),
    )
    game.play_turns()
    assert [result.spent for result in game.get_order_results()] == [2, 0, 2]
    assert (game.get_wait_reason(1), game.get_private_state().stocks[material]) == (
        ViolationCode.USE_LIMIT_REACHED,
        6,
    )
