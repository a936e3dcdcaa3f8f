"""Whole nights through the real bot."""

from collections import Counter
from datetime import datetime
from itertools import combinations, pairwise
from zoneinfo import ZoneInfo

from engine.tournament.model.state import Phase
from engine.tournament.table_games import list_shown_question_ids
from tests.cogs.tournament.driver import (
    add_members,
    announce_night,
    find_newest_night,
    list_question_ids,
    load_result_rows,
    start_night,
)
from tests.harness.database_helpers import dump_tables

POINTS = (10, 8, 6, 5, 4, 3, 2, 1)


def compute_points(tables, ranking):
    """Return each user's points if every table finishes in the order of `ranking`."""
    return Counter(
        {
            user.name: points
            for table in tables
            for user, points in zip(
                [user for user in ranking if user in table.users], POINTS, strict=False
            )
        }
    )


async def test_night_of_23_with_latecomers_leaver_and_restart_has_expected_results(server):
    *players, first_latecomer, second_latecomer = everyone = add_members(server, 25)
    leaver = players[-1]
    night = await start_night(server, *players)
    tables = night.list_tables()
    assert [len(table.users) for table in tables] == [8, 8, 7]
    assert len({table.game.channel_id for table in tables} - {server.channel.id}) == 3
    for table in tables:
        assert set(table.board.pinged_user_ids) == {user.id for user in table.users}
        assert f"/{table.game.channel_id})" in night.standings.text
    for first, second in combinations(tables, 2):
        assert list_question_ids(first, "charge") == list_question_ids(second, "charge")
        assert set(list_question_ids(first, "duel")).isdisjoint(list_question_ids(second, "duel"))

    await night.open_panels()
    await leaver.click_button("Leave", on=night.standings)
    assert "Your seat" in (await night.join_night(first_latecomer)).text
    assert "next round" in (await night.join_night(second_latecomer)).text
    ranking = [user for user in everyone if user is not leaver]
    await night.answer_in_order(ranking)
    await server.restart_bot(downtime_seconds=600)
    await night.load_night()
    await server.advance_time(1)
    tables = night.list_tables()
    expected_points = compute_points(tables, ranking)
    table_winners = {next(user for user in ranking if user in table.users) for table in tables}
    await night.wait_for_time_limit()
    shown_ids = set().union(*(list_shown_question_ids(table.state) for table in tables))
    thread_count = len(server.threads)

    await night.wait_for_round(2)
    tables = night.list_tables()
    assert [len(table.users) for table in tables] == [8, 8, 8]
    assert table_winners <= set(tables[0].users)
    assert "The final" in tables[0].board.text
    for higher, lower in pairwise(tables):
        assert min(expected_points[user.name] for user in higher.users) >= max(
            expected_points[user.name] for user in lower.users
        )
    assert shown_ids.isdisjoint(q.id for table in tables for q in table.state.pool.questions)
    assert len(server.threads) == thread_count
    ranking.reverse()
    expected_points += compute_points(tables, ranking)
    champion = next(user for user in ranking if user in tables[0].users)
    await night.play_round(ranking)

    rows = await load_result_rows(server)
    assert {row.name: row.points for row in rows} == expected_points
    assert [row.user_id for row in rows if row.is_champion] == [champion.id] == [rows[0].user_id]
    assert [row.rank for row in rows] == list(range(1, 25))
    assert [row.points for row in rows[1:]] == sorted(
        (row.points for row in rows[1:]), reverse=True
    )
    await server.advance_time(5)
    results, podium = champion.list_messages(server.channel)[-2:]
    assert f"Champion: **{champion.name}**" in podium.text
    assert all(user.name in results.text for user in ranking)
    assert podium.files["podium.png"].startswith(b"\x89PNG")


async def test_final_won_by_absorption_makes_founder_champion(server):
    ada, bo = add_members(server, 2)
    night = await start_night(server, ada, bo, rounds=1)
    (table,) = night.list_tables()
    await night.open_panels()
    for _ in range(20):
        await table.answer_question(ada)
    await table.play_duel(bo, ada)
    await server.advance_time(5)
    assert [(row.name, row.points, row.is_champion) for row in await load_result_rows(server)] == [
        (bo.name, 10, True),
        (ada.name, 8, False),
    ]
    assert ada.find_message_with_button("Rematch") is None


async def test_weekly_nights_across_daylight_saving_keep_hour_threads_and_results(server):
    ada, bo = add_members(server, 2)
    zone = ZoneInfo("Europe/Madrid")
    year = datetime.fromtimestamp(server.now, zone).year + 1
    first_day = datetime(year, 3, 5, 12, tzinfo=zone)
    await server.restart_bot(downtime_seconds=first_day.timestamp() - server.now)
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, time_zone=zone.key)
    )
    night = await announce_night(
        server,
        When={"time": "20:00", "repeat": "Every week"},
        Rounds={"rounds": "1", "minutes": "5"},
    )
    starts = []
    for week in range(8):
        await night.join_night(ada, bo)
        starts.append(datetime.fromtimestamp(night.state.starts_at, zone))
        await server.advance_time(night.state.starts_at - server.now - 1)
        await night.load_night()
        await night.wait_for_round(1)
        await night.play_round([ada, bo] if week % 4 else [bo, ada])
        await server.advance_time(5)
        night = await find_newest_night(server)

    assert {(start.weekday(), start.hour) for start in starts} == {(starts[0].weekday(), 20)}
    assert len({start.utcoffset() for start in starts}) == 2
    assert len(server.threads) == 3
    rows = await load_result_rows(server)
    assert sum(row.points for row in rows if row.user_id == ada.id) == 6 * 10 + 2 * 8
    assert sum(row.is_champion for row in rows if row.user_id == bo.id) == 2
    # Retention has deleted the first nights' games, but not their results.
    assert rows[0].game_id not in {row.id for row in (await dump_tables(server))["games"]}
    assert night.state.phase is Phase.SIGNUP


async def test_lone_player_with_computers_finishes_with_one_stored_result(server):
    ada = server.add_member("Ada")
    night = await announce_night(server, ada, Rounds={"rounds": "1", "minutes": "5"})
    offer = await server.moderator.click_button("Start now", on=night.card)
    await server.moderator.click_button("Start with computers", on=offer)
    await night.wait_for_round(1)
    assert [len(table.state.seats) for table in night.list_tables()] == [8, 8]
    await night.open_panels()
    await night.answer_in_order([ada])
    await server.advance_time(4)
    assert any("Computer 15" in table.board.text for table in night.list_tables())
    await server.advance_until(lambda: night.state.is_over, within=600)
    (row,) = await load_result_rows(server)
    assert (row.name, row.player_count) == ("Ada", 16)
    assert (
        "Computer 15"
        in (await server.advance_until(lambda: ada.find_message("Tournament results"))).text
    )
