"""The setup screens for an exact start date, the project limit and automatic handover."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.repositories.countdown.attributes import AttributeUse, record_attributes
from tests.cogs.countdown.driver import create_countdown


async def test_exact_start_sets_any_minute_and_survives_the_time_modal(server):
    modal_answers = {"Exact start": {"Day": "In two days", "Time": "7:43"}, "Time": {}}
    zone = ZoneInfo("Asia/Tokyo")
    day = datetime.fromtimestamp(server.now, zone) + timedelta(days=2)
    driver = await create_countdown(server, time_zone="Tokyo", modal_answers=modal_answers)
    expected = day.replace(hour=7, minute=43, second=0, microsecond=0)
    assert (await driver.get_public_state()).deadline == expected.timestamp()


async def test_exact_start_invalid_or_past_time_is_explained(server):
    host = server.moderator
    setup = await host.run_slash_command("countdown create")
    await host.click_button("Exact start", on=setup)
    assert "24-hour clock" in (await host.submit_modal({"Time": "25:00"})).text
    await host.click_button("Exact start", on=setup)
    await host.submit_modal({"Day": "Today", "Time": "0:00"})
    assert "within the next three days" in setup.text


async def test_setup_ratio_over_project_limit_is_explained(server):
    host = server.moderator
    setup = await host.run_slash_command("countdown create")
    await host.click_button("Players", on=setup)
    await host.submit_modal({"Seats": "6", "Computers to": "4:1"})
    assert "That makes 30 projects, and the most is 20" in setup.text


async def test_setup_stand_ins_button_disables_auto_handover(server):
    host = server.moderator
    setup = await host.run_slash_command("countdown create")
    await host.click_button("Stand-ins: on", on=setup)
    await host.click_button("Create game", on=setup)
    await server.advance_time(1)
    assert host.find_message("does not stand in for absent players")


async def test_joiner_pages_through_all_past_attributes_and_returns_to_domains(server):
    driver, ada = await create_countdown(server), server.add_member("Ada")
    guild_id = (await driver.get_game()).guild_id
    uses = [AttributeUse(f"trait{index}", f"Trait {index:02}", True, 0) for index in range(30)]

    async def store_attributes():
        async with server.bot.database.begin_transaction() as connection:
            await record_attributes(connection, guild_id, driver.id, uses)

    await server.run_coroutine(store_attributes())
    card = ada.find_message_with_button(f"countdown.join:{driver.id}", server.channel)
    screen = await ada.click_button(f"countdown.join:{driver.id}", on=card)
    await ada.click_button("Past attributes", on=screen)
    await ada.click_button("▶", on=screen)
    assert "Trait 29" in screen.text
    await ada.click_button("Back", on=screen)
    assert "Pick a domain" in screen.text


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Delhi", "Kolkata"),
        ("San Francisco", "Los Angeles"),
        ("Londres", "London"),
        ("UTC+5:30", "Kolkata"),
    ],
)
async def test_time_modal_finds_zone_by_city_or_offset(server, query, expected):
    setup = await server.moderator.run_slash_command("countdown create")
    await server.moderator.click_button("Time", on=setup)
    assert expected in (await server.moderator.submit_modal({"Time zone": query})).text
