"""Domain price rates and special rules (§2.1)."""

import pytest

from engine.countdown.model.commands import Accept, OfferDeal, OfferLicense, StartResearch
from engine.countdown.model.contracts import Terms
from engine.countdown.model.enums import Action, ActionType, DealKind, Domain, MaterialDesign, P
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.violations import ViolationCode
from engine.countdown.views.action_options import build_action_option, list_action_type_summaries
from tests.engine.countdown.driver import (
    build_develop_action,
    build_innovation_action,
    build_material_action,
    build_utilize_action,
    start_game,
)


def build_license_offer(innovation, seat=1, to=None):
    return OfferLicense(seat=seat, innovation=innovation, terms=Terms({1: 1}), to=to)


@pytest.mark.parametrize(
    ("domain", "expected_prices"),
    [
        (".com", [100, 23, 10, 10]),
        (".org", [50, 23, 10, 10]),
        (".mil", [100, 23, 7, 10]),
        (".edu", [50, 23, 6, 10]),
        (".gov", [125, 29, 7, 10]),
        (".net", [100, 23, 10, 3]),
        (".x", [125, 23, 10, 6]),
    ],
)
def test_action_prices_follow_domain_rates(domain, expected_prices):
    game = start_game(domain, ".com")
    material = game.add_material(9)
    actions = [
        build_material_action(kind, material)
        for kind in (ActionType.RESEARCH_MATERIAL, ActionType.PRODUCE)
    ]
    actions += [
        build_utilize_action(game.add_innovation([material]), 0),
        Action(ActionType.SPY, target=2),
    ]
    options = [build_action_option(game.get_view(), action) for action in actions]
    assert [option.price for option in options] == expected_prices
    assert options[2].materials == {material: expected_prices[2]}


def test_default_rates_match_rulebook_signs_and_ordering():
    rates = BalanceConfig().rates
    signs = {
        domain.value: "".join(
            "-=+"[(rate > 100) + (rate >= 100)] for rate in domain_rates.model_dump().values()
        )
        for domain, domain_rates in rates.items()
    }
    assert signs == {
        ".com": "====", ".org": "-===", ".mil": "==-=", ".edu": "-=-=", ".gov": "++-=",
        ".net": "===-", ".x": "+==-",
    }  # fmt: skip
    standard_discount = min(rates[Domain.MIL].utilization, rates[Domain.GOV].utilization)
    assert max(rates[Domain.ORG].research, rates[Domain.EDU].research) < standard_discount
    assert rates[Domain.EDU].utilization < standard_discount
    assert rates[Domain.NET].espionage < rates[Domain.X].espionage


def test_open_source_innovation_reaches_gov_three_turns_after_others():
    game = start_game(".org", ".com", ".gov")
    game.play_turns()
    innovation = game.add_innovation([game.add_material()])
    game.play_turns()
    assert game.get_project(2).levels == {innovation: 1}
    research_action = build_innovation_action(ActionType.RESEARCH_INNOVATION, innovation)
    game.assert_order_rejected(research_action, ViolationCode.EMBARGOED, seat=3, turn=5)
    game.play_turns()
    game.assert_order_rejected(build_utilize_action(innovation, 0), ViolationCode.EMBARGOED, seat=3)
    game.play_turns()
    assert (game.board.turn, game.get_project(3).levels) == (5, {innovation: 1})


@pytest.mark.parametrize("domain", [".org", ".mil"])
def test_org_and_mil_can_accept_but_not_offer_licenses(domain):
    game = start_game(domain, ".com")
    material = game.add_material(stocks={1: 1})
    game.assert_rejected(
        build_license_offer(game.add_innovation([material])),
        ViolationCode.DOMAIN_BARRED,
        domain=domain,
    )
    [offer_event] = game.send_command(
        build_license_offer(game.add_innovation([material], creator=2), seat=2)
    )
    game.send_command(Accept(seat=1, offer=offer_event.offer))
    assert game.get_view().context.licensed_levels == {offer_event.innovation: 1}


def test_edu_cannot_produce_or_spy_and_gets_only_the_first_point():
    game = start_game(".edu", ".com")
    game.send_command(StartResearch(seat=1, design=MaterialDesign("Chalk", "", 1)))
    game.play_turns(4)
    assert game.get_private_state().stocks == {1: 1}
    barred = {
        summary.kind
        for summary in list_action_type_summaries(game.get_view())
        if summary.violation and summary.violation.reason is ViolationCode.DOMAIN_BARRED
    }
    assert barred == {
        ActionType.PRODUCE,
        ActionType.RAISE_PRODUCTION,
        ActionType.SPY,
        ActionType.STEAL,
        ActionType.SABOTAGE,
        ActionType.PIRATE,
    }
    game.assert_order_rejected(
        build_material_action(ActionType.PRODUCE, 1), ViolationCode.DOMAIN_BARRED
    )
    game.set_queue(build_material_action(ActionType.PROCURE, 1))
    game.play_turns(2)
    assert game.get_private_state().stocks == {1: 1 + 5}


def test_net_is_isolated_until_post_human_stage():
    game = start_game(".net", ".com")
    material = game.add_material(stocks={1: 9, 2: 9})
    own_innovation, rival_innovation = (
        game.add_innovation([material]),
        game.add_innovation([material], creator=2),
    )
    [offer_event] = game.send_command(build_license_offer(rival_innovation, seat=2))
    barred = [
        build_license_offer(own_innovation),
        build_license_offer(rival_innovation, seat=2, to=1),
        Accept(seat=1, offer=offer_event.offer),
        OfferDeal(seat=2, to=1, kind=DealKind.GIFT, give={material: 1}),
        OfferDeal(seat=2, to=1, kind=DealKind.LOAN, give={material: 1}, take={material: 1}, due=9),
    ]
    for command in barred:
        game.assert_rejected(command, ViolationCode.EMERGENT_ISOLATED, seat=1)
    game.send_command(OfferDeal(seat=1, to=2, kind=DealKind.GIFT, give={material: 1}))
    game.set_ratings(9, 1, seat=2)
    game.get_private_state(2).progress[0] = 69
    game.set_queue(build_develop_action(), seat=2)
    game.play_turns()
    assert game.get_project(2).ratings[0] == P
    assert game.board.digest.post_human_began
    for command in barred:
        assert game.send_command(command)


def test_spy_on_net_reveals_no_research():
    game = start_game(".net", ".net")
    game.set_ratings(9, 1)
    game.send_command(StartResearch(seat=1, design=MaterialDesign("Ghost", "", 9)))
    game.set_queue(Action(ActionType.SPY, target=1), seat=2)
    game.play_turns()
    report = game.get_private_state(2).spy_reports[1]
    assert (report.research, report.queue) == (None, [])


def test_pirate_without_license_is_allowed_only_for_x():
    game = start_game(".com", ".com", ".x")
    pirate = build_innovation_action(
        ActionType.PIRATE, game.add_innovation([game.add_material(2)], level=4)
    )
    game.assert_order_rejected(pirate, ViolationCode.NEEDS_LICENSE, seat=2)
    game.set_queue(pirate, seat=3)
    game.play_turns()
    assert game.get_project(3).levels == {pirate.innovation: 1}
