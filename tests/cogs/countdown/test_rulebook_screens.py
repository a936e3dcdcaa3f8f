"""Edge cases of the rulebook, as a player meets them on the screens."""

from bot.ui.markdown import escape_markdown
from engine.countdown.model.enums import P, Vote
from tests.cogs.countdown.driver import (
    IRON,
    LOOM,
    add_order,
    create_game_with_materials,
    navigate_to,
    read_all_pages,
    set_amount,
)


async def test_design_modal_accepts_rulebook_example_name(server):
    ada = (await create_game_with_materials(server)).players[0]
    name = "Transelectromagnetic Brownian/Gaussian Plasma Inductors"
    modal = await add_order(ada, "Research a material", "Design a material", "Name and describe")
    assert modal.get_field("Name").component["max_length"] >= len(name)
    queue = await ada.click_button("Start research", on=await ada.submit_modal({"Name": name}))
    assert f"Research {escape_markdown(name)} (new)" in queue.text


async def test_revoke_with_full_refund_returns_rating_to_project_with_p(server):
    driver = await create_game_with_materials(server)
    ada, bo = driver.players
    await driver.modify_state(lambda state: setattr(state.board.projects[2], "ratings", [P, 8, 8]))
    offer = await navigate_to(ada, "Deals", "Licence", "Bo Labs")
    await set_amount(ada, offer, "Fee in ratings", "Wit", 1)
    await ada.click_button("Send offer", on=offer)
    await navigate_to(bo, "Deals (1)", "Accept")
    assert (await driver.get_public_state()).projects[2].ratings == [P, 8, 7]
    await navigate_to(ada, "Deals", "Revoke")
    await ada.submit_modal({"refund": "100"})
    assert (await driver.get_public_state()).projects[2].ratings == [P, 8, 8]
    assert "Refund: 100%. Wit rating +1." in await read_all_pages(bo, "Report")


async def test_license_without_fee_is_offered_and_taken(server):
    driver = await create_game_with_materials(server)
    ada, bo = driver.players
    await navigate_to(ada, "Deals", "Licence", "Bo Labs", "Send offer")
    assert "It is free." in (await navigate_to(bo, "Deals (1)", "Accept")).text
    assert (await driver.get_project_context(bo)).get_effective_level(LOOM) == 1


async def test_lopsided_trade_to_isolated_net_is_rejected(server):
    driver = await create_game_with_materials(server, (".com", ".net"))
    ada = driver.players[0]
    await driver.modify_state(lambda state: state.private_states[1].stocks.update({IRON: 500}))
    offer = await navigate_to(ada, "Deals", "Trade", "Bo Labs")
    await set_amount(ada, offer, "Give…", "Iron", 500)
    await set_amount(ada, offer, "Ask for…", "Salt", 1)
    assert "cannot get more than it gives" in (await ada.click_button("Send offer", on=offer)).text


async def test_action_picker_for_edu_bars_production(server):
    bo = (await create_game_with_materials(server, (".com", ".edu"))).players[1]
    picker = await navigate_to(bo, "Orders", "Add an order")
    assert not {"Produce", "Raise production"} & picker.selects[0].options.keys()
    assert "A .edu project may not do that." in picker.text


async def test_design_editor_after_rejection_avoids_and_blocks_same_innovation(server):
    driver = await create_game_with_materials(server)
    ada = driver.players[0]
    steps = ("Your research", "Design an innovation")
    await navigate_to(ada, *steps, "Start research")
    while not (proposals := (await driver.get_public_state()).proposals):
        await driver.advance_turn()
    votes = dict.fromkeys(proposals, Vote.NO)
    await driver.modify_state(lambda state: state.private_states[2].votes.update(votes))
    while (await driver.get_public_state()).proposals:
        await driver.advance_turn()
    editor = await navigate_to(ada, *steps)
    assert "Start research" in editor.labels
    await navigate_to(ada, "Iron", on=editor)
    assert "neither its name nor its design can return" in editor.text
    assert "Start research" not in editor.labels
