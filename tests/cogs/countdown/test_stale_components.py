"""A button acts only on the data that its own screen displays."""

from tests.cogs.countdown.driver import (
    add_order,
    create_countdown,
    create_game_with_materials,
    join_game,
    navigate_to,
    open_dashboard,
    start_game,
)


async def test_offer_changed_elsewhere_is_shown_before_sending(server):
    driver = await create_game_with_materials(server, (".com", ".com", ".com"))
    ada = driver.players[0]
    await navigate_to(ada, "Deals", "Gift", "Bo Labs", "Give…", "Iron")
    stale = await ada.submit_modal({"Amount": "10"})
    await navigate_to(ada, "Deals", "Gift", "Cy Labs")
    refreshed = await ada.click_button("Send offer", on=stale)
    assert "on another screen" in refreshed.text
    assert not (await driver.get_state()).offers
    assert (
        "You offer **Cy Labs** 10 Iron" in (await ada.click_button("Send offer", on=refreshed)).text
    )


async def test_design_changed_elsewhere_is_shown_before_research_starts(server):
    driver = await create_game_with_materials(server)
    ada, steps = driver.players[0], ("Your research", "Design a material")
    stale = await navigate_to(ada, *steps)
    await navigate_to(ada, *steps, "Power 2")
    refreshed = await ada.click_button("Start research", on=stale)
    assert "on another screen" in refreshed.text
    assert not (await driver.get_project_context(ada)).private_state.research
    await ada.click_button("Start research", on=refreshed)
    assert (await driver.get_project_context(ada)).private_state.research[0].design.power == 2


async def test_stale_practice_setup_creates_no_public_game(server):
    host = server.moderator
    stale = await host.run_slash_command("countdown create", length="practice")
    await host.run_slash_command("countdown create")
    assert "on another screen" in (await host.click_button("Create game", on=stale)).text
    assert not await server.run_coroutine(server.bot.game_repository.list_active_games())


async def test_stale_clear_keeps_unlisted_orders(server):
    driver = await start_game(server)
    ada = driver.players[0]
    stale = await add_order(ada, "Guard")
    await add_order(ada, "Develop", "Wit")
    refreshed = await ada.click_button("Clear", on=stale)
    assert len((await driver.get_project_context(ada)).private_state.queue) == 2
    await ada.click_button("Clear", on=refreshed)
    assert not (await driver.get_project_context(ada)).private_state.queue


async def test_stale_suggest_plan_keeps_newer_orders(server):
    driver = await start_game(server)
    ada = driver.players[0]
    stale = (await open_dashboard(ada)).copy()
    await add_order(ada, "Guard")
    refreshed = await ada.click_button("Suggest a plan", on=stale)
    assert "queue has changed" in refreshed.text
    assert [
        queued.action.kind for queued in (await driver.get_project_context(ada)).private_state.queue
    ] == ["guard"]
    assert "Here is a plan" in (await ada.click_button("Suggest a plan", on=refreshed)).text


async def test_suggest_plan_duplicate_click_shows_no_warning(server):
    ada = (await start_game(server)).players[0]
    stale = (await open_dashboard(ada)).copy()
    for _ in range(2):
        assert "Here is a plan" in (await ada.click_button("Suggest a plan", on=stale)).text


async def test_stale_suggest_plan_keeps_edits_to_plan(server):
    driver = await start_game(server)
    ada = driver.players[0]
    stale = (await open_dashboard(ada)).copy()
    await ada.click_button("Suggest a plan", on=stale)
    await driver.modify_state(lambda state: setattr(state.private_states[1].queue[0], "times", 7))
    assert "queue has changed" in (await ada.click_button("Suggest a plan", on=stale)).text
    assert (await driver.get_project_context(ada)).private_state.queue[0].times == 7


async def test_signup_ready_button_is_ignored_in_pre_game(server):
    driver = await create_countdown(server, length="week")
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    for user in ada, bo:
        await join_game(driver, user)
    stale = (await open_dashboard(ada)).copy()
    await driver.advance_turn()
    assert (await driver.get_public_state()).phase == "pre_game"
    await ada.click_button("Ready", on=stale)
    assert not (await driver.get_project_context(ada)).project.ready
    await ada.click_button("Ready", on=await open_dashboard(ada))
    assert (await driver.get_project_context(ada)).project.ready
