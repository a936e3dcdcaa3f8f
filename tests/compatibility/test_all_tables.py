"""A first-release fixture with rows in every table, and every draft kind, job kind and setting.

Games: 1 Countdown in turn 3, 2 finished trivia, 3 practice, 4 Pre-Game, 5 sign-up, 6 a lobby with
an erased player's seat, 7 trivia that ended with its jobs pending, 8 running trivia.
"""

from dataclasses import replace

import pytest

from bot.question_bank.opentdb_lease import DownloadLease
from bot.question_bank.opentdb_sync import load_downloaded_results
from bot.repositories.countdown.attributes import list_past_attributes
from bot.repositories.countdown.games import list_practice_game_ids
from bot.repositories.countdown.reminders import ReminderRepository
from bot.repositories.settings import GuildSettings, UserSettings
from engine.countdown.model.enums import Trait
from engine.trivia.model.state import Control
from tests.bot.question_bank.factories import collect_texts, get_availability, sample_questions
from tests.cogs.countdown.driver import IRON, SALT, CountdownDriver
from tests.compatibility.released import LOADERS, start_on_fixture
from tests.harness.database_helpers import dump_tables, find_tables_containing
from tests.harness.trivia_driver import TriviaDriver


@pytest.fixture(params=LOADERS)
async def old(request, server):
    return await start_on_fixture(server, "all_tables", LOADERS[request.param])


async def test_old_drafts_are_submitted_by_their_old_buttons(old):
    ada, bo, *_others = old.people
    server, hosted = old.server, CountdownDriver(old.server, 1)

    await ada.click_button("Start research", on=old.screens["design"])
    (research,) = (await hosted.get_project_context(ada)).private_state.research
    assert (research.design.name, research.design.power) == ("Glowstone", 3)
    assert set(research.design.traits) == {Trait.POTENT, Trait.VOLATILE}

    await ada.click_button("Send offer", on=old.screens["offer"])
    (offer,) = (await hosted.get_state()).offers
    assert (offer.to, offer.give, offer.take) == (2, {IRON: 5}, {SALT: 7})

    modal = await bo.click_button("Try again", on=old.screens["rejected name"])
    assert modal.get_field("name").component["value"] == "Taken"

    await ada.click_button("Create game", on=old.screens["setup"])
    new_game_id = max(row.id for row in (await dump_tables(server))["games"])
    board = await CountdownDriver(server, new_game_id).get_public_state()
    assert [attribute.name for attribute in board.attributes] == ["Grit", "Luck"]
    assert (board.options.attribute_count, board.options.time_zone) == (2, "Asia/Tokyo")


async def test_old_settings_keep_every_value(old):
    ada, _bo, cy, *_others = old.people
    server, bot = old.server, old.server.bot
    assert await server.run_coroutine(
        bot.guild_settings.get_settings(server.guild.id)
    ) == GuildSettings(
        host_role=old.discord["role"],
        open_games=("trivia", "countdown"),
        practice=False,
        channels=(server.channel.id, old.channels["spare"].id),
        language="en",
        time_zone="Asia/Tokyo",
        categories=("History", "Art"),
        duel_seconds=45,
        games_at_once=20,
    )
    assert await server.run_coroutine(bot.user_settings.get_settings(cy.id)) == UserSettings(
        language="en",
        time_zone="Europe/Madrid",
        quiet_hours=(23, 7),
        reminders=True,
        reports=True,
        dms_closed=True,
    )
    assert (
        await server.run_coroutine(bot.user_settings.get_settings(ada.id))
    ).dm_channel == ada.dm.id
    screen = await cy.click_button("Stop reports", on=old.screens["settings"])
    assert "Discord refused my last DM" in screen.text
    assert {"Send reports", "Stop reminders"} <= set(screen.labels)


async def test_old_jobs_of_every_kind_run(old):
    ada, bo, cy, di, _eve = old.people
    server, bot = old.server, old.server.bot
    await server.advance_time(5)
    old_ids = {message["id"] for message in old.discord["messages"]}
    new_dms = " ".join(dm.text for dm in ada.list_messages(ada.dm) if dm.id not in old_ids)

    # trivia.restock, trivia.finish, trivia.record and ratings.record
    assert len(TriviaDriver(server, old.screens["board"]).state.pool.questions) > 600
    assert ada.find_message_with_button("trivia.rematch:7", old.channels["finished"])
    assert len((await dump_tables(server))["questions_seen"]) == 2
    assert "2 rated games" in (await ada.run_slash_command("profile")).text
    # countdown.news, countdown.thread, countdown.report and countdown.invite
    assert bo.find_message("Countdown 1: turn 2", server.channel).id not in old_ids
    assert len(old.channels["pre-game"].threads) == 1
    assert "Countdown 1: report on turn 2" in new_dms
    assert f"is open\n<#{old.channels['sign-up'].id}>" in new_dms
    # privacy.erase
    assert await find_tables_containing(server, di.id) == set()

    # countdown.plan-dms and countdown.remind
    dm_count = len(ada.list_messages(ada.dm))
    await server.advance_time(hours=18)
    assert len(ada.list_messages(ada.dm)) == dm_count + 1
    assert set(
        await server.run_coroutine(ReminderRepository(bot.database).load_sent_times(1, ada.id))
    ) == {2, 3}
    assert not cy.list_messages(cy.dm)

    # privacy.forget_seat: the lobby has lapsed by now, so the seat is handed over, not removed
    lobby = await server.run_coroutine(bot.game_service.cache.get_or_load(6))
    assert lobby.state.get_seat(0).control is Control.PERSON
    await server.advance_time(hours=6)
    assert lobby.state.get_seat(0).control is Control.HANDED_OVER
    # privacy.delete_server, brought forward so that the other games need not play for a month
    job_key = f"privacy.delete_server:{old.discord['departed_guild']}"
    job = bot.outbox.pending_jobs[job_key]
    assert job.due_at - old.discord["now"] == pytest.approx(28 * 86_400, abs=10)
    assert "guild_settings" in await find_tables_containing(server, job.guild_id)
    await server.run_coroutine(bot.outbox.enqueue_job(replace(job, due_at=server.now)))
    await server.advance_time(1)
    assert await find_tables_containing(server, job.guild_id) == set()


async def test_old_games_play_on(old):
    ada, bo, cy, *_others = old.people
    server, database = old.server, old.server.bot.database
    assert "3/5" in (await ada.click_button("The Soviet Union", on=old.screens["panel"])).text
    match = TriviaDriver(server, old.screens["board"], [ada, bo, cy])
    assert "🥇 Ada" in (await match.play_to_end(ada)).text

    assert await server.run_coroutine(list_practice_game_ids(database, server.guild.id)) == {3}
    await cy.click_button("Ready", on=old.screens["practice"])
    assert (await CountdownDriver(server, 3).get_public_state()).turn == 2

    hosted = CountdownDriver(server, 1)
    assert (await hosted.get_project_context(ada)).private_state.stocks == {IRON: 42}
    assert [loan.outstanding for loan in (await hosted.get_state()).loans] == [{SALT: 12}]
    await ada.click_button("Suggest a plan", on=old.screens["dashboard"])
    await hosted.advance_turn()
    assert (await hosted.get_public_state()).turn == 4
    assert (await hosted.get_project_context(ada)).private_state.report.order_results
    attributes = await server.run_coroutine(list_past_attributes(database, server.guild.id))
    assert {"Speed", "Reach", "Wit"} <= {attribute.name for attribute in attributes}


async def test_old_questions_keep_packs_reports_translations_and_downloads(old):
    server, bot = old.server, old.server.bot
    await server.moderator.click_button("Save pack", on=old.screens["upload"])
    packs = {
        pack.name: pack
        for pack in await server.run_coroutine(
            bot.question_service.list_playable_packs(server.guild.id)
        )
    }
    assert {name: pack.question_count for name, pack in packs.items()} == {
        "Pub quiz": 30,
        "Capitals": 7,
    }

    await server.moderator.click_button("Retire", on=old.screens["reports"])
    pack_ids = (packs["Pub quiz"].id,)
    assert (await get_availability(server, packs=pack_ids)).question_count == 28
    assert collect_texts((await sample_questions(server, packs=pack_ids)).selected) == {
        f"What is quiz item {number}?" for number in range(30) if number not in (3, 4)
    }
    questions = (
        await sample_questions(server, ["es"], categories=("AI and the Singularity",))
    ).selected
    assert "¿Uno?" in {question.get_translation("es").text for question in questions}

    assert len(await server.run_coroutine(load_downloaded_results(bot.database))) == 18
    assert (await get_availability(server, categories=("Musicals & Theatres",))).question_count >= 6
    completed_at = await server.run_coroutine(
        DownloadLease(bot.database, bot.clock).load_completion_time()
    )
    assert completed_at == pytest.approx(1_767_000_000, abs=60)
