"""Private messages, and the notes and promises on offers."""

import json

from bot.repositories.countdown.messages import MessageContent, insert_message
from cogs.countdown import routes
from engine.countdown.mechanics.vetting import create_proposal
from engine.countdown.model.enums import MaterialDesign
from engine.countdown.model.limits import MAX_NAME_LENGTH, MAX_PRIVATE_MESSAGE_LENGTH
from tests.cogs.countdown.driver import (
    add_order,
    create_game_with_materials,
    navigate_to,
    open_dashboard,
    start_game,
)
from tests.cogs.privacy.test_erasure import erase_user_data, export_user_data
from tests.harness.database_helpers import find_tables_containing

THREE_PROJECTS = (".com", ".com", ".com")
SECRET = "Meet me at Zanzibar"


async def send_message(user, text, *projects):
    inbox = await navigate_to(user, "Messages")
    await user.select_option(*projects, on=inbox)
    return await user.submit_modal({"Message": text})


async def read_conversation(user):
    return await navigate_to(user, "Messages", "Read")


async def test_message_reaches_only_its_group_and_counts_as_unread_once(server):
    driver = await start_game(server, [".com"] * 4)
    ada, bo, cy, di = driver.players
    sent = await send_message(ada, SECRET, "Bo Labs", "Cy Labs")
    assert sent.ephemeral
    assert SECRET in sent.text
    conversation = await navigate_to(bo, "Messages (1)", "Read (1)")
    assert SECRET in conversation.text
    assert not (await open_dashboard(bo)).find_enabled_buttons("Messages")
    await bo.click_button("Write", on=conversation)
    await bo.submit_modal({"Message": "Agreed"})
    assert "Agreed" in (await navigate_to(cy, "Messages (2)", "Read (2)")).text

    inbox = await navigate_to(di, "Messages")
    assert "You have no messages" in inbox.text
    for key in ("1.2.3", "1.2.3.4", "4.1", "x"):
        reply = await di.send_raw_interaction(routes.SHOW_CONVERSATION(driver.id, key), on=inbox)
        assert SECRET not in reply.text
    assert not driver.list_public_messages(SECRET)
    assert await find_tables_containing(server, SECRET) == {"countdown_messages"}


async def test_message_with_markup_is_escaped_and_a_rejected_one_is_kept(server):
    ada, bo = (await start_game(server)).players
    await send_message(ada, "# **big**\n@everyone [a](b)", "Bo Labs")
    assert r"> \# \*\*big\*\* \@everyone \[a\](b)" in (await read_conversation(bo)).text
    rejection = await send_message(ada, "see https://example.org", "Bo Labs")
    assert "no link" in rejection.text
    modal = await ada.click_button("Try again", on=rejection)
    assert modal.get_field("Message").component["value"] == "see https://example.org"


async def test_muted_project_delivers_nothing_until_unmuted(server):
    ada, bo = (await start_game(server)).players
    mutes = await navigate_to(bo, "Messages", "Mute…", "Ada Labs")
    assert SECRET in (await send_message(ada, SECRET, "Bo Labs")).text
    assert "You have no messages" in (await navigate_to(bo, "Messages")).text
    await bo.select_option(on=mutes)
    await send_message(ada, "Sorry", "Bo Labs")
    text = (await read_conversation(bo)).text
    assert "Sorry" in text
    assert SECRET not in text


async def test_report_discloses_one_message_and_moderator_can_silence_its_author(server):
    driver = await start_game(server)
    (ada, bo), moderator = driver.players, server.moderator
    await send_message(ada, SECRET, "Bo Labs")
    await send_message(ada, "You fool", "Bo Labs")
    controls = await moderator.run_slash_command("countdown manage")
    assert not controls.find_enabled_buttons("Reported messages")
    deletion = routes.RESOLVE_REPORT(driver.id, 1, routes.ReportResolution.DELETE)
    assert "No report" in (await moderator.send_raw_interaction(deletion, on=controls)).text

    await navigate_to(bo, "You fool", "Report and mute", on=await read_conversation(bo))
    await server.advance_time(1)
    (post,) = driver.list_public_messages("has been reported")
    assert "Only someone with" in (await ada.click_button("Reported messages", on=post)).text
    review = await moderator.click_button("Reported messages", on=post)
    assert "You fool" in review.text
    assert ada.mention in review.text
    assert SECRET not in review.text
    await moderator.click_button("Delete and silence", on=review)

    text = (await read_conversation(bo)).text
    assert SECRET in text
    assert "You fool" not in text
    assert "has stopped your messages" in (await send_message(ada, "Again", "Bo Labs")).text
    controls = await moderator.run_slash_command("countdown manage")
    await navigate_to(moderator, "Ada Labs", "Allow messages", on=controls)
    assert "Again" in (await send_message(ada, "Again", "Bo Labs")).text


async def test_new_player_of_a_seat_cannot_read_its_earlier_messages(server):
    driver = await start_game(server)
    ada, moderator, cy = driver.players[0], server.moderator, server.add_member("Cy")
    await send_message(ada, SECRET, "Bo Labs")
    picker = await navigate_to(
        moderator, "Bo Labs", on=await moderator.run_slash_command("countdown manage")
    )
    await moderator.select_option(cy, on=picker)
    await send_message(ada, "Welcome", "Bo Labs")
    text = (await read_conversation(cy)).text
    assert "Welcome" in text
    assert SECRET not in text


async def test_pact_offer_shows_advice_to_its_recipient(server):
    driver = await create_game_with_materials(server, THREE_PROJECTS)
    ada, bo, _cy = driver.players
    await navigate_to(bo, "Deals", "Pact", "Ada Labs", "A truce for 2 turns", "Send offer")
    deals = await navigate_to(ada, "Deals")
    assert "**Advice: Yes.** These promises cost you little." in deals.text


async def test_export_and_erasure_cover_messages_and_notes(server):
    driver = await create_game_with_materials(server, THREE_PROJECTS)
    ada, bo, _cy = driver.players
    await send_message(ada, SECRET, "Bo Labs")
    await send_message(bo, "Not yours", "Ada Labs")
    editor = await navigate_to(ada, "Deals", "Pact", "Bo Labs", "A truce for 2 turns")
    await ada.click_button("Note…", on=editor)
    await ada.submit_modal({"Note": "Peace in Xanadu"})
    await ada.click_button("Send offer", on=editor)

    (content,) = (await export_user_data(ada)).values()
    data = json.loads(content)
    assert [row["text"] for row in data["countdown_messages"]] == [SECRET, "Peace in Xanadu"]
    assert "Peace in Xanadu" in data["seats"][0]["written"]

    await erase_user_data(ada)
    assert await find_tables_containing(server, ada.id, SECRET, "Xanadu") == set()
    assert "Not yours" in (await read_conversation(bo)).text


async def test_conversation_of_1000_longest_messages_pages_without_growing_the_state(server):
    driver = await start_game(server)
    ada, bo = driver.players

    def set_longest_names(state):
        for seat, project in state.board.projects.items():
            project.name = str(seat).ljust(MAX_NAME_LENGTH, "*")

    async def insert_messages():
        async with server.bot.database.begin_transaction() as connection:
            for number in range(1000):
                text = f"n{number}n".ljust(MAX_PRIVATE_MESSAGE_LENGTH, "*")
                content = MessageContent(ada.id, 1, 1, server.now, text)
                await insert_message(connection, driver.id, "1.2", content, [bo.id])

    await driver.modify_state(set_longest_names)
    await server.run_coroutine(insert_messages())
    conversation = await read_conversation(bo)
    assert "n999n" in conversation.text
    assert "n998n" in (await bo.click_button("Older", on=conversation)).text
    assert "n999n" in (await bo.click_button("Newest", on=conversation)).text
    state_length = len((await driver.get_game()).state_json)
    await bo.click_button("Write", on=conversation)
    await bo.submit_modal({"Message": "x" * MAX_PRIVATE_MESSAGE_LENGTH})
    assert len((await driver.get_game()).state_json) - state_length < 20


async def test_unread_message_is_in_the_reminder(server):
    driver = await start_game(server)
    ada, bo = driver.players
    await navigate_to(bo, "Remind me by DM")
    await send_message(ada, SECRET, "Bo Labs")
    await driver.advance_turn()
    reminder = bo.find_message("You have 1 unread message", bo.dm)
    assert SECRET in (await navigate_to(bo, "Messages (1)", "Read", on=reminder)).text


async def test_gift_with_note_truce_and_vote_warns_of_a_breach_and_reports_it(server):
    driver = await create_game_with_materials(server, THREE_PROJECTS)
    ada, bo, _cy = driver.players
    await driver.modify_state(
        lambda state: create_proposal(state.get_project_context(1), MaterialDesign("Gel", "", 1))
    )
    editor = await navigate_to(ada, "Deals", "Gift", "Bo Labs")
    await navigate_to(ada, "Give…", "Iron", on=editor)
    await ada.submit_modal({"Amount": "5"})
    await navigate_to(
        ada, "Promises…", "A truce for 3 turns", "They: Yes on Gel", "Back", "Note…", on=editor
    )
    await ada.submit_modal({"Note": "For *you*"})
    await ada.click_button("Send offer", on=editor)

    deals = await navigate_to(bo, "Deals")
    for expected in ("A truce for 3 turns", "You promise Yes on Gel", r"“For \*you\*”"):
        assert expected in deals.text
    assert (
        "truce with **Ada Labs** through turn 3" in (await bo.click_button("Accept", on=deals)).text
    )
    assert r"For \*you\*" in (await read_conversation(bo)).text
    assert "**Bo Labs** promised you Yes on Gel" in (await navigate_to(ada, "Deals")).text

    assert "You promised it" in (await navigate_to(bo, "Votes")).text

    await add_order(bo, "Spy", "Ada Labs")
    assert "would break your truce with Ada Labs" in (await open_dashboard(bo)).text
    await driver.advance_turn()
    assert "Bo Labs broke your truce" in (await navigate_to(ada, "Report")).text
