from random import Random

import pytest

from engine.countdown.lifecycle.absence import is_seat_abandoned
from engine.countdown.model import commands, events
from engine.countdown.model.diplomacy import Clauses
from engine.countdown.model.enums import Action, ActionType, Control, Phase
from engine.countdown.model.limits import DAY_SECONDS, MAX_AWAY_TURNS, PRACTICE_IDLE_TIMEOUT_SECONDS
from engine.countdown.model.seats import VacancyReason
from engine.countdown.model.violations import ViolationCode
from engine.game import ErasePlayer, RuleViolationError, Tick
from tests.engine.countdown.driver import EngineDriver, filter_events, start_game

HOUR_SECONDS = 3600


def resign_seat(game, seat, offers_seat=False):
    """Resign `seat`, and return its player's keys."""
    new_events = game.send_command(commands.Resign(seat=seat, offers_seat=offers_seat))
    return (filter_events(new_events, events.PlayerReleased)[0].key,)


def test_away_project_returns_in_its_turn_with_no_inactivity():
    game = start_game()
    game.send_command(commands.SetAway(seat=2, return_turn=6))
    for _ in range(5):
        assert game.get_project(2).control is Control.AUTOPLAY
        game.record_activity(1)
        new_events = game.tick_at_deadline()
    assert events.AbsenceEnded(seat=2) in new_events
    game.tick_at_deadline()
    assert game.get_project(2).control is Control.PERSON


def test_away_taken_back_early_cancels_the_return():
    game = start_game()
    game.assert_rejected(commands.SetAway(seat=1, return_turn=1), ViolationCode.OUT_OF_RANGE)
    game.assert_rejected(
        commands.SetAway(seat=1, return_turn=2 + MAX_AWAY_TURNS), ViolationCode.OUT_OF_RANGE
    )
    game.send_command(commands.SetAway(seat=1, return_turn=2))
    game.send_command(commands.TakeBack(seat=1))
    game.send_command(commands.HandOver(seat=1))
    game.play_turns(2)
    assert game.get_project(1).control is Control.AUTOPLAY


def test_former_player_can_take_only_their_own_seat():
    game = start_game(".com", ".com", ".com", late_starts=True)
    game.board.options = game.board.options.model_copy(update={"max_people": 4})
    keys = resign_seat(game, 1)
    resign_seat(game, 2, offers_seat=True)
    for command in (
        commands.Reseat(seat=2, former_keys=keys, is_claim=True),
        commands.Reseat(seat=3, former_keys=keys),
        commands.Join(name="Again", domain=".com", former_keys=keys),
    ):
        game.assert_rejected(command, ViolationCode.HELD_ANOTHER_SEAT, seat=1)
    game.assert_rejected(commands.Reseat(seat=1, is_claim=True), ViolationCode.SEAT_NOT_OFFERED)
    game.send_command(commands.Reseat(seat=1, former_keys=keys, is_claim=True))
    assert game.get_project(1).control is Control.PERSON
    assert 1 not in game.board.vacancies


@pytest.mark.parametrize("is_offered", [False, True])
def test_removed_player_returns_only_through_a_moderator(is_offered):
    game = start_game()
    new_events = game.send_command(commands.RemovePlayer(seat=1, reason=VacancyReason.REMOVED))
    keys = (filter_events(new_events, events.PlayerReleased)[0].key,)
    game.send_command(commands.OfferSeat(seat=1, is_offered=is_offered))
    game.assert_rejected(
        commands.Reseat(seat=1, former_keys=keys, is_claim=True), ViolationCode.SEAT_NOT_OFFERED
    )
    game.send_command(commands.Reseat(seat=1, former_keys=keys))
    keys += resign_seat(game, 1)
    game.send_command(commands.Reseat(seat=1, former_keys=keys, is_claim=True))
    assert game.get_project(1).control is Control.PERSON


def test_offer_seat_needs_an_abandoned_seat_and_ends_when_its_player_returns():
    game = start_game()
    game.assert_rejected(commands.OfferSeat(seat=2), ViolationCode.SEAT_NOT_ABANDONED)
    game.get_project(2).control = Control.ABSENT
    game.send_command(commands.OfferSeat(seat=2))
    assert game.board.offered_seats == (2,)
    game.send_command(commands.TakeBack(seat=2))
    game.assert_rejected(commands.Reseat(seat=2, is_claim=True), ViolationCode.SEAT_NOT_OFFERED)


@pytest.mark.parametrize(
    ("seconds_left", "pause_seconds", "expected_delay"),
    [
        (20 * HOUR_SECONDS, 30, 0),
        (2 * HOUR_SECONDS, 30, 0),
        (5 * HOUR_SECONDS, 2 * HOUR_SECONDS, 0),
        (10, 30, 30),
        (6 * HOUR_SECONDS, 5 * HOUR_SECONDS, DAY_SECONDS),
        (HOUR_SECONDS, 3 * HOUR_SECONDS, DAY_SECONDS),
    ],
)
def test_resume_moves_a_daily_deadline_only_as_needed(seconds_left, pause_seconds, expected_delay):
    game = start_game()
    deadline = game.board.due
    game.now = deadline - seconds_left
    game.send_command(commands.Pause())
    game.now += pause_seconds
    game.send_command(commands.Resume())
    assert game.board.due == deadline + expected_delay


def test_practice_idle_timeout_counts_from_the_last_command():
    game = EngineDriver(practice=True, ratio=(1, 1))
    game.join_game()
    game.now += PRACTICE_IDLE_TIMEOUT_SECONDS - 300
    game.set_queue(Action(ActionType.GUARD))
    game.now += PRACTICE_IDLE_TIMEOUT_SECONDS - 1
    game.send_command(Tick())
    assert game.board.phase is Phase.MAIN
    game.now += 1
    game.send_command(Tick())
    assert game.board.phase is Phase.OVER


def generate_seat_command(game, rng):
    """Return a random command about seats, messages or truces, which is often invalid."""
    seat, other, flag = rng.randint(1, 6), rng.randint(1, 6), rng.random() < 0.5
    former_keys = tuple(key for key in game.state.former_players if rng.random() < 0.1)
    offer = rng.choice([0, *(offer.id for offer in game.state.offers)])
    return rng.choice(
        [
            commands.SetAway(seat=seat, return_turn=game.board.turn + rng.randint(0, 3)),
            commands.HandOver(seat=seat),
            *[commands.TakeBack(seat=seat)] * 2,
            commands.Resign(seat=seat, offers_seat=flag),
            commands.RemovePlayer(seat=seat, reason=rng.choice(list(VacancyReason))),
            commands.OfferSeat(seat=seat, is_offered=flag),
            *[commands.Reseat(seat=seat, former_keys=former_keys, is_claim=flag)] * 5,
            commands.SetSilenced(seat=seat, is_silenced=flag),
            commands.SendMessage(seat=seat, to=(other,), text="Hello"),
            commands.SetMutedSeats(seat=seat, muted=(other,)),
            commands.OfferPact(seat=seat, to=other, clauses=Clauses("Peace", truce_turns=2)),
            commands.Accept(seat=seat, offer=offer),
            ErasePlayer(seat=rng.choice([seat, *former_keys])),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
def test_random_seat_commands_keep_control_consistent_and_rejections_change_nothing(seed):
    game, rng = start_game(*[".com"] * 4, ratio=(1, 4), seed=seed), Random(seed)
    for step in range(1, 201):
        state_json = game.state.model_dump_json()
        try:
            game.send_command(generate_seat_command(game, rng))
        except RuleViolationError:
            assert game.state.model_dump_json() == state_json
        if not step % 25:
            game.play_turns()
        board = game.board
        assert all(is_seat_abandoned(board, seat) for seat in board.offered_seats)
        assert all(board.projects[seat].control is Control.COMPUTER for seat in board.vacancies)
        for seat, return_turn in board.return_turns.items():
            assert board.projects[seat].control is Control.AUTOPLAY
            assert return_turn > board.turn
