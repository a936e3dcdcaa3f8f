"""Player erasure and name removal. All text written by seat 1 contains "zq"."""

import pytest

from engine.countdown.model import commands
from engine.countdown.model.commands import RemoveName, StartResearch, Subject
from engine.countdown.model.contracts import Terms
from engine.countdown.model.enums import (
    Action,
    ActionType,
    Control,
    Effect,
    Ending,
    InnovationDesign,
    MaterialDesign,
)
from engine.countdown.model.settings import NamedDescription
from engine.countdown.model.violations import ViolationCode
from engine.game import ErasePlayer, Stop
from tests.engine.countdown.driver import EngineDriver, start_game


def create_game_in_sign_up():
    game = EngineDriver(
        max_people=2,
        attribute_count=3,
        attributes=[NamedDescription(name="zq first", description="zq about")],
        doomsday=NamedDescription(name="zq clock", description="zq doom"),
        impediment=NamedDescription(name="zq wall", description="zq stone"),
    )
    game.send_command(
        commands.Join(name="zq team", domain=".com", suggestions=["zq a", "Wit"], is_creator=True)
    )
    return game


def create_game_with_user_text():
    """Return a game with text by seat 1 in every field that can hold user text."""
    game, events = create_game_in_sign_up(), []
    game.join_game(suggestions=["wit"])
    game.tick_at_deadline()
    game.send_command(commands.DescribeAttribute(attribute=1, description="zq clever"))
    game.set_ratings(9)
    game.set_ratings(9, seat=2)
    for name in ("zq passes", "zq fails"):
        game.send_command(StartResearch(seat=1, design=MaterialDesign(name, "zq text", 1)))
        events += game.play_turns()
    game.cast_votes(2, no=[2])
    events += game.play_turns(2)
    game.get_private_state().stocks[1] = 50
    game.send_command(
        StartResearch(seat=1, design=InnovationDesign("zq idea", "zq", (1,), (Effect.BOOST,)))
    )
    events += game.play_turns(3)
    events += game.send_command(
        commands.OfferLicense(seat=1, innovation=3, terms=Terms({}, {0: 1}))
    )
    events += game.send_command(commands.Accept(seat=2, offer=events[-1].offer))
    events += game.send_command(
        commands.Revoke(seat=1, license_id=events[-1].license_id, message="zq bye")
    )
    game.send_command(StartResearch(seat=1, design=MaterialDesign("zq open", "zq text", 1)))
    events += game.play_turns()
    game.send_command(StartResearch(seat=1, design=MaterialDesign("zq draft", "zq text", 9)))
    game.set_queue(Action(ActionType.SPY, target=1), seat=2)
    events += game.play_turns()
    assert "zq" not in repr(events)
    assert "zq draft" in repr(game.get_private_state(2).spy_reports)
    return game


@pytest.mark.parametrize("is_over", [False, True])
def test_erase_player_removes_all_their_text(is_over):
    game = create_game_with_user_text()
    if is_over:
        game.send_command(Stop())
    game.send_command(ErasePlayer(seat=1))
    assert "zq" not in game.state.model_dump_json()
    assert game.board.attributes[1].name == "Wit"
    assert game.get_project().control is Control.COMPUTER
    assert game.send_command(ErasePlayer(seat=1)) == []


def test_erase_player_gives_seat_to_computer_permanently():
    game = create_game_with_user_text()
    game.send_command(ErasePlayer(seat=1))
    game.assert_rejected(commands.TakeBack(seat=1), ViolationCode.NOT_A_HUMAN_SEAT)
    game.play_turns()
    assert game.get_project().computer_turns == 1


def test_erase_player_during_sign_up_frees_seat():
    game = create_game_in_sign_up()
    game.send_command(ErasePlayer(seat=1))
    assert "zq" not in game.state.model_dump_json()
    assert game.board.projects == {}


def test_erase_player_for_all_seats_abandons_game():
    game = start_game()
    for seat in (1, 2):
        game.send_command(ErasePlayer(seat=seat))
    while game.state.deadline:
        game.tick_at_deadline()
    assert game.board.ending is Ending.ABANDONED


def test_erase_text_keeps_seat_control():
    game = create_game_with_user_text()
    game.send_command(commands.EraseText())
    assert (game.board.doomsday.name, game.get_project().name) == ("Doomsday Clock", "zq team")
    game.send_command(commands.EraseText(seat=1))
    assert "zq" not in game.state.model_dump_json()
    assert game.get_project().control is Control.PERSON


@pytest.mark.parametrize(
    ("subject", "subject_id", "name"),
    [
        (Subject.PROJECT, 1, "zq team"),
        (Subject.ATTRIBUTE, 0, "zq first"),
        (Subject.ATTRIBUTE, 2, "zq a"),
        (Subject.CANDIDATE, 1, "zq a"),
        (Subject.INVENTION, 1, "zq passes"),
        (Subject.INVENTION, 2, "zq fails"),
        (Subject.INVENTION, 3, "zq idea"),
        (Subject.INVENTION, 4, "zq open"),
        (Subject.RESEARCH, 1, "zq draft"),
        (Subject.DOOMSDAY, 0, "zq clock"),
        (Subject.IMPEDIMENT, 0, "zq wall"),
    ],
)
def test_remove_name_replaces_every_occurrence(subject, subject_id, name):
    game = create_game_with_user_text()
    assert f'"{name}"' in game.state.model_dump_json()
    game.send_command(RemoveName(subject=subject, id=subject_id))
    assert f'"{name}"' not in game.state.model_dump_json()
    assert "zq bye" in game.state.model_dump_json()
