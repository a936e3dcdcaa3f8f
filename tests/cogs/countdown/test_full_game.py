"""Full Countdown games through the real bot's commands and components."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from cogs.countdown.routes import Tab
from engine.countdown.model.enums import Ending
from tests.cogs.countdown.driver import (
    BOTH_CHALLENGES,
    add_order,
    create_countdown,
    create_game_with_materials,
    join_game,
    navigate_to,
    open_dashboard,
    read_all_pages,
    start_game,
)

MADRID = ZoneInfo("Europe/Madrid")


async def play_turn(user):
    dashboard = await user.click_button("Suggest a plan", on=await open_dashboard(user))
    if dashboard.find_enabled_buttons("Votes") and "Votes" not in dashboard.labels:
        await navigate_to(user, "Votes", "Vote as advised", on=dashboard)


async def test_daily_game_with_humans_and_computers_ends_in_victory(server):
    await server.advance_time(datetime(2026, 3, 15, tzinfo=UTC).timestamp() - server.now)
    modal_answers = {
        "Players": {"Seats": "3", "Computers to": "2:3"},
        "Challenges": {"challenges": ["Impediment"]},
    }
    driver = await create_countdown(
        server, hour=21, time_zone="Madrid", modal_answers=modal_answers
    )
    for name, domain in (("Ada", ".com"), ("Bo", ".org"), ("Cy", ".edu")):
        await join_game(driver, server.add_member(name), domain, {"compete": "Speed, Wit"})
    await driver.advance_turn()
    await driver.advance_turn()

    deadlines = []
    while not (board := await driver.get_public_state()).ending:
        deadlines.append(datetime.fromtimestamp(board.deadline, MADRID))
        for user in driver.players:
            await play_turn(user)
        if board.turn % 15 == 0:
            await server.restart_bot(downtime_seconds=3600)
        await driver.advance_turn()

    assert board.ending is Ending.VICTORY
    assert len(board.projects) == 5
    assert board.turn == len(deadlines) >= 25
    assert {deadline.hour for deadline in deadlines} == {21}
    assert len({deadline.utcoffset() for deadline in deadlines}) == 2
    digests = [message.text.splitlines()[0] for message in driver.list_public_messages(": turn ")]
    assert digests == [f"## Countdown 1: turn {turn}" for turn in range(1, board.turn)]
    story = driver.list_public_messages("reached the Singularity")[-1]
    assert f"{board.impediment.name} fell" in await read_all_pages(
        driver.players[0], "Story", on=story
    )
    assert "story.png" in story.files
    assert any(
        board.projects[innovation.creator].joined_by_person
        for innovation in board.innovations.values()
    )


async def test_unstabilized_doomsday_clock_ends_game_at_midnight(server):
    driver = await start_game(server, modal_answers=BOTH_CHALLENGES)
    await driver.modify_state(lambda state: setattr(state.board.doomsday, "seconds", 58))
    await driver.advance_turn()
    assert "11:59:59" in driver.list_public_messages(": turn 1")[0].text
    dashboard = await open_dashboard(driver.players[0])
    await driver.advance_turn()
    assert "story.png" in driver.list_public_messages("struck midnight in turn 2")[-1].files
    assert "struck midnight" in (await driver.players[0].click_button("Orders", on=dashboard)).text


async def test_private_data_is_hidden_from_channel_and_other_players(server):
    driver = await create_game_with_materials(server, (".com", ".com", ".com"))
    ada, bo, cy = driver.players
    await driver.modify_state(lambda state: state.private_states[1].stocks.update({2: 4321}))
    await add_order(ada, "Research a material", "Design a material", "Name and describe")
    design = await ada.submit_modal({"Name": "Hushium", "Description": "Top secret"})
    await ada.click_button("Start research", on=design)
    await add_order(ada, "Procure", "Iron")
    await navigate_to(ada, "Deals", "Gift", "Bo Labs", "Give…", "Salt")
    await ada.click_button("Send offer", on=await ada.submit_modal({"Amount": "1234"}))
    await driver.advance_turn()
    secrets = ("Hushium", "Top secret", "Procure Iron", "4321", "1234")

    async def find_visible_secrets(user):
        screen = await user.click_button("Watch", on=driver.list_public_messages(": turn 1")[0])
        texts = [str(message.stored.components) for message in driver.list_public_messages()]
        custom_ids = [f"open:1:{tab}" for tab in Tab] + [f"project:1:{seat}" for seat in (1, 2, 3)]
        for custom_id in [*custom_ids, "pick:1:research_material", "bargain:1:gift", "manage:1"]:
            response = await user.send_raw_interaction(f"countdown.{custom_id}", on=screen)
            texts.append(response.text + str([list(menu.options) for menu in response.selects]))
        return {secret for secret in secrets if re.search(rf"\b{secret}\b", " ".join(texts))}

    assert await find_visible_secrets(ada) >= {"Hushium", "Procure Iron", "4321", "1234"}
    assert await find_visible_secrets(bo) == {"1234"}
    assert await find_visible_secrets(cy) == set()
    assert await find_visible_secrets(server.moderator) == set()
