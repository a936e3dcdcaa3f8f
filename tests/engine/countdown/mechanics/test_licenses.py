"""License terms, fees, cancellation and revocation (§6.4)."""

import pytest

from engine.countdown.model.commands import Accept, CancelLicense, EndOffer, OfferLicense, Revoke
from engine.countdown.model.contracts import Terms
from engine.countdown.model.enums import ActionType, P
from engine.countdown.model.turn_report import OrderStatus, ReportEntryType
from engine.countdown.model.violations import ViolationCode
from tests.engine.countdown.driver import build_innovation_action, build_utilize_action, start_game

INPUT_MATERIAL, FEE_MATERIAL, INNOVATION = 1, 2, 3


@pytest.fixture
def game():
    game = start_game(".com", ".com", ".com")
    game.add_material(stocks={2: 99})
    game.add_material(stocks={2: 10})
    game.add_innovation([INPUT_MATERIAL], level=3)
    return game


def send_license_offer(game, to=None, **terms):
    command = OfferLicense(seat=1, innovation=INNOVATION, terms=Terms(**terms), to=to)
    return game.send_command(command)[0].offer


def accept_and_utilize_license(game, **terms):
    [taken_event] = game.send_command(Accept(seat=2, offer=send_license_offer(game, **terms)))
    game.set_queue(build_utilize_action(INNOVATION, 8), seat=2)
    return taken_event.license_id


def record_uses_and_fees(game, turn_count):
    """Play `turn_count` turns; return the uses and the cumulative fees after each."""
    uses, fees = [], []
    for _ in range(turn_count):
        game.play_turns()
        uses.append(sum(result.execution_count for result in game.get_order_results(2)))
        fees.append(game.get_private_state(1).stocks.get(FEE_MATERIAL, 0))
    return uses, fees


@pytest.mark.parametrize(
    ("terms", "expected_uses", "expected_fees"),
    [
        ({}, [3, 3, 3, 3, 3], [3, 3, 3, 3, 3]),
        ({"turns": 2}, [3, 3, 0, 0, 0], [3, 3, 3, 3, 3]),
        ({"turns": 2, "every_turn": True}, [3, 3, 0, 0, 0], [3, 6, 6, 6, 6]),
        ({"turns": 2, "renews": True}, [3, 3, 3, 3, 3], [3, 3, 6, 6, 9]),
        ({"every_turn": True}, [3, 3, 3, 0, 0], [3, 6, 9, 9, 9]),
    ],
)
def test_license_uses_and_fees_follow_terms(game, terms, expected_uses, expected_fees):
    accept_and_utilize_license(game, materials={FEE_MATERIAL: 3}, **terms)
    assert record_uses_and_fees(game, 5) == (expected_uses, expected_fees)


def test_license_fee_unpaid_ends_license_and_is_reported(game):
    accept_and_utilize_license(game, materials={FEE_MATERIAL: 6}, every_turn=True)
    game.play_turns(2)
    assert game.list_entry_params(ReportEntryType.LICENSE_UNPAID, 1) == [
        {"seat": 2, "innovation": INNOVATION}
    ]
    assert game.get_order_results(2)[0].status is OrderStatus.INVALID


def test_license_rating_fee_is_credited_at_base_price(game):
    game.set_ratings(5, 1, seat=2)
    accept_and_utilize_license(game, attributes={0: 2})
    game.play_turns()
    assert game.get_project(2).ratings[0] == 3
    assert (game.get_project(1).ratings[0], game.get_private_state(1).progress[0]) == (
        4,
        35 + 28 - 14 - 21 - 28,
    )


@pytest.mark.parametrize("rating", [1, P])
def test_license_fee_from_rating_1_or_p_is_rejected(game, rating):
    game.set_ratings(rating, 1, seat=2)
    accept = Accept(seat=2, offer=send_license_offer(game, attributes={0: 1}))
    game.assert_rejected(accept, ViolationCode.SHORT_OF_RATING, attribute=0)


def test_end_offer_keeps_current_term_and_stops_renewal(game):
    accept_and_utilize_license(game, materials={FEE_MATERIAL: 1}, turns=2, renews=True)
    offer_id = game.state.license_offers[0].id
    game.send_command(EndOffer(seat=1, offer=offer_id))
    game.assert_rejected(Accept(seat=3, offer=offer_id), ViolationCode.NO_SUCH_OFFER)
    assert record_uses_and_fees(game, 3) == ([3, 3, 0], [1, 1, 1])


@pytest.mark.parametrize("terms", [{"turns": 1, "renews": True}, {"every_turn": True}])
def test_cancel_license_by_licensee_stops_fees(game, terms):
    license_id = accept_and_utilize_license(game, materials={FEE_MATERIAL: 1}, **terms)
    game.play_turns()
    game.send_command(CancelLicense(seat=2, license_id=license_id))
    assert record_uses_and_fees(game, 1) == ([0], [1])
    assert game.state.licenses == []


def test_directed_license_offer_is_private_and_accepted_once(game):
    offer_id = send_license_offer(game, to=2, materials={FEE_MATERIAL: 1})
    assert game.get_view(3).license_offers == game.get_view(None).license_offers == []
    game.assert_rejected(Accept(seat=3, offer=offer_id), ViolationCode.NO_SUCH_OFFER)
    game.send_command(Accept(seat=2, offer=offer_id))
    game.assert_rejected(
        Accept(seat=2, offer=send_license_offer(game, materials={FEE_MATERIAL: 1})),
        ViolationCode.ALREADY_LICENSED,
    )


def test_revoke_ends_license_immediately_with_refund_and_message(game):
    game.set_ratings(5, 1, seat=2)
    license_id = accept_and_utilize_license(game, materials={FEE_MATERIAL: 5}, attributes={0: 1})
    game.play_turns()
    game.assert_rejected(Revoke(seat=2, license_id=license_id), ViolationCode.NOT_THE_CREATOR)
    game.assert_rejected(Revoke(seat=3, license_id=license_id), ViolationCode.NO_SUCH_LICENSE)
    game.assert_rejected(
        Revoke(seat=1, license_id=license_id, refund=101), ViolationCode.OUT_OF_RANGE
    )
    game.send_command(Revoke(seat=1, license_id=license_id, refund=50, message="Sorry"))
    assert (
        game.get_private_state(1).stocks[FEE_MATERIAL],
        game.get_private_state(2).stocks[FEE_MATERIAL],
    ) == (2, 8)
    assert (game.get_project(1).ratings[0], game.get_private_state(1).progress[0]) == (
        2,
        35 - 18 - 14,
    )
    assert game.get_private_state(2).progress[0] == 18
    assert [message.text for message in game.get_private_state(2).messages] == ["Sorry"]
    assert record_uses_and_fees(game, 1)[0] == [0]


def test_revoke_with_unaffordable_refund_is_rejected(game):
    license_id = accept_and_utilize_license(game, materials={FEE_MATERIAL: 5})
    game.get_private_state(1).stocks[FEE_MATERIAL] = 1
    game.assert_rejected(
        Revoke(seat=1, license_id=license_id, refund=100), ViolationCode.SHORT_OF_MATERIAL, need=5
    )


def test_pirate_by_licensee_grants_permanent_level_1(game):
    accept_and_utilize_license(game, materials={FEE_MATERIAL: 1}, turns=1)
    game.set_queue(build_innovation_action(ActionType.PIRATE, INNOVATION), seat=2)
    game.play_turns(2)
    assert (game.get_project(2).levels, game.state.licenses) == ({INNOVATION: 1}, [])
    resale = OfferLicense(seat=2, innovation=INNOVATION, terms=Terms({FEE_MATERIAL: 1}))
    game.assert_rejected(resale, ViolationCode.NOT_THE_CREATOR)


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        (Terms({FEE_MATERIAL: 1}, turns=0), ViolationCode.OUT_OF_RANGE),
        (Terms({FEE_MATERIAL: 1}, renews=True), ViolationCode.OUT_OF_RANGE),
        (Terms(attributes={0: -1}), ViolationCode.OUT_OF_RANGE),
        (Terms(attributes={9: 1}), ViolationCode.NO_SUCH_ATTRIBUTE),
    ],
)
def test_offer_license_invalid_terms_is_rejected(game, terms, reason):
    game.assert_rejected(OfferLicense(seat=1, innovation=INNOVATION, terms=terms), reason)
