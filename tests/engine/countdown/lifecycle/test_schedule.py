"""Deadlines, readiness, absence and outages."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from engine.countdown.model import commands, events
from engine.countdown.model.commands import (
    AddOrder,
    Extend,
    HandOver,
    Pause,
    Ready,
    Resume,
    TakeBack,
)
from engine.countdown.model.enums import Control, Ending, PauseReason
from engine.countdown.model.limits import DAY_SECONDS, MAX_TURNS, READY_GRACE_SECONDS
from engine.countdown.model.violations import ViolationCode
from engine.countdown.views.results import compute_standings
from engine.game import Recover, Stop, Tick
from tests.engine.countdown.driver import (
    NOW,
    EngineDriver,
    build_develop_action,
    filter_events,
    start_game,
)

HOUR_SECONDS = 3600


def test_tick_resolves_turn_once_and_not_before_deadline():
    game = start_game()
    game.now = game.state.deadline - 1
    assert game.send_command(Tick()) == []
    assert filter_events(game.tick_at_deadline(), events.TurnResolved)
    assert game.send_command(Tick()) == []
    game.assert_rejected(Ready(seat=1, turn=1), ViolationCode.STALE_TURN, turn=2)
    game.assert_rejected(Extend(turn=1), ViolationCode.STALE_TURN)


@pytest.mark.parametrize(("month", "day", "dst_turn_hours"), [(3, 25, 23), (10, 28, 25)])
@pytest.mark.parametrize("hour", [2, 20])
def test_daily_deadline_keeps_local_hour_across_dst_change(month, day, dst_turn_hours, hour):
    game, zone = (
        start_game(time_zone="Europe/Berlin", deadline_hour=hour),
        ZoneInfo("Europe/Berlin"),
    )
    game.now = datetime(2027, month, day, tzinfo=UTC).timestamp()
    game.send_command(Tick())
    turn_hours = []
    for _ in range(5):
        game.play_turns()
        turn_hours.append((game.state.deadline - game.now) / HOUR_SECONDS)
    assert sorted(turn_hours) == sorted([24] * 4 + [dst_turn_hours])
    assert datetime.fromtimestamp(game.state.deadline, zone).hour == hour


def test_daily_turn_runs_early_only_if_enabled_and_keeps_deadline_hour():
    default_game, early_game = start_game(), start_game(early_turns=True)
    assert default_game.mark_all_ready() == []
    early_game.now += 20 * HOUR_SECONDS
    early_game.mark_all_ready()
    early_game.tick_at_deadline()
    assert early_game.state.deadline == default_game.state.deadline + DAY_SECONDS


def test_early_turn_is_announced_and_canceled_by_unready():
    game = start_game(turn_seconds=600)
    due = game.state.deadline
    assert game.mark_all_ready() == [
        events.EarlyTurnAnnounced(turn=1, at=game.now + READY_GRACE_SECONDS)
    ]
    assert (game.board.turn, game.state.deadline) == (1, game.now + READY_GRACE_SECONDS)
    assert game.send_command(Ready(seat=2, ready=False)) == [events.EarlyTurnCalledOff(turn=1)]
    assert game.state.deadline == due


def test_turn_with_all_seats_on_autoplay_keeps_full_length():
    game = start_game(turn_seconds=600)
    for seat in (1, 2):
        game.send_command(HandOver(seat=seat))
    game.tick_at_deadline()
    assert game.state.deadline == game.now + 600


def test_extend_cancels_early_turn():
    game = start_game(turn_seconds=600)
    due = game.state.deadline
    game.mark_all_ready()
    assert game.send_command(Extend(seconds=90)) == [events.Extended(turn=1, deadline=due + 90)]
    game.now += READY_GRACE_SECONDS
    assert game.send_command(Tick()) == []
    game.send_command(Extend())
    assert game.state.deadline == due + 90 + 600


def test_practice_game_starts_on_join_advances_on_ready_and_ends_if_idle():
    game = EngineDriver(practice=True, ratio=(3, 1))
    game.join_game()
    assert (game.board.turn, len(game.board.projects)) == (1, 4)
    game.send_command(Ready(seat=1))
    game.tick_at_deadline()
    assert (game.board.turn, game.now) == (2, NOW)
    game.tick_at_deadline()
    assert (game.board.ending, game.now) == (Ending.ABANDONED, NOW + 7 * DAY_SECONDS)


def test_pause_clears_deadline_but_accepts_orders():
    game = start_game()
    game.assert_rejected(Resume(), ViolationCode.NOT_PAUSED)
    game.send_command(Pause())
    game.now += 9 * DAY_SECONDS + 23 * HOUR_SECONDS
    assert (game.state.deadline, game.send_command(Tick())) == (None, [])
    game.send_command(AddOrder(seat=1, action=build_develop_action()))
    game.assert_rejected(Extend(), ViolationCode.PAUSED)
    game.assert_rejected(Pause(), ViolationCode.PAUSED)
    game.send_command(Resume())
    assert game.state.deadline == game.now + 25 * HOUR_SECONDS


@pytest.mark.parametrize("turn_seconds", [DAY_SECONDS, 600])
def test_outage_resolves_one_turn_and_leaves_at_least_half_a_turn(turn_seconds):
    game = start_game(turn_seconds=turn_seconds)
    state_json = game.state.model_dump_json()
    assert (game.send_command(Recover()), game.state.model_dump_json()) == ([], state_json)
    game.now += 5 * DAY_SECONDS + 23 * HOUR_SECONDS
    assert (game.send_command(Recover()), game.board.turn) == ([], 1)
    game.send_command(Tick())
    assert (game.board.turn, game.get_private_state().inactive_turns) == (2, 0)
    assert game.state.deadline >= game.now + turn_seconds / 2


def test_three_inactive_turns_enable_autoplay_whatever_is_queued():
    game = start_game()
    game.set_queue(build_develop_action(), seat=2)
    handover_events = [filter_events(game.tick_at_deadline(), events.HandedOver) for _ in range(5)]
    assert handover_events == [
        [],
        [],
        [events.HandedOver(seat=1, absent=True)],
        [events.HandedOver(seat=2, absent=True)],
        [],
    ]
    assert game.get_order_results()
    game.assert_rejected(
        AddOrder(seat=1, action=build_develop_action(5)), ViolationCode.AUTOPLAY_ACTIVE
    )
    assert game.send_command(TakeBack(seat=1)) == [events.TakenBack(seat=1)]
    turn_counts = {
        standing.seat: (standing.turns, standing.computer_turns, standing.unattended_turns)
        for standing in compute_standings(game.board)
    }
    assert turn_counts == {1: (5, 2, 3), 2: (5, 1, 3)}


def test_absent_player_is_warned_one_turn_before_handover():
    game = start_game()
    warned_turns = []
    for _ in range(5):
        game.record_activity(2)
        if filter_events(game.tick_at_deadline(), events.AbsenceWarned):
            warned_turns.append((game.board.turn, game.get_project().control))
    assert warned_turns == [(3, "person")]
    assert (game.get_project(1).control, game.get_project(2).control) == ("absent", "person")


def test_auto_handover_disabled_keeps_control_and_counts_unattended_turns():
    game = start_game(auto_handover=False)
    for _ in range(5):
        game.record_activity(2)
        assert not filter_events(game.tick_at_deadline(), events.HandedOver | events.AbsenceWarned)
    played = {row.seat: row.has_played_half(5) for row in compute_standings(game.board)}
    assert played == {1: False, 2: True}


def test_deserted_game_pauses_until_player_activity():
    game = start_game(ratio=(1, 1))
    while game.state.deadline:
        game.tick_at_deadline()
    assert (game.board.turn, game.board.paused) == (8, PauseReason.DESERTED)
    assert filter_events(game.record_activity(2), events.Resumed)


def test_moderator_pause_replaces_deserted_pause():
    game = start_game(ratio=(1, 1))
    while game.state.deadline:
        game.tick_at_deadline()
    game.send_command(Pause())
    game.record_activity(2)
    assert game.board.paused is PauseReason.MODERATOR


def test_reseat_applies_only_to_human_seats_and_stop_ends_game():
    game = start_game(ratio=(1, 2))
    game.send_command(HandOver(seat=1))
    game.send_command(commands.Reseat(seat=1))
    assert game.get_project().control is Control.PERSON
    game.assert_rejected(commands.Reseat(seat=3), ViolationCode.NOT_A_HUMAN_SEAT)
    game.assert_rejected(
        AddOrder(seat=3, action=build_develop_action()), ViolationCode.NOT_A_HUMAN_SEAT
    )
    assert game.send_command(Stop()) == [events.Ended(ending=Ending.STOPPED, winners=(), turn=1)]
    assert (game.state.is_over, game.state.deadline) == (True, None)


def test_game_at_max_turns_ends():
    game = start_game()
    game.board.turn = MAX_TURNS
    game.play_turns()
    assert game.board.ending is Ending.TURN_LIMIT
