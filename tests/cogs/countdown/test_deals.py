"""Gifts, trades, loans and licenses."""

from tests.cogs.countdown.driver import (
    IRON,
    LOOM,
    SALT,
    create_game_with_materials,
    navigate_to,
    open_dashboard,
    set_amount,
)


async def get_stocks(driver, user):
    return (await driver.get_project_context(user)).private_state.stocks


async def test_gift_is_sent_once_and_trade_can_be_declined_ended_or_accepted(server):
    driver = await create_game_with_materials(server)
    ada, bo = driver.players
    offer = await navigate_to(ada, "Deals", "Gift", "Bo Labs")
    await set_amount(ada, offer, "Give…", "Iron", 60)
    assert "You need 60 Iron and have 50" in (await ada.click_button("Send offer", on=offer)).text
    stale = (await set_amount(ada, offer, "Give…", "Iron", 10)).copy()
    for _ in range(2):
        await ada.click_button("Send offer", on=stale)
    assert "Deals" in (await open_dashboard(ada)).labels
    await navigate_to(bo, "Deals (1)", "Accept")
    assert await get_stocks(driver, bo) == {IRON: 10, SALT: 50}

    for user, answer in ((bo, "Decline"), (ada, "End offer"), (bo, "Accept")):
        offer = await navigate_to(ada, "Deals", "Trade", "Bo Labs")
        await set_amount(ada, offer, "Give…", "Iron", 5)
        await set_amount(ada, offer, "Ask for…", "Salt", 7)
        await ada.click_button("Send offer", on=offer)
        assert "offers you 5 Iron for your 7 Salt" in (await navigate_to(bo, "Deals")).text
        await navigate_to(user, "Deals", answer)
    assert await get_stocks(driver, ada) == {IRON: 35, SALT: 7}
    assert "Bo Labs accepted your trade" in (await open_dashboard(ada)).text
    assert "Bo Labs declined your offer" in (await navigate_to(ada, "Report")).text


async def test_loan_is_repaid_automatically(server):
    driver = await create_game_with_materials(server)
    ada, bo = driver.players
    offer = await navigate_to(ada, "Deals", "Loan", "Bo Labs")
    await set_amount(ada, offer, "Give…", "Iron", 10)
    assert "not a whole number" in (await set_amount(ada, offer, "Ask for…", "Salt", "1.5")).text
    await set_amount(ada, offer, "Ask for…", "Salt", 12)
    await navigate_to(ada, "Term…", on=offer)
    await ada.submit_modal({"turns": "1"})
    await ada.click_button("Send offer", on=offer)
    assert (
        "You owe **Ada Labs** 12 Salt, due in turn 2"
        in (await navigate_to(bo, "Deals", "Accept")).text
    )
    await driver.advance_turn()
    await driver.advance_turn()
    assert (await get_stocks(driver, ada))[SALT] == 12


async def test_license_can_be_offered_accepted_canceled_and_revoked(server):
    driver = await create_game_with_materials(server, (".com", ".com", ".net"))
    ada, bo, cy = driver.players
    assert "have none yet" in (await navigate_to(bo, "Deals", "Licence")).text
    offer = await navigate_to(ada, "Deals", "Licence", "Loom")
    assert "It is free." in offer.text
    await set_amount(ada, offer, "Fee in materials", "Salt", 10)
    await set_amount(ada, offer, "Fee in ratings", "Wit", 1)
    await navigate_to(ada, "Term…", on=offer)
    await ada.submit_modal({"turns": "3", "renews": "Yes"})
    await ada.click_button("Send offer", on=offer)

    isolated = await navigate_to(cy, "Deals", "Licences on offer")
    assert "is a .net project" in isolated.text
    assert "Accept" not in isolated.labels
    deals = await navigate_to(bo, "Deals", "Licences on offer")
    assert "10 Salt, 1 rating of Wit. It renews every 3 turns." in deals.text
    await bo.click_button("Accept", on=deals)
    project_context = await driver.get_project_context(bo)
    assert (project_context.get_effective_level(LOOM), project_context.project.ratings[2]) == (1, 7)
    assert "It ends after turn 3" in (await bo.click_button("Stop renewing", on=deals)).text
    assert "1 rating of Wit.\n-# It ends after turn 3" in deals.text

    await navigate_to(ada, "Deals", "Revoke")
    assert (
        "Refund: choose from 0 to 100"
        in (await ada.submit_modal({"refund": "200", "message": "Sorry"})).text
    )
    await ada.click_button("Try again")
    await ada.submit_modal({"refund": "50"})
    assert (await get_stocks(driver, bo))[SALT] == 45
    assert "“Sorry”" in (await navigate_to(bo, "Deals")).text
    assert "Sorry" not in (await navigate_to(cy, "Deals")).text


async def test_material_picker_shows_side_of_offer(server):
    ada, _bo = (await create_game_with_materials(server)).players
    offer = await navigate_to(ada, "Deals", "Trade", "Bo Labs")
    await set_amount(ada, offer, "Give…", "Iron", 5)
    assert "**You give:** 5 Iron" in (await navigate_to(ada, "Give…", on=offer)).text
    assert "**You get:** nothing" in (await navigate_to(ada, "Back", "Ask for…", on=offer)).text


async def test_license_fee_text_matches_terms(server):
    ada, _bo = (await create_game_with_materials(server)).players
    offer = await navigate_to(ada, "Deals", "Licence", "Loom")
    await set_amount(ada, offer, "Fee in materials", "Salt", 10)
    for terms, expected in (
        ({"turns": ""}, "Fee, paid once: 10 Salt. It is permanent."),
        ({"turns": "1", "renews": "Yes"}, "Fee, once a term: 10 Salt. It renews every turn."),
        ({"turns": "2", "renews": "No"}, "Fee, paid once: 10 Salt. It lasts 2 turns."),
        ({"every-turn": "Yes"}, "Fee, every turn: 10 Salt. It lasts 2 turns."),
    ):
        await navigate_to(ada, "Term…", on=offer)
        assert expected in (await ada.submit_modal(terms)).text
