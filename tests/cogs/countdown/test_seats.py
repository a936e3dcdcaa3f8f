"""Absence, resignation, claims, removal, and the announcements of schedule changes."""

import json

import pytest

from bot.repositories.countdown.attributes import list_past_attributes
from cogs.countdown import routes
from cogs.countdown.adapter import CountdownAdapter
from engine.countdown.model.commands import StartResearch
from engine.countdown.model.enums import Control, MaterialDesign, Phase
from engine.countdown.rules import apply_command
from tests.cogs.countdown.driver import (
    CountdownDriver,
    create_countdown,
    create_game_with_materials,
    join_game,
    navigate_to,
    open_dashboard,
    start_game,
)
from tests.cogs.privacy.test_erasure import erase_user_data, export_user_data
from tests.harness.database_helpers import find_tables_containing


async def manage_game(server, *steps):
    moderator = server.moderator
    return await navigate_to(
        moderator, *steps, on=await moderator.run_slash_command("countdown manage")
    )


async def test_away_shows_in_public_and_returns_the_project_with_a_mention(server):
    driver = await start_game(server)
    ada, bo = driver.players
    dashboard = await navigate_to(bo, "Away until…", "Back for turn 3")
    assert "playing for you until turn 3" in dashboard.text
    assert "Away until turn 3" in (await navigate_to(ada, "The race", "Bo Labs")).text
    assert "**Bo Labs** · Away until turn 3" in (await manage_game(server)).text
    for _ in range(2):
        await driver.advance_turn()
    assert (await driver.get_project_context(bo)).project.control is Control.PERSON
    (post,) = driver.list_public_messages("Welcome back")
    assert bo.mention in post.text
    assert "**Ada Labs** · Not seen for 1 turn" in (await manage_game(server)).text


async def test_resigned_seat_is_claimed_once_and_its_player_can_take_no_other(server):
    driver = await start_game(server)
    ada, bo = driver.players
    cy, di = server.add_member("Cy"), server.add_member("Di")
    await navigate_to(bo, "Away until…", "Resign…", "Resign and offer my seat")
    await server.advance_time(1)
    (post,) = driver.list_public_messages("Its player resigned")
    assert "already have a project" in (await ada.click_button("Claim a seat", on=post)).text
    late_screen = await di.click_button("Claim a seat", on=post)
    assert "You are in" in (await navigate_to(cy, "Claim a seat", "Claim", on=post)).text
    assert "no longer open" in (await di.click_button("Claim", on=late_screen)).text
    await server.advance_time(1)
    assert driver.list_public_messages(f"{cy.mention} has claimed **Bo Labs**")

    await navigate_to(ada, "Away until…", "Resign…", "Resign and offer my seat")
    await server.restart_bot()
    screen = await bo.click_button("Claim a seat", on=post)
    assert "No seat is open to you" in screen.text
    assert (
        "knows its secrets"
        in (await bo.send_raw_interaction(routes.CLAIM_SEAT(driver.id, 1), on=screen)).text
    )
    await server.moderator.select_option(bo, on=(picker := await manage_game(server, "Ada Labs")))
    assert "knows its secrets" in picker.text
    assert "You are in" in (await navigate_to(ada, "Claim")).text


async def test_replaced_player_cannot_join_late_and_is_still_exported_and_erased(server):
    driver = await create_game_with_materials(server)
    ada, cy = driver.players[0], server.add_member("Cy")

    def allow_late_start(state):
        state.board.options = state.board.options.model_copy(
            update={"late_starts": True, "max_people": 3}
        )

    await driver.modify_state(allow_late_start)
    await server.moderator.select_option(cy, on=await manage_game(server, "Ada Labs"))
    await server.advance_time(5)
    assert "knows its secrets" in (await ada.click_button(f"countdown.join:{driver.id}")).text

    (content,) = (await export_user_data(ada)).values()
    (seat,) = json.loads(content)["seats"]
    assert {"Ada Labs", "Loom"} <= set(seat["written"])
    assert "project" not in seat
    await erase_user_data(ada)
    assert await find_tables_containing(server, ada.id, "Ada Labs", "It weaves") == set()
    assert (await driver.get_project_context(cy)).project.control is Control.PERSON


async def test_inactive_seat_is_offered_by_a_moderator(server):
    driver = await start_game(server)
    assert not (await manage_game(server, "Bo Labs")).find_enabled_buttons("Offer it")
    for _ in range(3):
        await open_dashboard(driver.players[0])
        await driver.advance_turn()
    await manage_game(server, "Bo Labs", "Offer it to the server")
    await server.advance_time(1)
    (post,) = driver.list_public_messages("Anyone may claim")
    await navigate_to(cy := server.add_member("Cy"), "Claim a seat", "Claim", on=post)
    assert (await driver.get_game()).find_seat(cy.id) == 2


@pytest.mark.parametrize("has_left", [True, False])
async def test_early_turn_waits_only_for_members_of_the_guild(server, has_left):
    driver = await start_game(server, length="evening")
    ada, bo = driver.players
    if has_left:
        server.simulator.backend.remove_member(server.guild.id, bo.id)
    await navigate_to(ada, "Ready")
    await server.advance_time(15)
    assert (await driver.get_public_state()).turn == (2 if has_left else 1)
    assert bool(driver.list_public_messages("left the server")) == has_left


async def test_join_modal_enables_reminders_only_if_checked(server):
    driver = await create_countdown(server)
    for name, choice in (("Ada", ["Remind me by DM"]), ("Bo", [])):
        user = server.add_member(name)
        await join_game(driver, user, answers={"Reminders": choice})
        settings = await server.run_coroutine(server.bot.user_settings.get_settings(user.id))
        assert settings.reminders == bool(choice)


async def test_unready_joiner_can_be_removed_and_does_not_block_the_start(server):
    driver = await create_countdown(server, length="evening")
    ada, bo, cy = (server.add_member(name) for name in ("Ada", "Bo", "Cy"))
    for user in (ada, bo, cy):
        await join_game(driver, user)
    confirmation = await manage_game(server, "Cy Labs", "Remove player")
    (button,) = confirmation.find_enabled_buttons("Yes, remove")
    reply = await ada.send_raw_interaction(button.custom_id, on=await open_dashboard(ada))
    assert "Only someone with" in reply.text
    await navigate_to(server.moderator, "Yes, remove", "Start now", on=confirmation)
    await server.advance_time(1)
    public_state = await driver.get_public_state()
    assert public_state.phase is Phase.PRE_GAME
    assert [project.name for project in public_state.human_projects] == ["Ada Labs", "Bo Labs"]
    assert cy.mention in driver.list_public_messages("been removed")[0].text


async def test_early_turn_post_is_edited_when_called_off_and_renewed(server):
    driver = await start_game(server, length="evening")
    ada, bo = driver.players
    await navigate_to(ada, "Ready")
    dashboard = await navigate_to(bo, "Ready")
    await server.advance_time(1)
    (post,) = driver.list_public_messages("Everyone is ready")
    await bo.click_button("Not ready", on=dashboard)
    await server.advance_time(1)
    assert "called off" in post.text
    assert not driver.list_public_messages("Everyone is ready")
    await bo.click_button("Ready", on=dashboard)
    await server.advance_time(1)
    assert [message.id for message in driver.list_public_messages("Everyone is ready")] == [post.id]
    await manage_game(server, "Pause")
    await server.advance_time(1)
    assert "called off" in post.text


async def test_resume_and_extend_say_what_happened(server):
    driver = await start_game(server)
    deadline = (await driver.get_public_state()).due
    await server.advance_time(deadline - server.now - 7200)
    controls = await manage_game(server, "Pause")
    await server.advance_time(30)
    assert (
        "deadline is unchanged" in (await navigate_to(server.moderator, "Resume", on=controls)).text
    )
    expected = f"extended from <t:{int(deadline)}:f> to <t:{int(deadline) + 86_400}:f>"
    assert expected in (await navigate_to(server.moderator, "One turn", on=controls)).text
    await server.advance_time(1)
    assert driver.list_public_messages("deadline is unchanged")
    assert driver.list_public_messages(expected)


async def test_practice_viewed_on_day_six_is_not_abandoned_on_day_seven(server):
    ada = server.add_member("Ada")
    await navigate_to(ada, "Practise alone", on=await ada.run_slash_command("countdown list"))
    await server.advance_time(days=6)
    await open_dashboard(ada)
    await server.advance_time(days=6)
    assert (await CountdownDriver(server, 1).get_public_state()).phase is Phase.MAIN


async def test_manage_picker_marks_practice_and_lists_it_last(server):
    ada = server.add_member("Ada")
    await navigate_to(ada, "Practise alone", on=await ada.run_slash_command("countdown list"))
    await start_game(server)
    (select,) = (await manage_game(server)).selects
    assert list(select.options) == ["Countdown 2", "Countdown 1 (practice)"]


async def test_past_attribute_is_removed_from_ended_and_waiting_games(server):
    await start_game(server, modal_answers={"Attributes": {"Number": "1", "Starting": "Rudeword"}})
    await manage_game(server, "End the game", "Yes, end it")
    assert (await manage_game(server)).find_enabled_buttons("Remove a past attribute")
    waiting = await create_countdown(server)
    assert "Rudeword" in (await waiting.get_state()).past_attributes
    await manage_game(server, "Remove a name", "Remove a past attribute", "Rudeword")
    history = await server.run_coroutine(list_past_attributes(server.bot.database, server.guild.id))
    assert "Rudeword" not in [attribute.name for attribute in history]
    assert await find_tables_containing(server, "Rudeword") == set()


async def test_past_attribute_removal_does_not_save_games_without_the_name(server):
    unrelated = await create_countdown(server)
    await start_game(server, modal_answers={"Attributes": {"Number": "1", "Starting": "Rudeword"}})
    adapter = server.bot.game_service.get_adapter(CountdownAdapter)
    game = await server.run_coroutine(server.bot.game_service.get_game(adapter, unrelated.id))
    version = game.version
    await manage_game(server, "Remove a past attribute", "Rudeword")
    assert await find_tables_containing(server, "Rudeword") == set()
    assert game.version == version


async def test_private_screen_shows_built_in_names_in_the_viewers_language(server):
    modal_answers = {
        "Attributes": {"Number": "2", "Starting": "Memory"},
        "Challenges": {"challenges": ["Doomsday Clock"]},
    }
    driver = await start_game(server, modal_answers=modal_answers)

    def set_built_in_name(state):
        state.board.attributes[1].name = "Stealth"

    await driver.modify_state(set_built_in_name)
    reader = server.add_member("Luz", locale="es-ES")
    card = reader.find_message_with_button("Watch")
    text = (
        await reader.send_raw_interaction(routes.SHOW_TAB(driver.id, routes.Tab.ABOUT), on=card)
    ).text
    assert "Memory, Sigilo" in text
    assert "Doomsday Clock" not in text
    assert (await driver.get_public_state()).attributes[1].name == "Stealth"


async def test_own_research_shows_built_in_name_in_the_viewers_language(server):
    driver = await start_game(server)
    ada, command = (
        driver.players[0],
        StartResearch(seat=1, design=MaterialDesign("Xenosilk", "", 1)),
    )
    await driver.modify_state(lambda state: apply_command(state, command, server.now))
    server.simulator.locales[ada.id] = "es-ES"
    assert "Investigar Xenoseda" in (await open_dashboard(ada)).text
