from dataclasses import replace

import pytest

from engine.countdown.computer.advice import advise_votes
from engine.countdown.computer.player import play_computer_seats
from engine.countdown.computer.strategy import STRATEGIES
from engine.countdown.mechanics.vetting import create_proposal
from engine.countdown.model import commands
from engine.countdown.model.contracts import Terms
from engine.countdown.model.diplomacy import Clauses, PromisedVote
from engine.countdown.model.enums import Action, ActionType, Control, DealKind, MaterialDesign, Vote
from engine.countdown.model.limits import MAX_MESSAGES_PER_TURN, MAX_PRIVATE_MESSAGE_LENGTH
from engine.countdown.model.tuning import BalanceConfig
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.strength import Strength
from tests.engine.countdown.driver import start_game

THREE_PROJECTS = (".com", ".com", ".com")


def build_message(to=(2,), text="Hello", seat=1):
    return commands.SendMessage(seat=seat, to=to, text=text)


def add_proposal(game, creator=3):
    return create_proposal(game.state.get_project_context(creator), MaterialDesign("Gel", "", 1))


def offer_pact(game, **clauses):
    game.send_command(commands.OfferPact(seat=1, to=2, clauses=Clauses(**clauses)))
    return game.state.offers[-1].id


def accept_pact(game, **clauses):
    game.send_command(commands.Accept(seat=2, offer=offer_pact(game, **clauses)))


def start_game_against_computer():
    game = start_game(*THREE_PROJECTS)
    game.get_project(2).control, game.get_project(2).joined_by_person = Control.COMPUTER, False
    return game


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (build_message(to=()), ViolationCode.OUT_OF_RANGE),
        (build_message(to=(2, 3, 4, 5)), ViolationCode.OUT_OF_RANGE),
        (build_message(to=(1,)), ViolationCode.NO_SUCH_RIVAL),
        (build_message(to=(9,)), ViolationCode.NO_SUCH_RIVAL),
        (build_message(text=" \u200d "), ViolationCode.TEXT_EMPTY),
        (build_message(text="a" * (MAX_PRIVATE_MESSAGE_LENGTH + 1)), ViolationCode.TEXT_TOO_LONG),
        (build_message(text="see https://example.org"), ViolationCode.TEXT_NOT_PLAIN),
    ],
)
def test_send_message_invalid_command_is_rejected(message, reason):
    start_game(*[".com"] * 5).assert_rejected(message, reason)


def test_send_message_over_turn_limit_is_rejected_until_next_turn():
    game = start_game()
    for _ in range(MAX_MESSAGES_PER_TURN):
        game.send_command(build_message())
    game.assert_rejected(build_message(), ViolationCode.TOO_MANY_MESSAGES)
    noted_pact = commands.OfferPact(seat=1, to=2, clauses=Clauses("Peace?", truce_turns=1))
    game.assert_rejected(noted_pact, ViolationCode.TOO_MANY_MESSAGES)
    game.play_turns()
    game.send_command(build_message())
    assert game.get_private_state(2).mailbox.unread_counts == {"1.2": MAX_MESSAGES_PER_TURN + 1}


def test_silenced_project_can_send_no_text_of_any_kind():
    game = start_game()
    innovation = game.add_innovation([game.add_material()])
    game.send_command(
        commands.OfferLicense(seat=1, innovation=innovation, terms=Terms(), clauses=Clauses("Rude"))
    )
    game.send_command(commands.Accept(seat=2, offer=game.state.license_offers[0].id))
    game.send_command(commands.SetSilenced(seat=1))
    assert not game.state.license_offers[0].clauses.note
    license_id = game.state.licenses[0].id
    for command in (
        build_message(),
        commands.OfferPact(seat=1, to=2, clauses=Clauses("Rude", truce_turns=1)),
        commands.Revoke(seat=1, license_id=license_id, message="Rude"),
    ):
        game.assert_rejected(command, ViolationCode.SILENCED)
    game.send_command(commands.Revoke(seat=1, license_id=license_id))
    assert not game.state.licenses


def test_send_message_muted_sender_reaches_only_the_others_and_stores_no_recipients():
    game = start_game(*THREE_PROJECTS)
    game.send_command(commands.SetMutedSeats(seat=2, muted=(1,)))
    (event,) = game.send_command(build_message(to=(2, 3)))
    assert event.recipients == (3,)
    assert "recipients" not in event.model_dump()
    assert not game.get_private_state(2).mailbox.unread_counts


@pytest.mark.parametrize("guard_share", [0, 100])
def test_truce_attack_is_reported_and_ends_it_for_both(guard_share):
    game = start_game()
    game.set_ratings(5)
    game.set_ratings(9, seat=2)
    accept_pact(game, truce_turns=5)
    game.set_queue(Action(ActionType.SPY, target=2))
    if guard_share:
        game.set_queue(Action(ActionType.GUARD), seat=2)
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.TRUCE_BROKEN, 2) == [{"seat": 1}]
    assert game.list_entry_params(ReportEntryType.BROKE_TRUCE, 1) == [{"seat": 2}]
    assert game.get_private_state(1).promises == game.get_private_state(2).promises == []


def test_truce_attack_after_its_last_turn_is_no_breach():
    game = start_game()
    game.set_ratings(5)
    accept_pact(game, truce_turns=2)
    accept_pact(game, truce_turns=1)
    game.play_turns()
    assert [promise.until for promise in game.get_private_state(1).promises] == [2]
    game.play_turns()
    game.set_queue(Action(ActionType.SPY, target=2))
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.SPIED)
    assert not game.list_entry_params(ReportEntryType.TRUCE_BROKEN, 2)


@pytest.mark.parametrize(
    ("changed_vote", "expected_entry"),
    [
        (None, ReportEntryType.VOTE_PROMISE_KEPT),
        (Vote.ABSTAIN, ReportEntryType.VOTE_PROMISE_BROKEN),
    ],
)
def test_promised_vote_is_cast_on_acceptance_and_reported_at_the_count(
    changed_vote, expected_entry
):
    game = start_game(*THREE_PROJECTS)
    proposal = add_proposal(game)
    accept_pact(game, recipient_vote=PromisedVote(proposal, Vote.NO))
    assert advise_votes(game.get_view(2))[proposal].vote is Vote.NO
    assert not game.get_view(3).received_promises
    if changed_vote:
        game.send_command(commands.CastVote(seat=2, proposal=proposal, vote=changed_vote))
    game.play_turns(3)
    assert game.list_entry_params(expected_entry) == [{"seat": 2, "proposal": proposal}]
    assert not game.get_private_state(2).promises


def test_offer_with_promised_vote_expires_when_the_vote_closes():
    game = start_game(*THREE_PROJECTS)
    proposal = add_proposal(game)
    game.play_turns(2)
    offer_pact(game, sender_vote=PromisedVote(proposal, Vote.YES))
    game.play_turns()
    assert not game.state.offers


def test_offer_invalid_clauses_are_rejected():
    game = start_game(*THREE_PROJECTS)
    own_vote = PromisedVote(add_proposal(game, creator=1), Vote.NO)
    for clauses, reason in [
        (Clauses("Only words"), ViolationCode.EMPTY_PACT),
        (Clauses(truce_turns=11), ViolationCode.OUT_OF_RANGE),
        (Clauses(sender_vote=own_vote), ViolationCode.PROMISE_ON_OWN_PROPOSAL),
        (Clauses(sender_vote=PromisedVote(99, Vote.NO)), ViolationCode.NO_SUCH_PROPOSAL),
        (Clauses("<@1>", truce_turns=1), ViolationCode.TEXT_NOT_PLAIN),
    ]:
        game.assert_rejected(commands.OfferPact(seat=1, to=2, clauses=clauses), reason)
    innovation = game.add_innovation([game.add_material()])
    public_offer = commands.OfferLicense(
        seat=1, innovation=innovation, terms=Terms(), clauses=Clauses(truce_turns=1)
    )
    game.assert_rejected(public_offer, ViolationCode.PROMISE_NEEDS_RECIPIENT)
    game.assert_rejected(
        commands.Accept(seat=3, offer=offer_pact(game, truce_turns=1)), ViolationCode.NO_SUCH_OFFER
    )


@pytest.mark.parametrize(
    ("truce_partner", "expected"),
    [
        (3, {(ActionType.SPY, 1), (ActionType.STEAL, 1), (ActionType.SABOTAGE, 1)}),
        (1, {(ActionType.SPY, 3)}),
    ],
)
def test_computer_with_truce_attacks_only_other_rivals(truce_partner, expected):
    game = start_game(".com", ".net", ".com", tuning=BalanceConfig())
    for seat, rating in enumerate((9, 8, 7), 1):
        game.set_ratings(rating, seat=seat)
    material = game.add_material(1, stocks={1: 90})
    game.get_project(1).production[material] = 5
    game.get_project(1).levels[game.add_innovation([material], creator=2)] = 1
    [offered] = game.send_command(
        commands.OfferPact(seat=truce_partner, to=2, clauses=Clauses(truce_turns=10))
    )
    game.send_command(commands.Accept(seat=2, offer=offered.offer))
    # With a low horizon, no investment displaces the attacks.
    strategy = replace(STRATEGIES[Strength.HARD], attack_probability=1, horizon=0.1)
    play_computer_seats(game.state, {2: strategy})
    actions = [order.action for order in game.get_private_state(2).queue]
    assert {(action.kind, action.target) for action in actions if action.target} == expected


def test_computer_useless_trade_is_declined_with_a_reason():
    game = start_game_against_computer()
    offered, requested = game.add_material(stocks={1: 9}), game.add_material(stocks={2: 9})
    game.send_command(
        commands.OfferDeal(
            seat=1, to=2, kind=DealKind.TRADE, give={offered: 5}, take={requested: 5}
        )
    )
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.DECLINED_NOT_NEEDED) == [{"seat": 2}]


def test_computer_overpriced_trade_gets_a_counter_offer_that_settles():
    game = start_game_against_computer()
    needed, spare = game.add_material(3, stocks={1: 50}), game.add_material(3, stocks={2: 500})
    game.add_innovation([needed], creator=2)
    game.set_ratings(5, seat=2)
    game.send_command(
        commands.OfferDeal(seat=1, to=2, kind=DealKind.TRADE, give={needed: 5}, take={spare: 400})
    )
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.DECLINED_COUNTER_OFFER) == [{"seat": 2}]
    (counter_offer,) = [offer for offer in game.state.offers if offer.to == 1]
    assert counter_offer.take == {needed: 5}
    assert 0 < counter_offer.give[spare] < 400
    game.send_command(commands.Accept(seat=1, offer=counter_offer.id))
    assert game.get_private_state(1).stocks[spare] == counter_offer.give[spare]


def test_computer_truce_is_accepted_unless_the_sender_offended():
    game = start_game_against_computer()
    offer_pact(game, truce_turns=3)
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.PACT_ACCEPTED) == [{"seat": 2}]
    game.get_private_state(2).record_offense(1)
    offer_pact(game, truce_turns=3)
    game.play_turns()
    assert game.list_entry_params(ReportEntryType.DECLINED_SENDER_OFFENDED) == [{"seat": 2}]


@pytest.mark.parametrize("is_paid", [False, True])
def test_computer_vote_against_its_preference_needs_payment_and_is_kept(is_paid):
    game = start_game_against_computer()
    needed = game.add_material(3, stocks={1: 50})
    game.add_innovation([needed], creator=2)
    game.set_ratings(5, seat=2)
    proposal = add_proposal(game)
    assert advise_votes(game.get_view(2))[proposal].vote is Vote.YES
    vote = PromisedVote(proposal, Vote.NO)
    if is_paid:
        gift = commands.OfferDeal(
            seat=1,
            to=2,
            kind=DealKind.GIFT,
            give={needed: 20},
            clauses=Clauses(recipient_vote=vote),
        )
        game.send_command(gift)
        game.play_turns(3)
        assert game.list_entry_params(ReportEntryType.VOTE_PROMISE_KEPT) == [
            {"seat": 2, "proposal": proposal}
        ]
    else:
        offer_pact(game, recipient_vote=vote)
        game.play_turns()
        assert game.list_entry_params(ReportEntryType.DECLINED_VOTE_REFUSED) == [{"seat": 2}]
