"""The Doomsday Clock and the Impediment (§7)."""

from engine.countdown.mechanics.ratings import compute_current_ratings
from engine.countdown.model.enums import Action, ActionType, Effect, Ending, P
from engine.countdown.model.public_state import Modifier
from engine.countdown.model.turn_report import ReportEntryType
from engine.countdown.model.violations import ViolationCode
from engine.countdown.views.results import MilestoneType, list_milestones
from tests.engine.countdown.driver import (
    DOOMSDAY,
    IMPEDIMENT,
    build_develop_action,
    build_material_action,
    build_utilize_action,
    start_game,
)

STABILIZE, OVERCOME = Action(ActionType.STABILIZE), Action(ActionType.OVERCOME)


def test_doomsday_clock_turn_60_ends_game_without_winner():
    game = start_game(doomsday=DOOMSDAY)
    game.play_turns(59)
    assert not game.state.is_over
    assert MilestoneType.CLOSEST_TO_MIDNIGHT in {
        milestone.kind for milestone in list_milestones(game.board)
    }
    game.play_turns()
    assert (game.board.ending, game.board.winners) == (Ending.MIDNIGHT, ())
    assert MilestoneType.CLOSEST_TO_MIDNIGHT not in {
        milestone.kind for milestone in list_milestones(game.board)
    }


def test_victory_in_midnight_turn_takes_precedence():
    game = start_game(doomsday=DOOMSDAY, attribute_count=1)
    game.board.doomsday.seconds = 59
    game.set_ratings(9)
    game.get_private_state().progress[0] = 69
    game.set_queue(build_develop_action())
    game.play_turns()
    assert game.board.ending is Ending.VICTORY


def test_doomsday_clock_sabotage_and_new_p_add_one_second():
    game = start_game(doomsday=DOOMSDAY)
    material = game.add_material()
    game.get_project(2).production[material] = 1
    game.set_ratings(9, 1)
    game.get_private_state().progress[0] = 69
    game.set_queue(
        (build_develop_action(), 50), (build_material_action(ActionType.SABOTAGE, material, 2), 50)
    )
    game.play_turns()
    assert (game.board.doomsday.seconds, game.board.digest.clock_moved) == (3, 3)


def test_stabilize_each_purchase_raises_price_for_all():
    game = start_game(doomsday=DOOMSDAY)
    game.board.doomsday.seconds = 10
    for seat in (1, 2):
        game.set_ratings(5, seat=seat)
        game.set_queue((STABILIZE, 100, 2), seat=seat)
    game.play_turns()
    assert [game.get_order_results(seat)[0].spent for seat in (1, 2)] == [15 + 20, 15 + 20]
    game.set_queue(STABILIZE)
    game.play_turns()
    assert (game.get_order_results()[0].spent, game.board.doomsday.seconds) == (35, 10 - 5 + 2)


def test_stabilize_clock_at_start_waits():
    game = start_game(doomsday=DOOMSDAY)
    game.set_ratings(9)
    game.set_queue(STABILIZE)
    game.play_turns()
    assert (game.get_wait_reason(), game.board.doomsday.seconds) == (
        ViolationCode.CLOCK_AT_START,
        1,
    )


def test_impediment_active_caps_ratings_at_9_and_stores_one_step():
    game = start_game(impediment=IMPEDIMENT)
    game.set_ratings(9)
    game.get_project().modifiers.append(Modifier(1, 4, until=9))
    game.set_queue(build_develop_action())
    game.play_turns(2)
    assert compute_current_ratings(game.board, game.get_project()) == [9] * 9
    assert (game.get_private_state().progress[0], game.get_wait_reason()) == (
        70,
        ViolationCode.IMPEDED,
    )


def test_impediment_overcome_applies_stored_steps_and_refunds_half():
    game = start_game(impediment=IMPEDIMENT)
    game.set_ratings(9)
    game.set_ratings(1, 6, seat=2)
    game.get_private_state().progress[3] = 70
    game.set_queue(
        build_utilize_action(
            game.add_innovation([game.add_material(4, stocks={2: 5})], Effect.BREACH, creator=2)
        ),
        seat=2,
    )
    game.play_turns()
    assert game.board.impediment.remaining == 200 - 125
    game.set_queue(OVERCOME)
    game.play_turns()
    assert (game.get_order_results()[0].spent, game.board.digest.impediment_fell) == (75, True)
    assert game.get_project().ratings[3] == P
    assert game.list_entry_params(ReportEntryType.IMPEDIMENT_REWARD, 2) == [
        {"attribute": 1, "amount": 63}
    ]
    game.play_turns()
    assert game.get_private_state(1).queue == game.get_private_state(2).queue == []


def test_breakthrough_capped_by_impediment_waits_and_keeps_materials():
    game = start_game(impediment=IMPEDIMENT)
    game.set_ratings(9)
    material = game.add_material(3, stocks={1: 40})
    game.set_queue(
        (build_utilize_action(game.add_innovation([material], level=3), 0), 50),
        (build_develop_action(1), 50),
    )
    game.play_turns()
    assert (game.get_order_results()[0].execution_count, game.get_wait_reason()) == (
        1,
        ViolationCode.IMPEDED,
    )
    game.play_turns()
    assert (
        game.get_order_results()[0].spent,
        game.get_private_state().stocks[material],
        game.get_private_state().progress[0],
    ) == (0, 36, 70)
