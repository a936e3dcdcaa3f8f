"""Research, vetting and production of materials (§4.2.1, §5)."""

import pytest

from engine.countdown.model.commands import CastVote, Divulge, StartResearch
from engine.countdown.model.enums import ActionType, MaterialDesign, Trait, Vote
from engine.countdown.model.limits import MAX_RESEARCH, MAX_STOCK
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.countdown.views.action_options import preview_material
from engine.countdown.views.view import get_pending_actions
from tests.engine.countdown.driver import build_material_action, start_game


def build_research_command(name="Anti-matter", power=1, *traits, seat=1):
    return StartResearch(seat=seat, design=MaterialDesign(name, "Handle with care", power, traits))


def create_game_with_proposal(project_count):
    game = start_game(*[".com"] * project_count)
    game.send_command(build_research_command())
    game.play_turns()
    return game


def test_vote_4_yes_2_no_1_abstention_introduces_material():
    game = create_game_with_proposal(7)
    game.cast_votes(1, yes=[2, 3, 4], no=[5, 6])
    assert [get_pending_actions(game.get_view(seat)).votes for seat in (1, 6, 7)] == [(), (), (1,)]
    game.play_turns()
    assert not game.board.materials
    game.play_turns()
    [result] = game.board.vote_results
    assert (result.yes, result.no, result.abstained) == ((1, 2, 3, 4), (5, 6), (7,))
    assert game.board.materials[1].name == "Anti-matter"
    assert [game.get_private_state(seat).progress[0] for seat in (1, 2, 5, 7)] == [0, 1, 0, 0]


def test_vote_changed_to_tie_rejects_proposal():
    game = create_game_with_proposal(3)
    game.assert_rejected(CastVote(seat=1, proposal=1, vote=Vote.NO), ViolationCode.OWN_PROPOSAL)
    game.cast_votes(1, yes=[2])
    game.play_turns()
    game.cast_votes(1, no=[2])
    game.play_turns()
    assert (game.board.materials, game.board.digest.rejected) == ({}, (1,))
    game.assert_rejected(
        CastVote(seat=2, proposal=1, vote=Vote.YES), ViolationCode.NO_SUCH_PROPOSAL
    )


def test_new_material_gives_creator_one_point_now_and_each_turn():
    game = create_game_with_proposal(2)
    game.play_turns(2)
    assert (game.get_project().production, game.get_private_state().stocks) == ({1: 1}, {1: 1})
    game.play_turns(2)
    assert game.get_private_state().stocks == {1: 3}
    assert (game.get_project(2).production, game.get_private_state(2).stocks) == ({}, {})


def test_research_of_existing_material_needs_no_vote_and_happens_once():
    game = start_game()
    material = game.add_material(2)
    game.assert_order_rejected(
        build_material_action(ActionType.PRODUCE, material),
        ViolationCode.MATERIAL_NOT_KNOWN,
        material=material,
    )
    game.set_queue(build_material_action(ActionType.RESEARCH_MATERIAL, material))
    game.assert_rejected(build_research_command(), ViolationCode.ONE_MATERIAL_AT_A_TIME)
    game.play_turns()
    assert (game.get_project().production, game.board.proposals) == ({material: 1}, {})
    game.assert_order_rejected(
        build_material_action(ActionType.RESEARCH_MATERIAL, material), ViolationCode.ALREADY_KNOWN
    )


def test_material_power_is_limited_by_highest_rating_at_research_start():
    game = start_game()
    game.set_ratings(1, 4)
    game.assert_rejected(build_research_command("A", 5), ViolationCode.POWER_TOO_HIGH, limit=4)
    game.assert_rejected(build_research_command("A", 0), ViolationCode.OUT_OF_RANGE)
    game.send_command(build_research_command("A", 4))
    game.set_ratings(1)
    game.play_turns(3)
    assert game.board.proposals[1].design.power == 4


@pytest.mark.parametrize(
    ("traits", "reason"),
    [
        ([Trait.POTENT], ViolationCode.TRAITS_UNBALANCED),
        ([Trait.WEAK], ViolationCode.TRAITS_UNBALANCED),
        ([Trait.DIFFICULT, Trait.EASY], ViolationCode.TRAITS_CLASH),
        ([Trait.VOLATILE, Trait.RENEWABLE], ViolationCode.TRAITS_CLASH),
        ([Trait.WEAK, Trait.POTENT], ViolationCode.TRAITS_CLASH),
        ([Trait.UNSTABLE, Trait.SELF_REPRODUCING], ViolationCode.TRAITS_CLASH),
        (
            [Trait.POTENT, Trait.POTENT, Trait.VOLATILE, Trait.UNSTABLE],
            ViolationCode.REPEATED_CHOICE,
        ),
    ],
)
def test_material_traits_unbalanced_opposed_or_repeated_are_rejected(traits, reason):
    start_game().assert_rejected(build_research_command("A", 1, *traits), reason)


@pytest.mark.parametrize(
    ("traits", "raise_price", "batch_price", "procure_price"),
    [
        ((), 12, 13, 26),
        ((Trait.DIFFICULT, Trait.RENEWABLE), 14, 10, 20),
        ((Trait.EASY, Trait.VOLATILE), 10, 16, 32),
    ],
)
def test_traits_change_production_prices_by_20_percent(
    traits, raise_price, batch_price, procure_price
):
    game = start_game()
    game.set_ratings(5)
    material = game.add_material(4, *traits)
    game.get_project().production[material] = 1
    assert preview_material(game.get_view(), 4, traits) == (
        25,
        raise_price,
        batch_price,
        procure_price,
        5,
    )
    kinds = (ActionType.RAISE_PRODUCTION, ActionType.PRODUCE)
    game.set_queue(*[(build_material_action(kind, material), 50, 1) for kind in kinds])
    game.play_turns()
    assert [result.spent for result in game.get_order_results()] == [raise_price, batch_price]
    assert (game.get_project().production, game.get_private_state().stocks) == (
        {material: 2},
        {material: 6},
    )


@pytest.mark.parametrize(
    ("trait", "before", "after"),
    [
        (Trait.SELF_REPRODUCING, 13, 16),
        (Trait.SELF_REPRODUCING, 2, 2),
        (Trait.SELF_REPRODUCING, 9000, MAX_STOCK),
        (Trait.UNSTABLE, 13, 10),
        (Trait.UNSTABLE, 2, 2),
    ],
)
def test_traits_change_stock_by_20_percent_per_turn(trait, before, after):
    game = start_game()
    material = game.add_material(1, trait, stocks={1: before})
    game.play_turns()
    assert game.get_private_state().stocks == {material: after}


def test_produce_with_full_stock_spends_no_points():
    game = start_game()
    material = game.add_material(1, known_by=[1], stocks={1: MAX_STOCK})
    game.set_queue(build_material_action(ActionType.PRODUCE, material))
    game.play_turns()
    assert (game.get_wait_reason(), game.get_private_state().report.lost) == (
        ViolationCode.STOCK_FULL,
        9,
    )


def test_research_is_hidden_unless_divulged_or_open_source():
    game = start_game(".com", ".com", ".com", ".org")
    game.send_command(build_research_command("Secret"))
    game.send_command(build_research_command("Open", seat=4))

    def get_visible_names(seat):
        return {
            disclosure.design.name
            for disclosures in game.get_view(seat).disclosed.values()
            for disclosure in disclosures
        }

    assert get_visible_names(2) == get_visible_names(None) == {"Open"}
    game.send_command(Divulge(seat=1, to=2))
    assert (get_visible_names(2), get_visible_names(3)) == ({"Open", "Secret"}, {"Open"})
    game.send_command(Divulge(seat=1))
    assert get_visible_names(None) == {"Open", "Secret"}


def test_proposal_with_duplicate_name_gets_number_suffix():
    game = start_game()
    game.send_command(build_research_command("Flux"))
    game.send_command(build_research_command("flux", seat=2))
    game.play_turns()
    names = sorted(proposal.design.name.lower() for proposal in game.board.proposals.values())
    assert names == ["flux", "flux 2"]
    assert (
        len(
            game.list_entry_params(ReportEntryType.RENAMED, 1)
            + game.list_entry_params(ReportEntryType.RENAMED, 2)
        )
        == 1
    )
    game.assert_rejected(build_research_command("FLUX"), ViolationCode.NAME_TAKEN)


def test_start_research_over_max_research_is_rejected():
    game = start_game()
    for number in range(MAX_RESEARCH):
        game.send_command(build_research_command(f"Draft {number}"))
        game.set_queue()
    game.assert_rejected(
        build_research_command(), ViolationCode.TOO_MUCH_RESEARCH, limit=MAX_RESEARCH
    )
