"""Plays each game through all of its screens, by custom ID so that it works in any language."""

from unittest.mock import patch

from cogs.countdown import routes as countdown_routes
from cogs.countdown.routes import Tab
from cogs.trivia.routes import REVIEW
from tests.cogs.countdown.driver import (
    CountdownDriver,
    add_sample_materials,
    join_game,
    open_dashboard,
)
from tests.cogs.ui_crawler import crawl_commands
from tests.harness.trivia_driver import list_route_buttons, start_trivia_game


async def play_trivia(server, ada, bo, cy):
    """Play a trivia game that shows every screen, and return its question pool."""
    driver = await start_trivia_game(server, ada, bo, cy)
    questions = [card.to_question() for card in driver.state.pool.questions]
    await driver.answer_question(ada, correct=False)
    await driver.play_duel(ada, bo)
    await driver.attack_player(cy, ada)
    await driver.ready_players(cy, ada, bo)
    await driver.suggest_answer(bo)
    results = await driver.play_to_end(ada)
    await ada.click_button(REVIEW(driver.id), on=results)
    await crawl_commands(ada, "profile", "leaderboard")
    return questions


async def start_countdown(server, *users):
    """Create a Countdown game with `users` and advance it to turn 1."""
    host = server.moderator
    setup = await host.run_slash_command("countdown create")
    for section, answers in {
        "players": {"people": str(len(users))},
        "attributes": {"count": "2"},
        "challenges": {"challenges": ["impediment"]},
    }.items():
        await host.click_button(countdown_routes.OPEN_OPTIONS_MODAL(section), on=setup)
        await host.submit_modal(answers)
    with patch("secrets.randbits", return_value=1):
        await host.click_button(list_route_buttons(setup, countdown_routes.CREATE)[0], on=setup)
    await server.advance_time(1)
    driver = CountdownDriver(
        server,
        (
            await server.run_coroutine(
                server.bot.game_repository.list_active_games(kind="countdown")
            )
        )[-1].id,
    )
    for user in users:
        await join_game(driver, user)
    while not (await driver.get_public_state()).turn:
        await driver.advance_turn()
    return driver


async def enable_dms(driver, user):
    """Turn on reminders and reports for `user`."""
    dms = await user.send_raw_interaction(
        countdown_routes.SHOW_TAB(driver.id, Tab.DMS), on=await open_dashboard(user)
    )
    for toggle in list_route_buttons(dms, countdown_routes.SET_DMS):
        await user.click_button(toggle, on=dms)


async def play_countdown(server, ada, bo):
    """Play a Countdown game to its end, crawling its screens, and return its driver."""
    driver = await start_countdown(server, ada, bo)
    await enable_dms(driver, ada)
    await driver.modify_state(add_sample_materials)
    await driver.advance_turn()
    await crawl_commands(bo, "countdown play")
    await crawl_commands(server.moderator, "countdown manage")
    while not (await driver.get_public_state()).ending:
        dashboard = await open_dashboard(ada)
        await ada.click_button(
            list_route_buttons(dashboard, countdown_routes.SUGGEST_PLAN)[0], on=dashboard
        )
        await driver.advance_turn()
    return driver
