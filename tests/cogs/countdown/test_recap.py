"""The ending: sources of progress, honors, delivery and reopening."""

from engine.countdown.model.enums import P
from tests.cogs.countdown.driver import (
    LOOM,
    add_order,
    create_game_with_materials,
    navigate_to,
    open_dashboard,
    read_all_pages,
)


async def end_game(server):
    manage = await server.moderator.run_slash_command("countdown manage")
    await navigate_to(server.moderator, "End the game", on=manage)
    await server.moderator.click_button("countdown.end:1", on=manage)
    await server.advance_time(5)


async def test_recap_shows_progress_sources_that_are_secret_until_then(server):
    driver = await create_game_with_materials(server)
    ada, bo = driver.players
    await add_order(ada, "Utilize", "Loom", "Wit")
    await add_order(ada, "Develop", "Speed")
    await driver.advance_turn()
    hidden = await bo.send_raw_interaction("countdown.open:1:sources", on=await open_dashboard(bo))
    assert "Ada Labs" not in hidden.text
    context = await driver.get_project_context(ada)
    share, spent = (
        context.board.innovations[LOOM].share,
        context.private_state.report.order_results[1].spent,
    )
    await end_game(server)
    (recap,) = (message for message in driver.list_public_messages("ended early") if message.files)
    assert set(recap.files) == {"story.png"}
    sources = await bo.click_button("Progress", on=recap)
    assert set(sources.files) == {"sources.png"}
    text = await read_all_pages(bo, on=sources)
    for expected in (
        f"**Ada Labs**: {spent + share} progress",
        f"Develop {spent}",
        f"Innovations {share}",
    ):
        assert expected in text


async def test_honors_can_be_followed_and_exclude_winner(server):
    driver = await create_game_with_materials(server)
    ada, bo = driver.players
    await driver.modify_state(
        lambda state: state.private_states[2].statistics.__setattr__("espionage_count", 4)
    )
    honors = await navigate_to(ada, "Honours")
    assert "**Inventor:** Ada Labs (2)" in honors.text
    assert "**Spymaster:** secret until the end" in honors.text
    assert "you: 4" in (await navigate_to(bo, "Honours")).text
    await driver.modify_state(lambda state: setattr(state.board.projects[1], "ratings", [P] * 3))
    await driver.advance_turn()
    recap = await open_dashboard(bo)
    assert "**Inventor:** Bo Labs (1)" in recap.text
    assert "**Spymaster:** Bo Labs (4)" in recap.text
    assert "You finished in place 2 of 2" in recap.text
    story = await read_all_pages(bo, "Story", on=recap)
    assert story.index("Ada Labs reached the Singularity.") < story.index("`2` **Bo Labs**")


async def test_game_ended_by_moderator_reaches_players_by_dm_or_mention(server):
    driver = await create_game_with_materials(server)
    ada, bo = driver.players
    await navigate_to(ada, "Reminders and reports", "countdown.dms:1:reports:1:dms")
    await end_game(server)
    (recap,) = (message for message in driver.list_public_messages("ended early") if message.files)
    assert recap.pinged_user_ids == {bo.id}
    (notice,) = ada.list_messages(ada.dm)
    assert "ended early" in notice.text
    assert "You finished in place 1 of 2" in notice.text
    assert "story.png" in (await ada.click_button("Results", on=notice)).files


async def test_finished_practice_can_be_reopened_during_next_one(server):
    ada = server.add_member("Ada")
    games = await ada.run_slash_command("countdown list")
    assert "Past games" not in games.labels
    await navigate_to(ada, "Practise alone", "Suggest a plan", "Ready", on=games)
    await end_game(server)
    recap = await open_dashboard(ada)
    assert "ended early" in recap.text
    await ada.click_button("Practise alone", on=recap)
    games = await ada.run_slash_command("countdown list")
    assert "ended early" in (await navigate_to(ada, "Past games", "Countdown 1", on=games)).text
    assert "Past games" not in (await server.moderator.run_slash_command("countdown list")).labels
