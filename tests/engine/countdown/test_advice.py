"""Advice on votes and offers."""

import pytest

from engine.countdown.computer.advice import advise_offers, advise_votes
from engine.countdown.computer.deals import OfferReason
from engine.countdown.computer.voting import VoteReason
from engine.countdown.mechanics.vetting import create_proposal
from engine.countdown.model.commands import OfferDeal, OfferLicense, OfferPact, StartResearch
from engine.countdown.model.contracts import Terms
from engine.countdown.model.diplomacy import Clauses, PromisedVote
from engine.countdown.model.enums import (
    DealKind,
    Effect,
    InnovationDesign,
    MaterialDesign,
    Trait,
    Vote,
)
from engine.countdown.model.public_state import Proposal, VoteResult
from engine.countdown.simulation.runner import SimulationConfig, create_simulated_game, play_turns
from engine.countdown.views.view import create_view
from tests.engine.countdown.driver import DOOMSDAY, start_game
from tests.engine.countdown.test_properties import replace_hidden_state


@pytest.mark.parametrize(
    ("domain", "rating", "effect", "expected"),
    [
        (".com", 2, Effect.BREAKTHROUGH, (Vote.YES, VoteReason.USEFUL)),
        (".com", 2, Effect.SHIELD, (Vote.YES, VoteReason.REWARD)),
        (".org", 8, Effect.BREAKTHROUGH, (Vote.YES, VoteReason.OPEN_SOURCE)),
        (".com", 8, Effect.BREAKTHROUGH, (Vote.NO, VoteReason.HELPS_RIVAL)),
        (".com", 2, Effect.DISRUPT, (Vote.NO, VoteReason.THREAT)),
        (".com", 2, Effect.HASTEN, (Vote.NO, VoteReason.HASTENS_CLOCK)),
    ],
)
def test_advise_votes_depends_on_design_and_standings(domain, rating, effect, expected):
    game = start_game(".com", domain, doomsday=DOOMSDAY)
    game.set_ratings(2)
    game.set_ratings(rating, seat=2)
    design = InnovationDesign("Loom", "", (game.add_material(3, stocks={2: 8}),), (effect,))
    game.send_command(StartResearch(seat=2, design=design))
    game.play_turns()
    assert advise_votes(game.get_view())[2][:2] == expected
    assert advise_votes(game.get_view(2)) == advise_votes(game.get_view(None)) == {}


def test_advise_offers_accepts_only_profitable_deals_and_best_license():
    game = start_game()
    game.set_ratings(5)
    needed, spare = game.add_material(3, stocks={2: 50}), game.add_material(3, stocks={1: 40, 2: 9})
    game.add_innovation([needed])
    strong = game.add_innovation([game.add_material(9)], creator=2, level=3)
    weaker = game.add_innovation([game.add_material(7)], creator=2)

    def build_trade(give, take):
        return OfferDeal(seat=2, to=1, kind=DealKind.TRADE, give=give, take=take)

    cases = [
        (build_trade({needed: 5}, {spare: 1}), OfferReason.PROFITABLE),
        (build_trade({needed: 1}, {spare: 40}), OfferReason.TOO_EXPENSIVE),
        (build_trade({needed: 5}, {spare: 41}), OfferReason.CANNOT_SETTLE),
        (OfferLicense(seat=2, innovation=strong, terms=Terms()), OfferReason.PROFITABLE),
        (OfferLicense(seat=2, innovation=weaker, terms=Terms()), OfferReason.BETTER_OFFER),
    ]
    expected = {game.send_command(command)[0].offer: reason for command, reason in cases}
    advice_by_offer = advise_offers(game.get_view())
    assert {offer: advice.reason for offer, advice in advice_by_offer.items()} == expected
    assert advise_offers(game.get_view(2)) == {}


@pytest.mark.parametrize(
    ("power", "traits", "expected"),
    [
        (1, (), VoteReason.DUPLICATE),
        (2, (Trait.WEAK, Trait.EASY), VoteReason.DUPLICATE),
        (2, (), VoteReason.REWARD),
    ],
)
def test_advise_votes_opposes_material_that_exists_or_was_proposed_earlier(power, traits, expected):
    game = start_game_with_proposal()
    game.add_material(2, Trait.EASY, Trait.WEAK)
    design = MaterialDesign("Ore", "", power, traits)
    proposal = create_proposal(game.state.get_project_context(2), design)
    advice_by_proposal = advise_votes(game.get_view())
    assert advice_by_proposal[1].vote is Vote.YES
    assert advice_by_proposal[proposal].reason is expected


@pytest.mark.parametrize(
    ("no_voters", "expected"), [((3,), VoteReason.RETALIATION), ((1, 3, 4), VoteReason.REWARD)]
)
def test_advise_votes_retaliates_only_for_no_votes_that_few_shared(no_voters, expected):
    game = start_game_with_proposal()
    rejected = Proposal(9, 2, MaterialDesign("Ore", "", 2), closes=0, reward=1)
    game.board.vote_results = [VoteResult(rejected, (2,), no_voters, ())] * 3
    assert advise_votes(game.get_view())[1].reason is expected


def start_game_with_proposal():
    """Return a game of three equal projects, in which seat 3 has made proposal 1."""
    game = start_game(".com", ".com", ".com")
    for seat in game.board.projects:
        game.set_ratings(5, seat=seat)
    create_proposal(game.state.get_project_context(3), MaterialDesign("Gel", "", 1))
    return game


@pytest.mark.parametrize(
    ("sender_rating", "offense_count", "clauses", "expected"),
    [
        (5, 0, Clauses(truce_turns=3), (True, OfferReason.ACCEPTABLE_PACT)),
        (8, 0, Clauses(truce_turns=3), (False, OfferReason.HELPS_LEADER)),
        (5, 1, Clauses(truce_turns=3), (False, OfferReason.UNTRUSTED)),
        (
            5,
            0,
            Clauses(recipient_vote=PromisedVote(1, Vote.YES)),
            (True, OfferReason.ACCEPTABLE_PACT),
        ),
        (5, 0, Clauses(recipient_vote=PromisedVote(1, Vote.NO)), (False, OfferReason.VOTE_UNPAID)),
    ],
)
def test_advise_offers_pact_depends_on_promises(sender_rating, offense_count, clauses, expected):
    game = start_game_with_proposal()
    game.set_ratings(sender_rating, seat=2)
    game.get_private_state().offense_counts[2] = offense_count
    [offered] = game.send_command(OfferPact(seat=2, to=1, clauses=clauses))
    advice = advise_offers(game.get_view())[offered.offer]
    assert (advice.should_accept, advice.reason) == expected


def test_advise_offers_best_license_with_unpaid_vote_yields_to_next_best():
    game = start_game_with_proposal()
    offer_ids = []
    for power, clauses in ((9, Clauses(recipient_vote=PromisedVote(1, Vote.NO))), (7, None)):
        innovation = game.add_innovation([game.add_material(power)], creator=2)
        command = OfferLicense(seat=2, to=1, innovation=innovation, terms=Terms(), clauses=clauses)
        offer_ids.append(game.send_command(command)[0].offer)
    advice_by_offer = advise_offers(game.get_view())
    assert [advice_by_offer[offer_id].reason for offer_id in offer_ids] == [
        OfferReason.VOTE_UNPAID,
        OfferReason.PROFITABLE,
    ]


def test_advice_ignores_rival_secrets_and_leaves_state_unchanged():
    state = create_simulated_game(SimulationConfig(), seed=3)
    for _ in play_turns(state, SimulationConfig()):
        seat, state_json = state.board.turn % 7 + 1, state.model_dump_json()
        other_view = create_view(replace_hidden_state(state, seat), seat)
        for advise in (advise_votes, advise_offers):
            assert advise(create_view(state, seat)) == advise(other_view)
        assert state.model_dump_json() == state_json
