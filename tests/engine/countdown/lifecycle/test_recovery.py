"""`Recover` with and without a known start of the outage."""

import pytest

from engine.countdown.model import events
from engine.countdown.model.enums import Phase
from engine.countdown.model.limits import DAY_SECONDS
from engine.game import Recover, Tick
from tests.engine.countdown.driver import EngineDriver, start_game


@pytest.mark.parametrize("seconds", [-365 * DAY_SECONDS, -3600, 600, 3 * DAY_SECONDS])
def test_recover_repeated_after_a_crash_counts_the_outage_once(seconds):
    game = start_game()
    game.now += 100
    since, expected_due = game.now, game.board.due + seconds
    game.now += seconds
    assert game.send_command(Recover(since=since)) == [
        events.Extended(turn=1, deadline=expected_due)
    ]
    game.now += 50
    game.send_command(Recover(since=since))
    assert game.board.due == expected_due + 50


def test_recover_with_an_outdated_heartbeat_gives_at_most_the_whole_turn():
    game = start_game()
    turn_seconds = game.board.due - game.now
    game.now += 3600
    game.send_command(Recover(since=game.now - 90 * DAY_SECONDS))
    assert game.board.due == game.now + turn_seconds


def test_recover_without_since_gives_an_overdue_sign_up_one_day():
    game = EngineDriver()
    game.now += 10 * DAY_SECONDS
    game.send_command(Recover())
    game.send_command(Tick())
    assert (game.board.phase, game.board.due) == (Phase.SIGN_UP, game.now + DAY_SECONDS)
