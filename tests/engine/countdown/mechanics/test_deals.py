"""Gifts, trades and loans (§5)."""

import pytest

from engine.countdown.model.commands import Accept, Decline, EndOffer, OfferDeal
from engine.countdown.model.enums import DealKind
from engine.countdown.model.limits import MAX_OFFERS, MAX_STOCK
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.countdown.views.view import get_pending_actions
from tests.engine.countdown.driver import start_game

MATERIAL_A, MATERIAL_B = 1, 2


@pytest.fixture
def game():
    game = start_game(".com", ".com", ".com")
    game.add_material(stocks={1: 10})
    game.add_material(stocks={2: 4})
    return game


def build_deal_offer(kind, give, take=None, due=None):
    return OfferDeal(seat=1, to=2, kind=kind, give=give, take=take or {}, due=due)


def send_deal_offer(game, *terms):
    return game.send_command(build_deal_offer(*terms))[0].offer


def get_stocks(game):
    return game.get_private_state(1).stocks, game.get_private_state(2).stocks


def test_gift_accepted_transfers_materials_once(game):
    offer_id = send_deal_offer(game, DealKind.GIFT, {MATERIAL_A: 3})
    assert get_pending_actions(game.get_view(2)).offers == (offer_id,)
    assert game.get_view(3).offers == []
    for seat in (1, 3):
        game.assert_rejected(Accept(seat=seat, offer=offer_id), ViolationCode.NO_SUCH_OFFER)
    game.send_command(Accept(seat=2, offer=offer_id))
    assert get_stocks(game) == ({MATERIAL_A: 7}, {MATERIAL_A: 3, MATERIAL_B: 4})
    game.assert_rejected(Accept(seat=2, offer=offer_id), ViolationCode.NO_SUCH_OFFER)


def test_trade_with_insufficient_stock_transfers_nothing(game):
    unaffordable, first, second = (
        send_deal_offer(game, DealKind.TRADE, {MATERIAL_A: 6}, {MATERIAL_B: amount})
        for amount in (5, 2, 2)
    )
    game.assert_rejected(
        Accept(seat=2, offer=unaffordable), ViolationCode.SHORT_OF_MATERIAL, need=5, have=4
    )
    game.send_command(Accept(seat=2, offer=first))
    game.assert_rejected(Accept(seat=2, offer=second), ViolationCode.OTHER_CANNOT_SETTLE)
    assert get_stocks(game) == ({MATERIAL_A: 4, MATERIAL_B: 2}, {MATERIAL_A: 6, MATERIAL_B: 2})


def test_deal_exceeding_max_stock_is_rejected(game):
    game.get_private_state(2).stocks[MATERIAL_A] = MAX_STOCK - 1
    game.assert_rejected(
        Accept(seat=2, offer=send_deal_offer(game, DealKind.GIFT, {MATERIAL_A: 2})),
        ViolationCode.STOCK_FULL,
    )


def test_trade_exceeding_sender_max_stock_is_rejected(game):
    offer = send_deal_offer(game, DealKind.TRADE, {MATERIAL_A: 2}, {MATERIAL_B: 2})
    game.get_private_state(1).stocks[MATERIAL_B] = MAX_STOCK - 1
    game.assert_rejected(Accept(seat=2, offer=offer), ViolationCode.OTHER_CANNOT_SETTLE)
    game.get_private_state(1).stocks[MATERIAL_B] = MAX_STOCK - 2
    game.send_command(Accept(seat=2, offer=offer))
    assert game.get_private_state(1).stocks[MATERIAL_B] == MAX_STOCK


def test_loan_due_is_repaid_and_shortfall_collected_later(game):
    game.send_command(
        Accept(
            seat=2, offer=send_deal_offer(game, DealKind.LOAN, {MATERIAL_A: 5}, {MATERIAL_A: 7}, 3)
        )
    )
    game.play_turns(2)
    assert game.get_private_state(2).stocks[MATERIAL_A] == 5
    game.play_turns()
    (entry,) = game.get_private_state(2).report.entries
    assert (entry.kind, entry.params) == (ReportEntryType.LOAN_PAID, {"seat": 1})
    assert (entry.transfer.stocks, entry.transfer.outstanding) == (
        {MATERIAL_A: -5},
        {MATERIAL_A: 2},
    )
    game.get_project(2).production[MATERIAL_A] = 3
    game.play_turns()
    assert get_stocks(game) == ({MATERIAL_A: 12}, {MATERIAL_A: 1, MATERIAL_B: 4})
    assert game.state.loans == []


def test_offer_declined_withdrawn_or_three_turns_old_is_removed(game):
    declined, withdrawn, _ = (
        send_deal_offer(game, DealKind.GIFT, {MATERIAL_A: 1}) for _ in range(3)
    )
    game.assert_rejected(EndOffer(seat=2, offer=withdrawn), ViolationCode.NO_SUCH_OFFER)
    game.send_command(Decline(seat=2, offer=declined))
    game.send_command(EndOffer(seat=1, offer=withdrawn))
    game.play_turns(2)
    assert len(game.state.offers) == 1
    game.play_turns()
    assert (game.state.offers, game.list_entry_params(ReportEntryType.OFFER_LAPSED)) == (
        [],
        [{"seat": 2}],
    )


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ((DealKind.GIFT, {}), ViolationCode.INVALID_DEAL_SIDES),
        ((DealKind.GIFT, {MATERIAL_A: 1}, {MATERIAL_B: 1}), ViolationCode.INVALID_DEAL_SIDES),
        ((DealKind.TRADE, {MATERIAL_A: 1}), ViolationCode.INVALID_DEAL_SIDES),
        ((DealKind.TRADE, {MATERIAL_A: 2}, {MATERIAL_A: 1}), ViolationCode.REPEATED_CHOICE),
        ((DealKind.GIFT, {MATERIAL_A: -1}), ViolationCode.OUT_OF_RANGE),
        ((DealKind.GIFT, {MATERIAL_A: 11}), ViolationCode.SHORT_OF_MATERIAL),
        ((DealKind.GIFT, {9: 1}), ViolationCode.NO_SUCH_MATERIAL),
        ((DealKind.LOAN, {MATERIAL_A: 1}, {MATERIAL_A: 1}), ViolationCode.OUT_OF_RANGE),
        ((DealKind.LOAN, {MATERIAL_A: 1}, {MATERIAL_A: 1}, 1), ViolationCode.OUT_OF_RANGE),
    ],
)
def test_offer_deal_invalid_terms_is_rejected(game, terms, reason):
    game.assert_rejected(build_deal_offer(*terms), reason)


def test_offer_deal_over_max_offers_is_rejected(game):
    for _ in range(MAX_OFFERS):
        send_deal_offer(game, DealKind.GIFT, {MATERIAL_A: 1})
    game.assert_rejected(
        build_deal_offer(DealKind.GIFT, {MATERIAL_A: 1}),
        ViolationCode.TOO_MANY_OFFERS,
        limit=MAX_OFFERS,
    )
