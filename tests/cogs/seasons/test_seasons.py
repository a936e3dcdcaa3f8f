"""Seasons through the real bot: setup, nights, tables, sharing and export."""

import json
from datetime import datetime
from io import BytesIO
from zoneinfo import ZoneInfo

import pytest
from openpyxl import load_workbook

from bot.database.tables.seasons import seasons
from cogs.profiles.routes import EXPORT_LEADERBOARD
from cogs.seasons import routes
from tests.cogs.daily.driver import compute_seconds_until, set_time_zone
from tests.cogs.seasons.driver import (
    create_season,
    end_season,
    format_day,
    insert_night,
    list_entry_lines,
    list_table_posts,
)
from tests.cogs.tournament.driver import add_members, announce_night, find_newest_night, start_night
from tests.harness.database_helpers import dump_tables, execute_write, find_tables_containing


async def test_eight_weekly_nights_across_daylight_saving_give_expected_table(server):
    ada, bo, cy = map(server.add_member, ("Ada", "Bo", "Cy"))
    zone = ZoneInfo("Europe/Madrid")
    first_day = datetime(datetime.fromtimestamp(server.now, zone).year + 1, 3, 5, 12, tzinfo=zone)
    await server.restart_bot(downtime_seconds=first_day.timestamp() - server.now)
    await set_time_zone(server, zone.key)
    await create_season(server, name="Spring", length="8", drops="1")
    night = await announce_night(
        server,
        When={"time": "20:00", "repeat": "Every week"},
        Rounds={"rounds": "1", "minutes": "5"},
    )
    # The ranks earn 10, 8 and 6 points. The ninth night is after the season.
    rankings = [*[[ada, bo, cy]] * 3, [bo, cy], [cy, bo, ada], *[[bo, ada, cy]] * 2, [cy, ada, bo]]
    starts = []
    for week, ranking in enumerate([*rankings, [cy, bo]], 1):
        await night.join_night(*ranking)
        starts.append(datetime.fromtimestamp(night.state.starts_at, zone))
        await server.advance_time(night.state.starts_at - server.now - 1)
        await night.load_night()
        await night.wait_for_round(1)
        await night.play_round(ranking)
        if week in (4, 8):
            await server.restart_bot()
        await server.advance_time(10)
        assert len(list_table_posts(server)) == min(week, 8)
        night = await find_newest_night(server)

    assert {start.hour for start in starts} == {20}
    assert starts[0].utcoffset() != starts[7].utcoffset()
    posts = list_table_posts(server)
    assert "Nights played: 4 of 8 · Each player's best 3 count" in posts[3].text
    assert list_entry_lines(posts[3])[0] == "🥇 Ada · **30** · 3 nights · 🏆 3"
    expected_lines = [
        "🥇 Bo · **62** · 8 nights · 🏆 3",
        "🥈 Ada · **60** · 7 nights · 🏆 3",
        "🥉 Cy · **52** · 8 nights · 🏆 2",
    ]
    assert list_entry_lines(posts[-1]) == expected_lines
    assert "Its champion: **Bo**" in posts[-1].text
    await create_season(server, name="Summer")
    await server.moderator.run_slash_command("leaderboard")
    assert list_entry_lines(await server.moderator.click_button("Tournaments"))[0].startswith(
        "🥇 Cy"
    )
    assert list_entry_lines(await server.moderator.select_option("Spring")) == expected_lines


async def test_season_with_dates_waits_for_night_that_began_on_last_day(server):
    ada, bo = add_members(server, 2)
    await set_time_zone(server, "Etc/GMT-3")
    await server.advance_time(compute_seconds_until(server, 0, "Etc/GMT-3") - 120)
    await create_season(server, length=format_day(server), drops="0")
    night = await start_night(server, ada, bo, rounds=1)
    await night.play_round([bo, ada])
    assert not list_table_posts(server)
    await server.advance_time(10)
    (post,) = list_table_posts(server)
    assert "Its champion: **P01**" in post.text


async def test_season_with_dates_ends_once_after_outage_and_ignores_other_nights(server):
    ada, bo = add_members(server, 2)
    await insert_night(server, [bo, ada], days_ago=3)
    await insert_night(server, [ada, bo], days_ago=2)
    screen = await create_season(
        server, first_day=format_day(server, -2), length=format_day(server, 5)
    )
    assert "Nights played: 1" in screen.text
    await server.advance_time(compute_seconds_until(server, 0) + 5 * 86_400 - 1)
    assert not list_table_posts(server)
    await server.restart_bot(downtime_seconds=3600)
    await insert_night(server, [bo, ada])
    await server.advance_time(5)
    await server.restart_bot()
    await server.advance_time(5)
    (post,) = list_table_posts(server)
    assert list_entry_lines(post) == [
        "🥇 P00 · **10** · 1 night · 🏆 1",
        "🥈 P01 · **9** · 1 night",
    ]


async def test_standings_post_uses_guild_locale_without_language_setting(server):
    await insert_night(server, add_members(server, 2), days_ago=1)
    await create_season(server, first_day=format_day(server, -1), length=format_day(server))
    server.set_locale("es-ES")
    await server.advance_time(days=1, seconds=5)
    (post,) = list_table_posts(server)
    assert "Noches jugadas: 1" in post.text


async def test_edit_recomputes_table_and_delete_keeps_results(server):
    ada, bo = add_members(server, 2)
    await insert_night(server, [ada, bo], days_ago=2)
    await insert_night(server, [bo], days_ago=1)
    screen = await create_season(server, first_day=format_day(server, -5), drops="0")
    assert list_entry_lines(screen)[0].startswith("🥇 P01 · **19**")
    await server.moderator.click_button("Edit")
    screen = await server.moderator.submit_modal({"name": "# @everyone", "drops": "1"})
    assert list_entry_lines(screen)[0].startswith("🥇 P01 · **10**")
    assert r"\# \@everyone" in screen.text
    await server.moderator.click_button("End or delete")
    assert "New season" in (await server.moderator.click_button("Delete")).labels
    assert len((await dump_tables(server))["tournament_results"]) == 3


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"length": "0"}, "from 1 to 104"),
        ({"length": "next May"}, "from 1 to 104"),
        ({"length": "1"}, "Drop fewer nights"),
        ({"length": "9999-12-31"}, "within a year after"),
        ({"first_day": "03/04/2031"}, "year-month-day"),
        ({"first_day": "0001-01-01"}, "within a year of today"),
    ],
)
async def test_invalid_form_is_explained_and_kept(server, answers, expected):
    assert expected in (await create_season(server, name="Spring", **answers)).text
    modal = await server.moderator.click_button("Try again")
    for field_id, value in (answers | {"name": "Spring"}).items():
        assert modal.get_field(field_id).component["value"] == value
    assert "seasons" not in await dump_tables(server)


async def test_member_can_read_and_share_but_not_change_or_export(server):
    ines, bo = server.add_member("Inés", locale="es-ES"), server.add_member("Bo")
    await insert_night(server, [ines, bo])
    await create_season(server)
    screen = await bo.run_slash_command("season")
    assert screen.labels == ["Full standings"]
    host_routes = (routes.OPEN_MODAL, routes.SELECT_ROLE, routes.END, routes.DELETE)
    for custom_id in (*(route(1) for route in host_routes), EXPORT_LEADERBOARD("tournament", 1)):
        assert "Ask a moderator" in (await bo.send_raw_interaction(custom_id, on=screen)).text
    assert "Export" not in (await bo.click_button("Full standings", on=screen)).labels

    await ines.run_slash_command("season")
    assert "👈" in (await ines.click_button("Clasificación completa")).text
    post = await ines.click_button("Compartir")
    assert not post.ephemeral
    assert list_entry_lines(post) == [
        "🥇 Inés · **10** · 1 night · 🏆 1",
        "🥈 Bo · **9** · 1 night",
    ]
    assert (await bo.click_button("Full standings", on=post)).ephemeral


async def test_export_keeps_names_and_ids_as_text(server):
    names = ["=1+1", "<r><t>x</t></r>", "007", "https://example.com"]
    users = [server.add_member(name) for name in names]
    await insert_night(server, users, days_ago=1)
    await insert_night(server, users[:1])
    await create_season(server, first_day=format_day(server, -1))
    await server.moderator.click_button("Full standings")
    (content,) = (await server.moderator.click_button("Export")).files.values()
    headings, *rows = load_workbook(BytesIO(content)).active.rows
    assert [cell.value for cell in headings[-2:]] == [format_day(server, -1), format_day(server)]
    assert [(row[1].value.strip(), row[2].value) for row in rows] == [
        (user.name, str(user.id)) for user in users
    ]
    assert {(row[1].data_type, row[1].hyperlink) for row in rows} == {("s", None)}
    assert [[cell.value for cell in row[3:]] for row in rows[:2]] == [
        [10, 10, 2, 2, 10, 10],
        [9, 0, 1, 0, 9, None],
    ]


async def test_leaderboard_reaches_every_one_of_many_seasons(server):
    common = {"guild_id": server.guild.id, "drop_count": 0, "is_finished": True, "channel_id": 1}
    rows = [
        common
        | {"number": number, "name": f"S{number}", "starts_at": number, "ends_at": number + 1}
        | {"is_role_nightly": False}
        for number in range(1, 61)
    ]
    await execute_write(server, seasons.insert(), rows)
    await server.moderator.run_slash_command("leaderboard")
    screen = await server.moderator.click_button("Tournaments")
    labels = set(screen.selects[0].options)
    for _window in range(2):
        labels |= set((await server.moderator.select_option("Older…")).selects[0].options)
    assert labels == {row["name"] for row in rows} | {"Older…", "Newer…"}


async def test_privacy_export_and_erasure_cover_season_table(server):
    ada, bo = add_members(server, 2)
    await insert_night(server, [ada, bo])
    await create_season(server)
    await end_season(server)
    await ada.run_slash_command("privacy")
    (content,) = (await ada.click_button("Send me my data")).files.values()
    assert json.loads(content)["tournament_results"][0]["points"] == 10
    await ada.click_button("Delete my data")
    await ada.click_button("Delete for good")
    await server.advance_time(5)
    assert not await find_tables_containing(server, ada.id, ada.name)
    assert "P00" not in (await bo.run_slash_command("season")).text
