"""Reserved seats, the start gate and the time limit."""

from engine.trivia.model.commands import (
    Answer,
    Attack,
    Begin,
    ReassignSeat,
    RecordActivity,
    TakeSeat,
)
from engine.trivia.model.events import ControlChanged, SeatTaken
from engine.trivia.model.state import Control, EndReason, TableOptions
from engine.trivia.model.violations import ViolationCode
from engine.trivia.simulation import generate_questions
from tests.engine.trivia.driver import EngineDriver


def start_table(*, present, people=3, **options):
    game = EngineDriver(people=people)
    game.state.table = TableOptions(parent_game_id=1, title="", **options)
    game.begin_game()
    for seat in present:
        game.send_command(RecordActivity(seat=seat))
    return game


def test_begin_records_that_computer_covers_reserved_seats():
    game = EngineDriver(people=2)
    game.state.table = TableOptions(parent_game_id=1, title="")
    events = game.send_command(Begin(batch=generate_questions(game.state.selection)))
    changes = [event for event in events if isinstance(event, ControlChanged)]
    assert changes == [ControlChanged(seat=seat, control=Control.AUTOPLAY) for seat in (0, 1)]


def test_start_gate_hides_questions_until_everyone_arrives():
    game = start_table(present=[0, 1], start_timeout=45, time_limit=100)
    game.advance_time(30)
    assert game.get_panel(0).question is None
    game.assert_rejected(Answer(seat=0, question_number=1, option=0), ViolationCode.NOT_BEGUN)
    assert game.state.answers == (0, 0)
    game.send_command(RecordActivity(seat=2))
    assert game.get_panel(0).question is not None
    game.advance_time(99)
    assert not game.state.is_over
    game.advance_time(1)
    assert game.state.end_reason is EndReason.TIME_UP


def test_start_gate_timeout_lets_computer_cover_and_latecomer_replace_no_show():
    game = start_table(present=[0, 1], start_timeout=45)
    game.assert_rejected(ReassignSeat(), ViolationCode.NO_OPEN_SEAT)
    game.advance_time(60)
    assert game.state.answers[1] > 0
    game.assert_rejected(TakeSeat(), ViolationCode.NO_OPEN_SEAT)
    assert SeatTaken(seat=2) in game.send_command(ReassignSeat())
    assert game.state.get_seat(2).control is Control.PERSON
    game.assert_rejected(ReassignSeat(), ViolationCode.NO_OPEN_SEAT)


def test_downtime_shortens_neither_start_timeout_nor_time_limit():
    game = start_table(present=[0], start_timeout=45, time_limit=100)
    game.simulate_restart(500)
    game.advance_time(44)
    assert game.state.is_gated
    game.advance_time(1)
    game.simulate_restart(500)
    game.advance_time(99)
    assert not game.state.table.is_overtime


def test_time_limit_lets_running_duel_finish_and_starts_no_other():
    game = start_table(present=range(4), people=4, time_limit=50)
    game.fill_bar(2)
    game.fill_bar(0)
    game.advance_time(game.state.started_at + 45 - game.now)
    duel = game.open_duel(0, 1)
    game.play_round(duel, attacker_right=True, defender_right=False)
    game.advance_time(game.state.started_at + 50 - game.now)
    assert game.state.table.is_overtime
    game.assert_rejected(Attack(seat=2, target=3), ViolationCode.TIME_UP)
    game.advance_time(60)
    assert game.state.end_reason is EndReason.TIME_UP
    assert game.get_view().find_summary().ranking[0][::3] == (0, 2)
