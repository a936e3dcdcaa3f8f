"""Idle seats, pauses and downtime."""

from engine.game import ErasePlayer, Recover, Stop, Tick
from engine.trivia.model.commands import HandOver, Leave, Pause, RecordActivity, Resume
from engine.trivia.model.events import Answered, ControlChanged, DuelEnded, Ended, Paused
from engine.trivia.model.state import Control, DuelPhase, EndReason
from engine.trivia.model.tuning import BalanceConfig
from engine.trivia.model.violations import ViolationCode
from tests.engine.trivia.driver import EngineDriver, filter_events, start_game

DAY_SECONDS = 86_400
DEFAULT_TIMEOUTS = BalanceConfig().model_dump()


def test_idle_seat_is_on_autoplay_until_next_command():
    game = start_game(**DEFAULT_TIMEOUTS)
    game.advance_time(100)
    game.send_command(RecordActivity(seat=1))
    assert game.advance_time(79) == []
    assert game.advance_time(1) == [ControlChanged(seat=0, control=Control.AUTOPLAY)]
    assert game.get_view().get_board().autoplay_seats == (0,)
    assert {
        (event.seat, event.by_computer) for event in filter_events(game.advance_time(20), Answered)
    } == {(0, True)}
    assert game.answer_questions(0)[0] == ControlChanged(seat=0, control=Control.PERSON)
    assert game.advance_time(30) == []


def test_leave_allows_return_and_autoplay_earns_no_awards():
    game = start_game()
    game.send_command(Leave(seat=0))
    assert any(event.right for event in filter_events(game.advance_time(35), Answered))
    assert game.send_command(RecordActivity(seat=0)) == [
        ControlChanged(seat=0, control=Control.PERSON)
    ]
    game.send_command(Stop())
    assert game.get_view().find_summary().best_accuracy is None


def test_seat_handed_over_or_erased_cannot_be_reclaimed():
    game = start_game(3)
    game.send_command(HandOver(seat=0))
    game.send_command(ErasePlayer(seat=1))
    for seat in (0, 1):
        game.assert_rejected(RecordActivity(seat=seat), ViolationCode.SEAT_LOST)
        game.assert_rejected(Leave(seat=seat), ViolationCode.SEAT_LOST)
    assert {event.seat for event in filter_events(game.advance_time(15), Answered)} == {0, 1}


def test_duel_ended_flags_side_with_computer_moves():
    game = start_game()
    duel = game.open_duel(0, 1)
    game.send_command(Leave(seat=1))
    game.advance_time(13)
    game.send_command(RecordActivity(seat=1))
    assert game.get_arena(duel).defender.committed
    events = game.advance_time(100)
    assert [event.by_computer for event in filter_events(events, Answered)[:4]] == [
        False,
        True,
        False,
        False,
    ]
    ended_event = filter_events(events, DuelEnded)[0]
    assert (ended_event.attacker_by_computer, ended_event.defender_by_computer) == (False, True)


def test_game_without_player_activity_ends_without_winner():
    game = start_game(8, **DEFAULT_TIMEOUTS)
    game.advance_time(599)
    assert game.advance_time(1) == [Ended(reason=EndReason.ABANDONED)]
    assert game.get_view().find_summary().founder is None


def test_downtime_counts_as_neither_idle_time_nor_play_time():
    game = start_game(**DEFAULT_TIMEOUTS)
    game.answer_questions(0, after=100)
    game.simulate_restart(DAY_SECONDS)
    assert game.advance_time(79) == []
    assert game.advance_time(1) == [ControlChanged(seat=1, control=Control.AUTOPLAY)]
    game.answer_questions(0)
    assert len(game.get_panel(0).question.options) == 4


def test_downtime_extends_lobby_expiry():
    game = EngineDriver()
    game.simulate_restart(DAY_SECONDS)
    assert game.get_view().lobby_expires_at == game.now + 900


def test_recover_replaces_open_duel_question():
    game = start_game()
    duel = game.open_duel(0, 1)
    before, stale_command = game.get_arena(duel), game.build_duel_command(1, duel)
    game.send_command(game.build_duel_command(0, duel))
    assert not filter_events(game.simulate_restart(DAY_SECONDS), Answered)
    after = game.get_arena(duel, 0)
    assert after.question.id != before.question.id
    assert (after.question_number, after.deadline, after.can_commit) == (1, game.now + 20, True)
    game.assert_rejected(stale_command, ViolationCode.STALE)
    assert game.send_command(Recover()) == []
    assert game.get_arena(duel, 0) == after


def test_recover_keeps_closed_duel_question():
    game = start_game()
    duel = game.open_duel(0, 1)
    game.play_round(duel, True, False)
    before = game.get_arena(duel)
    game.simulate_restart(DAY_SECONDS)
    assert game.get_arena(duel) == before._replace(deadline=game.now + 3)


def test_recover_restarts_ready_timer():
    game = start_game()
    duel = game.attack_seat(0, 1)
    game.simulate_restart(19)
    assert game.advance_time(19) == []
    assert game.get_arena(duel).phase is DuelPhase.READY


def test_pause_stops_all_timers():
    game = start_game(2, 1, **DEFAULT_TIMEOUTS)
    duel = game.open_duel(0, 1)
    question, command = game.get_arena(duel).question, game.build_duel_command(0, duel)
    assert game.send_command(Pause(reason="no_access")) == [Paused(reason="no_access")]
    assert game.assert_rejected(command, ViolationCode.PAUSED) == {"why": "no_access"}
    assert (
        game.advance_time(DAY_SECONDS / 2) + game.simulate_restart(60) + game.send_command(Tick())
        == []
    )
    game.send_command(Resume())
    assert game.send_command(Resume()) == []
    assert game.get_arena(duel).question.id != question.id
    assert {event.seat for event in game.advance_time(19)} == {2}


def test_pause_lasting_one_day_ends_game():
    game = start_game()
    game.now += 50
    game.send_command(Pause(reason="no_access"))
    game.advance_time(DAY_SECONDS - 1)
    game.send_command(Pause(reason="channel_gone"))
    assert game.advance_time(1) == [Ended(reason=EndReason.PAUSED_TOO_LONG)]
    assert game.get_view().find_summary().seconds == 50


def test_finished_game_ignores_tick_and_recover():
    game = start_game()
    game.send_command(Stop())
    summary = game.get_view().find_summary()
    assert game.simulate_restart(DAY_SECONDS) + game.send_command(Tick()) == []
    game.send_command(ErasePlayer(seat=0))
    assert game.get_view().find_summary() == summary
