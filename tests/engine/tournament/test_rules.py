"""Sign-up, seating, points and the schedule of a tournament."""

from contextlib import suppress
from datetime import datetime
from random import Random
from statistics import fmean

import pytest

from engine.game import ErasePlayer, Recover, RuleViolationError, Tick
from engine.tournament.mechanics.seating import seat_by_skill
from engine.tournament.mechanics.standings import list_standings
from engine.tournament.model import commands, events
from engine.tournament.model.settings import TournamentSettings
from engine.tournament.model.state import (
    AbortCause,
    EndReason,
    Phase,
    PlayerStatus,
    TournamentState,
)
from engine.tournament.model.violations import ViolationCode
from engine.tournament.rules import apply_command, create_night

DAY = 86_400


def create_signup(player_count, **settings):
    """Return a night that starts at time `DAY`, with `player_count` players."""
    start = datetime.fromisoformat("1970-01-02")
    state = create_night(1, TournamentSettings(local_start=start, **settings), 0)
    for _ in range(player_count):
        apply_command(state, commands.Join(), 0)
    return state


def open_round(state):
    while state.phase is not Phase.SEATING:
        apply_command(state, Tick(), state.deadline)
    apply_command(state, commands.SeatPlayers(round_number=state.round_number, skills={}), DAY)


def build_report(state, index, seats, scores=None):
    finishers = tuple((seat, (scores or {}).get(seat, 0)) for seat in seats)
    return commands.ReportTable(
        round_number=state.round_number, table_index=index, finishers=finishers
    )


def report_round(state, absent=(), scores=None):
    """Finish every table in the order of its seats."""
    for index, table in enumerate(state.tables):
        seats = [seat for seat in table.seats if seat not in absent]
        apply_command(state, build_report(state, index, seats, scores), DAY)


def assert_rejected(state, command, reason):
    before = state.model_dump_json()
    with pytest.raises(RuleViolationError) as caught:
        apply_command(state, command, 0)
    assert (caught.value.reason, state.model_dump_json()) == (reason, before)


@pytest.mark.parametrize("player_count", [2, 8, 9, 17, 23, 24, 65, 127, 128])
def test_seat_by_skill_any_count_gives_even_sizes_and_averages(player_count):
    rng = Random(player_count)
    skills = {seat: rng.gauss(25, 5) for seat in range(player_count)}
    tables = seat_by_skill(skills, rng)
    assert sorted(seat for table in tables for seat in table) == list(skills)
    assert len(tables) == -(-player_count // 8)
    assert len(tables[0]) - len(tables[-1]) <= 1
    averages = [fmean(skills[seat] for seat in table) for table in tables]
    assert max(averages) - min(averages) < 1.5
    best_seats = set(sorted(skills, key=skills.get)[-len(tables) :])
    assert all(len(best_seats.intersection(table)) == 1 for table in tables)


def test_join_beyond_128_waits_and_is_promoted_in_order():
    state = create_signup(256)
    assert_rejected(state, commands.Join(), ViolationCode.WAITING_LIST_FULL)
    assert apply_command(state, commands.Leave(seat=5), 0)[1:] == [events.Promoted(seat=128)]
    assert apply_command(state, commands.RemovePlayer(seat=6), 0)[1:] == [events.Promoted(seat=129)]
    assert len(state.list_players(PlayerStatus.ACTIVE)) == 128
    assert_rejected(state, commands.Join(seat=6), ViolationCode.REMOVED)


def test_final_with_more_winners_than_seats_takes_best_scores():
    state = create_signup(128)
    open_round(state)
    winners = [table.seats[0] for table in state.tables]
    report_round(state, scores={seat: seat for seat in range(128)})
    open_round(state)
    assert state.tables[0].seats == sorted(winners, reverse=True)[:8]
    assert set(state.tables[1].seats) == set(sorted(winners)[:8])


def test_final_seats_table_winner_before_players_with_more_points():
    state = create_signup(32, round_count=3)
    open_round(state)
    last_seat = state.tables[0].seats[-1]
    report_round(state)
    open_round(state)
    table = next(table for table in state.tables if last_seat in table.seats)
    table.seats.sort(key=lambda seat: seat != last_seat)
    report_round(state)
    assert [player.seat for player in list_standings(state)].index(last_seat) >= 8
    open_round(state)
    assert last_seat in state.tables[0].seats
    state.tables[0].seats.sort(key=lambda seat: seat != last_seat)
    report_round(state)
    champion, *others = list_standings(state)
    assert state.champion == champion.seat == last_seat
    assert champion.points == 21 < others[0].points


def test_single_round_with_several_tables_crowns_winner_with_best_score():
    state = create_signup(16, round_count=1)
    open_round(state)
    winner = state.tables[1].seats[0]
    report_round(state, scores={winner: 9})
    assert state.champion == winner


def test_report_repeated_or_outdated_awards_nothing():
    state = create_signup(9)
    open_round(state)
    report = build_report(state, 0, state.tables[0].seats)
    assert [event.points for event in apply_command(state, report, DAY)] == [10, 8, 6, 5, 4]
    assert apply_command(state, report, DAY) == []
    report_round(state)
    open_round(state)
    assert apply_command(state, report, DAY) == []


def test_no_show_is_not_seated_again_unless_they_join():
    state = create_signup(5)
    open_round(state)
    apply_command(state, commands.Join(seat=4), DAY)
    report_round(state, absent={3, 4})
    open_round(state)
    assert sorted(state.tables[0].seats) == [0, 1, 2, 4]


def test_night_with_one_remaining_player_ends_with_leader_as_champion():
    state = create_signup(2)
    open_round(state)
    winner, loser = state.tables[0].seats
    report_round(state)
    apply_command(state, commands.Leave(seat=loser), DAY)
    open_round(state)
    assert (state.end_reason, state.champion) == (EndReason.FINISHED, winner)


@pytest.mark.parametrize(
    ("player_count", "delay", "reason"),
    [(1, 0, EndReason.TOO_FEW_PLAYERS), (2, 3601, EndReason.MISSED), (2, 3599, None)],
)
def test_start_late_or_underfilled_is_called_off(player_count, delay, reason):
    state = create_signup(player_count)
    assert events.ReminderDue() not in apply_command(state, Tick(), DAY + delay)
    assert state.end_reason is reason


def test_postponement_moves_reminder_but_not_next_week():
    state = create_signup(2, is_weekly=True)
    apply_command(state, commands.Postpone(seconds=1800), 0)
    assert state.deadline == DAY + 1200
    assert state.settings.advance_week(DAY).starts_at == 8 * DAY
    assert state.settings.advance_week(20 * DAY).starts_at == 22 * DAY
    assert_rejected(state, commands.Postpone(seconds=31 * DAY), ViolationCode.START_TOO_FAR)


def test_advance_week_over_nonexistent_hour_returns_to_same_hour():
    settings = TournamentSettings(
        local_start=datetime.fromisoformat("2031-03-23T02:30"), time_zone="Europe/Madrid"
    )
    assert (
        settings.advance_week(0).advance_week(0).starts_at - settings.starts_at == 14 * DAY - 3600
    )


@pytest.mark.parametrize("seed", range(30))
def test_random_commands_keep_invariants(seed):
    rng = Random(seed)
    state, now = create_signup(rng.choice([3, 20, 131]), round_count=rng.randint(1, 4)), 0
    while not state.is_over:
        seat = rng.randrange(state.next_seat_number)
        choices = [
            commands.Join(),
            commands.Join(seat=seat),
            commands.Leave(seat=seat),
            commands.RemovePlayer(seat=seat),
            ErasePlayer(seat=seat),
            Recover(),
            Tick(),
            commands.SeatPlayers(round_number=state.round_number, skills={seat: 30}),
        ]
        for index, table in enumerate(state.tables):
            seats = rng.sample(table.seats, len(table.seats) - rng.randrange(2))
            choices.append(build_report(state, index, seats))
        command = rng.choice(choices)
        now = max(now, state.deadline or 0) if command == Tick() else now
        with suppress(RuleViolationError):
            apply_command(state, command, now)
        assert command != Tick() or state.deadline is None or state.deadline > now
        assert len(state.list_players(PlayerStatus.ACTIVE)) <= 128
        seated = [seat for table in state.tables for seat in table.seats]
        assert len(seated) == len(set(seated))
        assert all(2 <= len(table.seats) <= 8 for table in state.tables)
    assert (state.champion is not None) == (state.end_reason is EndReason.FINISHED)
    assert state.champion is None or list_standings(state)[0].seat == state.champion
    assert TournamentState.model_validate_json(state.model_dump_json()) == state


def test_abort_round_ends_only_current_unfinished_round():
    state = create_signup(4, round_count=3)
    open_round(state)
    report_round(state)
    outdated = commands.AbortRound(round_number=1, cause=AbortCause.INTERNAL_ERROR)
    assert apply_command(state, outdated, DAY) == []
    open_round(state)
    assert apply_command(state, outdated, DAY) == []
    assert state.abort_cause is None
    apply_command(state, outdated.model_copy(update={"round_number": 2}), DAY)
    assert (state.end_reason, state.abort_cause) == (EndReason.FINISHED, AbortCause.INTERNAL_ERROR)
    assert state.get_player(state.champion).points == 10
