"""A day's turn: the dashboard, retargeting, Undo, votes in one press and reports."""

import pytest
from discord import ButtonStyle

from bot.ui.components import Color
from cogs.countdown import routes
from cogs.countdown.screens.diplomacy import offer_advice
from cogs.countdown.screens.diplomacy.votes import REASON_TEMPLATES
from cogs.countdown.text.glossary import SOURCE_LABELS
from engine.countdown.computer.deals import OfferReason
from engine.countdown.computer.voting import VoteReason
from engine.countdown.mechanics.prices import compute_use_price
from engine.countdown.mechanics.ratings import compute_missing_progress
from engine.countdown.model.commands import Accept, Decline, OfferDeal, OfferLicense
from engine.countdown.model.contracts import Terms
from engine.countdown.model.diplomacy import DeclineReason
from engine.countdown.model.enums import (
    LOWEST_ATTRIBUTE,
    DealKind,
    Effect,
    InnovationDesign,
    MaterialDesign,
    Phase,
    Vote,
)
from engine.countdown.model.public_state import Proposal
from engine.countdown.model.statistics import ProgressSource
from engine.countdown.rules import apply_command
from tests.cogs.countdown.driver import (
    BOTH_CHALLENGES,
    IRON,
    LOOM,
    SALT,
    add_order,
    create_game_with_materials,
    navigate_to,
    open_dashboard,
    read_all_pages,
    start_game,
)


def get_plain_text(screen):
    return screen.text.replace("\N{NO-BREAK SPACE}", " ")


async def get_private_state(driver, user):
    return (await driver.get_project_context(user)).private_state


async def apply_commands(driver, *build_commands):
    """Apply the command that each of `build_commands` builds from the current state."""
    for build in build_commands:
        await driver.modify_state(
            lambda state, build=build: apply_command(state, build(state), driver.server.now)
        )


def add_proposals(state):
    """Have seat 1 propose a material, a copy of the Loom and a better innovation."""
    designs = (
        MaterialDesign("Tin", "", 2),
        InnovationDesign("Copy", "", (IRON,), (Effect.BREAKTHROUGH,)),
        InnovationDesign("Mill", "", (IRON, SALT), (Effect.BREAKTHROUGH,)),
    )
    for proposal_id, design in enumerate(designs, LOOM + 1):
        state.board.proposals[proposal_id] = Proposal(
            proposal_id, 1, design, state.board.turn + 1, 3
        )
        state.private_states[1].votes[proposal_id] = Vote.YES
    state.board.proposals_made = LOOM + len(designs)


async def test_dashboard_leads_with_changes_and_shows_ratings_as_picture(server):
    driver = await create_game_with_materials(server)
    ada = driver.players[0]
    await add_order(ada, "Develop", "Wit")
    progress = compute_missing_progress(await driver.get_project_context(ada), 2) - 1
    await driver.modify_state(
        lambda state: setattr(state.private_states[1], "progress", [0, 0, progress])
    )
    await driver.advance_turn()
    dashboard = await open_dashboard(ada)
    text = get_plain_text(dashboard)
    assert text.index("📈 Wit 9") < text.index("👉") < text.index("Develop Wit")
    assert dashboard.files["ratings.png"].startswith(b"\x89PNG")
    # The reward for the record in Wit pays for the same step in Speed.
    assert "Your ratings: Speed 9, Reach 8, Wit 9" in str(dashboard.stored.components)
    ratings = await navigate_to(ada, "Ratings and stocks", on=dashboard)
    assert "51 Iron" in ratings.text
    assert not ratings.files


async def test_daily_game_has_no_ready_button_and_explains_old_one(server):
    driver = await start_game(server)
    ada = driver.players[0]
    dashboard = await navigate_to(ada, "Suggest a plan")
    assert "Ready" not in dashboard.labels
    assert "Nothing more to do" in dashboard.text
    response = await ada.send_raw_interaction(
        routes.READY(driver.id, Phase.MAIN, 1, True), on=dashboard
    )
    assert response.text.splitlines()[-1].endswith("each turn waits for its deadline.")


async def test_retarget_from_dashboard_takes_two_interactions(server):
    driver = await create_game_with_materials(server)
    ada = driver.players[0]
    await add_order(ada, "Utilize", "Loom", "Wit")
    await add_order(ada, "Guard")
    editor = await navigate_to(ada, "Utilize Loom on Wit", "My lowest attribute")
    assert "**50%** Utilize Loom on the lowest attribute" in editor.text
    order = (await get_private_state(driver, ada)).queue[0]
    assert (order.action.attribute, order.share) == (LOWEST_ATTRIBUTE, 50)
    assert "Utilize Loom on Wit" in (await ada.click_button("Undo", on=editor)).text


@pytest.mark.parametrize(
    "steps",
    [
        ("Suggest a plan",),
        ("Orders", "Clear"),
        ("Improve Loom", "Remove"),
        ("Your research", "Research Salt", "Abandon"),
    ],
)
async def test_undo_after_destructive_press_restores_orders_and_banked_points(server, steps):
    driver = await create_game_with_materials(server)
    ada = driver.players[0]
    # With power 3, Salt takes several turns to research.
    await driver.modify_state(lambda state: setattr(state.board.materials[SALT], "power", 3))
    for order_steps in (("Improve", "Loom"), ("Research a material", "Salt"), ("Guard",)):
        queue = await add_order(ada, *order_steps)
    await navigate_to(ada, "Set all shares", on=queue)
    await ada.submit_modal({"shares": "10 10 80"})
    await driver.advance_turn()
    before = await get_private_state(driver, ada)
    assert (before.queue[0].banked, before.research[0].progress) == (2, 2)
    screen = await navigate_to(ada, *steps)
    assert (await get_private_state(driver, ada)).queue != before.queue
    stale_screen = screen.copy()
    await server.restart_bot()
    assert "Undone" in (await ada.click_button("Undo", on=screen)).text
    after = await get_private_state(driver, ada)
    assert (after.queue, after.research) == (before.queue, before.research)
    assert "no longer be undone" in (await ada.click_button("Undo", on=stale_screen)).text


async def test_order_and_design_can_wait_for_material_vote(server):
    driver = await create_game_with_materials(server)
    ada = driver.players[0]
    await driver.modify_state(add_proposals)
    await add_order(ada, "Develop", "Wit")
    queue = await add_order(ada, "Produce", "Tin")
    assert "0 AP · ⏳ It waits for the vote on Tin, counted in turn 2." in queue.text
    assert "will be lost" not in queue.text
    design = await navigate_to(ada, "Your research", "Design an innovation", "Tin")
    assert (await ada.click_button("Start research", on=design)).text.count(
        "waits for the vote on Tin"
    ) == 2
    for _ in range(4):
        await driver.advance_turn()
    report = await read_all_pages(ada, "Report")
    assert f"Tin +{(await driver.get_public_state()).tuning.batch}: produced." in report
    assert (await get_private_state(driver, ada)).research[0].begun


async def test_shortage_forecast_states_stock_now_and_at_execution(server):
    driver = await create_game_with_materials(server)
    context = await driver.get_project_context(driver.players[0])
    price = compute_use_price(context, context.board.innovations[LOOM].rating)
    stock = price - 1  # With the turn's production, it covers exactly one use.
    await driver.modify_state(lambda state: state.private_states[1].stocks.update({IRON: stock}))
    await add_order(driver.players[0], "Utilize", "Loom", "Wit")
    queue = await add_order(driver.players[0], "Utilize", "Loom", "Speed")
    await driver.modify_state(lambda state: state.board.projects[1].levels.update({LOOM: 3}))
    text = get_plain_text(await navigate_to(driver.players[0], "Dashboard", "Orders", on=queue))
    assert f"You need {price} Iron. You hold {stock}, and will have 0 by then." in text
    assert f"Iron {stock} → 0" in text


async def test_vote_as_advised_casts_only_missing_votes(server):
    driver = await create_game_with_materials(server)
    bo = driver.players[1]
    await driver.modify_state(add_proposals)
    text = await read_all_pages(bo, "Votes (3)")
    assert "**Advice: No.** The same design exists" in text
    assert "your best now gives 1." in text
    votes = await navigate_to(bo, "Votes (3)")
    assert votes.text.endswith(
        "**3 votes to cast.** Advice:\n-# **Yes:** Tin, Mill\n-# **No:** Copy"
    )
    stale_votes = votes.copy()
    await bo.click_button(routes.VOTE(driver.id, 6, Vote.ABSTAIN, 0), on=votes)
    assert "votes have changed" in (await bo.click_button("Vote as advised", on=stale_votes)).text
    assert "You cast 2 votes." in (await bo.click_button("Vote as advised", on=votes)).text
    assert (await get_private_state(driver, bo)).votes == {4: Vote.YES, 5: Vote.NO, 6: Vote.ABSTAIN}


async def test_all_against_casts_no_on_every_proposal(server):
    driver = await create_game_with_materials(server)
    await driver.modify_state(add_proposals)
    await navigate_to(driver.players[1], "Votes", "All against")
    assert (await get_private_state(driver, driver.players[1])).votes == dict.fromkeys(
        (4, 5, 6), Vote.NO
    )


async def test_report_names_goods_of_deals_loans_and_ratings_of_fees(server):
    driver = await create_game_with_materials(server)
    ada, bo = driver.players
    await apply_commands(
        driver,
        lambda _: OfferDeal(
            seat=1, kind=DealKind.LOAN, to=2, give={IRON: 5}, take={IRON: 7, SALT: 3}, due=2
        ),
        lambda state: Accept(seat=2, offer=state.offers[0].id),
        lambda _: OfferLicense(
            seat=1, innovation=LOOM, terms=Terms(attributes={2: 1}, every_turn=True)
        ),
        lambda state: Accept(seat=2, offer=state.license_offers[0].id),
    )
    text = await read_all_pages(ada, "Report")
    assert "Bo Labs accepted your loan. Iron −5. Still owed: 7 Iron, 3 Salt." in text
    await driver.advance_turn()
    await driver.advance_turn()
    text = await read_all_pages(bo, "Report")
    assert "Your repayment to Ada Labs fell due. Iron −5, Salt −3. Still owed: 2 Iron." in text
    assert "You paid Ada Labs the fee for Loom. Wit rating −1." in text
    assert "Wit rating −1" in (await open_dashboard(bo)).text
    assert text.index("What happened") < text.index("AP** = your ratings")
    assert "2 Iron, due in turn 2.\n-# Overdue" in await read_all_pages(bo, "Deals")


async def test_report_names_finished_research_and_challenges(server):
    driver = await create_game_with_materials(server, modal_answers=BOTH_CHALLENGES)
    ada = driver.players[0]

    def rename_challenges(state):
        state.board.doomsday.name, state.board.impediment.name = "Meltdown", "Great Filter"
        state.board.impediment.remaining = 2

    await driver.modify_state(rename_challenges)
    await add_order(ada, "Research a material", "Design a material", "Power 1", "Name and describe")
    await ada.click_button("Start research", on=await ada.submit_modal({"Name": "Glowstone"}))
    for action_name in ("Overcome", "Stabilize"):
        await add_order(ada, action_name)
    await driver.advance_turn()
    report = await read_all_pages(ada, "Report")
    for expected in (
        "Research Glowstone (new)",
        "Stabilize Meltdown",
        "Overcome Great Filter",
        "Great Filter fell: you earned",
    ):
        assert expected in report


async def test_practice_month_takes_at_most_four_presses_per_turn(server):
    ada, press_counts = server.add_member("Ada"), []
    screen = await ada.click_button(
        "Practise alone", on=await ada.run_slash_command("countdown list")
    )
    while "Suggest a plan" in screen.labels:
        vote_steps = () if "Votes" in screen.labels else ("Votes", "Vote as advised")
        steps = ("Suggest a plan", *vote_steps, "Ready")
        for step in steps:
            screen = await ada.click_button(step, on=screen)
            assert "⚠" not in screen.text
            assert step != "Vote as advised" or "Votes" in screen.labels
        press_counts.append(len(steps))
    assert f"in turn {len(press_counts)}." in screen.text
    assert "reached the Singularity" in screen.text
    assert set(press_counts) == {2, 4}


async def test_design_draft_with_rejected_material_can_be_corrected(server):
    driver = await create_game_with_materials(server)
    ada = driver.players[0]
    await driver.modify_state(add_proposals)
    design = await navigate_to(ada, "Your research", "Design an innovation", "Tin")
    await driver.modify_state(lambda state: state.private_states[2].votes.update({4: Vote.NO}))
    for _ in range(2):
        await driver.advance_turn()
    design = await navigate_to(ada, "Your research", "Design an innovation")
    assert "Start research" not in design.labels
    assert "Start research" in (await navigate_to(ada, "Salt", on=design)).labels


async def test_offers_show_advice_and_dashboard_counts_advised_public_license(server):
    driver = await create_game_with_materials(server)
    bo = driver.players[1]
    await driver.modify_state(lambda state: state.board.projects[1].levels.update({LOOM: 5}))
    await apply_commands(
        driver,
        lambda _: OfferDeal(seat=1, kind=DealKind.TRADE, to=2, give={IRON: 1}, take={SALT: 50}),
        lambda _: OfferLicense(seat=1, innovation=LOOM, terms=Terms()),
    )
    text = await read_all_pages(bo, "Deals (2)")
    assert text.index("**Advice: No.**") < text.index("**Advice: Yes.** You gain more")


async def test_public_license_advised_against_is_listed_apart_with_plain_accept(server):
    driver = await create_game_with_materials(server)
    bo, terms = driver.players[1], Terms(attributes={0: 7}, turns=1)
    await apply_commands(driver, lambda _: OfferLicense(seat=1, innovation=LOOM, terms=terms))
    deals = await navigate_to(bo, "Deals")
    assert "Loom" not in deals.text
    offers = await navigate_to(bo, "Licences on offer (1)", on=deals)
    assert "**Advice: No.**" in offers.text
    assert offers.find_enabled_buttons("Accept")[0].style == ButtonStyle.secondary.value
    assert (
        "You hold a licence from **Ada Labs**" in (await bo.click_button("Accept", on=offers)).text
    )


async def test_declined_offer_with_reason_is_one_line_on_dashboard(server):
    driver = await create_game_with_materials(server)
    for reason in (DeclineReason.NOT_NEEDED, None):
        await apply_commands(
            driver,
            lambda _: OfferDeal(seat=1, kind=DealKind.GIFT, to=2, give={IRON: 1}),
            lambda state, reason=reason: Decline(seat=2, offer=state.offers[0].id, reason=reason),
        )
    lines = (await open_dashboard(driver.players[0])).text.splitlines()
    assert sorted(line for line in lines if "declined" in line) == [
        "Bo Labs declined your offer.",
        "Bo Labs declined your offer: “We have no use for it.”",
    ]


async def test_notice_color_follows_its_kind(server):
    ada = (await start_game(server)).players[0]
    dashboard = await navigate_to(ada, "Suggest a plan")
    stale_dashboard = dashboard.copy()
    for expected_color in (Color.BRAND, Color.WARNING):  # The second Undo is rejected.
        screen = await ada.click_button("Undo", on=stale_dashboard)
        assert screen.stored.components[0]["accent_color"] == expected_color


def test_every_advice_reason_and_progress_source_has_text():
    assert set(REASON_TEMPLATES) == set(VoteReason)
    assert set(offer_advice.REASON_TEMPLATES) == set(OfferReason)
    assert set(SOURCE_LABELS) == set(ProgressSource)
