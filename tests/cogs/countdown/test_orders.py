"""The queue editor, designs, research, votes and intelligence."""

from engine.countdown.model.enums import ActionType, Effect, Trait
from engine.countdown.model.public_state import Material
from tests.cogs.countdown.driver import (
    BOTH_CHALLENGES,
    IRON,
    SALT,
    add_order,
    create_game_with_materials,
    navigate_to,
    open_dashboard,
    read_all_pages,
    start_game,
)


async def list_shares(driver, user):
    return [
        (queued.action.attribute, queued.share)
        for queued in (await driver.get_project_context(user)).private_state.queue
    ]


async def test_every_action_type_can_be_ordered_and_is_reported(server):
    driver = await create_game_with_materials(
        server, (".mil", ".x", ".gov", ".net"), modal_answers=BOTH_CHALLENGES
    )
    ada, bo, cy, di = driver.players
    turns = [
        {
            ada: [("Utilize", "Loom", "Wit"), ("Improve", "Loom"), ("Produce", "Iron")],
            bo: [("Pirate", "Loom"), ("Raise production", "Salt")],
            cy: [("Research a material", "Iron"), ("Procure", "Iron")],
            di: [
                ("Spy", "Ada Labs"),
                ("Steal", "Ada Labs", "Iron"),
                ("Sabotage", "Bo Labs", "Salt"),
            ],
        },
        {
            ada: [("Stabilize",)],
            bo: [("Overcome",), ("Guard",)],
            cy: [("Research an innovation", "Loom")],
            di: [("Develop", "Speed")],
        },
    ]
    funded_types = set()
    for orders in turns:
        for user, step_lists in orders.items():
            for steps in step_lists:
                await add_order(user, *steps)
        await driver.advance_turn()
        for user in orders:
            report = (await driver.get_project_context(user)).private_state.report
            funded_types |= {
                line.action.kind for line in report.order_results if line.spent or line.banked
            }
            report_text = await read_all_pages(user, "Report")
            assert report_text.count("→") == len(report.order_results)
            queue = await navigate_to(user, "Orders")
            if "Clear" in queue.labels:
                await user.click_button("Clear", on=queue)
    assert funded_types == set(ActionType)
    intelligence = await navigate_to(di, "Intelligence")
    assert "Utilize Loom on Wit" in intelligence.text
    assert "Nothing yet" in (await navigate_to(cy, "Intelligence")).text


async def test_picker_offers_valid_actions_and_explains_invalid_ones(server):
    driver = await create_game_with_materials(server, (".com", ".edu"))
    ada, bo = driver.players
    menu = await add_order(bo)
    assert "Spy" not in menu.selects[0].options
    assert "Spy, Steal, Sabotage, Pirate** — A .edu project may not do that." in menu.text
    assert "Stabilize" not in menu.text

    materials = await add_order(ada, "Produce")
    (iron,) = materials.selects[0].component["options"]
    assert (iron["label"], iron["description"]) == ("Iron", "10 AP · power 1 · you hold 50")
    assert "**Salt** — You must research the material first." in materials.text


async def test_queue_shares_total_100_after_every_edit(server):
    driver = await start_game(server)
    ada = driver.players[0]
    for attribute in ("Speed", "Reach", "Wit"):
        queue = await add_order(ada, "Develop", attribute)
    assert sum(share for _, share in await list_shares(driver, ada)) == 100

    await navigate_to(ada, "Set all shares", on=queue)
    await ada.submit_modal({"shares": "50%, 30%, 20%"})
    assert await list_shares(driver, ada) == [(0, 50), (1, 30), (2, 20)]
    await navigate_to(ada, "Develop Wit", "Earlier", "60%", "Do it 2 times", on=queue)
    assert await list_shares(driver, ada) == [(0, 25), (2, 60), (1, 15)]
    assert "Develop Wit\N{NO-BREAK SPACE}×2" in queue.text
    await navigate_to(ada, "Exact…", on=queue)
    await ada.submit_modal({"share": "37", "times": ""})
    assert (2, 37) in await list_shares(driver, ada)
    await navigate_to(ada, "Exact…", on=queue)
    assert "Share: choose from 1 to 100" in (await ada.submit_modal({"share": "lots"})).text
    await navigate_to(ada, "Remove", "Set all shares", on=queue)
    assert "for each order" in (await ada.submit_modal({"shares": "1 2 3"})).text
    modal = await ada.click_button("Try again")
    assert modal.get_field("shares").component["value"] == "1 2 3"
    await ada.submit_modal({"shares": "1 3"})
    assert await list_shares(driver, ada) == [(0, 25), (1, 75)]


async def test_shares_modal_is_rejected_if_queue_changed(server):
    driver = await start_game(server)
    ada = driver.players[0]
    await add_order(ada, "Develop", "Speed")
    modal = await navigate_to(ada, "Set all shares", on=await add_order(ada, "Develop", "Wit"))
    await navigate_to(ada, "Orders", "Develop Wit", "Earlier")
    assert "has changed" in (await ada.submit_modal({"shares": "90 10"}, modal=modal)).text
    assert await list_shares(driver, ada) == [(2, 50), (0, 50)]


async def test_material_goes_from_design_through_vote_to_catalog(server):
    driver = await create_game_with_materials(server, (".com", ".com", ".com"))
    ada, bo, cy = driver.players
    design = await add_order(ada, "Research a material", "Design a material", "Power 3", "Potent")
    assert "one limitation for each bonus" in design.text
    await ada.select_option("Potent", "Volatile", on=design)
    assert "**Research: 9 AP.**" in design.text
    await navigate_to(ada, "Name and describe", on=design)
    await ada.submit_modal({"Name": "iron", "Description": "It *glows*"})
    assert "already in use" in design.text
    assert "Start research" not in design.labels

    await server.restart_bot()
    modal = await navigate_to(ada, "Name and describe", on=design)
    assert modal.get_field("Description").component["value"] == "It *glows*"
    await ada.submit_modal({"Name": "Glowstone"})
    await ada.click_button("Start research", on=design)
    await driver.advance_turn()

    votes = await navigate_to(bo, "Votes (1)", "No")
    assert "“It \\*glows\\*”" in votes.text
    await bo.click_button("Yes", on=votes)
    await navigate_to(cy, "Votes", "Abstain")
    assert "Yes" not in (await navigate_to(ada, "Votes")).labels
    await driver.advance_turn()
    await driver.advance_turn()
    assert "has been counted" in (await bo.click_button("No", on=votes)).text
    material = (await driver.get_public_state()).materials[4]
    assert (material.power, set(material.traits)) == (3, {Trait.POTENT, Trait.VOLATILE})
    assert driver.list_public_messages("**Voted in:** Glowstone")
    assert "Yes: Ada Labs, Bo Labs" in (await navigate_to(cy, "Votes", "Past votes")).text
    assert "**Glowstone** by Ada Labs" in (await navigate_to(cy, "Catalogue")).text


async def test_innovation_can_be_previewed_divulged_resumed_and_abandoned(server):
    driver = await create_game_with_materials(server, (".com", ".org", ".com"))
    ada, bo, cy = driver.players
    design = await add_order(ada, "Research an innovation", "Design an innovation")
    await ada.select_option("Iron", "Salt", on=design)
    await ada.select_option("Boost", "Disrupt", on=design)
    assert "cannot have both Boost and Disrupt" in design.text
    await ada.select_option("Breakthrough", "Shield", on=design)
    assert "**Rating 3. Research: 9 AP.**" in design.text
    assert "takes 3 Iron, 3 Salt at its start, and again at its end" in design.text
    await navigate_to(ada, "Name and describe", on=design)
    await ada.submit_modal({"Name": "Aegis"})
    queue = await ada.click_button("Start research", on=design)
    assert "You need 3 Salt and have 0." in queue.text
    (research,) = (await driver.get_project_context(ada)).private_state.research
    assert research.design.materials == (IRON, SALT)
    assert research.design.effects == (Effect.BREAKTHROUGH, Effect.SHIELD)

    await navigate_to(ada, "Your research", "Aegis", "Bo Labs")
    assert "Aegis" in (await navigate_to(bo, "Intelligence")).text
    assert "Aegis" not in (await navigate_to(cy, "Intelligence")).text
    await navigate_to(ada, "Your research", "Everyone")
    assert "Aegis" in (await navigate_to(cy, "Intelligence")).text

    await ada.click_button("Clear", on=queue)
    assert "Aegis" in (await navigate_to(ada, "Your research", "Aegis", "Resume")).text
    await navigate_to(ada, "Your research", "Aegis", "Abandon")
    private_state = (await driver.get_project_context(ada)).private_state
    assert (private_state.queue, private_state.research) == ([], [])


async def test_autoplay_runs_project_until_disabled(server):
    driver = await start_game(server)
    ada = driver.players[0]
    await navigate_to(ada, "Let the computer play")
    await driver.advance_turn()
    assert (await driver.get_project_context(ada)).private_state.report.order_results
    assert "Suggest a plan" not in (await open_dashboard(ada)).labels
    assert "Suggest a plan" in (await navigate_to(ada, "Take my project back")).labels


async def test_innovation_can_link_materials_across_pages(server):
    driver = await create_game_with_materials(server)
    ada = driver.players[0]
    ores = {n: Material(n, 2, 0, f"Ore {n}", "", 1, ()) for n in range(10, 40)}
    await driver.modify_state(lambda state: state.board.materials.update(ores))
    design = await navigate_to(ada, "Your research", "Design an innovation", "▶", "Ore 39")
    assert "Materials: Iron, Ore 39" in design.text
