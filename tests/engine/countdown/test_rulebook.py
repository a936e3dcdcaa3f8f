"""Edge cases of the rulebook: rounding, refunds, rejected designs and .net's isolation."""

import pytest

from engine.countdown.mechanics.arithmetic import scale_price
from engine.countdown.mechanics.prices import compute_use_price
from engine.countdown.model.commands import Accept, OfferDeal, OfferLicense, Revoke, StartResearch
from engine.countdown.model.contracts import Terms
from engine.countdown.model.enums import (
    ActionType,
    DealKind,
    Effect,
    InnovationDesign,
    MaterialDesign,
    P,
    Trait,
)
from engine.countdown.model.limits import MAX_REJECTED_INNOVATIONS, MAX_VOTE_RESULTS
from engine.countdown.model.state import CountdownState
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from tests.engine.countdown.driver import (
    DOOMSDAY,
    build_material_action,
    build_utilize_action,
    start_game,
)


def test_material_name_of_rulebook_example_is_accepted():
    game, name = start_game(), "Transelectromagnetic Brownian/Gaussian Plasma Inductors"
    game.send_command(StartResearch(seat=1, design=MaterialDesign(name, "", 1)))
    game.play_turns(3)
    assert game.board.materials[1].name == name


def test_scale_price_rate_is_visible_at_every_price_above_1():
    for rates in BalanceConfig().rates.values():
        for rate in rates.model_dump().values():
            for base_price in range(2, 150):
                change = scale_price(base_price, rate) - base_price
                assert (change > 0, change < 0) == (rate > 100, rate < 100)


def test_use_price_edu_discount_exceeds_mil_and_gov_at_every_rating():
    game = start_game(".com", ".mil", ".gov", ".edu", tuning=BalanceConfig())
    for rating in range(2, 13):
        com, mil, gov, edu = (
            compute_use_price(game.state.get_project_context(seat), rating) for seat in range(1, 5)
        )
        assert max(mil, gov) < com
        assert edu < min(mil, gov) or edu == 1


def test_edu_research_of_existing_material_gives_no_production():
    game = start_game(".edu", ".com")
    material = game.add_material()
    game.set_queue(build_material_action(ActionType.RESEARCH_MATERIAL, material))
    game.play_turns(3)
    assert (game.get_project().production, game.get_private_state().stocks) == ({material: 0}, {})


def test_stored_state_version_1_loses_only_edu_production():
    game = start_game(".edu", ".com")
    material = game.add_material()
    game.get_project(1).production[material] = game.get_project(2).production[material] = 1
    upgraded = CountdownState.from_stored(game.state.model_dump_json(), 1)
    game.get_project(1).production[material] = 0
    assert upgraded == game.state


@pytest.mark.parametrize("effect", [Effect.BOOST, Effect.DISRUPT])
def test_potent_and_weak_change_modifier_duration(effect):
    last_turns = []
    for traits in ((Trait.WEAK,), (), (Trait.POTENT,)):
        game = start_game()
        innovation = game.add_innovation([game.add_material(1, *traits, stocks={1: 2})], effect)
        target = 2 if effect is Effect.DISRUPT else None
        game.set_queue(build_utilize_action(innovation, 0, target))
        game.play_turns()
        last_turns.append(game.get_project(target or 1).modifiers[0].until)
    assert last_turns == [last_turns[1] - 1, last_turns[1], last_turns[1] + 1]


@pytest.mark.parametrize(("effect", "direction"), [(Effect.HASTEN, 1), (Effect.DELAY, -1)])
@pytest.mark.parametrize(("traits", "seconds"), [((Trait.WEAK,), 4), ((), 5), ((Trait.POTENT,), 6)])
def test_potent_and_weak_change_clock_seconds_of_five_uses(effect, direction, traits, seconds):
    game = start_game(doomsday=DOOMSDAY)
    game.board.doomsday.seconds = 10
    innovation = game.add_innovation([game.add_material(1, *traits, stocks={1: 10})], effect)
    game.set_queue(build_utilize_action(innovation))
    moved_seconds = 0
    for _ in range(5):
        game.play_turns()
        moved_seconds += game.list_entry_params(ReportEntryType.CLOCK_MOVED)[0]["amount"]
    assert moved_seconds == direction * seconds


def build_design_command(
    name, seat=1, materials=(1,), effects=(Effect.BREAKTHROUGH, Effect.SHIELD)
):
    return StartResearch(seat=seat, design=InnovationDesign(name, "", materials, effects))


@pytest.fixture
def voting_game():
    """A game in which proposal 3, an innovation of seat 1, has just opened."""
    game = start_game(".com", ".com", ".com")
    for _ in range(2):
        game.add_material(stocks={1: 999, 2: 999})
    game.send_command(build_design_command("Loom"))
    game.play_turns()
    game.cast_votes(3, no=[3])
    return game


def test_rejected_innovation_is_barred_by_name_and_design_for_the_whole_game(voting_game):
    game = voting_game
    game.play_turns(2)
    game.set_ratings(9)
    for index in range(MAX_VOTE_RESULTS + 3):
        game.send_command(StartResearch(seat=1, design=MaterialDesign(f"Ore {index}", "", 1)))
        game.play_turns()
    for command in (
        build_design_command("Other", seat=2, effects=(Effect.SHIELD, Effect.BREAKTHROUGH)),
        build_design_command("LOOM", materials=(2,)),
    ):
        game.assert_rejected(command, ViolationCode.VOTED_DOWN, proposal=3)
    game.send_command(build_design_command("Other", materials=(2,)))


def test_rejected_design_fails_in_a_vote_that_was_already_open(voting_game):
    game = voting_game
    game.send_command(build_design_command("Twin", seat=2))
    game.play_turns(3)
    assert [result.is_barred for result in game.board.vote_results] == [False, True]
    assert game.board.innovations == {}


def test_rejected_design_in_research_leaves_the_queue(voting_game):
    game = voting_game
    game.play_turns()
    game.get_private_state(2).stocks.clear()
    game.send_command(build_design_command("Twin", seat=2))
    game.play_turns(2)
    assert game.get_order_results(2)[0].violation.reason is ViolationCode.VOTED_DOWN
    assert game.get_private_state(2).queue == []


def test_rejection_limit_blocks_only_that_project(voting_game):
    game = voting_game
    game.play_turns(2)
    game.board.vote_results *= MAX_REJECTED_INNOVATIONS
    game.assert_rejected(build_design_command("New", 1, (2,)), ViolationCode.TOO_MANY_REJECTIONS)
    game.send_command(build_design_command("New", 2, (2,)))


def take_license(game, terms):
    innovation = game.add_innovation([game.add_material()])
    [offered] = game.send_command(OfferLicense(seat=1, innovation=innovation, terms=terms))
    return game.send_command(Accept(seat=2, offer=offered.offer))[0]


def test_license_without_fee_is_granted():
    game = start_game()
    taken = take_license(game, Terms())
    assert game.get_view(2).own_context.licensed_levels == {taken.innovation: 1}


@pytest.mark.parametrize("post_human_count", [0, 1, 4])
def test_full_refund_restores_the_paid_ratings(post_human_count):
    game = start_game()
    game.set_ratings(9, 4, *[P] * post_human_count, seat=2)
    ratings = game.get_project(2).ratings.copy()
    taken = take_license(game, Terms(attributes={0: 3, 1: 1}))
    game.play_turns()
    game.send_command(Revoke(seat=1, license_id=taken.license_id, refund=100))
    assert (game.get_project(2).ratings, game.get_private_state(2).progress) == (ratings, [0] * 9)


@pytest.mark.parametrize(
    ("kind", "seat", "give", "take"),
    [
        (DealKind.TRADE, 2, {1: 500}, {2: 1}),
        (DealKind.TRADE, 1, {2: 1}, {1: 500}),
        (DealKind.TRADE, 2, {2: 5}, {1: 5}),
        (DealKind.LOAN, 1, {1: 1}, {1: 500}),
    ],
)
def test_deal_that_enriches_isolated_net_is_rejected(kind, seat, give, take):
    game = start_game(".net", ".com")
    for power in (1, 8):
        game.add_material(power, stocks={1: 500, 2: 500})
    command = OfferDeal(seat=seat, to=3 - seat, kind=kind, give=give, take=take, due=5)
    game.assert_rejected(command, ViolationCode.EMERGENT_GAIN, seat=1)
    even_trade = OfferDeal(seat=2, to=1, kind=DealKind.TRADE, give={1: 3}, take={2: 1})
    game.send_command(Accept(seat=1, offer=game.send_command(even_trade)[0].offer))
