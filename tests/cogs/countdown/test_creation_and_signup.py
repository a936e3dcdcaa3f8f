"""Countdown creation, signup and Pre-Game, up to the first turn."""

import pytest

from engine.countdown.model.enums import Domain, Phase
from engine.countdown.model.limits import DAY_SECONDS
from engine.strength import Strength
from tests.cogs.countdown.driver import (
    create_countdown,
    join_game,
    navigate_to,
    open_dashboard,
    start_game,
)

WHEN_FULL = {"Start": "Starts when the seats are full"}


async def test_new_player_orders_in_two_clicks_and_gets_digest(server):
    driver = await start_game(server, ratio="1:1")
    ada = driver.players[0]
    dashboard = await ada.click_button("Play", on=ada.find_message("The race is on"))
    assert dashboard.ephemeral
    assert "You have no orders" in dashboard.text
    await ada.click_button("Suggest a plan", on=dashboard)
    assert "Nothing more to do" in dashboard.text
    project_context = await driver.get_project_context(ada)
    assert sum(order.share for order in project_context.private_state.queue) == 100

    await driver.advance_turn()
    (digest,) = driver.list_public_messages(": turn 1")
    assert digest.files["race.png"].startswith(b"\x89PNG")
    report = await navigate_to(ada, "Report", on=await ada.click_button("Play", on=digest))
    assert "**3 AP** = your ratings (3) × 1" in report.text


async def test_default_game_has_daily_turns_in_guild_time_zone(server):
    await server.run_coroutine(
        server.bot.guild_settings.upsert_settings(server.guild.id, time_zone="Europe/Madrid")
    )
    driver = await create_countdown(server)
    options = (await driver.get_public_state()).options
    assert (options.turn_seconds, options.time_zone) == (DAY_SECONDS, "Europe/Madrid")
    (card,) = driver.list_public_messages("Countdown 1")
    assert {"Join", "Watch", "How to play"} <= set(card.labels)


async def test_setup_applies_every_rulebook_option(server):
    modal_answers = {
        "Players": {
            "Seats": "4",
            "Computers to": "2:1",
            "strength": "Hard",
            "late": "Yes",
            "domains": [".gov Government", ".edu University"],
        },
        "Time": {"Start": "Starts in 2 days", "Time zone": "tokyo", "early": "Yes"},
        "Attributes": {"Number": "5", "Starting": "Money: what it can buy, in all\nWarfare"},
        "Challenges": {
            "challenges": ["Doomsday Clock"],
            "doomsday-name": "Grey Goo",
            "impediment-about": "A treaty",
        },
    }
    driver = await create_countdown(server, hour=7, modal_answers=modal_answers)
    board = await driver.get_public_state()
    assert board.options.model_dump(exclude={"start_at"}) == {
        "max_people": 4,
        "ratio": (2, 1),
        "strength": Strength.HARD,
        "late_starts": True,
        "auto_handover": True,
        "domains": (Domain.EDU, Domain.GOV),
        "attribute_count": 5,
        "turn_seconds": DAY_SECONDS,
        "deadline_hour": 7,
        "time_zone": "Asia/Tokyo",
        "early_turns": True,
        "practice": False,
    }
    assert board.options.start_at == pytest.approx(server.now + 2 * DAY_SECONDS, abs=5)
    assert [(attribute.name, attribute.description) for attribute in board.attributes] == [
        ("Money", "what it can buy, in all"),
        ("Warfare", ""),
    ]
    assert (board.doomsday.name, board.impediment.description) == ("Grey Goo", "A treaty")
    assert (await server.add_member("Ada").click_button("Join")).labels == [
        ".edu",
        ".gov",
        "Past attributes",
    ]


async def test_invalid_setup_shows_reason_and_keeps_input_after_restart(server):
    host = server.moderator
    setup = await host.run_slash_command("countdown create", time_zone="Narnia")
    assert "do not know that time zone" in setup.text
    assert "Create game" not in setup.labels
    await navigate_to(host, "Time", on=setup)
    await host.submit_modal({"Time zone": "UTC+3"})
    await navigate_to(host, "Attributes", on=setup)
    await host.submit_modal({"Starting": "Speed\nspeed"})
    assert "already in use" in setup.text
    await server.restart_bot()
    modal = await navigate_to(host, "Attributes", on=setup)
    assert modal.get_field("Starting").component["value"] == "Speed\nspeed"
    assert "Europe/Istanbul" in await host.request_autocomplete(
        "countdown create", "time_zone", "ista"
    )


async def test_duplicate_create_click_creates_one_game(server):
    stale = (await server.moderator.run_slash_command("countdown create")).copy()
    await server.moderator.click_button("Create game", on=stale)
    assert "finished" in (await server.moderator.click_button("Create game", on=stale)).text
    assert len(await server.run_coroutine(server.bot.game_repository.list_active_games())) == 1


async def test_member_can_practice_but_not_host(server):
    ada = server.add_member("Ada")
    assert (
        "Ask a moderator" in (await ada.run_slash_command("countdown create", length="month")).text
    )
    setup = await navigate_to(ada, "A week", on=await ada.run_slash_command("countdown create"))
    assert "Ask a moderator" in (await ada.click_button("Create game", on=setup)).text

    await navigate_to(ada, "Solo practice", "Create game", ".mil", on=setup)
    dashboard = await ada.submit_modal()
    await navigate_to(ada, "Suggest a plan", "Ready", on=dashboard)
    assert "Turn 2 runs when you press Ready" in dashboard.text
    await server.advance_time(days=1)
    assert not server.moderator.list_messages()
    game_list = await ada.run_slash_command("countdown list")
    assert "No game is open" in game_list.text
    assert "Turn 2" in (await ada.click_button("Practise alone", on=game_list)).text


async def test_rejected_name_is_prefilled_only_for_its_author(server):
    driver = await create_countdown(server)
    ada, bo, cy = map(server.add_member, ("Ada", "Bo", "Cy"))
    await join_game(driver, ada, answers={"Project name": "Skynet"})
    rejection = await join_game(driver, bo, answers={"Project name": "SKYNET", "compete": "Guile"})
    assert "already in use" in rejection.text
    await server.restart_bot()
    modal = await bo.click_button("Try again", on=rejection)
    assert [field.component.get("value") for field in modal.fields] == ["SKYNET", None, "Guile"]
    other_modal = await navigate_to(cy, ".com", on=await cy.click_button("Join"))
    assert [field.component.get("value") for field in other_modal.fields] == ["Cy Labs", None, None]


async def test_suggestions_are_counted_voted_on_and_offered_to_next_game(server):
    modal_answers = {"Players": {"Seats": "3"}, "Time": WHEN_FULL, "Attributes": {"Number": "2"}}
    driver = await create_countdown(server, modal_answers=modal_answers)
    ada, bo, cy = map(server.add_member, ("Ada", "Bo", "Cy"))
    await join_game(driver, ada, answers={"compete": "Speed, Law"})
    await join_game(driver, bo)
    await navigate_to(bo, "Suggest attributes")
    await bo.submit_modal({"compete": "speed\nHumor"})
    await server.advance_time(2)
    assert not cy.find_message("Speed")
    await join_game(driver, cy)
    await server.advance_time(2)

    (announcement,) = driver.list_public_messages("The Pre-Game has begun")
    assert "Speed ×2" in announcement.text
    assert announcement.pinged_user_ids == {ada.id, bo.id, cy.id}
    assert [thread.name for thread in server.threads] == ["Countdown 1 talk"]
    assert "**Your votes:** Humor" in (await navigate_to(cy, "Humor")).text
    for user in (ada, bo, cy):
        await navigate_to(user, "Ready")
    await server.advance_time(11)
    assert [attribute.name for attribute in (await driver.get_public_state()).attributes] == [
        "Speed",
        "Humor",
    ]

    second = await create_countdown(server, modal_answers={"Attributes": {"past": ["Humor"]}})
    assert (await second.get_public_state()).attributes[0].name == "Humor"
    lobby = await join_game(second, ada, answers={"past": ["Law"]})
    assert "**Your secret suggestions:** Law" in lobby.text
    past = await navigate_to(ada, "Past attributes", on=lobby)
    assert "**Speed** · Used in 1 game · 2 suggestions and votes" in past.text
    assert "**Law** · Used in 0 games · 1 suggestion or vote" in past.text
    assert (await open_dashboard(ada)).labels == ["Countdown 1", "Countdown 2"]


async def test_early_start_requires_creator_and_rule_conditions(server):
    daily = await create_countdown(server, modal_answers={"Time": WHEN_FULL})
    ada, host = server.add_member("Ada"), server.moderator
    await join_game(daily, ada)
    (card,) = daily.list_public_messages("Countdown 1")
    assert "Only the game's creator" in (await ada.click_button("Start now", on=card)).text
    assert "cannot start yet" in (await host.click_button("Start now", on=card)).text
    await server.advance_time(days=3)
    await host.click_button("Start now", on=card)
    assert (await daily.get_public_state()).phase is Phase.PRE_GAME

    evening = await create_countdown(server, length="evening")
    await join_game(evening, ada)
    (card,) = evening.list_public_messages("Countdown 2")
    await host.click_button("Start now", on=card)
    assert (await evening.get_public_state()).phase is Phase.PRE_GAME


async def test_unstarted_game_dissolves_and_notifies_remaining_players(server):
    driver = await create_countdown(server, modal_answers={"Time": WHEN_FULL})
    ada, bo = server.add_member("Ada"), server.add_member("Bo")
    await join_game(driver, ada)
    await navigate_to(bo, "Leave", on=await join_game(driver, bo))
    await server.advance_time(days=7)
    card, announcement = driver.list_public_messages("has dissolved")
    assert (card.labels, announcement.pinged_user_ids) == ([], {ada.id})


async def test_spectator_can_watch_and_join_late(server):
    modal_answers = {
        "Players": {"Seats": "3", "late": "Yes"},
        "Time": {"Start": "Starts in 1 hour"},
    }
    driver = await create_countdown(server, modal_answers=modal_answers)
    await join_game(driver, server.add_member("Ada"))
    for _ in range(3):
        await driver.advance_turn()
    bo = server.add_member("Bo")
    race = await navigate_to(bo, "Watch", on=await bo.run_slash_command("countdown list"))
    assert "race.png" in race.files
    assert "AP** a turn" in (await navigate_to(bo, "Ada Labs", on=race)).text
    assert "Turn 2 runs" in (await join_game(driver, bo)).text


async def test_paginated_ballot_keeps_votes_across_pages(server):
    driver = await create_countdown(
        server, modal_answers={"Players": {"Seats": "3"}, "Time": WHEN_FULL}
    )
    for name in ("Ada", "Bo", "Cy"):
        suggestions = ", ".join(f"{name} {number}" for number in range(9))
        ballot = await join_game(driver, server.add_member(name), answers={"compete": suggestions})
    await navigate_to(driver.players[-1], "Ada 0", "▶", "Cy 8", on=ballot)
    assert "**Your votes:** Ada 0, Cy 8" in ballot.text
